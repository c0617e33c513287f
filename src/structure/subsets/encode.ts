import { escapeJson, createNameTable } from "../../formats/results/escape.ts";
import { ByteWriter, type StringTable } from "../../formats/text/byte-writer.ts";
import { sortRow } from "../../graph/build.ts";
import type { Graph } from "../../graph/graph.ts";
import type { SubsetBatch } from "./list.ts";

const [OPEN, CLOSE, NEWLINE] = [91, 93, 10];

function writeBatch(sink: ByteWriter, names: StringTable, { count, vertices, starts }: SubsetBatch): void {
  const sorted = vertices.slice();
  for (let set = 0; set < count; set++) {
    sortRow(sorted, starts[set], starts[set + 1]);
    sink.reserve(2);
    sink.writeByte(OPEN);
    for (let i = starts[set]; i < starts[set + 1]; i++) {
      sink.reserve(names.maxLength + 1);
      sink.writeEntry(names, sorted[i]);
    }
    // The bracket replaces the last comma.
    sink.bytes[sink.length - 1] = CLOSE;
    sink.writeByte(NEWLINE);
  }
}

/** JSON Lines: for each set, the array of its vertices' names, in vertex order. */
export async function* encodeSubsets(
  graph: Graph,
  batches: AsyncIterable<SubsetBatch>,
): AsyncGenerator<Uint8Array> {
  const names = createNameTable(graph, escapeJson, '"', '",');
  const sink = new ByteWriter();
  for await (const batch of batches) {
    writeBatch(sink, names, batch);
    if (sink.isFull) yield sink.takeChunk();
  }
  yield sink.takeChunk();
}
