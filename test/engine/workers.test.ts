// Each case is a user's script on the built package, in a process of its own.
import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";

const PRELUDE = `
  import { count, createChain, estimate, gnp, grid, hardcore, sample } from "spinlane";
  const workers = new Set();
  let started = 0;
  process.on("worker", (worker) => (started++, workers.add(worker), worker.on("exit", () => workers.delete(worker))));
  const model = hardcore(gnp(300, { meanDegree: 4, seed: 1 }), { lambda: 0.4 });
  const endless = (options) => sample(model, { samples: 1e9, workers: 2, ...options });
  const total = async (run) => { let sum = 0; for await (const { statistic } of run) sum += statistic; return sum; };
  const say = (value) => console.log(JSON.stringify(value));
`;

/** What the script says. It must end by itself. */
function runScript(body, launcher = []) {
  const flags = ["--expose-gc", "--input-type=module", "--eval", PRELUDE + body];
  const [program, ...args] = [...launcher, process.execPath, ...flags];
  const { status, stdout, stderr } = spawnSync(program, args, {
    encoding: "utf8",
    timeout: 150_000,
  });
  expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
  return JSON.parse(stdout);
}

test("a script exits by itself after a finished, a broken-off, an abandoned and a cancelled run", () => {
  const output = runScript(`
    await total(sample(model, { samples: 2000, workers: 2 }));
    for await (const draw of endless()) break;
    await endless()[Symbol.asyncIterator]().next();
    say([await total(endless({ signal: AbortSignal.timeout(300) })).catch((error) => error.name), started >= 2]);
  `);
  expect(output).toEqual(["TimeoutError", true]);
});

test("a worker that dies, busy or idle, gives an error or is replaced, and later runs are unharmed", () => {
  const { failure, before, after } = runScript(`
    const quick = () => total(sample(model, { samples: 2000, workers: 2, seed: 1 }));
    const before = await quick();
    for (const worker of [...workers]) (worker.ref(), await worker.terminate());
    const after = [await quick()];
    let failure;
    try {
      let killing;
      for await (const draw of endless()) killing ??= [...workers][0].terminate();
    } catch (error) {
      failure = error.message;
    }
    say({ failure, before, after: [...after, await quick()] });
  `);
  expect(failure).toMatch(/^a worker thread died/);
  expect(after).toEqual([before, before]);
});

test("concurrent calls give what they give alone, and a later, larger run leaves a result unchanged", () => {
  const { alone, together, early } = runScript(`
    const ask = async (seed) => (await estimate(model, { marginals: true, error: 0.1, seed, workers: 1 + (seed % 2) })).marginals.values;
    const first = await ask(0);
    const alone = [[...first], [...(await ask(1))], [...(await ask(2))], [...(await ask(3))]];
    const together = (await Promise.all([0, 1, 2, 3].map(ask))).map((values) => [...values]);
    await total(sample(hardcore(grid(300, 300)), { sweeps: 1, samples: 128 }));
    say({ alone, together, early: [...first] });
  `);
  expect(together).toEqual(alone);
  expect(early).toEqual(alone[0]);
  expect(alone[1]).not.toEqual(alone[0]);
});

test("ten thousand calls leak neither memory nor workers", () => {
  const { growth, started, left } = runScript(`
    const small = () => hardcore(grid(3, 4));
    const calls = [
      () => count(small()),
      () => estimate(small(), { marginals: true }),
      () => createChain(small()).sweep(),
      () => total(sample(small(), { samples: 3 })),
      () => total(sample(small(), { samples: 256, sweeps: 1, workers: 2 })),
    ];
    const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
    async function memoryAfter(times) {
      for (let call = 0; call < times; call++) await calls[call % calls.length]();
      for (let pass = 0; pass < 3; pass++) (gc(), await pause(20));
      const { heapUsed, external } = process.memoryUsage();
      return heapUsed + external;
    }
    const warm = await memoryAfter(2000);
    const growth = (await memoryAfter(10000)) - warm;
    for (let wait = 0; wait < 300 && workers.size > 0; wait++) await pause(100);
    say({ growth, started, left: workers.size });
  `);
  // A leak of one small graph a call, some 500 bytes, would be over twice this.
  expect(growth).toBeLessThan(2e6);
  expect(started).toBeGreaterThan(0);
  expect(started).toBeLessThan(10);
  expect(left).toBe(0);
});

test.runIf(process.platform === "linux").each([2_000_000, 8_388_608])(
  "the library runs workers and many chains under ulimit -v %i",
  (kibibytes) => {
    const body = `
      const sum = await total(sample(model, { samples: 2000, workers: 8, seed: 1 }));
      say([sum, Array.from({ length: 12 }, () => createChain(model)).length]);
    `;
    const launcher = ["bash", "-c", `ulimit -v ${kibibytes}; exec "$@"`, "bash"];
    expect(runScript(body, launcher)).toEqual(runScript(body));
  },
);
