// The distribution of the number b of bonds in the random-cluster representation, from local averages alone.
// With S monochromatic edges and v = exp(beta) - 1, P(b + 1) / P(b) = v (E[S | b] - b) / (b + 1).
import { expm1, log } from "../../../core/elementary.ts";
import { deriveSeed } from "../../../core/random.ts";
import { withArena } from "../../../engine/backends.ts";
import { createSingleChain, estimateClusterWork } from "../../../engine/chains/create.ts";
import type { PottsChain } from "../../../engine/chains/single.ts";
import type { Job } from "../../../engine/job.ts";
import type { PottsModel } from "../../../models/model.ts";
import type { Request } from "../../method.ts";

const LEVEL_COUNT = 64;
/** The first scan takes this many steps for each edge. Its error in log P is then of order 1 at any size. */
const STEPS_PER_EDGE = 8;
/** The ascending and the descending scan must agree on log P(b) to within this. Their mean is far closer. */
const MAX_HYSTERESIS = 5;
/** The work of a result, as a multiple of that of the scan. */
const FORECAST_FACTOR = 16;

/** At each of some ascending numbers of bonds: the mean of S, and log P up to a constant. */
export interface BondProfile {
  bonds: number[];
  statistics: number[];
  logProbabilities: number[];
}

/** Sums by level, of the steps of one scan. */
type Scan = Record<"bonds" | "statistics", Float64Array>;

function integrateSlopes({ beta }: PottsModel, scans: Scan[], stepCount: number): BondProfile {
  const average = (key: keyof Scan): number[] =>
    Array.from(
      { length: LEVEL_COUNT },
      (_, level) => scans.reduce((sum, scan) => sum + scan[key][level], 0) / (scans.length * stepCount),
    );
  const [bonds, statistics] = [average("bonds"), average("statistics")];
  const slopes = bonds.map((b, level) => log((expm1(beta) * Math.max(1, statistics[level] - b)) / (b + 1)));
  const logProbabilities = [0];
  for (let level = 1; level < LEVEL_COUNT; level++)
    logProbabilities.push(
      logProbabilities[level - 1] +
        ((bonds[level] - bonds[level - 1]) * (slopes[level] + slopes[level - 1])) / 2,
    );
  return { bonds, statistics, logProbabilities };
}

/** Holds the expected number of bonds at each level in turn, by choosing the bond probability from S, up and then down. */
export async function measureBondProfile(
  model: PottsModel,
  { seed, budget }: Request,
  job: Job,
): Promise<BondProfile> {
  const { graph, q, beta } = model;
  const clusterWork = estimateClusterWork(model);
  const maxBonds = -expm1(-beta) * graph.edgeCount;
  // From below the disordered phase, which has at least 1 / q of the maximum.
  const getLevel = (level: number): number =>
    maxBonds * (0.5 / q + ((1 - 0.5 / q) * level) / (LEVEL_COUNT - 1));
  let hysteresis: number | undefined;
  for (let stepCount = Math.ceil((STEPS_PER_EDGE * graph.edgeCount) / LEVEL_COUNT); ; stepCount *= 2) {
    const work = 2.5 * LEVEL_COUNT * stepCount * clusterWork;
    await budget.reserve({
      work,
      forecast: FORECAST_FACTOR * work,
      isPilot: true,
      isStalled: hysteresis !== undefined,
      ...(hysteresis && {
        describeShortfall: () =>
          `the free energy has a hysteresis of ${hysteresis!.toPrecision(2)}, above ${MAX_HYSTERESIS}`,
      }),
    });
    const scans = await withArena(job.backend, async (arena) => {
      const chain = createSingleChain(model, arena, false) as PottsChain;
      const { kernels } = arena;
      const { clusters } = chain.steps;
      chain.restart(deriveSeed(seed, "scan"), stepCount);
      kernels.loadClusterLane(clusters, chain.steps.colours, 1, 0);
      return Array.fromAsync([false, true], async (isDescending) => {
        const scan = { bonds: new Float64Array(LEVEL_COUNT), statistics: new Float64Array(LEVEL_COUNT) };
        let statistic = kernels.listMonochromaticEdges(clusters);
        for (let index = 0; index < LEVEL_COUNT; index++) {
          const level = isDescending ? LEVEL_COUNT - 1 - index : index;
          const burnIn = Math.ceil(stepCount / 4);
          job.reportProgress({
            phase: "measuring the free energy",
            done: index + (isDescending ? LEVEL_COUNT : 0),
            total: 2 * LEVEL_COUNT,
          });
          await job.runSteps(burnIn + stepCount, clusterWork, (count, done) => {
            for (let step = done; step < done + count; step++) {
              const bondCount = kernels.drawBonds(
                clusters,
                statistic,
                Math.max(0, 1 - getLevel(level) / statistic),
              );
              kernels.buildClusters(clusters, bondCount);
              kernels.recolourClusters(clusters);
              statistic = kernels.listMonochromaticEdges(clusters);
              if (step < burnIn) continue;
              scan.bonds[level] += bondCount;
              scan.statistics[level] += statistic;
            }
          });
        }
        return scan;
      });
    });
    const [up, down] = scans.map((scan) => integrateSlopes(model, [scan], stepCount).logProbabilities);
    const differences = up.map((value, level) => value - down[level]);
    hysteresis = Math.max(...differences) - Math.min(...differences);
    if (hysteresis <= MAX_HYSTERESIS) return integrateSlopes(model, scans, stepCount);
  }
}
