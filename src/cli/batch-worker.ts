// The entry point of a worker thread that runs chunks of a batch.
import { servePrograms } from "../internal.ts";
import { createBatchProgram } from "./batch.ts";
import { createCountTask } from "./commands/count.ts";
import { createEstimateTask } from "./commands/estimate.ts";
import { createInfoTask } from "./commands/info.ts";

const TASKS = { info: createInfoTask, count: createCountTask, estimate: createEstimateTask };

servePrograms([createBatchProgram(({ command, model, flags }) => TASKS[command!](model!, flags as never))]);
