// Poisson streams of a user's polymers, in which each polymer comes at the rate of its weight.
import { exp, log, log1p } from "../../core/elementary.ts";
import { InputError, NoAnswerError } from "../../core/errors.ts";
import { nextBelow, nextUniform, type Stream } from "../../core/random.ts";
import type { Job } from "../../engine/job.ts";
import type { Polymer, PolymerModel } from "../../models/polymer.ts";
import { listSubsets } from "../../structure/subsets/list.ts";

export interface ProposalSource {
  /** The rate of proposals. */
  rate: number;
  /** A polymer, and the acceptance probability that makes its rate equal to its weight. */
  propose(stream: Stream): { polymer: Polymer; acceptance: number };
}

const MAX_ENUMERATED = 2e6;
const MAX_PASSES = 200;
/** The trees are weighed this much too high, so that the iteration passes their true weight in finitely many steps. */
const EXCESS = 1.02;

/** Running totals, and a draw in proportion to the terms. */
function createCategoricalSampler(weights: ArrayLike<number>): {
  total: number;
  choose(stream: Stream): number;
} {
  let total = 0;
  const sums = Float64Array.from(weights, (weight) => (total += weight));
  return {
    total,
    choose(stream) {
      const point = nextUniform(stream) * total;
      let [low, high] = [0, sums.length - 1];
      while (low < high) {
        const middle = (low + high) >>> 1;
        if (sums[middle] > point) high = middle;
        else low = middle + 1;
      }
      return low;
    },
  };
}

/** Numbers y with y(v) at least bound(v) times the product of 1 + y over the neighbours of v, if there are any. */
async function computeTreeWeights(
  { graph, spins }: PolymerModel,
  decays: Float64Array,
  job: Job,
): Promise<Float64Array | undefined> {
  const { offsets, neighbours } = graph;
  const bounds = decays.map((decay, v) => spins[v].length && spins[v].length * exp(-decay));
  let weights = bounds;
  for (let pass = 0; pass < MAX_PASSES; pass++) {
    const last = weights;
    weights = bounds.map((bound, v) => {
      let product = EXCESS * bound;
      for (let i = offsets[v]; i < offsets[v + 1]; i++) product *= 1 + last[neighbours[i]];
      return product;
    });
    if (!weights.every((weight) => weight < Infinity)) return undefined;
    if (weights.every((weight, v) => weight <= EXCESS * last[v]) && pass > 0) return last;
    await job.checkpoint();
  }
  return undefined;
}

/**
 * Grows polymers breadth first: v is a root at rate y(v), and is added on its first visit with probability y(v) / (1 + y(v)).
 * Each root then gives a polymer at no less than the bound from `decay` (compare Blanca, Cannon and Perkins).
 */
function createGrowthSource(model: PolymerModel, trees: Float64Array): ProposalSource {
  const { offsets, neighbours, vertexCount } = model.graph;
  const roots = createCategoricalSampler(trees);
  const [logOdds, logNorms] = [trees.map((odds, v) => log(odds / model.spins[v].length)), trees.map(log1p)];
  const visitStamps = new Float64Array(vertexCount);
  let stamp = 0;
  return {
    rate: roots.total,
    propose(stream) {
      const vertices = [roots.choose(stream)];
      let logRate = 0;
      visitStamps[vertices[0]] = ++stamp;
      for (let head = 0; head < vertices.length && vertices.length <= model.maxSize; head++) {
        const v = vertices[head];
        logRate += logOdds[v];
        for (let i = offsets[v]; i < offsets[v + 1]; i++) {
          const u = neighbours[i];
          if (visitStamps[u] === stamp) continue;
          visitStamps[u] = stamp;
          logRate -= logNorms[u];
          if (nextUniform(stream) * (1 + trees[u]) < trees[u]) vertices.push(u);
        }
      }
      const polymer = {
        vertices,
        spins: vertices.map((v) => model.spins[v][nextBelow(stream, model.spins[v].length)]),
      };
      // Each vertex of a polymer may be its root, and gives an equal fraction of its weight.
      return { polymer, acceptance: exp(log(model.weigh(polymer)) - logRate) / vertices.length };
    },
  };
}

/** Lists every polymer with its weight. */
async function createEnumeratedSource(model: PolymerModel, job: Job): Promise<ProposalSource> {
  const polymers: Polymer[] = [];
  const weights: number[] = [];
  let tried = 0;
  const options = { size: Math.max(1, model.maxSize), upTo: true, backend: job.backend, seed: 0 };
  const batches = listSubsets(model.graph, options);
  // listSubsets refuses an enumeration that would take hours, with a message about its own options.
  const first = await batches
    .next()
    .catch((error: unknown) =>
      error instanceof InputError ? throwTooManyPolymers(model) : Promise.reject(error),
    );
  for (let next = first; !next.done; next = await batches.next()) {
    const batch = next.value;
    for (let i = 0; i < batch.count; i++) {
      const vertices = [...batch.vertices.subarray(batch.starts[i], batch.starts[i + 1])];
      const colourings = vertices.reduce((product, v) => product * model.spins[v].length, 1);
      if ((tried += Math.max(1, colourings)) > MAX_ENUMERATED) throwTooManyPolymers(model);
      for (let code = 0; code < colourings; code++) {
        let rest = code;
        const spins = vertices.map((v) => {
          const choices = model.spins[v];
          const spin = choices[rest % choices.length];
          rest = Math.floor(rest / choices.length);
          return spin;
        });
        const weight = model.weigh({ vertices, spins });
        if (weight === 0) continue;
        polymers.push({ vertices, spins });
        weights.push(weight);
      }
    }
    await job.checkpoint();
  }
  const { total, choose } = createCategoricalSampler(weights);
  return { rate: total, propose: (stream) => ({ polymer: polymers[choose(stream)], acceptance: 1 }) };
}

function throwTooManyPolymers({ decays }: PolymerModel): never {
  const listing = `there are more than ${MAX_ENUMERATED} polymers to list`;
  throw new NoAnswerError(
    decays
      ? `the weights decay too slowly for polymers to be grown, and ${listing}`
      : `${listing}: give a smaller maxSize, or the decay of the weights`,
  );
}

export async function createProposalSource(model: PolymerModel, job: Job): Promise<ProposalSource> {
  const trees = model.decays && (await computeTreeWeights(model, model.decays, job));
  if (trees) return createGrowthSource(model, trees);
  return createEnumeratedSource(model, job);
}
