// The peeled trees of a graph, solved by the tree recursion. For hard-core and matchings, the odds R(v) is the weight
// of v's subtree with v occupied (or matched to a child) over its weight with v empty, and the subtree multiplies Z by
// the product of 1 + R over its vertices. R is at most a sum of fugacities; where it underflows, v is always empty.
import { log1p } from "../elementary";
import { Floats, Ints } from "../machine";

export const HARDCORE: i32 = 0;
export const MATCHING: i32 = 1;
export const POTTS: i32 = 2;
/** General factors. The forest is empty, and the host fills the leaves. */
export const FACTORS: i32 = 3;

export class Forest {
  constructor(
    public kind: i32,
    public size: i32,
    /** Three words for each peeled vertex, children first: the vertex, its parent or -1, and the edge between them. */
    public links: Ints,
    public fugacities: Floats,
    /** Three numbers for each vertex: R, and the change in the statistic's mean and variance when it is occupied. */
    public ratios: Floats,
    /**
     * Two for each link: P(the vertex is occupied | its parent does not block it), and for matchings P(the parent is
     * matched to this child | it is matched to this or an earlier child).
     */
    public probabilities: Floats,
    /** log Z and the statistic's mean and variance, accumulated by every pass, then their Kahan compensations. */
    public totals: Floats,
  ) {}
}

export function createForest(
  kind: i32,
  size: i32,
  links: Ints,
  fugacities: Floats,
  ratios: Floats,
  probabilities: Floats,
  totals: Floats,
): Forest {
  return new Forest(kind, size, links, fugacities, ratios, probabilities, totals);
}

/** Kahan's summation: a million equal terms would otherwise all round the same way. */
export function addTotal(totals: Floats, index: i32, term: f64): void {
  const corrected = term - totals[index + 3];
  const sum = totals[index] + corrected;
  totals[index + 3] = sum - totals[index] - corrected;
  totals[index] = sum;
}

/**
 * Adds a component to the mixture whose weight, mean and variance start at `offset`. Returns its fraction of the new
 * weight.
 */
export function addMixtureComponent(
  moments: Floats,
  offset: i32,
  weight: f64,
  mean: f64,
  variance: f64,
): f64 {
  const total = moments[offset] + weight;
  const fraction = weight / total;
  const previousFraction = moments[offset] / total;
  const meanDifference = mean - moments[offset + 1];
  moments[offset] = total;
  moments[offset + 1] += fraction * meanDifference;
  moments[offset + 2] =
    previousFraction * moments[offset + 2] +
    fraction * (variance + previousFraction * meanDifference * meanDifference);
  return fraction;
}

export function initialiseRatios(forest: Forest, vertexCount: i32): void {
  for (let v = 0; v < vertexCount && forest.kind == HARDCORE; v++) {
    forest.ratios[3 * v] = forest.fugacities[v];
    forest.ratios[3 * v + 1] = 1;
  }
}

/** Sums out `count` peeled vertices from link `from`, updating their parents' odds. */
export function ascendForest(forest: Forest, from: i32, count: i32): void {
  const links = forest.links;
  const ratios = forest.ratios;
  const totals = forest.totals;
  for (let link = from; link < from + count; link++) {
    const offset = 3 * links[3 * link];
    const parentOffset = 3 * links[3 * link + 1];
    const emptyProbability = 1 / (1 + ratios[offset]);
    const occupiedProbability = ratios[offset] * emptyProbability;
    forest.probabilities[2 * link] = occupiedProbability;
    const mean = occupiedProbability * ratios[offset + 1];
    const variance = occupiedProbability * ratios[offset + 2] + mean * emptyProbability * ratios[offset + 1];
    addTotal(totals, 0, log1p(ratios[offset]));
    addTotal(totals, 1, mean);
    addTotal(totals, 2, variance);
    if (parentOffset < 0) continue;
    if (forest.kind == HARDCORE) {
      ratios[parentOffset] *= emptyProbability;
      ratios[parentOffset + 1] -= mean;
      ratios[parentOffset + 2] -= variance;
    } else {
      const weight = forest.fugacities[links[3 * link + 2]] * emptyProbability;
      if (weight > 0)
        forest.probabilities[2 * link + 1] = addMixtureComponent(
          ratios,
          parentOffset,
          weight,
          1 - mean,
          -variance,
        );
    }
  }
}

/**
 * Extends `vertexMarginals` from the core to the peeled vertices, and for matchings writes the links' `edgeMarginals`.
 */
export function descendForest(forest: Forest, vertexMarginals: Floats, edgeMarginals: Floats): void {
  const links = forest.links;
  for (let link = forest.size - 1; link >= 0; link--) {
    const v = links[3 * link];
    const parent = links[3 * link + 1];
    let blocked: f64 = parent < 0 ? 0 : vertexMarginals[parent];
    if (forest.kind == MATCHING && parent >= 0) {
      blocked *= forest.probabilities[2 * link + 1];
      edgeMarginals[links[3 * link + 2]] = blocked;
      vertexMarginals[parent] -= blocked;
    }
    vertexMarginals[v] = Math.max(0, 1 - blocked) * forest.probabilities[2 * link];
  }
}
