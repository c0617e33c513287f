// Bounds on the odds R that a vertex is occupied (or matched), from a truncated tree of self-avoiding walks.
// With q = 1 / (1 + R), and u_1, u_2 ... the neighbours of v:
//   hard-core (Weitz)   R_G(v) = lambda_v * product of q(u_i) in G - v - u_1 - ... - u_(i-1)
//   matching (Godsil)   R_G(v) = sum of lambda_(v, u_i) * q(u_i) in G - v
// Deleting the earlier neighbours is Weitz's pinning of the leaves that close a cycle. A branch is truncated once its weight,
// an estimate of its influence on the root, is below a threshold. Its q is then bounded by [minEmptyProbability, 1].
// The weights affect only where to truncate: the bounds hold for any weights.
import { Floats, Ints } from "../machine";

/** Twice the relative error of one rounding. */
const EPSILON: f64 = 2.220446049250313e-16;
/** A hard-core vertex with negligible odds skips its remaining neighbours, if there are more than this many. */
const MIN_SKIPPED_NEIGHBOURS: i32 = 16;

/** The array entries for each level of the walk, and for the results of each root. */
export const FRAME_INTS: i32 = 3;
export const FRAME_FLOATS: i32 = 5;
export const ROOT_FLOATS: i32 = 5;

export class WalkTree {
  lastDeleted: i32 = -1;
  /** The depth at which a paused walk resumes; -1 between roots. */
  depth: i32 = -1;
  removedCount: i32 = 0;
  visitCount: f64 = 0;
  nextRoot: i32 = 0;

  constructor(
    public offsets: Ints,
    public neighbours: Ints,
    /** Hard-core: by vertex. Matching: by half-edge. */
    public fugacities: Floats,
    /** By vertex, a lower bound on q in every subgraph. */
    public minEmptyProbabilities: Floats,
    /**
     * Matching: by half-edge, its approximate marginal, which is the fraction of its parent's weight that a child gets.
     */
    public edgeFractions: Floats,
    /** A vertex is present if its rank is above `lastDeleted`. Ranks are complemented while the walk has removed them. */
    public ranks: Ints,
    /** The vertices that the walk has removed, in order. */
    public removedVertices: Ints,
    public intFrames: Ints,
    public floatFrames: Floats,
    public maxDepth: i32,
    public isMatching: bool,
  ) {}
}

export function createWalkTree(
  offsets: Ints,
  neighbours: Ints,
  fugacities: Floats,
  minEmptyProbabilities: Floats,
  edgeFractions: Floats,
  ranks: Ints,
  removedVertices: Ints,
  intFrames: Ints,
  floatFrames: Floats,
  maxDepth: i32,
  isMatching: i32,
): WalkTree {
  return new WalkTree(
    offsets,
    neighbours,
    fugacities,
    minEmptyProbabilities,
    edgeFractions,
    ranks,
    removedVertices,
    intFrames,
    floatFrames,
    maxDepth,
    isMatching != 0,
  );
}

/** Removes v from the graph and initialises its frame. */
function pushFrame(tree: WalkTree, depth: i32, removedCount: i32, v: i32, weight: f64): void {
  const intFrames = tree.intFrames;
  const floatFrames = tree.floatFrames;
  const odds: f64 = tree.isMatching ? 0 : tree.fugacities[v];
  const slope: f64 = tree.isMatching ? 0 : 1;
  tree.ranks[v] = ~tree.ranks[v];
  tree.removedVertices[removedCount] = v;
  intFrames[FRAME_INTS * depth] = tree.offsets[v];
  intFrames[FRAME_INTS * depth + 1] = v;
  // A hard-core vertex stays removed for its later siblings.
  intFrames[FRAME_INTS * depth + 2] = tree.isMatching || depth == 0 ? removedCount : removedCount + 1;
  floatFrames[FRAME_FLOATS * depth] = odds;
  floatFrames[FRAME_FLOATS * depth + 1] = odds;
  floatFrames[FRAME_FLOATS * depth + 2] = slope;
  floatFrames[FRAME_FLOATS * depth + 3] = slope;
  floatFrames[FRAME_FLOATS * depth + 4] = weight;
}

/**
 * Continues until the root is complete, which leaves its bounds in the first frame, or for about `visitBudget` visits.
 * Each bound has a slope: its derivative in the log of a factor on all fugacities.
 */
