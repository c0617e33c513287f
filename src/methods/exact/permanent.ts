// The perfect matchings of a small dense bipartite graph, as a permanent: see assembly/elimination/permanent.ts.
import { log } from "../../core/elementary.ts";
import { InputError, NoAnswerError } from "../../core/errors.ts";
import { runBlocks } from "../../engine/blocks.ts";
import type { Job } from "../../engine/job.ts";
import type { Program } from "../../engine/program.ts";
import { findSides } from "../../graph/bipartition.ts";
import { components } from "../../graph/components.ts";
import { edgeEnds } from "../../graph/graph.ts";
import { computeVertexScaling, scaleEdgeWeights } from "../../models/matching/scaling.ts";
import { getFugacity, type OccupancyModel } from "../../models/model.ts";
import type { Count, Method } from "../method.ts";
import { addResidues, listLargestPrimes, PRIME_BITS } from "./chinese-remainder.ts";

/** The vertices on each side. This many take about twenty minutes. */
const MAX_SIZE = 36;
const MAX_TABLE_ROWS = 7;
const FACTOR_WORK = 0.7;
/** A block has at most this many passes through the table. */
const BLOCK_PASSES = 2 ** 14;
/** The maximum ratio of the sum of the terms' absolute values to their sum. It leaves about 11 digits. */
const MAX_CANCELLATION = 1e4;

/** A count that can give Z as an integer, if the weights are integers. */
export interface PermanentCount extends Count {
  integerWork: number;
  computeInteger(): Promise<bigint>;
}

interface Spec {
  size: number;
  matrix: Float64Array;
  /** 0 for floating point. */
  prime: number;
}

const getTableRows = (size: number): number => Math.min(MAX_TABLE_ROWS, size - 1);
const getPassCount = (size: number): number => 2 ** (size - 1 - getTableRows(size));
const getWork = (size: number): number => 2e4 + FACTOR_WORK * size * 2 ** (size - 1);

/** Each block gives the sum of its terms, and of their absolute values. */
const glynnProgram: Program<Spec, Float64Array> = {
  name: "permanent",
  open({ size, matrix: entries, prime }, arena, job) {
    const { kernels } = arena;
    const tableRows = getTableRows(size);
    const [matrix, table] = [arena.floats(entries), arena.floats(size << tableRows)];
    const [sums, totals] = [arena.floats(size), arena.floats(2)];
    for (let signs = 0; signs < 1 << tableRows; signs++)
      kernels.sumSignedRows(matrix, size, 0, tableRows, signs, table, signs * size);
    // A residue has 22 bits, so a run of factors may have 30.
    const maxFactor = size * Math.max(1, ...entries);
    const runLength = prime ? Math.floor(30 / (32 - Math.clz32(maxFactor))) : size;
    return async (block) => {
      totals.view.fill(0);
      const passCount = Math.min(BLOCK_PASSES, getPassCount(size));
      await job.runSteps(passCount, size << tableRows, (count, done) => {
        const from = block * BLOCK_PASSES + done;
        kernels.addGlynnTerms(
          matrix,
          size,
          table,
          tableRows,
          from,
          from + count,
          prime,
          runLength,
          sums,
          totals,
        );
      });
      return totals.view.slice();
    };
  },
};

/** 2^(size - 1) times the permanent, and the sum of the absolute values of its terms. */
async function sumTerms(spec: Spec, job: Job): Promise<[number, number]> {
  const blocks = Math.ceil(getPassCount(spec.size) / BLOCK_PASSES);
  const workload = { blocks, work: getWork(spec.size) / blocks, bytes: 2 ** 16 };
  let [sum, absoluteSum, done] = [0, 0, 0];
  for await (const totals of runBlocks(job, glynnProgram, spec, workload)) {
    sum += totals[0];
    absoluteSum += totals[1];
    job.reportProgress({ phase: "the permanent", done: ++done, total: blocks });
  }
  return [sum, absoluteSum];
}

/** The biadjacency matrix of a component: the index of the edge at each entry, or -1. */
interface EdgeMatrix {
  size: number;
  edges: Int32Array;
}

