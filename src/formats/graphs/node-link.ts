// Lists of nodes and links, as networkx, D3, graphology and sigma write them in JSON.
import type { FileGraph, ReadOptions } from "../options.ts";
import { failAt } from "../text/bytes.ts";
import type { JsonList } from "../text/json.ts";
import { DeclaredGraph } from "./declared-graph.ts";

/** An array, or a list that is parsed from the file as it is iterated. */
type List = Pick<JsonList, "forEach"> & Partial<Pick<JsonList, "findLine" | "getFirst">>;

export type Fields = Record<string, unknown>;

export const isObject = (value: unknown): value is Fields =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** A field of the item itself, or of its `attributes` in graphology's layout. */
export function getField(item: unknown, name: string | undefined): unknown {
  if (name === undefined || !isObject(item)) return undefined;
  return (Object.hasOwn(item, name) ? item[name] : getField(item.attributes, name)) ?? undefined;
}

/** networkx writes a tuple as a list. */
export const toText = (value: unknown): string =>
  typeof value === "string" ? value : (JSON.stringify(value) ?? "");

/** An item's own id. D3 replaces the ends of a link by the nodes themselves. */
const getId = (item: unknown): unknown =>
  (isObject(item) ? (item.id ?? item.key ?? item.name) : item) ?? undefined;

/** Numeric attributes are looked for in this many nodes and edges. */
const SAMPLE_SIZE = 100;
const STRUCTURAL_KEYS = ["id", "key", "name", "source", "target", "from", "to", "index"];

export function readNodeLink(nodes: List, links: List, fileSize: number, options: ReadOptions): FileGraph {
  // An edge's ends are positions among the nodes if they are numbers and the nodes have no numbers as ids.
  let hasNumericIds = false;
  let hasIds = false;

  nodes.forEach((node) => {
    const id = isObject(node) ? (node.id ?? node.key) : node;
    hasIds ||= id !== undefined;
    hasNumericIds ||= typeof id === "number" || (typeof id === "string" && /^\d+$/.test(id));
  });
  const getEnds = (link: unknown): unknown[] =>
    Array.isArray(link) ? link : isObject(link) ? [link.source ?? link.from, link.target ?? link.to] : [];
  const firstEnd = getEnds(Array.isArray(links) ? links[0] : links.getFirst!())[0];
  const isPositional = firstEnd === undefined ? !hasIds : typeof firstEnd === "number" && !hasNumericIds;

  const graph = new DeclaredGraph(
    fileSize,
    options,
    (location, elementType) => (elementType === "edge" ? links : nodes).findLine?.(location - 1) ?? 1,
  );
  const { ids, records, labels } = graph;
  const getCode = (id: unknown): number =>
    typeof id === "number" && id >>> 0 === id && id < ids.directLimit ? id : ids.getTextCode(toText(id));
  const addWeight = (index: number, item: unknown, name: string | undefined, list: List): void => {
    if (index < SAMPLE_SIZE && isObject(item))
      for (const [key, value] of Object.entries({
        ...item,
        ...(isObject(item.attributes) && item.attributes),
      }))
        if (typeof value === "number" && !STRUCTURAL_KEYS.includes(key)) records.attributes.add(key);
    const value = getField(item, name);
    if (value !== undefined)
      records.addWeight(
        index,
        typeof value === "number" ? value : toText(value),
        () => `line ${list.findLine?.(index) ?? 1}`,
      );
  };
  nodes.forEach((node, index) => {
    const id = isPositional ? index : getId(node);
    if (id === undefined) failAt(nodes.findLine?.(index) ?? 1, "this node has no id, key or name");
    graph.addVertex(getCode(id), index + 1);
    if (options.namesFrom !== undefined) labels.push(toText(getField(node, options.namesFrom)));
    else if (isPositional) labels.push(toText(getId(node)));
    addWeight(index, node, options.vertexWeights, nodes);
  });
  links.forEach((link, index) => {
    const ends = getEnds(link);
    const source = getId(ends[0]);
    const target = getId(ends[1]);
    if (source === undefined || target === undefined)
      failAt(links.findLine?.(index) ?? 1, "an edge needs a source and a target");
    graph.addEdge(getCode(source), getCode(target), index + 1);
    addWeight(index, link, options.edgeWeights, links);
  });
  return graph.build();
}
