// The traces of a scan: a file for each point.
import { format as formatPath, parse as parsePath } from "node:path";
import type { ScanRow } from "../analysis/scan/rows.ts";
import { encodeTrace, getTraceFormat, type Trace } from "../formats/results/trace.ts";
import { writeFileSafely } from "./write.ts";

/**
 * Moves each row's trace to a file, which the row then names in `traceFile`. For `t.npy` that is such as
 * `t.beta=0.4,side=16.npy`: a point keeps its values when the scan is extended, but not its index.
 */
export async function* writeTraces(rows: AsyncIterable<ScanRow>, path: string): AsyncGenerator<ScanRow> {
  const { dir, base } = parsePath(path);
  const [, name, ext] = /^(.*)(\.(?:npy|csv)(?:\.gz)?)$/is.exec(base)!;
  for await (const { trace, ...row } of rows) {
    const label = row.grid.vary
      .split(" ")
      .map((column) => `${column}=${encodeURIComponent(String(row[column]))}`);
    const traceFile = trace ? formatPath({ dir, name: `${name}.${label.join()}`, ext }) : undefined;
    if (traceFile)
      await writeFileSafely(traceFile, encodeTrace(getTraceFormat(path), { ...row, trace: trace as Trace }));
    yield { ...row, traceFile };
  }
}
