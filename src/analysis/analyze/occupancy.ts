// The quantities of Efthymiou and Feng, on a hard-core or matching model.
import { checkInteger } from "../../core/checks.ts";
import type { OccupancyModel } from "../../models/model.ts";
import { siteName } from "../../models/sites.ts";
import { computeMean } from "../../stats/moments.ts";
import { branchingValues } from "../branching.ts";
import { findFreeSites, type FreeSites } from "../conflicts.ts";
import { blockFactorisation, entropyTensorisation } from "../entropy.ts";
import { exactMixing } from "../exact-mixing.ts";
import { glauberMatrix, spectralGap } from "../glauber-matrix.ts";
import { estimateInfluence } from "../influence-estimate.ts";
import { influenceMatrix } from "../influence.ts";
import { type KnownFigures } from "../options.ts";
import { paperBounds } from "../paper-bounds.ts";
import { completeSpectralIndependence, marginalStability, spectralIndependence } from "../pinnings.ts";
import { blockComponents } from "../random-blocks.ts";
import { chi, criticalFugacity } from "../thresholds.ts";
import { walkTree } from "../walk-tree.ts";
import type { ReportBuilder } from "./report.ts";

/** Unless the user asks, nothing is sampled on a graph of more vertices and edges than this. */
export const MAX_SAMPLED_SIZE = 500_000;

async function addBranchingValues(
  { graph }: OccupancyModel,
  d: number,
  report: ReportBuilder,
): Promise<void> {
  const { values, exact, length } = await branchingValues(graph, d, report.runOptions);
  report.add("branching", exact ? "exact" : "lower bound", {
    max: values.reduce((a, b) => Math.max(a, b)),
    mean: computeMean(values),
  });
  report.add("branching", null, { d, length, ...(report.options.data && { values: Array.from(values) }) });
}

async function addWalkTree(model: OccupancyModel, report: ReportBuilder): Promise<void> {
  const { root, depth, data } = report.options;
  const buildTree = (): ReturnType<typeof walkTree> => walkTree(model, { root, depth });
  const tree =
    root === undefined && depth === undefined
      ? await report.computeOrSkip("walk tree", buildTree)
      : buildTree();
  if (!tree) return;
  const { nodes, influences, complete } = tree;
  report.add("walkTree", null, { root: siteName(model, nodes[0].site) });
  report.add("walkTree", complete ? "exact" : "lower bound", {
    size: nodes.length,
    pinnedLeaves: nodes.filter(({ pin }) => pin !== null).length,
  });
  report.add("walkTree", complete ? "exact" : "estimate", {
    marginal: nodes[0].marginal,
    totalInfluence: influences.reduce((sum, influence) => sum + Math.abs(influence), 0),
    treeInfluence: nodes.reduce((sum, { influence }) => sum + Math.abs(influence), -1),
  });
  if (data)
    report.add("walkTree", null, {
      nodes: nodes.map((node) => ({ ...node, site: siteName(model, node.site) })),
      influences: Array.from(influences),
    });
}

async function addInfluences(model: OccupancyModel, branching: number, report: ReportBuilder): Promise<void> {
  const { samples, data } = report.options;
  const exact = await report.computeOrSkip("influence matrix", () =>
    influenceMatrix(model, { ...report.runOptions, branching }),
  );
  if (exact) {
    const { sites, signed, ...norms } = exact;
    report.add("influence", "exact", norms);
    if (data)
      report.add("influence", null, {
        sites: sites.map((site) => siteName(model, site)),
        signed: signed.map((row) => Array.from(row)),
      });
    return;
  }
  const quantity = "signed largest eigenvalue of the influence matrix";
  if (samples === undefined && model.graph.vertexCount + model.graph.edgeCount > MAX_SAMPLED_SIZE)
    return report.skip(
      quantity,
      `past ${MAX_SAMPLED_SIZE} vertices and edges it is sampled only if a number of samples is given`,
    );
  const sampled = await report.computeOrSkip(quantity, () =>
    estimateInfluence(model, { ...report.runOptions, samples }),
  );
  if (!sampled) return;
  report.add("influence", "estimate", { signedLargestEigenvalue: sampled.value });
  report.add("influence", null, { error: sampled.error, samples: sampled.samples });
}

