// What GraphML and GEXF share: <node id> and <edge source target>, with attributes that are declared apart.
import type { FileGraph, ReadOptions } from "../options.ts";
import { failAt, quote } from "../text/bytes.ts";
import { requireAttribute, type Attributes } from "../text/xml.ts";
import type { DeclaredGraph } from "./declared-graph.ts";

/** An attribute that the options name. */
interface RequestedAttribute {
  elementType: string;
  name: string;
  /** A file may declare one name several times, once for each type of value. */
  ids: (string | undefined)[];
  defaultValue?: string;
  set(graph: DeclaredGraph, index: number, value: string, line: number): void;
}

interface OpenElement {
  elementType: string;
  index: number;
  line: number;
  depth: number;
  values: Map<RequestedAttribute, string | undefined>;
}

const setWeight: RequestedAttribute["set"] = ({ records }, index, value, line) =>
  records.addWeight(index, value.trim(), () => `line ${line}`);
const setLabel: RequestedAttribute["set"] = ({ labels }, index, value) => (labels[index] = value);

export class XmlElements {
  private readonly requested: RequestedAttribute[];
  /** Nodes and edges whose closing tags have not come yet. They are tracked only if an attribute is requested. */
  private readonly open: OpenElement[] = [];
  private readonly numericNames: string[] = [];
  private lastDeclared: RequestedAttribute[] = [];

  /** `defaultWeight` is that of an edge without the attribute `weight`. */
  constructor({ namesFrom, vertexWeights, edgeWeights }: ReadOptions, defaultWeight?: string) {
    this.requested = [
      { elementType: "node", name: namesFrom === "id" ? undefined : namesFrom, set: setLabel },
      { elementType: "node", name: vertexWeights, set: setWeight },
      {
        elementType: "edge",
        name: edgeWeights,
        set: setWeight,
        defaultValue: edgeWeights === "weight" ? defaultWeight : undefined,
      },
    ].flatMap(({ name, ...rest }) => (name === undefined ? [] : [{ ...rest, name, ids: [] }]));
  }

  get needsValues(): boolean {
    return this.requested.length > 0;
  }

  /** The file declares an attribute of nodes, of edges or of `all`. */
  declare(elementType: string, id: string | undefined, name = id, type = ""): void {
    if (name && /^(node|edge|all)$/.test(elementType) && /^(int|integer|long|float|double)$/.test(type))
      this.numericNames.push(name);
    this.lastDeclared = this.requested.filter(
      (requested) =>
        (requested.name === name || (requested.name === "weight" && id === "weight")) &&
        (elementType === requested.elementType || elementType === "all"),
    );
    for (const { ids } of this.lastDeclared) ids.push(id);
  }

  /** The default of the attribute that was declared last. */
  setDefault(value: string): void {
    for (const requested of this.lastDeclared) requested.defaultValue = value;
  }

  /** A value of the node or edge at `depth`. That of a port or a nested graph is at another depth, and is ignored. */
  setValue(id: string | undefined, value: string | undefined, depth: number): void {
    const element = this.open.at(-1);
    if (element?.depth !== depth) return;
    for (const requested of this.requested) {
      if (!requested.ids.includes(id) || requested.elementType !== element.elementType) continue;
      const earlier = element.values.get(requested);
      if (earlier !== undefined && earlier !== value && Number(earlier) !== Number(value))
        failAt(
          element.line,
          `${quote(requested.name)} of this ${element.elementType} is ambiguous: it has the values ${quote(earlier)} and ${quote(value ?? "")}`,
        );
      element.values.set(requested, value);
    }
  }

  build(graph: DeclaredGraph): FileGraph {
    for (const name of this.numericNames) graph.records.attributes.add(name);
    return graph.build();
  }

  start(
    graph: DeclaredGraph,
    elementType: string,
    attributes: Attributes,
    line: number,
    depth: number,
  ): void {
    const code = (name: string): number =>
      graph.ids.getTextCode(requireAttribute(attributes, name, elementType, line));
    const index =
      elementType === "node"
        ? graph.addVertex(code("id"), line)
        : graph.addEdge(code("source"), code("target"), line);
    // GEXF has `label` and `weight` on the element itself.
    if (this.needsValues)
      this.open.push({
        elementType,
        index,
        line,
        depth,
        values: new Map(this.requested.map((requested) => [requested, attributes[requested.name]])),
      });
  }

  end(graph: DeclaredGraph): void {
    const element = this.open.pop();
    element?.values.forEach((given, requested) => {
      const value = given ?? requested.defaultValue;
      if (requested.elementType === element.elementType && value !== undefined)
        requested.set(graph, element.index, value, element.line);
    });
  }
}
