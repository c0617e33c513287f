// Everything that the page asks of the library runs in workers made from this file.
import { expose } from "comlink";
import { runBenchmark } from "./benchmark.ts";
import { computeExactValues } from "./exact.ts";
import { openGraph, renderFrame } from "./live-model.ts";
import { runTask } from "./tasks.ts";

const api = { openGraph, renderFrame, runTask, computeExactValues, runBenchmark };

export type WorkerApi = typeof api;

expose(api);
