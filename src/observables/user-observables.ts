// The user's functions of a configuration, and functions of their means.
import { InputError } from "../core/errors.ts";
import { formatValue } from "../core/schema.ts";
import type { Job } from "../engine/job.ts";
import { siteCount } from "../graph/sites.ts";
import { readSpins } from "../methods/draws.ts";
import type { Estimate } from "../methods/method.ts";
import type { Model } from "../models/model.ts";
import { addInQuadrature } from "../stats/moments.ts";
import { boundRareEvents, type JoinedDraws, type Observable } from "./observable.ts";

export type ObservableFunction = (spins: Uint8Array) => number | boolean;
export type DerivedFunction = (means: Record<string, number>) => number;

/** The nominal work of a function, for each site. */
const SITE_WORK = 3;

export function createUserObservable(
  model: Model,
  observables: Record<string, ObservableFunction> = {},
  derived: Record<string, DerivedFunction> = {},
): Required<Observable> {
  const names = Object.keys(observables);
  if (names.length === 0) throw new InputError("derived requires at least one entry in observables");
  const duplicate = names.find((name) => Object.hasOwn(derived, name));
  if (duplicate) throw new InputError(`${formatValue(duplicate)} is a name in both observables and derived`);
  const rowWork = (names.length + 1) * (100 + SITE_WORK * siteCount(model));
  /** The convergence check, the error target and the result all read the values of the same rows. */
  const cache = new WeakMap<Int32Array, [string, Float64Array][]>();

  async function listColumns(draws: JoinedDraws, job: Job): Promise<[string, Float64Array][]> {
    if (cache.has(draws.rows)) return cache.get(draws.rows)!;
    const { rowCount } = draws.jackknife;
    const columns = names.map((name): [string, Float64Array] => [name, new Float64Array(rowCount)]);
    await job.runSteps(rowCount, rowWork, (count, done) => {
      for (let row = done; row < done + count; row++) {
        const spins = readSpins(draws.layout, draws, row);
        columns.forEach(([name, values], index) => {
          // Each function gets its own array, which it may change or keep.
          const value = observables[name](index + 1 < names.length ? spins.slice() : spins);
          // A TypeError ends the task, whereas the planner would try the next method after an InputError.
          if (typeof value !== "boolean" && !Number.isFinite(value))
            throw new TypeError(`observables.${name} must return a finite number, got ${formatValue(value)}`);
          values[row] = Number(value);
        });
      }
    });
    cache.set(draws.rows, columns);
    return columns;
  }

  async function estimateFields(draws: JoinedDraws, job: Job): Promise<object> {
    const { jackknife } = draws;
    const columns = await listColumns(draws, job);
    const sums = columns.map(([, values]) => jackknife.sumRows((row) => values[row]));
    const means = columns.map(([name, values], index): [string, Estimate] => {
      const { value, error } = jackknife.estimateMean(sums[index]);
      // An unobserved value is taken to be as far from the mean as the farthest observed one; a constant has no such scale.
      const jump = values.every((other) => other === values[0])
        ? Math.abs(value) || 1
        : values.reduce((max, other) => Math.max(max, Math.abs(other - value)), 0);
      return [name, { value, error: addInQuadrature(error, boundRareEvents(draws, jump)) }];
    });
    const functions = Object.entries(derived).map(([name, compute]): [string, Estimate] => [
      name,
      jackknife.estimateFunction(sums, (values) => {
        const argument = Object.fromEntries(names.map((own, index) => [own, values[index]]));
        const value = compute(argument);
        if (Number.isFinite(value)) return value;
        throw new TypeError(
          `derived.${name} must return a finite number, got ${formatValue(value)} for ${JSON.stringify(argument)}`,
        );
      }),
    ]);
    return { observables: Object.fromEntries([...means, ...functions]) };
  }

  return {
    errorFields: ["observables", ...[...names, ...Object.keys(derived)].map((name) => `observables.${name}`)],
    sites: "all",
    rowWork,
    estimateFields,
    listColumns,
  };
}
