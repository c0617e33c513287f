import { orderByKey, sequence } from "../../../core/arrays.ts";
import { shuffle, type Stream } from "../../../core/random.ts";
import { edgeEnds } from "../../../graph/graph.ts";
import type { OccupancyModel } from "../../../models/model.ts";

const MAX_BUCKETS = 1 << 16;

/** Site indices by descending key, to within a small fraction of the keys' range. O(n). */
export function orderDescending(keys: Float64Array): Int32Array {
  let [min, max] = [Infinity, -Infinity];
  for (let site = 0; site < keys.length; site++) {
    min = Math.min(min, keys[site]);
    max = Math.max(max, keys[site]);
  }
  const bucketCount = Math.min(MAX_BUCKETS, 16 * keys.length);
  const scale = max > min ? (bucketCount - 1) / (max - min) : 0;
  const buckets = new Int32Array(keys.length);
  for (let site = 0; site < keys.length; site++) buckets[site] = (max - keys[site]) * scale;
  return orderByKey(buckets, bucketCount);
}

export function drawPermutation(length: number, stream: Stream): Int32Array {
  const order = sequence(length);
  shuffle(stream, order, 0, length);
  return order;
}

/** Occupies each site of `order` in turn, unless it conflicts with an occupied one. */
export function fillGreedily({ siteType, graph }: OccupancyModel, order: Int32Array): Uint8Array {
  const spins = new Uint8Array(order.length);
  const blocked = new Uint8Array(graph.vertexCount);
  if (siteType === "vertex") {
    const { offsets, neighbours } = graph;
    for (const v of order) {
      if (blocked[v]) continue;
      spins[v] = 1;
      for (let i = offsets[v]; i < offsets[v + 1]; i++) blocked[neighbours[i]] = 1;
    }
    return spins;
  }
  const ends = edgeEnds(graph);
  for (const e of order)
    if (!blocked[ends[2 * e]] && !blocked[ends[2 * e + 1]])
      spins[e] = blocked[ends[2 * e]] = blocked[ends[2 * e + 1]] = 1;
  return spins;
}
