import { edgeEnds, type Graph } from "../../graph/graph.ts";
import type { Chunks } from "../options.ts";
import { createNameTable, escapeXml } from "../results/escape.ts";
import { writeChunks, type ByteWriter } from "../text/byte-writer.ts";

/** Numbers by name: one for each vertex, or one for each edge. */
export type Columns = [name: string, value: (site: number) => number | string][];

function endElement(writer: ByteWriter, element: string, columns: Columns, site: number): void {
  if (columns.length === 0) return writer.writeText('"/>\n');
  writer.writeText('">');
  for (const [name, value] of columns)
    writer.writeText(`<data key="${element}_${name}">${value(site)}</data>`);
  writer.writeText(`</${element}>\n`);
}

/** The names are the ids, and the columns become attributes, which Gephi can size and colour by. */
export function* writeGraphml(graph: Graph, nodes: Columns = [], edges: Columns = []): Chunks {
  yield '<?xml version="1.0" encoding="UTF-8"?>\n<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n';
  for (const [element, columns] of Object.entries({ node: nodes, edge: edges }))
    for (const [name] of columns)
      yield `<key id="${element}_${name}" for="${element}" attr.name="${name}" attr.type="${name === "guarantee" ? "string" : "double"}"/>\n`;
  yield '<graph edgedefault="undirected">\n';
  const names = createNameTable(graph, escapeXml);
  const writeName = (writer: ByteWriter, before: string, vertex: number): void => {
    writer.writeText(before);
    writer.reserve(names.maxLength);
    writer.writeEntry(names, vertex);
  };
  yield* writeChunks(graph.vertexCount, (writer, v) => {
    writeName(writer, '<node id="', v);
    endElement(writer, "node", nodes, v);
  });
  const ends = edgeEnds(graph);
  yield* writeChunks(graph.edgeCount, (writer, e) => {
    writeName(writer, '<edge source="', ends[2 * e]);
    writeName(writer, '" target="', ends[2 * e + 1]);
    endElement(writer, "edge", edges, e);
  });
  yield "</graph>\n</graphml>\n";
}
