// Weights, pins and targets: from the forms that users give to an array by site.
import * as v from "valibot";
import { InputError } from "../core/errors.ts";
import {
  findInvalidIndex,
  integerSchema,
  isIterable,
  isRecord,
  parseArgument,
  type NumberArray,
  type Schema,
} from "../core/schema.ts";
import { siteCount, type Sites } from "../graph/sites.ts";
import { FREE } from "./model.ts";
import { quoteSite, resolveSite, siteName, type SiteInput } from "./sites.ts";

type SiteValue = readonly [SiteInput, number];

/**
 * Values for some sites, as `[site, value]` pairs (an array or a Map) or as an object keyed by vertex name or by `"u,v"`;
 * or an array with a value for every site, in order.
 */
export type SiteValues = Iterable<SiteValue> | Readonly<Record<string, number>> | NumberArray;

/** A copy of SiteValues that can be sent to a worker. Its sites and values are checked by `resolveSiteValues`. */
export type SiteValueList = SiteValue[] | number[] | Float64Array;

const copyNested = (item: unknown): unknown => (Array.isArray(item) ? item.map(copyNested) : item);

function copySiteValues(values: SiteValues): SiteValueList {
  if (ArrayBuffer.isView(values) && typeof (values as Float64Array)[0] !== "bigint")
    return new Float64Array(values as Float64Array);
  return (
    isIterable(values) ? Array.from(values as Iterable<unknown>, copyNested) : Object.entries(values)
  ) as SiteValueList;
}

const isPositional = (values: SiteValueList): values is number[] | Float64Array =>
  ArrayBuffer.isView(values) || typeof values[0] === "number";

const RULE = "an object keyed by site, [site, value] pairs, or an array of numbers";

export const siteValuesSchema: Schema<SiteValues, SiteValueList> = v.pipe(
  v.custom<SiteValues>((value) => isIterable(value) || isRecord(value), RULE),
  v.transform(copySiteValues),
  v.check(
    (values) => isPositional(values) || values.every((pair) => Array.isArray(pair) && pair.length === 2),
    RULE,
  ),
);

/** The value of each site, or NaN if it is not listed. `noun` names one value in errors. A repeated site must have one value. */
export function resolveSiteValues(
  sites: Sites,
  noun: string,
  values: SiteValueList,
  schema: Schema<number>,
): Float64Array {
  const count = siteCount(sites);
  const checkValue = (site: SiteInput, value: unknown): number =>
    parseArgument(`the ${noun} of ${quoteSite(site)}`, schema, value);
  if (isPositional(values)) {
    if (values.length !== count)
      throw new InputError(
        `${noun}s must have one value for each of the ${count} sites, got ${values.length}`,
      );
    const invalid = findInvalidIndex(values, schema);
    if (invalid >= 0) checkValue(siteName(sites, invalid), values[invalid]);
    return values instanceof Float64Array ? values : new Float64Array(values);
  }
  const resolved = new Float64Array(count).fill(NaN);
  for (const [name, value] of values) {
    const site = resolveSite(sites, name);
    if (!v.is(schema, value)) checkValue(name, value);
    if (!Number.isNaN(resolved[site]) && resolved[site] !== value)
      throw new InputError(`${quoteSite(name)} has two different ${noun}s, ${resolved[site]} and ${value}`);
    resolved[site] = value;
  }
  return resolved;
}

/** A model's `pins`. In an array with a value for every site, FREE (-1) marks a site that is not pinned. */
export function resolvePins(
  sites: Sites,
  values: SiteValueList | null | undefined,
  stateCount: number,
): Int16Array | null {
  if (!values) return null;
  const spins = resolveSiteValues(
    sites,
    "pin",
    values,
    integerSchema(isPositional(values) ? FREE : 0, stateCount - 1),
  );
  let pins: Int16Array | null = null;
  for (let site = 0; site < spins.length; site++)
    if (spins[site] >= 0) (pins ??= new Int16Array(spins.length).fill(FREE))[site] = spins[site];
  return pins;
}
