import type { BaseModel } from "../model.ts";

export const SPIN_TYPES = ["plus-minus", "01"] as const;
export type SpinType = (typeof SPIN_TYPES)[number];

/**
 * A configuration weighs exp(-beta E), with the energy E = offset - (sum over edges of J_uv s_u s_v + sum of h_v s_v).
 * State 1 is s = 1. State 0 is s = -1, or s = 0 with `spins` "01".
 */
export interface IsingModel extends BaseModel {
  readonly kind: "ising";
  readonly beta: number;
  /** J_e is `coupling` times `weights[e]`, or times 1 if `weights` is null. */
  readonly coupling: number;
  readonly weights: Float64Array | null;
  /** h_v is `fields[v]`, or `field` if `fields` is null. */
  readonly field: number;
  readonly fields: Float64Array | null;
  readonly spins: SpinType;
  readonly offset: number;
  /** Where `weights` came from, for reports. */
  readonly weightSource: string;
  /** If the user's fields left some vertices out: the value that they were given. */
  readonly defaultField?: number;
}

export const getCoupling = ({ coupling, weights }: IsingModel, edge: number): number =>
  weights ? coupling * weights[edge] : coupling;

export const getField = ({ field, fields }: IsingModel, vertex: number): number =>
  fields ? fields[vertex] : field;

/** The value of the spin in state 0. */
export const getLowSpin = ({ spins }: IsingModel): number => (spins === "01" ? 0 : -1);
