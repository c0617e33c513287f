// The host of the dynamics with grown proposals: see assembly/polymers/grown.ts.
import { BINS_PER_E_FOLD, PROPOSAL_BATCH_SIZE, SPECTRUM_BINS } from "../../../assembly/polymers/grown.ts";
import { PROBABILITY_UNIT } from "../../../assembly/polymers/growth.ts";
import { exp, log } from "../../core/elementary.ts";
import { NoAnswerError } from "../../core/errors.ts";
import type { Arena, Floats, Ints, Kernels } from "../../engine/arena.ts";
import { withArena } from "../../engine/backends.ts";
import type { Job } from "../../engine/job.ts";
import { reverseEntries } from "../../graph/reverse.ts";
import { removeNames, type PottsModel } from "../../models/model.ts";
import { MAX_LISTED_SIZE } from "../../structure/cuts.ts";
import { PolymerChain } from "./chain.ts";
import type { Mode } from "./modes.ts";

/** Plain data that defines the dynamics. */
export interface GrownSpec {
  kind: "grown";
  model: PottsModel;
  links: Int32Array;
  logRates: Float64Array;
  /** Connected sets that are proposed directly, because growth from a vertex would rarely reach them. */
  seeds: Int32Array[];
}

const MAX_PASSES = 60;
const MESSAGE_TOLERANCE = 0.001;

/** The branching probabilities of a connected graph. Throws if the messages diverge: long polymers would be missed. */
export function createGrownSpec(model: PottsModel, job: Job): Promise<GrownSpec> {
  return withArena(job.backend, async (arena) => {
    const { kernels } = arena;
    const { graph, q, beta } = model;
    const n = graph.vertexCount;
    const b = exp(-beta);
    const entryCount = graph.neighbours.length;
    const [offsets, reverse] = [arena.ints(graph.offsets), arena.ints(reverseEntries(graph))];
    const [messages, logRates] = [arena.floats(entryCount), arena.floats(n)];
    const [neighbours, links] = [arena.ints(graph.neighbours), arena.ints(2 * entryCount)];
    const rowWork = 20 + (20 * entryCount) / n;
    for (let pass = 0, maxChange = 1; maxChange > MESSAGE_TOLERANCE; pass++) {
      if (pass === MAX_PASSES)
        throw new NoAnswerError(
          `the branching messages changed by ${maxChange.toPrecision(2)} after ${MAX_PASSES} passes (limit ${MESSAGE_TOLERANCE}), as near the transition or on long paths`,
        );
      maxChange = 0;
      await job.runSteps(n, rowWork, (rows, done) => {
        maxChange = Math.max(
          maxChange,
          kernels.passMessages(offsets, reverse, messages, q, b, done, done + rows),
        );
      });
    }
    await job.runSteps(n, rowWork, (rows, done) =>
      kernels.setGrowthRates(offsets, messages, b, beta, neighbours, links, logRates, done, done + rows),
    );
    return {
      kind: "grown",
      model: removeNames(model),
      links: links.view.slice(),
      logRates: logRates.view.slice(),
      seeds: [],
    };
  });
}

export class GrownChain extends PolymerChain {
  /** At activity 1. With another, `averages` come out divided by it. */
  readonly rate: number;
  private readonly growth: ReturnType<Kernels["createGrowth"]>;
  private readonly dynamics: ReturnType<Kernels["createGrownDynamics"]>;
  private readonly cutVertices: Ints;
  private readonly spectrum: Floats;

  constructor(spec: GrownSpec, arena: Arena, tracksEdges = false) {
    super(spec.model, arena, tracksEdges);
    const { graph, q, beta } = spec.model;
    const n = graph.vertexCount;
    const seeds = [...spec.seeds].sort((a, b) => b.length - a.length);
    const starts = [0];
    for (const seed of seeds) starts.push(starts.at(-1)! + seed.length);
    const [firstSeed, nextSeed] = [arena.ints(n), arena.ints(seeds.length)];
    for (let s = seeds.length - 1; s >= 0; s--) {
      nextSeed.view[s] = firstSeed.view[seeds[s][0]];
      firstSeed.view[seeds[s][0]] = s + 1;
    }
    const recolourOdds = (q - 2) * exp(-beta);
    const recolourProbability =
      q === 2 ? 0 : Math.max(1, Math.round(recolourOdds / (1 + recolourOdds) / PROBABILITY_UNIT));
    const [seedVertices, seedRates] = [
      arena.ints(seeds.flatMap((seed) => [...seed])),
      arena.floats(seeds.length),
    ];
    this.growth = this.kernels.createGrowth(
      this.state,
      exp(beta),
      arena.ints(spec.links),
      recolourProbability,
      arena.ints(starts),
      seedVertices,
      seedRates,
      firstSeed,
      nextSeed,
    );

    // A seed's rate makes the monochromatic seed itself have proposal ratio 1.
    const sourceCount = n + seeds.length;
    const logRates = arena.floats(sourceCount);
    logRates.view.set(spec.logRates);
    for (let s = 0; s < seeds.length; s++) {
      seedRates.view[s] =
        1 / this.kernels.computeProposalRatio(this.growth, seedVertices, starts[s], starts[s + 1], 1);
      logRates.view[n + s] = log(seedRates.view[s]);
    }
    const aliases = arena.ints(2 * sourceCount);
    this.rate =
      (q - 1) * this.kernels.buildAliasTable(logRates, arena.floats(sourceCount), sourceCount, aliases);
    [this.cutVertices, this.spectrum] = [arena.ints(MAX_LISTED_SIZE), arena.floats(SPECTRUM_BINS)];
    this.dynamics = this.kernels.createGrownDynamics(
      this.growth,
      n,
      sourceCount,
      seeds.at(-1)?.length ?? n,
      aliases,
      arena.ints(2 * PROPOSAL_BATCH_SIZE),
      arena.floats(2 * PROPOSAL_BATCH_SIZE),
      this.spectrum,
    );
  }

  protected runSlice(work: number): number {
    return this.kernels.advanceGrown(this.dynamics, work);
  }

  override start(seed: number, index = 0): void {
    super.start(seed, index);
    this.setActivity(1);
  }

  override resetAverages(): void {
    super.resetAverages();
    this.spectrum.view.fill(0);
  }

  /** Multiplies the weight of each polymer by this for each of its vertices. */
  setActivity(activity: number): void {
    this.kernels.setProposalRate(this.dynamics, this.rate, activity);
  }

  /** The polymers proposed since `resetAverages` that die at a rate below 1. */
  get slowModes(): Mode[] {
    const scale = this.rate / Math.max(1, this.averages.proposals);
    const modes = Array.from(this.spectrum.view, (sum, bin) => ({
      mass: scale * sum,
      rate: exp(-bin / BINS_PER_E_FOLD),
    }));
    return modes.filter(({ mass }) => mass > 0);
  }

  /** The death rate that a monochromatic set would have without a seed of its own. Requires the ground state. */
  computeDeathRate(vertices: Int32Array): number {
    this.cutVertices.view.set(vertices);
    return Math.min(
      1,
      vertices.length *
        this.kernels.computeProposalRatio(this.growth, this.cutVertices, 0, vertices.length, 0),
    );
  }
}
