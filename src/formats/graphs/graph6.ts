// graph6, sparse6 and digraph6, from B. McKay, "Description of graph6, sparse6 and digraph6 encodings".
// A graph is a line, and each byte from 63 to 126 holds six bits, the highest first.
import { InputError } from "../../core/errors.ts";
import { edgeEnds, findEdge, type Graph } from "../../graph/graph.ts";
import type { Chunks, FileGraph, Graphs, ReadOptions } from "../options.ts";
import { decode, failAt, findLineEnd, LF, quote, SPACE } from "../text/bytes.ts";
import { Scanner } from "../text/scanner.ts";
import { writeChunks } from "../text/byte-writer.ts";
import { checkDeclaredSize, parseEach, EdgeRecords } from "./records.ts";

const BIAS = 63;
const [SPARSE, INCREMENTAL, DIRECTED, HEADER] = Array.from(":;&>", (mark) => mark.charCodeAt(0));

/** The line of a graph with this many vertices is 833 MB long. */
const MAX_WRITTEN_VERTICES = 100_000;

/** The number of vertices, and how many bytes it takes. */
function readOrder(data: Uint8Array): [order: number, length: number] {
  const [from, to] = data[0] !== 126 ? [0, 1] : data[1] !== 126 ? [1, 4] : [2, 8];
  let order = 0;
  for (let i = from; i < to; i++) order = 64 * order + data[i] - BIAS;
  return [order, to];
}

/** The upper triangle by columns, or for a digraph the whole matrix by rows. */
function readMatrix(data: Uint8Array, order: number, directed: boolean, records: EdgeRecords): void {
  let major = directed ? 0 : 1;
  let start = 0;
  for (let offset = 0; offset < data.length; offset++) {
    for (let bits = data[offset] - BIAS; bits !== 0;) {
      const skipped = Math.clz32(bits) - 26;
      bits ^= 32 >> skipped;
      const index = 6 * offset + skipped;
      for (let size; index >= start + (size = directed ? order : major); major++) start += size;
      if (major < order) records.add(index - start, major);
    }
  }
}

/** Pairs of a bit, which moves on to the next vertex, and a vertex, which is a neighbour or a jump. */
function readSparse(data: Uint8Array, order: number, records: EdgeRecords): void {
  const width = order > 1 ? 32 - Math.clz32(order - 1) : 0;
  let [offset, bits, bitCount] = [0, 0, 0];
  for (let v = 0; ;) {
    for (; bitCount <= width && offset < data.length; bitCount += 6)
      bits = (bits << 6) | (data[offset++] - BIAS);
    if (bitCount <= width) return;
    bitCount -= width + 1;
    v += (bits >>> (bitCount + width)) & 1;
    const x = (bits >>> bitCount) & ((1 << width) - 1);
    if (v >= order) return;
    if (x > v) v = x;
    else records.add(x, v);
  }
}

/** An incremental line lists the edges in which its graph differs from the one before. */
function applyChanges(previous: Graph, records: EdgeRecords): Graph {
  const changes = records.build(previous.vertexCount, null);
  records.count = 0;
  for (const [one, other] of [
    [previous, changes],
    [changes, previous],
  ]) {
    const ends = edgeEnds(one);
    for (let i = 0; i < ends.length; i += 2)
      if (findEdge(other, ends[i], ends[i + 1]) < 0) records.add(ends[i], ends[i + 1]);
  }
  return records.build(previous.vertexCount, null);
}

