// Checks the built library on the files of write-graphs.py. Run by .ci/steps/formats.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { degreeSequence, readGraph } from "spinlane";

const expected = Object.entries(JSON.parse(readFileSync(process.argv[2], "utf8")));
assert.ok(expected.length > 0);
for (const [path, degrees] of expected)
  for (const fileName of [path, "standard input"]) {
    const graph = await readGraph(readFileSync(path), { fileName }).catch((cause) =>
      assert.fail(`${path}: ${cause}`),
    );
    assert.deepEqual([...degreeSequence(graph).toSorted()], degrees, `${path} was misread as ${fileName}`);
  }
