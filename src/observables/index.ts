// Selects the observables of a call, and the layout of the draws that they need. See docs/observables.md.
import * as v from "valibot";
import { booleanSchema, isIterable, isRecord, type Schema } from "../core/schema.ts";
import { siteCount } from "../graph/sites.ts";
import type { DrawLayout } from "../methods/draws.ts";
import type { Model } from "../models/model.ts";
import { getDefinition } from "../models/registry.ts";
import { siteSchema, type SiteInput } from "../models/sites.ts";
import { createCorrelationObservable, type CorrelationFields } from "./correlation.ts";
import { histogramObservable, type HistogramFields } from "./histogram.ts";
import type { Observable } from "./observable.ts";
import { createOrderObservable, type OrderFields } from "./order-parameter.ts";
import { createOverlapObservable, type OverlapFields } from "./overlap.ts";
import { createPairObservable, type PairFields } from "./pairs.ts";
import { createTraceObservable, type TraceFields } from "./trace.ts";
import { createUserObservable, type DerivedFunction, type ObservableFunction } from "./user-observables.ts";
import type { Estimate } from "../methods/method.ts";

export interface ObservableFields
  extends OrderFields, HistogramFields, PairFields, CorrelationFields, OverlapFields, TraceFields {
  /** The mean of each of the user's `observables`, and each of the `derived` quantities. */
  observables?: Record<string, Estimate>;
}

const createFunctionsSchema = <F>(): Schema<Record<string, F>> =>
  v.pipe(
    v.custom<Record<string, F>>(
      (value) => isRecord(value) && Object.values(value).every((entry) => typeof entry === "function"),
      "an object whose values are functions",
    ),
    v.transform((functions) => ({ ...functions })),
  );

export type SitePair = readonly [SiteInput, SiteInput];

const pairsSchema: Schema<Iterable<SitePair>, SitePair[]> = v.pipe(
  v.custom<Iterable<SitePair>>(isIterable, "a list of pairs of sites"),
  v.transform((pairs) => [...pairs] as [SiteInput, SiteInput][]),
  v.array(v.strictTuple([siteSchema, siteSchema], "a pair of sites")),
);

export const observableEntries = {
  /** Whether to give the distribution of the statistic. */
  histogram: v.optional(booleanSchema),
  /** Pairs of sites, for the correlation of each. */
  pairs: v.optional(pairsSchema),
  /** Whether to give the correlation against distance, and on a torus the correlation length. */
  correlation: v.optional(booleanSchema),
  /** For Ising spins: whether to give the overlap of two replicas. */
  overlap: v.optional(booleanSchema),
  /** Whether to return the draws. */
  trace: v.optional(booleanSchema),
  /** Functions of a configuration, whose means are estimated. They run on the calling thread. */
  observables: v.optional(createFunctionsSchema<ObservableFunction>()),
  /** Functions of the means of `observables`, with jackknife errors. */
  derived: v.optional(createFunctionsSchema<DerivedFunction>()),
};

export type ObservableOptions = v.InferInput<v.ObjectSchema<typeof observableEntries, undefined>>;

export interface ObservablePlan {
  observables: Observable[];
  /** Whether any was requested, so that a method that records no draws must decline. */
  isRequested: boolean;
  /** The user's functions, which the convergence check includes. */
  user?: Required<Observable>;
  /** Absent if there are no observables. */
  layout?: DrawLayout;
}

/** `DrawLayout.workFraction` by default, with a requested observable, and with an error target for one. */
const WORK_FRACTIONS = { default: 0.02, requested: 0.12, targeted: 1 };
/** `DrawLayout.samplingWork`. Elimination on two states is so cheap that the larger default would dominate it. */
const SAMPLING_WORK = { default: 1.6e8, staggered: 2e6 };
/** The work of copying one site of one row out of the chains: as a bit, or as a byte for each of its bit planes. */
const EXPORT_WORK = { bit: 0.25, byte: 2 };

export function planObservables(
  model: Model,
  options: ObservableOptions,
  errorField: string,
): ObservablePlan {
  const definition = getDefinition(model);
  const { orderParameter } = definition.getObservables(model);
  const hasFunctions = Object.keys({ ...options.observables, ...options.derived }).length > 0;
  const user = hasFunctions ? createUserObservable(model, options.observables, options.derived) : undefined;
  const defaults = orderParameter ? [createOrderObservable(model)] : [];
  const observables = [
    ...defaults,
    options.histogram && histogramObservable,
    options.pairs && createPairObservable(model, [...options.pairs]),
    options.correlation && createCorrelationObservable(model),
    options.overlap && createOverlapObservable(model),
    user,
  ].filter((observable) => typeof observable === "object");
  if (options.trace) observables.push(createTraceObservable([...observables]));
  if (observables.length === 0) return { observables, isRequested: false };

  const isTargeted = observables.some(({ errorFields }) => errorFields.includes(errorField));
  const isRequested = isTargeted || observables.length > defaults.length;
  const siteLists = observables.flatMap(({ sites }) => (sites ? [sites] : []));
  const spinSites = siteLists.includes("all") ? null : ((siteLists[0] as Int32Array) ?? new Int32Array(0));
  const spinCount = spinSites?.length ?? siteCount(model);
  const stateCount = definition.getStateCount(model);
  const planeCount = Math.max(1, 32 - Math.clz32(stateCount - 1));
  const siteClasses = orderParameter?.siteClasses;
  const isBitSliced = definition.getObservables(model).spinType !== "colour" && stateCount === 2;
  const exportWork =
    spinCount > 0
      ? siteCount(model) * (isBitSliced ? EXPORT_WORK.bit : EXPORT_WORK.byte * planeCount) + 100
      : 0;
  const layout = {
    countWidth: orderParameter ? (siteClasses ? 2 : stateCount) : 0,
    siteClasses,
    spinCount,
    spinSites,
    planeCount,
    rowWork: observables.reduce((sum, { rowWork }) => sum + rowWork, exportWork),
    // A trace has every step, unless that would mean copying the spins.
    workFraction:
      options.trace && spinCount === 0
        ? Infinity
        : WORK_FRACTIONS[isTargeted ? "targeted" : isRequested ? "requested" : "default"],
    samplingWork: SAMPLING_WORK[siteClasses && !isRequested ? "staggered" : "default"],
  };
  return { observables, isRequested, user, layout };
}
