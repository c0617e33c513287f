// Runs a method that takes one connected graph at a time. Elimination takes the small components, and any on which the
// method fails, if that is cheap.
import { NoAnswerError } from "../core/errors.ts";
import { deriveSeed } from "../core/random.ts";
import type { Job } from "../engine/job.ts";
import { components, findLargestComponent } from "../graph/components.ts";
import { findCheapComponents, exact } from "../methods/exact/index.ts";
import type { Answer, Method, Request } from "../methods/method.ts";
import { restrictPart, type Part } from "../models/parts.ts";
import type { Problem, SolvedPart } from "./problem.ts";

/** A component of up to this many vertices is always solved exactly. */
const MAX_TINY_SIZE = 8;
/** Each has its own copy of the engine while samples are drawn. */
const MAX_LARGE_COMPONENTS = 64;
/** What elimination may cost where it replaces the method. */
const FALLBACK_WORK = { workPerSite: 1e4, spareWork: 3e9 };

export async function solveByComponent<A extends Answer>(
  parent: Part,
  method: Method,
  request: Request,
  { exactRequirements, runMethod }: Problem<A>,
  job: Job,
): Promise<SolvedPart<A>[]> {
  const { count, labels, starts } = components(parent.model.graph);
  let cheap: Uint8Array | undefined;
  async function isCheap(component: number): Promise<boolean> {
    // If there are alternatives, the planner has already removed the cheap components.
    if (request.hasAlternatives) return false;
    const workPerSite = FALLBACK_WORK.workPerSite + exactRequirements.workPerSite;
    cheap ??= await findCheapComponents(
      parent.model,
      { ...exactRequirements, ...FALLBACK_WORK, workPerSite },
      job,
    );
    return cheap[component] === 1;
  }

  // The method takes the largest component even if it is cheap, since the user selected the method.
  const largest = findLargestComponent(parent.model.graph);
  const large: number[] = [];
  for (let c = 0; c < count; c++)
    if (starts[c + 1] - starts[c] > MAX_TINY_SIZE && (c === largest || !(await isCheap(c)))) large.push(c);
  if (large.length > MAX_LARGE_COMPONENTS)
    throw new NoAnswerError(
      `${large.length} components are too large to solve exactly; the limit is ${MAX_LARGE_COMPONENTS}`,
    );

  // A variant must not beat the method's other variants with a result that is not its own.
  if (method.variant && large.length === 0)
    throw new NoAnswerError(`no component has more than ${MAX_TINY_SIZE} vertices`);

  const solved: SolvedPart<A>[] = [];
  const isSolved = new Uint8Array(count);
  for (const c of large) {
    const part = count === 1 ? parent : restrictPart(parent, (v) => labels[v] === c);
    try {
      const partRequest = { ...request, seed: deriveSeed(request.seed, c), partCount: large.length };
      solved.push({
        part,
        method: method.name,
        answer: await runMethod(method, part.model, partRequest, part),
      });
      isSolved[c] = 1;
    } catch (error) {
      if (job.stopped || method.variant || !(error instanceof NoAnswerError) || !(await isCheap(c)))
        throw error;
    }
  }
  if (!isSolved.includes(0)) return solved;
  const rest = solved.length > 0 ? restrictPart(parent, (v) => !isSolved[labels[v]]) : parent;
  const exactRequest = { ...request, seed: deriveSeed(request.seed, "exact"), hasAlternatives: false };
  const parts = [
    { part: rest, method: exact.name, answer: await runMethod(exact, rest.model, exactRequest, rest) },
    ...solved,
  ];
  const { answer } = parts.at(-1)!;
  answer.details = { ...answer.details, exactVertices: rest.model.graph.vertexCount };
  return parts;
}
