// Keeps the live model's workers in step with the state, and stores their frames.
import { computed, effect, untracked } from "@preact/signals-core";
import { describeError } from "./problems.ts";
import {
  chainKey,
  chainProblem,
  currentFrame,
  currentGraph,
  currentSource,
  displayedResult,
  fieldProblem,
  graphKey,
  graphProblem,
  modelKey,
  state,
  tunedChainKey,
} from "./state.ts";
import type { RenderStyle } from "./shades.ts";
import { wasCancelled, WorkerClient } from "./worker-client.ts";
import type { FrameRequest } from "./worker/live-model.ts";

/** After a pause or a hidden tab, a frame advances by at most this time. */
const MAX_FRAME_SECONDS = 0.1;
/** Exact values are computed once the model has been unchanged for this long, and only on graphs up to this size. */
const DEBOUNCE_MS = 200;
const MAX_EXACT_EDGES = 20_000;

const client = new WorkerClient();
const solver = new WorkerClient();

/** The key of the graph that `client` should hold, or undefined if the graph cannot be built. */
const requiredGraphKey = computed(() =>
  graphProblem.value || ["seed", "index"].includes(fieldProblem.value?.field ?? "")
    ? undefined
    : graphKey.value,
);

function loadGraph(key: string): void {
  const source = currentSource.value;
  client
    .call((remote) => remote.openGraph(source))
    .then(
      (value) => (state.graph.value = { key, value }),
      (error) => {
        if (!wasCancelled(error))
          state.graphProblem.value = { key, value: describeError(error, source.settings, "graph") };
      },
    );
}

const exactValuesKey = computed(() => {
  const isSmall = (currentGraph.value?.info.edges ?? Infinity) <= MAX_EXACT_EDGES;
  return isSmall && !fieldProblem.value && state.settings.value.view !== "bounds"
    ? modelKey.value
    : undefined;
});

/** Returns a function that cancels the computation. */
function scheduleExactValues(key: string): () => void {
  let isSolving = false;
  const timer = setTimeout(async () => {
    isSolving = true;
    // They are optional, and the chain reports an invalid model.
    const value = await solver
      .call((remote) => remote.computeExactValues(currentSource.value))
      .catch(() => {});
    isSolving = false;
    if (value) state.exactValues.value = { key, value };
  }, DEBOUNCE_MS);
  return () => {
    clearTimeout(timer);
    if (isSolving) solver.stop();
  };
}

async function requestFrame(request: FrameRequest): Promise<void> {
  const failureKey = tunedChainKey.value;
  try {
    const value = await client.call((remote) => remote.renderFrame(request));
    state.frame.value = { key: request.chainKey, value };
  } catch (error) {
    if (!wasCancelled(error))
      state.chainProblem.value = { key: failureKey, value: describeError(error, request.settings) };
  }
}

async function runFrameLoop(getRenderStyle: () => RenderStyle): Promise<never> {
  let lastTime = 0;
  let stepCount = 0;
  let lastInputs: unknown[] = [];
  for (;;) {
    const now = await new Promise(requestAnimationFrame);
    const seconds = Math.min(MAX_FRAME_SECONDS, (now - lastTime) / 1000);
    lastTime = now;
    const overlay = displayedResult.value?.overlay;
    // The race needs the processor to itself.
    const isBlocked =
      fieldProblem.value || (chainProblem.value && !overlay) || state.runs.race.value.isRunning;
    if (isBlocked || !currentGraph.value) continue;
    const settings = state.settings.value;
    const isPlaying = state.isPlaying.value;
    const style = getRenderStyle();
    const inputs = [tunedChainKey.value, currentGraph.value, overlay, isPlaying, style.css, style.side];
    const isStep = stepCount < state.stepCount.value;
    const isOutdated = inputs.some((input, i) => input !== lastInputs[i]) || currentFrame.value?.isReplaying;
    if (!isPlaying && !isStep && !isOutdated) continue;
    lastInputs = inputs;
    if (isStep) stepCount++;
    await requestFrame({
      chainKey: chainKey.value,
      settings,
      replay: state.start.value.replay,
      sweeps: isPlaying ? seconds * Number(settings.speed) : Number(isStep),
      isPlaying,
      style,
      overlay,
    });
  }
}

export function startLiveModel(getRenderStyle: () => RenderStyle): void {
  effect(() => {
    const key = requiredGraphKey.value;
    if (key === undefined) return undefined;
    untracked(() => loadGraph(key));
    return () => {
      client.stop();
      state.graph.value = undefined;
    };
  });
  effect(() => (exactValuesKey.value === undefined ? undefined : scheduleExactValues(exactValuesKey.value)));
  void runFrameLoop(getRenderStyle);
}
