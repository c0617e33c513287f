// The entry point of a worker thread.
import { localTimesProgram } from "./analysis/mixing/local.ts";
import { meetingProgram } from "./analysis/mixing/meeting.ts";
import { separationProgram } from "./analysis/mixing/separation.ts";
import { scanProgram } from "./analysis/scan/rows.ts";
import { createStreamProgram, createTaskProgram } from "./engine/run-in-worker.ts";
import { servePrograms } from "./engine/service.ts";
import { analyze, count, countSubsets, estimate, fit, mixing, sample } from "./index.ts";
import { METHODS } from "./methods/registry.ts";
import { subsetCountProgram } from "./structure/subsets/count.ts";
import { LOAD_TASKS } from "./tasks/load-graph.ts";

servePrograms([
  ...METHODS.flatMap(({ programs }) => programs),
  subsetCountProgram,
  localTimesProgram,
  meetingProgram,
  separationProgram,
  scanProgram,
  // What a page's main thread hands over whole.
  createStreamProgram("sample", sample),
  ...Object.entries({ analyze, count, countSubsets, estimate, fit, mixing, ...LOAD_TASKS }).map(
    ([name, task]) => createTaskProgram(name, task),
  ),
]);
