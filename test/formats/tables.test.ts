import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { readGraph } from "../../src/formats/read.ts";
import { getEdges, expectRefusal, getNames, describeGraph } from "./support.ts";

const csv = { fileName: "edges.CSV" };

describe("edge lists", () => {
  test.each([
    ["comments and any line ending", "% a\n# b\r\n5 7\r7 9\r\n\n", "5 7 9 / 5~7 7~9"],
    ["extra columns and mixed blanks", " 5\t7  0.5 x\n7 9\t1,5 y", "5 7 9 / 5~7 7~9"],
    ["declared isolated vertices", "# n=4\n2 1\n", "0 1 2 3 / 1~2"],
    ["no vertices", "# n=0\n", "/"],
    [
      "ids past 2^53",
      "9007199254740992 9007199254740993",
      "9007199254740992 9007199254740993 / 9007199254740992~9007199254740993",
    ],
    ["ids that are equal only as numbers", "7 007\n-7 7.0\n", "7 007 -7 7.0 / -7~7.0 007~7"],
    ["text ids between tabs or spaces", "a\tb\nb c\nc\t\td\n", "a b c d / a~b b~c c~d"],
    ["a control character in a name", "a\x1b[1m b\n\x1a", "a\x1b[1m b / a\x1b[1m~b"],
    ["text ids", "a b\nc d\n", "a b c d / a~b c~d"],
    ["ids like headings", "node1 node2\nnode2 node3\n", "node1 node2 node3 / node1~node2 node2~node3"],
    ["a header", "source target\na b\n", "a b / a~b"],
    [
      "spaces in names between tabs",
      "New York\tRome\nRome\tLa Paz\n",
      "New York Rome La Paz / La Paz~Rome New York~Rome",
    ],
    ["quoted names", '"a b" "c"\n"c"  "#d"\n', "a b c #d / #d~c a b~c"],
    ["commas", "5,7\n7,9\n", "5 7 9 / 5~7 7~9"],
    ["arrows", "a -> b\nb -- c\n", "a b c / a~b b~c"],
    ["networkx dictionaries", "a b {'w': 1, 'x': 2}\nb c {'w': 3, 'x': 4}\n", "a b c / a~b b~c"],
    ["the two sides of a KONECT bipartite graph", "% bip unweighted\n1 1\n2 1\n", "L1 L2 R1 / L1~R1 L2~R1"],
  ])("reads %s", async (_, text, expected) => expect(await describeGraph(text)).toBe(expected));

  test("counts loops and duplicates", async () => {
    expect(await readGraph("1 1")).toMatchObject({ vertexCount: 1, edgeCount: 0, loopsDropped: 1 });
    expect(await readGraph("1 2\n2 1\n1 2\n")).toMatchObject({ edgeCount: 1, duplicatesMerged: 2 });
  });

  test("the fast path and the general one agree with splitting each line", async () => {
    const id = fc.oneof(
      fc.nat(30),
      fc.nat(2 ** 31 - 1),
      fc.constantFrom("00", "01", "4294967297", "1x", "x", "é", "a-name-of-some-length"),
    );
    const row = fc.tuple(
      id,
      fc.constantFrom(" ", "  "),
      id,
      fc.constantFrom("", " ", " 3"),
      fc.constantFrom("\n", "\r\n", "\r", "\n\n"),
    );
    const property = fc.asyncProperty(
      fc.array(row, { minLength: 1, maxLength: 60, size: "max" }),
      async (rows) => {
        const graph = await readGraph(rows.flat().join("").trimEnd(), { format: "edgelist", header: false });
        const pairs = rows.map(([u, , v]) => [`${u}`, `${v}`]);
        expect(getNames(graph)).toEqual([...new Set(pairs.flat())]);
        expect(getEdges(graph)).toEqual(
          [...new Set(pairs.filter(([u, v]) => u !== v).map((pair) => pair.sort().join("~")))].sort(),
        );
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 300 });
  });

  test.each([
    ["# n=3\r\n0 1\r\n1 2\r\n\r\n0 2\r\n1 3\r\n0 1\r\n", /line 6: the vertex "3"/],
    ["1 2\n2 3\n3 4\n4\n5 6\n", /line 4: an edge needs two/],
    ["% sym unweighted\n% 3 3 3\n1 2\n2 3\n", /ends after 2 edges/],
    ["# Nodes: 3 Edges: 3\n1 2\n", /ends after 1 edges/],
    ["(1, 2)\n(2, 3)\n", /one column/],
    ["1 2\n2 NA\n3 NA\n", /missing value/],
    ["# only a comment\n", /no edges/],
    [" \n", /empty/],
    [Buffer.from("José Ann\n", "latin1"), /UTF-8/],
    [Buffer.from("\ufeff1 2\n", "utf16le"), /UTF-16/],
  ])("refuses %j", (text, pattern) => expectRefusal(readGraph(text), pattern));
});

