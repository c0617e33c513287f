import { parseOptions } from "../core/schema.ts";
import { shouldRunInWorker, streamFromWorker } from "../engine/run-in-worker.ts";
import { LANES } from "../engine/chains/chains.ts";
import { Job } from "../engine/job.ts";
import { siteCount } from "../graph/sites.ts";
import type { Batch, Sampler, SparseSpins } from "../methods/method.ts";
import type { Model } from "../models/model.ts";
import { getSiteIndices } from "../models/parts.ts";
import { isOccupancyModel, parseModel } from "../models/registry.ts";
import { Budget } from "../planner/budget.ts";
import { solveModel, type Provenance, type Solution } from "../planner/solve.ts";
import { sampleSchema, type SampleOptions } from "./options.ts";
import { resolveMethod } from "./run-length.ts";

interface SampleSummary {
  statistic: number;
  /** From polymer dynamics: the number of vertices of each polymer, in the components that it ran on. */
  polymerSizes?: number[];
}

/** What a sample can be given as. Every form has the statistic: the occupied sites, or the monochromatic edges. */
export interface Forms {
  /** The spin of every site: 0 or 1 by vertex (hard-core) or by edge (matching), or a colour by vertex. */
  dense: SampleSummary & { spins: Uint8Array };
  /** Only the sites whose spin is not `ground`. From polymer dynamics, this costs far less than the dense form. */
  sparse: SampleSummary & SparseSpins;
  statistic: SampleSummary;
}

/** Samples as they are drawn. Each loop over it gives the same ones. */
export interface Samples<Draw> extends AsyncIterable<Draw> {
  /** The method and its guarantee, which are fixed before the first sample. */
  provenance(): Promise<Provenance>;
}

/** A position in the batches of one part. */
interface Cursor {
  batches: AsyncIterator<Batch>;
  sites: Int32Array | null;
  /** Writes the part's spins at their indices in the full model; absent if the part is the full model. */
  scatter?: (own: Uint8Array, joined: Uint8Array) => void;
  batch?: Batch;
  row: number;
}

/** Copying a run of consecutive sites at once pays from about this length. */
const MIN_RUN_LENGTH = 64;

function createScatter(sites: Int32Array | null): Cursor["scatter"] {
  if (!sites) return undefined;
  const breaks = [0];
  for (let i = 1; i < sites.length && breaks.length * MIN_RUN_LENGTH <= sites.length; i++)
    if (sites[i] !== sites[i - 1] + 1) breaks.push(i);
  if (breaks.length * MIN_RUN_LENGTH <= sites.length) {
    return (own, joined) =>
      breaks.forEach((from, run) => joined.set(own.subarray(from, breaks[run + 1]), sites[from]));
  }
  return (own, joined) => {
    for (let i = 0; i < own.length; i++) joined[sites[i]] = own[i];
  };
}

function toSparse(model: Model, dense: Uint8Array): SparseSpins {
  const counts = new Int32Array(256);
  for (let site = 0; site < dense.length; site++) counts[dense[site]]++;
  const ground = isOccupancyModel(model) ? 0 : counts.indexOf(Math.max(...counts));
  const sites = new Int32Array(dense.length - counts[ground]);
  const spins = new Uint8Array(sites.length);
  for (let site = 0, at = 0; at < sites.length; site++) {
    if (dense[site] === ground) continue;
    sites[at] = site;
    spins[at++] = dense[site];
  }
  return { ground, sites, spins };
}

/** Lists what differs from the ground of the main part, in time that does not depend on that part's size. */
function joinSparse(main: Cursor, cursors: Cursor[]): SparseSpins {
  const own = main.batch!.sparse!(main.row);
  const sites = Array.from(own.sites, (site) => main.sites![site]);
  const spins = Array.from(own.spins);
  for (const other of cursors.filter((cursor) => cursor !== main)) {
    other.batch!.spins(other.row).forEach((spin, site) => {
      if (spin === own.ground) return;
      sites.push(other.sites![site]);
      spins.push(spin);
    });
  }
  return { ground: own.ground, sites: Int32Array.from(sites), spins: Uint8Array.from(spins) };
}

