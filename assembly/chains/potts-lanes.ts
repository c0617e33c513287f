// Potts heat-bath updates on 16 * depth chains. A vertex has `depth` vectors, and a chain has one byte in one of them.
//
// The weights of the candidates of heat-bath.ts are summed in 16-bit fixed point, for 16 chains at a time. A chain
// whose variate is within rounding error of a boundary (a tie) falls back to the scalar step, so the distribution is
// exact.
//   prefixes: 16 random bits for each chain         uniform: a uniform colour for each chain
//   scratch:  | the tied chains of each vector, 64 bytes | then for each candidate:
//             | colour | count | cumulative weight, chains 0-7 | cumulative weight, chains 8-15 |
import { Bytes, Ints } from "../machine";
import { UNIFORM_COLOUR, drawColour, MAX_DIRECT_COLOURS, HeatBath, hasColourCandidates } from "./heat-bath";
import { chooseByCounts, chooseByRepeats, interleaveHigh, interleaveLow } from "./potts-lookup";
import { isTabulated, MAX_CANDIDATES, PATTERN_TABLES_OFFSET } from "./potts-tables";

/**
 * Writes each candidate's colour and count for one vector of chains, and returns the maximum count.
 * With `isRepulsive` the candidates are the colours, and a count is of the neighbours that have another colour.
 */
function countCandidates(
  row: usize,
  degree: i32,
  base: usize,
  stride: i32,
  q: i32,
  uniform: v128,
  slots: usize,
  isRepulsive: bool,
): v128 {
  const end = row + (degree << 2);
  let maxCount = i32x4.splat(0);
  let slot = slots;
  if (isRepulsive || hasColourCandidates(q, degree)) {
    // The last colour's count is the degree minus the other counts.
    let remainingCount = i8x16.splat(degree as i8);
    for (let colour = 0; colour < q; colour++, slot += 64) {
      const candidate = i8x16.splat(colour as i8);
      let count = colour < q - 1 ? i32x4.splat(0) : remainingCount;
      for (let next = colour < q - 1 ? row : end; next != end; next += 4) {
        count = i8x16.sub(count, i8x16.eq(candidate, v128.load(base + load<i32>(next) * stride)));
      }
      remainingCount = i8x16.sub(remainingCount, count);
      if (isRepulsive) count = i8x16.sub(i8x16.splat(degree as i8), count);
      v128.store(slot, candidate);
      v128.store(slot, count, 16);
      maxCount = i8x16.max_u(maxCount, count);
    }
    return maxCount;
  }
  for (let next = row; next != end; next += 4, slot += 64) {
    const candidate = v128.load(base + load<i32>(next) * stride);
    let earlierCount = i32x4.splat(0);
    for (let other = slots; other != slot; other += 64)
      earlierCount = i8x16.sub(earlierCount, i8x16.eq(candidate, v128.load(other)));
    v128.store(slot, candidate);
    v128.store(slot, earlierCount, 16);
    maxCount = i8x16.max_u(maxCount, earlierCount);
  }
  v128.store(slot, uniform);
  v128.store(slot, i32x4.splat(0), 16);
  return maxCount;
}

/** Looks up one byte of a weight for each chain, in a table of 16 entries a page. */
function lookUpBytes(table: usize, index: v128, pageCount: i32): v128 {
  let found = i8x16.swizzle(v128.load(table), index);
  if (pageCount == 1) return found;
  for (let page = 1; page < pageCount; page++) {
    found = v128.or(
      found,
      i8x16.swizzle(v128.load(table + (page << 4)), i8x16.sub(index, i8x16.splat((page << 4) as i8))),
    );
  }
  return found;
}

/** For degrees without a table: counts the candidates, sums their weights, and locates the variate. */
export function chooseByWeight(
  row: usize,
  degree: i32,
  pageCount: i32,
  q: i32,
  colours: usize,
  stride: i32,
  target: usize,
  prefixes: usize,
  uniform: usize,
  tables: usize,
  scratch: usize,
  isRepulsive: bool,
): void {
  const byColour = isRepulsive || hasColourCandidates(q, degree);
  const candidateCount = byColour ? q : degree + 1;
  const slots = scratch + 64;
  const lastSlot = slots + ((candidateCount - 1) << 6);
  // Branch-free, since V8 would re-evaluate a conditional in every iteration of the loops.
  const table = tables + ((1 - +byColour) << 9);
  const lastTable = table + (table - tables);
  // The error is at most 1/2 in each weight, and 3/2 in the product, including the bits not yet drawn.
  const margin = i8x16.splat(((candidateCount >> 1) + 3) as i8);
  const zero = i32x4.splat(0);
  for (let offset = 0; offset != stride; offset += 16) {
    const maxCount = inline.always(
      countCandidates(
        row,
        degree,
        colours + offset,
        stride,
        q,
        v128.load(uniform + offset),
        slots,
        isRepulsive,
      ),
    );
    let totalLow = zero;
    let totalHigh = zero;
    for (let slot = slots; slot <= lastSlot; slot += 64) {
      const deficit = i8x16.sub(maxCount, v128.load(slot, 16));
      const weights = select<usize>(lastTable, table, slot == lastSlot);
      const low = inline.always(lookUpBytes(weights, deficit, pageCount));
      const high = inline.always(lookUpBytes(weights + 256, deficit, pageCount));
      totalLow = i16x8.add(totalLow, inline.always(interleaveLow(low, high)));
      totalHigh = i16x8.add(totalHigh, inline.always(interleaveHigh(low, high)));
      v128.store(slot, totalLow, 32);
      v128.store(slot, totalHigh, 48);
    }

    const variateLow = i16x8.q15mulr_sat_s(i16x8.shr_u(v128.load(prefixes + (offset << 1)), 1), totalLow);
    const variateHigh = i16x8.q15mulr_sat_s(
      i16x8.shr_u(v128.load(prefixes + (offset << 1), 16), 1),
      totalHigh,
    );
    let chosen = v128.load(slots);
    let minDistance = margin;
    for (let slot = slots; slot != lastSlot; slot += 64) {
      const difference = i8x16.narrow_i16x8_s(
        i16x8.sub(variateLow, v128.load(slot, 32)),
        i16x8.sub(variateHigh, v128.load(slot, 48)),
      );
      chosen = v128.bitselect(v128.load(slot, 64), chosen, i8x16.gt_s(difference, zero));
      minDistance = i8x16.min_u(minDistance, i8x16.abs(difference));
    }
    v128.store(target + offset, chosen);
    store<u16>(scratch + (offset >> 3), ~i8x16.bitmask(i8x16.eq(minDistance, margin)));
  }
}

