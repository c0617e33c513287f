// How a graph is drawn: as pixels, as a network, or not at all.
import { forceLink, forceManyBody, forceSimulation, forceX, forceY } from "d3-force";
import { edgeEnds, vertexName, type Graph } from "spinlane";
import { computeFullerenePositions, isFullerene } from "../fullerene.ts";
import type { Settings } from "../settings.ts";

export interface Lattice {
  kind: "lattice";
  rows: number;
  columns: number;
}

export interface Network {
  kind: "network";
  names: string[];
  ends: Int32Array;
  /** x and y by vertex. */
  positions: Float32Array;
}

export type Shape = Lattice | Network | { kind: "none" };

const MAX_SIDE = 2048;
/** Past this size a network takes too long to lay out, and shows nothing but a blot. */
const MAX_VERTICES = 6000;
const MAX_EDGES = 20_000;
/** Below this a lattice reads better as a network, with its edges shown. */
const MIN_PIXELS = 144;

/** Lattices are numbered row by row, so vertex 0 has neighbours 1, then perhaps columns - 1, then `columns`. */
function detectLattice(graph: Graph, spec: string): Lattice | undefined {
  const kind = /^\s*(grid|torus)\s*:/i.exec(spec)?.[1].toLowerCase();
  const [expectedDegree, neighbourIndex] = kind === "grid" ? [2, 1] : [4, 2];
  if (!kind || graph.offsets[1] !== expectedDegree) return undefined;
  const columns = graph.neighbours[neighbourIndex];
  const rows = graph.vertexCount / columns;
  // A lattice in more dimensions has other degrees, or more edges.
  const edgeCount = 2 * graph.vertexCount - (kind === "grid" ? rows + columns : 0);
  return graph.edgeCount === edgeCount ? { kind: "lattice", rows, columns } : undefined;
}

function computeForceLayout(graph: Graph): Float32Array {
  const ends = edgeEnds(graph);
  const nodes = Array.from({ length: graph.vertexCount }, () => ({ x: NaN, y: NaN }));
  const links = Array.from({ length: graph.edgeCount }, (_, e) => ({
    source: ends[2 * e],
    target: ends[2 * e + 1],
  }));
  const ticks = Math.max(50, Math.min(300, Math.ceil(6e4 / nodes.length)));
  forceSimulation(nodes)
    .stop()
    .alphaDecay(1 - 0.001 ** (1 / ticks))
    .force("edges", forceLink(links).distance(20))
    .force("apart", forceManyBody())
    .force("x", forceX().strength(0.08))
    .force("y", forceY().strength(0.08))
    .tick(ticks);
  return Float32Array.from(nodes.flatMap(({ x, y }) => [x, y]));
}

function computePositions(graph: Graph, settings: Settings, lattice?: Lattice): Float32Array {
  if (isFullerene(settings)) return computeFullerenePositions();
  if (!lattice) return computeForceLayout(graph);
  const { columns } = lattice;
  return new Float32Array(2 * graph.vertexCount).map((_, i) =>
    i % 2 ? -Math.floor((i >> 1) / columns) : (i >> 1) % columns,
  );
}

export function computeShape(graph: Graph, settings: Settings): Shape {
  const lattice = detectLattice(graph, settings.graph);
  const periodic = graph.offsets[1] === 4;
  if (
    lattice &&
    (periodic || graph.vertexCount >= MIN_PIXELS) &&
    Math.max(lattice.rows, lattice.columns) <= MAX_SIDE
  )
    return lattice;
  if (graph.vertexCount > MAX_VERTICES || graph.edgeCount > MAX_EDGES) return { kind: "none" };
  return {
    kind: "network",
    names: Array.from({ length: graph.vertexCount }, (_, v) => vertexName(graph, v)),
    ends: edgeEnds(graph),
    positions: computePositions(graph, settings, lattice),
  };
}
