// From a model to results: apply the pins, split off the components that elimination solves cheaply, and race the methods.
import { InputError, NoAnswerError } from "../core/errors.ts";
import { deriveSeed } from "../core/random.ts";
import { version } from "../core/version.ts";
import type { Backend } from "../engine/arena.ts";
import { WORK_PER_SECOND, type Job } from "../engine/job.ts";
import { siteCount } from "../graph/sites.ts";
import { findCheapComponents, exact } from "../methods/exact/index.ts";
import { GUARANTEES, type Answer, type Method, type Task } from "../methods/method.ts";
import { METHODS } from "../methods/registry.ts";
import type { Capability } from "../models/definition.ts";
import type { Model } from "../models/model.ts";
import { reduceModel, restrictToComponents, type Part, type Reduction } from "../models/parts.ts";
import { hasCapability } from "../models/registry.ts";
import { Budget } from "./budget.ts";
import { solveByComponent } from "./by-component.ts";
import type { Problem, SolvedPart } from "./problem.ts";
import { raceCandidates, type Candidate } from "./race.ts";

/** How a result was made. With the model and the options, that is enough to repeat it. */
export interface Provenance extends Answer {
  version: string;
  seed: number;
  backend: Backend;
  /** The method that ran. If some components were solved exactly, the one that ran on the rest. */
  method: string;
}

export interface Solution<A extends Answer> {
  reduction: Reduction;
  /** Independent parts that cover the free sites: those solved exactly, then the others. */
  parts: SolvedPart<A>[];
  provenance: Provenance;
}

const REQUIREMENTS: Record<Capability, string> = {
  exclusion: "a model with an exclusion constraint, such as hardcore or matching",
  matching: "the matching model",
  "perfect-matching": "the matching model with the option perfect",
  ferromagnetic: "a ferromagnetic Potts model without weights",
  "potts-couplings": "colourings, or a Potts model with weights or a negative beta",
  "binary-spins": "an Ising model",
  "colour-symmetric": "symmetric colours, and so takes no pins",
};

function findMissingCapability(method: Method, model: Model): Capability | undefined {
  if (hasCapability(model, "perfect-matching") && !method.handlesPerfectMatchings) return "exclusion";
  return method.requiredCapabilities.find((capability) => !hasCapability(model, capability));
}

/** The methods that compete when the user names none. */
export function listApplicableMethods(model: Model, task: Task): Method[] {
  return METHODS.filter(
    (method) => method[task] && !method.manualTasks?.includes(task) && !findMissingCapability(method, model),
  );
}

/** The applicable variants of a method, or an InputError that names what the model lacks. */
export function selectMethod(name: string, model: Model): Method[] {
  const variants = METHODS.filter((method) => method.name === name);
  const applicable = variants.filter((method) => !findMissingCapability(method, model));
  if (applicable.length > 0) return applicable;
  if (hasCapability(model, "perfect-matching"))
    throw new InputError(`the method ${name} does not apply to perfect matchings`);
  const requirements = new Set(variants.map((method) => REQUIREMENTS[findMissingCapability(method, model)!]));
  throw new InputError(`the method ${name} requires ${[...requirements].join(", or ")}`);
}

function raceMethods<A extends Answer>(
  part: Part,
  methods: Method[],
  problem: Problem<A>,
  stream: string,
  job: Job,
): Promise<SolvedPart<A>[]> {
  const hasAlternatives = problem.method === "auto";
  const candidates = methods.map((method): Candidate<SolvedPart<A>[]> => {
    const label = method.variant ? `${method.name} (${method.variant})` : method.name;
    return {
      label,
      premium: method.premium,
      async run(budget) {
        if (hasAlternatives) method.screenModel?.(part.model, problem.exactRequirements.task);
        const request = { seed: deriveSeed(job.seed, label, stream), budget, hasAlternatives };
        if (method.byComponent) return solveByComponent(part, method, request, problem, job);
        return [
          { part, method: method.name, answer: await problem.runMethod(method, part.model, request, part) },
        ];
      },
    };
  });
  return raceCandidates(candidates, problem.budget, job);
}

