import { Bytes, Floats, Ints } from "../machine";

function extendPath(
  offsets: Ints,
  neighbours: Ints,
  onPath: Bytes,
  counts: Floats,
  v: i32,
  length: i32,
  maxLength: i32,
  visitBudget: i32,
): i32 {
  const end = offsets[v + 1];
  let remainingVisits = visitBudget - (end - offsets[v]) - 1;
  let extensionCount = 0;
  onPath[v] = 1;
  for (let i = offsets[v]; i < end && remainingVisits >= 0; i++) {
    const u = neighbours[i];
    if (onPath[u]) continue;
    extensionCount++;
    if (length + 1 < maxLength)
      remainingVisits = extendPath(
        offsets,
        neighbours,
        onPath,
        counts,
        u,
        length + 1,
        maxLength,
        remainingVisits,
      );
  }
  onPath[v] = 0;
  counts[length + 1] += extensionCount;
  return remainingVisits;
}

/**
 * Sets `counts[l]` to the number of simple paths of l edges from `root`, for l up to `maxLength` >= 1, which is also
 * the recursion depth. Returns the remainder of `visitBudget`; if it is negative, the search was truncated and the
 * counts are lower bounds. `onPath` is all zero before and after.
 */
export function countSimplePaths(
  offsets: Ints,
  neighbours: Ints,
  onPath: Bytes,
  counts: Floats,
  root: i32,
  maxLength: i32,
  visitBudget: i32,
): i32 {
  counts[0] = 1;
  for (let length = 1; length <= maxLength; length++) counts[length] = 0;
  return extendPath(offsets, neighbours, onPath, counts, root, 0, maxLength, visitBudget);
}
