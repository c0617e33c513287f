import { execFileSync } from "node:child_process";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { count, isGeneratorSpec, matching, readGraph } from "../../src/index.ts";
import { formatCommand, escapeFileName } from "../../src/web/command.ts";
import { formatFullereneEdges } from "../../src/web/fullerene.ts";
import { formatFragment, parseFragment } from "../../src/web/address.ts";
import { DEFAULTS } from "../../src/web/settings.ts";

test("settings survive the address, whatever their text", async () => {
  const anyText = fc.string({
    unit: fc.oneof(fc.constantFrom(..."&=#%+:, ?"), fc.string({ unit: "grapheme", maxLength: 1 })),
  });
  await fc.assert(
    fc.property(fc.record({ graph: anyText, lambda: anyText, seed: anyText, samples: anyText }), (own) => {
      const settings = { ...DEFAULTS, ...own };
      const address = {
        settings,
        pausedAt: {
          sweeps: 7.0625,
          schedule: [
            [0, 3],
            [2.5, 1e-7],
          ],
        },
      };
      expect(parseFragment(new URL(formatFragment(address), "http://localhost/").hash)).toEqual(address);
    }),
    { seed: 1 },
  );
});

test("an address with choices that the page does not offer falls back to ones that it does", () => {
  expect(parseFragment("#model=constructor&view=polymers&speed=-1&other=1&paused=-1")).toEqual({
    settings: DEFAULTS,
  });
});

test
  .skipIf(process.platform === "win32")
  .each(["a b.txt", 'it\'s $HOME `x` "y";*', "-x.txt", "grid:4x4", "~", "a\nb"])(
  "a shell passes the file %j to the command as one file name",
  (name) => {
    const graph = escapeFileName(name);
    const line = formatCommand("count", { ...DEFAULTS, graph }).replace("spinlane", "printf '%s\\0'");
    const words = execFileSync("sh", ["-c", line], { encoding: "utf8" }).split("\0");
    expect(words).toEqual(["count", "hardcore", graph, "--lambda", DEFAULTS.lambda, "--seed", "1", ""]);
    expect(graph.startsWith("-") || isGeneratorSpec(graph)).toBe(false);
  },
);

test("the page's C60 has the molecule's 12,500 Kekulé structures", async () => {
  const { polynomial } = await count(matching(await readGraph(formatFullereneEdges())), { polynomial: true });
  expect([polynomial[1], polynomial[30]]).toEqual(["90", "12500"]);
});
