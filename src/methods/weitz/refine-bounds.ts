// Chooses the truncation threshold. A few probe trees are expanded level by level to forecast the width and work of a
// full pass.
import { exp, log } from "../../core/elementary.ts";
import { NoAnswerError } from "../../core/errors.ts";
import { WORK_PER_SECOND } from "../../engine/job.ts";
import type { WorkBudget } from "../budget.ts";
import type { Interval } from "../method.ts";
import { createPrecisionError } from "../precision.ts";
import type { WalkForest } from "./forest.ts";
import type { Truncation } from "./walker.ts";

const PROBE_COUNT = 64;
/** With no target precision: the work of a pass, and the relative half-width at which it stops sooner. */
const DEFAULT_WORK = 5e8;
const DEFAULT_RELATIVE_WIDTH = 1e-11;
/** An hour of one core. */
const MAX_WORK = 3600 * WORK_PER_SECOND;
/** The probe work before an extrapolation is trusted, since small trees may terminate. */
const MIN_PROBE_WORK = 3e8;
/** An extrapolation from small probes can be far too low, so a refusal never suggests less than this. */
const MIN_SUGGESTED_WORK = 30 * WORK_PER_SECOND;
/** Below this threshold, the width is due to rounding alone. */
const MIN_THRESHOLD = 2 ** -64;
/** A tree may have this multiple of the visits of the largest probe, which bounds the cost of an atypical root. */
const MAX_GROWTH = 8;
const MIN_VISIT_LIMIT = 2 ** 16;
/** `auto` prefers a proof unless it costs this many times more than a statistical answer. */
const MAX_CERTIFIED_COST_RATIO = 3;

export interface WidthTarget {
  /** The name of the option that gives `halfWidth`, for messages. */
  name: string;
  halfWidth: number | undefined;
  budget: WorkBudget;
  /** For `auto`: the work that a statistical method would need for a half-width. */
  estimateAlternativeWork?: (halfWidth: number) => number;
}

/** The predicted half-width and work of a full pass with this truncation. */
interface Forecast {
  truncation: Truncation;
  halfWidth: number;
  work: number;
}

/** A systematic sample of roots, denser where the intervals are wide, each with its inverse inclusion probability. */
function chooseProbes(forest: WalkForest, { lower, upper }: Interval): Map<number, number> {
  const probes = new Map<number, number>();
  for (let v = 0, accumulatedProbability = 0.5; v < forest.size; v++) {
    const fraction = 1 / forest.size + (forest.getUpperTerm(v) - forest.getLowerTerm(v)) / (upper - lower);
    const probability = Math.min(1, (fraction * PROBE_COUNT) / 2);
    if (probability < 1 && (accumulatedProbability += probability) < 1) continue;
    if (probability < 1) accumulatedProbability--;
    probes.set(v, 1 / probability);
  }
  return probes;
}

/** The exponent a in half-width ~ work^-a, fitted over at most the last tenfold increase in work. */
function estimateDecayExponent(history: Forecast[]): number {
  const last = history.at(-1)!;
  const earlier = history.findLast(({ work }) => 10 * work <= last.work) ?? history[0];
  return Math.max(1e-9, log(earlier.halfWidth / last.halfWidth) / log(last.work / earlier.work) || 0);
}

function extrapolateWork(history: Forecast[], halfWidth: number): number {
  const last = history.at(-1)!;
  return last.halfWidth <= halfWidth
    ? last.work
    : last.work * exp(log(last.halfWidth / halfWidth) / estimateDecayExponent(history));
}

function extrapolateHalfWidth(history: Forecast[], work: number): number {
  const last = history.findLast((forecast) => forecast.work <= work) ?? history[0];
  return last === history.at(-1)
    ? last.halfWidth * exp(-estimateDecayExponent(history) * log(work / last.work))
    : last.halfWidth;
}

function throwOutOfReach(target: WidthTarget, reachable: number): never {
  if (target.estimateAlternativeWork)
    throw new NoAnswerError(
      `a statistical method is cheaper than walk trees, which reach a half-width of ${reachable.toPrecision(2)}`,
    );
  throw createPrecisionError(
    `walk trees cannot reach ${target.name} ${target.halfWidth} on this model`,
    1.1 * reachable,
  );
}