async function addPinningBounds(model: OccupancyModel, report: ReportBuilder): Promise<KnownFigures> {
  const independence = await report.computeOrSkip("spectral independence and marginal stability", () =>
    spectralIndependence(model, report.runOptions),
  );
  if (!independence) return {};
  const zeta = await marginalStability(model, report.runOptions);
  const { eta, xi } = await completeSpectralIndependence(model, {
    ...report.runOptions,
    xi: report.options.xi,
  });
  report.add("pinnings", "exact", {
    spectralIndependence: independence.eta,
    phi: independence.phi,
    marginalStability: zeta,
  });
  report.add("pinnings", "lower bound", { completeSpectralIndependence: eta });
  report.add("pinnings", null, { xi });
  return { eta: independence.eta, phi: independence.phi, marginalStability: zeta, xi };
}

async function addEntropyConstants(
  model: OccupancyModel,
  blockSize: number,
  report: ReportBuilder,
): Promise<void> {
  const tensorisation = await report.computeOrSkip("entropy constants", () =>
    entropyTensorisation(model, report.runOptions),
  );
  if (tensorisation === undefined) return;
  report.add("entropy", "lower bound", { tensorisation });
  const blocks = await report.computeOrSkip("block factorisation", () =>
    blockFactorisation(model, blockSize, report.runOptions),
  );
  if (blocks === undefined) return;
  report.add("entropy", "lower bound", { blockFactorisation: blocks });
  report.add("entropy", null, { blockSize });
}

async function addGlauberMatrix(model: OccupancyModel, report: ReportBuilder): Promise<KnownFigures> {
  const matrix = await report.computeOrSkip("transition matrix, spectral gap and mixing time", () =>
    glauberMatrix(model),
  );
  if (!matrix) return {};
  const { sites, states, moves, stationary, diagonal, logLeast } = matrix;
  const gap = await spectralGap(matrix, report.runOptions);
  report.add("glauber", "exact", { sites, states: states.length });
  report.add("glauber", gap.exact ? "exact" : "upper bound", { spectralGap: gap.value });
  const times = await report.computeOrSkip("exact mixing time", () => exactMixing(matrix, report.runOptions));
  if (times) report.add("glauber", "exact", times);
  if (report.options.data) {
    const named = states.map((state) => state.map((site) => siteName(model, site)));
    report.add("glauber", null, {
      matrix: { states: named, moves, stationary: Array.from(stationary), diagonal: Array.from(diagonal) },
    });
  }
  return { logLeast, spectralGap: gap.exact ? gap.value : undefined };
}

function addPaperBounds(model: OccupancyModel, known: KnownFigures, report: ReportBuilder): void {
  const { spectralGap, ...upper } = paperBounds(model, known);
  report.add("paperBounds", "upper bound", upper);
  if (spectralGap !== undefined) report.add("paperBounds", "lower bound", { spectralGap });
  if (report.sections.entropy && upper.blockFactorisation === undefined)
    report.skip(
      "the paper's bound on block factorisation",
      "with the independence that is proved here, Theorem 4.7 does not cover this block size",
    );
}

function addThreshold(free: FreeSites, d: number, report: ReportBuilder): void {
  report.add("threshold", "exact", { branching: d, chi: chi(d) });
  if (free.model.siteType === "edge") return report.skip("threshold", "matchings have none");
  const threshold = criticalFugacity(d);
  report.add("threshold", "exact", { criticalFugacity: threshold, ratio: free.maxFugacity / threshold });
}

export async function addOccupancySections(
  model: OccupancyModel,
  d: number,
  report: ReportBuilder,
): Promise<void> {
  const free = findFreeSites(model);
  addThreshold(free, d, report);
  if (free.count === 0) return report.skip("everything that depends on the model", "it has no free site");
  // An edge branches at both of its ends.
  const growth = Math.max(1, model.siteType === "edge" ? 2 * d : d);
  const blockSize = checkInteger(
    "blockSize",
    report.options.blockSize ?? Math.ceil(free.count / (2 * growth)),
    1,
    free.count,
  );
  await addWalkTree(model, report);
  await addBranchingValues(model, Math.max(1, d), report);
  const { mean, sizes, largest, ...settings } = await blockComponents(model, blockSize, report.runOptions);
  report.add("blocks", "estimate", { mean, sizes });
  report.add("blocks", "lower bound", { largest });
  report.add("blocks", null, settings);
  await addInfluences(model, d, report);
  const known = {
    blockSize,
    ...(await addPinningBounds(model, report)),
    ...(await addGlauberMatrix(model, report)),
  };
  await addEntropyConstants(model, blockSize, report);
  addPaperBounds(model, known, report);
}
