// Which shade each site takes in each view.
import { edgeEnds, type Graph, type Model, type OccupancyModel } from "spinlane";
import { BLANK, FIRST, LEVELS, RAMP, SECOND, type Legend, type Shading } from "../shades.ts";
import type { Configuration } from "./animation.ts";
import { hasFugacity } from "./load.ts";
import type { Lattice, Shape } from "./shape.ts";

export type LabelledShading = Shading & { legend: Legend };

const toSiteShading = (model: Model, shades: Uint16Array): Shading =>
  model.siteType === "edge" ? { edges: shades } : { vertices: shades };

/** An edge takes the shade that `pick` makes of its ends. */
function shadeEdges(graph: Graph, pick: (u: number, v: number, edge: number) => number): Uint16Array {
  const ends = edgeEnds(graph);
  const edges = new Uint16Array(graph.edgeCount);
  for (let e = 0; e < edges.length; e++) edges[e] = pick(ends[2 * e], ends[2 * e + 1], e);
  return edges;
}

/** Two shades make the ordered phases of a lattice visible: by sublattice, or by the direction of a dimer. */
function shadeLatticeParticles(model: Model, spins: Uint8Array, { rows, columns }: Lattice): LabelledShading {
  if (model.siteType === "edge") {
    const edges = shadeEdges(model.graph, (u, v, e) => spins[e] * (v - u < columns ? FIRST : SECOND));
    return {
      edges,
      legend: [
        [FIRST, "horizontal dimer"],
        [SECOND, "vertical dimer"],
      ],
    };
  }
  const vertices = new Uint16Array(spins.length);
  for (let row = 0, v = 0; row < rows; row++)
    for (let column = 0; column < columns; column++, v++) vertices[v] = spins[v] << ((row + column) & 1);
  return {
    vertices,
    legend: [
      [FIRST, "occupied, even square"],
      [SECOND, "occupied, odd square"],
      [BLANK, "empty"],
    ],
  };
}

/** With more colours than this, the legend gives only their numbers. */
const MAX_NAMED_COLOURS = 6;

/** The legend's text for each state of a vertex. */
function listStateNames(model: Exclude<Model, OccupancyModel>): string[] {
  if ("spins" in model) return [model.spins === "01" ? "spin 0" : "spin −1", "spin +1"];
  if ("potentials" in model)
    return Array.from({ length: model.potentials.width }, (_, state) => `state ${state}`);
  return Array.from(
    { length: model.q },
    (_, colour) => `${model.q > MAX_NAMED_COLOURS ? "" : "colour "}${colour}`,
  );
}

function shadeColouring(
  graph: Graph,
  names: string[],
  { spins, groundColour }: Configuration,
  shape: Shape,
): LabelledShading {
  const polymers = groundColour !== undefined;
  const shades = Uint16Array.from(names, (_, colour) => (colour === groundColour ? BLANK : FIRST + colour));
  const vertices = new Uint16Array(spins.length);
  for (let v = 0; v < spins.length; v++) vertices[v] = shades[spins[v]];
  const getEdgeShade = (a: number, b: number): number => (a === b || (polymers && b !== BLANK) ? a : BLANK);
  return {
    vertices,
    edges:
      shape.kind === "network"
        ? shadeEdges(graph, (u, v) => getEdgeShade(vertices[u], vertices[v]))
        : undefined,
    legend: Array.from(shades, (shade, colour) => [shade, shade === BLANK ? "ground colour" : names[colour]]),
  };
}

export function shadeSpins(model: Model, configuration: Configuration, shape: Shape): LabelledShading {
  if (!hasFugacity(model)) return shadeColouring(model.graph, listStateNames(model), configuration, shape);
  const { spins, isBounds } = configuration;
  if (shape.kind === "lattice" && !isBounds) return shadeLatticeParticles(model, spins, shape);
  const legend: Legend =
    model.siteType === "edge"
      ? [
          [FIRST, "matched"],
          [BLANK, "unmatched"],
        ]
      : [
          [FIRST, "occupied"],
          [BLANK, "empty"],
        ];
  // The spins 0, 1 and 2 (undecided) are their own shades.
  return {
    ...toSiteShading(model, new Uint16Array(spins)),
    legend: isBounds ? [...legend, [SECOND, "undecided"]] : legend,
  };
}

/** The shades span the marginals' own range, but no less than this, so that rounding is not drawn as structure. */
const MIN_SPAN = 1e-3;

export function shadeMarginals(model: Model, marginals: Float64Array): LabelledShading {
  const lowest = marginals.reduce((a, b) => Math.min(a, b), 1);
  const span = Math.max(MIN_SPAN, marginals.reduce((a, b) => Math.max(a, b), 0) - lowest);
  const shade = (fraction: number): number => RAMP + Math.round(fraction * (LEVELS - 1));
  const shades = new Uint16Array(marginals.length).map((_, i) => shade((marginals[i] - lowest) / span));
  return {
    [model.marginalType === "vertex" ? "vertices" : "edges"]: shades,
    legend: [0, 0.25, 0.5, 0.75, 1].map((fraction) => [
      shade(fraction),
      (lowest + fraction * span).toFixed(4),
    ]),
  };
}
