// Searches for a cheaper contraction tree: see assembly/elimination/rotations.ts.
import { THRESHOLD_COUNT } from "../../../assembly/elimination/rotations.ts";
import { withArena } from "../../engine/backends.ts";
import type { Job } from "../../engine/job.ts";
import { MEMORY_LIMIT, type CostModel } from "./cost.ts";
import { JOIN, toPostfix, type ContractionTree } from "./order.ts";
import type { CoreComponent } from "./core.ts";

/** Every table's variables are a set of bits, so memory grows with the square of the number of variables. */
export const MAX_REFINED_VARIABLES = 4096;
/** Tuned on random cubic graphs and grids. Cooling twice as fast gave trees about four times as expensive. */
const STAGE_COUNT = 32;
const INITIAL_TEMPERATURE = 0.7;
const COOLING_RATE = 0.08;

const countScopeWords = (component: CoreComponent): number => Math.ceil(component.vertices.length / 32);

export const estimateRotationWork = (component: CoreComponent): number =>
  component.first.length * (15 + 3 * countScopeWords(component));

/** The children of each node, and the variables that it shares with the rest of the tree. */
function expandTree(
  component: CoreComponent,
  tree: ContractionTree,
): { children: Int32Array; scopes: Int32Array } {
  const leafCount = component.first.length;
  const wordCount = countScopeWords(component);
  const children = new Int32Array(2 * tree.length);
  const scopes = new Int32Array(wordCount * tree.length);
  const pending: number[] = [];
  let next = leafCount;
  for (const e of tree) {
    if (e === JOIN) {
      const [a, b] = pending.splice(-2, 2, next);
      children.set([a, b], 2 * next);
      for (let w = 0; w < wordCount; w++)
        scopes[next * wordCount + w] = scopes[a * wordCount + w] | scopes[b * wordCount + w];
      next++;
      continue;
    }
    pending.push(e);
    for (const v of [component.first[e], component.second[e]])
      if (v >= 0) scopes[e * wordCount + (v >> 5)] |= 1 << (v & 31);
  }
  // So far a node has every variable below it. From the root down, it keeps those of its sibling or its parent's table.
  scopes.fill(0, (next - 1) * wordCount);
  for (let node = next - 1; node >= leafCount; node--) {
    const [a, b] = [children[2 * node] * wordCount, children[2 * node + 1] * wordCount];
    for (let w = 0; w < wordCount; w++) {
      const needed = (scopes[a + w] & scopes[b + w]) | scopes[node * wordCount + w];
      scopes[a + w] &= needed;
      scopes[b + w] &= needed;
    }
  }
  return { children, scopes };
}

function createCostTable(costModel: CostModel, extendedRange: boolean, variableCount: number): Float64Array {
  const { product, entry } = costModel.getUnitCosts(extendedRange);
  const maxUnpenalisedEntries =
    MEMORY_LIMIT / costModel.getEntryBytes(extendedRange) / (costModel.retainsTables ? 16 : 3);
  const costs = new Float64Array(3 * (variableCount + 1));
  for (let k = 0, entries = 1, sharedFactor = 1; k <= variableCount; k++) {
    const tableCost = entry * entries * (entries > maxUnpenalisedEntries ? 32 : 1);
    costs.set([product * entries, sharedFactor, tableCost], 3 * k);
    entries = Math.min(1e150, entries * costModel.typicalStateCount);
    sharedFactor = Math.min(1e150, sharedFactor * (costModel.model.siteType === "edge" ? 1.5 : 1));
  }
  return costs;
}

/** The cheapest tree visited by simulated annealing. It is seeded by `round`, so a plan depends only on the model. */
export function refineTree(
  component: CoreComponent,
  start: ContractionTree,
  costModel: CostModel,
  extendedRange: boolean,
  { sweepCount, round }: { sweepCount: number; round: number },
  job: Job,
): Promise<ContractionTree> {
  return withArena(job.backend, async (arena) => {
    const leafCount = component.first.length;
    const expanded = expandTree(component, start);
    const children = arena.ints(expanded.children);
    const tree = arena.kernels.createContractionTree(
      leafCount,
      children,
      arena.ints(expanded.scopes),
      countScopeWords(component),
      arena.floats(createCostTable(costModel, extendedRange, component.vertices.length)),
      arena.floats(2 * start.length),
      arena.floats(THRESHOLD_COUNT),
      arena.stream(0, round),
    );
    let [minCost, best] = [Infinity, expanded.children];
    for (let stage = 0; stage < STAGE_COUNT; stage++) {
      const temperature = INITIAL_TEMPERATURE / (1 + COOLING_RATE * stage);
      await job.runSteps(Math.ceil(sweepCount / STAGE_COUNT), estimateRotationWork(component), (count) => {
        const cost = arena.kernels.annealContractionTree(tree, count, temperature);
        if (cost < minCost) [minCost, best] = [cost, children.view.slice()];
      });
    }
    return toPostfix(leafCount, best.subarray(2 * leafCount), start.length - 1);
  });
}
