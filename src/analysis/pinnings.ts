// Quantities that range over every pinning of a small model. Pinning a site deletes it, with its neighbours if it is
// occupied, so the pinned models are the induced subgraphs of the graph of conflicts, held here as bit masks.
import { findLowestBit } from "../../assembly/machine.portable.ts";
import { exp, log, log1p } from "../core/elementary.ts";
import { parseOptions } from "../core/schema.ts";
import { Job, type RunOptions } from "../engine/job.ts";
import { runSchema } from "../engine/run-options.ts";
import type { Model } from "../models/model.ts";
import { checkFreeSites, findFreeSites, type FreeSites } from "./conflicts.ts";
import { loadEigenvalueSolver } from "./dense-spectrum.ts";
import { completeIndependenceSchema, type CompleteIndependenceOptions } from "./options.ts";

export const MAX_PINNED_SITES = 18;
/** The fields that the search tries at each site, as fractions of the maximum. */
const FIELD_FRACTIONS = [0, 0.03, 0.1, 0.25, 0.5, 0.75, 1];
const SEARCH_ROUNDS = 4;

function listMembers(set: number): number[] {
  const sites: number[] = [];
  for (let rest = set; rest; rest &= rest - 1) sites.push(findLowestBit(rest));
  return sites;
}

class Subgraphs {
  readonly all: number;
  /** Each site with its neighbours. */
  private readonly closed: number[];
  private readonly logFugacities: number[];
  private readonly table: Float64Array;

  constructor(free: FreeSites, field: (site: number) => number = () => 1) {
    const { count } = checkFreeSites(free, MAX_PINNED_SITES);
    this.all = 2 ** count - 1;
    this.closed = listMembers(this.all).map((v) =>
      free.listConflicts(v).reduce((set, u) => set | (1 << u), 1 << v),
    );
    this.logFugacities = listMembers(this.all).map((v) => log(field(v) * free.getFugacity(v)));
    this.table = new Float64Array(2 ** count).fill(NaN);
    this.table[0] = 0;
  }

  private computeLogZ(set: number): number {
    if (!Number.isNaN(this.table[set])) return this.table[set];
    const v = findLowestBit(set);
    const empty = this.computeLogZ(set ^ (1 << v));
    const occupied = this.logFugacities[v] + this.computeLogZ(set & ~this.closed[v]);
    return (this.table[set] = Math.max(empty, occupied) + log1p(exp(-Math.abs(empty - occupied))));
  }

  private computeMarginal(set: number, v: number): number {
    return (set >> v) & 1
      ? exp(this.logFugacities[v] + this.computeLogZ(set & ~this.closed[v]) - this.computeLogZ(set))
      : 0;
  }

  /** How many times higher the odds of v become when the rest of the set is pinned empty. */
  computeOddsRatio(set: number, v: number): number {
    return exp(this.computeLogZ(set ^ (1 << v)) - this.computeLogZ(set & ~this.closed[v]));
  }

  isConnected(set: number): boolean {
    let reached = set & -set;
    for (let done = 0; done !== reached;) {
      const v = findLowestBit(reached ^ done);
      done |= 1 << v;
      reached |= this.closed[v] & set;
    }
    return reached === set;
  }

  computeInfluences(set: number): number[][] {
    const sites = listMembers(set);
    return sites.map((w) =>
      sites.map((u) =>
        u === w
          ? 0
          : Math.abs(
              this.computeMarginal(set & ~this.closed[w], u) - this.computeMarginal(set ^ (1 << w), u),
            ),
      ),
    );
  }

  /** Visits the connected sets. A disconnected one adds nothing, as its parts are independent. */
  forEachConnected(job: Job, visit: (set: number) => void): Promise<void> {
    return job.runSteps(this.all, 1e4, (count, done) => {
      for (let set = this.all - done; set > this.all - done - count; set--)
        if (this.isConnected(set)) visit(set);
    });
  }
}

/** An upper bound on the spectral radius of a matrix with no negative entry, by two steps of the power method. */
function boundSpectralRadius(rows: number[][]): number {
  const multiply = (x: number[]): number[] =>
    rows.map((row) => row.reduce((sum, entry, u) => sum + entry * x[u], 0));
  const x = multiply(rows.map(() => 1)).map((sum) => sum + 1e-9);
  return Math.max(...multiply(x).map((y, w) => y / x[w]));
}

