// The Potts model as a function of beta. Each annealing path takes the position in which its slope is smoothest.
import { dot } from "../../core/arrays.ts";
import { log } from "../../core/elementary.ts";
import { components } from "../../graph/components.ts";
import { edgeEnds } from "../../graph/graph.ts";
import { createCoolingPath, getCoolingRange } from "../cooling.ts";
import type { AnnealingPath, ModelDefinition } from "../definition.ts";
import { FREE, type PottsModel } from "../model.ts";

/** Far above any real use, and low enough that exp(beta) is a finite double. */
export const MAX_BETA = 700;

export const isFerromagnetic = ({ beta, weights }: PottsModel): boolean => beta >= 0 && !weights;

export function tiltModel(model: PottsModel, tilt: number): PottsModel {
  return {
    ...model,
    beta: Math.min(MAX_BETA, Math.max(isFerromagnetic(model) ? 0 : -MAX_BETA, model.beta + tilt)),
  };
}

export function getTemperingRange({
  graph,
  beta,
  weights,
}: PottsModel): ReturnType<ModelDefinition["getTemperingRange"]> {
  return getCoolingRange(graph, beta, weights ? Math.sqrt(dot(weights, weights) / (weights.length || 1)) : 1);
}

/** From independent uniform colours. For a ferromagnet the position is beta. */
function getDisorderedPath(model: PottsModel): AnnealingPath {
  const { graph, q, beta, pins, weights } = model;
  let mean = (weights?.reduce((sum, weight) => sum + weight, 0) ?? graph.edgeCount) / q;
  for (let ends = edgeEnds(graph), i = 0; pins && i < ends.length; i += 2) {
    const [a, b] = [pins[ends[i]], pins[ends[i + 1]]];
    if (a !== FREE && b !== FREE) mean += (Number(a === b) - 1 / q) * (weights?.[i >> 1] ?? 1);
  }
  const logZ = (pins?.filter((spin) => spin === FREE).length ?? graph.vertexCount) * log(q);
  if (!isFerromagnetic(model)) {
    const maxWeight = weights?.reduce((max, weight) => Math.max(max, Math.abs(weight)), 0) ?? 1;
    return createCoolingPath({ logZ, mean }, beta, maxWeight);
  }
  return {
    name: "beta 0",
    initialLogZ: logZ,
    initialSlope: mean,
    initialMean: mean,
    length: graph.edgeCount > 0 ? beta : 0,
    getPoint: (position) => ({ tilt: position - beta, gain: 1, origin: 0 }),
  };
}

/** From a ground state with `statistic` monochromatic edges, at a position proportional to exp(-beta / 2). */
function createOrderedPath(
  { q, beta }: PottsModel,
  statistic: number,
  unpinnedComponents: number,
): AnnealingPath {
  return {
    name: "beta infinity",
    initialLogZ: beta * statistic + unpinnedComponents * log(q),
    initialSlope: 0,
    initialMean: statistic,
    length: 1,
    startsOrdered: true,
    getPoint: (position) => ({ tilt: -2 * log(position), gain: -2 / position, origin: statistic }),
  };
}

/** For a connected graph, from a strict local maximum of the statistic. */
export function getGroundStatePath(model: PottsModel, statistic: number): AnnealingPath {
  return createOrderedPath(model, statistic, model.pins ? 0 : 1);
}

/** From one colour in each component. If a component has pins of two colours its ground states are not known. */
function getOrderedPath(model: PottsModel): AnnealingPath | undefined {
  if (!isFerromagnetic(model)) return undefined;
  const { graph, pins } = model;
  const { count, labels } = components(graph);
  const groundColours = new Int16Array(count).fill(FREE);
  for (let v = 0; pins && v < pins.length; v++) {
    if (pins[v] === FREE) continue;
    if (groundColours[labels[v]] !== FREE && groundColours[labels[v]] !== pins[v]) return undefined;
    groundColours[labels[v]] = pins[v];
  }
  return createOrderedPath(model, graph.edgeCount, groundColours.filter((colour) => colour === FREE).length);
}

export function getAnnealingPaths(model: PottsModel): AnnealingPath[] {
  return [getDisorderedPath(model), getOrderedPath(model)].filter((path) => path !== undefined);
}
