// The Ising model as a function of beta. The statistic is the energy, so a positive tilt lowers beta.
import { log } from "../../core/elementary.ts";
import { getBranchingNumber } from "../../graph/graph.ts";
import type { AnnealingPath, ModelDefinition } from "../definition.ts";
import type { IsingModel } from "./model.ts";
import { getSpinSystem, getTypicalField } from "./spin-system.ts";

export function tiltModel(model: IsingModel, tilt: number): IsingModel {
  return { ...model, beta: Math.max(0, model.beta - tilt) };
}

/**
 * The disordered phase is stable while beta times the leading eigenvalue of the non-backtracking operator is below 1.
 * That is about the branching number times the root mean square coupling for a ferromagnet, and less with frustration.
 */
export function getTemperingRange(model: IsingModel): ReturnType<ModelDefinition["getTemperingRange"]> {
  const { graph, couplings } = getSpinSystem(model);
  const meanSquare =
    couplings.reduce((sum, coupling) => sum + coupling * coupling, 0) / (couplings.length || 1);
  const easyBeta = Math.min(model.beta / 2, 1 / ((1 + getBranchingNumber(graph)) * Math.sqrt(meanSquare)));
  return { easyTilt: model.beta - easyBeta, getMaxStep: (tilt) => (model.beta - tilt) / 2 };
}

/** From independent uniform spins. The position is beta times the typical local field, and so has no unit. */
export function getAnnealingPaths(model: IsingModel): AnnealingPath[] {
  const system = getSpinSystem(model);
  const { constant, freeVertices } = system;
  const scale = getTypicalField(system);
  const initialLogZ = freeVertices.length * log(2);
  const path = { name: "beta 0", initialMean: constant, length: model.beta * scale };
  const getPoint = (position: number): ReturnType<AnnealingPath["getPoint"]> => ({
    tilt: model.beta - position / scale,
    gain: -1 / scale,
    origin: 0,
  });
  return [
    scale > 0
      ? { ...path, initialLogZ, initialSlope: -constant / scale, getPoint }
      : {
          ...path,
          initialLogZ: initialLogZ - model.beta * constant,
          initialSlope: 0,
          getPoint: () => ({ tilt: 0, gain: 0, origin: 0 }),
        },
  ];
}
