import { closeSync, createReadStream, openSync, readSync, statSync } from "node:fs";
import { addAbortSignal, type Readable } from "node:stream";
import { checkArity, createArgumentError, isRecord, parseArgument, stringSchema } from "../core/schema.ts";
import { Job } from "../engine/job.ts";
import { checkMemory } from "../engine/resources.ts";
import { runSchema } from "../engine/run-options.ts";
import type { FileGraph, ReadOptions } from "../formats/options.ts";
import { checkFileSize } from "../formats/text/bytes.ts";
import { readGraph, type CancelOptions } from "../tasks/load-graph.ts";
import { toFileError } from "./errors.ts";

/** One system call reads less than 2 GiB. */
const READ_BYTES = 1 << 30;

/** The name of a path in error messages. */
export const getInputName = (path: string): string => (path === "-" ? "standard input" : path);

async function readStream(stream: Readable, signal?: AbortSignal): Promise<Uint8Array> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of signal ? addAbortSignal(signal, stream) : stream) {
    checkFileSize((size += chunk.length));
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

function readPath(path: string, signal?: AbortSignal): Uint8Array | Promise<Uint8Array> {
  const stats = statSync(path);
  // Pipes and devices have no size, and may block.
  if (!stats.isFile() || stats.size === 0) return readStream(createReadStream(path), signal);
  checkFileSize(stats.size);
  checkMemory(stats.size);
  const bytes = new Uint8Array(stats.size);
  const file = openSync(path, "r");
  try {
    let byteCount = 0;
    for (let read = 1; read > 0 && byteCount < bytes.length; byteCount += read)
      read = readSync(file, bytes.subarray(byteCount, byteCount + READ_BYTES));
    return bytes.subarray(0, byteCount);
  } finally {
    closeSync(file);
  }
}

/** The bytes of a file, or of standard input for `-`. A failure is an InputError that names the file. */
export async function readFileBytes(
  path: string,
  { signal }: { signal?: AbortSignal } = {},
): Promise<Uint8Array> {
  try {
    return await (path === "-" ? readStream(process.stdin, signal) : readPath(path, signal));
  } catch (error) {
    signal?.throwIfAborted();
    throw toFileError("read", getInputName(path), error);
  }
}

/** Reads a graph from a file, or from standard input for `-`. */
export async function readGraphFile(
  path: string,
  options: ReadOptions & CancelOptions = {},
  ...extra: []
): Promise<FileGraph> {
  checkArity(extra, 0);
  parseArgument("path", stringSchema, path);
  if (!isRecord(options as unknown)) throw createArgumentError("options", "an object", options);
  const job = new Job(
    parseArgument("options", runSchema, { signal: options.signal, timeLimit: options.timeLimit }),
  );
  const controller = new AbortController();
  const bytes = await job.waitFor(readFileBytes(path, controller)).finally(() => controller.abort());
  return readGraph(bytes, { fileName: getInputName(path), ...options, ...job.getCancelOptions() });
}
