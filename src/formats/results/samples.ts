import { checkChoice, checkInteger } from "../../core/checks.ts";
import { checkArity, createArgumentError, parseArgument } from "../../core/schema.ts";
import { edgeEnds } from "../../graph/graph.ts";
import { vertexName } from "../../graph/names.ts";
import { siteCount } from "../../graph/sites.ts";
import type { BaseModel } from "../../models/model.ts";
import { isOccupancyModel } from "../../models/registry.ts";
import { checkSiteArray, sitesSchema } from "../options.ts";
import { COMMA, LF } from "../text/bytes.ts";
import { ByteWriter } from "../text/byte-writer.ts";
import { formatCsvCell, escapeJson, createNameTable } from "./escape.ts";
import { encodeNpyHeader } from "./npy-header.ts";

export const SAMPLE_FORMATS = ["jsonl", "csv", "npy"] as const;
export type SampleFormat = (typeof SAMPLE_FORMATS)[number];

const OPEN = 91;
const CLOSE = 93;

type Encoder = (writer: ByteWriter, spins: Uint8Array) => void;

/** For each spin, its digits and a comma as one word, and how many bytes those are. */
const SPIN_WORDS = new Int32Array(256);
const SPIN_SIZES = new Uint8Array(256);
for (let spin = 0; spin < 256; spin++)
  for (const character of `${spin},`) SPIN_WORDS[spin] |= character.charCodeAt(0) << (8 * SPIN_SIZES[spin]++);

function writeSpins(writer: ByteWriter, spins: Uint8Array): void {
  const { words } = writer;
  let offset = writer.length;
  for (let i = 0; i < spins.length; i++) {
    const spin = spins[i];
    words.setInt32(offset, SPIN_WORDS[spin], true);
    offset += SPIN_SIZES[spin];
  }
  writer.length = offset;
}

/** Replaces any trailing comma by the closing byte. */
function endList(writer: ByteWriter, closing: number): void {
  if (writer.bytes[writer.length - 1] === COMMA) writer.length--;
  writer.writeByte(closing);
}

/** Lists the occupied sites with no branch, which on random spins would often be mispredicted. */
function listOccupied(spins: Uint8Array, occupied: Int32Array): number {
  let count = 0;
  for (let i = 0; i < spins.length; i++) {
    occupied[count] = i;
    count += spins[i];
  }
  return count;
}

function createSiteListEncoder(sites: BaseModel): Encoder {
  const { siteType, graph } = sites;
  const names = createNameTable(graph, escapeJson, '"', '",');
  const occupied = new Int32Array(siteCount(sites) + 1);
  const ends = siteType === "edge" ? edgeEnds(graph) : undefined;
  return (writer, spins) => {
    const count = listOccupied(spins, occupied);
    // No vertex is named twice in one sample.
    writer.reserve(Math.min(2 * count * names.maxLength, names.offsets[graph.vertexCount]) + 2 * count + 2);
    if (!ends) for (let i = 0; i < count; i++) writer.writeEntry(names, occupied[i]);
    else {
      for (let i = 0; i < count; i++) {
        writer.writeByte(OPEN);
        writer.writeEntry(names, ends[2 * occupied[i]]);
        writer.writeEntry(names, ends[2 * occupied[i] + 1]);
        endList(writer, CLOSE);
        writer.writeByte(COMMA);
      }
    }
  };
}

/** Each writes the file's header, and returns the writer of one sample. */
const FORMATS: Record<SampleFormat, (writer: ByteWriter, sites: BaseModel, samples: number) => Encoder> = {
  jsonl(_, sites) {
    const listsSites = isOccupancyModel(sites);
    const items = listsSites ? createSiteListEncoder(sites) : writeSpins;
    return (writer, spins) => {
      writer.reserve(listsSites ? 1 : 4 * spins.length + 3);
      writer.writeByte(OPEN);
      items(writer, spins);
      endList(writer, CLOSE);
      writer.writeByte(LF);
    };
  },
  csv(writer, sites) {
    const getName = (vertex: number): string => vertexName(sites.graph, vertex);
    const ends = sites.siteType === "edge" ? edgeEnds(sites.graph) : undefined;
    for (let i = 0; i < siteCount(sites); i++)
      writer.writeText(
        (i ? "," : "") +
          formatCsvCell(ends ? `${getName(ends[2 * i])},${getName(ends[2 * i + 1])}` : getName(i)),
      );
    writer.writeText("\n");
    return (writer, spins) => {
      writer.reserve(4 * spins.length + 1);
      writeSpins(writer, spins);
      endList(writer, LF);
    };
  },
  npy(writer, sites, samples) {
    writer.append(encodeNpyHeader("|u1", [samples, siteCount(sites)]));
    return (writer, spins) => writer.append(spins);
  },
};

/**
 * The bytes of a file of `samples` configurations, made as they are drawn. `jsonl` has an array a line: the occupied
 * names, the matched pairs, or the colours. `csv` and `npy` have a row for each sample and a column for each site.
 */
export async function* encodeSamples(
  format: SampleFormat,
  sites: BaseModel,
  draws: AsyncIterable<{ spins: ArrayLike<number> }> | Iterable<{ spins: ArrayLike<number> }>,
  samples: number,
  ...extra: []
): AsyncGenerator<Uint8Array> {
  checkArity(extra, 0);
  parseArgument("model", sitesSchema, sites);
  if (!(Symbol.iterator in Object(draws) || Symbol.asyncIterator in Object(draws)))
    throw createArgumentError("draws", "an iterable of samples", draws);
  if (format === "npy" || samples !== undefined) checkInteger("samples", samples, 0);
  const length = siteCount(sites);
  let count = 0;
  const writer = new ByteWriter();
  const write = FORMATS[checkChoice("format", format, SAMPLE_FORMATS)](writer, sites, samples);
  for await (const draw of draws) {
    const spins = draw?.spins;
    checkSiteArray("spins", spins, length);
    write(writer, spins instanceof Uint8Array ? spins : Uint8Array.from(spins));
    count++;
    if (writer.isFull) yield writer.takeChunk();
  }
  if (format === "npy" && count !== samples)
    throw createArgumentError("samples", `the number of draws (${count})`, samples);
  yield writer.takeChunk();
}
