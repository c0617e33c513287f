// The scalar version of hardcore-lanes.ts, with each vector as four words.
import { Ints } from "../machine";

/**
 * A vertex has 2^shift words. Sets the four at `writeOffset` to the Bernoulli mask, cleared where a neighbour has a bit
 * at `readOffset`.
 */
function updateVector(
  offsets: Ints,
  neighbours: Ints,
  state: Ints,
  bernoulliMasks: Ints,
  mask: i32,
  v: i32,
  shift: i32,
  readOffset: i32,
  writeOffset: i32,
): void {
  let w0 = 0;
  let w1 = 0;
  let w2 = 0;
  let w3 = 0;
  for (let next = offsets[v], end = offsets[v + 1]; next < end; next++) {
    const index = (neighbours[next] << shift) + readOffset;
    w0 |= state[index];
    w1 |= state[index + 1];
    w2 |= state[index + 2];
    w3 |= state[index + 3];
  }
  const index = (v << shift) + writeOffset;
  state[index] = bernoulliMasks[mask] & ~w0;
  state[index + 1] = bernoulliMasks[mask + 1] & ~w1;
  state[index + 2] = bernoulliMasks[mask + 2] & ~w2;
  state[index + 3] = bernoulliMasks[mask + 3] & ~w3;
  if (shift > 2) return;
  bernoulliMasks[mask] = w0;
  bernoulliMasks[mask + 1] = w1;
  bernoulliMasks[mask + 2] = w2;
  bernoulliMasks[mask + 3] = w3;
}

export function updateVertices(
  offsets: Ints,
  neighbours: Ints,
  state: Ints,
  bernoulliMasks: Ints,
  order: Ints,
  from: i32,
  count: i32,
): void {
  for (let i = 0; i < count; i++)
    updateVector(offsets, neighbours, state, bernoulliMasks, i << 2, order[from + i], 2, 0, 0);
}

export function updateVertexBounds(
  offsets: Ints,
  neighbours: Ints,
  bounds: Ints,
  bernoulliMasks: Ints,
  order: Ints,
  from: i32,
  count: i32,
): void {
  for (let i = 0; i < count; i++) {
    updateVector(offsets, neighbours, bounds, bernoulliMasks, i << 2, order[from + i], 3, 4, 0);
    updateVector(offsets, neighbours, bounds, bernoulliMasks, i << 2, order[from + i], 3, 0, 4);
  }
}
