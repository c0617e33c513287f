import { InputError } from "../../core/errors.ts";
import { pick } from "../../core/objects.ts";
import { parseOptions } from "../../core/schema.ts";
import { version } from "../../core/version.ts";
import { shouldRunInWorker, runInWorker } from "../../engine/run-in-worker.ts";
import { getBranchingNumber } from "../../graph/graph.ts";
import type { Model } from "../../models/model.ts";
import { isPottsModel } from "../../models/potts/index.ts";
import { isOccupancyModel, parseAnalysableModel } from "../../models/registry.ts";
import { listApplicableMethods } from "../../planner/solve.ts";
import { sample } from "../../tasks/sample.ts";
import { analyzeSchema, occupancyEntries, type AnalyzeOptions } from "../options.ts";
import { formatConclusion } from "./conclusion.ts";
import { MAX_SAMPLED_SIZE, addOccupancySections } from "./occupancy.ts";
import { ReportBuilder, type Analysis } from "./report.ts";
import { addDegreeConditions, addExpansion, addPottsSections } from "./structure.ts";

export type { Analysis, Status } from "./report.ts";

/** The choice of method depends a little on the number of samples. */
const TRIAL_SAMPLES = 128;

async function addMethodChoice(model: Model, report: ReportBuilder): Promise<void> {
  const quantity = "a trial of auto";
  report.add("auto", null, { preference: listApplicableMethods(model, "sample").map(({ name }) => name) });
  if (model.graph.vertexCount + model.graph.edgeCount > MAX_SAMPLED_SIZE)
    return report.skip(quantity, `it is made on up to ${MAX_SAMPLED_SIZE} vertices and edges`);
  const trial = await report.computeOrSkip(quantity, () =>
    sample(model, { ...report.runOptions, samples: TRIAL_SAMPLES }).provenance(),
  );
  report.add("auto", null, { method: trial?.method ?? null, guarantee: trial?.guarantee });
}

/**
 * Every quantity of the two papers that is within its size limit on this instance. Each is marked in `status`, and what is left
 * out is listed in `skipped` with the reason. See docs/analysis.md.
 */
export async function analyze(model: Model, ...rest: [options?: AnalyzeOptions]): Promise<Analysis> {
  model = parseAnalysableModel(model);
  const options = parseOptions(analyzeSchema, rest);
  const [unused] = isOccupancyModel(model) ? [] : Object.keys(pick(options, Object.keys(occupancyEntries)));
  if (unused)
    throw new InputError(`${unused} is for the hard-core and matching models, not for ${model.kind}`);
  if (shouldRunInWorker(options)) return runInWorker("analyze", model, options);
  const report = new ReportBuilder(options);
  addDegreeConditions(model.graph, report);
  if (isOccupancyModel(model))
    await addOccupancySections(model, options.branching ?? getBranchingNumber(model.graph), report);
  const expansion = await addExpansion(model.graph, report);
  if (isPottsModel(model)) await addPottsSections(model, expansion, report);
  await addMethodChoice(model, report);
  const { sections, status, skipped, job } = report;
  return {
    version,
    seed: job.seed,
    backend: job.backend,
    ...sections,
    status,
    skipped,
    conclusion: formatConclusion(model, sections),
  };
}
