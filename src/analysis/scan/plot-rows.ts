// The rows of a chart: flattened, with a row for each entry of a list such as `histogram`, and with traces thinned.
import { InputError } from "../../core/errors.ts";
import { isGeneratorSpec, parseSpec } from "../../graph/generators/spec.ts";
import { flattenRow, type FlatRow } from "./flat-row.ts";

/** Not a column: the file's name or the generator's kind. */
export const FAMILY_KEY = "graph";

const MAX_TRACE_CHAINS = 4;
const MAX_TRACE_DRAWS = 2000;
const ESTIMATE_SUFFIX = /\.(value|error|lower|upper)$/;

const normaliseName = (text: string): string => text.toLowerCase().replace(/[\s-]/g, "");

export const listDistinctValues = (rows: FlatRow[], column: string): unknown[] => [
  ...new Set(rows.map((row) => row[column])),
];

/** The column that matches `name`, ignoring case, spaces and hyphens. A field of a section may omit the section. */
export function resolveColumn(rows: FlatRow[], name: string): string {
  const columns = new Set<string>();
  for (const row of rows) for (const column in row) columns.add(column);
  const known = [...new Set([...columns].flatMap((column) => [column.replace(ESTIMATE_SUFFIX, ""), column]))];
  const suggestions = known.filter(
    (column) =>
      !ESTIMATE_SUFFIX.test(column) && !/^(grid|threshold|status)\.|^(schema|version|graph)$/.test(column),
  );
  const fields = suggestions.filter((column) => normaliseName(column).endsWith(`.${normaliseName(name)}`));
  const found =
    known.find((column) => column === name) ??
    known.find((column) => normaliseName(column) === normaliseName(name)) ??
    (fields.length === 1 ? fields[0] : undefined);
  if (found) return found;
  throw new InputError(
    `no row has ${JSON.stringify(name)}: choose from ${(fields.length > 0 ? fields : suggestions).join(", ")}`,
  );
}

/** Groups in numerical, and then alphabetical, order of their columns. */
export function groupRows(rows: FlatRow[], columns: string[]): FlatRow[][] {
  const groups = Map.groupBy(rows, (row) => JSON.stringify(columns.map((column) => row[column])));
  const compareGroups = ([a]: FlatRow[], [b]: FlatRow[]): number =>
    columns.reduce(
      (sign, column) => sign || Number(a[column] > b[column]) - Number(a[column] < b[column]),
      0,
    );
  return [...groups.values()].sort(compareGroups);
}

/** A row from a command's --json has its generator's parameters only in `source`. */
function addGeneratorColumns(row: FlatRow): void {
  if (row.source === undefined) return;
  row[FAMILY_KEY] = String(row.source);
  if (!isGeneratorSpec(row[FAMILY_KEY])) return;
  const {
    kind,
    file,
    sides,
    values: { seed, ...values },
  } = parseSpec(row[FAMILY_KEY]);
  row[FAMILY_KEY] = [kind, file ?? sides?.join("x") ?? []].flat().join(":");
  for (const [name, value] of Object.entries(values)) row[name] ??= value;
  if (seed !== undefined) row.graphSeed ??= seed;
}

/** If `y` names a list, or a field of its entries, each entry becomes a row. Its labels, such as `distance`, are columns. */
function expandList(row: FlatRow, y: string): FlatRow[] {
  const name = normaliseName(y);
  const list = Object.keys(row).find((column) => {
    const text = row[column];
    if (typeof text !== "string" || !text.startsWith("[{")) return false;
    return `${name}.`.startsWith(`${normaliseName(column)}.`) || normaliseName(text).includes(`"${name}":{`);
  });
  if (list === undefined) return [row];
  const { [list]: text, ...shared } = row;
  let entries: object[];
  try {
    entries = JSON.parse(text as string) as object[];
  } catch {
    throw new InputError(`the ${list} of point ${row.point} is not a complete JSON array`);
  }
  return entries.map((entry) => {
    const labels = Object.entries(flattenRow(entry)).filter(([field]) => !ESTIMATE_SUFFIX.test(`.${field}`));
    return { ...shared, ...Object.fromEntries(labels), ...flattenRow(entry, `${list}.`) };
  });
}

export const isTraceRow = (row: FlatRow): boolean => "chain" in row && "draw" in row;

function thinTraces(rows: FlatRow[], onNote?: (note: string) => void): FlatRow[] {
  const chains = groupRows(rows, ["chain"]);
  const stride = Math.ceil(chains[0].length / MAX_TRACE_DRAWS);
  if (chains.length > MAX_TRACE_CHAINS) onNote?.(`${MAX_TRACE_CHAINS} of ${chains.length} chains are drawn`);
  if (stride > 1) onNote?.(`one draw in ${stride} is drawn`);
  // Chains with adjacent numbers share a start, so the selection is spread over all of them.
  const selected = chains.filter((_, index) => index % Math.ceil(chains.length / MAX_TRACE_CHAINS) === 0);
  return selected.flatMap((draws) => draws.filter((_, index) => index % stride === 0));
}

export function prepareRows(given: object[], y: string, onNote?: (note: string) => void): FlatRow[] {
  const rows = given.map((row) => flattenRow(row));
  if (rows.length === 0) throw new InputError("there are no rows to plot");
  if (rows.every(isTraceRow)) return thinTraces(rows, onNote);
  rows.forEach(addGeneratorColumns);
  return rows.flatMap((row) => expandList(row, y));
}
