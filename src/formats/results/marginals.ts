import { checkChoice } from "../../core/checks.ts";
import { checkArity, parseArgument } from "../../core/schema.ts";
import { edgeEnds, type Graph } from "../../graph/graph.ts";
import { vertexName } from "../../graph/names.ts";
import { siteCount, type Sites } from "../../graph/sites.ts";
import type { BaseModel } from "../../models/model.ts";
import { describeStateMarginals, type StateMarginalLayout } from "../../models/state-marginals.ts";
import { writeGraphml, type Columns } from "../graphs/graphml-writer.ts";
import { checkSiteArray, sitesSchema, type Chunks } from "../options.ts";
import { writeChunks } from "../text/byte-writer.ts";
import { formatCsvCell, escapeJson, createNameTable } from "./escape.ts";

export const MARGINAL_FORMATS = ["csv", "graphml", "json"] as const;
export type MarginalFormat = (typeof MARGINAL_FORMATS)[number];

export const WEIGHT_FORMATS = ["txt", "csv", "tsv"] as const;
export type WeightFormat = (typeof WEIGHT_FORMATS)[number];

/** A value and its standard error for each site, and bounds where they are certified. */
export interface Marginals {
  values: ArrayLike<number>;
  errors: ArrayLike<number>;
  lower?: ArrayLike<number>;
  upper?: ArrayLike<number>;
  /** Adds a column `guarantee` that says so. */
  unchecked?: boolean;
}

function* writeTable(
  graph: Graph,
  isOnEdges: boolean,
  columns: Columns,
  separator: string,
): Generator<string | Uint8Array> {
  const headings = [...(isOnEdges ? ["source", "target"] : ["vertex"]), ...columns.map(([name]) => name)];
  if (separator !== " ") yield `${headings.join(separator)}\n`;
  const names = createNameTable(graph, formatCsvCell, "", separator);
  const ends = isOnEdges ? edgeEnds(graph) : undefined;
  yield* writeChunks(isOnEdges ? graph.edgeCount : graph.vertexCount, (writer, site) => {
    writer.reserve(2 * names.maxLength);
    writer.writeEntry(names, ends ? ends[2 * site] : site);
    if (ends) writer.writeEntry(names, ends[2 * site + 1]);
    columns.forEach(([, value], i) =>
      writer.writeText(value(site) + (i === columns.length - 1 ? "\n" : separator)),
    );
  });
}

function selectColumns(marginals: Marginals, names: string[], stride = 1, offset = 0): Columns {
  const arrays = [marginals.values, marginals.errors, marginals.lower, marginals.upper];
  const columns = arrays.flatMap((array, i): Columns =>
    array ? [[names[i], (site) => array[site * stride + offset]]] : [],
  );
  return marginals.unchecked && stride === 1 ? [...columns, ["guarantee", () => "unchecked"]] : columns;
}

function checkMarginals(name: string, marginals: Marginals, length: number): void {
  for (const key of ["values", "errors", "lower", "upper"] as const)
    if (key === "values" || marginals[key]) checkSiteArray(`${name}.${key}`, marginals?.[key], length);
}

const BOUNDS = ["error", "lower", "upper"];

/** The edges' rows with an empty `colour`, then a row for each vertex and colour with an empty `target`. */
function* writeColourTable(graph: Graph, marginals: Marginals, colours: Marginals, q: number): Chunks {
  const headings = ["value", ...BOUNDS];
  yield* writeTable(graph, true, [...selectColumns(marginals, headings), ["colour", () => ""]], ",");
  const names = createNameTable(graph, formatCsvCell, "", ",,");
  const columns = selectColumns(colours, headings);
  const width = selectColumns(marginals, headings).length;
  yield* writeChunks(graph.vertexCount * q, (writer, index) => {
    writer.reserve(names.maxLength);
    writer.writeEntry(names, Math.floor(index / q));
    writer.writeText(
      `${Array.from({ length: width }, (_, i) => columns[i]?.[1](index)).join(",")},${index % q}\n`,
    );
  });
}

/** The `marginals` and `colourMarginals` that the command's own JSON has. */
function* writeJson(
  graph: Graph,
  isOnEdges: boolean,
  marginals: Marginals,
  colours: Marginals | undefined,
  q: number,
): Chunks {
  const formatName = (vertex: number): string => `"${escapeJson(vertexName(graph, vertex))}"`;
  const writeList = (estimates: Marginals, site: (index: number) => string): Iterable<Uint8Array> => {
    const columns = selectColumns(estimates, ["value", ...BOUNDS]);
    return writeChunks(estimates.values.length, (writer, i) =>
      writer.writeText(
        `${i ? "," : ""}\n{"site":${site(i)},${columns.map(([key, value]) => `"${key}":${JSON.stringify(value(i))}`)}}`,
      ),
    );
  };
  yield '{"schema":1,"marginals":[';
  const ends = isOnEdges ? edgeEnds(graph) : undefined;
  yield* writeList(marginals, (i) =>
    ends ? `[${formatName(ends[2 * i])},${formatName(ends[2 * i + 1])}]` : formatName(i),
  );
  if (colours) {
    yield '],"colourMarginals":[';
    yield* writeList(colours, (i) => `${formatName(Math.floor(i / q))},"colour":${i % q}`);
  }
  yield "]}\n";
}

