import { expect, test } from "vitest";
import { InputError } from "../../src/index.ts";
import { Job } from "../../src/engine/job.ts";
import { mapBlocks } from "../../src/engine/map-blocks.ts";
import { PooledWorker } from "../../src/engine/pool.ts";

test("blocks are taken only as fast as their results are consumed", async () => {
  let takenCount = 0;
  const blocks = { next: () => ({ done: false, value: takenCount++ }) };
  const program = { name: "square", open: () => (block) => block * block };
  const results = mapBlocks(new Job({ workers: 1 }), program, null, blocks, 0);
  for (const expected of [0, 1, 4]) expect((await results.next()).value).toBe(expected);
  await new Promise((resolve) => setTimeout(resolve, 20));
  expect(takenCount).toBeLessThanOrEqual(4);
  await results.return();
});

test("an error from a worker keeps its class and its code", async () => {
  const worker = PooledWorker.acquire(
    { name: "task generateGraph" },
    { input: ["gnp:n=-1,d=1"], options: {} },
    {},
  );
  const error = await worker.runBlock(0).catch((error) => error);
  worker.release();
  expect(error).toBeInstanceOf(InputError);
  expect(error.code).toBe("INVALID_INPUT");
});