async function findWorstPinning(
  subgraphs: Subgraphs,
  job: Job,
): Promise<{ eta: number; phi: number; set: number }> {
  const computeRadius = await loadEigenvalueSolver();
  const worst = { eta: 0, phi: 0, set: subgraphs.all };
  await subgraphs.forEachConnected(job, (set) => {
    const rows = subgraphs.computeInfluences(set);
    const bound = boundSpectralRadius(rows);
    const others = Math.max(1, rows.length - 1);
    if (bound <= worst.eta && bound <= worst.phi * others) return;
    const radius = computeRadius(rows);
    worst.phi = Math.max(worst.phi, radius / others);
    if (radius > worst.eta) Object.assign(worst, { eta: radius, set });
  });
  return worst;
}

export interface SpectralIndependence {
  /** The largest spectral radius of the influence matrix under any pinning. */
  eta: number;
  /** The largest ratio of that radius to the number of unpinned sites less 1. */
  phi: number;
  /** The sites that a worst pinning leaves free; it pins all others empty. */
  witness: number[];
}

/** The exact spectral independence of a model with at most 18 free sites. */
export async function spectralIndependence(
  model: Model,
  ...rest: [options?: RunOptions]
): Promise<SpectralIndependence> {
  const free = findFreeSites(model);
  const { eta, phi, set } = await findWorstPinning(
    new Subgraphs(free),
    new Job(parseOptions(runSchema, rest)),
  );
  return { eta, phi, witness: listMembers(set).map(free.getFullIndex) };
}

export interface CompleteSpectralIndependence {
  /** A lower bound: the largest spectral radius that the search found. */
  eta: number;
  xi: number;
  /** The factors on the free sites' fugacities that give it. A 0 is a limit, and pins the site empty. */
  fields: number[];
}

/**
 * A lower bound on the spectral independence under all fields from 0 to 1 + xi (default xi = 1), for at most 18 free
 * sites. It starts from the worst pinnings under no field and under the largest, and improves one site at a time.
 */
export async function completeSpectralIndependence(
  model: Model,
  ...rest: [options?: CompleteIndependenceOptions]
): Promise<CompleteSpectralIndependence> {
  const free = findFreeSites(model);
  const { xi = 1, ...runOptions } = parseOptions(completeIndependenceSchema, rest);
  const job = new Job(runOptions);
  const computeRadius = await loadEigenvalueSolver();
  let best = { eta: -1, xi, fields: [] as number[] };
  for (const level of [1, 1 + xi]) {
    const { eta, set } = await findWorstPinning(new Subgraphs(free, () => level), job);
    let candidate = {
      eta,
      xi,
      fields: Array.from({ length: free.count }, (_, v) => ((set >> v) & 1) * level),
    };
    for (let iteration = 0; iteration < SEARCH_ROUNDS * free.count; iteration++) {
      for (const fraction of FIELD_FRACTIONS) {
        const fields = candidate.fields.with(iteration % free.count, fraction * (1 + xi));
        const freeSet = fields.reduce((sites, field, v) => (field > 0 ? sites | (1 << v) : sites), 0);
        const radius = computeRadius(new Subgraphs(free, (v) => fields[v]).computeInfluences(freeSet));
        if (radius > candidate.eta) candidate = { eta: radius, xi, fields };
      }
      await job.checkpoint();
    }
    if (candidate.eta > best.eta) best = candidate;
  }
  return best;
}

/**
 * The minimum zeta for which the model is zeta-marginally stable: no pinning takes the odds of a site above zeta, and no
 * further pinning multiplies them by more. Exact, for at most 18 free sites.
 */
export async function marginalStability(model: Model, ...rest: [options?: RunOptions]): Promise<number> {
  const free = findFreeSites(model);
  const subgraphs = new Subgraphs(free);
  // The odds of a site are highest, and equal to its fugacity, when all others are pinned empty.
  let zeta = free.maxFugacity;
  await subgraphs.forEachConnected(new Job(parseOptions(runSchema, rest)), (set) => {
    for (const v of listMembers(set)) zeta = Math.max(zeta, subgraphs.computeOddsRatio(set, v));
  });
  return zeta;
}