/** For a model with only state marginals: a row, an object or an attribute for each vertex and state. */
async function* writeStateMarginals(
  format: MarginalFormat,
  graph: Graph,
  { field, label, width, indices }: StateMarginalLayout,
  marginals: Marginals,
): Chunks {
  if (format === "graphml") {
    const listColumns = (state: number): Columns =>
      selectColumns(
        marginals,
        [label + state, ...BOUNDS.map((bound) => `${label}${state}_${bound}`)],
        width,
        state,
      );
    return yield* writeGraphml(graph, Array.from({ length: width }, (_, state) => listColumns(state)).flat());
  }
  const columns: Columns = [
    [label, (index) => index % width],
    ...selectColumns(marginals, ["value", ...BOUNDS]),
  ];
  const getName = (index: number): string => vertexName(graph, Math.floor(index / width));
  const formatRow = (index: number): string =>
    format === "csv"
      ? `${formatCsvCell(getName(index))},${columns.map(([, getValue]) => getValue(index))}\n`
      : `${index ? "," : ""}\n{"site":"${escapeJson(getName(index))}",${columns.map(([key, getValue]) => `"${key}":${JSON.stringify(getValue(index))}`)}}`;
  yield format === "csv" ? `vertex,${columns.map(([key]) => key)}\n` : `{"schema":1,"${field}":[`;
  yield* writeChunks(indices.length, (writer, row) => writer.writeText(formatRow(indices[row])));
  if (format === "json") yield "]}\n";
}

/**
 * Marginals as a table, as JSON, or as attributes on GraphML: by vertex for the hard-core model, else by edge.
 * `colours` are a Potts model's probabilities that vertex v has colour c, at `v * q + c`. For colourings and Markov
 * random fields, `marginals` are already by vertex and state.
 */
export function encodeMarginals(
  format: MarginalFormat,
  model: BaseModel,
  marginals: Marginals,
  colours?: Marginals,
  ...extra: []
): Chunks {
  checkArity(extra, 0);
  parseArgument("model", sitesSchema, model);
  const { marginalType, graph } = model;
  const layout = "kind" in model ? describeStateMarginals(model) : undefined;
  if (layout) {
    checkMarginals("marginals", marginals, graph.vertexCount * layout.width);
    return writeStateMarginals(checkChoice("format", format, MARGINAL_FORMATS), graph, layout, marginals);
  }
  checkMarginals("marginals", marginals, siteCount({ siteType: marginalType, graph }));
  if (colours !== undefined)
    checkMarginals(
      "colours",
      colours,
      graph.vertexCount * Math.floor(colours?.values?.length / graph.vertexCount || 0),
    );
  const q = colours && graph.vertexCount > 0 ? colours.values.length / graph.vertexCount : 0;
  if (checkChoice("format", format, MARGINAL_FORMATS) === "csv") {
    if (q > 0) return writeColourTable(graph, marginals, colours!, q);
    return writeTable(graph, marginalType === "edge", selectColumns(marginals, ["value", ...BOUNDS]), ",");
  }
  if (format === "json") return writeJson(graph, marginalType === "edge", marginals, colours, q);
  const columns = selectColumns(marginals, ["marginal", ...BOUNDS]);
  if (marginalType === "vertex") return writeGraphml(graph, columns);
  const byColour = Array.from({ length: q }, (_, c) =>
    selectColumns(colours!, [`colour${c}`, ...BOUNDS.map((bound) => `colour${c}_${bound}`)], q, c),
  );
  return writeGraphml(graph, byColour.flat(), columns);
}

/** A fugacity for each site, to every digit, as a file that `readSiteValues` reads. */
export function encodeWeights(
  format: WeightFormat,
  model: Sites,
  weights: ArrayLike<number>,
  ...extra: []
): Chunks {
  checkArity(extra, 0);
  const { siteType, graph } = parseArgument("model", sitesSchema, model);
  checkSiteArray("weights", weights, siteCount(model));
  const separator = { txt: " ", csv: ",", tsv: "\t" }[checkChoice("format", format, WEIGHT_FORMATS)];
  return writeTable(graph, siteType === "edge", [["value", (site) => weights[site]]], separator);
}