function listMatrices({ graph }: OccupancyModel): EdgeMatrix[] {
  const { count, labels, vertices, starts } = components(graph);
  const sides = findSides(graph);
  if (!sides) throw new InputError("the graph is not bipartite", "SIZE_LIMIT");
  const indices = new Int32Array(graph.vertexCount);
  const matrices = Array.from({ length: count }, (_, c): EdgeMatrix => {
    const size = (starts[c + 1] - starts[c]) / 2;
    if (size > MAX_SIZE)
      throw new InputError(
        `a component has ${2 * size} vertices; the limit is ${2 * MAX_SIZE}`,
        "SIZE_LIMIT",
      );
    const sideCounts = [0, 0];
    for (const v of vertices.subarray(starts[c], starts[c + 1])) indices[v] = sideCounts[sides[v]]++;
    return { size, edges: new Int32Array(size * size).fill(-1) };
  });
  const ends = edgeEnds(graph);
  for (let e = 0; e < graph.edgeCount; e++) {
    const [u, v] = [ends[2 * e], ends[2 * e + 1]];
    const { size, edges } = matrices[labels[u]];
    edges[sides[u] ? indices[v] * size + indices[u] : indices[u] * size + indices[v]] = e;
  }
  return matrices;
}

/** The kernel needs three rows, so a smaller matrix gets a diagonal block of 1. */
function createSpec({ size, edges }: EdgeMatrix, getWeight: (edge: number) => number, prime = 0): Spec {
  const padded = Math.max(3, size);
  const matrix = new Float64Array(padded * padded);
  for (let i = size; i < padded; i++) matrix[i * (padded + 1)] = 1;
  edges.forEach(
    (edge, i) => edge >= 0 && (matrix[Math.floor(i / size) * padded + (i % size)] = getWeight(edge)),
  );
  return { size: padded, matrix, prime };
}

const countPrimes = (size: number, logPermanent: number): number =>
  Math.ceil((logPermanent / Math.LN2 + size + 3) / PRIME_BITS);

async function computeIntegerPermanent(
  model: OccupancyModel,
  matrix: EdgeMatrix,
  logPermanent: number,
  job: Job,
): Promise<bigint> {
  const known = { values: [0n], modulus: 1n };
  for (const prime of listLargestPrimes(countPrimes(matrix.size, logPermanent))) {
    const spec = createSpec(matrix, (edge) => getFugacity(model, edge) % prime, prime);
    addResidues(known, [(await sumTerms(spec, job))[0] % prime], prime);
  }
  return known.values[0] >> BigInt(Math.max(3, matrix.size) - 1);
}

export const permanent: Method = {
  name: "exact",
  variant: "permanent",
  requiredCapabilities: ["perfect-matching"],
  handlesPerfectMatchings: true,
  programs: [glynnProgram],
  premium: 8,
  exactTasks: ["count"],

  async count(fullModel, { budget }, job): Promise<PermanentCount> {
    const model = fullModel as OccupancyModel;
    const matrices = listMatrices(model);
    await budget.reserve({ work: matrices.reduce((work, { size }) => work + getWork(size), 0) });
    // In a doubly stochastic matrix every term is at most 1, and the permanent is at least n! / n^n (van der Waerden).
    const factors = computeVertexScaling(model);
    const weights = scaleEdgeWeights(model, factors);
    const logPermanents = matrices.map(() => 0);
    components(model.graph).labels.forEach((c, v) => (logPermanents[c] -= log(factors[v])));
    for (const [c, matrix] of matrices.entries()) {
      const spec = createSpec(matrix, (edge) => weights[edge]);
      const [sum, absoluteSum] = await sumTerms(spec, job);
      if (!(absoluteSum < MAX_CANCELLATION * sum))
        throw new NoAnswerError(
          `the terms of Glynn's formula cancel to less than 1 part in ${MAX_CANCELLATION}`,
        );
      logPermanents[c] += log(sum / 2 ** (spec.size - 1));
    }
    const value = logPermanents.reduce((a, b) => a + b);
    return {
      guarantee: "exact",
      details: { formula: "glynn" },
      logZ: { value, lower: value, upper: value },
      integerWork: matrices.reduce(
        (work, { size }, c) => work + 1.5 * getWork(size) * countPrimes(size, logPermanents[c]),
        0,
      ),
      async computeInteger() {
        let product = 1n;
        for (const [c, matrix] of matrices.entries())
          product *= await computeIntegerPermanent(model, matrix, logPermanents[c], job);
        return product;
      },
    };
  },
};
