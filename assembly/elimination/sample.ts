// Exact sampling by a backward pass through the retained tables: each chosen entry selects one of the products that sum
// to it. A batch advances together, so samples that chose the same entry share the listing of its products.
import { Bytes, Floats, Ints, toInt } from "../machine";
import { nextBelow, nextUniform, nextWord } from "../random";
import {
  Circuit,
  countValues,
  expandTriples,
  isSharedVertex,
  loadVariables,
  getFirstIndex,
  getOutputOffset,
  unpackListed,
} from "./circuit";
import { Forest, HARDCORE, MATCHING, POTTS } from "./forest";
import { multiplyEntries } from "./extended-range";

/** A power of 2. */
export const BUCKET_COUNT: i32 = 1024;

export class SampleBatch {
  size: i32 = 0;
  depth: i32 = 0;

  constructor(
    public stream: Ints,
    public vertexCount: i32,
    public edgeCount: i32,
    /** A row for each sample: whether each vertex is occupied (or matched), or its colour. */
    public vertices: Bytes,
    /** Matchings: a row for each sample, of whether each edge is used. */
    public edges: Bytes,
    /** A stack with a row for each pending table: the entry that each sample chose. */
    public chosenEntries: Ints,
    /**
     * Linked lists of the samples, bucketed by entry: BUCKET_COUNT heads, then a link for each sample. Indices start at
     * 1.
     */
    public lists: Ints,
    /** The products that sum to one entry, as triples, and their cumulative weights. */
    public products: Ints,
    public cumulativeWeights: Floats,
  ) {}
}

export function createSampleBatch(
  stream: Ints,
  vertexCount: i32,
  edgeCount: i32,
  vertices: Bytes,
  edges: Bytes,
  chosenEntries: Ints,
  lists: Ints,
  products: Ints,
  cumulativeWeights: Floats,
): SampleBatch {
  return new SampleBatch(
    stream,
    vertexCount,
    edgeCount,
    vertices,
    edges,
    chosenEntries,
    lists,
    products,
    cumulativeWeights,
  );
}

export function setSampleBatchSize(batch: SampleBatch, size: i32): void {
  batch.size = size;
}

/** The index of the current step's first listed triple whose entry of C is at least `entry`. */
function findListed(circuit: Circuit, entry: i32): i32 {
  let from = circuit.listFrom;
  for (let to = circuit.listTo; from < to;) {
    const middle = (from + to) >> 1;
    if (circuit.listed[2 * middle + 1] < entry) from = middle + 1;
    else to = middle;
  }
  return from;
}

/** Lists the products that sum to `entry` of the current step, and returns their number. */
function listProducts(circuit: Circuit, step: i32, tables: Floats, entry: i32, batch: SampleBatch): i32 {
  const strides = circuit.strides;
  const products = batch.products;
  let a = circuit.tableOffsets[circuit.steps[4 * step]] + getFirstIndex(circuit);
  let b = circuit.tableOffsets[circuit.steps[4 * step + 1]];
  let length = 1;
  products[0] = products[1] = products[2] = 0;
  for (let v = 0, remainingDigits = entry; v < circuit.width; v++) {
    if (strides[4 * v + 2] == 0) {
      length = expandTriples(circuit, v, products, length);
      continue;
    }
    const digit = remainingDigits % countValues(circuit, v);
    remainingDigits = (remainingDigits / countValues(circuit, v)) | 0;
    a += digit * strides[4 * v];
    if (!isSharedVertex(circuit, v)) b += digit * strides[4 * v + 1];
    else if (digit > 0) {
      for (let t = 0; t < 3 * length; t += 3) {
        products[3 * length + t] = products[t] - strides[4 * v];
        products[3 * length + t + 1] = products[t + 1] + strides[4 * v + 1];
      }
      length *= 2;
    }
  }
  if (circuit.width == 0) {
    const first = findListed(circuit, entry);
    length = findListed(circuit, entry + 1) - first;
    unpackListed(circuit, first, length, products);
  }
  const exponent = tables[2 * (getOutputOffset(circuit, step) + entry)];
  let total: f64 = 0;
  for (let i = 0; i < length; i++) {
    products[3 * i] += a;
    products[3 * i + 1] += b;
    total += multiplyEntries(tables, 2 * products[3 * i], 2 * products[3 * i + 1], exponent);
    batch.cumulativeWeights[i] = total;
  }
  return length;
}

function chooseProduct(batch: SampleBatch, length: i32): i32 {
  if (length == 1) return 0;
  const target = nextUniform(batch.stream) * batch.cumulativeWeights[length - 1];
  let from = 0;
  for (let span = length; span > 1; span -= span >> 1)
    from += batch.cumulativeWeights[from + (span >> 1) - 1] <= target ? span >> 1 : 0;
  return from;
}

/** Records that `sample` chose the entry at `offset`, which belongs to `node`. */
function recordEntry(
  circuit: Circuit,
  node: i32,
  offset: i32,
  batch: SampleBatch,
  sample: i32,
  row: i32,
): void {
  const entry = offset - circuit.tableOffsets[node];
  if (node >= circuit.leafCount) {
    batch.chosenEntries[row * batch.size + sample] = entry;
    return;
  }
  const low = sample * batch.vertexCount + circuit.leaves[3 * node];
  const high = circuit.leaves[3 * node + 1];
  const edge = circuit.leaves[3 * node + 2];
  if (edge < 0) batch.vertices[low] = entry as u8;
  else if (circuit.kind == MATCHING) batch.edges[sample * batch.edgeCount + edge] = (entry & 1) as u8;
  else if (circuit.kind == POTTS) {
    batch.vertices[low] = (entry % circuit.stateCount) as u8;
    if (high >= 0)
      batch.vertices[sample * batch.vertexCount + high] = ((entry / circuit.stateCount) | 0) as u8;
  }
}

