// The overlap Q = sum s_v s'_v / n of two independent replicas.
import { countBits } from "../../assembly/machine.portable.ts";
import { InputError } from "../core/errors.ts";
import { siteCount } from "../graph/sites.ts";
import { DRAW_GROUPS, getSpinOffset } from "../methods/draws.ts";
import type { Estimate } from "../methods/method.ts";
import type { Model } from "../models/model.ts";
import { getDefinition } from "../models/registry.ts";
import { Jackknife } from "../stats/jackknife.ts";
import { addInQuadrature } from "../stats/moments.ts";
import { boundRareEvents, type JoinedDraws, type Observable } from "./observable.ts";
import { estimateBinder } from "./order-parameter.ts";

export interface OverlapFields {
  /** <Q^2>. */
  overlap?: Estimate;
  /** 1 - <Q^4> / (3 <Q^2>^2). */
  overlapBinder?: Estimate;
}

/** Each row of an even group is paired with a row of the next group, so that the two share no chain and no ancestor. */
function estimateOverlap(draws: JoinedDraws): OverlapFields {
  const { rows, width, weights, layout, jackknife } = draws;
  const n = Math.max(1, layout.spinCount);
  const groupLength = jackknife.rowCount / DRAW_GROUPS;
  const getFirstRow = (pair: number): number => pair + groupLength * Math.floor(pair / groupLength);
  const overlaps = new Float64Array(jackknife.rowCount / 2).map((_, pair) => {
    const offset = getFirstRow(pair) * width;
    let differenceCount = 0;
    for (let word = offset + getSpinOffset(layout); word < offset + width; word++)
      differenceCount += countBits(rows[word] ^ rows[word + groupLength * width]);
    return 1 - (2 * differenceCount) / n;
  });
  const pairWeights = weights?.map((own) =>
    overlaps.map((_, pair) => own[getFirstRow(pair)] * own[getFirstRow(pair) + groupLength]),
  );
  const { second, binder } = estimateBinder(
    new Jackknife(overlaps.length, DRAW_GROUPS / 2, pairWeights),
    overlaps,
  );
  // An unobserved flip of one spin changes Q^2 by up to 4 / n, and a pair has two rows.
  const widen = ({ value, error }: Estimate): Estimate => ({
    value,
    error: addInQuadrature(error, 2 * boundRareEvents(draws, 4 / n, 1)),
  });
  return { overlap: widen(second), ...(binder && { overlapBinder: widen(binder) }) };
}

export function createOverlapObservable(model: Model): Observable {
  if (!getDefinition(model).getObservables(model).hasOverlap)
    throw new InputError(`overlap requires Ising spins, and the model is ${model.kind}`);
  return {
    errorFields: ["overlap", "overlapBinder"],
    sites: "all",
    rowWork: 30 + siteCount(model) / 32,
    estimateFields: estimateOverlap,
  };
}
