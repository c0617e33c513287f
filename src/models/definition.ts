// What the rest of the program may know about a type of model. See docs/architecture.md for how to add one.
import { integerSchema, numberSchema, type Schema } from "../core/schema.ts";
import type { Graph } from "../graph/graph.ts";
import type { SiteType } from "../graph/sites.ts";
import type { Subgraph } from "../graph/subgraph.ts";
import type { Factors, WeightDescription } from "./factors.ts";
import type { BaseModel, Model } from "./model.ts";

/** A numeric parameter: an option of the constructor, a field of the model, a flag, an axis of `scan` and a form field. */
export interface ParameterSpec {
  readonly name: string;
  /** A noun phrase, such as "inverse temperature". */
  readonly description: string;
  readonly symbol: string;
  readonly min: number;
  readonly max: number;
  readonly integer?: boolean;
  /** Absent if the parameter is required. */
  readonly default?: number;
}

export function parameterSchema({ integer, min, max }: ParameterSpec): Schema<number> {
  return (integer ? integerSchema : numberSchema)(min, max);
}

/** A model on a subset of another model's sites, independent of the other sites. */
export interface Part<M extends BaseModel = Model> {
  model: M;
  /** The index in the full model of each vertex and edge; null if the part is the full model. */
  vertices: Int32Array | null;
  edges: Int32Array | null;
}

/** A model with its determined sites removed. Z is exp(logWeight) times the Z of `free.model`. */
export interface Reduction<M extends BaseModel = Model> {
  /** An occupancy model has no pins here, and every fugacity is positive. A Potts model keeps its pins. */
  free: Part<M>;
  /** The sites pinned to 1. Every other site outside `free` is 0. */
  occupied: number[];
  logWeight: number;
}

/** The exclusion constraint of an OccupancyModel. */
export interface ExclusionRule {
  /** The feasible configurations, such as "independent sets". */
  readonly configurationName: string;
  /** The sites that cannot be occupied together with `site`, ascending. */
  listConflicts(graph: Graph, site: number): number[];
  /** A cover of the conflicts by cliques: entry i says that site `sites[i]` is in clique `cliques[i]`. */
  getCliqueCover(graph: Graph): { sites: Int32Array; cliques: Int32Array; cliqueCount: number };
}

/** A property that methods may require. The first two also promise the fields that their kernels read. */
export type Capability =
  /** The model has the fields of an OccupancyModel, and no two conflicting sites are occupied. */
  | "exclusion"
  /** The model has the fields of an OccupancyModel on the edges, and its configurations are matchings. */
  | "matching"
  /** Only the perfect matchings have weight. A method applies only if it sets `handlesPerfectMatchings`. */
  | "perfect-matching"
  /** The model has the fields of a PottsModel, with beta >= 0 and no weights, so it has a random-cluster representation. */
  | "ferromagnetic"
  /** The model has factors, and the log weight is the sum over edges of a coupling times [both ends have one state]. */
  | "potts-couplings"
  /** The model has the fields of an IsingModel: two states, with couplings of either sign and fields. */
  | "binary-spins"
  /** Every permutation of the states preserves the weights. */
  | "colour-symmetric";

/** What `estimate` reports, in addition to the mean and variance of the statistic. */
export interface Observables {
  /** Fields of the form `offset + factor * source`. */
  scaled: Record<string, { source: "mean" | "variance"; factor: number; offset?: number }>;
  /** The typical change in the statistic when one site changes. It scales the error bound for unobserved events. */
  jumpSize: number;
  /**
   * The magnetisation, from the number of sites in each state; or, for an occupancy model with `siteClasses` (0 or 1 by
   * site), from the number of occupied sites in each class. One site changes it by at most `step`.
   */
  orderParameter?: { compute(counts: Int32Array): number; step: number; siteClasses?: Uint8Array };
  /** What two-site correlations are of: the states 0 and 1 as themselves, as -1 and +1, or colours that agree or differ. */
  spinType?: "occupancy" | "sign" | "colour";
  /** Whether the overlap of two replicas is defined: the two states are the signs -1 and +1, whatever `spinType` is. */
  hasOverlap?: boolean;
  /** Whether exchanging the two states at every site preserves the weights. */
  isFlipSymmetric?: boolean;
  /** The field for P(site v has state s), at index `v * stateCount + s`. */
  stateMarginalsField?: string;
}

/** A model on an annealing path: d log Z / d position = gain * (E[statistic] - origin), in the model tilted by `tilt`. */
export interface PathPoint {
  tilt: number;
  gain: number;
  origin: number;
}

