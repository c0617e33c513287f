// Exact values to draw beside the live ones, where they can be had in a moment.
import {
  count,
  estimate,
  InputError,
  NoAnswerError,
  type Graph,
  type Model,
  type RunOptions,
} from "spinlane";
import type { Source } from "../files.ts";
import { buildModel, hasFugacity, loadGraph } from "./load.ts";

export interface ExactValues {
  mean?: number;
  /** The probability of each value of the statistic. */
  distribution?: number[];
}

const TIME_LIMIT_SECONDS = 3;
const MAX_DISTRIBUTION_VERTICES = 200;

/** What elimination gives within the time, if anything. It is stopped at once if it announces a long run. */
async function solveWithinTimeLimit<T>(
  solve: (options: RunOptions & { method: "exact" }) => Promise<T>,
): Promise<T | undefined> {
  const controller = new AbortController();
  const onProgress: RunOptions["onProgress"] = ({ note }) =>
    note && controller.abort(new NoAnswerError(note));
  try {
    return await solve({
      method: "exact",
      workers: 1,
      timeLimit: TIME_LIMIT_SECONDS,
      signal: controller.signal,
      onProgress,
    });
  } catch (error) {
    if (error instanceof InputError || error instanceof NoAnswerError) return undefined;
    throw error;
  }
}

let polynomialCache: { graph: Graph; kind: string; polynomial?: string[] } | undefined;

async function computeDistribution(model: Model): Promise<number[] | undefined> {
  const { graph, kind } = model;
  if (!hasFugacity(model) || model.perfect || graph.vertexCount > MAX_DISTRIBUTION_VERTICES) return undefined;
  if (polynomialCache?.graph !== graph || polynomialCache.kind !== kind) {
    const result = await solveWithinTimeLimit((options) =>
      count(model, { ...options, polynomial: true, digits: 0 }),
    );
    polynomialCache = { graph, kind, polynomial: result?.polynomial };
  }
  if (!polynomialCache.polynomial) return undefined;
  const logs = polynomialCache.polynomial.map(
    (coefficient, size) => Math.log(Number(coefficient)) + (size && size * Math.log(model.lambda)),
  );
  const weights = logs.map((log) => Math.exp(log - Math.max(...logs)));
  const total = weights.reduce((a, b) => a + b);
  return weights.map((weight) => weight / total);
}

export async function computeExactValues(source: Source): Promise<ExactValues> {
  const model = buildModel(await loadGraph(source), source.settings);
  const result = await solveWithinTimeLimit((options) => estimate(model, options));
  return result ? { mean: result.mean.value, distribution: await computeDistribution(model) } : {};
}
