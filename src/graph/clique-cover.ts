// A cover of a graph's edges by few large cliques.
import { memoise } from "../core/memo.ts";
import type { Graph } from "./graph.ts";

/** Entry i says that site `sites[i]` is in clique `cliques[i]`. */
export interface CliqueCover {
  sites: Int32Array;
  cliques: Int32Array;
  cliqueCount: number;
}

/** A vertex joins at most this many grown cliques. Its remaining edges are cliques of two, which bounds the time by O(m). */
const MAX_GROWN_CLIQUES = 16;

/** Grows a maximal clique greedily from each edge that is not yet covered. The arrays are shared: do not change them. */
export const coverByCliques: (graph: Graph) => CliqueCover = memoise(
  ({ vertexCount, offsets, neighbours }: Graph) => {
    const sites: number[] = [];
    const cliques: number[] = [];
    let cliqueCount = 0;
    const isCovered = new Uint8Array(neighbours.length);
    const grownCounts = new Uint8Array(vertexCount);
    /** For each vertex, its number of neighbours in the growing clique, and the last clique that it joined, plus 1. */
    const [adjacentCounts, lastCliques] = [new Int32Array(vertexCount), new Int32Array(vertexCount)];
    const canGrow = (v: number): boolean => grownCounts[v] < MAX_GROWN_CLIQUES;

    function growClique(u: number, v: number): number[] {
      const members: number[] = [];
      function addMember(member: number): void {
        members.push(member);
        grownCounts[member]++;
        lastCliques[member] = cliqueCount + 1;
        for (let i = offsets[member]; i < offsets[member + 1]; i++) adjacentCounts[neighbours[i]]++;
      }
      addMember(u);
      addMember(v);
      for (let i = offsets[u]; i < offsets[u + 1]; i++)
        if (adjacentCounts[neighbours[i]] === members.length && canGrow(neighbours[i]))
          addMember(neighbours[i]);
      for (const member of members) {
        for (let i = offsets[member]; i < offsets[member + 1]; i++) {
          adjacentCounts[neighbours[i]] = 0;
          if (lastCliques[neighbours[i]] > cliqueCount) isCovered[i] = 1;
        }
      }
      return members;
    }

    for (let u = 0; u < vertexCount; u++) {
      for (let i = offsets[u]; i < offsets[u + 1]; i++) {
        const v = neighbours[i];
        if (v < u || isCovered[i]) continue;
        for (const member of canGrow(u) && canGrow(v) ? growClique(u, v) : [u, v]) {
          sites.push(member);
          cliques.push(cliqueCount);
        }
        cliqueCount++;
      }
    }
    return { sites: Int32Array.from(sites), cliques: Int32Array.from(cliques), cliqueCount };
  },
);
