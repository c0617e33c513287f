import { CR, LF, QUOTE, SPACE, TAB, ZERO } from "../text/bytes.ts";
import type { Rows } from "../text/rows.ts";
import type { EdgeRecords } from "../graphs/records.ts";

/**
 * The fast path of the edge-list reader. It continues while lines start with two canonical integers below `limit`,
 * which in most files is to the end, and leaves any other line to `Rows`, which is several times as slow.
 */
export function readIntegerPairs(rows: Rows, limit: number, records: EdgeRecords): void {
  const { bytes, separator } = rows.table;
  const { buffer } = records;
  const otherSeparator = separator === SPACE ? TAB : separator;
  // The last bytes are left to `Rows`, so that no read here goes past the end.
  const safeEnd = bytes.length - 2;
  let next = 2 * records.count;
  let start = rows.position;
  for (; start < safeEnd && next < buffer.length; next += 2) {
    // More than nine digits may overflow, and an id with a leading 0 is text.
    let offset = start;
    let digit: number;
    let u = 0;
    for (; (digit = bytes[offset] - ZERO) >>> 0 < 10 && offset < safeEnd; offset++)
      u = (Math.imul(u, 10) + digit) | 0;
    if (offset === start || offset - start > 9 || (bytes[start] === ZERO && offset - start > 1)) break;
    if (digit + ZERO !== separator && digit + ZERO !== otherSeparator) break;
    const second = ++offset;
    let v = 0;
    for (; (digit = bytes[offset] - ZERO) >>> 0 < 10 && offset < safeEnd; offset++)
      v = (Math.imul(v, 10) + digit) | 0;
    if (offset === second || offset - second > 9 || (bytes[second] === ZERO && offset - second > 1)) break;
    if (u >= limit || v >= limit) break;
    const byte = digit + ZERO;
    if (byte !== LF) {
      if (byte !== CR && byte !== separator && byte !== otherSeparator) break;
      // A quoted cell may span lines, and a last line with no line break may be truncated.
      for (
        let next;
        offset < safeEnd &&
        ((next = bytes[offset]) > QUOTE || (next !== LF && next !== CR && next !== QUOTE));
      )
        offset++;
      if (offset === safeEnd || bytes[offset] === QUOTE) break;
      if (bytes[offset] === CR && bytes[offset + 1] === LF) offset++;
    }
    start = offset + 1;
    buffer[next] = u;
    buffer[next + 1] = v;
  }
  rows.nextLine += next / 2 - records.count;
  rows.position = start;
  records.count = next / 2;
}
