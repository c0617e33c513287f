// Potts chains in the layout of potts-lanes.ts: sweeps, and the moves and counts that need no vector code.
// The chain in byte b of the j-th vector is chain number b * depth + j.
import { Bytes, Ints } from "../machine";
import { nextBelow, nextUniform } from "../random";
import { countColour } from "./potts-measurements";
import { fillRandom } from "./random-bits";
import { MAX_DIRECT_COLOURS, HeatBath, accumulateColourWeights } from "./heat-bath";
import { updateColours } from "./potts-lanes";
import { RandomSource, SOURCE_VECTORS } from "./random-source";
import { makeUniformColours } from "./uniform-colours";

/**
 * Updates the vertices `order[from]` to `order[to - 1]`. `randomPrefixes` is scratch for 2 * SOURCE_VECTORS vectors.
 */
export function updatePottsLanes(
  heatBath: HeatBath,
  source: RandomSource,
  colours: Bytes,
  depth: i32,
  order: Ints,
  from: i32,
  to: i32,
  randomPrefixes: Ints,
  tables: Bytes,
  scratch: Ints,
): void {
  const chunkSize = (SOURCE_VECTORS / depth) | 0;
  for (let index = from; index < to; index += chunkSize) {
    const count = to - index < chunkSize ? to - index : chunkSize;
    fillRandom(source.generators, randomPrefixes, 2 * depth * count);
    if (heatBath.q > MAX_DIRECT_COLOURS) {
      fillRandom(source.generators, source.words, depth * count);
      makeUniformColours(source.stream, source.words, depth * count, heatBath.q);
    }
    updateColours(
      heatBath,
      colours,
      depth << 4,
      order,
      index,
      count,
      randomPrefixes,
      source.words,
      tables,
      scratch,
    );
  }
}

/**
 * Adds one shift, modulo q, to the colours of `members[from]` to `members[to - 1]`, the free vertices of a component.
 * Only the edges to pinned vertices change weight, and the shift is drawn in proportion to that weight (a heat-bath
 * move). `pinEdges[2 i]` and `pinEdges[2 i + 1]` are the free and pinned ends of those edges, for i in [firstPinEdge,
 * endPinEdge).
 */
function shiftComponent(
  heatBath: HeatBath,
  colours: Bytes,
  stride: i32,
  members: Ints,
  from: i32,
  to: i32,
  pinEdges: Ints,
  firstPinEdge: i32,
  endPinEdge: i32,
  shifts: Bytes,
): void {
  const q = heatBath.q;
  for (let lane = 0; lane < stride; lane++) {
    const shift =
      firstPinEdge == endPinEdge
        ? nextBelow(heatBath.stream, q)
        : drawShift(heatBath, colours, stride, lane, pinEdges, firstPinEdge, endPinEdge);
    shifts[lane] = shift as u8;
  }
  for (let i = from; i < to; i++) {
    const row = members[i] * stride;
    for (let lane = 0; lane < stride; lane++) {
      const wrapped = (colours[row + lane] as i32) + (shifts[lane] as i32) - q;
      colours[row + lane] = (wrapped + (q & (wrapped >> 31))) as u8;
    }
  }
}

function drawShift(
  heatBath: HeatBath,
  colours: Bytes,
  stride: i32,
  lane: i32,
  pinEdges: Ints,
  from: i32,
  to: i32,
): i32 {
  const q = heatBath.q;
  const counts = heatBath.counts;
  let maxCount = 0;
  for (let i = from; i < to; i++) {
    const shift =
      ((colours[pinEdges[2 * i + 1] * stride + lane] as i32) -
        (colours[pinEdges[2 * i] * stride + lane] as i32) +
        q) %
      q;
    if (++counts[shift] > maxCount) maxCount++;
  }
  const variate = nextUniform(heatBath.stream) * accumulateColourWeights(heatBath, maxCount);
  let shift = 0;
  while (shift < q - 1 && heatBath.cumulativeWeights[shift] <= variate) shift++;
  return shift;
}

/**
 * Shifts each component. `starts` has a pair of offsets, into `members` and `pinEdges`, for each component, and a final
 * pair.
 */
export function shiftColours(
  heatBath: HeatBath,
  colours: Bytes,
  stride: i32,
  componentCount: i32,
  starts: Ints,
  members: Ints,
  pinEdges: Ints,
  shifts: Bytes,
): void {
  for (let c = 0; c < 2 * componentCount; c += 2) {
    shiftComponent(
      heatBath,
      colours,
      stride,
      members,
      starts[c],
      starts[c + 2],
      pinEdges,
      starts[c + 1],
      starts[c + 3],
      shifts,
    );
  }
}

/** Up to this many colours, a vector pass for each is faster than one scalar pass. */
const MAX_VECTOR_COLOURS: i32 = 16;
/** The number of vertices whose rows fit in the L1 cache together. */
const COUNT_BLOCK_SIZE: i32 = 128;

/** Adds to `out[chain * q + c]` the number of vertices of colour c. `scratch` has a byte for each chain. */
export function countColours(
  colours: Bytes,
  vertexCount: i32,
  depth: i32,
  q: i32,
  out: Ints,
  scratch: Bytes,
): void {
  if (q <= MAX_VECTOR_COLOURS) {
    for (let from = 0; from < vertexCount; from += COUNT_BLOCK_SIZE) {
      const to = vertexCount - from < COUNT_BLOCK_SIZE ? vertexCount : from + COUNT_BLOCK_SIZE;
      for (let colour = 0; colour < q; colour++) {
        countColour(colours, depth << 4, from, to, colour, scratch);
        for (let lane = 0; lane < depth << 4; lane++)
          out[((lane & 15) * depth + (lane >> 4)) * q + colour] += scratch[lane] as i32;
      }
    }
    return;
  }
  for (let index = 0, end = vertexCount * depth * 16; index < end;) {
    for (let vector = 0; vector < depth; vector++) {
      for (let byte = 0; byte < 16; byte++, index++)
        out[(byte * depth + vector) * q + (colours[index] as i32)]++;
    }
  }
}

/** For each vertex and colour, sets the bits of the chains that have it, as markAgreement does. `out` must be zero. */
export function markColours(colours: Bytes, vertexCount: i32, depth: i32, q: i32, out: Ints): void {
  for (let v = 0, index = 0; v < vertexCount; v++) {
    for (let vector = 0; vector < depth; vector++) {
      for (let byte = 0; byte < 16; byte++, index++)
        out[4 * (v * q + (colours[index] as i32)) + (byte >> 2)] |= 1 << (8 * (byte & 3) + vector);
    }
  }
}
