// Draws from independent samples, for a method that computes its expectations without any.
import { deriveSeed } from "../core/random.ts";
import type { Model } from "../models/model.ts";
import {
  createDraws,
  DRAW_GROUPS,
  getRowWidth,
  MAX_DRAW_WORDS,
  writeDraw,
  type DrawLayout,
} from "./draws.ts";
import type { Batch, EstimateRequest, Expectations } from "./method.ts";
import { repeatToPrecision, type Trial } from "./precision.ts";

/** The work of one sample, for each vertex and edge. */
const SAMPLE_WORK = 10;
const MAX_DEFAULT_GROUP_LENGTH = 128;

export const getSampleWork = ({ graph }: Model): number =>
  SAMPLE_WORK * (graph.vertexCount + graph.edgeCount);

const getRowWork = (model: Model, layout: DrawLayout): number => getSampleWork(model) + layout.rowWork;

/** The number of samples that is drawn if the request has no target for them. */
export function getDefaultSampleCount(model: Model, layout: DrawLayout | undefined): number {
  if (!layout) return 0;
  const groupLength = Math.floor(layout.samplingWork / DRAW_GROUPS / getRowWork(model, layout));
  return DRAW_GROUPS * Math.max(1, Math.min(MAX_DEFAULT_GROUP_LENGTH, groupLength));
}

/** Adds the draws that the request asks for, in as many rows as its target requires. */
export async function addSampledDraws(
  model: Model,
  expectations: Expectations,
  request: EstimateRequest,
  openBatches: (samples: number, seed: number) => AsyncIterable<Batch> | Promise<AsyncIterable<Batch>>,
): Promise<Expectations> {
  const { drawLayout: layout, seed, budget } = request;
  if (!layout) return expectations;
  const target = request.target?.source === "draws" ? request.target : undefined;
  const rowWork = getRowWork(model, layout);
  const maxGroupLength = Math.ceil(MAX_DRAW_WORDS / DRAW_GROUPS / getRowWidth(layout));
  const runTrial = async (work: number, trialIndex: number): Promise<Trial<Expectations>> => {
    const rowCount = DRAW_GROUPS * Math.min(maxGroupLength, Math.ceil(work / DRAW_GROUPS / rowWork));
    const draws = createDraws(layout, rowCount);
    let row = 0;
    for await (const batch of await openBatches(rowCount, deriveSeed(seed, trialIndex)))
      for (let index = 0; index < batch.size; index++)
        writeDraw(layout, draws, row++, batch.statistic(index), batch.spins(index));
    const result = { ...expectations, draws };
    return { result, error: (await target?.computeError(model, result)) ?? 0, work };
  };
  return repeatToPrecision(runTrial, getDefaultSampleCount(model, layout) * rowWork, target, budget);
}
