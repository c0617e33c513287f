// Obtains from any method the draws that the observables of an estimate need, and joins them over the parts.
import { InputError, NoAnswerError } from "../core/errors.ts";
import type { Job } from "../engine/job.ts";
import { siteCount } from "../graph/sites.ts";
import { getRowCount } from "../methods/draws.ts";
import type { EstimateRequest, ErrorTarget, Expectations, Method } from "../methods/method.ts";
import { addSampledDraws } from "../methods/sampled-draws.ts";
import type { Model } from "../models/model.ts";
import { reduceModel, type Part, type Reduction } from "../models/parts.ts";
import { hasCapability } from "../models/registry.ts";
import type { ObservablePlan } from "../observables/index.ts";
import { joinDraws, restrictLayout, type PartDraws } from "../observables/join-draws.ts";
import type { JoinedDraws } from "../observables/observable.ts";
import type { Solution } from "../planner/solve.ts";
import { getFieldError, getFixedStatistic } from "./combine.ts";

/** A new attempt aims at this fraction of the target, so that it seldom falls short. */
const TARGET_MARGIN = 0.8;

export class DrawRequests {
  private cachedReduction: Reduction | undefined;
  /** From the last attempt on several parts: the joined field's error, with the rows and the error of the mean behind it. */
  private previous: { error: number; rowCount: number; meanError: number } | undefined;

  constructor(
    private readonly model: Model,
    private readonly plan: ObservablePlan,
    private readonly errorField: string,
    private readonly job: Job,
  ) {}

  private get reduction(): Reduction {
    return (this.cachedReduction ??= reduceModel(this.model));
  }

  private isOnlyPart(part: Part): boolean {
    return siteCount(part.model) === siteCount(this.reduction.free.model);
  }

  private joinParts(parts: PartDraws[], reduction = this.reduction): JoinedDraws {
    const fixed = { occupied: reduction.occupied, statistic: getFixedStatistic(reduction) };
    return joinDraws(this.model, this.plan.layout!, parts, fixed);
  }

  /**
   * The field's error for one part. It is not a sum over several parts, so the first attempt on those has no target,
   * and a later one scales the joined error by the number of rows.
   */
  private async computeError(part: Part, { draws, mean }: Omit<Expectations, "guarantee">): Promise<number> {
    // The method gave none, and its samples will be drawn afterwards.
    if (!draws) return 0;
    const { plan, errorField, previous } = this;
    if (this.isOnlyPart(part)) {
      const observable = plan.observables.find(({ errorFields }) => errorFields.includes(errorField))!;
      return getFieldError(
        await observable.estimateFields(this.joinParts([{ part, draws }]), this.job),
        errorField,
      );
    }
    if (!previous) return 0;
    // The error of uncertain weights does not fall with the rows, but it does with that of the mean.
    const weightRatio = (draws.weights?.length ?? 0) > 1 ? mean.error / previous.meanError : 0;
    return (
      (previous.error / TARGET_MARGIN) *
      Math.max(Math.sqrt(previous.rowCount / getRowCount(draws)), weightRatio)
    );
  }

  /** Runs a method on a part. If it records no draws itself, they are taken from its samples. */
  async runMethod(method: Method, part: Part, plainRequest: EstimateRequest): Promise<Expectations> {
    const { plan, job } = this;
    const { layout, isRequested, user } = plan;
    if (isRequested && !method.sample)
      throw new NoAnswerError(
        `${method.name} draws no configurations, which the requested observables require`,
      );
    if (!layout || !method.sample) return method.estimate!(part.model, plainRequest, job);
    const target: ErrorTarget | undefined =
      plainRequest.target?.source === "draws"
        ? { ...plainRequest.target, computeError: (_, expectations) => this.computeError(part, expectations) }
        : plainRequest.target;
    const request: EstimateRequest = { ...plainRequest, target, drawLayout: restrictLayout(layout, part) };
    // The sites of other parts are set to 0, so the user's functions are called only if that is a configuration.
    const allowsZeros =
      hasCapability(this.model, "exclusion") ||
      (!this.model.pins && hasCapability(this.model, "ferromagnetic"));
    if (user && (allowsZeros || this.isOnlyPart(part)))
      request.listCheckedColumns = (draws) => user.listColumns(this.joinParts([{ part, draws }]), job);
    try {
      const answer = await method.estimate!(part.model, request, job);
      if (answer.draws) return answer;
      return await addSampledDraws(part.model, answer, request, async (samples, seed) =>
        (await method.sample!(part.model, { ...plainRequest, samples, seed }, job)).batches(),
      );
    } catch (error) {
      // Sampling needs more memory than the moments do, and a field that nobody requested must not cost the result.
      const isLimit =
        error instanceof InputError && (error.code === "MEMORY_LIMIT" || error.code === "SIZE_LIMIT");
      if (!isLimit || isRequested || !layout.siteClasses || !method.exactTasks?.includes("estimate"))
        throw error;
      return method.estimate!(part.model, plainRequest, job);
    }
  }

  /** The fields of all observables; none if a part has no draws. */
  async estimateFields({ parts, reduction }: Solution<Expectations>): Promise<object> {
    if (!this.plan.layout || parts.some(({ answer }) => !answer.draws)) return {};
    const draws = this.joinParts(
      parts.map(({ part, answer }) => ({ part, draws: answer.draws! })),
      reduction,
    );
    const fields = {};
    for (const observable of this.plan.observables)
      Object.assign(fields, await observable.estimateFields(draws, this.job));
    this.previous = {
      error: getFieldError(fields, this.errorField),
      rowCount: getRowCount(draws),
      meanError: Math.max(0, ...parts.map(({ answer }) => answer.mean.error)),
    };
    return fields;
  }
}
