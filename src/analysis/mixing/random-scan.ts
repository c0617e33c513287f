import { CHUNK_VECTORS } from "../../../assembly/chains/bernoulli.ts";
import type { Ints } from "../../engine/arena.ts";
import type { Chains } from "../../engine/chains/chains.ts";
import { HardcoreChains } from "../../engine/chains/occupancy.ts";

type Update = (sites: Ints, from: number, to: number) => void;

/** Takes steps at uniformly random sites by `update`, with hard-core neighbours read ahead: see assembly/walks/prefetch.ts. */
export function runRandomScan(chains: Chains, steps: number, update: Update): void {
  chains.forEachRandomBatch(steps, (sites, count) => {
    for (let from = 0; from < count; from += CHUNK_VECTORS) {
      const to = Math.min(count, from + CHUNK_VECTORS);
      if (chains instanceof HardcoreChains)
        chains.arena.kernels.prefetchRows(chains.layout.offsets, chains.layout.neighbours, sites, from, to);
      update(sites, from, to);
    }
  });
}
