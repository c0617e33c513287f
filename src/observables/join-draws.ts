// The draws of a model's independent parts, and its pinned sites, joined into draws of the full model.
import { gather, sequence } from "../core/arrays.ts";
import { siteCount } from "../graph/sites.ts";
import {
  COUNT_OFFSET,
  createDraws,
  DRAW_GROUPS,
  getPlaneWords,
  getRowCount,
  getSpinOffset,
  readStatistic,
  writeDraw,
  writeStatistic,
  type DrawLayout,
  type Draws,
} from "../methods/draws.ts";
import type { Model } from "../models/model.ts";
import { getSiteIndices, type Part } from "../models/parts.ts";
import { Jackknife } from "../stats/jackknife.ts";
import type { JoinedDraws } from "./observable.ts";

export interface PartDraws {
  part: Part;
  draws: Draws;
}

/** What no part covers: the sites that are 1, all others being 0, and their contribution to the statistic. */
export interface FixedSites {
  occupied: readonly number[];
  statistic: number;
}

/** The layout of a part's rows, with the index of each of its spins among those of the full layout. */
export function restrictLayout(
  layout: DrawLayout,
  part: Part,
): DrawLayout & { spinIndices: Int32Array | null } {
  const indices = getSiteIndices(part);
  if (!indices) return { ...layout, spinIndices: null };
  const { siteClasses, spinSites } = layout;
  const restricted = {
    ...layout,
    siteClasses: siteClasses && Uint8Array.from(indices, (site) => siteClasses[site]),
  };
  if (layout.spinCount === 0) return { ...restricted, spinIndices: null };
  if (!spinSites) return { ...restricted, spinCount: indices.length, spinIndices: indices };
  const positions = new Map(Array.from(spinSites, (site, index) => [site, index]));
  const ownSites = sequence(indices.length).filter((site) => positions.has(indices[site]));
  const spinIndices = gather(indices, ownSites).map((site) => positions.get(site)!);
  return { ...restricted, spinCount: ownSites.length, spinSites: ownSites, spinIndices };
}

/** Adds a part's rows to the joined ones. A part with another number of rows repeats or skips some, within each group. */
function addPartRows(layout: DrawLayout, joined: Draws, { part, draws }: PartDraws): void {
  const own = restrictLayout(layout, part);
  const { spinIndices, spinCount, countWidth, planeCount } = own;
  const [rowCount, ownRowCount] = [getRowCount(joined), getRowCount(draws)];
  const [target, source] = [joined.rows, draws.rows];
  for (let row = 0; row < rowCount; row++) {
    const ownRow = Math.floor((row * ownRowCount) / rowCount);
    const [to, from] = [row * joined.width, ownRow * draws.width];
    writeStatistic(joined, row, readStatistic(joined, row) + readStatistic(draws, ownRow));
    for (let i = COUNT_OFFSET; i < COUNT_OFFSET + countWidth; i++) target[to + i] += source[from + i];
    for (let plane = 0; plane < planeCount; plane++) {
      const toPlane = to + getSpinOffset(layout) + plane * getPlaneWords(layout);
      const fromPlane = from + getSpinOffset(own) + plane * getPlaneWords(own);
      for (let i = 0; i < spinCount; i++) {
        const index = spinIndices ? spinIndices[i] : i;
        target[toPlane + (index >> 5)] |= ((source[fromPlane + (i >> 5)] >>> i) & 1) << index;
      }
    }
  }
}

function joinWeights(parts: readonly PartDraws[], rowCount: number): Float64Array[] | undefined {
  const weighted = parts.flatMap(({ draws }) => (draws.weights ? [draws.weights] : []));
  if (weighted.length === 0) return undefined;
  const multiplyWeights = (changedPart = -1, variant = 0): Float64Array =>
    new Float64Array(rowCount).map((_, row) =>
      weighted.reduce(
        (product, weights, part) =>
          product *
          weights[part === changedPart ? variant : 0][Math.floor((row * weights[0].length) / rowCount)],
        1,
      ),
    );
  return [
    multiplyWeights(),
    ...weighted.flatMap((weights, part) =>
      weights.slice(1).map((_, index) => multiplyWeights(part, index + 1)),
    ),
  ];
}

function joinRows(model: Model, layout: DrawLayout, parts: readonly PartDraws[], fixed: FixedSites): Draws {
  if (parts.length === 1 && !getSiteIndices(parts[0].part) && fixed.statistic === 0) return parts[0].draws;
  // The largest part dominates the errors, so it sets the number of rows.
  const largest = parts.toSorted((a, b) => siteCount(b.part.model) - siteCount(a.part.model)).at(0)?.draws;
  const rowCount = largest ? getRowCount(largest) : DRAW_GROUPS;
  const joined = createDraws(layout, rowCount);
  const spins = new Uint8Array(siteCount(model));
  for (const site of fixed.occupied) spins[site] = 1;
  writeDraw(layout, joined, 0, fixed.statistic, spins);
  if (layout.countWidth > 0 && !layout.siteClasses)
    for (const { part } of parts) joined.rows[COUNT_OFFSET] -= siteCount(part.model);
  for (let row = 1; row < rowCount; row++) joined.rows.copyWithin(row * joined.width, 0, joined.width);
  for (const part of parts) addPartRows(layout, joined, part);
  const excursionProbability = Math.max(0, ...parts.map(({ draws }) => draws.excursionProbability ?? 0));
  return {
    ...joined,
    excursionProbability,
    chainLength: largest?.chainLength,
    weights: joinWeights(parts, rowCount),
  };
}

export function joinDraws(
  model: Model,
  layout: DrawLayout,
  parts: readonly PartDraws[],
  fixed: FixedSites,
): JoinedDraws {
  const draws = joinRows(model, layout, parts, fixed);
  return { ...draws, layout, jackknife: new Jackknife(getRowCount(draws), DRAW_GROUPS, draws.weights) };
}