function readLine(
  text: Uint8Array,
  line: number,
  records: EdgeRecords,
  previous: Graph | undefined,
): FileGraph {
  const mark = text[0];
  const body = mark === SPARSE || mark === INCREMENTAL || mark === DIRECTED ? text.subarray(1) : text;
  for (let i = 0; i < body.length; i++)
    if (body[i] < BIAS || body[i] > 126)
      failAt(line, `graph6 has no character ${quote(decode(body, i, i + 1))}`);
  records.count = 0;
  if (mark === INCREMENTAL) {
    if (!previous) failAt(line, "an incremental graph needs a whole one before it");
    readSparse(body, previous.vertexCount, records);
    return applyChanges(previous, records);
  }
  const [order, length] = readOrder(body);
  if (length > body.length) failAt(line, "the graph is cut off");
  checkDeclaredSize(line, order);
  const data = body.subarray(length);
  if (mark === SPARSE) readSparse(data, order, records);
  else {
    const requiredLength = Math.ceil((mark === DIRECTED ? order * order : (order * (order - 1)) / 2) / 6);
    if (data.length !== requiredLength) {
      const problem = data.length < requiredLength ? "cut off" : "too long";
      failAt(
        line,
        `the graph is ${problem}: ${order} vertices need ${length + requiredLength} characters, not ${body.length}`,
      );
    }
    readMatrix(data, order, mark === DIRECTED, records);
  }
  return records.build(order, null);
}

/** The lines that hold a graph, with their numbers. */
function* iterateLines(bytes: Uint8Array): Generator<[text: Uint8Array, line: number]> {
  for (const scanner = new Scanner(bytes); scanner.seek(); scanner.skipLine()) {
    let from = scanner.position;
    let to = (scanner.position = findLineEnd(bytes, from));
    if (bytes[from] === HEADER)
      from +=
        /^>>(graph|sparse|digraph)6<</.exec(decode(bytes, from, Math.min(to, from + 12)))?.[0].length ?? 0;
    while (to > from && bytes[to - 1] <= SPACE) to--;
    if (to > from) yield [bytes.subarray(from, to), scanner.line];
  }
}

export function readGraph6(bytes: Uint8Array, options: ReadOptions): Graphs {
  return parseEach(
    () => iterateLines(bytes),
    () => {
      const records = new EdgeRecords(options);
      let latest: Graph | undefined;
      return ([text, line]) => {
        const previous = latest;
        // After an error there is no base for an incremental line.
        latest = undefined;
        return (latest = readLine(text, line, records, previous));
      };
    },
  );
}

/** Whether a line is sparse6, or graph6 of exactly the length that its vertex count requires. */
export function isGraph6Line(line: string): boolean {
  if (!/^[:&]?[?-~]+$/.test(line)) return false;
  if (/^[:&~]/.test(line)) return true;
  const order = line.charCodeAt(0) - BIAS;
  return line.length === 1 + Math.ceil((order * (order - 1)) / 12);
}

function* writeLine({ vertexCount, offsets, neighbours }: Graph): Chunks {
  const shifts = vertexCount < 63 ? [0] : [12, 6, 0];
  yield (
    (vertexCount < 63 ? "" : "~") +
    String.fromCharCode(...shifts.map((s) => BIAS + ((vertexCount >> s) & 63)))
  );
  // The bits of a column that do not fill a byte are carried to the next column.
  let [carried, carriedBits] = [0, 0];
  yield* writeChunks(vertexCount, (writer, v) => {
    const fullByteCount = Math.floor((carriedBits + v) / 6);
    writer.reserve(fullByteCount + 1);
    const { bytes, length } = writer;
    bytes.fill(BIAS, length, length + fullByteCount + 1)[length] += carried;
    for (let i = offsets[v]; i < offsets[v + 1] && neighbours[i] < v; i++) {
      const bit = carriedBits + neighbours[i];
      bytes[length + Math.floor(bit / 6)] += 32 >> (bit % 6);
    }
    writer.length += fullByteCount;
    [carried, carriedBits] = [bytes[writer.length] - BIAS, (carriedBits + v) % 6];
  });
  yield Uint8Array.from(carriedBits > 0 ? [BIAS + carried, LF] : [LF]);
}

export function writeGraph6(graph: Graph): Chunks {
  if (graph.vertexCount <= MAX_WRITTEN_VERTICES) return writeLine(graph);
  throw new InputError(
    `graph6 grows as the square of the vertices, and is written for ${MAX_WRITTEN_VERTICES} at most: use an edge list`,
  );
}
