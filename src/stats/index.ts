// The public statistics. Internal code calls the unchecked functions that they wrap.
import * as v from "valibot";
import { checkCallbackArity, numberArraySchema, parseArgument } from "../core/schema.ts";
import * as convergence from "./convergence.ts";
import * as format from "./format.ts";

/** The draws of one quantity: a row of equal length for each chain. */
type Draws = readonly ArrayLike<number>[];

const drawsSchema = v.array(numberArraySchema(), "an array with a row of draws for each chain");
const estimateSchema = v.object(
  { value: v.number("a number"), error: v.number("a number") },
  "an object { value, error }",
);

/** The maximum of the bulk and tail rank-normalised split R-hat (Vehtari et al. 2021), or null if the draws are constant. */
export function rHat(chains: Draws, ...extra: []): number | null {
  checkCallbackArity(extra);
  return convergence.rHat(parseArgument("chains", drawsSchema, chains));
}

/** The bulk effective sample size (Vehtari et al. 2021), or null if the draws are constant. */
export function effectiveSampleSize(chains: Draws, ...extra: []): number | null {
  checkCallbackArity(extra);
  return convergence.effectiveSampleSize(parseArgument("chains", drawsSchema, chains));
}

/** `value ± error`, with the digits that the error justifies. */
export function formatEstimate(estimate: { value: number; error: number }, ...extra: []): string {
  checkCallbackArity(extra);
  return format.formatEstimate(parseArgument("estimate", estimateSchema, estimate));
}
