import { threshold, type Model } from "spinlane";
import { hasFugacity } from "./load.ts";

/** A threshold to mark on the slider. */
export interface Mark {
  value?: number;
  meaning: string;
}

export function getThresholdMark(model: Model, source: string): Mark {
  if (hasFugacity(model) && model.siteType === "edge")
    return { meaning: "Matchings have no phase transition on any graph." };
  if (!hasFugacity(model) && !("q" in model && "beta" in model && model.beta >= 0))
    return { meaning: "No threshold is known for this model." };
  const found = threshold(model, source);
  const value = found?.beta ?? found?.lambda;
  if (!Number.isFinite(value))
    return {
      meaning: found
        ? "A graph this sparse has no threshold."
        : "No threshold is known for this model and graph.",
    };
  if (found?.of.endsWith("lattice")) return { value, meaning: `where the infinite ${found.of} orders` };
  return found?.beta !== undefined
    ? { value, meaning: "where large random graphs with these degrees order" }
    : { value, meaning: "the uniqueness threshold of large random graphs with these degrees" };
}
