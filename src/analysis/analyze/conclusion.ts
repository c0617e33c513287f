// The closing sentence: which theorem covers the instance, and what `auto` would do.
import { maxDegree } from "../../graph/graph.ts";
import type { Model, PottsModel } from "../../models/model.ts";
import { isPottsModel } from "../../models/potts/index.ts";
import { isOccupancyModel } from "../../models/registry.ts";
import { findFreeSites } from "../conflicts.ts";
import { criticalFugacity } from "../thresholds.ts";
import type { Sections } from "./report.ts";

const roundForDisplay = (x: number): number => Number(x.toPrecision(4));

function describeHardcoreRegime(model: Model, { threshold }: Partial<Sections>): string {
  const { model: free, maxFugacity: lambda } = findFreeSites(model);
  const degree = maxDegree(free.graph);
  const worstCase = criticalFugacity(Math.max(0, degree - 1));
  if (degree <= 2)
    return "This instance is inside a proved regime: paths and cycles mix fast at every fugacity";
  if (lambda < worstCase)
    return `This instance is inside a proved regime: lambda ${roundForDisplay(lambda)} is below ${roundForDisplay(worstCase)}, the threshold for every graph of maximum degree ${degree}`;
  const { branching, criticalFugacity: typical } = threshold!;
  const thresholdText = `lambda_c(${roundForDisplay(branching!)}) = ${roundForDisplay(typical!)}`;
  return lambda < typical!
    ? `This instance is inside the proved regime only if it is a typical G(n, d/n): lambda ${roundForDisplay(lambda)} is below ${thresholdText}, but not below ${roundForDisplay(worstCase)}, the threshold for its maximum degree`
    : `This instance is outside the proved regimes: lambda ${roundForDisplay(lambda)} is not below ${thresholdText}`;
}

function describePottsRegime({ q, beta }: PottsModel, { polymer }: Partial<Sections>): string {
  if (!polymer || q < 3)
    return "This instance is outside the polymer theorem, which is for the Potts model on a connected graph, with q of at least 3 and no pins";
  const { holds, leastBeta, status } = polymer.sampling;
  const { lower, upper } = leastBeta;
  if (holds)
    return `This instance is inside the polymer theorem${status === "exact" ? "" : " if the spectral estimate is right"}: beta ${roundForDisplay(beta)} is at least ${roundForDisplay(upper)}`;
  const mixes = polymer.mixing.holds ? ", though the polymer mixing condition holds" : "";
  return holds === false
    ? `This instance is outside the polymer theorem, which needs beta of at least ${roundForDisplay(lower)}${mixes}`
    : `This instance may be inside the polymer theorem, which needs a beta somewhere from ${roundForDisplay(lower)} to ${roundForDisplay(upper)}${mixes}`;
}

function describeMethodChoice({ method, guarantee, preference }: Sections["auto"]): string {
  if (method === null) return "auto would find no method that samples it trustworthily";
  return method
    ? `auto would sample it by the method ${method} (guarantee: ${guarantee})`
    : `auto would try ${preference.join(", ")}, in that order, on what it cannot solve exactly`;
}

function describeRegime(model: Model, sections: Partial<Sections>): string {
  if (isPottsModel(model)) return describePottsRegime(model, sections);
  if (!isOccupancyModel(model)) return "The theorems of the two papers are not about this model";
  if (model.siteType === "vertex") return describeHardcoreRegime(model, sections);
  return "This instance is inside a proved regime: matchings mix in polynomial time on every graph, and in nearly linear time on a typical G(n, d/n), though with constants too large to fix a run length";
}

export function formatConclusion(model: Model, sections: Partial<Sections>): string {
  return `${describeRegime(model, sections)}; ${describeMethodChoice(sections.auto!)}.`;
}
