// Plans a dense hard-core component by listing its reachable frontier states: see assembly/elimination/frontier.ts.
import { withArena } from "../../engine/backends.ts";
import type { Job } from "../../engine/job.ts";
import { createEmptySize, type PlanSize } from "./cost.ts";
import type { CoreComponent } from "./core.ts";

/** The work of finding one state. */
export const STATE_WORK = 60;
/** The maximum number of states in total, and of words in the states after one vertex. */
export const MAX_STATES = 2 ** 25;
const MAX_WORDS = 2 ** 23;

export interface FrontierPlan {
  /** For each variable in turn: the number of states after it, and its listed triples. */
  passes: { variable: number; states: number; listed: Int32Array }[];
  size: PlanSize;
}

/** Assigns each variable a bit while it is on the frontier, and lists the bits of its later neighbours. */
function assignBits(
  component: CoreComponent,
  order: number[],
): { bits: number[]; laterNeighbours: number[][]; wordCount: number } {
  const ranks = order.slice();
  order.forEach((v, rank) => (ranks[v] = rank));
  const laterNeighbours = order.map((): number[] => []);
  component.first.forEach((u, e) => {
    const v = component.second[e];
    if (ranks[u] < ranks[v]) laterNeighbours[u].push(v);
    else laterNeighbours[v].push(u);
  });
  const bits = order.map(() => -1);
  const freeBits: number[] = [];
  let bitCount = 0;
  for (const v of order) {
    for (const u of [v, ...laterNeighbours[v]]) if (bits[u] < 0) bits[u] = freeBits.pop() ?? bitCount++;
    freeBits.push(bits[v]);
  }
  return { bits, laterNeighbours, wordCount: Math.ceil(bitCount / 32) };
}

/** Processes the variables in `order`. Returns undefined once the projected number of states exceeds `maxStates`. */
export function planFrontier(
  component: CoreComponent,
  order: number[],
  maxStates: number,
  job: Job,
): Promise<FrontierPlan | undefined> {
  const { bits, laterNeighbours, wordCount } = assignBits(component, order);
  const capacity = Math.floor(Math.min(maxStates / 8, MAX_WORDS / wordCount)) + 2;
  return withArena(job.backend, async (arena) => {
    const { kernels } = arena;
    const [states, nextStates] = [arena.ints(2 * capacity * wordCount), arena.ints(2 * capacity * wordCount)];
    const [hashTable, transitions] = [arena.ints(8 * capacity), arena.ints(2 * capacity)];
    const frontier = kernels.createFrontier(wordCount, states, nextStates, hashTable, transitions);
    const neighbourBits = arena.ints(wordCount);
    const listed = arena.ints(4 * capacity);
    const passes: FrontierPlan["passes"] = [];
    const size = { ...createEmptySize(), steps: order.length, width: order.length };
    let previousCount = 1;
    for (const variable of order) {
      const projectedStates = (previousCount * (order.length - passes.length)) / 4;
      if (previousCount > capacity || (size.entries + projectedStates) * (1 + wordCount / 16) > maxStates)
        return undefined;
      neighbourBits.view.fill(0);
      for (const u of laterNeighbours[variable]) neighbourBits.view[bits[u] >> 5] |= 1 << (bits[u] & 31);
      const nextCount = kernels.processVertex(frontier, bits[variable], neighbourBits);
      const products = kernels.listTransitions(frontier, previousCount, listed);
      passes.push({ variable, states: nextCount, listed: listed.view.slice(0, 2 * products) });
      size.products += products;
      size.entries += nextCount;
      size.peak = Math.max(size.peak, previousCount + nextCount);
      size.terms += products / nextCount;
      size.maxTerms = Math.max(size.maxTerms, products);
      previousCount = nextCount;
      await job.checkpoint();
    }
    return { passes, size };
  });
}
