// The table that `--out` writes for a batch: a row for each graph, or for each site of each graph.
import { version, type GraphInfo } from "../index.ts";
import { formatCsvLine, getDefinition, pickSwitches, TASKS } from "../internal.ts";
import type { CommonFlags, Origin, Report, Task } from "./report.ts";

export const TABLE_FORMATS = ["csv", "jsonl"] as const;
export type TableFormat = (typeof TABLE_FORMATS)[number];

/** A spreadsheet keeps this many digits of a number. */
const MAX_SPREADSHEET_DIGITS = 15;

export function listTableColumns(
  { command, model }: Task,
  flags: CommonFlags & { marginals?: boolean },
): string[] {
  const definition = model && getDefinition(model);
  if (definition && flags.marginals) {
    // Without exclusion, an edge has the probability that its ends agree, and a vertex one for each colour.
    const sites = !definition.exclusion
      ? ["source", "target", "vertex", "colour"]
      : definition.siteType === "edge"
        ? ["source", "target"]
        : ["vertex"];
    return ["graph", ...sites, "value", "error", "lower", "upper", "guarantee", "file", "index"];
  }
  const modelColumns = definition &&
    command !== "info" && [
      ...TASKS[command!].columns(model, flags),
      ...["method", "guarantee", "model", ...definition.parameters.map(({ name }) => name)],
      ...Object.keys(pickSwitches(model, flags)),
      ...["weightsFile", "weightsFrom", "defaultWeightSites", "pins"],
    ];
  return [
    ...["graph", "vertices", "edges", "components", "maxDegree", "loopsDropped", "duplicatesMerged"],
    ...(modelColumns || []),
    ...["error", "errorCode", "unusedColumns", "source", "index", "seed", "version"],
  ];
}

/** The lines of one graph. It is listed under its own name, else its index in the file, else its source. */
export function formatTableRows(
  { fields, rows }: Report,
  { source, index, name }: Origin,
  table: { format: TableFormat; columns: string[]; hasSeveralSources: boolean },
  seed: number,
): string {
  const graph =
    name ?? (index === undefined ? source : table.hasSeveralSources ? `${source}#${index}` : String(index));
  const { graph: info, count } = fields as { graph?: GraphInfo; count?: string };
  const isLong = table.format === "csv" && count && count.length > MAX_SPREADSHEET_DIGITS;
  // The apostrophe makes the cell text.
  const overrides = { graph, source, index, seed, version, count: isLong ? `'${count}` : count };
  const records = table.columns.includes("file")
    ? (rows ?? []).map((row) => ({ graph, ...row, file: source, index }))
    : [{ ...info, ...fields, ...overrides }];
  return records
    .map(
      (record) =>
        `${table.format === "csv" ? formatCsvLine(record, table.columns) : JSON.stringify(record)}\n`,
    )
    .join("");
}
