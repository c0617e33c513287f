// Exact answers as decimal strings.
import { formatDuration } from "../../engine/duration.ts";
import type { Job } from "../../engine/job.ts";
import { hasUnitWeights } from "../../methods/exact/factors.ts";
import type { ExactCount } from "../../methods/exact/index.ts";
import {
  computeIntegerPartition,
  estimateIntegerWork,
  MAX_INTEGER_FUGACITY,
  computeSizePolynomial,
} from "../../methods/exact/integers.ts";
import type { PermanentCount } from "../../methods/exact/permanent.ts";
import type { Count } from "../../methods/method.ts";
import { getFugacity, type Model, type OccupancyModel } from "../../models/model.ts";
import { isOccupancyModel, usesFactors } from "../../models/registry.ts";
import type { Solution } from "../../planner/solve.ts";

const isInteger = (value: number): boolean => Number.isInteger(value) && value <= MAX_INTEGER_FUGACITY;
const hasPlan = (answer: Count): answer is ExactCount => "plan" in answer;
const isPermanent = (answer: Count): answer is PermanentCount => "computeInteger" in answer;

function hasIntegerWeights(model: Model): boolean {
  if (isOccupancyModel(model)) return model.weights?.every(isInteger) ?? isInteger(model.lambda);
  return usesFactors(model) && hasUnitWeights(model);
}

/** Z, where the model makes it an integer and every part was solved exactly. Past `maxWork` it says so instead. */
export async function countDigits(
  model: Model,
  { reduction, parts }: Solution<Count>,
  maxWork: number,
  job: Job,
): Promise<string | undefined> {
  const pinnedWeights = reduction.occupied.map((site) => getFugacity(model as OccupancyModel, site));
  if (!pinnedWeights.every(isInteger)) return undefined;
  let product = pinnedWeights.reduce((total, weight) => total * BigInt(weight), 1n);
  for (const { part, answer } of parts) {
    const free = part.model;
    if (!(hasPlan(answer) || isPermanent(answer)) || !hasIntegerWeights(free)) return undefined;
    const work = hasPlan(answer) ? estimateIntegerWork(answer.plan, answer.logZ.value) : answer.integerWork;
    if (work > maxWork) {
      const note = `the digits of Z would take about ${formatDuration(work)} of one core: set digits to have them`;
      job.reportProgress({ phase: "the digits of Z", done: 0, note });
      return undefined;
    }
    product *= await (hasPlan(answer)
      ? computeIntegerPartition(free, answer.plan, answer.logZ.value, job)
      : answer.computeInteger());
  }
  return String(product);
}

/** The polynomial, from the method `exact` at lambda 1. Every configuration has the occupied pins. */
export async function computePolynomial({ reduction, parts }: Solution<Count>, job: Job): Promise<string[]> {
  const answer = parts[0]?.answer as ExactCount | undefined;
  const model = reduction.free.model as OccupancyModel;
  const coefficients = answer
    ? await computeSizePolynomial(model, answer.plan, answer.logZ.value, job)
    : [1n];
  return [...reduction.occupied.map(() => "0"), ...coefficients.map(String)];
}
