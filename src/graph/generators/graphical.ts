// Which degree sequences a simple graph can have, and one graph for each that can.
import { InputError } from "../../core/errors.ts";

/** How many vertices have degree k or more, for k from 0 to one above the largest degree. */
function countAtLeast(degrees: Int32Array): Int32Array {
  let maxDegree = 0;
  for (let v = 0; v < degrees.length; v++) maxDegree = Math.max(maxDegree, degrees[v]);
  const atLeast = new Int32Array(maxDegree + 2);
  for (let v = 0; v < degrees.length; v++) atLeast[degrees[v]]++;
  for (let k = maxDegree; k >= 0; k--) atLeast[k] += atLeast[k + 1];
  return atLeast;
}

/** Refuses degrees, each below n, that break the Erdős–Gallai conditions. O(n). */
export function checkGraphical(degrees: Int32Array, sum: number): void {
  if (sum % 2 === 1) throw new InputError(`no graph has these degrees: their sum, ${sum}, is odd`);
  const atLeast = countAtLeast(degrees);
  let required = 0;
  let available = 0;
  // Only those k count for which the k-th largest degree d is at least k. There the sum over the other vertices
  // of min(degree, k), plus k (k - 1), is the sum over j <= k of atLeast[j] - 1.
  for (let k = 1, d = atLeast.length - 2; ; k++) {
    while (d >= k && atLeast[d] < k) d--;
    if (d < k) return;
    required += d;
    available += atLeast[k] - 1;
    if (required > available) {
      throw new InputError(
        `no simple graph has these degrees: the ${k} largest sum to ${required}, but the others leave room for ${available} (Erdős–Gallai)`,
      );
    }
  }
}

/** The edge records of one graph with these degrees: each vertex in turn joins those of maximum residual degree. O(n + m). */
export function buildHavelHakimiEdges(degrees: Int32Array, sum: number): Int32Array {
  // `order` stays sorted by descending residual degree, and the vertices with k or more end at atLeast[k].
  const atLeast = countAtLeast(degrees);
  const order = new Int32Array(degrees.length);
  const cursors = atLeast.slice();
  for (let v = 0; v < degrees.length; v++) order[--cursors[degrees[v]]] = v;
  const residualDegrees = degrees.slice();
  const ends = new Int32Array(sum);
  for (let first = 0, next = 0; next < sum; first++) {
    const u = order[first];
    for (let i = first + residualDegrees[u]; i > first; i--) {
      const v = order[i];
      const last = --atLeast[residualDegrees[v]--];
      order[i] = order[last];
      order[last] = v;
      ends[next++] = u;
      ends[next++] = v;
    }
  }
  return ends;
}
