// The page's state, and the values derived from it. Views only read it; actions.ts, live.ts and runs.ts write it.
//
// Whatever a worker returns is stored with the key of the settings that produced it. A derived value exposes it only
// while that key is current, or else flags it as stale, so no view can show it under other settings.
import { computed, signal, type ReadonlySignal, type Signal } from "@preact/signals-core";
import type { Progress } from "spinlane";
import type { Position } from "./address.ts";
import { TASKS, type Task } from "./command.ts";
import type { OpenedFile, Source } from "./files.ts";
import { formatFullereneEdges, isFullerene } from "./fullerene.ts";
import { findInvalidField, type Problem } from "./problems.ts";
import {
  createKey,
  DEFAULTS,
  DIGEST_SETTINGS,
  getChainKey,
  getGraphKey,
  getModelKey,
  listModelSettings,
  listViewSettings,
  type FileSetting,
  type Settings,
} from "./settings.ts";
import type { Speeds } from "./worker/benchmark.ts";
import type { ExactValues } from "./worker/exact.ts";
import type { Frame, LoadedGraph } from "./worker/live-model.ts";
import type { TaskResult } from "./worker/tasks.ts";

export interface Keyed<T> {
  key: string;
  value: T;
}

export type RunName = Task | "race";

/** The state of a card that runs something. */
export interface RunState<Result> {
  isRunning?: boolean;
  wasCancelled?: boolean;
  progress?: Progress;
  problem?: Keyed<Problem>;
  /** The last result, which outlives a later run that fails or is cancelled. */
  result?: { settings: Settings; value: Result };
}

export const state = {
  settings: signal(DEFAULTS),
  /** By digest. */
  files: signal<Record<string, OpenedFile>>({}),
  isOpeningFile: signal(false),
  isDarkTheme: signal(false),

  isPlaying: signal(true),
  /** A new `index` restarts the chain, which then runs to `replay`. */
  start: signal<{ index: number; replay?: Position }>({ index: 0 }),
  /** The number of times that Step has been pressed. */
  stepCount: signal(0),
  graph: signal<Keyed<LoadedGraph>>(),
  graphProblem: signal<Keyed<Problem>>(),
  frame: signal<Keyed<Frame>>(),
  chainProblem: signal<Keyed<Problem>>(),
  exactValues: signal<Keyed<ExactValues>>(),

  runs: {
    sample: signal<RunState<TaskResult>>({}),
    estimate: signal<RunState<TaskResult>>({}),
    count: signal<RunState<TaskResult>>({}),
    race: signal<RunState<Speeds>>({}),
  },
  /** The task whose result the picture shows in place of the chain. */
  displayedTask: signal<Task>(),
  /** The site that is highlighted in both the picture and the table of marginals. */
  highlight: signal<{ site: number; origin: "picture" | "table" }>(),
};

export const graphKey = computed(() => getGraphKey(state.settings.value));
export const modelKey = computed(() => getModelKey(state.settings.value));
export const chainKey = computed(() => `${getChainKey(state.settings.value)} ${state.start.value.index}`);
/** The chain, with the current value of its control parameter. */
export const tunedChainKey = computed(() => chainKey.value + modelKey.value);

/** The key of the settings that fix a run's result. */
export function getResultKey(name: RunName, settings: Settings): string {
  return name === "race"
    ? createKey(settings, ["model", ...listModelSettings(settings)])
    : getModelKey(settings) + settings[TASKS[name].option];
}

/** A failure also depends on the budget. */
export const getFailureKey = (name: RunName, settings: Settings): string =>
  `${getResultKey(name, settings)} ${settings.budget}`;

const selectCurrent = <T>(
  stored: Signal<Keyed<T> | undefined>,
  key: ReadonlySignal<string>,
): ReadonlySignal<T | undefined> =>
  computed(() => (stored.value?.key === key.value ? stored.value.value : undefined));

export const currentGraph = selectCurrent(state.graph, graphKey);
export const currentFrame = selectCurrent(state.frame, chainKey);
export const currentExactValues = selectCurrent(state.exactValues, modelKey);
export const graphProblem = selectCurrent(state.graphProblem, graphKey);
export const chainProblem = selectCurrent(state.chainProblem, tunedChainKey);

export const FULLERENE: OpenedFile = { content: new Blob([formatFullereneEdges()]), preview: "" };

export function getFile(name: FileSetting): OpenedFile | undefined {
  const settings = state.settings.value;
  if (name === "graph" && isFullerene(settings)) return FULLERENE;
  const digest = settings[DIGEST_SETTINGS[name]];
  return Object.hasOwn(state.files.value, digest) ? state.files.value[digest] : undefined;
}

export const currentSource = computed((): Source => {
  const names = Object.keys(DIGEST_SETTINGS) as FileSetting[];
  return {
    settings: state.settings.value,
    files: Object.fromEntries(names.map((name) => [name, getFile(name)?.content])),
  };
});

/** An invalid field among those that define the graph and the model. */
export const fieldProblem = computed(() => {
  const settings = state.settings.value;
  return findInvalidField(settings, [
    "seed",
    "index",
    ...listModelSettings(settings),
    ...listViewSettings(settings),
  ]);
});

/** The current result that the picture shows, if any. */
export const displayedResult = computed(() => {
  const task = state.displayedTask.value;
  const result = task && state.runs[task].value.result;
  return result && getModelKey(result.settings) === modelKey.value ? result.value : undefined;
});

export const displayedMarginals = computed(() => displayedResult.value?.marginals);

/** Why the picture is not running. */
export const liveProblem = computed(
  () => fieldProblem.value ?? graphProblem.value ?? (displayedResult.value ? undefined : chainProblem.value),
);

/** An invalid field of the card, or the failure of its last run with the current settings. */
export function getRunProblem(name: RunName): Problem | undefined {
  const settings = state.settings.value;
  const { problem } = state.runs[name].value;
  if (problem?.key === getFailureKey(name, settings)) return problem.value;
  return name === "race" ? undefined : findInvalidField(settings, [TASKS[name].option, "budget"]);
}
