// Molecules as the graphs of their heavy atoms: hydrogens and bond orders are ignored.
import { Molecule, SmilesParser } from "openchemlib";
import { InputError } from "../../core/errors.ts";
import { hasSmilesHeading, isSmilesHeading } from "../detect.ts";
import type { FileGraph, Graphs, ReadOptions } from "../options.ts";
import { decode, failAt, findLineEnd, decodePrefix, skipLineBreak, quote, SPACE } from "../text/bytes.ts";
import { normaliseHeading } from "../text/header.ts";
import { readFirstRows, MAX_HEADER_ROWS, Rows } from "../text/rows.ts";
import { openTable } from "../text/table.ts";
import { parseEach, EdgeRecords } from "./records.ts";

interface Entry {
  text: string;
  name: string;
  line: number;
}

/** The library's time is quadratic in the number of atoms. */
const MAX_SMILES_LENGTH = 20_000;

/** The heavy atoms are named 1, 2, ..., in the order of `atoms`. */
function buildSkeleton(molecule: Molecule, atoms: number[], name: string, options: ReadOptions): FileGraph {
  const heavyAtoms = atoms.filter((atom) => molecule.getAtomicNo(atom) !== 1);
  const vertices = new Map(heavyAtoms.map((atom, vertex) => [atom, vertex]));
  const records = new EdgeRecords(options);
  for (let bond = 0; bond < molecule.getAllBonds(); bond++) {
    const [u, v] = [0, 1].map((end) => vertices.get(molecule.getBondAtom(end as 0 | 1, bond)));
    if (u !== undefined && v !== undefined) records.add(u, v);
  }
  return {
    ...records.build(
      vertices.size,
      Float64Array.from(heavyAtoms, (_, v) => v + 1),
    ),
    name: name || undefined,
  };
}

function parseSmiles({ text, name, line }: Entry, options: ReadOptions): FileGraph {
  let molecule: Molecule;
  try {
    if (text === "" || text.length > MAX_SMILES_LENGTH)
      throw new Error(`it must have 1 to ${MAX_SMILES_LENGTH} characters`);
    if (text.split("(").length !== text.split(")").length) throw new Error("unbalanced parentheses");
    molecule = new SmilesParser().parseMolecule(text, { noCoordinates: true, noStereo: true });
  } catch (error) {
    failAt(
      line,
      `bad SMILES ${quote(text)}: ${String((error as Error).message).replace(/^.*SmilesParser: /, "")}`,
    );
  }
  return buildSkeleton(
    molecule,
    Array.from({ length: molecule.getAllAtoms() }, (_, atom) => atom),
    name || text,
    options,
  );
}

/** Lines `SMILES name`, or a table with a column headed `smiles`. */
export async function readSmiles(bytes: Uint8Array, options: ReadOptions): Promise<Graphs> {
  // Names have commas and tabs, so the header, or else the character after the first SMILES, gives the separator.
  const lines = decodePrefix(bytes)
    .split(/[\r\n]+/, MAX_HEADER_ROWS)
    .filter((line) => /^[^#%]/.test(line));
  const mark = (lines.find(hasSmilesHeading)?.match(/[\t,;|]/) ??
    lines[0]?.match(/^\S+?([,;])/)?.slice(1))?.[0];
  const table = await openTable(bytes, {
    nameCount: 1,
    isSpreadsheet: true,
    onAmbiguity: "separate",
    separator: options.separator ?? mark ?? "space",
  });
  const header = readFirstRows(table).find(({ cells }) => cells.some(isSmilesHeading));
  const column = header?.cells.findIndex(isSmilesHeading) ?? 0;
  const headings = header?.cells.map(normaliseHeading) ?? [];
  const nameColumn = [/(name|title)$/, /(id|compound|molecule)$/]
    .map((pattern) => headings.findIndex((heading) => pattern.test(heading)))
    .find((index) => index >= 0);
  function* getEntries(): Generator<Entry> {
    for (const rows = new Rows(table); rows.nextFrom((header?.line ?? 0) + 1);) {
      const isRestOfLine = table.separator === SPACE && column === 0 && headings.length <= 2;
      const name = isRestOfLine
        ? rows.getCells().slice(1).join(" ")
        : rows.getText(nameColumn ?? (header ? Infinity : 1));
      // The extensions of CXSMILES are between bars.
      yield {
        text: rows.getText(column).split(" ")[0],
        name: name.replace(/^\|.*\| ?/, ""),
        line: rows.line,
      };
    }
  }
  return parseEach(getEntries, () => (entry) => parseSmiles(entry, options));
}

function parseMolfile({ text, name, line }: Entry, options: ReadOptions): FileGraph {
  const counts =
    /^M {2}V30 COUNTS +(\d+) +(\d+)/m.exec(text) ?? /^(?:.*\n){3}([ \d]{3})([ \d]{3})/.exec(text);
  if (!counts || !/^M {2}END/m.test(text))
    failAt(line, "a molfile needs a counts line as its fourth, and `M  END`");
  try {
    const { molecule, map } = Molecule.fromMolfileWithAtomMap(text);
    if (molecule.getAllAtoms() === Number(counts[1]) && molecule.getAllBonds() === Number(counts[2]))
      return buildSkeleton(molecule, Array.from(map ?? []), name, options);
  } catch (error) {
    if (error instanceof InputError) throw error;
  }
  failAt(
    line,
    `the molfile does not have the ${Number(counts[1])} atoms and ${Number(counts[2])} bonds that it declares`,
  );
}

/** Molfiles (V2000 or V3000), separated by lines `$$$$`. */
export function readSdf(bytes: Uint8Array, options: ReadOptions): Graphs {
  function* getEntries(): Generator<Entry> {
    let lines: string[] = [];
    for (let start = 0, line = 1; start <= bytes.length; line++) {
      const end = findLineEnd(bytes, start);
      const text = decode(bytes, start, end);
      start = skipLineBreak(bytes, end);
      if (!text.startsWith("$$$$") && lines.push(text) && start <= bytes.length) continue;
      if (lines.some((kept) => kept.trim()))
        yield {
          text: lines.join("\n"),
          name: lines[0].trim(),
          line: line - lines.length + Number(!text.startsWith("$$$$")),
        };
      lines = [];
    }
  }
  return parseEach(getEntries, () => (entry) => parseMolfile(entry, options));
}
