import { InputError } from "../core/errors.ts";
import { checkArity, optionsSchema, parseArgument } from "../core/schema.ts";
import { checkGraphSize } from "../graph/build.ts";
import { tableEntries } from "./options.ts";
import { COMMA, HASH, LF, decodePrefix, SPACE } from "./text/bytes.ts";
import { Scanner } from "./text/scanner.ts";
import { readContent, type Content } from "./text/content.ts";

const PUNCTUATION = [COMMA, ...Array.from(';[]"', (mark) => mark.charCodeAt(0))];

/** Reads a degree sequence: integers separated by spaces, commas or semicolons, under an optional heading. */
export async function readDegrees(
  content: Content,
  options?: { fileName?: string },
  ...extra: []
): Promise<Int32Array> {
  checkArity(extra, 0);
  const { fileName } = parseArgument("options", optionsSchema({ fileName: tableEntries.fileName }), options);
  return readContent(content, fileName, (text) => {
    const bytes = text.map((byte) => (PUNCTUATION.includes(byte) ? SPACE : byte));
    const scanner = new Scanner(bytes);
    // A heading of two words would be over two columns, of which only one is degrees.
    if (scanner.seek(HASH) && /^\p{L}\S* *[\r\n]/u.test(decodePrefix(bytes.subarray(scanner.position))))
      scanner.skipLine();
    const degrees: number[] = [];
    let isPairs = true;
    for (; scanner.seek(HASH); scanner.skipLine()) {
      const previousCount = degrees.length;
      while (scanner.peek() !== LF && scanner.peek() !== HASH)
        checkGraphSize(degrees.push(Math.min(scanner.readInteger("a degree"), 2 ** 31 - 1)), 0);
      isPairs &&= degrees.length === previousCount + 2;
    }
    if (isPairs && degrees.length > 2)
      throw new InputError("the file has two columns: keep only the degrees");
    if (degrees.length === 0) scanner.fail("the file holds no degrees");
    return Int32Array.from(degrees);
  });
}
