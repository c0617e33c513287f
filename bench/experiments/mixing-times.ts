// Bounds on the mixing time against n, on one G(n, 5/n) for each n.
import { gnp, hardcore, matching, mixing, type MixingResult } from "spinlane";
import { formatNumber, formatExponential, type Chart, type Experiment } from "./experiment.ts";

const SIZES = [1e3, 3e3, 1e4, 3e4, 1e5, 3e5, 1e6, 1e7];

interface Series {
  lambda: number;
  /** The largest n for the lower bound, and for the upper one, which costs several times as much. */
  maxLowerSize: number;
  maxUpperSize: number;
}

type Row = MixingResult & { lambda: number; n: number };

/** The paper's bound on the mixing time is n exp(C * exponent(n)). */
interface PublishedBound {
  label: string;
  exponent(n: number): number;
}

function createMixingExperiment(
  name: string,
  title: string,
  define: typeof hardcore,
  series: Series[],
  paper: PublishedBound,
): Experiment<Row> {
  const points = SIZES.flatMap((n) =>
    series
      .filter(({ maxLowerSize }) => n <= maxLowerSize)
      .map(({ lambda, maxUpperSize }) => ({
        name: `n=${formatExponential(n)} lambda=${lambda}`,
        async measure(): Promise<Row> {
          const model = define(gnp(n, { meanDegree: 5, seed: 1 }), { lambda });
          // Always under 32 blocks, so that every upper bound comes from the same rule.
          return {
            n,
            lambda,
            ...(await mixing(model, { seed: 1, blocks: n <= 1e5 ? 8 : 4, lowerOnly: n > maxUpperSize })),
          };
        },
      })),
  );

  function createChart(rows: Row[]): Chart {
    const measured = series.flatMap(({ lambda }) =>
      (["upper", "lower"] as const).map((side) => ({
        label: `λ = ${lambda}, ${side} bound`,
        points: rows.flatMap((row) =>
          row.lambda === lambda && row.sweeps[side] ? { x: row.n, y: row.sweeps[side] } : [],
        ),
      })),
    );
    const { x: first, y: start } = measured[1].points[0];
    const createCurve = (label: string, y: (n: number) => number): Chart["series"][number] => ({
      label,
      reference: true,
      points: SIZES.map((x) => ({ x, y: y(x) })),
    });
    const constant = Math.log(start) / paper.exponent(first);
    return {
      title,
      caption: "Bounds hold together at 95%. Dashed curves are set to pass through the first lower bound.",
      x: { label: "vertices, n", log: true },
      y: { label: "mixing time in sweeps (steps / sites)", log: true },
      series: [
        ...measured.filter((entry) => entry.points.length > 0),
        createCurve("n log n", (n) => (start * Math.log(n)) / Math.log(first)),
        createCurve(`${paper.label}, C = ${constant.toFixed(2)}`, (n) =>
          Math.exp(constant * paper.exponent(n)),
        ),
      ],
    };
  }

  function createTable(rows: Row[]): string[][] {
    const formatCell = (n: number, lambda: number): string => {
      const { lower, upper } = rows.find((row) => row.n === n && row.lambda === lambda)?.sweeps ?? {};
      return lower === undefined
        ? ""
        : upper
          ? `${formatNumber(lower)} to ${formatNumber(upper)}`
          : `over ${formatNumber(lower)}`;
    };
    return [
      ["n", ...series.map(({ lambda }) => `λ = ${lambda}`)],
      ...SIZES.map((n) => [formatExponential(n), ...series.map(({ lambda }) => formatCell(n, lambda))]),
    ];
  }

  return { name, points, createChart, createTable };
}

const logLog = (n: number): number => Math.log(Math.log(n));

export const hardcoreMixing = createMixingExperiment(
  "hardcore-mixing",
  "Hard-core Glauber dynamics on G(n, 5/n), where λc = 0.763",
  hardcore,
  [
    { lambda: 0.5, maxLowerSize: 1e7, maxUpperSize: 3e5 },
    { lambda: 1, maxLowerSize: 1e7, maxUpperSize: 1e5 },
    { lambda: 3, maxLowerSize: 3e5, maxUpperSize: 0 },
  ],
  { label: "n^(1 + C/log log n)", exponent: (n) => Math.log(n) / logLog(n) },
);

export const matchingMixing = createMixingExperiment(
  "matching-mixing",
  "Monomer-dimer Glauber dynamics on G(n, 5/n)",
  matching,
  [
    { lambda: 0.15, maxLowerSize: 1e7, maxUpperSize: 1e5 },
    { lambda: 1, maxLowerSize: 1e6, maxUpperSize: 0 },
    { lambda: 10, maxLowerSize: 1e5, maxUpperSize: 0 },
  ],
  { label: "n^(1 + C √(log log n / log n))", exponent: (n) => Math.sqrt(Math.log(n) * logLog(n)) },
);
