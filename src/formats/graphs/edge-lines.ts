import type { Graph } from "../../graph/graph.ts";
import { LF, SPACE } from "../text/bytes.ts";
import { writeChunks, type StringTable } from "../text/byte-writer.ts";

interface Style {
  /** The number of the first vertex, where there are no names. */
  base?: number;
  names?: StringTable;
  prefix?: string;
  isHigherFirst?: boolean;
}

/** A line `u v` for each edge, in order of the edges. */
export function writeEdgeLines(
  graph: Graph,
  { base = 0, names, prefix, isHigherFirst }: Style,
): Iterable<Uint8Array> {
  const { offsets, neighbours } = graph;
  const maxLineBytes = 2 * (names?.maxLength ?? 10) + 2;
  return writeChunks(graph.vertexCount, (writer, u) => {
    for (let i = offsets[u]; i < offsets[u + 1]; i++) {
      const v = neighbours[i];
      if (v < u) continue;
      if (prefix) writer.writeText(prefix);
      writer.reserve(maxLineBytes);
      for (let end = 0; end < 2; end++) {
        const vertex = (end === 1) === Boolean(isHigherFirst) ? u : v;
        if (names) writer.writeEntry(names, vertex);
        else writer.writeInteger(vertex + base);
        writer.writeByte(end === 0 ? SPACE : LF);
      }
    }
  });
}
