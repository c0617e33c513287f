// Two-site correlations, averaged over columns of pairs: one pair in each for `pairs`, one distance for `correlation`.
import { InputError } from "../core/errors.ts";
import type { Arena, Floats } from "../engine/arena.ts";
import { withArena } from "../engine/backends.ts";
import { LANES } from "../engine/chains/chains.ts";
import type { Job } from "../engine/job.ts";
import { DRAW_GROUPS } from "../methods/draws.ts";
import type { Estimate } from "../methods/method.ts";
import type { Model } from "../models/model.ts";
import { getDefinition } from "../models/registry.ts";
import { resolveSite, siteName, type Site, type SiteInput } from "../models/sites.ts";
import type { GroupSums } from "../stats/jackknife.ts";
import { addInQuadrature } from "../stats/moments.ts";
import { LaneReader, LOAD_WORK } from "./lane-reader.ts";
import { boundRareEvents, type JoinedDraws, type Observable } from "./observable.ts";

export interface PairFields {
  /** For each requested pair: the covariance of the two occupancies or spins, or P(same colour) - 1 / q. */
  pairs?: (Estimate & { sites: [Site, Site] })[];
}

/** Column c has the pairs `offsets[c]` to `offsets[c + 1] - 1`. Pair i joins the recorded spins `ends[2 i]` and `ends[2 i + 1]`. */
export interface PairColumns {
  ends: Int32Array;
  offsets: Int32Array;
}

/** The correlation is `scale` times the covariance of two bits if `isCentred`, and else times P(same state) - 1 / stateCount. */
export interface CorrelationForm {
  isCentred: boolean;
  scale: number;
  stateCount: number;
}

/** Listing pairs costs several times as much as summing them over a batch, so they serve this many batches. */
const SEGMENT_BATCHES = 8;

/** The work of one pair in one row. */
export const PAIR_WORK = 8 / LANES;

/** `option` names the request in an error. */
export function getCorrelationForm(model: Model, option: string): CorrelationForm {
  const definition = getDefinition(model);
  const { spinType, isFlipSymmetric } = definition.getObservables(model);
  const stateCount = definition.getStateCount(model);
  if (!spinType)
    throw new InputError(
      `${option} requires occupancies, spins or colours, and this ${model.kind} model has ${stateCount} unordered states`,
    );
  if (spinType === "colour") return { isCentred: false, scale: 1, stateCount };
  const scale = spinType === "sign" ? 4 : 1;
  // By symmetry each bit has mean 1/2, so the covariance is (P(same state) - 1/2) / 2.
  return isFlipSymmetric
    ? { isCentred: false, scale: scale / 2, stateCount }
    : { isCentred: true, scale, stateCount };
}

/** Sets `means` to the weighted mean of each site's bit over the batches. */
function computeSiteMeans(
  { layout, weights }: JoinedDraws,
  reader: LaneReader,
  batches: number[][],
  means: Floats,
  { kernels }: Arena,
): void {
  const getWeight = (batch: number[]): number => weights?.[0][batch[0]] ?? 1;
  const totalWeight = batches.reduce((sum, batch) => sum + batch.length * getWeight(batch), 0);
  means.view.fill(0);
  for (const batch of batches) {
    reader.loadBatch(batch);
    kernels.addSiteCounts(reader.vectors, layout.spinCount, getWeight(batch) / totalWeight, means);
  }
}

/**
 * The mean correlation of the pairs in each column. `listPairs` is called for each segment of the draws, and may give other pairs each time.
 * A column that fewer than half of the groups have is undefined.
 */
