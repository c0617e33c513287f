// Moves of one Ising chain with a byte for each spin: the heat bath, and the Swendsen-Wang step for any signs.
import { mergeClusters } from "../chains/swendsen-wang";
import { exp } from "../elementary";
import { Bytes, Floats, Ints, toInt } from "../machine";
import { nextBelow, nextUniform, nextWord } from "../random";
import { computeLogistic } from "./tables";

/** Edge e joins `ends[2 e]` and `ends[2 e + 1]`. The vertices in `vertices` are free, and the others have no edge. */
export class IsingClusters {
  constructor(
    public stream: Ints,
    public ends: Ints,
    public couplings: Floats,
    public edgeCount: i32,
    public fields: Floats,
    public vertices: Ints,
    public freeCount: i32,
    /** By edge: exp(-2 beta |J|) in units of 2^-30, rounded down, times 2, plus 1 if J is negative. */
    public thresholds: Ints,
    /** Scratch: a union-find forest with parent <= child, the list of bonds, and a number for each cluster. */
    public parents: Ints,
    public bonds: Ints,
    public clusterValues: Floats,
  ) {}
}

export function createIsingClusters(
  stream: Ints,
  ends: Ints,
  couplings: Floats,
  edgeCount: i32,
  fields: Floats,
  vertices: Ints,
  freeCount: i32,
  thresholds: Ints,
  parents: Ints,
  bonds: Ints,
  clusterValues: Floats,
): IsingClusters {
  return new IsingClusters(
    stream,
    ends,
    couplings,
    edgeCount,
    fields,
    vertices,
    freeCount,
    thresholds,
    parents,
    bonds,
    clusterValues,
  );
}

function scaleDropProbability(coupling: f64, beta: f64): f64 {
  return exp(-2 * beta * Math.abs(coupling)) * 1073741824.0;
}

export function writeBondThresholds(clusters: IsingClusters, beta: f64): void {
  for (let e = 0; e < clusters.edgeCount; e++) {
    const coupling = clusters.couplings[e];
    const threshold = toInt(Math.min(1073741823.0, scaleDropProbability(coupling, beta)));
    clusters.thresholds[e] = (threshold << 1) | (coupling < 0 ? 1 : 0);
  }
}

/**
 * Each satisfied edge becomes a bond with probability 1 - exp(-2 beta |J|). Given the bonds, the clusters are
 * independent, and each is flipped by the heat bath in its total field. `vertices` must be ascending.
 */
export function stepIsingClusters(clusters: IsingClusters, spins: Bytes, beta: f64): void {
  const stream = clusters.stream;
  const ends = clusters.ends;
  const bonds = clusters.bonds;
  const parents = clusters.parents;
  const vertices = clusters.vertices;
  const values = clusters.clusterValues;
  const freeCount = clusters.freeCount;
  let bondCount = 0;
  for (let e = 0, edgeCount = clusters.edgeCount; e < edgeCount; e++) {
    const threshold = clusters.thresholds[e];
    let difference = (nextWord(stream) >>> 2) - (threshold >> 1);
    if (
      difference == 0 &&
      nextUniform(stream) < scaleDropProbability(clusters.couplings[e], beta) - (threshold >> 1)
    )
      difference = -1;
    bonds[bondCount] = e;
    bondCount += ~(((spins[ends[2 * e]] ^ spins[ends[2 * e + 1]]) as i32) ^ threshold) & (~difference >>> 31);
  }
  for (let i = 0; i < freeCount; i++) parents[vertices[i]] = vertices[i];
  for (let i = 0; i < bondCount; i++) mergeClusters(parents, ends[2 * bonds[i]], ends[2 * bonds[i] + 1]);
  for (let i = 0; i < freeCount; i++) {
    const v = vertices[i];
    const root = parents[parents[v]];
    parents[v] = root;
    values[v] = 0;
    values[root] += clusters.fields[v] * ((2 * (spins[v] as i32) - 1) as f64);
  }
  // The root comes first in its cluster, and replaces the total field by the decision.
  for (let i = 0; i < freeCount; i++) {
    const v = vertices[i];
    if (parents[v] == v) {
      if (values[v] == 0) values[v] = nextWord(stream) >>> 31;
      else values[v] = nextUniform(stream) < computeLogistic(-2 * beta * values[v]) ? 1 : 0;
    }
    spins[v] = ((spins[v] as i32) ^ toInt(values[parents[v]])) as u8;
  }
}

/** Runs Swendsen-Wang steps on each of the 128 chains of a bit-sliced state. `spins` is scratch. */
export function stepIsingLaneClusters(
  clusters: IsingClusters,
  state: Ints,
  spins: Bytes,
  beta: f64,
  stepCount: i32,
): void {
  const vertices = clusters.vertices;
  for (let lane = 0; lane < 128; lane++) {
    for (let i = 0; i < clusters.freeCount; i++)
      spins[vertices[i]] = ((state[4 * vertices[i] + (lane >> 5)] >>> lane) & 1) as u8;
    for (let step = 0; step < stepCount; step++) stepIsingClusters(clusters, spins, beta);
    for (let i = 0; i < clusters.freeCount; i++) {
      const index = 4 * vertices[i] + (lane >> 5);
      state[index] = (state[index] & ~(1 << lane)) | ((spins[vertices[i]] as i32) << lane);
    }
  }
}

/** Heat-bath updates of random `vertices`, or of consecutive ones from `cursor`. `couplings` is indexed as `neighbours`. */
export function updateIsingSpins(
  stream: Ints,
  offsets: Ints,
  neighbours: Ints,
  couplings: Floats,
  fields: Floats,
  beta: f64,
  spins: Bytes,
  vertices: Ints,
  freeCount: i32,
  isRandomScan: i32,
  cursor: i32,
  stepCount: i32,
): void {
  for (let step = 0, next = cursor; step < stepCount; step++) {
    const v = vertices[isRandomScan ? nextBelow(stream, freeCount) : next];
    next = next + 1 == freeCount ? 0 : next + 1;
    let field = fields[v];
    for (let i = offsets[v], end = offsets[v + 1]; i < end; i++)
      field += couplings[i] * ((2 * (spins[neighbours[i]] as i32) - 1) as f64);
    spins[v] = (nextUniform(stream) < computeLogistic(2 * beta * field) ? 1 : 0) as u8;
  }
}
