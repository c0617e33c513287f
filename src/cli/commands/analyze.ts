import type { Command } from "commander";
import { analyze, findVertex, InputError, type Analysis, type AnalyzeOptions } from "../../index.ts";
import {
  parseNumber,
  appendValue,
  addModelFlags,
  addRunFlags,
  type ModelFlags,
  type ModelName,
  type RunFlags,
} from "../flags.ts";
import { addGraphFlags, type GraphFlags } from "../input.ts";
import { formatEstimate, type Line } from "../print.ts";
import { createModelTask } from "../report.ts";
import { runCommand } from "../run.ts";

type Flags = RunFlags &
  GraphFlags &
  ModelFlags &
  Pick<AnalyzeOptions, "branching" | "depth" | "blockSize" | "xi" | "samples" | "data"> & {
    root?: string;
    set?: string[];
  };

const formatFigure = (x: number): string =>
  Number.isSafeInteger(x) ? String(x) : String(Number(x.toPrecision(5)));
const formatRange = ({ lower, upper }: { lower: number; upper: number }): string =>
  lower === upper ? formatFigure(lower) : `${formatFigure(lower)} to ${formatFigure(upper)}`;
const formatCondition = (holds: boolean | null): string =>
  holds === null ? "undecided" : holds ? "holds" : "fails";

/** The figures of the text report, by JSON path. The others appear only in the JSON. */
function listFigures(analysis: Analysis): [path: string, label: string, text: string | number | undefined][] {
  const {
    threshold,
    branching,
    walkTree,
    blocks,
    influence,
    pinnings,
    entropy,
    glauber,
    paperBounds: paper,
  } = analysis;
  const { expansion, degrees, treeExcess, polymer } = analysis;
  const eigenvalue = influence?.error
    ? formatEstimate({ value: influence.signedLargestEigenvalue, error: influence.error })
    : influence?.signedLargestEigenvalue;
  return [
    ["threshold.branching", "branching number d", threshold?.branching],
    ["threshold.criticalFugacity", "lambda_c(d)", threshold?.criticalFugacity],
    ["threshold.criticalBeta", "transition on a random graph", threshold?.criticalBeta],
    ["threshold.ratio", "parameter / threshold", threshold?.ratio],
    ["threshold.chi", "chi(d)", threshold?.chi],
    ["branching.max", "largest branching value", branching?.max],
    ["walkTree.size", "walk tree: nodes", walkTree?.size],
    ["walkTree.marginal", "  marginal of the root", walkTree?.marginal],
    ["walkTree.totalInfluence", "  total influence of the root", walkTree?.totalInfluence],
    [
      "blocks.mean",
      `component size in a block of ${blocks?.blockSize}`,
      blocks && formatEstimate(blocks.mean),
    ],
    ["influence.signedLargestEigenvalue", "influence: signed eigenvalue", eigenvalue],
    ["influence.spectralRadius", "  spectral radius", influence?.spectralRadius],
    ["influence.weightedNorm", "  degree-weighted norm", influence?.weightedNorm],
    ["pinnings.spectralIndependence", "spectral independence", pinnings?.spectralIndependence],
    [
      "pinnings.completeSpectralIndependence",
      `  under fields up to ${1 + (pinnings?.xi ?? 0)}`,
      pinnings?.completeSpectralIndependence,
    ],
    ["paperBounds.spectralIndependence", "paper's spectral independence", paper?.spectralIndependence],
    ["pinnings.marginalStability", "marginal stability", pinnings?.marginalStability],
    ["paperBounds.marginalStability", "paper's marginal stability", paper?.marginalStability],
    ["entropy.tensorisation", "entropy tensorisation", entropy?.tensorisation],
    ["paperBounds.tensorisationFromGap", "  paper's, from the gap", paper?.tensorisationFromGap],
    [
      "paperBounds.tensorisationFromIndependence",
      "  paper's, from independence",
      paper?.tensorisationFromIndependence,
    ],
    [
      "entropy.blockFactorisation",
      `factorisation in blocks of ${entropy?.blockSize}`,
      entropy?.blockFactorisation,
    ],
    ["paperBounds.blockFactorisation", "  paper's", paper?.blockFactorisation],
    ["glauber.states", "Glauber dynamics: states", glauber?.states],
    ["glauber.spectralGap", "  spectral gap", glauber?.spectralGap],
    ["paperBounds.spectralGap", "  paper's gap", paper?.spectralGap],
    ["glauber.mixingTime", "  mixing time in steps", glauber?.mixingTime],
    ["paperBounds.mixingTime", "  paper's mixing time", paper?.mixingTime],
    ["expansion.upper", "total-degree expansion", expansion?.upper],
    [
      "expansion.lower",
      "  spectral figure below it",
      analysis.status["expansion.lower"] === "exact" ? undefined : expansion?.lower,
    ],
    ["treeExcess.excess", `tree excess of ${treeExcess?.size} vertices`, treeExcess?.excess],
    [
      "degrees.minDegreeHolds",
      "degrees at least 3",
      degrees && `${formatCondition(degrees.minDegreeHolds)}: least ${degrees.minDegree}`,
    ],
    [
      "degrees.maxDegreeHolds",
      "degrees at most n^(1/50)",
      degrees &&
        `${formatCondition(degrees.maxDegreeHolds)}: ${degrees.maxDegree} against ${formatFigure(degrees.degreeCap)}`,
    ],
    ["degrees.meanSquare", "mean squared degree", degrees?.meanSquare],
    [
      "polymer.sampling",
      "polymer sampling condition",
      polymer &&
        `${formatCondition(polymer.sampling.holds)}: least beta ${formatRange(polymer.sampling.leastBeta)}`,
    ],
    [
      "polymer.mixing",
      "polymer mixing condition",
      polymer &&
        `${formatCondition(polymer.mixing.holds)}: least beta ${formatRange(polymer.mixing.leastBeta)}`,
    ],
  ];
}

