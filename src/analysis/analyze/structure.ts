// The quantities of Galanis, Goldberg and Stewart: those of the graph for every model, and the polymer conditions for Potts.
import { branchingNumber, degreeSequence, type Graph } from "../../graph/graph.ts";
import { vertexName } from "../../graph/names.ts";
import type { PottsModel } from "../../models/model.ts";
import { degreeConditions, treeExcess } from "../degree-conditions.ts";
import { polymerConditions, totalDegreeExpansion, type Expansion } from "../expanders.ts";
import { pottsTransition } from "../potts-transition.ts";
import type { ReportBuilder } from "./report.ts";

/** A larger witness is listed only with the option `data`. */
const MAX_LISTED_VERTICES = 100;

export function addDegreeConditions(graph: Graph, report: ReportBuilder): void {
  const { vertexCount: size, edgeCount: innerEdges } = graph;
  const { set } = report.options;
  report.add("degrees", "exact", degreeConditions(graph));
  if (set) report.add("treeExcess", "exact", treeExcess(graph, set));
  else if (size > 0)
    report.add("treeExcess", "exact", {
      size,
      totalDegree: 2 * innerEdges,
      innerEdges,
      excess: innerEdges - size + 1,
    });
}

export async function addExpansion(graph: Graph, report: ReportBuilder): Promise<Expansion> {
  report.job.reportProgress({ phase: "expansion", done: 0 });
  const expansion = await totalDegreeExpansion(graph, report.runOptions);
  const { lower, upper, exact } = expansion;
  const witness = Array.from(expansion.witness, (v) => vertexName(graph, v));
  report.add("expansion", exact ? "exact" : "estimate", { lower });
  report.add("expansion", exact ? "exact" : "upper bound", { upper });
  report.add("expansion", null, {
    witnessSize: witness.length,
    ...(witness.length > 0 && { witnessExcess: treeExcess(graph, witness).excess }),
    ...((report.options.data || witness.length <= MAX_LISTED_VERTICES) && { witness }),
  });
  return expansion;
}

export async function addPottsSections(
  model: PottsModel,
  expansion: Expansion,
  report: ReportBuilder,
): Promise<void> {
  const degrees = degreeSequence(model.graph);
  const criticalBeta = pottsTransition(model.q, degrees);
  report.add("threshold", "exact", { branching: branchingNumber(degrees) });
  report.add("threshold", "estimate", { criticalBeta, ratio: model.beta / criticalBeta });
  report.skip(
    "influences, walk trees, entropy constants and the transition matrix",
    "they are for hard-core and matchings",
  );

  const conditions = await report.computeOrSkip("polymer conditions", () =>
    polymerConditions(model, { ...report.runOptions, expansion }),
  );
  if (!conditions) return;
  const { sampling, mixing, edgeMass } = conditions;
  report.add("polymer", sampling.status, { sampling });
  report.add("polymer", mixing.status, { mixing });
  if (edgeMass) report.add("polymer", "exact", { edgeMass });
}
