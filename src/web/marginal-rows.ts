// The rows of the table of marginals: their names, and their order under a search and a sort.
import type { Graph } from "spinlane";

/** Row r is the marginal of site floor(r / stateCount), in the state r % stateCount. */
export interface MarginalTable {
  /** The event whose probability a value is. */
  event: string;
  values: Float64Array;
  errors: Float64Array;
  stateCount: number;
  /** By site, if some sites have fewer states than `stateCount`. */
  stateCounts?: Int32Array;
  /** The vertex names; null if they are the indices. */
  names: Graph["names"];
  /** The ends of each edge, if the sites are edges. */
  ends?: Int32Array;
}

export interface RowOrder {
  column: "site" | "value" | "error";
  isDescending: boolean;
}

export const getRowSite = ({ stateCount }: MarginalTable, row: number): number =>
  Math.floor(row / stateCount);

export function formatSiteName({ names, ends }: MarginalTable, site: number): string {
  const getVertexName = (v: number): string => String(names ? names[v] : v);
  return ends
    ? `${getVertexName(ends[2 * site])} – ${getVertexName(ends[2 * site + 1])}`
    : getVertexName(site);
}

const collator = new Intl.Collator("en", { numeric: true });

/** Compares sites by name. The vertices are ranked once, since collation is slow. */
function createSiteComparator({ names, ends }: MarginalTable): (a: number, b: number) => number {
  let getRank = (v: number): number => (names ? (names[v] as number) : v);
  if (Array.isArray(names)) {
    const ranks = new Int32Array(names.length);
    Array.from(names.keys())
      .sort((u, v) => collator.compare(names[u], names[v]))
      .forEach((v, rank) => (ranks[v] = rank));
    getRank = (v) => ranks[v];
  }
  if (!ends) return (u, v) => getRank(u) - getRank(v);
  return (a, b) =>
    getRank(ends[2 * a]) - getRank(ends[2 * b]) || getRank(ends[2 * a + 1]) - getRank(ends[2 * b + 1]);
}

/** Every row, in `order` or else in the graph's order. Ties keep the graph's order. */
export function sortRows(table: MarginalTable, order?: RowOrder): number[] {
  const { values, stateCount, stateCounts } = table;
  const rows = Array.from(values.keys()).filter(
    (row) => !stateCounts || row % stateCount < stateCounts[getRowSite(table, row)],
  );
  if (!order) return rows;
  const sign = order.isDescending ? -1 : 1;
  if (order.column === "site") {
    const compareSites = createSiteComparator(table);
    return rows.sort((a, b) => sign * compareSites(getRowSite(table, a), getRowSite(table, b)));
  }
  const keys = order.column === "value" ? table.values : table.errors;
  return rows.sort((a, b) => sign * (keys[a] - keys[b]));
}

/** The rows whose site's name contains `query`, in any letter case. */
export function filterRows(table: MarginalTable, rows: number[], query: string): number[] {
  const text = query.trim().toLowerCase();
  if (!text) return rows;
  return rows.filter((row) => formatSiteName(table, getRowSite(table, row)).toLowerCase().includes(text));
}

/** The value with the decimals that its standard error justifies, and that error. */
export function formatRow({ values, errors }: MarginalTable, row: number): [value: string, error: string] {
  const [value, error] = [values[row], errors[row]];
  if (!(error > 0)) return [String(Number(value.toPrecision(8))), "0"];
  const decimals = Math.max(0, 1 - Math.floor(Math.log10(error)));
  return decimals > 10
    ? [String(Number(value.toPrecision(10))), error.toExponential(1)]
    : [value.toFixed(decimals), error.toFixed(decimals)];
}
