// The second-moment correlation length of a torus: xi = sqrt(S(0) / S(k) - 1) / (2 sin(k / 2)), with k = 2 pi / L along
// the longest axes, and S the Fourier transform of the two-site correlation (Cooper, Freedman and Preston 1982).
import { orderByKey, sequence } from "../core/arrays.ts";
import { withArena } from "../engine/backends.ts";
import { LANES } from "../engine/chains/chains.ts";
import type { Job } from "../engine/job.ts";
import { getCoordinate, type TorusAxis } from "../graph/torus-shape.ts";
import { DRAW_GROUPS } from "../methods/draws.ts";
import type { Estimate } from "../methods/method.ts";
import type { GroupSums } from "../stats/jackknife.ts";
import { LaneReader, LOAD_WORK } from "./lane-reader.ts";
import type { JoinedDraws } from "./observable.ts";
import type { CorrelationForm } from "./pairs.ts";

/** A correlation between neighbours that is this many errors below 0 shows that the order is staggered. */
const STAGGERED_ERRORS = 3;

function listLongestAxes(axes: TorusAxis[]): TorusAxis[] {
  return axes.filter(({ length }) => axes.every((other) => other.length <= length));
}

/** For one row. Each slab of each axis takes two calls into the kernels. */
export function getStructureFactorWork(
  n: number,
  axes: TorusAxis[],
  { stateCount }: CorrelationForm,
): number {
  const longest = listLongestAxes(axes);
  return LOAD_WORK * n + (stateCount - 1) * longest.length * ((3 * n) / LANES + 20 * longest[0].length);
}

/** Sums of the three real amplitudes (k = 0, cosine, sine) of the sites in state 1, and of the powers at 0 and at k. */
interface AxisSums {
  amplitudes: GroupSums[];
  powers: GroupSums[];
}

/** `getSign` gives 0 for the vertices that count with the sign +1, and 1 for those with -1. */
function sumAxis(
  draws: JoinedDraws,
  { stateCount }: CorrelationForm,
  axis: TorusAxis,
  getSign: ((vertex: number) => number) | undefined,
  job: Job,
): Promise<AxisSums> {
  const { jackknife, layout } = draws;
  const n = layout.spinCount;
  const signCount = getSign ? 2 : 1;
  const slabs = sequence(n).map((v) => signCount * getCoordinate(v, axis) + (getSign?.(v) ?? 0));
  const slabEnds = new Int32Array(signCount * axis.length + 1);
  for (const slab of slabs) slabEnds[slab + 1]++;
  for (let slab = 1; slab < slabEnds.length; slab++) slabEnds[slab] += slabEnds[slab - 1];
  const createSums = (length: number): GroupSums[] => Array.from({ length }, () => jackknife.createSums());
  const sums = { amplitudes: createSums(3), powers: createSums(2) };

  return withArena(job.backend, async (arena) => {
    const reader = new LaneReader(draws, arena);
    const sites = arena.ints(orderByKey(slabs, slabEnds.length));
    const [marks, laneCounts] = [arena.ints((4 * n) / axis.length), arena.ints(LANES + 32)];
    // The amplitudes of the indicator of a state minus 1 / stateCount. They add up to 0 over the states.
    function computeAmplitudes(state: number): Float64Array {
      const amplitudes = new Float64Array(3 * LANES);
      for (let slab = 0; slab + 1 < slabEnds.length; slab++) {
        const [from, to] = [slabEnds[slab], slabEnds[slab + 1]];
        if (from === to) continue;
        arena.kernels.markState(
          reader.vectors,
          reader.planeLength,
          layout.planeCount,
          sites,
          from,
          to,
          state,
          marks,
        );
        arena.kernels.countLanes(marks, to - from, laneCounts);
        const angle = (2 * Math.PI * Math.floor(slab / signCount)) / axis.length;
        const [cosine, sine, sign] = [Math.cos(angle), Math.sin(angle), 1 - 2 * (slab % signCount)];
        const [{ view }, expected] = [laneCounts, (to - from) / stateCount];
        for (let lane = 0; lane < LANES; lane++) {
          const excess = sign * (view[lane] - expected);
          amplitudes[3 * lane] += excess;
          amplitudes[3 * lane + 1] += cosine * excess;
          amplitudes[3 * lane + 2] += sine * excess;
        }
      }
      return amplitudes;
    }

    for (let group = 0; group < DRAW_GROUPS; group++) {
      for (const batch of reader.listBatches(group)) {
        reader.loadBatch(batch);
        const byState = Array.from({ length: stateCount - 1 }, (_, state) => computeAmplitudes(state + 1));
        const stateZero = byState[0].map((_, i) => -byState.reduce((sum, own) => sum + own[i], 0));
        for (let mode = 0; mode < 3; mode++) {
          let [amplitude, power] = [0, 0];
          for (let i = mode; i < 3 * batch.length; i += 3) amplitude += byState[0][i];
          for (const own of [stateZero, ...byState])
            for (let i = mode; i < 3 * batch.length; i += 3) power += own[i] * own[i];
          jackknife.addValue(sums.amplitudes[mode], batch[0], amplitude);
          jackknife.addValue(sums.powers[Math.min(1, mode)], batch[0], power);
        }
        await job.checkpoint();
      }
    }
    return sums;
  });
}

/** Undefined if S(k) is 0, or if the order is staggered and a side is odd, so that no wave vector is at its peak. */
export async function estimateCorrelationLength(
  draws: JoinedDraws,
  form: CorrelationForm,
  axes: TorusAxis[],
  neighbourCorrelation: Estimate,
  job: Job,
): Promise<Estimate | undefined> {
  const isStaggered = neighbourCorrelation.value < -STAGGERED_ERRORS * neighbourCorrelation.error;
  if (isStaggered && axes.some(({ length }) => length % 2 === 1)) return undefined;
  const getParity = (v: number): number => axes.reduce((sum, axis) => sum + getCoordinate(v, axis), 0) % 2;
  const longest = listLongestAxes(axes);
  const columns: GroupSums[] = [];
  for (const axis of longest) {
    const { amplitudes, powers } = await sumAxis(draws, form, axis, isStaggered ? getParity : undefined, job);
    columns.push(...amplitudes, ...powers);
  }
  // For a covariance, the power of the mean amplitudes of the two states is subtracted.
  const centring = form.isCentred ? 2 : 0;
  const sine = Math.sin(Math.PI / longest[0].length);
  const squared = draws.jackknife.estimateFunction(columns, (means) => {
    let [atZero, atK] = [0, 0];
    for (let i = 0; i < means.length; i += 5) {
      atZero += means[i + 3] - centring * means[i] * means[i];
      atK += means[i + 4] - centring * (means[i + 1] * means[i + 1] + means[i + 2] * means[i + 2]);
    }
    return atK > 1e-9 ? (atZero / atK - 1) / (4 * sine * sine) : NaN;
  });
  if (!Number.isFinite(squared.error)) return undefined;
  // Noise can make the square negative, and the root is not linear near 0.
  const getRoot = (shift: number): number => Math.sqrt(Math.max(0, Math.max(0, squared.value) + shift));
  const value = getRoot(0);
  return { value, error: Math.max(getRoot(squared.error) - value, value - getRoot(-squared.error)) };
}
