// A user's program. .ci/steps/package compiles it strictly against the installed package, and runs it.
import { count, grid, hardcore, InputError, sample, type CountResult } from "spinlane";
import { drawChart, readGraphFile } from "spinlane/node";

// @ts-expect-error The kernels' own types must not leak into a user's program.
export type Leak = i32;

export function misuse(): unknown {
  // @ts-expect-error `method` is a union of the task's own methods.
  void count(hardcore(grid(2, 2), { weights: [1, 2, 3, 4] }), { method: "cftp" });
  // @ts-expect-error The types are real ones, not `any`.
  return hardcore(grid(2, 2), { lambda: "1" });
}

export async function readSparseSample(): Promise<Int32Array | undefined> {
  for await (const { sites } of sample(hardcore(grid(2, 2)), { form: "sparse" })) return sites;
}

function expectEqual(actual: unknown, expected: unknown): void {
  if (actual !== expected) throw new Error(`expected ${expected}, got ${actual}`);
}

// OEIS A006506, and the Lucas number L(3) for the triangle.
const result: CountResult = await count(hardcore(grid(4, 4)));
expectEqual(result.count, "1234");
expectEqual((await count(hardcore(await readGraphFile("triangle.txt")))).count, "4");
expectEqual(await readGraphFile("absent.txt").catch((error) => error instanceof InputError), true);

let sites = 0;
for await (const { spins } of sample(hardcore(grid(4, 4)), { samples: 1024, sweeps: 5, workers: 2 }))
  sites += spins.length;
expectEqual(sites, 16 * 1024);

const series = [{ label: "a", points: [{ x: 1, y: 2 }] }];
const chart = await drawChart({ title: "A chart", x: { label: "x" }, y: { label: "y" }, series });
expectEqual(chart.includes("<svg"), true);
