// Local relaxation times at structures of high degree that are planted in one G(2000, 5/n).
import {
  edgeEnds,
  formatEstimate,
  hardcore,
  ising,
  matching,
  mixing,
  plantedHubs,
  siteName,
  toGraph,
  type Graph,
  type LocalTimes,
  type Model,
} from "spinlane";
import type { Chart, Experiment } from "./experiment.ts";

const VERTEX_COUNT = 2000;
const DEGREES = [5, 10, 20, 50, 100, 200, 400];

type Edge = [number, number];
type Row = LocalTimes & { label: string; degree: number };

interface Series {
  label: string;
  degrees?: number[];
  createModel(degree: number): Model;
}

const plantHubs = (degree: number, hubs = 1): Graph =>
  plantedHubs(VERTEX_COUNT, { meanDegree: 5, degree, hubs, seed: 1 });

/** The graph with one hub, vertex 0, and the edges that `listExtraEdges` gives from its neighbours. */
function extendHub(degree: number, listExtraEdges: (neighbours: number[]) => Edge[]): Graph {
  const graph = plantHubs(degree);
  const ends = edgeEnds(graph);
  const edges = Array.from({ length: graph.edgeCount }, (_, e): Edge => [ends[2 * e], ends[2 * e + 1]]);
  return toGraph([...edges, ...listExtraEdges([...graph.neighbours.subarray(0, degree)])]);
}

/** `twinCount` new vertices with the same neighbours as the hub. */
const plantTwins = (degree: number, twinCount: number): Graph =>
  extendHub(degree, (neighbours) =>
    neighbours.flatMap((v) => Array.from({ length: twinCount }, (_, twin): Edge => [VERTEX_COUNT + twin, v])),
  );

/** Pendant leaves on the hub's neighbours make each seldom occupied, so that the hub is often free. */
const plantShieldedHub = (degree: number, leafCount: number): Graph =>
  extendHub(degree, (neighbours) =>
    neighbours.flatMap((v, i) =>
      Array.from({ length: leafCount }, (_, leaf): Edge => [v, VERTEX_COUNT + i * leafCount + leaf]),
    ),
  );

function createHubExperiment(name: string, title: string, series: Series[]): Experiment<Row> {
  const points = series.flatMap(({ label, degrees = DEGREES, createModel }) =>
    degrees.map((degree) => ({
      name: `${label} degree=${degree}`,
      async measure(): Promise<Row> {
        const model = createModel(degree);
        const site = siteName(model, 0);
        const options = {
          seed: degree,
          workers: 1,
          blocks: 8,
          lowerOnly: true,
          maxSweeps: 2048,
          sites: [site],
        };
        return { label, degree, ...(await mixing(model, options)).local![0] };
      },
    })),
  );
  const createChart = (rows: Row[]): Chart => ({
    title,
    caption: "Bars: one standard error.",
    x: { label: "hub degree", log: true },
    y: { label: "local relaxation time, in sweeps", log: true },
    series: series.map(({ label }) => ({
      label,
      points: rows.flatMap(({ degree, relaxationTime: time, ...row }) =>
        row.label === label && time
          ? { x: degree, y: time.value, lower: time.value - time.error, upper: time.value + time.error }
          : [],
      ),
    })),
  });
  function createTable(rows: Row[]): string[][] {
    const degrees = [...new Set(rows.map(({ degree }) => degree))].sort((a, b) => a - b);
    const formatCell = (label: string, degree: number): string => {
      const row = rows.find((row) => row.label === label && row.degree === degree);
      return row ? (row.relaxationTime ? formatEstimate(row.relaxationTime) : "unresolved") : "";
    };
    return [
      ["Degree", ...degrees.map(String)],
      ...series.map(({ label }) => [label, ...degrees.map((degree) => formatCell(label, degree))]),
    ];
  }
  return { name, points, createChart, createTable };
}

export const singleHub = createHubExperiment("single-hub", "One hub in G(2000, 5/n)", [
  ...[0.5, 1.5].map((lambda) => ({
    label: `hard-core, λ = ${lambda}`,
    createModel: (degree: number) => hardcore(plantHubs(degree), { lambda }),
  })),
  { label: "matching, λ = 1", createModel: (degree) => matching(plantHubs(degree)) },
  {
    label: "Ising, β = 0.15",
    degrees: [5, 10, 20, 50, 100, 150, 200],
    createModel: (degree) => ising(plantHubs(degree), { beta: 0.15 }),
  },
]);

const FEW_DEGREES = [5, 20, 100, 400];

export const hubStructures = createHubExperiment("hub-structures", "Local structures in G(2000, 5/n)", [
  ...[0.5, 1.5].flatMap((lambda) => {
    const structures: Record<string, (degree: number) => Graph> = {
      "adjacent hubs": (degree) => plantHubs(degree, 2),
      "twin hubs": (degree) => plantTwins(degree, 1),
      // With this many leaves on each, about one of the hub's neighbours is occupied.
      "shielded hub": (degree) =>
        plantShieldedHub(degree, Math.max(0, Math.round(Math.log(degree / 4) / Math.log1p(lambda)))),
    };
    return Object.entries(structures).map(([structure, createGraph]) => ({
      label: `hard-core, λ = ${lambda}, ${structure}`,
      degrees: FEW_DEGREES,
      createModel: (degree: number) => hardcore(createGraph(degree), { lambda }),
    }));
  }),
  {
    label: "matching, adjacent hubs",
    degrees: FEW_DEGREES,
    createModel: (degree) => matching(plantHubs(degree, 2)),
  },
  {
    label: "matching, twin hubs",
    degrees: FEW_DEGREES,
    createModel: (degree) => matching(plantTwins(degree, 1)),
  },
]);

/** A control that the method sees slow hard-core structures: K(D, D), in which both sides keep their random edges. */
export const plantedBiclique = createHubExperiment("planted-biclique", "K(D, D) in G(2000, 5/n)", [
  {
    label: "hard-core, λ = 1.5",
    degrees: [2, 4, 8, 12, 16],
    createModel(degree) {
      const listBiclique = (): Edge[] =>
        Array.from({ length: degree * degree }, (_, i) => [Math.floor(i / degree), degree + (i % degree)]);
      return hardcore(extendHub(5, listBiclique), { lambda: 1.5 });
    },
  },
]);