/** With fewer independent cycles than this, an elimination order is found at once. */
const MIN_SHORTCUT_CYCLES = 48;

/** Tries the methods that should finish before elimination could be planned, each within its own limit of work. */
async function tryShortcuts<A extends Answer>(
  free: Part,
  problem: Problem<A>,
  job: Job,
): Promise<SolvedPart<A>[] | undefined> {
  const { graph } = free.model;
  if (!problem.allowsShortcuts || graph.edgeCount - graph.vertexCount < MIN_SHORTCUT_CYCLES) return undefined;
  for (const method of listApplicableMethods(free.model, problem.exactRequirements.task)) {
    const maxWork = method.getShortcutWork?.(free.model);
    if (!maxWork || maxWork > problem.budget.remainingWork / 2) continue;
    const budget = new Budget(maxWork / WORK_PER_SECOND, graph);
    try {
      return await raceMethods(free, [method], { ...problem, budget }, "shortcut", job);
    } catch (error) {
      if (job.stopped || !(error instanceof NoAnswerError || error instanceof InputError)) throw error;
    } finally {
      problem.budget.charge({ work: budget.spentWork, isPilot: true });
    }
  }
  return undefined;
}

async function solveAutomatically<A extends Answer>(
  free: Part,
  problem: Problem<A>,
  job: Job,
): Promise<SolvedPart<A>[]> {
  const shortcut = await tryShortcuts(free, problem, job);
  if (shortcut) return shortcut;
  const { exactRequirements, budget } = problem;
  const { vertexCount, edgeCount } = free.model.graph;
  const exactLimits = {
    workPerSite: Math.min(
      exactRequirements.workPerSite,
      budget.remainingWork / 4 / (vertexCount + edgeCount),
    ),
    spareWork: Math.min(exactRequirements.spareWork, budget.remainingWork / 4),
  };
  const isCheap = findMissingCapability(exact, free.model)
    ? Uint8Array.of(0)
    : await findCheapComponents(free.model, { ...exactRequirements, ...exactLimits }, job);
  const parts: SolvedPart<A>[] = [];
  // The hard components go first: if they fail, the work on the cheap ones would be wasted.
  for (const side of [0, 1].filter((value) => isCheap.includes(value))) {
    const part = isCheap.includes(1 - side) ? restrictToComponents(free, isCheap, side) : free;
    const methods = listApplicableMethods(part.model, exactRequirements.task).filter(
      (method) => side === 0 || method.exactTasks?.includes(exactRequirements.task),
    );
    parts.unshift(...(await raceMethods(part, methods, problem, String(side), job)));
  }
  return parts;
}

function joinProvenance(parts: SolvedPart<Answer>[], job: Job): Provenance {
  const answers = parts.map(({ answer }) => answer);
  const guarantee = GUARANTEES[Math.max(0, ...answers.map((answer) => GUARANTEES.indexOf(answer.guarantee)))];
  const distances = answers.flatMap(({ totalVariation }) => totalVariation ?? []);
  const details = answers.at(-1)?.details;
  return {
    version,
    seed: job.seed,
    backend: job.backend,
    method: parts.at(-1)?.method ?? exact.name,
    guarantee,
    ...(guarantee === "certified" &&
      distances.length > 0 && { totalVariation: distances.reduce((a, b) => a + b) }),
    ...(details && { details }),
  };
}

/** Solves a model by the named method, or by the cheapest that gives a trustworthy result. */
export async function solveModel<A extends Answer>(
  model: Model,
  problem: Problem<A>,
  job: Job,
): Promise<Solution<A>> {
  const selected =
    problem.method === "auto"
      ? undefined
      : selectMethod(problem.method, model).filter((method) => method[problem.exactRequirements.task]);
  await job.waitToStart();
  const reduction = reduceModel(model);
  const { free } = reduction;
  const parts =
    siteCount(free.model) === 0
      ? []
      : await (selected
          ? raceMethods(free, selected, problem, "", job)
          : solveAutomatically(free, problem, job));
  return { reduction, parts, provenance: joinProvenance(parts, job) };
}
