// Splitting a model into independent parts.
import { gather } from "../core/arrays.ts";
import { memoise } from "../core/memo.ts";
import { components } from "../graph/components.ts";
import { subgraph, type Subgraph } from "../graph/subgraph.ts";
import type { Part, Reduction } from "./definition.ts";
import { FREE, type Model } from "./model.ts";
import { getDefinition } from "./registry.ts";

export type { Part, Reduction };

export function createFullPart<M extends Model>(model: M): Part<M> {
  return { model, vertices: null, edges: null };
}

/** The index in the full model of each of the part's sites. */
export function getSiteIndices(part: Part): Int32Array | null {
  return part.model.siteType === "edge" ? part.edges : part.vertices;
}

/** The index in the full model of each of the part's marginals. */
export function getMarginalIndices(part: Part): Int32Array | null {
  return part.model.marginalType === "edge" ? part.edges : part.vertices;
}

/** The part of `parent.model` on the selected vertices and edges. Its indices refer to the full model, as the parent's do. */
export function restrictPart<M extends Model>(
  parent: Part<M>,
  keepsVertex: (vertex: number) => boolean,
  keepsEdge?: (edge: number) => boolean,
): Part<M> {
  return restrictToSubgraph(parent, subgraph(parent.model.graph, keepsVertex, keepsEdge));
}

const getSubgraphs = memoise<Uint8Array, Subgraph[]>(() => []);

/** The components whose entry in `sides` is `side`. The subgraph is cached with `sides`, which must belong to one graph. */
export function restrictToComponents<M extends Model>(
  parent: Part<M>,
  sides: Uint8Array,
  side: number,
): Part<M> {
  const { graph } = parent.model;
  const { labels } = components(graph);
  return restrictToSubgraph(
    parent,
    (getSubgraphs(sides)[side] ??= subgraph(graph, (v) => sides[labels[v]] === side)),
  );
}

function restrictToSubgraph<M extends Model>(parent: Part<M>, part: Subgraph): Part<M> {
  const { model } = parent;
  const { graph, vertices, edges } = part;
  const pins = model.pins && gather(model.pins, model.siteType === "edge" ? edges : vertices);
  return {
    model: {
      ...model,
      ...getDefinition(model).restrictArrays?.(model, part),
      graph,
      pins: pins?.some((spin) => spin !== FREE) ? pins : null,
    },
    vertices: parent.vertices ? gather(parent.vertices, vertices) : vertices,
    edges: parent.edges ? gather(parent.edges, edges) : edges,
  };
}

/** Removes the sites that the pins determine, if the model's definition can. */
export function reduceModel<M extends Model>(model: M): Reduction<M> {
  return (
    getDefinition(model).applyPins?.(model) ?? { free: createFullPart(model), occupied: [], logWeight: 0 }
  );
}