/** Whether the last forecast is the one to run. Throws if the target is out of reach. */
function isFinalForecast(
  history: Forecast[],
  target: WidthTarget,
  value: number,
  probeWork: number,
): boolean {
  const last = history.at(-1)!;
  const exhausted = last.truncation.threshold < MIN_THRESHOLD;
  const targetHalfWidth = target.halfWidth ?? DEFAULT_RELATIVE_WIDTH * value;
  if (target.halfWidth === undefined)
    return (
      exhausted ||
      last.halfWidth <= targetHalfWidth ||
      2 * last.work > Math.min(DEFAULT_WORK, target.budget.remainingWork / 2)
    );
  const limit = Math.min(
    MAX_WORK,
    MAX_CERTIFIED_COST_RATIO * (target.estimateAlternativeWork?.(targetHalfWidth) ?? Infinity),
  );
  const exceedsLimit =
    probeWork > Math.min(MIN_PROBE_WORK, limit / 100) && extrapolateWork(history, targetHalfWidth) > limit;
  // The suggested precision has a safety factor of 30 in work.
  if (last.work > limit || exceedsLimit) throwOutOfReach(target, extrapolateHalfWidth(history, limit / 30));
  return exhausted || last.halfWidth <= 0.95 * targetHalfWidth;
}

async function planPass(
  forest: WalkForest,
  target: WidthTarget,
  start: Forecast,
  interval: Interval,
): Promise<Forecast> {
  const probes = chooseProbes(forest, interval);
  const roots = Int32Array.from(probes.keys());
  const sumOverProbes = (getValue: (v: number) => number): number =>
    roots.reduce((total, v) => total + probes.get(v)! * getValue(v), 0);
  const getWidth = (v: number): number => forest.getUpperTerm(v) - forest.getLowerTerm(v);
  // Forecasts are calibrated to the last full pass, so a pass that missed the target is followed by a deeper one.
  const scale = start.halfWidth / sumOverProbes(getWidth) || 0;
  const initialWork = forest.spentWork;
  const history = [start];
  // Where probes are a small part of the work, finer steps overshoot the target by less.
  const step = forest.size > 16 * PROBE_COUNT ? Math.SQRT1_2 : 1 / 2;
  do {
    const maxVisits = roots.reduce((max, v) => Math.max(max, forest.getVisitCount(v)), 0);
    const truncation = {
      threshold: history.at(-1)!.truncation.threshold * step,
      maxVisits: Math.max(MIN_VISIT_LIMIT, MAX_GROWTH * maxVisits),
    };
    const work = 2 * roots.reduce((total, v) => total + forest.getWork(v), 0);
    // The pass that follows costs at least as much as the last forecast.
    const forecast = work + history.at(-1)!.work;
    const extrapolatedWork = Math.min(MAX_WORK, extrapolateWork(history, target.halfWidth ?? Infinity));
    await target.budget.reserve({
      work,
      forecast,
      requiredWork: Math.max(MIN_SUGGESTED_WORK, forecast, extrapolatedWork),
    });
    await forest.expandTrees(truncation, work, roots);
    history.push({
      truncation,
      halfWidth: scale * sumOverProbes(getWidth),
      work: sumOverProbes((v) => forest.getWork(v)),
    });
  } while (!isFinalForecast(history, target, interval.value, forest.spentWork - initialWork));
  return history.at(-1)!;
}

/** Whether, with no target precision, a statistical method would reach half the width within DEFAULT_WORK. */
function isAlternativeBetter({ halfWidth, estimateAlternativeWork }: WidthTarget, pass: Forecast): boolean {
  if (halfWidth !== undefined || !estimateAlternativeWork) return false;
  return estimateAlternativeWork(pass.halfWidth / 2) < estimateAlternativeWork(Infinity) + DEFAULT_WORK;
}

/** Expands the trees until the interval meets `target`. Throws a NoAnswerError if that exceeds the work limit. */
export async function refineBounds(forest: WalkForest, target: WidthTarget): Promise<Interval> {
  let next: Forecast = {
    truncation: { threshold: 1, maxVisits: MIN_VISIT_LIMIT },
    halfWidth: Infinity,
    work: 1,
  };
  for (let passCount = 0; ; passCount++) {
    await forest.expandTrees(next.truncation, next.work);
    const interval = forest.computeInterval();
    const halfWidth = (interval.upper - interval.lower) / 2;
    if (target.halfWidth === undefined ? passCount > 0 : halfWidth <= target.halfWidth) return interval;
    if (next.truncation.threshold < MIN_THRESHOLD) throwOutOfReach(target, halfWidth);
    let work = 0;
    for (let v = 0; v < forest.size; v++) work += forest.getWork(v);
    next = await planPass(forest, target, { truncation: next.truncation, halfWidth, work }, interval);
    if (isAlternativeBetter(target, next)) throwOutOfReach(target, next.halfWidth);
    await target.budget.reserve({ work: next.work });
  }
}
