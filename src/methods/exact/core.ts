// Splits a graph into its peeled trees and the connected components of the remaining core.
import { edgeEnds, findEdge } from "../../graph/graph.ts";
import { FREE, type Model } from "../../models/model.ts";
import { getDefinition, getFactors, usesFactors } from "../../models/registry.ts";
import { peelLeaves } from "../../structure/pendant-trees.ts";
import { getFixedStates } from "./factors.ts";

/** A component of the core: its free vertices (the variables), numbered breadth first, and their incident edges. */
export interface CoreComponent {
  /** The vertex of each variable. */
  vertices: number[];
  /** The number of values of each variable. */
  stateCounts: number[];
  /** By edge: its two variables, the second being the complement (~) of the colour where that end is pinned. */
  first: number[];
  second: number[];
  /** By edge: its index in the graph, or -1 for the stand-in edge of an isolated vertex. */
  edges: number[];
}

export class CoreDecomposition {
  /** See PeeledLeaves for these two. */
  readonly links: Int32Array;
  private readonly degrees: Int32Array;
  /** For each vertex, 1 + the index of its last edge to a higher vertex. */
  private readonly edgeRangeEnds: Int32Array;
  /** Each vertex's variable in its component, plus 1. */
  private readonly variables: Int32Array;
  private readonly pins: Int16Array | null;
  private readonly getStateCount: (v: number) => number;

  /** Peels the components of the graph whose entry in `selected` is 1. O(n + m). */
  constructor(
    private readonly model: Model,
    labels: Int32Array,
    selected: Uint8Array,
  ) {
    const { graph } = model;
    const factors = usesFactors(model) ? getFactors(model) : undefined;
    const pins = (this.pins = factors ? getFixedStates(model) : model.pins);
    const stateCount = getDefinition(model).getStateCount(model);
    this.getStateCount = (v) => factors?.stateCounts[v] ?? stateCount;
    const isSelected = (v: number): boolean => !factors && selected[labels[v]] === 1;
    ({ links: this.links, degrees: this.degrees } = peelLeaves(graph, pins, isSelected));
    this.variables = new Int32Array(graph.vertexCount);
    this.edgeRangeEnds = new Int32Array(graph.vertexCount);
    const ends = edgeEnds(graph);
    for (let e = 0; e < graph.edgeCount; e++) this.edgeRangeEnds[ends[2 * e]] = e + 1;
  }

  /** The component of `root`, or undefined if `root` is peeled, pinned or in a component already returned. */
  takeComponent(root: number): CoreComponent | undefined {
    const { degrees, variables, edgeRangeEnds, pins } = this;
    const { graph } = this.model;
    if (degrees[root] < 0 || variables[root] > 0 || (pins && pins[root] !== FREE)) return undefined;
    const { offsets, neighbours } = graph;
    const component: CoreComponent = { vertices: [root], stateCounts: [], first: [], second: [], edges: [] };
    variables[root] = 1;
    for (let head = 0; head < component.vertices.length; head++) {
      const v = component.vertices[head];
      component.stateCounts.push(this.getStateCount(v));
      for (let i = offsets[v], end = offsets[v + 1]; i < end; i++) {
        const u = neighbours[i];
        if (degrees[u] < 0) continue;
        const pin = pins ? pins[u] : FREE;
        if (pin === FREE) variables[u] ||= component.vertices.push(u);
        if (pin === FREE && u < v) continue;
        component.first.push(head);
        component.second.push(pin === FREE ? variables[u] - 1 : ~pin);
        component.edges.push(u > v ? edgeRangeEnds[v] - (end - i) : findEdge(graph, u, v));
      }
    }
    return component.edges.length > 0 ? component : { ...component, first: [0], second: [~0], edges: [-1] };
  }
}
