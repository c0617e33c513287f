import { checkArity, optionsSchema, parseArgument } from "../core/schema.ts";
import { tableEntries } from "./options.ts";
import { HASH } from "./text/bytes.ts";
import { readContent, type Content } from "./text/content.ts";
import { Scanner } from "./text/scanner.ts";

/** The number of observed variables, then pairs `variable state`. In the 2010 format, the number of samples comes first. */
function parseEvidence(bytes: Uint8Array): [string, number][] {
  const scanner = new Scanner(bytes);
  const numbers: number[] = [];
  while (scanner.seek(HASH)) numbers.push(scanner.readInteger("a count, variable or state"));
  // The two formats differ in the parity of their length.
  const [count, ...pairs] = numbers.length % 2 === 0 && numbers[0] === 1 ? numbers.slice(1) : numbers;
  if (pairs.length !== 2 * count)
    scanner.fail(
      `evidence must be one count followed by that many pairs of a variable and a state, got the count ${count ?? "none"} and ${pairs.length} more numbers`,
    );
  return Array.from({ length: count }, (_, i) => [String(pairs[2 * i]), pairs[2 * i + 1]]);
}

/** Reads a UAI evidence file, as the `pins` of a model. */
export async function readEvidence(
  content: Content,
  options?: { fileName?: string },
  ...extra: []
): Promise<[string, number][]> {
  checkArity(extra, 0);
  const { fileName } = parseArgument("options", optionsSchema({ fileName: tableEntries.fileName }), options);
  return readContent(content, fileName, parseEvidence);
}