/** log Z = `initialLogZ` + the integral of d log Z / d position over the positions from 0 to `length`. */
export interface AnnealingPath {
  /** The model at position 0, such as "beta 0". */
  name: string;
  initialLogZ: number;
  /** d log Z / d position and E[statistic] at position 0, which are known exactly. */
  initialSlope: number;
  initialMean: number;
  length: number;
  /** Whether all of the weight at position 0 is in the ground states. */
  startsOrdered?: boolean;
  /** If present, the tilt and the statistic in the slope cover only the sites marked 1. */
  tiltedSites?: Uint8Array;
  getPoint(position: number): PathPoint;
}

/** The public description of a type of model. */
export interface ModelInfo {
  /** The model's `kind`, and the command's MODEL argument. */
  readonly name: string;
  /** The name for display. */
  readonly title: string;
  readonly siteType: SiteType;
  readonly marginalType: SiteType;
  /** What the statistic counts, such as "occupied vertices". */
  readonly statisticName: string;
  /** The event whose probability a marginal is, such as "a vertex is occupied". */
  readonly marginalEvent?: string;
  /** Whether the only marginals are those of `Observables.stateMarginalsField`. */
  readonly hasOnlyStateMarginals?: boolean;
  /** The chains other than Glauber dynamics that `createChain` and `createBoundingChain` run on it. */
  readonly extraChains?: readonly ("swendsen-wang" | "bounding")[];
  readonly parameters: readonly ParameterSpec[];
  /** Boolean options of the constructor, each also a flag. The model has the field only if the option is true. */
  readonly switches?: readonly { readonly name: string; readonly description: string }[];
  /** Options of the constructor that take one of some words, each also a flag. */
  readonly choices?: readonly {
    readonly name: string;
    readonly description: string;
    readonly values: readonly string[];
  }[];
  /** Whether it takes `fields` and `graphSeed`, and the terms of a file that is read with the option `couplings`. */
  readonly hasCouplings?: boolean;
  /** The name of the parameter that `Chain.setParameter` and the page's slider change. An integer one cannot change while a chain runs. */
  readonly controlParameter: string;
  /** What the option `weights` is indexed by; absent if the model takes none. */
  readonly weightType?: SiteType;
}

export interface ModelDefinition<M extends BaseModel = Model> extends ModelInfo {
  /** The `{ value, error }` fields that `estimate` adds to `mean`, `variance` and `density`. */
  readonly extraEstimates?: readonly string[];
  /** Present if and only if the model is an OccupancyModel. */
  readonly exclusion?: ExclusionRule;
  /**
   * Validates `options` and builds a model that shares no array with them. It must also accept a model's own fields
   * other than `kind`, `siteType`, `marginalType` and `graph`, after `toOptions`: that is how a copy is validated.
   */
  createModel(graph: Graph, options: unknown): M;
  /** For a model with derived fields: checks them against the other fields, and removes them. */
  toOptions?(fields: Record<string, unknown>): object;
  getCapabilities(model: M): Capability[];
  /** Required of a model with neither the `exclusion` nor the `ferromagnetic` capability. Its sites are vertices. */
  getFactors?(model: M): Factors;
  describeWeights?(model: M): WeightDescription;
  getObservables(model: M): Observables;
  computeStatistic(model: M, spins: Uint8Array): number;
  /** The model with every weight multiplied by exp(tilt * statistic). Tempering and annealing move along this family. */
  tiltModel(model: M, tilt: number, tiltedSites?: Uint8Array): M;
  /** A tilt, of either sign, at which Glauber dynamics mixes rapidly, and the maximum step of a tempering ladder from a given tilt. */
  getTemperingRange(model: M): { easyTilt: number; getMaxStep(tilt: number): number };
  /** Paths from models whose Z is known. The first starts from independent sites. */
  getAnnealingPaths(model: M): AnnealingPath[];
  /** A path that stays in the phase of a ground state, from a model in which that phase's Z is known. */
  getGroundStatePath?(model: M, groundState: Uint8Array): AnnealingPath;
  /** Z, if the model alone determines it as an integer. */
  countExactly?(model: M): bigint | undefined;
  /** Spins range from 0 to this count - 1. */
  getStateCount(model: M): number;
  /** Removes the sites that the pins determine. It returns undefined, or is absent, if the methods handle the pins. */
  applyPins?(model: M): Reduction<M> | undefined;
  /** The model's own arrays by vertex or by edge, other than `pins`, on a subgraph. */
  restrictArrays?(model: M, subgraph: Subgraph): Partial<M>;
}
