// The files that the user has opened. They are identified by their content, since two files may share a name.
import type { FileSetting, Settings } from "./settings.ts";

export interface OpenedFile {
  content: Blob;
  /** The first rows, to show beside a reader's error. */
  preview: string;
}

/** What a worker needs to build the graph and the model. */
export interface Source {
  settings: Settings;
  files: Partial<Record<FileSetting, Blob>>;
}

const PREVIEW_BYTES = 4096;
const PREVIEW_ROWS = 6;
const PREVIEW_COLUMNS = 100;

/** Two 32-bit multiplicative hashes. `crypto.subtle` cannot stream, and is absent on a host without HTTPS. */
export async function computeDigest(content: Blob): Promise<string> {
  let [low, high] = [0x811c9dc5, content.size | 0];
  const reader = content.stream().getReader();
  for (let chunk; (chunk = (await reader.read()).value);) {
    for (let i = 0; i < chunk.length; i++) {
      low = Math.imul(low ^ chunk[i], 0x01000193);
      high = Math.imul(high ^ (high >>> 15) ^ chunk[i], 0x5bd1e995);
    }
  }
  return [low, high].map((hash) => (hash >>> 0).toString(16).padStart(8, "0")).join("");
}

/** Empty for a binary or corrupt file. */
export async function readPreview(content: Blob): Promise<string> {
  const [first, second] = new Uint8Array(await content.slice(0, 2).arrayBuffer());
  const isGzip = first === 0x1f && second === 0x8b;
  const stream = isGzip
    ? content.stream().pipeThrough(new DecompressionStream("gzip"))
    : content.slice(0, PREVIEW_BYTES).stream();
  const reader = stream.getReader();
  const bytes = await reader.read().then(
    ({ value }) => reader.cancel().then(() => value),
    () => undefined,
  );
  if (!bytes || bytes.includes(0)) return "";
  return new TextDecoder()
    .decode(bytes.subarray(0, PREVIEW_BYTES))
    .split(/\r\n?|\n/, PREVIEW_ROWS)
    .map((row) => row.slice(0, PREVIEW_COLUMNS))
    .join("\n")
    .trimEnd();
}
