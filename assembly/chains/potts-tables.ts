// The fixed-point tables that potts-lanes.ts looks up. A table's low bytes come first, and then its high bytes.
//   | weights of the colours | of the neighbours | of the uniform colour |: 256 entries each, by the count's deficit
//   | for each degree from 0 to 15, up to four boundaries |: 16 entries each, by the pattern
import { Bytes, toInt } from "../machine";
import {
  MAX_DIRECT_COLOURS,
  HeatBath,
  MAX_TABULATED_DEGREE,
  accumulateColourWeights,
  accumulateNeighbourWeights,
} from "./heat-bath";

/** With more candidates, rounding would send most chains to the scalar step anyway. */
export const MAX_CANDIDATES: i32 = 32;
export const PATTERN_TABLES_OFFSET: i32 = 1536;
export const TABLE_BYTES: i32 = PATTERN_TABLES_OFFSET + 16 * 128;

/** Whether the patterns at this degree fit in a table. */
export function isTabulated(q: i32, degree: i32): bool {
  return degree <= (q == 2 ? 15 : MAX_TABULATED_DEGREE) && (degree > 0 || q <= MAX_DIRECT_COLOURS);
}

function writeEntry(tables: Bytes, offset: i32, entryCount: i32, value: i32): void {
  tables[offset] = (value & 255) as u8;
  tables[offset + entryCount] = (value >> 8) as u8;
}

/** A boundary is the largest 15-bit prefix that the scalar step maps below the candidate's cumulative weight. */
function writeBoundaries(heatBath: HeatBath, total: f64, count: i32, tables: Bytes, offset: i32): void {
  const intervalWidth = total * (1 / 32768.0);
  for (let i = 0; i < count; i++) {
    let boundary = toInt(Math.min(32767, heatBath.cumulativeWeights[i] / intervalWidth + 1));
    while (boundary > 0 && intervalWidth * boundary >= heatBath.cumulativeWeights[i]) boundary--;
    writeEntry(tables, offset + 32 * i, 16, boundary);
  }
}

/** A pattern is 1 if the second neighbour repeats the first, plus 2 if the third repeats one, plus 4 times the number that the fourth repeats. */
function tabulateRepeats(heatBath: HeatBath, degree: i32, tables: Bytes): void {
  const rankOffset = heatBath.q;
  for (let pattern = 0; pattern < 16; pattern++) {
    heatBath.counts[rankOffset] = 1;
    heatBath.counts[rankOffset + 1] = 1 + (pattern & 1);
    heatBath.counts[rankOffset + 2] = pattern & 2 ? 2 + (pattern & 1) : 1;
    heatBath.counts[rankOffset + 3] = 1 + (pattern >> 2);
    let maxCount = 0;
    for (let i = 0; i < degree; i++)
      if (heatBath.counts[rankOffset + i] > maxCount) maxCount = heatBath.counts[rankOffset + i];
    writeBoundaries(
      heatBath,
      accumulateNeighbourWeights(heatBath, degree, maxCount),
      degree,
      tables,
      PATTERN_TABLES_OFFSET + 128 * degree + pattern,
    );
  }
}

/**
 * A pattern is the sum of the neighbours' colours, plus a shift for their number of 2s: twice that number, or at
 * degree 4 what packs the 15 patterns. After the two boundaries come those shifts, and a vector of 2s.
 */
function tabulateCounts(heatBath: HeatBath, degree: i32, tables: Bytes): void {
  const table = PATTERN_TABLES_OFFSET + 128 * degree;
  const counts = heatBath.counts;
  for (let i = 0; i < 16; i++) tables[table + 80 + i] = 2;
  for (let twos = 0; twos <= (heatBath.q == 3 ? degree : 0); twos++) {
    const shift = degree > 3 ? (twos * (7 - twos)) >> 1 : 2 * twos;
    tables[table + 64 + 2 * twos] = shift as u8;
    for (let ones = 0; ones + twos <= degree; ones++) {
      counts[0] = degree - ones - twos;
      counts[1] = ones;
      if (heatBath.q == 3) counts[2] = twos;
      const maxCount = toInt(Math.max(counts[0], Math.max(ones, twos)));
      writeBoundaries(
        heatBath,
        accumulateColourWeights(heatBath, maxCount),
        heatBath.q - 1,
        tables,
        table + ones + 2 * twos + shift,
      );
    }
  }
}

export function writeWeightTables(heatBath: HeatBath, maxDegree: i32, tables: Bytes): void {
  const q: f64 = heatBath.q;
  const b = 1 - heatBath.oneMinusB;
  // The total must not exceed 32767. A neighbour's colour has weight at most 1, and any other colour at most b.
  const scale = 32740 / Math.min(q, Math.min(maxDegree, MAX_CANDIDATES) + q * b);
  for (let k = 0; k < 256 && k <= maxDegree; k++) {
    for (let kind = 0; kind < 3; kind++) {
      const factor = kind == 0 ? 1 : kind == 1 ? heatBath.oneMinusB : q * b;
      writeEntry(tables, 512 * kind + k, 256, toInt(scale * factor * heatBath.powers[k] + 0.5));
    }
  }
  for (let degree = 0; degree < 16 && degree <= maxDegree; degree++) {
    if (!isTabulated(heatBath.q, degree)) continue;
    if (heatBath.q <= MAX_DIRECT_COLOURS) tabulateCounts(heatBath, degree, tables);
    else tabulateRepeats(heatBath, degree, tables);
  }
}
