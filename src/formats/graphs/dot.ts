import { DotSyntaxError, parse, type ClusterStatementASTNode, type LiteralASTNode } from "@ts-graphviz/ast";
import { InputError } from "../../core/errors.ts";
import type { FileGraph, ReadOptions } from "../options.ts";
import { decodeAll, failAt, quote } from "../text/bytes.ts";
import { isNumber } from "../text/decimals.ts";
import { DeclaredGraph } from "./declared-graph.ts";

/** The syntax tree takes about 100 times the size of the file. */
const MAX_DOT_BYTES = 1 << 25;

type Attributes = Record<string, string>;

function parseStatements(bytes: Uint8Array): ClusterStatementASTNode[] {
  if (bytes.length > MAX_DOT_BYTES)
    throw new InputError("a DOT file may have 32 MiB at most: use an edge list", "SIZE_LIMIT");
  try {
    const { children } = parse(decodeAll(bytes), { maxInputSize: 0, maxASTNodes: 0, maxEdgeChainDepth: 1e5 });
    return children.flatMap((child) => (child.type === "Graph" ? child.children : []));
  } catch (error) {
    const { cause, message } = error as Error & { cause?: { location?: { start: { line: number } } } };
    const problem =
      error instanceof DotSyntaxError
        ? message.replace(/^Expected .* but (.*) found\.$/s, "unexpected $1")
        : "it nests too deeply";
    return failAt(cause?.location?.start.line ?? 1, `bad DOT: ${problem}`);
  }
}

/** Subgraphs are flattened, and ports ignored. */
export function readDot(bytes: Uint8Array, options: ReadOptions): FileGraph {
  const graph = new DeclaredGraph(bytes.length, options);
  const { ids, records, labels } = graph;
  const vertices = new Map<number, Attributes>();

  function getAttributes({ children }: { children: { type: string }[] }, defaults: Attributes): Attributes {
    const attributes = { __proto__: null, ...defaults } as unknown as Attributes;
    for (const { key, value } of children as { key?: LiteralASTNode; value?: LiteralASTNode }[]) {
      if (!key || !value) continue;
      attributes[key.value] = value.value;
      if (isNumber(value.value)) records.attributes.add(key.value);
    }
    return attributes;
  }

  function addVertex({ value, quoted, location }: LiteralASTNode, defaults: Attributes): number {
    // The parser takes the keyword of `a -- subgraph s { ... }` for a vertex.
    if (!quoted && /^(subgraph|node|edge|graph)$/i.test(value))
      failAt(
        location!.start.line,
        `${quote(value)} cannot be the end of an edge: write the vertices as {a b}`,
      );
    const code = ids.getTextCode(value.replace(/\\\r?\n/g, ""));
    if (!vertices.has(code)) graph.addVertex(code, location!.start.line);
    vertices.getOrInsert(code, defaults);
    return code;
  }

  function visit(statements: ClusterStatementASTNode[], defaults: Record<string, Attributes>): void {
    for (const statement of statements) {
      const { line } = statement.location!.start;
      if (statement.type === "Subgraph") visit(statement.children, { ...defaults });
      else if (statement.type === "AttributeList" && statement.kind !== "Graph")
        defaults[statement.kind] = getAttributes(statement, defaults[statement.kind]);
      else if (statement.type === "Node") {
        const code = addVertex(statement.id, defaults.Node);
        vertices.set(code, getAttributes(statement, vertices.get(code)!));
      } else if (statement.type === "Edge") {
        const weight = getAttributes(statement, defaults.Edge)[options.edgeWeights!] ?? "";
        const groups = statement.targets.map((target) =>
          (target.type === "NodeRef" ? [target] : target.children).map(({ id }) =>
            addVertex(id, defaults.Node),
          ),
        );
        for (let i = 1; i < groups.length; i++)
          for (const u of groups[i - 1])
            for (const v of groups[i])
              records.addWeight(graph.addEdge(u, v, line), weight, () => `line ${line}`);
      }
    }
  }

  visit(parseStatements(bytes), { Node: Object.create(null), Edge: {} });
  for (const [code, attributes] of vertices) {
    const vertex = labels.push(attributes[options.namesFrom!] ?? "") - 1;
    records.addWeight(
      vertex,
      attributes[options.vertexWeights!] ?? "",
      () => `vertex ${quote(ids.getText(code))}`,
    );
  }
  return graph.build();
}
