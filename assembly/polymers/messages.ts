// Sets the branching probabilities so that every polymer that is a tree is proposed at a rate equal to its weight. The
// Metropolis step makes the distribution exact for any messages; they affect only the mixing time.
import { log } from "../elementary";
import { Floats, Ints, toInt } from "../machine";
import { PROBABILITY_UNIT } from "./growth";

/** Messages are clamped here when the total weight of the trees diverges. The host rejects the resulting rates. */
const MAX_MESSAGE: f64 = 1e6;

/**
 * Updates the messages from vertices `from` up to `to - 1`, and returns the largest relative change. With
 * b = exp(-beta), the message at an entry of `neighbours` is the total weight of the subtrees rooted at that neighbour.
 * Without a tree the edge weighs b, and with one it weighs 1 for the same colour and b for each of the q - 2 others.
 */
export function passMessages(
  offsets: Ints,
  reverse: Ints,
  messages: Floats,
  q: i32,
  b: f64,
  from: i32,
  to: i32,
): f64 {
  let maxChange: f64 = 0;
  for (let v = from; v < to; v++) {
    const start = offsets[v];
    const end = offsets[v + 1];
    let weight = 1 + b * (q - 2);
    for (let i = start; i < end; i++) weight *= b + messages[i];
    for (let i = start; i < end; i++) {
      const message = Math.min(MAX_MESSAGE, weight / (b + messages[i]));
      maxChange = Math.max(maxChange, (message - messages[reverse[i]]) / (b + message));
      messages[reverse[i]] = message;
    }
  }
  return maxChange;
}

/**
 * Sets each edge's join probability, and each vertex's rate so that its singleton is proposed at a rate equal to its
 * weight.
 */
export function setGrowthRates(
  offsets: Ints,
  messages: Floats,
  b: f64,
  beta: f64,
  neighbours: Ints,
  links: Ints,
  logRates: Floats,
  from: i32,
  to: i32,
): void {
  for (let v = from; v < to; v++) {
    let logRate = -beta * (offsets[v + 1] - offsets[v]);
    let isolationProbability: f64 = 1;
    for (let i = offsets[v], end = offsets[v + 1]; i < end; i++) {
      links[2 * i] = neighbours[i];
      links[2 * i + 1] = toInt(
        Math.max(1, Math.min(2147483647.0, messages[i] / (b + messages[i]) / PROBABILITY_UNIT)),
      );
      isolationProbability *= 1 - PROBABILITY_UNIT * links[2 * i + 1];
      if (isolationProbability > 1e-200) continue;
      logRate -= log(isolationProbability);
      isolationProbability = 1;
    }
    logRates[v] = logRate - log(isolationProbability);
  }
}
