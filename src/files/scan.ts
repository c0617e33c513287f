import { statSync } from "node:fs";
import * as v from "valibot";
import { mapStoredPoints, relabelLine } from "../analysis/scan/extension.ts";
import { parseScanOptions, type ParsedScanOptions, type ScanOptions } from "../analysis/scan/options.ts";
import { planScan, listShardPoints, type Plan } from "../analysis/scan/plan.ts";
import { getOptionColumn, listColumns, type ScanRow } from "../analysis/scan/rows.ts";
import { runPoints } from "../analysis/scan/run.ts";
import { formatCsvLine, type FlatRow } from "../analysis/scan/flat-row.ts";
import { SCAN_FORMATS, type ScanFormat } from "../analysis/scan/table.ts";
import { InputError } from "../core/errors.ts";
import { pick } from "../core/objects.ts";
import { choiceSchema, parseArgument, stringSchema } from "../core/schema.ts";
import { version } from "../core/version.ts";
import { Job } from "../engine/job.ts";
import { getTraceFormat } from "../formats/results/trace.ts";
import { Journal } from "./scan-journal.ts";
import { writeTraces } from "./scan-traces.ts";
import { checkWritable, writeFileSafely } from "./write.ts";

export interface ScanFileOptions extends ScanOptions {
  /** Default: `csv` for a path that ends in .csv, else `jsonl`. */
  format?: ScanFormat;
  /** Required with `trace`: a .npy or .csv path, in whose name each point's values are inserted. */
  traceFile?: string;
}

export interface ScanSummary {
  seed: number;
  /** The rows in the file, and how many of them an earlier run had left. */
  rows: number;
  resumed: number;
  /** How many rows have the guarantee `unchecked`. */
  unchecked: number;
  /** The versions of spinlane that computed the rows. */
  versions: string[];
  /** The rows that hold an error in place of a result, by point. */
  failures: Required<Pick<ScanRow, "point" | "error" | "exitCode">>[];
}

/** If every point has an InputError, the settings are invalid: throw, since a written row would bind the file to them. */
async function* rejectAllInvalid(rows: AsyncIterable<ScanRow>): AsyncGenerator<ScanRow> {
  let invalidRows: ScanRow[] | undefined = [];
  for await (const row of rows) {
    if (invalidRows && row.exitCode === 2) invalidRows.push(row);
    else {
      yield* [...(invalidRows ?? []), row];
      invalidRows = undefined;
    }
  }
  if (invalidRows?.length)
    throw new InputError(invalidRows.reduce((a, b) => (b.point < a.point ? b : a)).error!);
}

const formatRow = (row: ScanRow, header?: string): string =>
  header ? formatCsvLine(row, header.split(",")) : JSON.stringify(row);

/** The new point of each stored row if the plan extends their scan, and undefined if it is that scan. */
function matchStoredScan(path: string, plan: Plan, rows: FlatRow[]): Map<number, number> | undefined {
  if (rows.every((row) => row["grid.id"] === plan.id)) return undefined;
  const points = mapStoredPoints(plan, rows);
  if (points) return points;
  const seed = rows.at(-1)!["grid.seed"];
  const cause =
    seed === plan.seed
      ? "other settings (command, model, graph, parameters, grid or back end)"
      : `seed ${seed}, not ${plan.seed}`;
  throw new InputError(
    `${path} holds a scan made with ${cause}: repeat that command to finish it, add values to its --vary to extend it, or choose another --out`,
  );
}

/**
 * Runs a scan into a file, or resumes or extends it: the rows that the file holds are kept and not run again, and its seed is used
 * if none is given. A file made with other settings is refused. `-`, pipes and devices just get the rows as they come.
 */