/** Advances the batch by one step, and returns the number of products listed. */
function drawStep(circuit: Circuit, step: i32, tables: Floats, batch: SampleBatch): i32 {
  const chosenEntries = batch.chosenEntries;
  const lists = batch.lists;
  const size = batch.size;
  const nodeA = circuit.steps[4 * step];
  const nodeB = circuit.steps[4 * step + 1];
  const isRoot = circuit.steps[4 * step + 2] == 1;
  const row = isRoot ? batch.depth : batch.depth - 1;
  const rowB = nodeA < circuit.leafCount ? row : row + 1;
  batch.depth = nodeB < circuit.leafCount ? rowB : rowB + 1;
  loadVariables(circuit, step);
  for (let sample = 0; sample < size; sample++) {
    if (isRoot) chosenEntries[row * size + sample] = 0;
    const bucket = chosenEntries[row * size + sample] & (BUCKET_COUNT - 1);
    lists[BUCKET_COUNT + sample] = lists[bucket];
    lists[bucket] = sample + 1;
  }
  let productCount = 0;
  const bucketCount = circuit.steps[4 * step + 2] < BUCKET_COUNT ? circuit.steps[4 * step + 2] : BUCKET_COUNT;
  for (let bucket = 0; bucket < bucketCount; bucket++) {
    while (lists[bucket] > 0) {
      const entry = chosenEntries[row * size + lists[bucket] - 1];
      const length = listProducts(circuit, step, tables, entry, batch);
      productCount += length;
      for (let link = bucket; lists[link] > 0;) {
        const sample = lists[link] - 1;
        if (chosenEntries[row * size + sample] != entry) {
          link = BUCKET_COUNT + sample;
          continue;
        }
        lists[link] = lists[BUCKET_COUNT + sample];
        const product = 3 * chooseProduct(batch, length);
        recordEntry(circuit, nodeA, batch.products[product], batch, sample, row);
        recordEntry(circuit, nodeB, batch.products[product + 1], batch, sample, rowB);
      }
    }
  }
  return productCount;
}

/** Samples the core for a batch, for about `budget` products. Returns the number of completed steps. */
export function advanceSampleBatch(circuit: Circuit, tables: Floats, batch: SampleBatch, budget: i32): i32 {
  for (; budget > 0 && circuit.step < circuit.stepCount; circuit.step++)
    budget -= drawStep(circuit, circuit.stepCount - 1 - circuit.step, tables, batch) + 2 * batch.size + 20;
  return circuit.step;
}

/** A Bernoulli(probability) bit. The leading 30 bits decide it without a branch, except on a tie. */
function drawBernoulli(stream: Ints, probability: f64): i32 {
  const scaled = probability * 1073741824.0;
  const difference = (nextWord(stream) >>> 2) - toInt(scaled);
  if (difference == 0) return nextUniform(stream) < scaled - Math.floor(scaled) ? 1 : 0;
  return difference >>> 31;
}

/**
 * Samples the peeled trees, from the core outward. A Potts child copies its parent with `copyProbability`, and is
 * otherwise uniform.
 */
export function drawForest(
  forest: Forest,
  batch: SampleBatch,
  sample: i32,
  q: i32,
  copyProbability: f64,
): void {
  const links = forest.links;
  const stream = batch.stream;
  const spins = batch.vertices;
  const row = sample * batch.vertexCount;
  for (let link = forest.size - 1; link >= 0; link--) {
    const v = links[3 * link];
    const parent = links[3 * link + 1];
    let parentSpin: i32 = parent < 0 ? 0 : spins[row + parent];
    if (forest.kind == POTTS) {
      spins[row + v] = (
        parent >= 0 && drawBernoulli(stream, copyProbability) ? parentSpin : nextBelow(stream, q)
      ) as u8;
      continue;
    }
    if (forest.kind != HARDCORE && parent >= 0) {
      parentSpin &= drawBernoulli(stream, forest.probabilities[2 * link + 1]);
      batch.edges[sample * batch.edgeCount + links[3 * link + 2]] = parentSpin as u8;
      spins[row + parent] ^= parentSpin as u8;
    }
    spins[row + v] = (drawBernoulli(stream, forest.probabilities[2 * link]) & ~parentSpin) as u8;
  }
}

/** The statistic of a finished sample. `ends` has the two ends of each edge, for Potts. */
export function computeSampleStatistic(batch: SampleBatch, kind: i32, sample: i32, ends: Ints): i32 {
  const spins = kind == MATCHING ? batch.edges : batch.vertices;
  const siteCount = kind == MATCHING ? batch.edgeCount : batch.vertexCount;
  const row = sample * siteCount;
  let sum = 0;
  if (kind != POTTS) for (let site = 0; site < siteCount; site++) sum += spins[row + site];
  else
    for (let e = 0; e < batch.edgeCount; e++)
      sum += spins[row + ends[2 * e]] == spins[row + ends[2 * e + 1]] ? 1 : 0;
  return sum;
}
