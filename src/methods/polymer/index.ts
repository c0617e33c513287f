// The methods `polymer` and `polymer-enumerate`: see docs/polymers.md.
import type { Job } from "../../engine/job.ts";
import type { Model, PottsModel } from "../../models/model.ts";
import type { Method, Request } from "../method.ts";
import { countByPolymers, countProgram } from "./count.ts";
import type { Prepare } from "./dynamics.ts";
import { estimateByPolymers, estimateProgram } from "./estimate.ts";
import { prepareEnumerated } from "./prepare-enumerated.ts";
import { prepareGrown } from "./prepare-grown.ts";
import { sampleByPolymers, sampleProgram } from "./sample.ts";
import { screenModel } from "./screen.ts";

/** The search for weak cuts and the phase check cost about this for each vertex and edge. */
const CHECK_WORK = 2000;

function createPolymerMethod(name: string, prepare: Prepare): Method {
  return {
    name,
    // Every colour must be as good a ground state as any other.
    requiredCapabilities: ["ferromagnetic", "colour-symmetric"],
    programs: [sampleProgram, estimateProgram, countProgram],
    byComponent: true,
    // Where it applies, its default run is far more precise than that of a chain on all the vertices.
    premium: 4,
    sample: withCheckReservation((...parameters) => sampleByPolymers(prepare, ...parameters)),
    estimate: withCheckReservation((...parameters) => estimateByPolymers(prepare, ...parameters)),
  };
}

/** Reserves the work of the checks that every task begins with. */
function withCheckReservation<R extends Request, Result>(
  runTask: (model: PottsModel, request: R, job: Job) => Promise<Result>,
): (model: Model, request: R, job: Job) => Promise<Result> {
  return async (model, request, job) => {
    await request.budget.reserve({
      work: CHECK_WORK * (model.graph.vertexCount + model.graph.edgeCount),
      isPilot: true,
    });
    return runTask(model as PottsModel, request, job);
  };
}

export const polymer: Method = {
  ...createPolymerMethod("polymer", prepareGrown),
  count: withCheckReservation(countByPolymers),
  screenModel: (model, task) => screenModel(model as PottsModel, task),
};

export const polymerEnumerate: Method = {
  ...createPolymerMethod("polymer-enumerate", prepareEnumerated),
  manualTasks: ["sample", "estimate"],
};
