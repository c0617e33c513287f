// The Potts polymer model of a small connected graph, exactly, by sums over its vertex sets. A set is a bit mask.
import { countBits, findLowestBit } from "../../assembly/machine.portable.ts";
import { exp } from "../core/elementary.ts";
import type { Graph } from "../graph/graph.ts";

export const MAX_TABULATED_VERTICES = 16;

export interface PolymerQuantities {
  /** The minimum theta in the polymer mixing condition. */
  theta: number;
  /** The largest total weight of the polymers on one edge. */
  edgeMass: number;
  /** The polymer partition function, and its part in which more than half of the vertices have the ground colour. */
  partition: number;
  majority: number;
}

export class PolymerTables {
  /** The connected sets of fewer than half of the vertices. */
  readonly sets: number[] = [];
  private readonly n: number;
  /** For each set: its edges, its total degree, itself with its neighbours, and the component of its lowest vertex. */
  private readonly internalEdges: Uint8Array;
  private readonly volumes: Uint8Array;
  private readonly closures: Int32Array;
  private readonly firstComponents: Int32Array;

  constructor({ vertexCount: n, offsets, neighbours }: Graph) {
    this.n = n;
    const rows = Array.from({ length: n }, (_, v) =>
      neighbours.subarray(offsets[v], offsets[v + 1]).reduce((row, u) => row | (1 << u), 0),
    );
    [this.internalEdges, this.volumes] = [new Uint8Array(1 << n), new Uint8Array(1 << n)];
    [this.closures, this.firstComponents] = [new Int32Array(1 << n), new Int32Array(1 << n)];
    for (let set = 1; set < 1 << n; set++) {
      const [v, rest] = [findLowestBit(set), set & (set - 1)];
      this.internalEdges[set] = this.internalEdges[rest] + countBits(rows[v] & rest);
      this.volumes[set] = this.volumes[rest] + countBits(rows[v]);
      this.closures[set] = this.closures[rest] | rows[v] | set;
      let component = 1 << v;
      while ((this.closures[component] & set) !== component) component = this.closures[component] & set;
      this.firstComponents[set] = component;
      if (component === set && this.isMinority(set)) this.sets.push(set);
    }
  }

  private isMinority(set: number): boolean {
    return 2 * countBits(set) < this.n;
  }

  /** For each small set, the total weight of its colourings with q - 1 colours, from its random-cluster expansion. */
  private computeWeights(q: number, beta: number): Float64Array {
    const { internalEdges, volumes } = this;
    const powers = Float64Array.from({ length: 256 }, (_, k) => exp(-beta * k));
    // connectionProbabilities[set] = P(the open edges inside the set connect it).
    const [connectionProbabilities, colourings] = [
      new Float64Array(1 << this.n),
      new Float64Array(1 << this.n),
    ];
    for (let set = 1; set < 1 << this.n; set++) {
      if (!this.isMinority(set)) continue;
      const others = set & (set - 1);
      let [splitProbability, sum] = [0, 0];
      for (let rest = others; rest > 0; rest = (rest - 1) & others) {
        const probability =
          connectionProbabilities[set ^ rest] *
          powers[internalEdges[set] - internalEdges[set ^ rest] - internalEdges[rest]];
        splitProbability += probability;
        sum += probability * colourings[rest];
      }
      connectionProbabilities[set] = 1 - splitProbability;
      colourings[set] = (q - 1) * (sum + connectionProbabilities[set]);
    }
    return colourings.map((sum, set) => sum * powers[volumes[set] - 2 * internalEdges[set]]);
  }

  computeQuantities(q: number, beta: number): PolymerQuantities {
    const { n, sets, internalEdges, volumes, closures, firstComponents } = this;
    const computeWeights = this.computeWeights(q, beta);
    const countEdges = (set: number): number => volumes[set] - internalEdges[set];
    const products = new Float64Array(1 << n);
    products[0] = 1;
    let [partition, majority] = [1, 1];
    for (let set = 1; set < 1 << n; set++) {
      partition += products[set] =
        computeWeights[firstComponents[set]] * products[set ^ firstComponents[set]];
      if (this.isMinority(set)) majority += products[set];
    }

    // Sums over the polymers that intersect a set, counting each at one common vertex to avoid subtraction.
    const createIntersectionSum = (getValue: (set: number) => number): ((set: number) => number) => {
      const sums = new Float64Array(1 << n);
      for (let v = 0; v < n; v++) {
        const avoiding = new Float64Array(1 << v);
        for (const set of sets) if ((set >> v) & 1) avoiding[~set & ((1 << v) - 1)] += getValue(set);
        for (let bit = 1; bit < 1 << v; bit *= 2) {
          for (let lower = 0; lower < 1 << v; lower++)
            if (lower & bit) avoiding[lower ^ bit] += avoiding[lower];
        }
        for (let lower = 0; lower < 1 << v; lower++) sums[lower | (1 << v)] = sums[lower] + avoiding[lower];
      }
      return (set) => sums[set];
    };
    const sumEdgeWeights = createIntersectionSum((set) => countEdges(set) * computeWeights[set]);
    const sumWeights = createIntersectionSum((set) => computeWeights[set]);
    const theta = sets.reduce(
      (max, set) => Math.max(max, sumEdgeWeights(closures[set]) / countEdges(set)),
      0,
    );
    let edgeMass = 0;
    for (let u = 0; u < n; u++) {
      for (let v = 0; v < u; v++)
        if ((closures[1 << u] >> v) & 1) edgeMass = Math.max(edgeMass, sumWeights((1 << u) | (1 << v)));
    }
    return { theta, edgeMass, partition, majority };
  }
}
