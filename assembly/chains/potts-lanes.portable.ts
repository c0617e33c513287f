// The scalar version of potts-lanes.ts: the same tables at small degrees, with four chains to a word, and otherwise the
// scalar step.
import { Bytes, Ints } from "../machine";
import { UNIFORM_COLOUR, drawColour, MAX_DIRECT_COLOURS, HeatBath } from "./heat-bath";
import { isTabulated, PATTERN_TABLES_OFFSET } from "./potts-tables";

/** 1 in each byte in which two words agree. */
function compareBytes(a: i32, b: i32): i32 {
  return (~((((a ^ b) & 0x7f7f7f7f) + 0x7f7f7f7f) | (a ^ b)) >>> 7) & 0x01010101;
}

/** The patterns of four chains, as potts-tables.ts defines them. `rows` says where each neighbour's words start. */
function computePatterns(words: Ints, word: i32, rows: Ints, degree: i32, q: i32): i32 {
  let patterns = 0;
  if (q <= MAX_DIRECT_COLOURS) {
    // The high nibble takes the number of 2s, for the caller to turn into a shift.
    for (let i = 0; i < degree; i++)
      patterns = (patterns + words[rows[i] + word] + ((words[rows[i] + word] & 0x02020202) << 3)) | 0;
    return patterns;
  }
  for (let i = 1; i < degree; i++) {
    const ownColours = words[rows[i] + word];
    let repeats = 0;
    for (let j = 0; j < i; j++) {
      const agrees = compareBytes(ownColours, words[rows[j] + word]);
      repeats = i === 3 ? repeats + agrees : repeats | agrees;
    }
    patterns += repeats << (i - 1);
  }
  return patterns;
}

/** The number of a pattern's boundaries below `variate`, or -1 if it equals one. */
function countBoundariesBelow(tables: Bytes, entry: i32, boundaryCount: i32, variate: i32): i32 {
  let count = 0;
  for (let offset = entry, end = entry + 32 * boundaryCount; offset < end; offset += 32) {
    const difference = (tables[offset] | (tables[offset + 16] << 8)) - variate;
    if (difference === 0) return -1;
    count += difference >>> 31;
  }
  return count;
}

export function updateColours(
  heatBath: HeatBath,
  colours: Bytes,
  stride: i32,
  order: Ints,
  from: i32,
  count: i32,
  randomPrefixes: Ints,
  uniformColours: Ints,
  tables: Bytes,
  rows: Ints,
): void {
  const { q, offsets, neighbours } = heatBath;
  const words = new Int32Array(colours.buffer);
  for (let i = 0, offset = 0; i < count; i++) {
    const v = order[from + i];
    const degree = offsets[v + 1] - offsets[v];
    const tabulated = isTabulated(q, degree);
    const table = PATTERN_TABLES_OFFSET + 128 * degree;
    for (let k = 0; tabulated && k < degree; k++) rows[k] = (neighbours[offsets[v] + k] * stride) >> 2;
    for (let word = 0; word < stride >> 2; word++) {
      const patterns = tabulated ? computePatterns(words, word, rows, degree, q) : 0;
      let chosen = 0;
      for (let byte = 0; byte < 4; byte++, offset++) {
        const variate = (randomPrefixes[offset >> 1] >>> (16 * (offset & 1) + 1)) & 32767;
        const pattern = (patterns >>> (8 * byte)) & 255;
        let colour = -1;
        if (tabulated && q <= MAX_DIRECT_COLOURS) {
          colour = countBoundariesBelow(
            tables,
            table + (pattern & 15) + tables[table + 64 + 2 * (pattern >> 4)],
            q - 1,
            variate,
          );
        } else if (tabulated) {
          const candidate = countBoundariesBelow(tables, table + pattern, degree, variate);
          if (candidate >= 0)
            colour =
              ((candidate < degree ? words[rows[candidate] + word] : uniformColours[offset >> 2]) >>>
                (8 * byte)) &
              255;
        }
        if (colour < 0) colour = drawColour(heatBath, colours, stride, 4 * word + byte, v, variate);
        if (colour === UNIFORM_COLOUR) colour = (uniformColours[offset >> 2] >>> (8 * byte)) & 255;
        chosen |= colour << (8 * byte);
      }
      words[((v * stride) >> 2) + word] = chosen;
    }
  }
}