/** Joins the parts' current samples, and the pinned sites, into one. */
function assembleSample(
  model: Model,
  occupied: number[],
  cursors: Cursor[],
  form: keyof Forms,
): Forms[keyof Forms] {
  let statistic = occupied.length;
  for (const { batch, row } of cursors) statistic += batch!.statistic(row);
  if (form === "statistic") return { statistic };
  const only = cursors.length === 1 && !cursors[0].scatter ? cursors[0] : undefined;
  const main = form === "sparse" ? cursors.findLast(({ batch }) => batch!.sparse) : undefined;
  if (main) return { statistic, ...(only ? only.batch!.sparse!(only.row) : joinSparse(main, cursors)) };
  const spins = only ? only.batch!.spins(only.row) : new Uint8Array(siteCount(model));
  for (const site of occupied) spins[site] = 1;
  for (const { batch, row, scatter } of only ? [] : cursors) scatter!(batch!.spins(row), spins);
  return form === "dense" ? { statistic, spins } : { statistic, ...toSparse(model, spins) };
}

/** Progress is reported, and the signal checked, about once in this many sites drawn. */
const SITES_PER_REPORT = 2 ** 18;

async function* drawSamples(
  model: Model,
  getSolution: () => Promise<Solution<Sampler>>,
  samples: number,
  form: keyof Forms,
  job: Job,
): AsyncGenerator<Forms[keyof Forms]> {
  const { parts, reduction } = await getSolution();
  const cursors: Cursor[] = parts.map(({ part, answer }) => ({
    batches: answer.batches()[Symbol.asyncIterator](),
    sites: getSiteIndices(part),
    scatter: createScatter(getSiteIndices(part)),
    row: 0,
  }));
  const interval = Math.ceil(SITES_PER_REPORT / (siteCount(model) + 64));
  try {
    for (let done = 0; done < samples; done++) {
      job.signal?.throwIfAborted();
      if (done % interval === 0) {
        job.reportProgress({ phase: "sampling", done, total: samples });
        await job.checkpoint();
      }
      for (const cursor of cursors) {
        if (cursor.batch && ++cursor.row < cursor.batch.size) continue;
        cursor.batch = undefined;
        cursor.batch = (await cursor.batches.next()).value as Batch;
        cursor.row = 0;
      }
      const drawn = assembleSample(model, reduction.occupied, cursors, form);
      for (const { batch, row } of cursors) {
        const sizes = batch!.polymerSizes?.(row);
        if (sizes) drawn.polymerSizes = drawn.polymerSizes?.concat(sizes) ?? sizes;
      }
      yield drawn;
    }
    job.reportProgress({ phase: "sampling", done: samples, total: samples });
  } finally {
    for (const { batches } of cursors) await batches.return?.();
  }
}

/**
 * Independent configurations from the model's distribution: perfect ones where that is affordable, else from chains whose
 * convergence was checked. They are streamed, so memory does not grow with their number. If no method can be
 * trusted, a NoAnswerError is thrown before the first sample.
 */
export function sample<Form extends keyof Forms = "dense">(
  model: Model,
  ...rest: [options?: SampleOptions<Form>]
): Samples<Forms[Form]> {
  model = parseModel(model);
  const options = parseOptions(sampleSchema, rest);
  const { samples, form } = options;
  const { method, ...runLength } = resolveMethod(options);
  const job = new Job(options);
  if (shouldRunInWorker(options)) return streamFromWorker("sample", model, options, job);
  let solution: Promise<Solution<Sampler>> | undefined;
  const getSolution = (): Promise<Solution<Sampler>> =>
    (solution ??= solveModel(
      model,
      {
        method,
        // Chains cost about this for each site: a pilot, and some hundred sweeps for each block of samples.
        exactRequirements: {
          task: "sample",
          samples,
          workPerSite: 1500 + 15 * samples,
          spareWork: 3e7 + 200 * samples,
        },
        allowsShortcuts: samples <= LANES,
        budget: new Budget(options.budget, model.graph, Infinity),
        runMethod: (selected, part, request) =>
          selected.sample!(part, { ...request, ...runLength, samples }, job),
      },
      job,
    ));
  return {
    provenance: async () => (await getSolution()).provenance,
    [Symbol.asyncIterator]: () =>
      drawSamples(model, getSolution, samples, form, job) as AsyncIterator<Forms[Form]>,
  };
}
