import { InputError, NoAnswerError, type Guarantee, type Site } from "../index.ts";

export { formatEstimate } from "../index.ts";

/** The command received SIGINT, SIGTERM or SIGHUP. */
export class Interrupted extends Error {
  override readonly message = "interrupted";
}

/** Text that is safe on a terminal: names from a file may hold control characters, which could drive it. */
export function escapeControls(text: string): string {
  return text.replace(
    /[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu,
    (c) => `\\u${c.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

export function printNote(text: string): void {
  process.stderr.write(`spinlane: ${escapeControls(text)}\n`);
}

/** How V8 and Node report an allocation that failed. The name of the class does not survive a thread boundary. */
const ALLOCATION_FAILURE = /allocation failed|(could not|failed to|cannot) allocate|out of memory/i;

export function getExitCode(error: unknown): number {
  if (error instanceof InputError || ALLOCATION_FAILURE.test(String(error))) return 2;
  if (error instanceof NoAnswerError) return 3;
  return error instanceof Interrupted ? 130 : 1;
}

/** Prints the error in one line, and returns the exit code. */
export function reportError(error: unknown): number {
  const message = error instanceof Error ? error.message : String(error);
  // A refusal has a line for each method, and quotes none of the user's text.
  if (error instanceof NoAnswerError) process.stderr.write(`spinlane: ${message}\n`);
  else printNote(message);
  return getExitCode(error);
}

export type Line = [label: string, text: string | number];

export function alignLines(lines: Line[]): string {
  const width = lines.reduce((maxWidth, [label]) => Math.max(maxWidth, escapeControls(label).length), 0);
  return lines
    .map(([label, text]) => `${escapeControls(label).padEnd(width)}  ${escapeControls(String(text))}\n`)
    .join("");
}

export const GUARANTEE_DESCRIPTIONS: Record<Guarantee, string> = {
  exact: "exact",
  certified: "certified: the bound is proved for this instance",
  estimated: "estimated: statistical, and the checks passed",
  unchecked: "unchecked: you fixed the run length",
};

export const MAX_LISTED_SITES = 40;

/** A line for each of the first few sites. */
export function listSiteLines(
  count: number,
  describe: (index: number) => [site: Site, text: string | number],
): Line[] {
  const lines = Array.from({ length: Math.min(count, MAX_LISTED_SITES) }, (_, index): Line => {
    const [site, text] = describe(index);
    return [`  ${String(site)}`, text];
  });
  const omittedCount = count - lines.length;
  return omittedCount > 0
    ? [...lines, ["", `and ${omittedCount} more: --out FILE or --json gives them all`]]
    : lines;
}
