// Polymer dynamics for a user's model, as a loss network: polymers arrive at the rate of their weight, are lost if they
// touch one that is there, and otherwise stay for an exponential time. Its stationary distribution is the polymer model's.
import { NoAnswerError } from "../../core/errors.ts";
import { createStream, deriveSeed, nextExponential, nextUniform, type Stream } from "../../core/random.ts";
import type { Job } from "../../engine/job.ts";
import type { Polymer, PolymerModel } from "../../models/polymer.ts";
import { createProposalSource, type ProposalSource } from "./proposals.ts";

/** A polymer that arrives, with the time at which it would leave. */
export interface Arrival {
  polymer: Polymer;
  birth: number;
  death: number;
}

/** The work of one proposal, with light callbacks. */
export const PROPOSAL_WORK = 1000;
const PROPOSALS_PER_CHECKPOINT = 4096;
/** The pilot runs, and how far back each may go: in proposals, or in lifetimes if that is more. */
const PILOT_RUNS = 4;
const PILOT_PROPOSALS = 2e5;
const PILOT_LIFETIMES = 128;
/** A later run may go this many times as far back. The probability of needing more decays exponentially. */
const DEPTH_LIMIT_FACTOR = 32;
const MAX_RATE = 1e6;
/** No lifetime that can be drawn is this long, so a longer wait would only cost the clock its precision. */
const MAX_WAIT = 40;
/** The proposals that are weighed before any sample, to detect early a weight above the bound from `decay`. */
const TRIAL_PROPOSALS = 1000;

export class LossNetwork {
  /** For each vertex, the time until which it is occupied in the lower bounding process, and in the upper one. */
  private readonly lowerUntil: Float64Array;
  private readonly upperUntil: Float64Array;
  private proposals = 0;
  /** The mean time that the pilot had to go back. */
  depth = 0;

  private constructor(
    private readonly model: PolymerModel,
    readonly source: ProposalSource,
    private readonly job: Job,
  ) {
    this.lowerUntil = new Float64Array(model.graph.vertexCount).fill(-Infinity);
    this.upperUntil = this.lowerUntil.slice();
  }

  /** Refuses, on a pilot with its own random numbers, a model on which coupling from the past does not coalesce. */
  static async open(model: PolymerModel, job: Job): Promise<LossNetwork> {
    const network = new LossNetwork(model, await createProposalSource(model, job), job);
    const { source } = network;
    if (!(source.rate <= MAX_RATE))
      throw new NoAnswerError(
        `the total polymer weight ${source.rate.toPrecision(2)} exceeds the limit of ${MAX_RATE}`,
        "BUDGET_EXCEEDED",
      );
    const stream = createStream(deriveSeed(job.seed, "pilot"));
    for (let i = 0; i < TRIAL_PROPOSALS && source.rate > 0; i++) source.propose(stream);
    for (let run = 0; run < PILOT_RUNS; run++)
      network.depth += (await network.coupleFromPast(stream, 1, 1)).depth / PILOT_RUNS;
    return network;
  }

  /** A perfect sample, with every weight multiplied by `activity`. */
  async sample(stream: Stream, activity = 1): Promise<Arrival[]> {
    return (await this.coupleFromPast(stream, activity, DEPTH_LIMIT_FACTOR)).present;
  }

  /**
   * An unbiased estimate of the total weight of the polymers that would fit into a sample, which is the derivative of
   * log Z in the activity. The chain runs on from a perfect sample, and each proposal sees the stationary distribution.
   */
  async estimateCompatibleWeight(stream: Stream, activity: number, proposals: number): Promise<number> {
    const { source, lowerUntil } = this;
    if (source.rate === 0) return 0;
    for (const { polymer, death } of await this.sample(stream, activity))
      this.occupyVertices(lowerUntil, polymer, death);
    let sum = 0;
    for (let i = 0, now = 0; i < proposals; i++) {
      const { polymer, acceptance } = source.propose(stream);
      if (acceptance > 0 && !this.hasConflict(lowerUntil, polymer, now)) {
        sum += acceptance;
        if (nextUniform(stream) < acceptance)
          this.occupyVertices(lowerUntil, polymer, now + nextExponential(stream));
      }
      now += Math.min(MAX_WAIT, nextExponential(stream) / (activity * source.rate));
      if (++this.proposals % PROPOSALS_PER_CHECKPOINT === 0) await this.job.checkpoint();
    }
    lowerUntil.fill(-Infinity);
    return (source.rate * sum) / proposals;
  }

  /** Dominated coupling from the past (Kendall and Møller), over the arrivals that a run with no losses would hold. */
  private async coupleFromPast(
    stream: Stream,
    activity: number,
    depthFactor: number,
  ): Promise<{ present: Arrival[]; depth: number }> {
    const rate = activity * this.source.rate;
    const arrivals: Arrival[] = [];
    const draw = async (
      from: number,
      to: number,
      times: (time: number) => [number, number],
    ): Promise<void> => {
      for (
        let time = from + nextExponential(stream) / rate;
        time < to;
        time += nextExponential(stream) / rate
      ) {
        const { polymer, acceptance } = this.source.propose(stream);
        if (nextUniform(stream) < acceptance) {
          const [birth, death] = times(time);
          arrivals.push({ polymer, birth, death });
        }
        if (++this.proposals % PROPOSALS_PER_CHECKPOINT === 0) await this.job.checkpoint();
      }
    };
    // Those that are there at time 0, and then, going back, those that left before it.
    await draw(0, 1, () => [-nextExponential(stream), nextExponential(stream)]);
    const maxDepth = depthFactor * Math.max(PILOT_LIFETIMES, PILOT_PROPOSALS / rate);
    for (let reached = 0, depth = 2; reached < maxDepth; [reached, depth] = [depth, 2 * depth]) {
      await draw(reached, depth, (ago) => [-ago - nextExponential(stream), -ago]);
      const present = this.resolveArrivals(arrivals, -depth);
      if (present) return { present, depth };
    }
    throw new NoAnswerError(
      `coupling from the past did not coalesce within time ${Math.round(maxDepth)} (proposal rate ${rate.toPrecision(3)})`,
    );
  }

  /** The polymers that are there at time 0, if that is the same whichever of those born before `start` were let in. */
  private resolveArrivals(arrivals: Arrival[], start: number): Arrival[] | undefined {
    const { lowerUntil, upperUntil } = this;
    let present: Arrival[] | undefined = [];
    for (const arrival of arrivals.sort((a, b) => a.birth - b.birth)) {
      const { polymer, birth, death } = arrival;
      if (this.hasConflict(lowerUntil, polymer, birth)) continue;
      const isCertain = birth > start && !this.hasConflict(upperUntil, polymer, birth);
      this.occupyVertices(isCertain ? lowerUntil : upperUntil, polymer, death);
      if (death > 0 && isCertain) present?.push(arrival);
      else if (death > 0) present = undefined;
    }
    for (const { polymer } of arrivals)
      for (const v of polymer.vertices) lowerUntil[v] = upperUntil[v] = -Infinity;
    return present;
  }

  private occupyVertices(until: Float64Array, { vertices }: Polymer, death: number): void {
    for (const v of vertices) until[v] = Math.max(until[v], death);
  }

  private hasConflict(until: Float64Array, { vertices }: Polymer, time: number): boolean {
    const { offsets, neighbours } = this.model.graph;
    for (const v of vertices) {
      if (until[v] > time) return true;
      for (let i = offsets[v]; i < offsets[v + 1]; i++) if (until[neighbours[i]] > time) return true;
    }
    return false;
  }
}
