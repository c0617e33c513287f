// An unbiased estimate of the work of a search, from random descents (Knuth, "Estimating the efficiency of backtrack
// programs"). A descent includes each candidate with its empirical rate so far (a Polya urn), so that rates vary
// between descents: no fixed rate samples the typical sets both on lattices and at hubs.
import { exp, log } from "../elementary";
import { Ints, toInt } from "../machine";
import { nextUniform } from "../random";
import { deferIfInert, SubsetCounter, applyClosedForms } from "./count";
import { pushVertex, pushRoot, popVertex, takeCandidate, rewindSubsets } from "./search";

/** Above any budget, and far from overflow. */
const MAX_ESTIMATE: f64 = 1e100;

/** The estimate for one root. `wordWork` is the work of listing one vertex of one set, or 0 for counting. */
function estimateByDescent(counter: SubsetCounter, stream: Ints, wordWork: f64): f64 {
  const search = counter.search;
  let estimate: f64 = 0;
  let weight: f64 = 1;
  let includedCount: f64 = 0.5;
  let decidedCount: f64 = 1;
  let entered = true;
  while (weight < MAX_ESTIMATE) {
    const previousWork = search.work;
    if (entered && wordWork == 0) applyClosedForms(counter);
    if (entered && (search.remainingBudget == 0 || counter.upTo)) estimate += weight * wordWork * search.size;
    const vertex = takeCandidate(search);
    if (vertex >= 0) pushVertex(search, vertex);
    estimate += weight * (search.work - previousWork);
    if (vertex < 0) return estimate;
    entered = false;
    if (wordWork == 0 && deferIfInert(search)) continue;
    const probability = search.costs[vertex] > search.slack ? 1 : includedCount / decidedCount;
    entered = nextUniform(stream) < probability;
    weight /= entered ? probability : 1 - probability;
    decidedCount += 1;
    if (entered) includedCount += 1;
    else popVertex(search);
  }
  return MAX_ESTIMATE;
}

/** The mean of up to `maxDescentCount` estimates, or of as many as fit in `work`. It overwrites the counter's total. */
export function estimateSubsetWork(
  counter: SubsetCounter,
  stream: Ints,
  wordWork: f64,
  maxDescentCount: i32,
  work: f64,
): f64 {
  const search = counter.search;
  const rootCount: f64 = search.rootCount;
  const span = log(rootCount + 1);
  let sum: f64 = 0;
  let descentCount = 0;
  for (search.work = 0; descentCount < maxDescentCount && search.work < work; descentCount++) {
    // Half of the roots are drawn uniformly, and half on a log scale, because the first ones are the hubs.
    const u = nextUniform(stream);
    const rootIndex = Math.min(
      rootCount - 1,
      Math.floor(descentCount & 1 ? u * rootCount : Math.max(0, exp(u * span) - 1)),
    );
    const probability = 0.5 / rootCount + (0.5 * log((rootIndex + 2) / (rootIndex + 1))) / span;
    const previousWork = search.work;
    const entered = pushRoot(search, toInt(rootIndex));
    const rootWork = search.work - previousWork;
    sum += (rootWork + (entered ? estimateByDescent(counter, stream, wordWork) : 0)) / probability;
    rewindSubsets(search, 0, 1);
  }
  return sum / descentCount;
}
