// The Wang-Swendsen-Kotecky step (1989), for Potts couplings J of either sign. The colours are paired at random. Within
// a pair, an edge whose coupling is satisfied becomes a bond with probability 1 - exp(-|J|), and each cluster of bonds
// exchanges its two colours with probability 1/2. For proper colourings the clusters are the Kempe chains.
import { Bytes, Floats, Ints } from "../machine";
import { nextUniform, nextWord, shuffle } from "../random";
import { ClusterState, mergeClusters } from "./swendsen-wang";

/** Writes a uniformly random pairing to `partners[0 .. q - 1]`. With an odd q, one colour is its own partner. */
function pairColours(stream: Ints, q: i32, partners: Ints): void {
  for (let colour = 0; colour < q; colour++) partners[q + colour] = colour;
  shuffle(stream, partners, q, 2 * q);
  for (let i = 0; i < q; i++) partners[partners[q + i]] = partners[q + ((i ^ 1) < q ? i ^ 1 : i)];
}

/**
 * One step of the chain in which vertex v has colour `state[v * stride + lane]`. `bondProbabilities` have the sign of
 * each edge's coupling. `partners` is scratch for 2 q words.
 */
export function stepKempeChains(
  clusters: ClusterState,
  state: Bytes,
  stride: i32,
  lane: i32,
  bondProbabilities: Floats,
  partners: Ints,
): void {
  const vertexCount = clusters.vertexCount;
  const stream = clusters.stream;
  const colours = clusters.colours;
  const parents = clusters.parents;
  const ends = clusters.ends;
  const bonds = clusters.bonds;
  pairColours(stream, clusters.q, partners);
  for (let v = 0; v < vertexCount; v++) {
    colours[v] = state[v * stride + lane];
    parents[v + 1] = clusters.pinned[v] ? 0 : v + 1;
  }
  let bondCount = 0;
  for (let e = 0, edgeCount = clusters.edgeCount; e < edgeCount; e++) {
    const probability = bondProbabilities[e];
    const colour = colours[ends[2 * e]] as i32;
    const satisfyingColour = probability > 0 ? colour : partners[colour];
    bonds[bondCount] = e;
    const isBond = probability == -1 ? 1 : +(nextUniform(stream) < Math.abs(probability));
    bondCount += +((colours[ends[2 * e + 1]] as i32) == satisfyingColour) & isBond;
  }
  for (let i = 0; i < bondCount; i++)
    mergeClusters(parents, ends[2 * bonds[i]] + 1, ends[2 * bonds[i] + 1] + 1);
  // A parent precedes its children, so its entry has already been replaced by whether its cluster flips.
  for (let v = 0; v < vertexCount; v++) {
    const flips = parents[v + 1] == v + 1 ? nextWord(stream) >>> 31 : parents[parents[v + 1]];
    parents[v + 1] = flips;
    const colour = colours[v] as i32;
    state[v * stride + lane] = (colour ^ ((colour ^ partners[colour]) & -flips)) as u8;
  }
}

/**
 * In each chain, permutes the colours of each component uniformly at random, fixing those of its pinned vertices.
 * Component c is `members[starts[c]]` to `members[starts[c + 1] - 1]`. `scratch` has 2 q words, and `maps` q for each chain.
 */
export function permuteColours(
  clusters: ClusterState,
  state: Bytes,
  stride: i32,
  componentCount: i32,
  starts: Ints,
  members: Ints,
  scratch: Ints,
  maps: Bytes,
): void {
  const q = clusters.q;
  for (let c = 0; c < componentCount; c++) {
    for (let colour = 0; colour < q; colour++) scratch[colour] = 0;
    for (let i = starts[c]; i < starts[c + 1]; i++)
      if (clusters.pinned[members[i]]) scratch[state[members[i] * stride] as i32] = 1;
    let end = q;
    for (let colour = 0; colour < q; colour++) if (scratch[colour] == 0) scratch[end++] = colour;
    if (end < q + 2) continue;
    for (let lane = 0; lane < stride; lane++) {
      shuffle(clusters.stream, scratch, q, end);
      for (let colour = 0, next = q; colour < q; colour++)
        maps[lane * q + colour] = (scratch[colour] == 0 ? scratch[next++] : colour) as u8;
    }
    for (let i = starts[c]; i < starts[c + 1]; i++) {
      const row = members[i] * stride;
      for (let lane = 0; lane < stride; lane++)
        state[row + lane] = maps[lane * q + (state[row + lane] as i32)];
    }
  }
}