export function estimatePairColumns(
  draws: JoinedDraws,
  { isCentred, scale, stateCount }: CorrelationForm,
  listPairs: () => PairColumns,
  job: Job,
): Promise<(Estimate | undefined)[]> {
  const { jackknife, layout } = draws;
  return withArena(job.backend, async (arena) => {
    const { kernels } = arena;
    const reader = new LaneReader(draws, arena);
    const groups = Array.from({ length: DRAW_GROUPS }, (_, group) => reader.listBatches(group));
    const [means, complements, deviations, counts] = Array.from({ length: 4 }, () =>
      arena.floats(isCentred ? layout.spinCount : 0),
    );
    if (isCentred) computeSiteMeans(draws, reader, groups.flat(), means, arena);
    complements.view.set(means.view.map((mean) => mean - 0.5));
    const columns: { sums: GroupSums; pairCounts: GroupSums; groups: Set<number> }[] = [];
    let [ends, offsets, constants, terms] = [arena.ints(0), arena.ints(0), arena.floats(0), arena.floats(0)];
    let loaded: PairColumns | undefined;

    const segments = groups.flatMap((batches, group) =>
      Array.from({ length: Math.ceil(batches.length / SEGMENT_BATCHES) }, (_, index) => ({
        group,
        first: index * SEGMENT_BATCHES,
      })),
    );
    for (const { group, first } of segments) {
      const batches = groups[group];
      const pairs = listPairs();
      const columnCount = pairs.offsets.length - 1;
      if (pairs.ends.length > ends.view.length) ends = arena.ints(2 * pairs.ends.length);
      if (columnCount >= offsets.view.length)
        [offsets, constants, terms] = [
          arena.ints(2 * columnCount + 1),
          arena.floats(2 * columnCount),
          arena.floats(2 * columnCount),
        ];
      if (pairs !== loaded) {
        ends.view.set(pairs.ends);
        offsets.view.set(pairs.offsets);
        loaded = pairs;
      }
      const getPairCount = (column: number): number => pairs.offsets[column + 1] - pairs.offsets[column];
      for (let column = 0; column < columnCount; column++) {
        columns[column] ??= {
          sums: jackknife.createSums(),
          pairCounts: jackknife.createSums(),
          groups: new Set(),
        };
        if (getPairCount(column) > 0) columns[column].groups.add(group);
        constants.view[column] = isCentred ? 0 : getPairCount(column) * (1 - 1 / stateCount);
      }
      if (isCentred) {
        // With m the overall means, (x_u - m_u)(x_v - m_v) = m_u m_v - [x_u != x_v] / 2 - x_u (m_v - 1/2) - x_v (m_u - 1/2).
        // Its mean falls short of the covariance by Cov(m_u, m_v), which the deviations of the groups' means estimate.
        if (first === 0) {
          computeSiteMeans(draws, reader, batches, deviations, arena);
          const [view, overall] = [deviations.view, means.view];
          for (let site = 0; site < view.length; site++) view[site] -= overall[site];
        }
        kernels.addPairProducts(means, means, ends, offsets, columnCount, 0.5, constants);
        kernels.addPairProducts(
          deviations,
          deviations,
          ends,
          offsets,
          columnCount,
          0.5 / (DRAW_GROUPS - 1),
          constants,
        );
      }
      for (const batch of batches.slice(first, first + SEGMENT_BATCHES)) {
        if (!isCentred || batches.length > 1) reader.loadBatch(batch);
        kernels.countDisagreements(
          reader.vectors,
          reader.planeLength,
          layout.planeCount,
          ends,
          offsets,
          columnCount,
          terms,
        );
        if (isCentred) {
          counts.view.fill(0);
          kernels.addSiteCounts(reader.vectors, layout.spinCount, 1, counts);
          kernels.addPairProducts(counts, complements, ends, offsets, columnCount, 2, terms);
        }
        const [constantView, termView] = [constants.view, terms.view];
        for (let column = 0; column < columnCount; column++) {
          const { sums, pairCounts } = columns[column];
          jackknife.addValue(
            sums,
            batch[0],
            batch.length * constantView[column] - termView[column] / (isCentred ? 2 : 1),
          );
          jackknife.addValue(pairCounts, batch[0], batch.length * getPairCount(column));
        }
        await job.checkpoint();
      }
    }

    return columns.map(({ sums, pairCounts, groups }) => {
      if (2 * groups.size < DRAW_GROUPS) return undefined;
      const { value, error } = jackknife.estimateFunction(
        [sums, pairCounts],
        ([sum, pairCount]) => sum / pairCount,
      );
      const rareEventBound = boundRareEvents(
        draws,
        1 / Math.sqrt(jackknife.estimateMean(pairCounts).value),
        1,
      );
      return { value: scale * value, error: scale * addInQuadrature(error, rareEventBound) };
    });
  });
}

export function createPairObservable(
  model: Model,
  pairs: readonly (readonly [SiteInput, SiteInput])[],
): Observable {
  const form = getCorrelationForm(model, "pairs");
  const ends = Int32Array.from(pairs.flat(), (site) => resolveSite(model, site));
  const sites = Int32Array.from(new Set(ends)).sort();
  return {
    errorFields: ["pairs"],
    sites,
    rowWork: (2 + 3 * LOAD_WORK) * sites.length + 4 * PAIR_WORK * pairs.length,
    async estimateFields(draws, job): Promise<PairFields> {
      const { spinSites } = draws.layout;
      const indices = spinSites && new Map(Array.from(spinSites, (site, index) => [site, index]));
      const columns = {
        ends: indices ? ends.map((site) => indices.get(site)!) : ends,
        offsets: Int32Array.from({ length: pairs.length + 1 }, (_, pair) => pair),
      };
      const estimates = await estimatePairColumns(draws, form, () => columns, job);
      return {
        pairs: estimates.map((estimate, pair) => ({
          sites: [siteName(model, ends[2 * pair]), siteName(model, ends[2 * pair + 1])],
          ...estimate!,
        })),
      };
    },
  };
}
