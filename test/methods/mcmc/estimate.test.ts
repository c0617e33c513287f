// Which run is reported. The fugacity of independent sites changes at a chosen sweep, so the mean shows what was measured.
import { expect, test } from "vitest";
import { Job } from "../../../src/engine/job.ts";
import { hardcore } from "../../../src/index.ts";
import { createChainMethod } from "../../../src/methods/mcmc/chain-method.ts";
import { glauberDynamics } from "../../../src/methods/mcmc/glauber.ts";
import { DIRECT_REQUEST } from "../../../src/methods/method.ts";
import { createGraph } from "../../support/reference.ts";
import { expectWithin } from "../../support/statistics.ts";

const graph = createGraph(2000, []);

function estimateWithChange(changeSweep) {
  const type = {
    ...glauberDynamics,
    openDynamics(...parameters) {
      const dynamics = glauberDynamics.openDynamics(...parameters);
      let elapsedSweeps = 0;
      function runSweeps(sweepCount) {
        if (elapsedSweeps >= changeSweep) dynamics.setModel(hardcore(graph, { lambda: 3 }));
        dynamics.runSweeps(sweepCount);
        elapsedSweeps += sweepCount;
      }
      return { ...dynamics, runSweeps };
    },
  };
  const method = createChainMethod(type, () => ({ settings: { scan: "sweep" } }));
  return method.estimate(
    hardcore(graph),
    { ...DIRECT_REQUEST, marginals: false },
    new Job({ seed: 1, workers: 1 }),
  );
}

test("no draw of the pilot is reported", async () => {
  const { mean, details } = await estimateWithChange(Infinity);
  expectWithin(mean, 1000, 0.2);
  const changed = await estimateWithChange(details.burnIn);
  expectWithin(changed.mean, 1500, 0.2);
  expect(changed.details.burnIn).toBe(details.burnIn);
});

test("a production run that fails the check is discarded, and the pilot resumes", async () => {
  const { details } = await estimateWithChange(Infinity);
  const changed = await estimateWithChange(details.burnIn + details.sweeps / 2);
  expectWithin(changed.mean, 1500, 0.2);
});
