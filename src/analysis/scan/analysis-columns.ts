// The CSV columns of `scan analyze`: the numbers of each section, and whether each is exact, a bound or an estimate.
import type { Sections } from "../analyze/report.ts";

type Fields = { [Name in keyof Sections]?: string };

const COMMON_FIELDS: Fields = {
  threshold: "branching ratio",
  degrees: "minDegree maxDegree degreeCap meanSquare minDegreeHolds maxDegreeHolds",
  treeExcess: "size totalDegree innerEdges excess",
  expansion: "lower upper witnessSize witnessExcess",
  auto: "method guarantee",
};

const OCCUPANCY_FIELDS: Fields = {
  pinnings: "spectralIndependence completeSpectralIndependence marginalStability phi xi",
  influence: "signedLargestEigenvalue spectralRadius maxRowSum weightedNorm error samples",
  branching: "max mean d length",
  threshold: "criticalFugacity chi",
  walkTree: "root size pinnedLeaves marginal totalInfluence treeInfluence",
  blocks: "mean.value mean.error largest blockSize draws",
  glauber: "sites states spectralGap mixingTime mixingTimeFromEmpty",
  entropy: "tensorisation blockFactorisation blockSize",
  paperBounds:
    "marginalStability tensorisationCrude tensorisationFromIndependence tensorisationFromGap blockFactorisation mixingTime spectralGap",
};

const POLYMER_FIELDS: Fields = {
  threshold: "criticalBeta",
  polymer:
    "sampling.holds sampling.leastBeta.lower sampling.leastBeta.upper sampling.requiredTau sampling.tau.lower sampling.tau.upper " +
    "mixing.holds mixing.leastBeta.lower mixing.leastBeta.upper mixing.theta.lower mixing.theta.upper edgeMass.value edgeMass.leastBeta",
};

export function listAnalysisColumns(isOccupancy: boolean): string[] {
  const columns = [isOccupancy ? OCCUPANCY_FIELDS : POLYMER_FIELDS, COMMON_FIELDS]
    .flatMap((sections) => Object.entries(sections))
    .flatMap(([section, fields]) => fields.split(" ").map((field) => `${section}.${field}`));
  return [
    ...columns,
    "conclusion",
    "skipped",
    ...columns.map((column) => `status.${column.split(".", 2).join(".")}`),
  ];
}
