// Local relaxation times: how long single sites, and their neighbourhoods, stay correlated at equilibrium.
import { sequence } from "../../core/arrays.ts";
import { InputError } from "../../core/errors.ts";
import { deriveSeed } from "../../core/random.ts";
import { runBlocks } from "../../engine/blocks.ts";
import type { Rows } from "../../engine/chains/chains.ts";
import { estimateChainBytes } from "../../engine/chains/create.ts";
import type { Job } from "../../engine/job.ts";
import type { Program } from "../../engine/program.ts";
import { degree, edgeEnds, getNeighbours } from "../../graph/graph.ts";
import { siteCount } from "../../graph/sites.ts";
import type { Estimate } from "../../methods/method.ts";
import { FREE, getMaxFugacity, type Model } from "../../models/model.ts";
import { getSiteIndices, type Part } from "../../models/parts.ts";
import { getDefinition, isOccupancyModel } from "../../models/registry.ts";
import { quoteSite, resolveSite, type Site, type SiteInput } from "../../models/sites.ts";
import { computeCorrelationTimes, Correlator, type CorrelationTimes } from "./correlator.ts";
import { selectStarts } from "./ensembles.ts";
import { computeStepLimit, type Settings } from "./schedule.ts";
import { openSteppedChains, type ChainSetting } from "./stepped-chains.ts";

/** Times are in sweeps, and null where `unresolved` gives the reason. */
export interface LocalTimes {
  site: Site;
  /** The size of its neighbourhood: the adjacent vertices, or for a matching the edges that share an end with it. */
  neighbourCount: number;
  /** The integrated autocorrelation time of the indicator that the site's spin is not 0. */
  siteTime: Estimate | null;
  /** The same for the number of its neighbours whose spin is not 0. */
  neighbourhoodTime: Estimate | null;
  /** The decay time of the slower of the two correlations. Up to its error, it is at most 1 / spectral gap. */
  relaxationTime: Estimate | null;
  unresolved?: string;
}

const DEFAULT_BLOCKS = 16;
/** At this rate the trapezoidal rule overstates a time of one sweep by 0.5%. */
const MEASUREMENTS_PER_SWEEP = 4;
const INITIAL_SWEEPS = 128;
/** The first run also covers this many lifetimes of an occupied site, so that the burn-in forgets the starts. */
const INITIAL_LIFETIMES = 40;
const GROWTH_FACTOR = 4;
const LIMIT_SWEEPS = 512;
const LIMIT_WORK = 5e8;
/** Of reading one observable in all chains and correlating it. */
const OBSERVABLE_WORK = 5000;

interface Spec extends ChainSetting {
  starts: Uint8Array[];
  /** Each observable counts the sites of one list whose spin is not 0. */
  siteLists: number[][];
  seed: number;
  spacing: number;
  measurementCount: number;
}

function countNonZeroSpins(
  { packed, rowBytes, data }: Rows,
  chainCount: number,
  sites: number[],
): Float64Array {
  const counts = new Float64Array(chainCount);
  for (let chain = 0, row = 0; chain < chainCount; chain++, row += rowBytes) {
    let count = 0;
    if (packed) for (const site of sites) count += (data[row + (site >> 3)] >> (site & 7)) & 1;
    else for (const site of sites) count += (data[row + site] + 255) >> 8;
    counts[chain] = count;
  }
  return counts;
}

export const localTimesProgram: Program<Spec, Float64Array[]> = {
  name: "local-times",
  open(spec, arena, job) {
    const { starts, siteLists, seed, spacing, measurementCount } = spec;
    const { chains, start, advance } = openSteppedChains(spec, arena, job);
    return async (block) => {
      await start(seed, block, starts);
      await advance(spacing * Math.ceil(measurementCount / 2));
      const correlators = siteLists.map(() => new Correlator());
      for (let measurement = 0; measurement < measurementCount; measurement++) {
        await advance(spacing);
        const rows = chains.exportRows(chains.chainCount);
        siteLists.forEach((sites, i) =>
          correlators[i].addMeasurement(countNonZeroSpins(rows, chains.chainCount, sites)),
        );
      }
      return correlators.map((correlator) => correlator.computeMoments());
    };
  },
};

const listNeighbours = (model: Model, site: number): number[] =>
  getDefinition(model).exclusion?.listConflicts(model.graph, site) ?? [...getNeighbours(model.graph, site)];