export async function scanToFile(path: string, ...rest: [options: ScanFileOptions]): Promise<ScanSummary> {
  parseArgument("path", stringSchema, path);
  const options: ParsedScanOptions & Pick<ScanFileOptions, "format" | "traceFile"> = parseScanOptions(rest, {
    format: v.optional(choiceSchema(SCAN_FORMATS)),
    traceFile: v.optional(stringSchema),
  });
  const { traceFile } = options;
  if (Boolean(options.trace) !== (traceFile !== undefined))
    throw new InputError("a scan into a file requires the options trace and traceFile together");
  if (traceFile !== undefined) getTraceFormat(traceFile);
  const format = options.format ?? (/\.csv$/i.test(path) ? "csv" : "jsonl");
  if (/\.gz$/i.test(path)) throw new InputError("a scan cannot be resumed in a gzipped file: leave out .gz");
  checkWritable(path);
  const isStream = path === "-" || statSync(path, { throwIfNoEntry: false })?.isFile() === false;
  const journal = isStream ? undefined : new Journal(path);
  const failures: ScanSummary["failures"] = [];
  const versions = new Set<string>();
  let uncheckedCount = 0;
  function countRow({ point, error, exitCode, guarantee, version }: Partial<ScanRow>): void {
    if (exitCode) failures.push({ point: point!, error: error!, exitCode });
    if (guarantee === "unchecked") uncheckedCount++;
    versions.add(String(version));
  }
  /** Any other error would recur with the same seed, but this run may have more memory. */
  let retriedPoints = new Set<number>();
  const storedRows: FlatRow[] = [];
  const labels = [
    "point",
    "grid.id",
    "grid.seed",
    "grid.vary",
    ...Object.keys(options.vary).map(getOptionColumn),
  ];
  await journal?.readRows(format, (row) => {
    storedRows.push(pick(row, labels) as FlatRow);
    if (row.errorCode === "MEMORY_LIMIT") retriedPoints.add(row.point as number);
    else countRow(row);
  });

  const job = new Job({
    ...options,
    seed: options.seed ?? (storedRows.at(-1)?.["grid.seed"] as number | undefined),
  });
  const plan = await planScan(options, job);
  const points = listShardPoints(plan, options);
  const newPoints = matchStoredScan(path, plan, storedRows);
  if (newPoints) {
    if (options.shard)
      throw new InputError(
        `a larger grid moves points between shards: join the shards' files, and extend that file without --shard`,
      );
    await journal!.relabelRows(newPoints, (text, point) => relabelLine(text, point, plan, format));
    for (const failure of failures) failure.point = newPoints.get(failure.point)!;
    retriedPoints = new Set(retriedPoints.values().map((point) => newPoints.get(point)!));
  }
  if (points.filter((point) => journal?.lines.has(point)).length < (journal?.lines.size ?? 0))
    throw new InputError(`${path} holds rows of another shard: give each shard a file of its own`);
  const missingPoints = points.filter((point) => !journal?.lines.has(point) || retriedPoints.has(point));
  const resumed = points.length - missingPoints.length;
  const reportNote = (note: string): void => job.reportProgress({ phase: "scanning", done: 0, note });
  if (resumed > 0 && missingPoints.length > 0)
    reportNote(`resuming: ${resumed} of ${points.length} rows are in ${path}`);
  const otherVersions = [...versions].filter((rowVersion) => rowVersion !== version);
  if (otherVersions.length > 0)
    reportNote(
      `keeping the rows of version ${otherVersions.join(", ")}; new rows are from version ${version}, and each row has its version`,
    );

  const header = format === "csv" ? (journal?.header ?? listColumns(plan).join()) : undefined;
  const pointRows = runPoints(plan, missingPoints, job);
  const newRows = traceFile === undefined ? pointRows : writeTraces(pointRows, traceFile);
  const rows = resumed > 0 || options.shard ? newRows : rejectAllInvalid(newRows);
  async function* formatLines(): AsyncGenerator<string> {
    let first = header ? `${header}\n` : "";
    for await (const row of rows) {
      countRow(row);
      yield `${first}${formatRow(row, header)}\n`;
      first = "";
    }
  }
  if (!journal) await writeFileSafely(path, formatLines());
  else {
    journal.header = header;
    for await (const row of rows) {
      countRow(row);
      await journal.appendRow(row.point, formatRow(row, header));
    }
    await journal.sortRows();
  }
  return {
    seed: plan.seed,
    rows: points.length,
    resumed,
    unchecked: uncheckedCount,
    versions: [...versions],
    failures: failures.sort((a, b) => a.point - b.point),
  };
}
