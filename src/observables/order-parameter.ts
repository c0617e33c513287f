// The magnetisation M, the susceptibility n Var(M) and the Binder ratio, from the counts of the draws.
import { exp } from "../core/elementary.ts";
import { memoiseAsync } from "../core/memo.ts";
import type { Job } from "../engine/job.ts";
import { components, findLargestComponent } from "../graph/components.ts";
import type { Graph } from "../graph/graph.ts";
import { subgraph } from "../graph/subgraph.ts";
import { COUNT_OFFSET } from "../methods/draws.ts";
import { MIN_LARGE_GRAPH_VERTICES } from "../methods/mcmc/few-chains.ts";
import type { Estimate } from "../methods/method.ts";
import { getSpinSystem } from "../models/ising/spin-system.ts";
import type { Model } from "../models/model.ts";
import { getDefinition, hasCapability } from "../models/registry.ts";
import type { Jackknife } from "../stats/jackknife.ts";
import { addInQuadrature, RARE_EVENT_COUNT } from "../stats/moments.ts";
import { findCuts } from "../structure/cuts.ts";
import type { JoinedDraws, Observable } from "./observable.ts";

const ORDER_FIELDS = ["magnetisation", "susceptibility", "binder"] as const;

export interface OrderFields {
  /** The mean of the model's order parameter M: see docs/observables.md. It always comes from draws, and so has an error. */
  magnetisation?: Estimate;
  /** n Var(M). */
  susceptibility?: Estimate;
  /** 1 - <M^4> / (3 <M^2>^2). Absent if M is always 0. */
  binder?: Estimate;
}

/** A set of vertices that changes colour as a whole, with about this probability. */
interface Flip {
  size: number;
  probability: number;
}

/** The error of a Binder ratio allows for an unobserved draw this many standard deviations above the mean. */
const TAIL_DEVIATIONS = 3;
/** The cut search may cost about this much for each edge. */
const CUT_WORK_PER_EDGE = 300;
/** The search is skipped if even the worst flip would widen no error by more than this factor. */
const NEGLIGIBLE_WIDENING = 1.01;
/** The same on a large graph, where the search costs as much as the run. The widened errors are reported. */
const LARGE_GRAPH_WIDENING = 1.1;

/** The size of the smaller side and the boundary of each cut that a search finds in the largest component. */
const listCuts = memoiseAsync(async (graph: Graph, job: Job) => {
  const { count, labels } = components(graph);
  const largest = findLargestComponent(graph);
  const connected = count === 1 ? graph : subgraph(graph, (v) => labels[v] === largest).graph;
  const n = connected.vertexCount;
  const options = {
    seed: 0,
    targetWidth: 2,
    maxWidth: 2 ** 30,
    work: 1e6 + CUT_WORK_PER_EDGE * connected.edgeCount,
    onCut() {},
  };
  const { cuts, isShattered } = await findCuts(connected, options, job);
  return isShattered
    ? [{ size: n / 2, boundary: 1 }]
    : cuts.map(({ size, boundary }) => ({ size: Math.min(size, n - size), boundary }));
});

/** The log weight that a broken edge costs in a model that can order. For spins it is that of the weakest edge. */
function getEdgeCost(model: Model): number | undefined {
  if (hasCapability(model, "ferromagnetic")) return model.beta;
  if (!hasCapability(model, "binary-spins")) return undefined;
  const { graph, couplings } = getSpinSystem(model);
  if (graph.edgeCount < model.graph.edgeCount) return 0;
  return 2 * model.beta * couplings.reduce((min, coupling) => Math.min(min, Math.abs(coupling)), Infinity);
}

/**
 * A side of a cut of w edges flips with probability about (q - 1) exp(-beta M^2 w), so a wide cut is weak if beta is
 * small. Up to size / w similar cuts may lie beside it, as along a strip.
 */
async function listFlips(model: Model, magnetisation: number, job: Job): Promise<Flip[]> {
  const edgeCost = getEdgeCost(model);
  if (edgeCost === undefined || model.graph.edgeCount === 0) return [];
  const tension = edgeCost * Math.max(0.5, magnetisation * magnetisation);
  return (await listCuts(model.graph, job)).map(({ size, boundary }) => ({
    size,
    probability:
      Math.max(1, size / boundary) *
      (getDefinition(model).getStateCount(model) - 1) *
      exp(-tension * boundary),
  }));
}

/** The derivative of the Binder ratio in the probability of a draw of value x, given <x^2> and <x^4>. */
function computeBinderEffect(x: number, second: Estimate, fourth: Estimate): number {
  const ratio = (x * x) / second.value;
  return Math.abs(ratio * ratio - (fourth.value / (second.value * second.value)) * (2 * ratio - 1)) / 3;
}

