import { getSystemErrorMap } from "node:util";
import { InputError } from "../core/errors.ts";

const MESSAGES_BY_CODE: Record<string, string> = {
  ENOSPC: "the disk is full",
  EDQUOT: "the disk quota is used up",
  EISDIR: "it is a directory",
};

export const getErrorCode = (error: unknown): string | undefined => (error as NodeJS.ErrnoException)?.code;

/** Converts a system error to an InputError that names the file. Any other error is returned unchanged. */
export function toFileError(verb: "read" | "write", name: string, error: unknown): unknown {
  const { errno, code = "" } = (error ?? {}) as NodeJS.ErrnoException;
  if (errno === undefined) return error;
  const cause = MESSAGES_BY_CODE[code] ?? getSystemErrorMap().get(errno)?.[1] ?? code;
  return new InputError(`cannot ${verb} ${name}: ${cause}`, "FILE_ERROR", { cause: error });
}
