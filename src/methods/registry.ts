import { cftp, spinCftp } from "./cftp.ts";
import { exact } from "./exact/index.ts";
import { permanent } from "./exact/permanent.ts";
import { annealingMethods } from "./mcmc/annealing/index.ts";
import { cliqueMethods } from "./mcmc/cliques.ts";
import { glauber, glauberOnFewChains } from "./mcmc/glauber.ts";
import { multicanonical } from "./mcmc/multicanonical/index.ts";
import { kempe } from "./mcmc/kempe.ts";
import { phaseMethods } from "./mcmc/phases/index.ts";
import { population } from "./mcmc/population/index.ts";
import { signedSwendsenWang, swendsenWang } from "./mcmc/swendsen-wang.ts";
import { tempering } from "./mcmc/tempering.ts";
import { wormMethods } from "./mcmc/worm.ts";
import type { Method } from "./method.ts";
import { polymer, polymerEnumerate } from "./polymer/index.ts";
import { weitz } from "./weitz/index.ts";

/** The order only breaks ties, and orders the lines of a refusal. */
export const METHODS: readonly Method[] = [
  exact,
  permanent,
  weitz,
  cftp,
  spinCftp,
  polymer,
  polymerEnumerate,
  glauber,
  glauberOnFewChains,
  swendsenWang,
  signedSwendsenWang,
  kempe,
  tempering,
  multicanonical,
  ...annealingMethods,
  ...phaseMethods,
  population,
  ...cliqueMethods,
  ...wormMethods,
];
