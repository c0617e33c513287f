import { channel } from "node:diagnostics_channel";
// Through the getter `promises`, node:fs/promises loads only when a file is written.
import {
  accessSync,
  constants,
  promises as files,
  lstatSync,
  readlinkSync,
  rmSync,
  statSync,
  type Stats,
} from "node:fs";
import type { FileHandle } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import type * as v from "valibot";
import { InputError } from "../core/errors.ts";
import {
  createArgumentError,
  isIterable,
  optionsSchema,
  parseArgument,
  parseOptions,
  stringSchema,
} from "../core/schema.ts";
import { runEntries } from "../engine/run-options.ts";
import type { Chunks } from "../formats/options.ts";
import { getErrorCode, toFileError } from "./errors.ts";

/** Announces the path of each temporary file before it is created, so that a supervisor can remove it after a kill. */
export const TEMPORARY_FILE_CHANNEL = "spinlane:temporary-file";

type Write = (chunk: string | Uint8Array) => Promise<unknown>;

const writeSchema = optionsSchema({
  /** Stops the write between two chunks, and leaves any earlier file unchanged. */
  signal: runEntries.signal,
});

export type WriteOptions = v.InferInput<typeof writeSchema>;

async function* checkChunks(chunks: Chunks): AsyncGenerator<string | Uint8Array> {
  for await (const chunk of chunks) {
    if (typeof chunk !== "string" && !(chunk instanceof Uint8Array))
      throw createArgumentError("each chunk", "a string or a Uint8Array", chunk);
    yield chunk;
  }
}

/** Computes the next chunk while the previous one is being written. */
async function writeChunks(chunks: Chunks, write: Write, signal?: AbortSignal): Promise<void> {
  let pendingWrite: Promise<unknown> | undefined;
  for await (const chunk of chunks) {
    await pendingWrite;
    signal?.throwIfAborted();
    pendingWrite = write(chunk);
    // A failure is thrown where the write is awaited, and must not count as unhandled until then.
    pendingWrite.catch(() => {});
  }
  await pendingWrite;
  signal?.throwIfAborted();
}

const writeToStdout: Write = (chunk) =>
  new Promise<void>((onWritten, reject) =>
    process.stdout.write(chunk, (error) => (error ? reject(error) : onWritten())),
  );

async function withFile(
  path: string,
  flags: string,
  use: (file: FileHandle) => Promise<void>,
): Promise<void> {
  const file = await files.open(path, flags);
  try {
    await use(file);
  } finally {
    await file.close();
  }
}

/** Resolves symbolic links, even dangling ones, so that a write replaces the target and keeps the link. */
async function followLinks(path: string): Promise<string> {
  if (!lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) return path;
  return followLinks(resolve(await files.realpath(dirname(path)), readlinkSync(path)));
}

async function replaceFile(
  path: string,
  existing: Stats | undefined,
  chunks: Chunks,
  signal?: AbortSignal,
): Promise<void> {
  const target = await followLinks(path);
  const temporaryPath = join(dirname(target), `.spinlane-${crypto.randomUUID()}.tmp`);
  const removeTemporaryFile = (): void => rmSync(temporaryPath, { force: true });
  process.on("exit", removeTemporaryFile);
  channel(TEMPORARY_FILE_CHANNEL).publish(temporaryPath);
  try {
    await withFile(temporaryPath, "wx", async (file) => {
      if (existing) await file.chmod(existing.mode & 0o777);
      await writeChunks(chunks, (chunk) => file.writeFile(chunk), signal);
      // Flush before the rename, or a power failure could replace the existing file by an empty one.
      if (existing) await file.datasync();
    });
    await files.rename(temporaryPath, target);
  } finally {
    removeTemporaryFile();
    process.off("exit", removeTemporaryFile);
  }
}

/** Throws an InputError if `path` cannot be written, so that a command fails before it does any work. */
export function checkWritable(path: string): void {
  if (path === "-") return;
  try {
    const existing = statSync(path, { throwIfNoEntry: false });
    if (path === "") throw new InputError("the name of the output file is empty");
    if (existing?.isDirectory() || path.endsWith("/"))
      throw new InputError(`cannot write ${path}: it is a directory`);
    if (existing) accessSync(path, constants.W_OK);
    else if (!statSync(dirname(path), { throwIfNoEntry: false }))
      throw new InputError(`cannot write ${path}: the directory ${dirname(path)} does not exist`);
    if (!existing || lstatSync(path).isFile()) accessSync(dirname(path), constants.W_OK);
  } catch (error) {
    throw toFileError("write", path, error);
  }
}

/**
 * Writes a file atomically: the chunks go to a temporary file in the same directory, which is then renamed.
 * A path that ends in `.gz` is gzipped. `-` is standard output; that, pipes and devices are written as the chunks
 * come, and a reader that closes its pipe ends the write quietly. A chunk must not be changed after it is yielded.
 */
export async function writeFileSafely(
  path: string,
  chunks: Chunks,
  ...rest: [options?: WriteOptions]
): Promise<void> {
  const { signal } = parseOptions(writeSchema, rest);
  checkWritable(parseArgument("path", stringSchema, path));
  if (typeof chunks === "string" || chunks instanceof Uint8Array) chunks = [chunks as string | Uint8Array];
  if (!isIterable(chunks) && !chunks?.[Symbol.asyncIterator])
    throw createArgumentError("chunks", "text, bytes or an iterable of them", chunks);
  chunks = checkChunks(chunks);
  if (/\.gz$/i.test(path)) chunks = (await import("../formats/text/gzip.ts")).gzip(chunks);
  try {
    if (path === "-") return await writeChunks(chunks, writeToStdout, signal);
    const existing = statSync(path, { throwIfNoEntry: false });
    // These name a descriptor that the shell has opened, perhaps for appending.
    const isDescriptor = /^\/dev\/(stdout|stderr|fd\/\d+)$/.test(path);
    if (!existing || (existing.isFile() && !isDescriptor)) await replaceFile(path, existing, chunks, signal);
    else await withFile(path, "a", (file) => writeChunks(chunks, (chunk) => file.writeFile(chunk), signal));
  } catch (error) {
    if (getErrorCode(error) !== "EPIPE")
      throw toFileError("write", path === "-" ? "standard output" : path, error);
  }
}
