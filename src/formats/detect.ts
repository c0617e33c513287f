// The format of a file, by its extension or its signature.
import { InputError } from "../core/errors.ts";
import { isGraph6Line } from "./graphs/graph6.ts";
import { decodePrefix } from "./text/bytes.ts";
import { findEndColumns } from "./text/header.ts";
import { MAX_HEADER_ROWS } from "./text/rows.ts";

/** Each format, with its extensions and other names. */
const ALIASES = {
  edgelist: ["edges", "edge", "el", "ncol", "snap", "konect", "edge-list"],
  csv: [],
  tsv: ["tab"],
  adjacency: ["matrix", "adjacency-matrix"],
  biadjacency: [],
  adjlist: ["multiline_adjlist"],
  neighbours: [],
  npy: [],
  "matrix-market": ["mtx", "mm", "matrixmarket"],
  dimacs: ["col", "clq", "mis"],
  pace: ["gr"],
  metis: ["graph"],
  chaco: [],
  graph6: ["g6", "digraph6", "d6"],
  sparse6: ["s6"],
  gml: [],
  graphml: ["graphmlz"],
  gexf: [],
  pajek: ["net", "paj"],
  "node-link-json": ["json", "node-link", "cyjs"],
  dot: ["gv"],
  sif: [],
  lgl: [],
  leda: ["gw"],
  bqm: [],
  coo: [],
  qubo: [],
  uai: [],
  smiles: ["smi"],
  sdf: ["mol", "sd"],
};

export type GraphFormat = keyof typeof ALIASES;
export const GRAPH_FORMATS = Object.keys(ALIASES) as GraphFormat[];

/** The format with this name or extension, in any letter case. */
export function findGraphFormat(name: string): GraphFormat | undefined {
  const lower = name.toLowerCase();
  return GRAPH_FORMATS.find((format) => format === lower || (ALIASES[format] as string[]).includes(lower));
}

/** A file's extension in lower case, with no dot, ignoring `.gz`. */
export function getExtension(fileName: string): string {
  return /\.(\w+)$/.exec(fileName.toLowerCase().replace(/\.gz$/, ""))?.[1] ?? "";
}

const ATOM = String.raw`Cl|Br|[BCNOPSFIbcnops]|\[\d*[A-Za-z][^\]]*\]`;
const SMILES = new RegExp(String.raw`^(${ATOM})(${ATOM}|[-=#$:/\\().%\d])*$`);

/** Whether the text has the tokens of SMILES, with each ring-closure digit an even number of times. */
export function isSmiles(text: string): boolean {
  const digits = text.replace(/\[[^\]]*\]|\D/g, "");
  return (
    text.length < 4096 &&
    SMILES.test(text) &&
    [...digits].reduce((mask, digit) => mask ^ (1 << Number(digit)), 0) === 0
  );
}

export const isSmilesHeading = (heading: string): boolean => /^\W*([a-z]+[ _]?)?smiles\W*$/i.test(heading);

/** Whether the line is the header of a table of molecules, and not of edges. */
export function hasSmilesHeading(line: string): boolean {
  const headings = line.slice(0, 4096).split(/[\t,;|]/);
  return headings.some(isSmilesHeading) && !findEndColumns(headings);
}

/** Patterns for the start of a file without its comments. */
const SIGNATURES: [RegExp, GraphFormat][] = [
  [/^(MARKOV|BAYES)[ \t]*[\r\n]\s*\d/i, "uai"],
  [/^(\{\s*["}]|\[\s*[[{])/, "node-link-json"],
  [/^\*(vertices|network)\b/i, "pajek"],
  [/^((Creator|Version|comment)\s+("[^"]*"|[^\s"]+)\s+)*graph\s*\[/, "gml"],
  [/^(\/\*([^*]|\*(?!\/))*\*\/\s*)*(strict\s+)?(di)?graph\b[^\n{]*\s?\{/i, "dot"],
  [/^LEDA\.GRAPH/, "leda"],
];

function findSignature(text: string): GraphFormat | undefined {
  if (/^\s*%+MatrixMarket/i.test(text)) return "matrix-market";
  if (/^[ \t]*#.*vartype[ \t]*[:=]/im.test(text)) return "coo";
  if (/^[ \t]*p[ \t]+qubo\s/im.test(text)) return "qubo";
  if (/^#.*[\r\n]+# GMT /.test(text)) return "adjlist";
  if (/^(.*(\r\n?|\n)){3}[ \d]+V[23]000/.test(text)) return "sdf";
  if (
    /^\s*<(\?xml|!--|!DOCTYPE|(\w+:)?(graphml|gexf|svg|html)\b|[\w:-]+(\s+[\w:-]+=|>\s*<[\w:-]+[^>]*>[^<]*<\/))/i.test(
      text,
    )
  )
    return /<(?:\w+:)?(graphml|gexf)[\s>]/.exec(text)?.[1] === "gexf" ? "gexf" : "graphml";
  const lines = text
    .split(/[\r\n]+/, 10_000)
    .map((line) => line.trim())
    .filter((line) => line && !/^([#%]|\/\/)/.test(line));
  const [first = "", second = ""] = lines;
  if (/^>>(graph|sparse|digraph)6<</.test(first)) return "graph6";
  if (
    isGraph6Line(first) &&
    /^[:;&]?[?-~]*$/.test(second) &&
    (lines.every(isGraph6Line) || !lines.every(isSmiles))
  )
    return "graph6";
  if (/^p\s+[a-z]+\s+\d+\s+\d+/i.test(lines.find((line) => !/^c/i.test(line)) ?? "")) return "dimacs";
  if (/^(nodedef>|dl(\s+n\s*=|$))/i.test(first)) failUnsupported(/^n/i.test(first) ? "gdf" : "dl");
  const start = lines.slice(0, 64).join("\n").slice(0, 4096);
  const isMolecules =
    /^smiles\s/i.test(first) ||
    lines.slice(0, MAX_HEADER_ROWS).some(
      (line, i) =>
        hasSmilesHeading(line) &&
        lines
          .slice(i + 1, i + 4)
          .join()
          .split(/[\s,;|"]/)
          .some(isSmiles),
    );
  return SIGNATURES.find(([pattern]) => pattern.test(start))?.[1] ?? (isMolecules ? "smiles" : undefined);
}

function failUnsupported(extension: string): never {
  throw new InputError(
    `the .${extension} format is not read: convert the file, or pass --format if it is in another`,
  );
}

/** Undefined for a table whose interpretation has to be inferred: `.csv` and `.edges` files hold matrices too. */
export function detectFormat(bytes: Uint8Array, fileName = ""): GraphFormat | undefined {
  const extension = getExtension(fileName);
  if (["gdf", "tgf", "dl"].includes(extension)) failUnsupported(extension);
  const format = findGraphFormat(extension);
  return format && !["edgelist", "csv", "tsv", "npy"].includes(format)
    ? format
    : findSignature(decodePrefix(bytes));
}
