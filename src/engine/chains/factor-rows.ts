// A model's factors as the rows that the general heat bath reads: see assembly/chains/factor-heat-bath.ts.
import { listNeighbourTables } from "../../models/factors.ts";
import type { Model } from "../../models/model.ts";
import { getFactors } from "../../models/registry.ts";
import type { Arena, Bytes, Floats, Ints, Kernels } from "../arena.ts";
import type { ArenaGraph } from "./potts-steps.ts";

export const padRowLength = (stateCount: number): number => (stateCount + 3) & ~3;

/** The offsets of the rows. They do not depend on the parameters, so replicas share them. */
export interface RowLayout {
  stateCounts: Ints;
  vertexRows: Ints;
  neighbourRows: Ints;
  /** Three words for each row in turn: the index in the factors' tables of its first entry, its stride there, and its length. */
  sources: Int32Array;
  entryCount: number;
}

export function createRowLayout(model: Model, arena: Arena, { offsets, rank }: ArenaGraph): RowLayout {
  const { graph } = model;
  const factors = getFactors(model);
  const { stateCounts, vertexOffsets } = factors;
  const tables = listNeighbourTables(graph, factors);
  const layout = {
    stateCounts: arena.ints(graph.vertexCount),
    vertexRows: arena.ints(graph.vertexCount),
    neighbourRows: arena.ints(2 * graph.edgeCount),
  };
  const [ranks, starts, neighbourRows] = [rank.view, offsets.view, layout.neighbourRows.view];
  const sources: number[] = [];
  // By a table's offset, its first row: as a vertex's own, and as an edge's for the higher and for the lower end.
  const firstRows = Array.from({ length: 3 }, () => new Int32Array(factors.logWeights.length).fill(-1));
  let entryCount = 0;
  function addRows(use: number, offset: number, rowCount: number, length: number): number {
    if (firstRows[use][offset] >= 0) return firstRows[use][offset];
    for (let row = 0; row < rowCount; row++)
      if (use === 2) sources.push(offset + row, rowCount, length);
      else sources.push(offset + row * length, 1, length);
    firstRows[use][offset] = entryCount;
    entryCount += rowCount * padRowLength(length);
    return firstRows[use][offset];
  }
  for (let v = 0; v < graph.vertexCount; v++) {
    layout.stateCounts.view[ranks[v]] = stateCounts[v];
    layout.vertexRows.view[ranks[v]] = addRows(0, vertexOffsets[v], 1, stateCounts[v]);
    for (let i = graph.offsets[v], index = starts[ranks[v]]; i < graph.offsets[v + 1]; i++) {
      const u = graph.neighbours[i];
      neighbourRows[index++] = addRows(u < v ? 1 : 2, tables[i], stateCounts[u], stateCounts[v]);
    }
  }
  return { ...layout, sources: Int32Array.from(sources), entryCount };
}

export class FactorRows {
  readonly heatBath: ReturnType<Kernels["createFactorHeatBath"]>;
  readonly colourWeights: Bytes;
  private readonly logRows: Floats;
  private readonly singleRows: Ints;

  constructor(
    arena: Arena,
    { offsets, neighbours }: ArenaGraph,
    private readonly layout: RowLayout,
    stream: Ints,
  ) {
    this.logRows = arena.floats(layout.entryCount);
    this.logRows.view.fill(-Infinity);
    this.singleRows = arena.ints(layout.entryCount);
    this.colourWeights = arena.bytes(512);
    this.heatBath = arena.kernels.createFactorHeatBath(
      stream,
      offsets,
      neighbours,
      layout.stateCounts,
      layout.vertexRows,
      layout.neighbourRows,
      this.logRows,
      this.singleRows,
      this.colourWeights,
      arena.floats(256),
    );
  }

  setParameters(model: Model): void {
    const { logWeights } = getFactors(model);
    const { sources } = this.layout;
    const rows = this.logRows.view;
    for (let i = 0, offset = 0; i < sources.length; offset += padRowLength(sources[i + 2]), i += 3) {
      const first = sources[i];
      const stride = sources[i + 1];
      let max = -Number.MAX_VALUE;
      for (let s = 0; s < sources[i + 2]; s++) max = Math.max(max, logWeights[first + s * stride]);
      for (let s = 0; s < sources[i + 2]; s++) rows[offset + s] = logWeights[first + s * stride] - max;
    }
    const { buffer, byteOffset, length } = this.singleRows.view;
    const singleRows = new Float32Array(buffer, byteOffset, length);
    for (let i = 0; i < length; i++) singleRows[i] = rows[i] * Math.LOG2E;
  }
}
