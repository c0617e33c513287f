// The grid of a scan: named axes, and the points that they span.
import { checkInteger } from "../../core/checks.ts";
import { exp, log } from "../../core/elementary.ts";
import { InputError } from "../../core/errors.ts";
import { NUMBER } from "../../graph/generators/spec.ts";

export type Value = number | string;
export type Axis = [name: string, values: Value[]];

export const MAX_POINTS = 1_000_000;

/** Axes that replicate a point with other random numbers. */
export const REPLICATES = ["seed", "graphSeed", "repeat"];

/** A range of one of these is rounded, so that `n=1e3:1e6:7:log` works. */
const INTEGER_AXES = [
  "n",
  "q",
  "min",
  "max",
  "rows",
  "columns",
  "side",
  "dimension",
  "degree",
  "hubs",
  "sweeps",
  "blocks",
  "digits",
  ...REPLICATES,
];

function parseRange(name: string, text: string): number[] {
  const [first, last, length, ...rest] = text.split(":").map((part) => part.trim());
  const logarithmic = rest.join().toLowerCase() === "log";
  if (![first, last, length].every((part) => NUMBER.test(part)) || (rest.length > 0 && !logarithmic))
    throw new InputError(
      `a range of ${name} must be from:to:count or from:to:count:log, got ${JSON.stringify(text)}`,
    );
  const [from, to] = [Number(first), Number(last)];
  const count = checkInteger(
    `the count in ${name}=from:to:count`,
    Number(length),
    from === to ? 1 : 2,
    MAX_POINTS,
  );
  if (logarithmic && !(from > 0 && to > 0))
    throw new InputError(`a log range of ${name} must have both ends above 0, got ${from} and ${to}`);
  return Array.from({ length: count }, (_, i) => {
    if (i === 0 || i === count - 1) return i === 0 ? from : to;
    const fraction = i / (count - 1);
    const value = logarithmic ? from * exp(fraction * log(to / from)) : from + fraction * (to - from);
    // Rounding to 12 digits removes floating-point error, as in 0.30000000000000004.
    return INTEGER_AXES.includes(name) ? Math.round(value) : Number(value.toPrecision(12));
  });
}

/** Reads `NAME=a,b,c`, `NAME=from:to:count` or `NAME=from:to:count:log`. A name such as `graph-seed` becomes `graphSeed`. */
export function parseAxis(text: string): Axis {
  const match = /^\s*(?:--)?([a-z][a-z-]*)\s*=(.+)$/is.exec(text);
  if (!match)
    throw new InputError(`--vary must be NAME=a,b,c or NAME=from:to:count, got ${JSON.stringify(text)}`);
  const name = match[1]
    .toLowerCase()
    .replace(/^graphseed$/, "graph-seed")
    .replace(/-(.)/g, (_, c) => c.toUpperCase());
  if (match[2].includes(":")) return [name, parseRange(name, match[2])];
  const items = match[2].split(",").map((item) => item.trim());
  return [name, items.filter(Boolean).map((item) => (NUMBER.test(item) ? Number(item) : item))];
}

/** Checks the axes, and returns the number of points. `stringNames` are the axes whose values are not numbers. */
export function checkAxes(axes: Axis[], names: string[], stringNames: string[]): number {
  if (axes.length === 0) throw new InputError(`a scan must vary at least one of ${names.join(", ")}`);
  for (const [name, values] of axes) {
    if (!names.includes(name))
      throw new InputError(`cannot vary ${JSON.stringify(name)} here: choose from ${names.join(", ")}`);
    if (!Array.isArray(values) || values.length === 0) throw new InputError(`${name} needs a list of values`);
    const seen = new Set<Value>();
    for (const value of values) {
      if (stringNames.includes(name) ? typeof value !== "string" : !Number.isFinite(value))
        throw new InputError(
          `each ${name} must be a ${stringNames.includes(name) ? "name" : "number"}, got ${JSON.stringify(value)}`,
        );
      if (seen.has(value)) throw new InputError(`${name} takes the value ${value} twice`);
      seen.add(value);
      if (REPLICATES.includes(name)) checkInteger(name, value, 0);
    }
  }
  const points = axes.reduce((product, [, values]) => product * values.length, 1);
  if (points > MAX_POINTS)
    throw new InputError(`a scan may have at most ${MAX_POINTS} points, got ${points}`);
  return points;
}

/** The values at a point. The last axis changes fastest. */
export function getPointValues(axes: Axis[], point: number): Record<string, Value> {
  let stride = axes.reduce((product, [, values]) => product * values.length, 1);
  return Object.fromEntries(
    axes.map(([name, values]) => [
      name,
      values[Math.floor(point / (stride /= values.length)) % values.length],
    ]),
  );
}
