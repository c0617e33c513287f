// Z and its polynomial as exact integers: the steps are run modulo small primes, and the residues combined.
import { InputError } from "../../core/errors.ts";
import { withArena } from "../../engine/backends.ts";
import { runBlocks } from "../../engine/blocks.ts";
import type { Job } from "../../engine/job.ts";
import type { Program } from "../../engine/program.ts";
import { siteCount } from "../../graph/sites.ts";
import { MAX_FUGACITY } from "../../models/occupancy.ts";
import { removeNames, type Model, type OccupancyModel } from "../../models/model.ts";
import { usesFactors } from "../../models/registry.ts";
import { announceDuration, formatDuration } from "../../engine/duration.ts";
import {
  addResidues,
  listLargestPrimes,
  MAX_PRIMES,
  PRIME_BITS,
  type Congruences,
} from "./chinese-remainder.ts";
import type { Plan } from "./compile.ts";
import { fillFactorLeaves } from "./factors.ts";
import { WORK_LIMIT } from "./plan.ts";
import { computeLogPartition, DOUBLE_PRECISION, Tables } from "./tables.ts";

/** The residues of larger fugacities cannot be computed in doubles. */
export const MAX_INTEGER_FUGACITY = 1e15;

/** Above this log Z, Z is not a finite double. */
const MAX_FINITE_LOG = 700;
/** About 44 bits of Z are accurate after the long sums in the steps; this many are assumed. */
const MAX_ACCURATE_BITS = 35;
const LINK_WORK = 15;

interface Spec {
  model: Model;
  plan: Plan;
  moduli: number[];
  /** The number of coefficients of the polynomial, or 0 for Z alone. */
  coefficientCount: number;
}

/** Block i gives the residues modulo the i-th prime. */
export const residueProgram: Program<Spec, Float64Array> = {
  name: "exact-residues",
  open({ model, plan, moduli, coefficientCount }, arena, job) {
    const { kernels } = arena;
    const tables = new Tables(model, plan, arena, DOUBLE_PRECISION, false);
    const { forest, circuit, entries, totals } = tables;
    const values = arena.floats(Math.max(1, coefficientCount));
    const scratch = arena.floats(coefficientCount + 2);
    return async (block) => {
      const prime = moduli[block];
      for (let point = 0; point < values.view.length; point++) {
        if (usesFactors(model)) {
          fillFactorLeaves(model, plan, entries.view, DOUBLE_PRECISION);
          totals.view[0] = 1;
        } else
          kernels.initialiseResidues(
            forest,
            model.graph.vertexCount,
            circuit,
            entries,
            coefficientCount > 0 ? point : 1,
            prime,
          );
        await tables.runPass(job, (budget) =>
          kernels.advanceDoublePrecision(circuit, entries, prime, totals, budget),
        );
        values.view[point] = totals.view[0];
        if (point % 16 === 15) await job.checkpoint();
      }
      kernels.interpolateResidues(values, coefficientCount, prime, scratch);
      return values.view.slice();
    };
  },
};

/** Z or the coefficients, modulo a number of at least `bits` bits. */
async function combineResidues(
  { model, plan, coefficientCount }: Omit<Spec, "moduli">,
  bits: number,
  job: Job,
): Promise<Congruences> {
  const phase = coefficientCount > 0 ? "the polynomial" : "the digits of Z";
  const blocks = Math.ceil(bits / PRIME_BITS);
  const pointCount = Math.max(1, coefficientCount);
  const work = pointCount * (plan.work + (LINK_WORK * plan.links.length) / 3 + 3 * pointCount + blocks);
  if (blocks * work > WORK_LIMIT || blocks > MAX_PRIMES) {
    const limits = `the limits are ${formatDuration(WORK_LIMIT)} and ${Math.floor(MAX_PRIMES * PRIME_BITS * Math.log10(2))} digits`;
    throw new InputError(
      `${phase} would take about ${formatDuration(blocks * work)}; ${limits}`,
      "SIZE_LIMIT",
    );
  }
  announceDuration(phase, blocks * work, job);
  const moduli = listLargestPrimes(blocks);
  const spec = { model: removeNames(model), plan, moduli, coefficientCount };
  const known = { values: new Array<bigint>(pointCount).fill(0n), modulus: 1n };
  let done = 0;
  const bytes = plan.bytes + 100 * siteCount(model);
  for await (const residues of runBlocks(job, residueProgram, spec, { blocks, work, bytes })) {
    addResidues(known, residues, moduli[done++]);
    job.reportProgress({ phase, done, total: blocks });
  }
  return known;
}

/** The bits of Z that log Z does not determine. Every link and step may round it once. */
function countUnknownBits(plan: Plan, logZ: number): number {
  if (logZ >= MAX_FINITE_LOG) return logZ / Math.LN2 + 1;
  const roundingCount = 16 + plan.links.length / 3 + plan.steps.length / 4;
  return logZ / Math.LN2 - Math.min(MAX_ACCURATE_BITS, 51 - Math.log2(roundingCount * (1 + logZ)));
}

/** About the work of `computeIntegerPartition` in the core: it is solved once for each prime. */
export function estimateIntegerWork(plan: Plan, logZ: number): number {
  return plan.work * Math.ceil(countUnknownBits(plan, logZ) / PRIME_BITS);
}

/** Z, for integer fugacities of at most MAX_INTEGER_FUGACITY or factors of 0 and 1. Its leading bits come from `logZ` and the rest from residues. */
export async function computeIntegerPartition(
  model: Model,
  plan: Plan,
  logZ: number,
  job: Job,
): Promise<bigint> {
  const isFinite = logZ < MAX_FINITE_LOG;
  const bits = countUnknownBits(plan, logZ);
  const approximation = isFinite ? BigInt(Math.round(Math.exp(logZ))) : 0n;
  if (bits <= 0) return approximation;
  const { values, modulus } = await combineResidues({ model, plan, coefficientCount: 0 }, bits, job);
  return isFinite ? values[0] + modulus * ((approximation - values[0] + modulus / 2n) / modulus) : values[0];
}

/** The number of configurations of each size, for a model with every fugacity 1. */
export async function computeSizePolynomial(
  model: OccupancyModel,
  plan: Plan,
  logZ: number,
  job: Job,
): Promise<bigint[]> {
  // Z >= lambda^degree, and at a very large lambda the two are close, which bounds the degree.
  const highFugacityModel = { ...model, lambda: MAX_FUGACITY };
  const highFugacityLogZ = await withArena(job.backend, (arena) =>
    computeLogPartition(highFugacityModel, { ...plan, extendedRange: true }, arena, job),
  );
  const coefficientCount = Math.floor(highFugacityLogZ / Math.log(MAX_FUGACITY) + 1.01);
  const { values } = await combineResidues({ model, plan, coefficientCount }, logZ / Math.LN2 + 1, job);
  return values.slice(0, values.findLastIndex((value) => value > 0n) + 1);
}
