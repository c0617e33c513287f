// Where the ferromagnetic Potts model orders on a large random graph with given degrees, by the Bethe approximation.
import { sequence } from "../core/arrays.ts";
import { checkInteger } from "../core/checks.ts";
import { exp, expm1, log, log1p } from "../core/elementary.ts";
import { createStream, shuffle } from "../core/random.ts";
import { checkArity, parseArgument } from "../core/schema.ts";
import { branchingNumber } from "../graph/graph.ts";
import { degreesSchema } from "../graph/schema.ts";

/** The surrogate graph has about this many half-edges, which puts the result within about 0.3%. */
const HALF_EDGES = 2 ** 14;
const MAX_ODDS = 1e100;

/** A random multigraph in which half-edges `offsets[v]` up to `offsets[v + 1] - 1` belong to v. */
interface Pairing {
  offsets: number[];
  mates: Int32Array;
}

/** Each degree keeps its fraction of the half-edges, rounded to an integer number of vertices. */
function buildSurrogateGraph(degrees: Int32Array): Pairing {
  const scale = HALF_EDGES / degrees.reduce((sum, k) => sum + k, 0);
  const offsets = [0];
  let deficit = 0;
  for (const k of degrees
    .filter((k) => k > 0)
    .sort()
    .reverse()) {
    for (deficit += k * scale; deficit >= k / 2; deficit -= k) offsets.push(offsets.at(-1)! + k);
  }
  if (offsets.at(-1)! % 2 === 1) offsets[offsets.length - 1]++;
  const order = sequence(offsets.at(-1)!);
  shuffle(createStream(0), order, 0, order.length);
  const mates = new Int32Array(order.length);
  for (let i = 0; i < order.length; i++) mates[order[i]] = order[i ^ 1];
  return { offsets, mates };
}

/** Belief propagation, in place. `odds[i]` is P(colour 0) / P(colour 1) at the vertex of half-edge i, with that edge removed. */
function propagateBeliefs({ offsets, mates }: Pairing, odds: Float64Array, q: number, expBeta: number): void {
  const messages = new Float64Array(odds.length);
  for (let sweep = 0, change = Infinity; sweep < 300 && change > 1e-4 * odds.length; sweep++) {
    change = 0;
    for (let v = 0; v + 1 < offsets.length; v++) {
      let product = 1;
      for (let i = offsets[v]; i < offsets[v + 1]; i++) {
        const x = odds[mates[i]];
        const message = (expBeta * x + q - 1) / (expBeta + x + q - 2);
        change += Math.abs(message - messages[i]);
        product *= messages[i] = message;
      }
      for (let i = offsets[v]; i < offsets[v + 1]; i++) odds[i] = Math.min(MAX_ODDS, product / messages[i]);
    }
  }
}

/** How far the Bethe log Z of the ordered phase lies above that of the disordered one, and the derivative in beta. */
function computeOrderedExcess(
  { offsets, mates }: Pairing,
  odds: Float64Array,
  q: number,
  expBeta: number,
): { excess: number; slope: number } {
  let excess = 0;
  let slope = 0;
  for (let v = 0; v + 1 < offsets.length; v++) {
    let favoured = 0;
    let other = 0;
    for (let i = offsets[v]; i < offsets[v + 1]; i++) {
      const [x, y] = [odds[mates[i]], odds[i]];
      const agreeing = expBeta * (x * y + q - 1);
      const edge = agreeing + (q - 1) * (x + y + q - 2);
      favoured += log(expBeta * x + q - 1);
      other += log(expBeta + x + q - 2);
      excess -= log((edge * (expBeta + q - 1)) / q) / 2;
      slope += (agreeing / edge - expBeta / (expBeta + q - 1)) / 2;
    }
    excess += favoured + log((1 + (q - 1) * exp(other - favoured)) / q);
  }
  return { excess, slope };
}

/**
 * The beta at which the q-colour Potts model orders on a large random graph, or Infinity if it never does.
 * `degrees` is the degree of a regular graph, for which there is a closed form (Dembo, Montanari, Sly and Sun), or a
 * degree sequence. For a sequence and q >= 3 it is an estimate: the beta at which the ordered and disordered fixed
 * points of belief propagation, on a fixed random graph with those degrees, have the same free energy.
 */
export function pottsTransition(q: number, degrees: number | ArrayLike<number>, ...extra: []): number {
  checkArity(extra, 0);
  checkInteger("q", q, 2, 256);
  const sequence = Int32Array.from(
    parseArgument("degrees", degreesSchema, typeof degrees === "number" ? [degrees] : degrees),
  );
  const branching = branchingNumber(sequence);
  if (branching <= 1) return Infinity;
  // Here the disordered phase becomes unstable. For q = 2 that is the transition; for larger q the transition comes sooner.
  let beta = log1p(q / (branching - 1));
  if (q === 2) return beta;
  if (sequence.every((k) => k === sequence[0]))
    return log((q - 2) / expm1((1 - 2 / sequence[0]) * log(q - 1)));

  const pairing = buildSurrogateGraph(sequence);
  const odds = new Float64Array(pairing.mates.length).fill(MAX_ODDS);
  // Newton's method on the excess, with bisection wherever a step leaves the ordered phase.
  for (let low = 0, high = beta, step = Infinity; Math.abs(step) > 1e-4 * beta; beta += step) {
    propagateBeliefs(pairing, odds, q, exp(beta));
    const { excess, slope } = computeOrderedExcess(pairing, odds, q, exp(beta));
    const ordered = slope > 1e-4 * odds.length;
    if (ordered && excess > 0) high = beta;
    else low = beta;
    if (!ordered) odds.fill(MAX_ODDS);
    const next = beta - excess / slope;
    step = (ordered && next > low && next < high ? next : (low + high) / 2) - beta;
  }
  return beta;
}
