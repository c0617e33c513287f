// The configuration model with its loops and double edges switched away one by one, and a rare rejection at each step
// that keeps the result exactly uniform: McKay and Wormald, "Uniform generation of random regular graphs of moderate
// degree", with the incremental relaxation of Arman, Gao and Wormald, "Fast uniform generation of random graphs with
// given degree sequences".
//
// A pairing is uniform among the multigraphs with as many loops and double edges, and every switching out of these is
// equally likely. So a multigraph is reached in proportion to the switchings that lead to it. Each is a simple path of
// two edges, and then a second edge or path compatible with it. Accepting with probability (lower bound on the count) / (count),
// for the second element given the path and then for the path, makes all multigraphs equally likely again.
import { nextBelow, nextUniform, type Stream } from "../../core/random.ts";
import { sortRow } from "../build.ts";

/** The simple path a - centre - b. */
export type Path = [a: number, centre: number, b: number];

/** Sorted rows as in a Graph, in which a loop or a double edge shows as a repeat. */
export class Multigraph {
  readonly loops: number[] = [];
  readonly doubles: [number, number][] = [];
  /** Whether it has no triple edge and no double loop, which no switching here removes. */
  reparable = true;
  /** The stubs of a vertex that are in loops and double edges. */
  private readonly defectiveStubCounts = new Map<number, number>();

  constructor(
    readonly offsets: Int32Array,
    readonly rows: Int32Array,
    /** The sum of degree (degree - 1). */
    readonly stubPairs: number,
  ) {
    for (let u = 0; u < offsets.length - 1; u++) {
      sortRow(rows, offsets[u], offsets[u + 1]);
      for (let i = offsets[u] + 1; i < offsets[u + 1]; i++)
        if (rows[i] === rows[i - 1]) this.recordDefect(u, rows[i]);
    }
  }

  private recordDefect(u: number, v: number): void {
    if (this.countMultiplicity(u, v) > 2) this.reparable = false;
    if (u === v) this.loops.push(u);
    else if (u < v) this.doubles.push([u, v]);
    this.addDefectiveStubs(u, 2);
  }

  addDefectiveStubs(v: number, stubs: number): void {
    this.defectiveStubCounts.set(v, (this.defectiveStubCounts.get(v) ?? 0) + stubs);
  }

  getRow(v: number): Int32Array {
    return this.rows.subarray(this.offsets[v], this.offsets[v + 1]);
  }

  countMultiplicity(u: number, v: number): number {
    return this.getRow(u).filter((w) => w === v).length;
  }

  private listSimpleNeighbours(v: number): Int32Array {
    return this.getRow(v).filter((w, i, getRow) => w !== getRow[i - 1] && w !== getRow[i + 1]);
  }

  private getSimpleDegree(v: number): number {
    return this.offsets[v + 1] - this.offsets[v] - (this.defectiveStubCounts.get(v) ?? 0);
  }