/** The moments <x^2> and <x^4>, and 1 - <x^4> / (3 <x^2>^2), which is absent if x is 0 in all groups but one. */
export function estimateBinder(
  jackknife: Jackknife,
  values: Float64Array,
): { second: Estimate; fourth: Estimate; binder?: Estimate } {
  const squares = values.map((value) => value * value);
  const columns = [
    jackknife.sumRows((row) => squares[row]),
    jackknife.sumRows((row) => squares[row] * squares[row]),
  ];
  const [second, fourth] = columns.map((sums) => jackknife.estimateMean(sums));
  const binder = jackknife.estimateFunction(columns, ([x2, x4]) => 1 - x4 / (3 * x2 * x2));
  if (!Number.isFinite(binder.error)) return { second, fourth };
  // Few draws often miss the tail that dominates <x^4>, and then the jackknife's error is too small as well.
  const mean = jackknife.estimateMean(jackknife.sumRows((row) => Math.abs(values[row]))).value;
  const tail = mean + TAIL_DEVIATIONS * Math.sqrt(Math.max(0, second.value - mean * mean));
  const tailError = (RARE_EVENT_COUNT / jackknife.rowCount) * computeBinderEffect(tail, second, fourth);
  return { second, fourth, binder: { value: binder.value, error: addInQuadrature(binder.error, tailError) } };
}

function computeMagnetisations(model: Model, { rows, width, layout, jackknife }: JoinedDraws): Float64Array {
  const { compute } = getDefinition(model).getObservables(model).orderParameter!;
  const counts = new Int32Array(layout.countWidth);
  const values = new Float64Array(jackknife.rowCount);
  for (let row = 0; row < values.length && model.graph.vertexCount > 0; row++) {
    for (let i = 0; i < counts.length; i++) counts[i] = rows[row * width + COUNT_OFFSET + i];
    values[row] = compute(counts);
  }
  return values;
}

/** The errors allow for flips too rare for the draws to show. */
async function estimateOrderParameter(model: Model, joined: JoinedDraws, job: Job): Promise<OrderFields> {
  const n = model.graph.vertexCount;
  const { step } = getDefinition(model).getObservables(model).orderParameter!;
  const { jackknife } = joined;
  const { rowCount } = jackknife;
  const draws = computeMagnetisations(model, joined);
  if (n === 0) return { magnetisation: { value: 0, error: 0 }, susceptibility: { value: 0, error: 0 } };
  const magnetisation = jackknife.estimateMean(jackknife.sumRows((row) => draws[row]));
  const mean = magnetisation.value;
  // Powers are taken about the mean, or a small variance would be lost to rounding.
  const [deviations, squares] = [
    jackknife.sumRows((row) => draws[row] - mean),
    jackknife.sumRows((row) => (draws[row] - mean) * (draws[row] - mean)),
  ];
  const variance = jackknife.estimateFunction(
    [deviations, squares],
    ([first, second]) => second - first * first,
  );
  const { binder, second, fourth } = estimateBinder(jackknife, draws);

  // An excursion goes from order to disorder, or the reverse.
  const { excursionProbability = 0 } = joined;
  const excursionJump = mean > 1 / 2 ? mean : mean - 1;

  function estimateWithFlips(flips: Flip[]): OrderFields {
    // One site can always change, and a flip cannot remove more order than there is.
    const events = [
      { jump: step, probability: 1 },
      ...flips.map(({ size, probability }) => ({ jump: Math.min(size * step, mean), probability })),
    ];
    const widen = (error: number, getEffect: (jump: number) => number): number =>
      addInQuadrature(
        error,
        events.reduce(
          (max, { jump, probability }) =>
            Math.max(max, Math.min(probability, RARE_EVENT_COUNT / rowCount) * getEffect(jump)),
          excursionProbability * Math.abs(getEffect(excursionJump)),
        ),
      );
    const getBinderEffect = (jump: number): number => computeBinderEffect(mean - jump, second, fourth);
    return {
      magnetisation: { value: mean, error: widen(magnetisation.error, (jump) => jump) },
      susceptibility: {
        value: n * Math.max(0, variance.value),
        error: n * widen(variance.error, (jump) => jump * jump),
      },
      ...(binder && { binder: { value: binder.value, error: widen(binder.error, getBinderEffect) } }),
    };
  }

  const [best, worst] = [estimateWithFlips([]), estimateWithFlips([{ size: n / 2, probability: 1 }])];
  const maxWidening = n < MIN_LARGE_GRAPH_VERTICES ? NEGLIGIBLE_WIDENING : LARGE_GRAPH_WIDENING;
  const isNegligible = ORDER_FIELDS.every(
    (field) => (worst[field]?.error ?? 0) <= maxWidening * (best[field]?.error ?? 0),
  );
  return isNegligible ? worst : estimateWithFlips(await listFlips(model, mean, job));
}

export function createOrderObservable(model: Model): Observable {
  return {
    errorFields: ORDER_FIELDS,
    rowWork: 100 + 5 * getDefinition(model).getStateCount(model),
    estimateFields: (draws, job) => estimateOrderParameter(model, draws, job),
    listColumns: async (draws) => [["magnetisation", computeMagnetisations(model, draws)]],
  };
}
