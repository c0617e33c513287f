// Tunes the paper's edge dynamics to one connected model, and proves or checks them.
import { expm1, log } from "../../core/elementary.ts";
import { withArena } from "../../engine/backends.ts";
import type { Job } from "../../engine/job.ts";
import type { PottsModel } from "../../models/model.ts";
import { computeExcitationBound } from "../../structure/polymer-conditions.ts";
import { MAX_TABULATED_VERTICES, PolymerTables } from "../../structure/polymer-tables.ts";
import { DIRECT_REQUEST } from "../method.ts";
import { exact } from "../exact/index.ts";
import type { AccuracyRequirement, PreparedDynamics } from "./dynamics.ts";
import { EnumeratedChain } from "./enumerated.ts";
import { checkModes, findWeightedCuts } from "./cut-checks.ts";
import { createGrownSpec } from "./grown.ts";
import { createEnumeratedSpec, type Truncation } from "./lengths.ts";
import { checkPhase, runPolymerPilot } from "./phase.ts";

/** The distance from the polymer distribution at which a certified run stops. */
const MIXING_DISTANCE = 1e-9;
const MAX_THETA = 0.99;
/** The maximum total variation distance of a certificate. */
const MAX_CERTIFIED_DISTANCE = 0.01;
/** Covers the rounding of the sums behind a proof. */
const ROUNDING_MARGIN = 1e-10;

const MINIMAL_ENUMERATION: Truncation = { target: Infinity, limit: Infinity, getKnownTailMass: () => 0 };
const FULL_ENUMERATION: Truncation = { target: 0, limit: 0, getKnownTailMass: () => 1 };

/** Upper bounds on theta over all polymers, and on the distance to the Potts distribution under `truncation`. */
interface Proof {
  theta: number;
  distance: number;
  truncation: Truncation;
}

async function findProof(model: PottsModel, job: Job): Promise<Proof | undefined> {
  const { graph, q, beta } = model;
  // Both distributions have all but this probability on the monochromatic colourings, under any truncation.
  const excitationMass = computeExcitationBound(model);
  let proof: Proof = {
    theta: graph.edgeCount * excitationMass,
    distance: excitationMass,
    truncation: MINIMAL_ENUMERATION,
  };
  if (graph.vertexCount <= MAX_TABULATED_VERTICES) {
    // The two distributions agree once both are conditioned on a majority of the ground colour.
    const { theta, partition, majority } = new PolymerTables(graph).computeQuantities(q, beta);
    const { logZ } = await exact.count(model, { ...DIRECT_REQUEST, confidence: 1 }, job);
    const minorityProbabilities = [
      1 - majority / partition,
      -expm1(log(q * majority) + beta * graph.edgeCount - logZ.value),
    ];
    proof = { theta, distance: Math.max(0, ...minorityProbabilities), truncation: FULL_ENUMERATION };
  }
  return proof.theta <= MAX_THETA && proof.distance <= MAX_CERTIFIED_DISTANCE ? proof : undefined;
}

export async function prepareEnumerated(
  model: PottsModel,
  accuracy: AccuracyRequirement,
  job: Job,
): Promise<PreparedDynamics> {
  const { vertexCount: n, edgeCount: m } = model.graph;
  const proof = accuracy.allowsCertificate ? await findProof(model, job) : undefined;
  // Convergence of the messages rules out long paths, whose many polymers the truncation would omit.
  if (!proof) await createGrownSpec(model, job);
  const cuts = proof ? [] : (await findWeightedCuts(model, accuracy, job)).cuts;
  checkModes(
    cuts.map((cut) => ({ ...cut, mass: cut.mass + cut.missedMass, rate: cut.balanced ? 0 : 1 })),
    accuracy.limit,
  );
  const getKnownTailMass = (maxLength: number): number =>
    cuts.reduce(
      (sum, cut) => sum + (cut.volume > maxLength && !cut.balanced ? cut.mass + cut.missedMass : 0),
      0,
    );
  const { spec, tail } = await createEnumeratedSpec(
    model,
    proof?.truncation ?? { target: accuracy.target / 2, limit: accuracy.limit / 2, getKnownTailMass },
    job,
  );

  return withArena(job.backend, async (arena) => {
    const chain = new EnumeratedChain(spec, arena);
    const minDeathRate = spec.minLength;
    const workPerTime = await runPolymerPilot(chain, minDeathRate, accuracy.seed, job);
    const meanPolymerVertices = chain.averages.size;
    const details = { r: spec.r, longest: spec.maxLength };
    const prepared: PreparedDynamics = {
      spec,
      modes: [],
      minDeathRate,
      rate: chain.rate,
      workPerTime,
      meanPolymerVertices,
      details,
    };
    if (proof) {
      // Lemma 20, with 2 m steps to a unit of time.
      const time = log((2 * n) / MIXING_DISTANCE) / (1 - proof.theta - ROUNDING_MARGIN);
      const certificate = { time, totalVariation: MIXING_DISTANCE + proof.distance + ROUNDING_MARGIN };
      return {
        ...prepared,
        certificate,
        details: { ...details, theta: proof.theta, steps: Math.ceil(2 * m * time) },
      };
    }
    const omittedCuts = cuts.filter(({ volume, balanced }) => balanced || volume > spec.maxLength);
    const modes = [
      { mass: meanPolymerVertices, rate: minDeathRate },
      { mass: tail, rate: 0, boundary: spec.maxLength },
      ...omittedCuts.map((cut) => ({ ...cut, mass: cut.mass + cut.missedMass, rate: 0 })),
    ];
    checkModes(modes, accuracy.limit);
    await checkPhase(model, chain, accuracy.seed, job);
    return { ...prepared, modes };
  });
}