  /** The ends of a uniformly random stub's edge, that stub's first. */
  drawEdge(stream: Stream): [number, number] {
    const stub = nextBelow(stream, this.rows.length);
    let [low, high] = [0, this.offsets.length - 1];
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if (this.offsets[middle] <= stub) low = middle;
      else high = middle;
    }
    return [low, this.rows[stub]];
  }

  /** Points one stub of u, which led to `from`, at `to`. */
  redirectStub(u: number, from: number, to: number): void {
    const getRow = this.getRow(u);
    getRow[getRow.indexOf(from)] = to;
    getRow.sort();
  }

  /** The ordered simple paths whose centre has no loop. */
  countPaths(): number {
    let paths = this.stubPairs;
    for (const v of this.defectiveStubCounts.keys()) {
      const all = this.getRow(v).length;
      const simple = this.loops.includes(v) ? 0 : this.getSimpleDegree(v);
      paths -= all * (all - 1) - simple * (simple - 1);
    }
    return paths;
  }

  /** For each vertex of the path, the vertices that a switching cannot join it to. */
  private listForbiddenVertices(path: Path): Set<number>[] {
    return path.map((v) => new Set([...path, ...this.getRow(v)]));
  }

  /** The ordered simple edges x - y off the path, with x not next to a and y not next to b. */
  countCompatibleEdges(path: Path): number {
    const [nearA, , nearB] = this.listForbiddenVertices(path);
    let edges = this.rows.length - 2 * this.loops.length - 4 * this.doubles.length;
    for (const x of nearA) edges -= this.listSimpleNeighbours(x).filter((y) => !nearB.has(y)).length;
    for (const y of nearB) edges -= this.getSimpleDegree(y);
    return edges;
  }

  /** With no loops left: the ordered simple paths off this one, with no vertex next to its counterpart. */
  countCompatiblePaths(path: Path): number {
    const [nearA, nearCentre, nearB] = this.listForbiddenVertices(path);
    let paths = this.countPaths();
    for (const c of nearCentre) paths -= this.getSimpleDegree(c) * (this.getSimpleDegree(c) - 1);
    const listCentres = (x: number): Int32Array =>
      this.listSimpleNeighbours(x).filter((c) => !nearCentre.has(c));
    // Inclusion-exclusion over the paths with a forbidden first end and those with a forbidden last end.
    const forbiddenFirstCounts = new Map<number, number>();
    for (const x of nearA) {
      for (const c of listCentres(x)) {
        paths -= this.getSimpleDegree(c) - 1;
        forbiddenFirstCounts.set(c, (forbiddenFirstCounts.get(c) ?? 0) + 1);
      }
    }
    for (const y of nearB)
      for (const c of listCentres(y))
        paths += 1 - this.getSimpleDegree(c) + (forbiddenFirstCounts.get(c) ?? 0) - +nearA.has(y);
    return paths;
  }

  /** Lower bounds on the three counts, which hold for all multigraphs with these degrees and as many defects. */
  computeLowerBounds(maxDegree: number): { paths: number; compatibleEdges: number; compatiblePaths: number } {
    const [loops, doubles] = [this.loops.length, this.doubles.length];
    const perCentre = maxDegree * (maxDegree - 1);
    const paths = this.stubPairs - loops * perCentre - 4 * doubles * (2 * maxDegree - 3);
    // A forbidden set has at most maxDegree + 2 vertices.
    const compatibleEdges = this.rows.length - 2 * loops - 4 * doubles - 2 * (maxDegree + 2) * maxDegree;
    return { paths, compatibleEdges, compatiblePaths: paths - 3 * (maxDegree + 2) * perCentre };
  }
}

function removeRandomItem<T>(stream: Stream, items: T[]): T {
  return items.splice(nextBelow(stream, items.length), 1)[0];
}

/**
 * Removes a loop (u = v) or a double edge u = v, and two random edges a - x and b - y. They are replaced by the path
 * a - u - b, and x - y for a loop or x - v - y for a double edge. Returns false to reject the attempt.
 */
function removeDefect(stream: Stream, graph: Multigraph, u: number, v: number, maxDegree: number): boolean {
  const [a, x] = graph.drawEdge(stream);
  const [b, y] = graph.drawEdge(stream);
  const isLoop = u === v;
  const [toX, toY] = isLoop ? [y, x] : [v, v];
  if (new Set([u, v, a, b, x, y]).size < (isLoop ? 5 : 6)) return false;
  if (graph.countMultiplicity(a, x) > 1 || graph.countMultiplicity(b, y) > 1) return false;
  if (
    [
      [u, a],
      [u, b],
      [x, toX],
      [y, toY],
    ].some(([from, to]) => graph.countMultiplicity(from, to) > 0)
  )
    return false;

  const moves = [
    [u, v, a],
    [u, v, b],
    [a, x, u],
    [b, y, u],
    [x, a, toX],
    [y, b, toY],
  ];
  if (!isLoop) moves.push([v, u, x], [v, u, y]);
  for (const [vertex, from, to] of moves) graph.redirectStub(vertex, from, to);
  for (const vertex of new Set([u, v])) graph.addDefectiveStubs(vertex, -2);

  const lowerBounds = graph.computeLowerBounds(maxDegree);
  const accepts = (bound: number, count: number): boolean => nextUniform(stream) * count < bound;
  const path: Path = [a, u, b];
  return (
    accepts(lowerBounds.paths, graph.countPaths()) &&
    (isLoop
      ? accepts(lowerBounds.compatibleEdges, graph.countCompatibleEdges(path))
      : accepts(lowerBounds.compatiblePaths, graph.countCompatiblePaths(path)))
  );
}

/** Makes a uniformly random pairing simple, in place. If it returns true, the graph is exactly uniform. */
export function repairPairing(stream: Stream, graph: Multigraph, maxDegree: number): boolean {
  if (!graph.reparable) return false;
  while (graph.loops.length > 0) {
    const u = removeRandomItem(stream, graph.loops);
    if (!removeDefect(stream, graph, u, u, maxDegree)) return false;
  }
  while (graph.doubles.length > 0) {
    const ends = removeRandomItem(stream, graph.doubles);
    if (!removeDefect(stream, graph, removeRandomItem(stream, ends), ends[0], maxDegree)) return false;
  }
  return true;
}
