// The draws themselves, as numbers for other programs to analyse.
import { log } from "../core/elementary.ts";
import type { Job } from "../engine/job.ts";
import { DRAW_GROUPS, readStatistic } from "../methods/draws.ts";
import type { Trace } from "../formats/results/trace.ts";
import type { JoinedDraws, Observable } from "./observable.ts";

export interface TraceFields {
  trace?: Trace;
  /** The names of the trace's observables: `statistic` first, and `logWeight` last if the draws are weighted. */
  traceColumns?: string[];
}

export function createTraceObservable(others: readonly Observable[]): Observable {
  async function estimateFields(draws: JoinedDraws, job: Job): Promise<TraceFields> {
    const { rowCount } = draws.jackknife;
    const columns: [string, Float64Array][] = [
      ["statistic", new Float64Array(rowCount).map((_, row) => readStatistic(draws, row))],
    ];
    for (const observable of others) columns.push(...((await observable.listColumns?.(draws, job)) ?? []));
    if (draws.weights)
      columns.push(["logWeight", draws.weights[0].map((weight) => (weight > 0 ? log(weight) : -Infinity))]);
    const values = new Float64Array(rowCount * columns.length);
    columns.forEach(([, column], index) =>
      column.forEach((value, row) => (values[row * columns.length + index] = value)),
    );
    // Draws that are not from chains are listed by independent group.
    const { chainLength = rowCount / DRAW_GROUPS } = draws;
    return {
      trace: { shape: [rowCount / chainLength, chainLength, columns.length], values },
      traceColumns: columns.map(([name]) => name),
    };
  }
  return { errorFields: [], rowWork: 20, estimateFields };
}
