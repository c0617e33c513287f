import { InputError } from "../core/errors.ts";
import { glauber } from "../methods/mcmc/glauber.ts";
import type { Scan } from "../methods/method.ts";
import { METHODS } from "../methods/registry.ts";
import type { MethodOptions } from "./options.ts";

/** Checks the options against each other, since one that a method ignored would mislead. */
export function resolveMethod({ method = "auto", sweeps, scan = "sweep" }: MethodOptions): {
  method: string;
  sweeps?: number;
  scan: Scan;
} {
  const name = method === "auto" && (sweeps !== undefined || scan === "random") ? glauber.name : method;
  const withRunLength = METHODS.filter(({ hasRunLength }) => hasRunLength).map((other) => other.name);
  if (sweeps !== undefined && !withRunLength.includes(name))
    throw new InputError(`sweeps can be fixed for ${withRunLength.join(", ")}, not for ${name}`);
  if (scan === "random" && name !== glauber.name)
    throw new InputError(`a random scan is for ${glauber.name}, not for ${name}`);
  return { method: name, sweeps, scan };
}
