import type { Graph } from "./graph.ts";

/** The terms of an Ising energy that a file gave: E = offset - (sum of weights[e] s_u s_v + sum of fields[v] s_v). */
export interface Couplings {
  /** By edge index. Absent if the file has none. */
  readonly weights?: Float64Array;
  /** Where the weights are in the file, such as `column 3`. */
  readonly source?: string;
  /** The rest of a binary quadratic model, if the file is one. */
  readonly energy?: {
    readonly fields: Float64Array;
    readonly offset: number;
    readonly spins: "plus-minus" | "01";
  };
}

export interface CoupledGraph extends Graph {
  /** Present if the file was read with the option `couplings`, or is a binary quadratic model. */
  readonly couplings?: Couplings;
  /** The numeric columns or attributes of the file that were not used, if there are any. */
  readonly unusedColumns?: readonly string[];
}
