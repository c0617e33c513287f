// Effective samples of the Potts energy a second, for three dynamics, across the transition of a power-law graph.
import { cpus } from "node:os";
import {
  degreeSequence,
  estimate,
  NoAnswerError,
  potts,
  pottsTransition,
  powerLaw,
  type Estimate,
} from "spinlane";
import { formatNumber, formatExponential, type Experiment } from "./experiment.ts";

const Q = 3;
const BETAS = [0.2, 0.35, 0.45, 0.5, 0.55, 0.65, 0.8, 1, 1.3, 1.6, 2, 3];
const METHODS = { glauber: "Glauber", "swendsen-wang": "Swendsen-Wang", polymer: "polymer" };
const TIME_LIMIT = 3;

const graph = powerLaw(2000, { min: 3, exponent: 3.5, seed: 1 });

interface Row {
  method: string;
  beta: number;
  machine: string;
  seconds: number;
  mean?: Estimate;
  variance?: Estimate;
  /** Why there is no estimate. */
  refusal?: string;
}

async function measureSampler(method: string, beta: number): Promise<Row> {
  const options = { method, seed: 1, workers: 1, timeLimit: TIME_LIMIT };
  const startTime = performance.now();
  const outcome = await estimate(potts(graph, { q: Q, beta }), options).then(
    ({ mean, variance }) => ({ mean, variance }),
    (error: unknown) => {
      if (error instanceof NoAnswerError) return { refusal: error.message };
      throw error;
    },
  );
  const machine = `${cpus()[0].model}, Node ${process.versions.node}`;
  return { method, beta, machine, seconds: (performance.now() - startTime) / 1000, ...outcome };
}

/** Effective samples per second: variance / error^2 / seconds. */
const computeRate = ({ mean, variance, seconds }: Row): number | undefined =>
  mean && variance && variance.value / mean.error ** 2 / seconds;

export const pottsSamplers: Experiment<Row> = {
  name: "potts-samplers",
  points: Object.keys(METHODS).flatMap((method) =>
    BETAS.map((beta) => ({
      name: `${method} beta=${beta}`,
      measure: () => measureSampler(method, beta),
    })),
  ),
  createChart: (rows) => ({
    title: `Potts, q = ${Q}, on a power-law graph of ${graph.vertexCount} vertices`,
    caption: `One thread, checks included. A missing point is a refusal, or no answer in ${TIME_LIMIT} s.`,
    x: { label: "β", log: true },
    y: { label: "effective samples a second", log: true },
    series: Object.entries(METHODS).map(([method, label]) => ({
      label,
      points: rows.flatMap((row) =>
        row.method === method && row.mean ? { x: row.beta, y: computeRate(row)! } : [],
      ),
    })),
    marks: [{ x: pottsTransition(Q, degreeSequence(graph)), label: "transition (Bethe)" }],
  }),
  createTable(rows) {
    const formatCell = (beta: number, method: string): string => {
      const row = rows.find((entry) => entry.beta === beta && entry.method === method);
      if (!row) return "";
      return row.mean
        ? formatExponential(computeRate(row)!, 1)
        : row.seconds < TIME_LIMIT
          ? "refuses"
          : "out of time";
    };
    // The largest difference between two methods' means, in standard errors.
    const formatDisagreement = (beta: number): string => {
      const means = rows.flatMap((row) => (row.beta === beta && row.mean) || []);
      const zScores = means.flatMap((a) =>
        means.map((b) => (a.value - b.value) / Math.hypot(a.error, b.error)),
      );
      return means.length > 1 ? formatNumber(Math.round(10 * Math.max(...zScores)) / 10) : "";
    };
    return [
      ["β", ...Object.values(METHODS), "Disagreement"],
      ...BETAS.map((beta) => [
        String(beta),
        ...Object.keys(METHODS).map((method) => formatCell(beta, method)),
        formatDisagreement(beta),
      ]),
    ];
  },
};
