// The model files of the UAI inference competitions: a sequence of words, whatever the line breaks.
import { checkGraphSize } from "../../graph/build.ts";
import { buildPotentialGraph, MAX_STATE_COUNT, type PotentialGraph } from "../../models/mrf/potentials.ts";
import { findScopeFault, getTableSize } from "../../models/mrf/tables.ts";
import { HASH, quote } from "../text/bytes.ts";
import { Scanner } from "../text/scanner.ts";

const DECIMAL = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;

function seekWord(scanner: Scanner, description: string): void {
  if (!scanner.seek(HASH)) scanner.fail(`${description} is missing: the file may be truncated`);
}

function readCount(scanner: Scanner, description: string): number {
  seekWord(scanner, description);
  return scanner.readInteger(description);
}

/** A number of items that each take at least a byte, so that no array is larger than the file. */
function readLength(scanner: Scanner, description: string): number {
  const length = readCount(scanner, description);
  if (length > scanner.bytes.length) scanner.fail(`${description} is ${length}: the file may be truncated`);
  return length;
}

function readTable(scanner: Scanner, index: number, size: number): Float64Array {
  const declaredSize = readCount(scanner, `the size of the table of factor ${index}`);
  if (declaredSize !== size)
    scanner.fail(`the table of factor ${index} must have ${size} entries, but declares ${declaredSize}`);
  const table = new Float64Array(size);
  for (let entry = 0; entry < size; entry++) {
    if (!scanner.seek(HASH))
      scanner.fail(`the table of factor ${index} ends after ${entry} of its ${size} entries`);
    const word = scanner.readWord();
    const weight = (table[entry] = DECIMAL.test(word) ? Number(word) : NaN);
    if (!(weight >= 0 && weight < Infinity))
      scanner.fail(`an entry of factor ${index} must be a finite number of at least 0, got ${quote(word)}`);
    if (weight === 0 && /^[^e]*[1-9]/i.test(word))
      scanner.fail(
        `the entry ${quote(word)} of factor ${index} is too small for a double: rescale its table`,
      );
  }
  return table;
}

/** MARKOV or BAYES, the number of variables, their numbers of states, the number of factors, their scopes, their tables. */
export function readUai(bytes: Uint8Array): PotentialGraph {
  const scanner = new Scanner(bytes);
  seekWord(scanner, "the type");
  if (!/^(MARKOV|BAYES)$/i.test(scanner.readWord()))
    scanner.fail(`a UAI file starts with MARKOV or BAYES, got ${quote(scanner.getLastWord())}`);
  const variableCount = readLength(scanner, "the number of variables");
  checkGraphSize(variableCount, 0);
  const stateCounts = new Int32Array(variableCount).map((_, variable) => {
    const count = readCount(scanner, "a number of states");
    if (count < 1 || count > MAX_STATE_COUNT)
      scanner.fail(`variable ${variable} must have from 1 to ${MAX_STATE_COUNT} states, got ${count}`);
    return count;
  });
  const scopes = Array.from({ length: readLength(scanner, "the number of factors") }, (_, index) => {
    const length = readLength(scanner, `the number of variables of factor ${index}`);
    const variables = Array.from({ length }, () => readCount(scanner, `a variable of factor ${index}`));
    const fault = findScopeFault(variables, variableCount);
    return fault ? scanner.fail(`factor ${index} ${fault}`) : variables;
  });
  const factors = scopes.map((variables, index) => ({
    variables,
    table: readTable(scanner, index, getTableSize(variables, stateCounts)),
  }));
  if (scanner.seek(HASH))
    scanner.fail(`${quote(scanner.readWord())} follows the last of the ${factors.length} tables`);
  return buildPotentialGraph(stateCounts, factors);
}
