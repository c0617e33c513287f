import { memoise } from "../core/memo.ts";
import { edgeEnds, findEdge, getNeighbours, type Graph } from "./graph.ts";

/** One axis of a torus: vertex v has the coordinate floor(v / stride) mod length. */
export interface TorusAxis {
  stride: number;
  length: number;
}

export const getCoordinate = (v: number, { stride, length }: TorusAxis): number =>
  Math.floor(v / stride) % length;

/** The vertex `distance` steps from v along an axis, for a distance from 0 to the axis's length. */
export function translateVertex(v: number, axis: TorusAxis, distance: number): number {
  return (
    v + axis.stride * (getCoordinate(v, axis) + distance < axis.length ? distance : distance - axis.length)
  );
}

/** The axes of a graph that is a torus of any dimension, or a cycle, with its vertices in row-major order; else null. */
export const findTorusAxes: (graph: Graph) => TorusAxis[] | null = memoise((graph: Graph) => {
  const n = graph.vertexCount;
  if (graph.edgeCount === 0) return null;
  // Along an axis, vertex 0 is adjacent to the coordinates 1 and length - 1, which coincide if the length is 2.
  const neighbours = getNeighbours(graph, 0);
  const axes: TorusAxis[] = [];
  let stride = 1;
  for (let i = 0; i < neighbours.length; stride *= axes.at(-1)!.length) {
    const last = neighbours[i + 1] / stride;
    const length = last > 2 || (last === 2 && findEdge(graph, stride, 2 * stride) >= 0) ? last + 1 : 2;
    if (neighbours[i] !== stride || !Number.isInteger(length)) return null;
    axes.push({ stride, length });
    i += length > 2 ? 2 : 1;
  }
  if (stride !== n || 2 * graph.edgeCount !== n * neighbours.length) return null;
  const ends = edgeEnds(graph);
  for (let i = 0; i < ends.length; i += 2) {
    const [u, v] = [ends[i], ends[i + 1]];
    if (!axes.some((axis) => translateVertex(u, axis, 1) === v || translateVertex(v, axis, 1) === u))
      return null;
  }
  return axes;
});
