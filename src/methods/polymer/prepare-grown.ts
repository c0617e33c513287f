// Tunes the dynamics with grown proposals to one connected model, and checks them.
import { exp } from "../../core/elementary.ts";
import { NoAnswerError } from "../../core/errors.ts";
import { withArena } from "../../engine/backends.ts";
import type { Job } from "../../engine/job.ts";
import { degree, getNeighbours } from "../../graph/graph.ts";
import type { PottsModel } from "../../models/model.ts";
import { computeSingletonMass, type AccuracyRequirement, type PreparedDynamics } from "./dynamics.ts";
import { checkModes, findWeightedCuts, type WeightedCut } from "./cut-checks.ts";
import { GrownChain, createGrownSpec, type GrownSpec } from "./grown.ts";
import type { Mode } from "./modes.ts";
import { checkPhase, runPolymerPilot } from "./phase.ts";

/** The maximum proposal rate for each vertex. Above it, polymers are not dilute. */
const MAX_RATE_PER_VERTEX = 1;
/** A cut with a death rate below this becomes a seed. */
const MAX_SEED_DEATH_RATE = 0.8;
/** A cut with a mass below this fraction of the target divergence gets no seed. */
const MIN_SEED_MASS_FRACTION = 1e-3;

/** The probability that a recoloured set has an interior vertex of the ground colour, which its seed never proposes. */
function computeHoleMass({ graph, beta }: PottsModel, vertices: Int32Array): number {
  const isInterior = (v: number): boolean =>
    degree(graph, v) < vertices.length && getNeighbours(graph, v).every((u) => vertices.includes(u));
  return vertices.reduce((sum, v) => sum + (isInterior(v) ? 2 * exp(-beta * degree(graph, v)) : 0), 0);
}

/** Selects as seeds the cuts that growth would rarely reach, and lists the slow modes that remain. */
function selectSeeds(
  model: PottsModel,
  cuts: WeightedCut[],
  chain: GrownChain,
  targetDivergence: number,
): { seeds: Int32Array[]; modes: Mode[] } {
  const seeds: Int32Array[] = [];
  const modes = cuts.map((cut) => {
    const { vertices, mass, missedMass } = cut;
    const rate = vertices && !cut.balanced ? chain.computeDeathRate(vertices) : 0;
    const needsSeed =
      vertices &&
      !cut.balanced &&
      rate < MAX_SEED_DEATH_RATE &&
      mass > MIN_SEED_MASS_FRACTION * targetDivergence;
    const residualFraction = needsSeed ? Math.min(1, computeHoleMass(model, vertices)) : 1;
    if (residualFraction < 1) seeds.push(vertices!);
    return { ...cut, mass: residualFraction * mass + missedMass, rate };
  });
  return { seeds, modes };
}

type PreparedGrown = PreparedDynamics<GrownSpec> & { undetectableMass: number };

export async function prepareGrown(
  model: PottsModel,
  accuracy: AccuracyRequirement,
  job: Job,
): Promise<PreparedGrown> {
  const checkProposalRate = (rate: number): void => {
    if (!(rate <= MAX_RATE_PER_VERTEX * model.graph.vertexCount))
      throw new NoAnswerError(
        `polymers are not dilute: the proposal rate per vertex is ${(rate / model.graph.vertexCount).toPrecision(2)} (limit ${MAX_RATE_PER_VERTEX})`,
      );
  };
  checkProposalRate(computeSingletonMass(model));
  const unseededSpec = await createGrownSpec(model, job);
  const { seeds, modes, trials, undetectableMass } = await withArena(job.backend, async (arena) => {
    const chain = new GrownChain(unseededSpec, arena);
    checkProposalRate(chain.rate);
    const { cuts, ...search } = await findWeightedCuts(model, accuracy, job);
    return { ...search, ...selectSeeds(model, cuts, chain, accuracy.target) };
  });
  checkModes(modes, accuracy.limit);

  const spec = { ...unseededSpec, seeds };
  return withArena(job.backend, async (arena): Promise<PreparedGrown> => {
    const chain = new GrownChain(spec, arena);
    checkProposalRate(chain.rate);
    const workPerTime = await runPolymerPilot(chain, 1, accuracy.seed, job);
    const meanPolymerVertices = chain.averages.size;
    modes.push({ mass: meanPolymerVertices, rate: 1 }, ...chain.slowModes);
    checkModes(modes, accuracy.limit);
    await checkPhase(model, chain, accuracy.seed, job);
    const details = { cutTrials: trials, seeds: seeds.length };
    return {
      spec,
      modes,
      minDeathRate: 1,
      rate: chain.rate,
      workPerTime,
      meanPolymerVertices,
      details,
      undetectableMass,
    };
  });
}
