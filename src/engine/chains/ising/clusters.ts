import { edgeEnds } from "../../../graph/graph.ts";
import type { SpinSystem } from "../../../models/ising/spin-system.ts";
import type { Arena, Ints, Kernels } from "../../arena.ts";

type Handle = ReturnType<Kernels["createIsingClusters"]>;

/** Returns a function from beta to the Swendsen-Wang kernel's arrays. `rank` renumbers the vertices, if it is given. */
export function prepareClusters(
  system: SpinSystem,
  arena: Arena,
  stream: Ints,
  rank?: Int32Array,
): (beta: number) => Handle {
  const { graph, freeVertices } = system;
  const renumber = (vertices: Int32Array): Int32Array => (rank ? vertices.map((v) => rank[v]) : vertices);
  const fields = new Float64Array(graph.vertexCount);
  system.fields.forEach((field, v) => (fields[rank ? rank[v] : v] = field));
  const handle = arena.kernels.createIsingClusters(
    stream,
    arena.ints(renumber(edgeEnds(graph))),
    arena.floats(system.couplings),
    graph.edgeCount,
    arena.floats(fields),
    arena.ints(renumber(freeVertices).toSorted()),
    freeVertices.length,
    arena.ints(graph.edgeCount),
    arena.ints(graph.vertexCount),
    arena.ints(graph.edgeCount + 1),
    arena.floats(graph.vertexCount),
  );
  let thresholdBeta = NaN;
  return (beta) => {
    if (beta !== thresholdBeta) arena.kernels.writeBondThresholds(handle, (thresholdBeta = beta));
    return handle;
  };
}
