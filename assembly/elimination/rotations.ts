// Simulated annealing of the contraction tree. A rotation turns ((a b) c) into ((a c) b), which changes one table. It
// is accepted by the ratio of the two steps' costs before and after, so cheap subtrees are optimised as thoroughly as
// expensive ones. See Kalachev, Panteleev and Yung, "Multi-tensor contraction for XEB verification of quantum
// circuits".
import { exp } from "../elementary";
import { Floats, Ints, countBits } from "../machine";
import { nextExponential, nextWord } from "../random";

export const THRESHOLD_COUNT: i32 = 64;

export class ContractionTree {
  constructor(
    public leafCount: i32,
    /** Two for each node, leaves being the first nodes and the root the last. */
    public children: Ints,
    /** For each node, its table's variables as a bit set of `wordCount` words. */
    public scopes: Ints,
    public wordCount: i32,
    /**
     * For each number k of variables: the cost of a step over k, the factor if both tables share k, and the cost of a
     * table over k.
     */
    public costTable: Floats,
    /** Two for each node: the costs of its step and of its table. */
    public costs: Floats,
    public thresholds: Floats,
    public stream: Ints,
  ) {}
}

export function createContractionTree(
  leafCount: i32,
  children: Ints,
  scopes: Ints,
  wordCount: i32,
  costTable: Floats,
  costs: Floats,
  thresholds: Floats,
  stream: Ints,
): ContractionTree {
  const tree = new ContractionTree(
    leafCount,
    children,
    scopes,
    wordCount,
    costTable,
    costs,
    thresholds,
    stream,
  );
  for (let node = leafCount; node < 2 * leafCount - 1; node++) {
    const a = countVariables(tree, children[2 * node]);
    const b = countVariables(tree, children[2 * node + 1]);
    let union = 0;
    for (let w = 0; w < wordCount; w++)
      union += countBits(
        scopes[children[2 * node] * wordCount + w] | scopes[children[2 * node + 1] * wordCount + w],
      );
    costs[2 * node] = costTable[3 * union] * costTable[3 * (a + b - union) + 1];
    costs[2 * node + 1] = costTable[3 * countVariables(tree, node) + 2];
  }
  return tree;
}

function countVariables(tree: ContractionTree, node: i32): i32 {
  let size = 0;
  for (let w = 0; w < tree.wordCount; w++) size += countBits(tree.scopes[node * tree.wordCount + w]);
  return size;
}

function tryRotation(tree: ContractionTree, node: i32, bits: i32): void {
  const children = tree.children;
  const scopes = tree.scopes;
  const costTable = tree.costTable;
  const costs = tree.costs;
  const wordCount = tree.wordCount;
  let side = 2 * node + (bits & 1);
  if (children[side] < tree.leafCount) side ^= 1;
  const middle = children[side];
  if (middle < tree.leafCount) return;
  const slot = 2 * middle + ((bits >> 1) & 1);
  const a = children[slot ^ 1] * wordCount;
  const b = children[slot] * wordCount;
  const c = children[side ^ 1] * wordCount;
  let lower = 0;
  let lowerShared = 0;
  let upper = 0;
  let upperShared = 0;
  let size = 0;
  for (let w = 0; w < wordCount; w++) {
    const union = scopes[a + w] | scopes[c + w];
    const kept = union & (scopes[b + w] | scopes[node * wordCount + w]);
    lower += countBits(union);
    lowerShared += countBits(scopes[a + w] & scopes[c + w]);
    upper += countBits(kept | scopes[b + w]);
    upperShared += countBits(kept & scopes[b + w]);
    size += countBits(kept);
  }
  const lowerCost = costTable[3 * lower] * costTable[3 * lowerShared + 1];
  const upperCost = costTable[3 * upper] * costTable[3 * upperShared + 1];
  const previousCost = costs[2 * middle] + costs[2 * middle + 1] + costs[2 * node];
  const threshold = tree.thresholds[(bits >> 2) & (THRESHOLD_COUNT - 1)];
  if (lowerCost + upperCost + costTable[3 * size + 2] > previousCost * threshold) return;
  for (let w = 0; w < wordCount; w++)
    scopes[middle * wordCount + w] =
      (scopes[a + w] | scopes[c + w]) & (scopes[b + w] | scopes[node * wordCount + w]);
  costs[2 * middle] = lowerCost;
  costs[2 * middle + 1] = costTable[3 * size + 2];
  costs[2 * node] = upperCost;
  const moved = children[slot];
  children[slot] = children[side ^ 1];
  children[side ^ 1] = moved;
}

/** Attempts a rotation at every node, `sweepCount` times, and returns the cost of the tree. */
export function annealContractionTree(tree: ContractionTree, sweepCount: i32, temperature: f64): f64 {
  const nodeCount = 2 * tree.leafCount - 1;
  for (let i = 0; i < THRESHOLD_COUNT; i++)
    tree.thresholds[i] = exp(temperature * nextExponential(tree.stream));
  for (let sweep = 0; sweep < sweepCount; sweep++)
    for (let node = nodeCount - 1; node >= tree.leafCount; node--)
      tryRotation(tree, node, nextWord(tree.stream));
  let cost: f64 = 0;
  for (let i = 2 * tree.leafCount; i < 2 * nodeCount; i++) cost += tree.costs[i];
  return cost;
}