function describeAnalysis(analysis: Analysis): Line[] {
  const figures = listFigures(analysis).flatMap(([path, label, text]): Line[] =>
    text === undefined
      ? []
      : [[label, `${typeof text === "number" ? formatFigure(text) : text} (${analysis.status[path]})`]],
  );
  const skipped = analysis.skipped.map(({ quantity, reason }): Line => ["skipped", `${quantity}: ${reason}`]);
  return [...figures, ...skipped, ["seed", analysis.seed], ["conclusion", analysis.conclusion]];
}

export default function (command: Command): void {
  addRunFlags(addGraphFlags(addModelFlags(command)))
    .description("the papers' quantities and conditions on this instance, as far as they are affordable")
    .option(
      "--branching <d>",
      "the d of lambda_c(d), chi(d) and the branching values (default: from the degrees)",
      parseNumber,
    )
    .option("--root <site>", "the root of the walk tree (default: the first free site)")
    .option("--depth <l>", "cut the walk tree at this depth", parseNumber)
    .option(
      "--block-size <l>",
      "sites in a random block (default: small enough that the block's components are small)",
      parseNumber,
    )
    .option("--xi <x>", "fields range up to 1 + xi (default: 1)", parseNumber)
    .option("--samples <n>", "samples for the influence estimate on a large graph", parseNumber)
    .option(
      "--set <u,v,...>",
      "the vertices whose tree excess to compute (default: all); repeatable",
      appendValue,
    )
    .option("--data", "with --json: add the walk tree, the matrices and the figures by site")
    .action((name: ModelName, source: string, flags: Flags) => {
      if (flags.method !== "auto")
        throw new InputError("analyze takes no --method: it reports the one that auto would take");
      if (flags.data && !flags.json) throw new InputError("--data needs --json");
      const task = createModelTask(name, flags, async (model, options) => {
        const { branching, root, depth, blockSize, xi, samples, data } = flags;
        // A name may hold a comma itself.
        const set = flags.set?.flatMap((text) =>
          findVertex(model.graph, text) >= 0 ? text : text.split(",").map((part) => part.trim()),
        );
        const result = await analyze(model, {
          ...options,
          branching,
          root,
          depth,
          blockSize,
          xi,
          samples,
          data,
          set,
        });
        return { fields: { root, depth, set, ...result }, lines: flags.json ? [] : describeAnalysis(result) };
      });
      return runCommand([source], flags, task);
    });
}
