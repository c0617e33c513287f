// Use these, never Math.exp or Math.log, for any value that affects random draws: engines differ in the last bit.
export { exp, expm1, log, log1p } from "../../assembly/elementary.ts";
