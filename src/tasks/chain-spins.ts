// The configurations that a user passes to a chain, and reads from it.
import { InputError } from "../core/errors.ts";
import { createArgumentError, findInvalidIndex, integerSchema, type NumberArray } from "../core/schema.ts";
import { siteCount } from "../graph/sites.ts";
import { sumTables } from "../models/factors.ts";
import { FREE, type Model } from "../models/model.ts";
import { getDefinition, getFactors, hasCapability } from "../models/registry.ts";
import { quoteSite, siteName } from "../models/sites.ts";
import type { Runner } from "./chain-runner.ts";

export const getRowBytes = (sites: number, packed: boolean): number =>
  packed ? 4 * Math.ceil(sites / 32) : sites;

/** Writes a row for each chain. A packed row has site i in bit `i & 7` of byte `i >> 3`. */
export function writeRows(runner: Runner, chainCount: number, packed: boolean, output: Uint8Array): void {
  if (packed && runner.writeBitRows) return runner.writeBitRows(output);
  const rowBytes = output.length / chainCount;
  if (packed) output.fill(0);
  for (let chain = 0, offset = 0; chain < chainCount; chain++, offset += rowBytes) {
    const spins = runner.getSpins(chain);
    if (!packed) output.set(spins, offset);
    else for (let i = 0; i < spins.length; i++) output[offset + (i >> 3)] |= spins[i] << (i & 7);
  }
}

/** Returns a function that says why a configuration has weight 0, or returns undefined. Pins are not checked. */
export function createFeasibilityCheck(model: Model): (spins: Uint8Array) => string | undefined {
  const definition = getDefinition(model);
  const quote = (site: number): string => quoteSite(siteName(model, site));
  if (hasCapability(model, "exclusion")) {
    const { sites, cliques, cliqueCount } = definition.exclusion!.getCliqueCover(model.graph);
    const occupants = new Int32Array(cliqueCount);
    return (spins) => {
      const forbidden = model.weights?.findIndex((weight, site) => weight === 0 && spins[site] > 0) ?? -1;
      if (forbidden >= 0) return `${quote(forbidden)} is 1, but its fugacity is 0`;
      occupants.fill(-1);
      for (let i = 0; i < sites.length; i++) {
        if (!spins[sites[i]]) continue;
        if (occupants[cliques[i]] >= 0)
          return `${quote(occupants[cliques[i]])} and ${quote(sites[i])} cannot both be 1`;
        occupants[cliques[i]] = sites[i];
      }
      return undefined;
    };
  }
  const factors = definition.getFactors && getFactors(model);
  return (spins) => {
    if (!factors) return undefined;
    const site = spins.findIndex((spin, v) => spin >= factors.stateCounts[v]);
    if (site >= 0) return `${quote(site)} is ${spins[site]}, but has ${factors.stateCounts[site]} states`;
    return sumTables(model.graph, factors, factors.logWeights, spins) > -Infinity
      ? undefined
      : "the weight is 0";
  };
}

/** Validates one configuration for all chains, or one for each, and returns it as `Runner.setSpins` takes it. */
export function parseSpins(
  model: Model,
  chainCount: number,
  input: NumberArray,
): Parameters<Runner["setSpins"]>[0] {
  const sites = siteCount(model);
  if (input.length !== sites && input.length !== sites * chainCount)
    throw new InputError(
      `spins must have a value for each of the ${sites} sites${chainCount > 1 ? `, or ${sites * chainCount} for all chains` : ""}, got ${input.length}`,
    );
  const maxSpin = getDefinition(model).getStateCount(model) - 1;
  const invalid = findInvalidIndex(input, integerSchema(0, maxSpin));
  if (invalid >= 0)
    throw createArgumentError(`spins[${invalid}]`, `an integer from 0 to ${maxSpin}`, input[invalid]);
  const rows = new Uint8Array(input);
  const getRow = (chain: number): Uint8Array => rows.subarray(chain * sites, (chain + 1) * sites);
  const findViolation = createFeasibilityCheck(model);
  for (let chain = 0; chain * sites < rows.length; chain++) {
    const spins = getRow(chain);
    const site = model.pins?.findIndex((pin, index) => pin !== FREE && pin !== spins[index]) ?? -1;
    const violation =
      site < 0
        ? findViolation(spins)
        : `${quoteSite(siteName(model, site))} is ${spins[site]}, but is pinned to ${model.pins![site]}`;
    if (violation)
      throw new InputError(
        `in spins${rows.length > sites ? ` of chain ${chain}` : ""}, ${violation}`,
        "INFEASIBLE",
      );
  }
  return rows.length === sites ? rows : getRow;
}
