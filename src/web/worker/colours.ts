// Keeps a picture's colours stable where the model is symmetric under a permutation of them.
import type { Model } from "spinlane";

/** The number of states, if every permutation of them preserves the weights. */
export function countSymmetricColours(model: Model): number | undefined {
  if ("q" in model) return model.q;
  return "spins" in model && model.spins === "plus-minus" && model.field === 0 && !model.fields
    ? 2
    : undefined;
}

/** The ground colour is replaced only by a colour with this many times its count, so that a tie does not alternate. */
const GROUND_HYSTERESIS = 2;

export function updateGroundColour(groundColour: number, spins: Uint8Array): number {
  const counts = new Int32Array(256);
  for (let v = 0; v < spins.length; v++) counts[spins[v]]++;
  const maxCount = Math.max(...counts);
  return maxCount > GROUND_HYSTERESIS * counts[groundColour] ? counts.indexOf(maxCount) : groundColour;
}

/**
 * Permutes the q colours of `spins` in place, to agree with `previous` on many sites. The assignment is greedy by
 * overlap. Swendsen-Wang recolours even its largest cluster in every step, which this undoes.
 */
export function alignColours(spins: Uint8Array, previous: Uint8Array, q: number): Uint8Array {
  const overlaps = new Int32Array(q * q);
  const pairs: number[] = [];
  for (let v = 0; v < spins.length; v++) {
    const pair = spins[v] * q + previous[v];
    if (overlaps[pair]++ === 0) pairs.push(pair);
  }
  const permutation = new Int16Array(q).fill(-1);
  const unused = new Set(permutation.keys());
  for (const pair of pairs.sort((a, b) => overlaps[b] - overlaps[a])) {
    const colour = Math.floor(pair / q);
    if (permutation[colour] < 0 && unused.delete(pair % q)) permutation[colour] = pair % q;
  }
  const remaining = [...unused];
  for (let colour = 0; colour < q; colour++)
    if (permutation[colour] < 0) permutation[colour] = remaining.pop()!;
  for (let v = 0; v < spins.length; v++) spins[v] = permutation[spins[v]];
  return spins;
}