/** The indices in `free.model` of the named sites, and of the `topSiteCount` free sites with the most neighbours. */
export function selectSites(
  fullModel: Model,
  free: Part,
  names: SiteInput[] = [],
  topSiteCount = 0,
): number[] {
  const { model } = free;
  const isFree = (site: number): boolean => site >= 0 && (model.pins?.[site] ?? FREE) === FREE;
  const named = names.map((name) => {
    const fullIndex = resolveSite(fullModel, name);
    const site = getSiteIndices(free)?.indexOf(fullIndex) ?? fullIndex;
    if (!isFree(site))
      throw new InputError(
        `the site ${quoteSite(name)} is fixed by the pins or weights, so it has no relaxation time`,
      );
    return site;
  });
  if (topSiteCount === 0) return [...new Set(named)];
  const getSize = (site: number): number =>
    model.siteType === "vertex"
      ? degree(model.graph, site)
      : degree(model.graph, edgeEnds(model.graph)[2 * site]) +
        degree(model.graph, edgeEnds(model.graph)[2 * site + 1]);
  const sizes = sequence(siteCount(model)).map((site) => (isFree(site) ? getSize(site) : -1));
  const top = Array.from({ length: topSiteCount }, () => {
    const site = sizes.indexOf(sizes.reduce((a, b) => Math.max(a, b), 0));
    sizes[site] = -1;
    return site;
  });
  return [...new Set([...named, ...top.filter(isFree)])];
}

function summariseSite(
  times: CorrelationTimes[],
  sweepsPerMeasurement: number,
): Omit<LocalTimes, "site" | "neighbourCount"> {
  const toSweeps = (time?: Estimate): Estimate | null =>
    time ? { value: time.value * sweepsPerMeasurement, error: time.error * sweepsPerMeasurement } : null;
  const [site, neighbourhood] = times.map((time) => (time.status === "resolved" ? time : undefined));
  const decayTimes = [site, neighbourhood].flatMap((time) => time?.exponential ?? []);
  const [slowest] = decayTimes.sort((a, b) => b.value - 2 * b.error - (a.value - 2 * a.error));
  const reasons = times.flatMap((time, i) => {
    const subject = i === 0 ? "the site" : "the neighbourhood";
    if (time.status === "resolved") return [];
    return time.status === "rare"
      ? `${subject} changed too rarely to be measured`
      : `${subject} still has correlation ${time.correlation.toPrecision(2)} after ${Math.round(time.lag * sweepsPerMeasurement)} sweeps: raise --max-sweeps`;
  });
  const isSlow = times.some(({ status }) => status === "slow");
  return {
    // While one of the two has not decayed, the chains may not be at equilibrium.
    siteTime: isSlow ? null : toSweeps(site?.integrated),
    neighbourhoodTime: isSlow ? null : toSweeps(neighbourhood?.integrated),
    relaxationTime: isSlow ? null : toSweeps(slowest),
    ...(reasons.length > 0 && { unresolved: reasons.join("; ") }),
  };
}

/** Repeats the run at increasing lengths until every correlation has decayed, or the length reaches its limit. */
export async function measureLocalTimes(
  setting: ChainSetting,
  getName: (site: number) => Site,
  sites: number[],
  settings: Settings,
  job: Job,
): Promise<LocalTimes[]> {
  const { model, timeScale } = setting;
  const siteLists = sites.flatMap((site) => [[site], listNeighbours(model, site)]);
  const starts = await selectStarts(setting, job, sites);
  const spacing = Math.max(1, Math.floor(timeScale.sweep / MEASUREMENTS_PER_SWEEP));
  const stepWork = 3 * timeScale.stepWork + (OBSERVABLE_WORK * siteLists.length) / spacing;
  const limit = computeStepLimit(settings, { ...timeScale, stepWork }, LIMIT_SWEEPS, LIMIT_WORK);
  const lifetime = isOccupancyModel(model) ? 1 + getMaxFugacity(model) : 1;
  let steps = timeScale.sweep * Math.max(INITIAL_SWEEPS, INITIAL_LIFETIMES * lifetime);
  for (let round = 0; ; round++, steps *= GROWTH_FACTOR) {
    const measurementCount = Math.ceil(Math.min(steps, limit) / spacing);
    const seed = deriveSeed(settings.seed, "local times", round);
    const spec = { ...setting, starts, siteLists, seed, spacing, measurementCount };
    const total = settings.blocks ?? DEFAULT_BLOCKS;
    const workload = {
      blocks: total,
      work: measurementCount * spacing * stepWork,
      bytes: 4 * estimateChainBytes(model),
    };
    const blocks: Float64Array[][] = [];
    for await (const block of runBlocks(job, localTimesProgram, spec, workload))
      job.reportProgress({ phase: "measuring local times", done: blocks.push(block), total });
    const times = siteLists.map((_, i) =>
      computeCorrelationTimes(
        blocks.map((block) => block[i]),
        measurementCount,
        spacing > 1,
      ),
    );
    if (steps < limit && times.some(({ status }) => status === "slow")) continue;
    return sites.map((site, i) => ({
      site: getName(site),
      neighbourCount: siteLists[2 * i + 1].length,
      ...summariseSite(times.slice(2 * i, 2 * i + 2), spacing / timeScale.sweep),
    }));
  }
}
