// The Swendsen-Wang step (1987): each monochromatic edge becomes a bond with probability 1 - exp(-beta), and each
// cluster of bonds takes a uniform colour. A cluster with a pinned vertex keeps its colour.
import { Bytes, Ints, toInt } from "../machine";
import { nextBelow, nextUniform, nextWord } from "../random";

export class ClusterState {
  constructor(
    public stream: Ints,
    public ends: Ints,
    public vertexCount: i32,
    public edgeCount: i32,
    public q: i32,
    /** 1 for a pinned vertex. */
    public pinned: Bytes,
    /** Scratch: a union-find forest with parent <= child, the list of bonds, and one chain's colours. */
    public parents: Ints,
    public bonds: Ints,
    public colours: Bytes,
  ) {}
}

export function createClusterState(
  stream: Ints,
  ends: Ints,
  vertexCount: i32,
  edgeCount: i32,
  q: i32,
  pinned: Bytes,
  parents: Ints,
  bonds: Ints,
  colours: Bytes,
): ClusterState {
  return new ClusterState(stream, ends, vertexCount, edgeCount, q, pinned, parents, bonds, colours);
}

/** Lists the monochromatic edges in `bonds`, and returns their number. */
export function listMonochromaticEdges(clusters: ClusterState): i32 {
  const ends = clusters.ends;
  const colours = clusters.colours;
  const bonds = clusters.bonds;
  let count = 0;
  for (let e = 0, edgeCount = clusters.edgeCount; e < edgeCount; e++) {
    bonds[count] = e;
    count += (((colours[ends[2 * e]] ^ colours[ends[2 * e + 1]]) as i32) - 1) >>> 31;
  }
  return count;
}

/** Drops each of the first `listedCount` edges of `bonds` independently, with no branch on a random bit. Returns how many are left. */
export function drawBonds(clusters: ClusterState, listedCount: i32, dropProbability: f64): i32 {
  const stream = clusters.stream;
  const bonds = clusters.bonds;
  // One word gives the leading 16 bits of two variates. More bits are drawn only on a tie.
  const scaled = dropProbability * 65536.0;
  const threshold = toInt(scaled);
  let count = 0;
  let word = 0;
  for (let i = 0; i < listedCount; i++) {
    word = (i & 1) == 0 ? nextWord(stream) : word >>> 16;
    let difference = (word & 0xffff) - threshold;
    if (difference == 0 && nextUniform(stream) < scaled - threshold) difference = -1;
    bonds[count] = bonds[i];
    count += ~difference >>> 31;
  }
  return count;
}

/** Rem's union, with splicing. Node v + 1 stands for vertex v, and node 0 for the pins. */
export function mergeClusters(parents: Ints, first: i32, second: i32): void {
  let a = first;
  let b = second;
  while (parents[a] != parents[b]) {
    const high = parents[a] > parents[b] ? a : b;
    b = a ^ b ^ high;
    a = parents[high];
    parents[high] = parents[b];
    if (a == high) return;
  }
}

/** Replaces the clusters by those of the first `bondCount` edges of `bonds`. */
export function buildClusters(clusters: ClusterState, bondCount: i32): void {
  const parents = clusters.parents;
  const ends = clusters.ends;
  const bonds = clusters.bonds;
  const pinned = clusters.pinned;
  for (let v = 0, vertexCount = clusters.vertexCount; v < vertexCount; v++)
    parents[v + 1] = pinned[v] ? 0 : v + 1;
  for (let i = 0; i < bondCount; i++) {
    const e = bonds[i];
    mergeClusters(parents, ends[2 * e] + 1, ends[2 * e + 1] + 1);
  }
}

export function recolourClusters(clusters: ClusterState): void {
  const parents = clusters.parents;
  const colours = clusters.colours;
  for (let v = 0, vertexCount = clusters.vertexCount; v < vertexCount; v++) {
    const root = parents[parents[v + 1]];
    parents[v + 1] = root;
    if (root == v + 1) colours[v] = nextBelow(clusters.stream, clusters.q) as u8;
    else if (root > 0) colours[v] = colours[root - 1];
  }
}

/** Copies in the chain in which vertex v has colour `state[v * stride + lane]`. */
export function loadClusterLane(clusters: ClusterState, state: Bytes, stride: i32, lane: i32): void {
  const colours = clusters.colours;
  for (let v = 0, vertexCount = clusters.vertexCount; v < vertexCount; v++)
    colours[v] = state[v * stride + lane];
}

export function storeClusterLane(clusters: ClusterState, state: Bytes, stride: i32, lane: i32): void {
  const colours = clusters.colours;
  for (let v = 0, vertexCount = clusters.vertexCount; v < vertexCount; v++)
    state[v * stride + lane] = colours[v];
}

export function stepClusters(
  clusters: ClusterState,
  state: Bytes,
  stride: i32,
  lane: i32,
  dropProbability: f64,
  stepCount: i32,
): void {
  loadClusterLane(clusters, state, stride, lane);
  for (let step = 0; step < stepCount; step++) {
    buildClusters(clusters, drawBonds(clusters, listMonochromaticEdges(clusters), dropProbability));
    recolourClusters(clusters);
  }
  storeClusterLane(clusters, state, stride, lane);
}
