// Runs Sample, Estimate, Count and the race, each in its own worker, and stores the outcome with its settings.
import { batch, type Signal } from "@preact/signals-core";
import { proxy } from "comlink";
import type { Progress } from "spinlane";
import { displayResult, waitForFiles } from "./actions.ts";
import { TASKS } from "./command.ts";
import { describeError, findInvalidField } from "./problems.ts";
import { getModelKey, listModelSettings } from "./settings.ts";
import { currentSource, getFailureKey, modelKey, state, type RunName, type RunState } from "./state.ts";
import { wasCancelled, WorkerClient } from "./worker-client.ts";
import type { Speeds } from "./worker/benchmark.ts";

const clients = Object.fromEntries(Object.keys(state.runs).map((name) => [name, new WorkerClient()]));

function updateRun(name: RunName, changes: RunState<unknown>): void {
  const run: Signal<RunState<unknown>> = state.runs[name];
  run.value = { ...run.value, ...changes };
}

async function executeRun(name: RunName): Promise<void> {
  const client = clients[name];
  // As a call of the client, so that cancelling also ends this wait.
  await client.call(waitForFiles);
  const source = currentSource.value;
  const { settings } = source;
  const key = getFailureKey(name, settings);
  const fields = name === "race" ? [] : ["seed", "index", TASKS[name].option, "budget"];
  const invalid = findInvalidField(settings, [...listModelSettings(settings), ...fields]);
  if (invalid) return updateRun(name, { problem: { key, value: invalid } });
  try {
    if (name === "race") {
      const onSpeeds = (value: Speeds): void => updateRun(name, { result: { settings, value } });
      return onSpeeds(await client.call((remote) => remote.runBenchmark(settings)));
    }
    const onProgress = proxy((progress: Progress) => updateRun(name, { progress }));
    const value = await client.call((remote) => remote.runTask(name, source, onProgress));
    batch(() => {
      updateRun(name, { result: { settings, value } });
      if (value.overlay && getModelKey(settings) === modelKey.value) displayResult(name);
    });
  } catch (error) {
    if (wasCancelled(error)) throw error;
    updateRun(name, { problem: { key, value: describeError(error, settings) } });
  }
}

export async function startRun(name: RunName): Promise<void> {
  if (state.runs[name].value.isRunning) return;
  updateRun(name, { isRunning: true, wasCancelled: false, progress: undefined, problem: undefined });
  const isCancelled = await executeRun(name).then(() => false, wasCancelled);
  updateRun(name, { isRunning: false, wasCancelled: isCancelled });
}

export const cancelRun = (name: RunName): void => clients[name].stop();
