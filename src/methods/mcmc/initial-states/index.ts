import { createStream, deriveSeed } from "../../../core/random.ts";
import { estimateSweepWork } from "../../../engine/chains/create.ts";
import type { Job } from "../../../engine/job.ts";
import type { Model } from "../../../models/model.ts";
import { hasCapability } from "../../../models/registry.ts";
import { searchExclusionStates } from "./exclusion.ts";
import { searchFactorStates } from "./factors.ts";
import { searchFerromagneticStates } from "./ferromagnetic.ts";
import { searchPerfectMatchings } from "./perfect-matchings.ts";
import { Search, type InitialStates } from "./search.ts";
import { searchSpinStates } from "./spins.ts";

/** A search may take this work, plus this many sweeps of the chains: about a tenth of the shortest checked run. */
const BASE_WORK = 1e7;
const SEARCH_SWEEPS = 12;

const resultsByJob = new WeakMap<Job, WeakMap<Model, InitialStates>>();

/** Searches a reduced model for its heavy phases. The methods of one job share the result. */
export async function findInitialStates(model: Model, job: Job): Promise<InitialStates> {
  const results = resultsByJob.getOrInsert(job, new WeakMap());
  if (!results.has(model)) {
    const stream = createStream(deriveSeed(job.seed, "initial states"));
    const search = new Search(stream, BASE_WORK + SEARCH_SWEEPS * estimateSweepWork(model), job);
    if (hasCapability(model, "exclusion")) results.set(model, await searchExclusionStates(model, search));
    else if (hasCapability(model, "perfect-matching"))
      results.set(model, await searchPerfectMatchings(model, search));
    else if (hasCapability(model, "binary-spins")) results.set(model, await searchSpinStates(model, search));
    else if (hasCapability(model, "ferromagnetic"))
      results.set(model, await searchFerromagneticStates(model, search));
    else results.set(model, await searchFactorStates(model, search));
  }
  return results.get(model)!;
}
