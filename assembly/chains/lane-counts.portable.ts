// The scalar version of lane-counts.ts, with each vector as four words.
import { Ints } from "../machine";

export function countLanes(vectors: Ints, count: i32, counts: Ints): void {
  counts.fill(0);
  for (let from = 0; from < count; from += 255) {
    const end = 4 * Math.min(count, from + 255);
    for (let word = 0; word < 4; word++) {
      for (let bit = 0; bit < 8; bit++) {
        let bytes = 0;
        for (let offset = 4 * from + word; offset < end; offset += 4)
          bytes = (bytes + ((vectors[offset] >>> bit) & 0x01010101)) | 0;
        for (let byte = 0; byte < 4; byte++)
          counts[32 * word + 8 * byte + bit] += (bytes >>> (8 * byte)) & 255;
      }
    }
  }
}

export function addByteCounts(vectors: Ints, count: i32, byteCounts: Ints): void {
  for (let word = 0; word < 4 * count; word++) {
    const pairs = (vectors[word] - ((vectors[word] >>> 1) & 0x55555555)) | 0;
    const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
    byteCounts[word] += (nibbles + (nibbles >>> 4)) & 0x0f0f0f0f;
  }
}

export function flushByteCounts(byteCounts: Ints, count: i32, totals: Ints): void {
  for (let word = 0; word < 4 * count; word++) {
    for (let byte = 0; byte < 4; byte++) totals[4 * word + byte] += (byteCounts[word] >>> (8 * byte)) & 255;
    byteCounts[word] = 0;
  }
}
