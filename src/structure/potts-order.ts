import { expm1 } from "../core/elementary.ts";
import { getBranchingNumber } from "../graph/graph.ts";
import type { PottsModel } from "../models/model.ts";

/** Whether a bias to one colour grows as it spreads along a tree with these degrees, so that a disordered start would order. */
export function isDisorderUnstable({ graph, q, beta }: PottsModel): boolean {
  return getBranchingNumber(graph) > 1 + q / expm1(beta);
}
