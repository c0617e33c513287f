// The option `couplings`: a file's edge weights as an array by edge, for the Ising model.
import { InputError } from "../core/errors.ts";
import type { FileGraph, ReadOptions } from "./options.ts";
import { quote } from "./text/bytes.ts";
import { normaliseHeading } from "./text/header.ts";

const WEIGHT_HEADING = /^(edge)?(weights?|couplings?|j|jij|juv|w|value|strength|interaction|sign)$/;

const isWeightHeading = (heading: string): boolean => WEIGHT_HEADING.test(normaliseHeading(heading));

/** A weight that cannot be a coupling, by its index among the file's weights. */
export interface WeightFault {
  index: number;
  message: string;
  location?: string;
}

/** What `EdgeRecords` is told and reports, beyond the public options. */
export interface CouplingOptions extends ReadOptions {
  /** Whether `edgeWeights` was inferred, so that it may turn out to be an attribute of vertices only. */
  isWeightInferred?: boolean;
  /** The index of the weight whose location to record. Recording all of them would take longer than reading again. */
  locatedWeight?: number;
}

export type CheckedGraph = FileGraph & { weightFault?: WeightFault };

/** The column or attribute that is called a weight or a coupling, or else the first after the ends that has no heading. */
function inferWeightColumn(columns: string[]): string | undefined {
  const named = columns.filter(isWeightHeading);
  if (named.length < 2) return named[0] ?? columns.find((name) => /^\d+$/.test(name) && Number(name) > 2);
  const weight = named.find((name) => normaliseHeading(name) === "weight");
  if (weight) return weight;
  throw new InputError(
    `the couplings may be ${quote(named[0])} or ${quote(named[1])}: choose one with --weights-from`,
  );
}

/** Reads a file once to find its weights, and again to take them. `listGraphs` omits the graphs that are parsed lazily. */
export async function readCouplings<Result>(
  parse: (options: CouplingOptions) => Promise<Result>,
  listGraphs: (result: Result) => CheckedGraph[],
  options: CouplingOptions,
): Promise<Result> {
  let result = await parse(options);
  const inferred =
    options.edgeWeights === undefined &&
    inferWeightColumn([...new Set(listGraphs(result).flatMap(({ unusedColumns = [] }) => unusedColumns))]);
  if (inferred) {
    options = { ...options, edgeWeights: inferred, isWeightInferred: true };
    result = await parse(options);
  }
  const findFault = (): WeightFault | undefined =>
    listGraphs(result).find((graph) => graph.weightFault)?.weightFault;
  if (!findFault()) return result;
  result = await parse({ ...options, locatedWeight: findFault()!.index });
  const { location, message } = findFault()!;
  throw new InputError(`${location}: ${message}`);
}
