import { Ints } from "../machine";

/**
 * For each listed site, a vector of the 128 lanes that agree there with a reference state.
 * An entry of `referenceEntries` is twice the site, plus its spin in the reference.
 */
export function gatherAgreement(state: Ints, referenceEntries: Ints, count: i32, out: Ints): void {
  for (let i = 0; i < count; i++) {
    const from = 4 * (referenceEntries[i] >> 1);
    const flip = (referenceEntries[i] & 1) - 1;
    for (let word = 0; word < 4; word++) out[4 * i + word] = state[from + word] ^ flip;
  }
}
