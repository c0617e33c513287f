import { CsvError, parse } from "csv-parse/browser/esm/sync";
import { decodeAll, failAt, findLineEnd, SPACE } from "./bytes.ts";
import type { Table } from "./rows.ts";

/** The parser is slow to start, so it reads ahead by the first size. The second is the limit on one record. */
const WINDOW_BYTES = [1 << 14, 1 << 19];

/** The records from `offset` on, which is the start of `line`, by the number of their first line. */
export function parseRecords(
  { bytes, separator }: Table,
  offset: number,
  line: number,
): Map<number, string[]> {
  const records = new Map<number, string[]>();
  const isBlankSeparated = separator === SPACE;
  let nextLine = line;
  let errorCode = "";
  for (const size of WINDOW_BYTES) {
    const end = findLineEnd(bytes, Math.min(bytes.length, offset + size));
    try {
      parse(decodeAll(bytes.subarray(offset, end)).replace(/\r\n?/g, "\n"), {
        delimiter: isBlankSeparated ? [" ", "\t"] : String.fromCharCode(separator),
        record_delimiter: "\n",
        relax_column_count: true,
        relax_quotes: true,
        trim: !isBlankSeparated,
        on_record(cells) {
          records.set(nextLine, isBlankSeparated ? cells.filter(Boolean) : cells);
          nextLine += cells.join().split("\n").length;
          return null;
        },
      });
    } catch (error) {
      // An error in a later record is reported when that record is the first.
      if (!(error instanceof CsvError)) throw error;
      errorCode = error.code;
    }
    if (records.size > 0) return records;
  }
  failAt(
    line,
    errorCode === "CSV_QUOTE_NOT_CLOSED" ? "a quote is never closed" : "there is text after a closing quote",
  );
}
