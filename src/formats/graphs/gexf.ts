import { InputError } from "../../core/errors.ts";
import type { FileGraph, ReadOptions } from "../options.ts";
import { parseXml } from "../text/xml.ts";
import { DeclaredGraph } from "./declared-graph.ts";
import { XmlElements } from "./xml-elements.ts";

/** Vertices are named by their ids. Nested nodes are flattened, and a dynamic graph is all that it ever holds. */
export function readGexf(bytes: Uint8Array, options: ReadOptions): FileGraph {
  const graph = new DeclaredGraph(bytes.length, options);
  const elements = new XmlElements(options, "1");
  let hasGraph = false;
  let attributeClass = "node";
  let text = "";
  parseXml(bytes, "gexf", {
    open(name, attributes, line, depth) {
      text = "";
      if (name === "edge" && attributes.weight !== undefined) graph.records.attributes.add("weight");
      if (name === "edge" || name === "node") elements.start(graph, name, attributes, line, depth);
      // Version 1.0 says `id` where later ones say `for`.
      else if (name === "attvalue")
        elements.setValue(attributes.for ?? attributes.id, attributes.value, depth - 2);
      else if (name === "attributes") attributeClass = attributes.class ?? "node";
      else if (name === "attribute")
        elements.declare(attributeClass, attributes.id, attributes.title, attributes.type);
      else if (name === "graph") hasGraph = true;
    },
    close(name) {
      if (name === "edge" || name === "node") elements.end(graph);
      else if (name === "default") elements.setDefault(text);
    },
    text: elements.needsValues ? (chunk) => (text += chunk) : undefined,
  });
  if (!hasGraph) throw new InputError("the file has no <graph>");
  return elements.build(graph);
}
