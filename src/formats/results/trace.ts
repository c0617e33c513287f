// The draws of a run, for NumPy, ArviZ, R and spreadsheets.
import * as v from "valibot";
import { checkChoice } from "../../core/checks.ts";
import {
  checkArity,
  createArgumentError,
  integerSchema,
  parseArgument,
  stringSchema,
} from "../../core/schema.ts";
import { ByteWriter } from "../text/byte-writer.ts";
import { formatCsvCell } from "./escape.ts";
import { encodeNpyHeader } from "./npy-header.ts";

const TRACE_FORMATS = ["csv", "npy"] as const;
export type TraceFormat = (typeof TRACE_FORMATS)[number];

export interface Trace {
  shape: [chains: number, draws: number, observables: number];
  /** In row-major order: the observable changes fastest. */
  values: Float64Array;
}

/** The format that the extension of a path names, before any `.gz`. */
export function getTraceFormat(path: string): TraceFormat {
  const extension = /\.(npy|csv)(\.gz)?$/i.exec(path)?.[1];
  if (!extension) throw createArgumentError("the trace file", "a path that ends in .npy or .csv", path);
  return extension.toLowerCase() as TraceFormat;
}

const resultSchema = v.pipe(
  v.object(
    {
      trace: v.object(
        {
          shape: v.strictTuple([integerSchema(1), integerSchema(1), integerSchema(1)], "three lengths"),
          values: v.instance(Float64Array, "a Float64Array"),
        },
        "an object { shape, values }",
      ),
      traceColumns: v.array(stringSchema, "a list of names"),
    },
    "a result of estimate with the option trace",
  ),
  v.check(
    ({ trace: { shape, values }, traceColumns }) =>
      shape[2] === traceColumns.length && shape[0] * shape[1] * shape[2] === values.length,
    "a result whose trace.shape agrees with trace.values and traceColumns",
  ),
);

/**
 * The bytes of a file of the trace of an estimate. `npy` is an array of float64 with the trace's shape. `csv` has the
 * columns `chain` and `draw`, which count from 0, and then `traceColumns`.
 */
export function* encodeTrace(
  format: TraceFormat,
  result: { trace?: Trace; traceColumns?: string[] },
  ...extra: []
): Generator<Uint8Array> {
  checkArity(extra, 0);
  const { trace, traceColumns } = parseArgument("result", resultSchema, result);
  const { shape, values } = trace;
  if (checkChoice("format", format, TRACE_FORMATS) === "npy") {
    yield encodeNpyHeader("<f8", shape);
    yield new Uint8Array(values.buffer, values.byteOffset, values.byteLength);
    return;
  }
  const [, drawCount, width] = shape;
  const writer = new ByteWriter();
  writer.writeText(`${["chain", "draw", ...traceColumns].map((name) => formatCsvCell(name)).join()}\n`);
  for (let row = 0; row * width < values.length; row++) {
    let line = `${Math.floor(row / drawCount)},${row % drawCount}`;
    for (let i = row * width; i < (row + 1) * width; i++) line += `,${values[i]}`;
    writer.writeText(`${line}\n`);
    if (writer.isFull) yield writer.takeChunk();
  }
  yield writer.takeChunk();
}
