// Joins the estimates of independent parts of a model.
import type { Estimate, Estimates } from "../methods/method.ts";
import type { Reduction } from "../models/parts.ts";
import { addInQuadrature } from "../stats/moments.ts";

/** Covers the rounding of the one or two operations that are done on a certified bound here. */
const OUTWARD_ROUNDING = 4 * Number.EPSILON;

function addBounds(estimate: Estimate, lower: number, upper: number): Estimate {
  return {
    ...estimate,
    lower: lower - OUTWARD_ROUNDING * Math.abs(lower),
    upper: upper + OUTWARD_ROUNDING * Math.abs(upper),
  };
}

/** The sum of independent estimates and a constant. */
export function addEstimates(terms: Estimate[], constant: number): Estimate {
  const sumField = (select: (term: Estimate) => number, start = constant): number =>
    terms.reduce((sum, term) => sum + select(term), start);
  const estimate = {
    value: sumField(({ value }) => value),
    error: Math.sqrt(sumField(({ error }) => error * error, 0)),
  };
  if (!terms.some(({ lower }) => lower !== undefined)) return estimate;
  return addBounds(
    estimate,
    sumField(({ lower, value }) => lower ?? value),
    sumField(({ upper, value }) => upper ?? value),
  );
}

export function multiplyEstimates(a: Estimate, b: Estimate): Estimate {
  return { value: a.value * b.value, error: addInQuadrature(a.error * b.value, b.error * a.value) };
}

/** offset + factor * estimate. */
export function scaleEstimate(
  { value, error, lower, upper }: Estimate,
  factor: number,
  offset = 0,
): Estimate {
  const estimate = { value: offset + value * factor, error: error * Math.abs(factor) };
  if (lower === undefined) return estimate;
  const [low, high] = factor < 0 ? [upper! * factor, lower * factor] : [lower * factor, upper! * factor];
  // The products are rounded outward before the offset, which may cancel them, is added.
  const product = addBounds(estimate, low, high);
  return offset === 0 ? product : addBounds(estimate, offset + product.lower!, offset + product.upper!);
}

/** The contribution to the statistic of the sites that a reduction removed. */
export function getFixedStatistic({ occupied }: Reduction): number {
  return occupied.length;
}

function getMaxError(field: unknown): number {
  if (typeof field !== "object" || field === null) return 0;
  const { error, errors } = field as Partial<Estimate & Estimates>;
  if (typeof error === "number") return error;
  if (errors instanceof Float64Array) return errors.reduce((max, other) => Math.max(max, other), 0);
  return Object.values(field).reduce((max: number, entry) => Math.max(max, getMaxError(entry)), 0);
}

/** The maximum error in a field of a result, or in one entry of it if the name is `field.entry`. It is 0 for an absent field. */
export function getFieldError(result: object, name: string): number {
  const [field, ...path] = name.split(".");
  const value = Reflect.get(result, field);
  return getMaxError(path.length > 0 ? value?.[path.join(".")] : value);
}

/** Drops the estimates after the first `length`: chains may have further indicators for the convergence check. */
export function truncateEstimates(estimates: Estimates, length: number): Estimates {
  const { values, errors } = estimates;
  return values.length > length
    ? { values: values.slice(0, length), errors: errors.slice(0, length) }
    : estimates;
}

interface PartEstimates {
  estimates: Estimates;
  /** The index in the full model of each row of `width` estimates; null if the part is the full model. */
  indices: Int32Array | null;
}

/** The parts' estimates at their indices. An entry that no part covers is certain: 1 if it is in `occupied`, else 0. */
export function scatterEstimates(
  rowCount: number,
  width: number,
  parts: PartEstimates[],
  occupied: number[],
): Estimates {
  if (parts.length === 1 && !parts[0].indices) return parts[0].estimates;
  const scatterField = (
    select: (estimates: Estimates) => Float64Array,
    occupiedValue: number,
  ): Float64Array => {
    const joined = new Float64Array(rowCount * width);
    for (const site of occupied) joined[site] = occupiedValue;
    for (const { estimates, indices } of parts) {
      const values = select(estimates);
      for (let i = 0; i < values.length; i++)
        joined[indices![Math.floor(i / width)] * width + (i % width)] = values[i];
    }
    return joined;
  };
  return {
    values: scatterField(({ values }) => values, 1),
    errors: scatterField(({ errors }) => errors, 0),
    ...(parts.some(({ estimates }) => estimates.lower) && {
      lower: scatterField(({ lower, values }) => lower ?? values, 1),
      upper: scatterField(({ upper, values }) => upper ?? values, 1),
    }),
  };
}
