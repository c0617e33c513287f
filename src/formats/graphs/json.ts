// The JSON layouts of a graph: node-link, Cytoscape, the adjacency structures of networkx, and the tables of pandas.
import { InputError } from "../../core/errors.ts";
import type { FileGraph, ReadOptions } from "../options.ts";
import { encode } from "../text/bytes.ts";
import { findEndColumns } from "../text/header.ts";
import { findLists, parseJson } from "../text/json.ts";
import { getField, isObject, readNodeLink, toText, type Fields } from "./node-link.ts";

type NodeLink = [nodes: unknown[], links: unknown[]];

const toArray = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
const isEdge = (element: unknown): boolean => getField(getField(element, "data"), "source") !== undefined;

function convertCytoscape(root: unknown): NodeLink | undefined {
  const elements = getField(root, "elements") ?? root;
  const all = Array.isArray(elements)
    ? elements
    : ["nodes", "edges"].flatMap((key) => toArray(getField(elements, key)));
  if ((all.length === 0 && elements === root) || !all.every((element) => isObject(getField(element, "data"))))
    return undefined;
  const { nodes = [], edges = [] } = Object.groupBy(all, (element) => (isEdge(element) ? "edges" : "nodes"));
  const getData = (element: unknown): Fields => getField(element, "data") as Fields;
  // networkx turns the id of a node into text. The ends of an edge keep their type, as does the node's `value`.
  const restoreId = ({ value, ...node }: Fields): Fields =>
    String(value) === node.id || (Array.isArray(value) && /^\(/.test(String(node.id)))
      ? { ...node, id: value }
      : { ...node, value };
  return [nodes.map(getData).map(restoreId), edges.map(getData)];
}

/** `{ nodes, adjacency }`, or for each vertex a list of neighbours or an object of their attributes or weights. */
function convertAdjacency(root: unknown): NodeLink | undefined {
  if (!isObject(root)) return undefined;
  const toLinks = (source: unknown, neighbours: unknown): Fields[] =>
    isObject(neighbours)
      ? Object.entries(neighbours)
          .filter(([, value]) => value)
          .map(([target, value]) => ({
            source,
            target,
            attributes: isObject(value) ? value : { weight: value },
          }))
      : toArray(neighbours).map((target) => ({ source, target, attributes: target }));
  const { nodes, adjacency } = root;
  if (Array.isArray(nodes) && Array.isArray(adjacency) && nodes.length === adjacency.length)
    return [nodes, nodes.flatMap((node, i) => toLinks(node, adjacency[i]))];
  const lists = Object.entries(root);
  if (!lists.every(([, list]) => isObject(list) || Array.isArray(list))) return undefined;
  const links = lists.flatMap(([source, list]) => toLinks(source, list));
  const isClosed = links.length > 0 && links.every(({ target }) => Object.hasOwn(root, toText(target)));
  return isClosed ? [Object.keys(root), links] : undefined;
}

/** The rows of an array of arrays, of an array of records, or of an object of columns. The last two have a header. */
function toRows(root: unknown): { rows: unknown[][]; hasHeader: boolean } | undefined {
  if (Array.isArray(root) && root.every(Array.isArray)) return { rows: root, hasHeader: false };
  const record = Array.isArray(root) ? root[0] : root;
  if (!isObject(record)) return undefined;
  const header = Object.keys(record);
  const columns = header.map((key) =>
    Array.isArray(root)
      ? root.map((row) => getField(row, key))
      : typeof record[key] === "object"
        ? Object.values(record[key] ?? [])
        : [],
  );
  if (columns.length < 2 || columns.some(({ length }) => length === 0 || length !== columns[0].length))
    return undefined;
  return { rows: [header, ...columns[0].map((_, i) => columns.map((column) => column[i]))], hasHeader: true };
}

/** The graph, or for a table its CSV, which the caller reads. Undefined for a binary quadratic model. */
export function readJsonGraph(
  bytes: Uint8Array,
  options: ReadOptions,
): FileGraph | { csv: Uint8Array; header: boolean } | undefined {
  const lists = findLists(bytes, ["nodes", "links", "edges"]);
  const [nodes, links] = [lists.get("nodes"), lists.get("links") ?? lists.get("edges")];
  const hasColumns = (options.sourceColumn ?? options.targetColumn ?? options.groupBy) !== undefined;
  if (lists.size === 3) throw new InputError('the JSON has both "links" and "edges": keep one');
  if (nodes && links && !isEdge(links.getFirst()) && !hasColumns)
    return readNodeLink(nodes, links, bytes.length, options);
  const root = parseJson(bytes);
  if (isObject(root) && root.type === "BinaryQuadraticModel") return undefined;
  const converted = hasColumns ? undefined : (convertCytoscape(root) ?? convertAdjacency(root));
  if (converted) return readNodeLink(...converted, bytes.length, options);
  const { rows, hasHeader } = toRows(root) ?? {};
  if (!rows || (hasHeader && !hasColumns && !findEndColumns(rows[0] as string[])))
    throw new InputError(
      'the JSON is not a graph: it has neither "nodes" with "links" or "edges", nor "elements", nor the columns "source" and "target"',
    );
  const toCell = (value: unknown): string =>
    typeof value === "number" ? String(value) : `"${toText(value ?? "").replaceAll('"', '""')}"`;
  return { csv: encode(rows.map((row) => `${row.map(toCell).join()}\n`).join("")), header: hasHeader! };
}
