// The stored form of a chain. It is plain JSON, with the configurations in the user's order of sites.
import { InputError } from "../core/errors.ts";
import { hashData } from "../core/hash.ts";
import { createArgumentError, formatValue, isRecord } from "../core/schema.ts";
import { unpackRow } from "../engine/chains/chains.ts";
import { siteCount } from "../graph/sites.ts";
import type { Model } from "../models/model.ts";
import { getDefinition, hasCapability, parseModel } from "../models/registry.ts";
import type { Runner } from "./chain-runner.ts";
import { getRowBytes, writeRows } from "./chain-spins.ts";

/** The options that a chain must share with the one that made a checkpoint. */
export interface ChainIdentity {
  chains: number;
  method: string;
  scan: string;
}

/** Everything that a chain needs to continue bit for bit. `JSON.stringify` and `structuredClone` preserve it. */
export interface ChainCheckpoint extends ChainIdentity {
  schema: 1;
  /** A hash of the graph, and of the fields of the model that a chain cannot change. */
  modelHash: string;
  /** The current control parameter, pins and fugacities. */
  options: Record<string, number | number[] | null>;
  /** The rows of `readSpins`, packed if a site has two states, in base 64. */
  spins: string;
  generators: number[];
  checksum: string;
}

const isPacked = (model: Model): boolean => getDefinition(model).getStateCount(model) === 2;

function listVariableFields(model: Model): string[] {
  const names = [getDefinition(model).controlParameter, "pins"];
  return hasCapability(model, "exclusion") ? [...names, "weights"] : names;
}

function hashModel(model: Model): string {
  const omitted = [...listVariableFields(model), "graph", "defaultWeight"];
  const fields = Object.entries(model).filter(([name]) => !omitted.includes(name));
  return hashData([model.graph.offsets, model.graph.neighbours, fields.sort(([a], [b]) => (a < b ? -1 : 1))]);
}

/** It does not depend on the order of keys, which some stores do not keep. */
function computeChecksum({ options, generators }: Partial<ChainCheckpoint>, rows: Uint8Array): string {
  const arrays = Object.keys(options ?? {})
    .sort()
    .map((name) => Float64Array.from([options![name] ?? []].flat(), (value) => value + 0));
  return hashData([arrays, generators, rows, [...rows.subarray(rows.length & ~3)]]);
}

export function createCheckpoint(model: Model, identity: ChainIdentity, runner: Runner): ChainCheckpoint {
  const rows = new Uint8Array(identity.chains * getRowBytes(siteCount(model), isPacked(model)));
  writeRows(runner, identity.chains, isPacked(model), rows);
  const entries = listVariableFields(model).map((name) => {
    const value = Reflect.get(model, name) as number | Iterable<number> | null;
    return [name, typeof value === "number" ? value : value && [...value]] as const;
  });
  const content = { options: Object.fromEntries(entries), generators: runner.exportGenerators() };
  return {
    schema: 1,
    ...identity,
    modelHash: hashModel(model),
    ...content,
    spins: rows.toBase64(),
    checksum: computeChecksum(content, rows),
  };
}

export interface ParsedCheckpoint {
  model: Model;
  getSpins(chain: number): Uint8Array;
  generators: number[];
}

function decodeRows(spins: string): Uint8Array {
  try {
    return Uint8Array.fromBase64(spins);
  } catch (cause) {
    throw new InputError("the checkpoint is corrupt: spins is not base 64", undefined, { cause });
  }
}

export function parseCheckpoint(model: Model, identity: ChainIdentity, input: unknown): ParsedCheckpoint {
  if (!isRecord(input) || input.schema !== 1)
    throw createArgumentError("checkpoint", "a result of exportState, with schema 1", input);
  for (const [name, value] of Object.entries(identity))
    if (input[name] !== value)
      throw new InputError(
        `the checkpoint has ${name} ${formatValue(input[name])}, but this chain has ${formatValue(value)}`,
      );
  if (input.modelHash !== hashModel(model))
    throw new InputError("the checkpoint is from another graph, or a model with other fixed parameters");
  const checkpoint = input as unknown as ChainCheckpoint;
  const data = decodeRows(checkpoint.spins);
  const [sites, packed] = [siteCount(model), isPacked(model)];
  const rows = { packed, sites, rowBytes: getRowBytes(sites, packed), data };
  if (
    data.length !== identity.chains * rows.rowBytes ||
    computeChecksum(checkpoint, data) !== checkpoint.checksum
  )
    throw new InputError("the checkpoint is corrupt: its content does not match its checksum");
  return {
    model: parseModel({ ...model, defaultWeight: undefined, ...checkpoint.options }),
    getSpins: (chain) => unpackRow(rows, chain),
    generators: checkpoint.generators,
  };
}