function traverseTree(tree: WalkTree, threshold: f64, visitBudget: i32, terms: Floats): i32 {
  const offsets = tree.offsets;
  const neighbours = tree.neighbours;
  const fugacities = tree.fugacities;
  const minEmptyProbabilities = tree.minEmptyProbabilities;
  const edgeFractions = tree.edgeFractions;
  const ranks = tree.ranks;
  const removedVertices = tree.removedVertices;
  const intFrames = tree.intFrames;
  const floatFrames = tree.floatFrames;
  const isMatching = tree.isMatching;
  const lastDeleted = tree.lastDeleted;
  const maxDepth = tree.maxDepth;
  let depth = tree.depth;
  let removedCount = tree.removedCount;
  let visitCount = 0;

  while (depth >= 0 && visitCount < visitBudget) {
    const frame = FRAME_FLOATS * depth;
    const first = intFrames[FRAME_INTS * depth];
    const v = intFrames[FRAME_INTS * depth + 1];
    const end = offsets[v + 1];
    const weight: f64 = depth < maxDepth ? floatFrames[frame + 4] : 0;
    let low = floatFrames[frame];
    let high = floatFrames[frame + 1];
    let lowSlope = floatFrames[frame + 2];
    let highSlope = floatFrames[frame + 3];
    let childWeight: f64 = isMatching ? 0 : (weight * high) / (1 + high);
    let i = first;
    for (; i < end; i++) {
      const u = neighbours[i];
      const rank = ranks[u];
      if (rank <= lastDeleted) continue;
      const minEmptyProbability = minEmptyProbabilities[u];
      if (isMatching) childWeight = weight * edgeFractions[i];
      if (childWeight * (1 - minEmptyProbability) > threshold) break;
      if (isMatching) {
        const fugacity = fugacities[i];
        low += fugacity * minEmptyProbability;
        high += fugacity;
        lowSlope += fugacity * minEmptyProbability * minEmptyProbability;
        highSlope += fugacity;
        if (depth == 0) {
          terms[2 * i] = fugacity * minEmptyProbability;
          terms[2 * i + 1] = fugacity;
        }
      } else if (
        end - i > MIN_SKIPPED_NEIGHBOURS &&
        childWeight * MIN_SKIPPED_NEIGHBOURS < threshold * (end - i)
      ) {
        low = 0;
        visitCount -= end - i;
        i = end;
        break;
      } else {
        low *= minEmptyProbability;
        lowSlope += minEmptyProbability - 1;
        ranks[u] = ~rank;
        removedVertices[removedCount++] = u;
      }
    }
    visitCount += i - first + 1;

    if (i < end) {
      intFrames[FRAME_INTS * depth] = i + 1;
      floatFrames[frame] = low;
      floatFrames[frame + 1] = high;
      floatFrames[frame + 2] = lowSlope;
      floatFrames[frame + 3] = highSlope;
      pushFrame(tree, ++depth, removedCount++, neighbours[i], childWeight);
      continue;
    }

    for (const base = intFrames[FRAME_INTS * depth + 2]; removedCount > base;) {
      const u = removedVertices[--removedCount];
      ranks[u] = ~ranks[u];
    }
    // Each neighbour cost at most two roundings. The margin also covers the three that make q from the odds.
    const margin = EPSILON * (end - offsets[v] + 2);
    if (!isMatching) {
      lowSlope *= low;
      highSlope *= high;
    }
    low *= 1 - margin;
    high *= 1 + margin;
    if (--depth < 0) {
      floatFrames[0] = low;
      floatFrames[1] = high;
      floatFrames[2] = lowSlope;
      floatFrames[3] = highSlope;
      break;
    }

    const lowerQ = (1 - 2 * EPSILON) / (1 + high);
    const upperQ = (1 + 2 * EPSILON) / (1 + low);
    const parent = frame - FRAME_FLOATS;
    if (isMatching) {
      const edge = intFrames[FRAME_INTS * depth] - 1;
      const lowTerm = fugacities[edge] * lowerQ;
      const highTerm = fugacities[edge] * upperQ;
      floatFrames[parent] += lowTerm;
      floatFrames[parent + 1] += highTerm;
      floatFrames[parent + 2] += lowTerm * (1 - highSlope * lowerQ);
      floatFrames[parent + 3] += highTerm * (1 - lowSlope * upperQ);
      if (depth == 0) {
        terms[2 * edge] = lowTerm;
        terms[2 * edge + 1] = highTerm;
      }
    } else {
      floatFrames[parent] *= lowerQ;
      floatFrames[parent + 1] *= upperQ;
      floatFrames[parent + 2] -= highSlope * lowerQ;
      floatFrames[parent + 3] -= lowSlope * upperQ;
    }
  }
  tree.depth = depth;
  tree.removedCount = removedCount;
  return visitCount;
}

/**
 * Bounds the odds of the first `count` roots. Returns 1 when all are complete, or 0 after about `visitBudget` visits.
 * `results` gets each root's lower and upper odds, their slopes and its visit count. After `maxVisitCount` visits every
 * branch is truncated. With `telescope`, a root's graph has only the vertices of higher rank. For matchings, `terms`
 * gets bounds on each half-edge's term in its root's odds.
 */
export function computeOddsBounds(
  tree: WalkTree,
  roots: Ints,
  count: i32,
  telescope: i32,
  threshold: f64,
  maxVisitCount: f64,
  visitBudget: i32,
  results: Floats,
  terms: Floats,
): i32 {
  // `maxVisitCount` is tested at fixed multiples of a root's own visits, so that `visitBudget` cannot change a result.
  const stride = 1 << 14;
  for (let spentVisits = 0; tree.nextRoot < count;) {
    if (spentVisits >= visitBudget) return 0;
    if (tree.depth < 0) {
      const root = roots[tree.nextRoot];
      tree.lastDeleted = telescope ? tree.ranks[root] : -1;
      tree.visitCount = 0;
      tree.depth = 0;
      tree.removedCount = 1;
      pushFrame(tree, 0, 0, root, 1);
    }
    const visitCount = traverseTree(tree, tree.visitCount < maxVisitCount ? threshold : 2, stride, terms);
    spentVisits += visitCount;
    tree.visitCount += visitCount;
    if (tree.depth >= 0) continue;
    const offset = ROOT_FLOATS * tree.nextRoot++;
    for (let k = 0; k < 4; k++) results[offset + k] = tree.floatFrames[k];
    results[offset + 4] = tree.visitCount;
  }
  tree.nextRoot = 0;
  return 1;
}
