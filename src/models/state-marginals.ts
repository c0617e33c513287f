import { sequence } from "../core/arrays.ts";
import type { BaseModel } from "./model.ts";
import { getDefinition, getFactors } from "./registry.ts";

/** How the marginals of a model with only state marginals are listed. */
export interface StateMarginalLayout {
  /** The field of the result, and what a row calls its state. */
  field: string;
  label: "state" | "colour";
  width: number;
  /** The index `v * width + s` of each state s that vertex v has. */
  indices: Int32Array;
}

export function describeStateMarginals(model: BaseModel): StateMarginalLayout | undefined {
  const definition = getDefinition(model);
  if (!definition.hasOnlyStateMarginals) return undefined;
  const field = definition.getObservables(model).stateMarginalsField!;
  const width = definition.getStateCount(model);
  const { stateCounts } = getFactors(model);
  const indices = sequence(stateCounts.length * width).filter(
    (i) => i % width < stateCounts[Math.floor(i / width)],
  );
  return { field, label: field === "colourMarginals" ? "colour" : "state", width, indices };
}
