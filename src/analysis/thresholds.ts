// The hard-core uniqueness threshold, and the constants that go with it.
import { checkNumber } from "../core/checks.ts";
import { exp, log1p } from "../core/elementary.ts";
import { checkCallbackArity } from "../core/schema.ts";

/**
 * lambda_c(d) = d^d / (d - 1)^(d + 1), the uniqueness threshold of the hard-core model on a tree whose vertices have d
 * children. Pass d for G(n, d/n) and D - 1 for a D-regular graph. It is Infinity for d <= 1.
 */
export function criticalFugacity(branching: number, ...extra: []): number {
  checkCallbackArity(extra);
  const d = checkNumber("the branching number", branching, 0);
  return d <= 1 ? Infinity : exp(d * log1p(1 / (d - 1))) / (d - 1);
}

/**
 * chi(d) = 1 / (1 - (d - 1)/2 log(1 + 1/(d - 1))), the exponent in the degree-weighted norm of the influence matrix
 * (Sinclair, Srivastava, Štefankovič and Yin). It grows from 1 at d <= 1 toward 2.
 */
export function chi(branching: number, ...extra: []): number {
  checkCallbackArity(extra);
  const d = checkNumber("the branching number", branching, 0);
  return d <= 1 ? 1 : 1 / (1 - ((d - 1) / 2) * log1p(1 / (d - 1)));
}
