import { expect, test } from "vitest";
import { grid, hardcore, matching, readSitePairs } from "../../src/index.ts";

const model = hardcore(grid(3, 3));

test.each([
  "0 1\n2 8\n",
  "0\t1\r\n\r\n2\t8",
  "\ufeffMy pairs\n\nu,v\n0,1\n2,8\n,\n",
  "# comment\n0 1 # near\n2.0 8.0\n",
  '"Site A";"Site B"\n"0";"1"\n"2";"8"\n',
  ",source,target\n0,0,1\n1,2,8\n",
])("reads %j", async (text) => {
  expect(await readSitePairs(text, model)).toEqual([
    ["0", "1"],
    ["2", "8"],
  ]);
});

test("reads two edges from each row for a matching", async () => {
  const edges = matching(grid(3, 3));
  expect(await readSitePairs("0 1 8 5", edges)).toEqual([
    [
      ["0", "1"],
      ["8", "5"],
    ],
  ]);
  await expect(readSitePairs("0 1 0 8", edges)).rejects.toThrow('the graph has no edge "0,8"');
});

test.each([
  ["", "the file"],
  ["90 91\n0 1", 'no vertex "90"'],
  ["x 1\n0 1", 'no vertex "x"'],
  ["0 1\n2\n", "line 2"],
  ["0 1 2\n", "a row must be two vertices"],
])("refuses %j", (text, message) => expect(readSitePairs(text, model)).rejects.toThrow(message));
