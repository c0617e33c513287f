// The ground state of a phase: the configuration from which the phase's other configurations are local excitations.
import { edgeEnds, getNeighbours } from "../../../graph/graph.ts";
import { FREE, type Model, type PottsModel } from "../../../models/model.ts";
import { hasCapability } from "../../../models/registry.ts";
import { fillGreedily, orderDescending } from "../initial-states/greedy.ts";

const MAX_QUENCH_SWEEPS = 32;
/** A domain wall must be this rigid in the phase. Otherwise the ground state may be degenerate, which would change its weight. */
const MAX_WALL_AGREEMENT = 0.1;

/** Gives each free vertex its neighbours' commonest colour until none changes. Undefined unless every vertex then has no tie. */
function quenchColours({ graph, q, pins }: PottsModel, spins: Uint8Array): Uint8Array | undefined {
  const state = spins.slice();
  const votes = new Int32Array(q);
  for (let sweep = 0; sweep < MAX_QUENCH_SWEEPS; sweep++) {
    let [hasChanged, hasTie] = [false, false];
    for (let v = 0; v < state.length; v++) {
      if (pins![v] !== FREE) continue;
      const [neighbours, previous] = [getNeighbours(graph, v), state[v]];
      for (const u of neighbours) votes[state[u]]++;
      for (const u of neighbours) if (votes[state[u]] > votes[state[v]]) state[v] = state[u];
      hasTie ||= neighbours.some((u) => state[u] !== state[v] && votes[state[u]] === votes[state[v]]);
      hasChanged ||= state[v] !== previous;
      for (const u of neighbours) votes[state[u]] = 0;
    }
    if (!hasChanged) return hasTie ? undefined : state;
  }
  return undefined;
}

/** From one configuration of a phase of a connected model, and the phase's marginals. */
export function findGroundState(
  model: Model,
  spins: Uint8Array,
  marginals: Float64Array,
): Uint8Array | undefined {
  if (hasCapability(model, "exclusion")) return fillGreedily(model, orderDescending(marginals));
  if (!hasCapability(model, "ferromagnetic")) return undefined;
  if (!model.pins) return new Uint8Array(spins.length);
  const state = quenchColours(model, spins);
  const ends = edgeEnds(model.graph);
  return state &&
    marginals.every(
      (agreement, e) => state[ends[2 * e]] === state[ends[2 * e + 1]] || agreement <= MAX_WALL_AGREEMENT,
    )
    ? state
    : undefined;
}
