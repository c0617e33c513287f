// What Count computed, in words and as a number that can be copied.
import type { Interval, Model } from "spinlane";
import { getModelInfo, type Settings } from "../settings.ts";
import type { Choice } from "../problems.ts";
import { hasFugacity } from "./load.ts";

const MAX_DIGITS = 12;

/** Z from log Z, with the significant digits that the interval and rounding justify. */
export function formatPartitionFunction({ value, lower, upper }: Interval): string {
  const halfWidth = Math.max(upper - value, value - lower);
  const log10 = value / Math.LN10;
  if (halfWidth > 0.5) return `10^(${log10.toFixed(1)} ± ${(halfWidth / Math.LN10).toFixed(1)})`;
  const relativeError = Math.max(halfWidth, 1e-14 * Math.abs(value), 10 ** -MAX_DIGITS);
  const digits = Math.max(1, Math.min(MAX_DIGITS, Math.round(-Math.log10(relativeError))));
  // Rounding may carry into the exponent.
  const [mantissa, carry] = (10 ** (log10 - Math.floor(log10))).toExponential(digits - 1).split("e");
  const exponent = Math.floor(log10) + Number(carry);
  const text = `${mantissa}e${exponent}`;
  return exponent >= -3 && exponent < digits ? String(Number(text)) : text;
}

export interface CountDescription {
  description: string;
  /** The settings under which Z is a number of configurations, if these are not. */
  plainCount?: Choice;
}

export function describeCount(model: Model, settings: Settings): CountDescription {
  if (!hasFugacity(model)) {
    if (!("beta" in model))
      return { description: `Z is the number of proper colourings with ${model.q} colours.` };
    const { title, parameters } = getModelInfo(settings);
    const values = parameters.map(({ name, symbol }) => `${symbol} = ${settings[name]}`).join(", ");
    return {
      description: `Z is a weighted sum, not a count: it adds the weights of all ${title} configurations${values && ` at ${values}`}.`,
    };
  }
  const noun = model.siteType === "edge" ? `${model.perfect ? "perfect " : ""}matchings` : "independent sets";
  if (model.lambda === 1) return { description: `Z is the number of ${noun}, since λ = 1.` };
  return {
    description: `Z is a weighted sum, not a count: Σ λ^|S| over the ${noun} S, at λ = ${model.lambda}.`,
    plainCount: { label: `Count the ${noun} (λ = 1)`, changes: { lambda: "1" } },
  };
}