describe("CSV", () => {
  const rows = [
    ["José", "Ann Lee"],
    ["Ann Lee", 'J "Q", Smith'],
    ["#tag", "José"],
  ];
  const expected = ["#tag~José", 'Ann Lee~J "Q", Smith', "Ann Lee~José"];

  test("gives one graph however it was saved", async () => {
    const style = fc.record({
      separator: fc.constantFrom(",", ";", "\t", "|", ", "),
      end: fc.constantFrom("\n", "\r\n", "\r"),
      mark: fc.constantFrom("", "\ufeff"),
      title: fc.constantFrom([], [["Friends"]], [["Friends", "", ""], [], ["Exported", "2020"]]),
      header: fc.constantFrom(
        ["Source", "Target", "Weight"],
        ["SOURCE", "target", "w"],
        ["From", "To", "Notes"],
      ),
      order: fc.shuffledSubarray([0, 1, 2], { minLength: 3 }),
      blank: fc.constantFrom([], [[]], [["", "", ""]]),
      quoteAll: fc.boolean(),
      fileName: fc.constantFrom("a.csv", "a.TSV", "a.txt"),
    });
    const property = fc.asyncProperty(style, async (s) => {
      const formatCell = (text) =>
        s.quoteAll || /[",]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
      const body = [s.header, ...rows.map((row) => [...row, "1,5"])].map((row) => s.order.map((i) => row[i]));
      const table = [...s.title, ...body.flatMap((row) => [row, ...s.blank])];
      const text = s.mark + table.map((row) => row.map(formatCell).join(s.separator)).join(s.end);
      const graph = await readGraph(text, { fileName: s.fileName, edgeWeights: s.header[2] });
      expect(getEdges(graph)).toEqual(expected);
      expect(Array.from(graph.weights, ([, value]) => value)).toEqual([1.5, 1.5, 1.5]);
    });
    await fc.assert(property, { seed: 1, numRuns: 500 });
  });

  test.each([
    ["a first row that recurs", "a,b\nb,c\nc,a\n", "a b c / a~b a~c b~c"],
    ["any heading over numbers", "cat,dog\n5,7\n", "5 7 / 5~7"],
    ["any heading over a column of numbers", "who,whom,times\na,b,3\n", "a b / a~b"],
    ["the index column of pandas", ",source,target\n0,a,b\n", "a b / a~b"],
    ["a column that pandas turned into floats", "source,target\n1,2.0\n2,3.0\n", "1 2 3 / 1~2 2~3"],
    ["the row numbers of R", '"from","to"\n"1",5,6\n"2",6,7\n', "5 6 7 / 5~6 6~7"],
    ["a repeated header", "from,to\na,b\nfrom,to\nb,c\n", "a b c / a~b b~c"],
    ["Excel's separator line", "sep=;\nSource;Target\na,1;b\n", "a,1 b / a,1~b"],
    ["a line break in a name", 'from,to\n"a\r\nb",c\n', "a\nb c / a\nb~c"],
    ["a quote inside a name", 'from,to\n5" disk,c\n', '5" disk c / 5" disk~c'],
    ["names that look the same", "from,to\né,a b\ne\u0301,c\na\u00a0b,c\n", "é a b c / a b~c a b~é c~é"],
  ])("reads %s", async (_, text, expected) => expect(await describeGraph(text, csv)).toBe(expected));

  test.each([
    ['from,to\n"a\nb",c\nd,\n', /line 4: an edge needs two/],
    ['from,to\na,b\n"c,d\ne,f\n', /line 3: a quote is never closed/],
    ["from,to\n1,2\n#2,3\n", /line 3: .* a name or a comment/],
    ["from,to\nSmith, J,Bob\n", /line 2: .*needs quotes/],
    ["from,to\n", /no edges/],
  ])("refuses %j", (text, pattern) => expectRefusal(readGraph(text, csv), pattern));
});

describe("an ambiguous file names the flag, and the flag settles it", () => {
  test.each([
    ["4 2\n1 2\n2 3\n", {}, /--header or --no-header/, { header: true }, "1 2 3 4 / 1~2 2~3"],
    ["4 2\n0 1\n1 3\n", {}, /--header/, { header: true }, "0 1 2 3 / 0~1 1~3"],
    ["4 2\n1 2\n2 3\n", {}, /--no-header/, { header: false }, "1 2 3 4 / 1~2 2~3 2~4"],
    ["4\t1\n1\t2\n", {}, /--header/, { header: true }, "1 2 3 4 / 1~2"],
    ["a b\t5\nb c\t7\n", {}, /--separator/, { separator: "space" }, "a b c / a~b b~c"],
    ["3 3 1\n1 2 5\n", {}, /--header/, { header: true }, "1 2 3 / 1~2"],
    ["3\n1 2\n", {}, /--header/, { header: true }, "1 2 3 / 1~2"],
    ["My graph\n1 2\n", {}, /--header/, { header: true }, "1 2 / 1~2"],
    ["ann,bob\ncy,di\n", csv, /--header or --no-header/, { header: true }, "cy di / cy~di"],
    ["word,next\ncat,word\n", csv, /--header/, { header: true }, "cat word / cat~word"],
    ["ann,bob\ncy,di\n", csv, /--no-header/, { header: false }, "ann bob cy di / ann~bob cy~di"],
    [
      "a b,c d\nc d,e f\n",
      {},
      /--separator comma/,
      { separator: "comma", header: false },
      "a b c d e f / a b~c d c d~e f",
    ],
  ])("%j", async (text, options, pattern, flag, expected) => {
    await expectRefusal(readGraph(text, options), pattern);
    expect(await describeGraph(text, { ...options, ...flag })).toBe(expected);
  });

  test("a first line that cannot be `n m` is an edge", async () => {
    expect(await describeGraph("3 2\n1 2\n2 4\n")).toBe("1 2 3 4 / 1~2 2~3 2~4");
    expect(await describeGraph("3 2\n0 1\n1 3\n")).toBe("0 1 2 3 / 0~1 1~3 2~3");
    expect(await describeGraph("3 2\n1 2\n")).toBe("1 2 3 / 1~2 2~3");
  });
});

test("a spreadsheet's names that differ only in letter case are refused, unless they are to be taken as written", async () => {
  const sheet = "Source,Target\nÉva,bob\nbob,cy\ncy,éva\n";
  await expect(readGraph(sheet)).rejects.toThrow(
    /"Éva" and "éva" differ only in letter case.*--names-from id/,
  );
  expect((await readGraph(sheet, { namesFrom: "id" })).names).toEqual(["Éva", "bob", "cy", "éva"]);
  // A program's list may well use both cases in its ids.
  expect((await readGraph("aB Ab\nAb ab\n")).vertexCount).toBe(3);
});