function resolveTies(
  heatBath: HeatBath,
  colours: Bytes,
  stride: i32,
  v: i32,
  prefixes: usize,
  uniform: usize,
  scratch: usize,
): void {
  for (let first = 0; first < stride; first += 16) {
    for (
      let tiedLanes = load<u16>(scratch + (first >> 3)) as i32;
      tiedLanes != 0;
      tiedLanes &= tiedLanes - 1
    ) {
      const lane = first + ctz<i32>(tiedLanes);
      const colour = drawColour(
        heatBath,
        colours,
        stride,
        lane,
        v,
        (load<u16>(prefixes + (lane << 1)) as i32) >> 1,
      );
      colours[v * stride + lane] = colour == UNIFORM_COLOUR ? load<u8>(uniform + lane) : (colour as u8);
    }
  }
}

/** Reads a word from each cache line that these updates will need, so that the misses overlap. */
function prefetchNeighbours(
  heatBath: HeatBath,
  colours: usize,
  stride: i32,
  order: Ints,
  from: i32,
  count: i32,
): i32 {
  const offsets = heatBath.offsets;
  const neighbours = heatBath.neighbours;
  let sink = 0;
  for (let i = from; i < from + count; i++) {
    for (let next = offsets[order[i]], end = offsets[order[i] + 1]; next < end; next++) {
      const row = colours + neighbours[next] * stride;
      sink ^= load<i32>(row) ^ load<i32>(row + (stride >> 1));
    }
  }
  return sink;
}

/** Updates `order[from]` and the next `count - 1` vertices in every chain. */
export function updateColours(
  heatBath: HeatBath,
  colours: Bytes,
  stride: i32,
  order: Ints,
  from: i32,
  count: i32,
  randomPrefixes: Ints,
  uniformColours: Ints,
  weights: Bytes,
  scratchWords: Ints,
): void {
  const q = heatBath.q;
  const base = changetype<usize>(colours);
  const tables = changetype<usize>(weights);
  const scratch = changetype<usize>(scratchWords);
  scratchWords[8] = prefetchNeighbours(heatBath, base, stride, order, from, count);
  for (let i = 0; i < count; i++) {
    const v = order[from + i];
    const row = changetype<usize>(heatBath.neighbours) + (heatBath.offsets[v] << 2);
    const degree = heatBath.offsets[v + 1] - heatBath.offsets[v];
    const target = base + v * stride;
    const prefixes = changetype<usize>(randomPrefixes) + 2 * i * stride;
    const uniform = changetype<usize>(uniformColours) + i * stride;
    const table = tables + PATTERN_TABLES_OFFSET + 128 * degree;
    // Constant arguments let the compiler specialise the common cases.
    if (isTabulated(q, degree)) {
      let tiedBytes: i32;
      if (q > MAX_DIRECT_COLOURS) {
        if (degree == 3)
          tiedBytes = inline.always(chooseByRepeats(row, 3, base, stride, target, prefixes, uniform, table));
        else if (degree == 4)
          tiedBytes = inline.always(chooseByRepeats(row, 4, base, stride, target, prefixes, uniform, table));
        else tiedBytes = chooseByRepeats(row, degree, base, stride, target, prefixes, uniform, table);
      } else if (q == 3 && degree == 3)
        tiedBytes = inline.always(chooseByCounts(row, 3, 3, base, stride, target, prefixes, table));
      else if (q == 3 && degree == 4)
        tiedBytes = inline.always(chooseByCounts(row, 4, 3, base, stride, target, prefixes, table));
      else if (degree == 3)
        tiedBytes = inline.always(chooseByCounts(row, 3, 2, base, stride, target, prefixes, table));
      else if (degree == 4)
        tiedBytes = inline.always(chooseByCounts(row, 4, 2, base, stride, target, prefixes, table));
      else tiedBytes = chooseByCounts(row, degree, q, base, stride, target, prefixes, table);
      if (!tiedBytes) continue;
      v128.store(scratch, i16x8.splat(tiedBytes as i16));
    } else if (degree == 0 || degree > 255 || min(q, degree + 1) > MAX_CANDIDATES)
      memory.fill(scratch, 255, 16);
    else if (degree < 16)
      inline.always(
        chooseByWeight(row, degree, 1, q, base, stride, target, prefixes, uniform, tables, scratch, false),
      );
    else
      chooseByWeight(
        row,
        degree,
        (degree >> 4) + 1,
        q,
        base,
        stride,
        target,
        prefixes,
        uniform,
        tables,
        scratch,
        false,
      );
    resolveTies(heatBath, colours, stride, v, prefixes, uniform, scratch);
  }
}
