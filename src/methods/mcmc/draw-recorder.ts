// Records the draws of running chains. The counts are sums in the kernels, and spins are copied as packed bits.
import { sequence } from "../../core/arrays.ts";
import type { Ints } from "../../engine/arena.ts";
import {
  COUNT_OFFSET,
  createDraws,
  getRowWidth,
  writeExportedSpins,
  writeStatistic,
  type DrawLayout,
  type Draws,
} from "../draws.ts";
import type { Dynamics } from "./dynamics.ts";

/** Counting states costs about a sweep, so the counts are recorded at most once in this many steps, except for a trace. */
const MIN_COUNT_INTERVAL = 4;
/** However short the run, its rows may cost MIN_ROWS_WORK, within these numbers of rows. */
const MIN_ROWS = { min: 512, max: 4096 };
const MIN_ROWS_WORK = 1e7;
/** The memory for the rows of one measurement, unless each chain has only two. */
const MAX_BLOCK_WORDS = 2 ** 23;

export class DrawRecorder {
  /** The kernels' indices of the sites of class 1, and space for their vectors. */
  private readonly siteClass: { sites: Ints; vectors: Ints; count: number } | undefined;

  constructor(
    private readonly dynamics: Dynamics,
    private readonly layout: DrawLayout,
  ) {
    const { siteClasses } = layout;
    if (!siteClasses) return;
    const { arena } = dynamics.chains;
    const { count, sites } = dynamics.chains.getIndicators();
    const members = sequence(count).filter((i) => siteClasses[sites ? sites[i] : i] === 1);
    this.siteClass = {
      sites: arena.ints(members),
      vectors: arena.ints(4 * members.length),
      count: members.length,
    };
  }

  /** Empty rows for a measurement of `steps` steps, and the number of steps between two rows of a chain. */
  planDraws(steps: number, minInterval = 1): { draws: Draws; interval: number } {
    const { layout } = this;
    const { chains, stepWork } = this.dynamics;
    const rowCount = Math.min(
      MAX_BLOCK_WORDS / getRowWidth(layout),
      Math.max(
        Math.min(MIN_ROWS.max, Math.max(MIN_ROWS.min, MIN_ROWS_WORK / layout.rowWork)),
        (layout.workFraction * steps * stepWork) / layout.rowWork,
      ),
    );
    const interval = Math.min(
      Math.max(1, steps >> 1),
      Math.max(
        layout.workFraction < Infinity ? Math.max(MIN_COUNT_INTERVAL, minInterval) : 1,
        Math.round((steps * chains.chainCount) / rowCount),
      ),
    );
    const chainLength = Math.floor(steps / interval);
    return { draws: { ...createDraws(layout, chains.chainCount * chainLength), chainLength }, interval };
  }

  /** Fills row `index` of every chain. */
  recordDraws(draws: Draws, index: number, statistics: Float64Array): void {
    const { layout } = this;
    const { countWidth } = layout;
    const { chains } = this.dynamics;
    if (layout.spinCount > 0 && chains.resampleSymmetry) {
      // No check sees which of its symmetric states a chain is in, but a function of the spins may depend on it.
      chains.resampleSymmetry();
      // With fields or pins the symmetry is only approximate, and the move changes the statistic.
      statistics = chains.computeStatistics();
    }
    const exported = layout.spinCount > 0 ? chains.exportRows(chains.chainCount) : undefined;
    const counts = this.siteClass ? this.countClasses(statistics) : countWidth > 0 && chains.countStates!();
    for (let chain = 0; chain < chains.chainCount; chain++) {
      const row = chain * draws.chainLength! + index;
      writeStatistic(draws, row, statistics[chain]);
      for (let i = 0; counts && i < countWidth; i++)
        draws.rows[row * draws.width + COUNT_OFFSET + i] = counts[chain * countWidth + i];
      if (exported) writeExportedSpins(layout, draws, row, exported, chain);
    }
  }

  /** The statistic is the number of occupied sites, so only one of the two classes is counted. */
  private countClasses(statistics: Float64Array): Int32Array {
    const { chains } = this.dynamics;
    const { sites, vectors, count } = this.siteClass!;
    chains.arena.kernels.markState(chains.getIndicators().vectors, 0, 1, sites, 0, count, 1, vectors);
    const counts = new Int32Array(2 * chains.chainCount);
    chains.computeStatistics(undefined, { vectors, count, sites: null }).forEach((classCount, chain) => {
      counts[2 * chain] = statistics[chain] - classCount;
      counts[2 * chain + 1] = classCount;
    });
    return counts;
  }
}
