import { InputError } from "../../core/errors.ts";
import type { FileGraph, ReadOptions } from "../options.ts";
import { failAt } from "../text/bytes.ts";
import { parseXml } from "../text/xml.ts";
import { DeclaredGraph } from "./declared-graph.ts";
import { XmlElements } from "./xml-elements.ts";

/** Each graph under the root is one graph, with the graphs nested in it flattened. Vertices are named by their ids. */
export function readGraphml(bytes: Uint8Array, options: ReadOptions): FileGraph[] {
  const graphs: FileGraph[] = [];
  const elements = new XmlElements(options);
  let graph: DeclaredGraph | undefined;
  /** The <data> or <default> that is open. It may hold any markup, none of which is the graph's. */
  let value: { depth: number; key?: string; text: string } | undefined;
  parseXml(bytes, "graphml", {
    open(name, attributes, line, depth) {
      if (value) return;
      if (name === "edge" || name === "node")
        elements.start(
          graph ?? failAt(line, `this <${name}> is outside any <graph>`),
          name,
          attributes,
          line,
          depth,
        );
      else if (name === "data" || name === "default") value = { depth, key: attributes.key, text: "" };
      else if (name === "key")
        elements.declare(
          attributes.for ?? "all",
          attributes.id,
          attributes["attr.name"],
          attributes["attr.type"],
        );
      else if (name === "graph" && depth === 2) graph = new DeclaredGraph(bytes.length, options);
      else if (name === "hyperedge") failAt(line, "hyperedges are not read: an edge has two ends");
      else if (name === "locator")
        failAt(line, "a <locator> puts part of the graph in another file, which is not read");
    },
    close(name, depth) {
      if (value) {
        if (depth > value.depth) return;
        if (name === "data") elements.setValue(value.key, value.text, depth - 1);
        else elements.setDefault(value.text);
        value = undefined;
      } else if (name === "edge" || name === "node") elements.end(graph!);
      else if (graph && depth === 2) {
        graphs.push(elements.build(graph));
        graph = undefined;
      }
    },
    text: elements.needsValues ? (text) => value && (value.text += text) : undefined,
  });
  if (graphs.length === 0) throw new InputError("the file has no <graph>");
  return graphs;
}
