// Potts heat-bath updates at a vertex of small degree, with boundaries read from a table (potts-tables.ts). The layout
// is that of potts-lanes.ts. Each function returns a mask of the bytes in which some vector has a tie. Every pointer is
// incremented in its loop, since V8 would otherwise recompute it in each iteration.

export function interleaveLow(low: v128, high: v128): v128 {
  return i8x16.shuffle(low, high, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
}

export function interleaveHigh(low: v128, high: v128): v128 {
  return i8x16.shuffle(low, high, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31);
}

/** For each chain, its variate minus one boundary of its pattern, saturated to a signed byte. */
function subtractBoundary(table: usize, pattern: v128, variateLow: v128, variateHigh: v128): v128 {
  const low = i8x16.swizzle(v128.load(table), pattern);
  const high = i8x16.swizzle(v128.load(table, 16), pattern);
  return i8x16.narrow_i16x8_s(
    i16x8.sub(variateLow, inline.always(interleaveLow(low, high))),
    i16x8.sub(variateHigh, inline.always(interleaveHigh(low, high))),
  );
}

/** Two or three colours. The pattern is how many neighbours have each. */
export function chooseByCounts(
  row: usize,
  degree: i32,
  q: i32,
  colours: usize,
  stride: i32,
  target: usize,
  prefixes: usize,
  table: usize,
): i32 {
  let first = degree > 0 ? colours + load<i32>(row) * stride : target;
  let second = degree > 1 ? colours + load<i32>(row, 4) * stride : target;
  let third = degree > 2 ? colours + load<i32>(row, 8) * stride : target;
  let fourth = degree > 3 ? colours + load<i32>(row, 12) * stride : target;
  const zero = i32x4.splat(0);
  const two = v128.load(table, 80);
  let minDistance = two;
  for (
    let address = target, end = target + stride;
    address != end;
    address += 16, first += 16, second += 16, third += 16, fourth += 16, prefixes += 32
  ) {
    const c0 = degree > 0 ? v128.load(first) : zero;
    const c1 = degree > 1 ? v128.load(second) : zero;
    const c2 = degree > 2 ? v128.load(third) : zero;
    const c3 = degree > 3 ? v128.load(fourth) : zero;
    let pattern = i8x16.add(i8x16.add(c0, c1), c2);
    if (degree > 3) pattern = i8x16.add(pattern, c3);
    if (degree > 4) {
      for (let i = 4; i < degree; i++)
        pattern = i8x16.add(
          pattern,
          v128.load(colours + load<i32>(row + (i << 2)) * stride + (address - target)),
        );
    }
    if (q == 3) {
      let twos = i8x16.add(i8x16.add(v128.and(c0, two), v128.and(c1, two)), v128.and(c2, two));
      if (degree > 3) twos = i8x16.swizzle(v128.load(table, 64), i8x16.add(twos, v128.and(c3, two)));
      pattern = i8x16.add(pattern, twos);
    }

    const variateLow = i16x8.shr_u(v128.load(prefixes), 1);
    const variateHigh = i16x8.shr_u(v128.load(prefixes, 16), 1);
    let difference = inline.always(subtractBoundary(table, pattern, variateLow, variateHigh));
    let chosen = i8x16.sub(zero, i8x16.gt_s(difference, zero));
    minDistance = i8x16.min_u(minDistance, difference);
    if (q == 3) {
      difference = inline.always(subtractBoundary(table + 32, pattern, variateLow, variateHigh));
      chosen = i8x16.sub(chosen, i8x16.gt_s(difference, zero));
      minDistance = i8x16.min_u(minDistance, difference);
    }
    v128.store(address, chosen);
  }
  return i8x16.bitmask(i8x16.eq(minDistance, zero));
}

/** More colours, at degrees 1 to 4. The pattern is which neighbours repeat a colour. */
export function chooseByRepeats(
  row: usize,
  degree: i32,
  colours: usize,
  stride: i32,
  target: usize,
  prefixes: usize,
  uniform: usize,
  table: usize,
): i32 {
  let first = colours + load<i32>(row) * stride;
  let second = degree > 1 ? colours + load<i32>(row, 4) * stride : target;
  let third = degree > 2 ? colours + load<i32>(row, 8) * stride : target;
  let fourth = degree > 3 ? colours + load<i32>(row, 12) * stride : target;
  const zero = i32x4.splat(0);
  let minDistance = i32x4.splat(-1);
  for (
    let address = target, end = target + stride;
    address != end;
    address += 16, first += 16, second += 16, third += 16, fourth += 16, prefixes += 32, uniform += 16
  ) {
    const uniformColours = v128.load(uniform);
    const c0 = v128.load(first);
    const c1 = degree > 1 ? v128.load(second) : uniformColours;
    const c2 = degree > 2 ? v128.load(third) : uniformColours;
    const c3 = degree > 3 ? v128.load(fourth) : uniformColours;
    let pattern = zero;
    if (degree > 3)
      pattern = i8x16.sub(i8x16.sub(i8x16.sub(zero, i8x16.eq(c3, c0)), i8x16.eq(c3, c1)), i8x16.eq(c3, c2));
    if (degree > 2)
      pattern = i8x16.sub(i8x16.add(pattern, pattern), v128.or(i8x16.eq(c2, c0), i8x16.eq(c2, c1)));
    if (degree > 1) pattern = i8x16.sub(i8x16.add(pattern, pattern), i8x16.eq(c1, c0));

    const variateLow = i16x8.shr_u(v128.load(prefixes), 1);
    const variateHigh = i16x8.shr_u(v128.load(prefixes, 16), 1);
    let difference = inline.always(subtractBoundary(table, pattern, variateLow, variateHigh));
    minDistance = i8x16.min_u(minDistance, difference);
    let chosen = v128.bitselect(c1, c0, i8x16.gt_s(difference, zero));
    if (degree > 1) {
      difference = inline.always(subtractBoundary(table + 32, pattern, variateLow, variateHigh));
      minDistance = i8x16.min_u(minDistance, difference);
      chosen = v128.bitselect(c2, chosen, i8x16.gt_s(difference, zero));
    }
    if (degree > 2) {
      difference = inline.always(subtractBoundary(table + 64, pattern, variateLow, variateHigh));
      minDistance = i8x16.min_u(minDistance, difference);
      chosen = v128.bitselect(c3, chosen, i8x16.gt_s(difference, zero));
    }
    if (degree > 3) {
      difference = inline.always(subtractBoundary(table + 96, pattern, variateLow, variateHigh));
      minDistance = i8x16.min_u(minDistance, difference);
      chosen = v128.bitselect(uniformColours, chosen, i8x16.gt_s(difference, zero));
    }
    v128.store(address, chosen);
  }
  return i8x16.bitmask(i8x16.eq(minDistance, zero));
}
