// Chooses Algorithm 1's maximum length, and the largest r for which its probabilities sum to at most 1.
import { exp, log } from "../../core/elementary.ts";
import { NoAnswerError } from "../../core/errors.ts";
import { withArena } from "../../engine/backends.ts";
import { WORK_PER_SECOND, type Job } from "../../engine/job.ts";
import { degreeSequence, edgeEnds } from "../../graph/graph.ts";
import { removeNames, type PottsModel } from "../../models/model.ts";
import { getMaxPolymerSize } from "./chain.ts";
import { computeSingletonMass } from "./dynamics.ts";
import { EnumeratedChain, type EnumeratedSpec } from "./enumerated.ts";

const MAX_WORK = 20 * WORK_PER_SECOND;
/** Once the omitted mass is below `limit`, enumeration continues toward `target` only while it costs less than this. */
const MAX_OPTIONAL_WORK = WORK_PER_SECOND;
const MAX_TABLE_ENTRIES = 1e8;
/** exp(r * total degree) stays below exp of this, so a weight that has underflowed cannot matter. */
const MAX_EXPONENT = 600;
/** The tail, in bands, if the band masses do not decay, as when a few dense sets outweigh the trees. */
const MAX_TAIL_BANDS = 30;
/** Covers the rounding of the sums. */
const MAX_EDGE_MASS = 1 - 1e-9;

/** The weight of the polymers that contain each vertex, by total degree in multiples of `unit`. */
interface MassTable {
  table: Float64Array;
  levelCount: number;
  unit: number;
  work: number;
}

/** The target and limit for the weight of the polymers above the maximum length, and its part known from cuts. */
export interface Truncation {
  target: number;
  limit: number;
  getKnownTailMass(maxLength: number): number;
}

const gcd = (a: number, b: number): number => (b === 0 ? a : gcd(b, a % b));

function throwNoValidRate(reason: string): never {
  throw new NoAnswerError(`no r makes Algorithm 1 valid within the work limit: ${reason}`);
}

function buildMassTable(spec: EnumeratedSpec, unit: number, job: Job): Promise<MassTable> {
  return withArena(job.backend, async (arena) => {
    const levelCount = spec.maxLength / unit;
    const table = arena.floats(levelCount * spec.model.graph.vertexCount);
    const chain = new EnumeratedChain(spec, arena);
    await chain.tabulateMasses(table, unit, job);
    return { table: table.view.slice(), levelCount, unit, work: chain.work };
  });
}

function computeVertexMasses({ table, levelCount, unit }: MassTable, r: number): Float64Array {
  const factor = exp(r * unit);
  const masses = new Float64Array(table.length / levelCount);
  for (let v = 0; v < masses.length; v++) {
    for (let level = levelCount - 1; level >= 0; level--)
      masses[v] = (masses[v] + table[v * levelCount + level]) * factor;
  }
  return masses;
}

/** A polymer that contains both ends of an edge counts twice, so the test is conservative. */
function isValid({ graph }: PottsModel, masses: Float64Array): boolean {
  const ends = edgeEnds(graph);
  for (let i = 0; i < ends.length; i += 2)
    if (!(masses[ends[i]] + masses[ends[i + 1]] <= MAX_EDGE_MASS)) return false;
  return true;
}

/** The weight of the top `width` levels, and of the `width` below them. */
function sumTopBands({ table, levelCount }: MassTable, width: number): [number, number] {
  const bands: [number, number] = [0, 0];
  for (let row = levelCount; row <= table.length; row += levelCount) {
    for (let i = 0; i < 2 * width; i++) bands[i < width ? 0 : 1] += table[row - 1 - i];
  }
  return bands;
}

async function findMaxValidRate(model: PottsModel, massTable: MassTable, job: Job): Promise<number> {
  let [low, high] = [0, MAX_EXPONENT / (massTable.levelCount * massTable.unit)];
  for (; high - low > 0.01 / massTable.unit; await job.checkpoint()) {
    const middle = (low + high) / 2;
    if (isValid(model, computeVertexMasses(massTable, middle))) low = middle;
    else high = middle;
  }
  return low;
}

/**
 * Enumerates the polymers of a connected model up to ever larger total degrees, until those beyond are negligible.
 * Their weight, `tail`, is extrapolated from the last two bands; it is 0 once every polymer has been enumerated.
 */
export async function createEnumeratedSpec(
  model: PottsModel,
  { target, limit, getKnownTailMass }: Truncation,
  job: Job,
): Promise<{ spec: EnumeratedSpec; tail: number }> {
  const { vertexCount: n, edgeCount: m } = model.graph;
  const degrees = degreeSequence(model.graph).sort();
  const unit = degrees.reduce(gcd);
  const maxTotalDegree = degrees.subarray(n - getMaxPolymerSize(model)).reduce((a, b) => a + b);
  const width = Math.ceil((2 * m) / n / unit);
  let lastWork = 0;
  for (let maxLength = 2 * width * unit; ; maxLength += width * unit) {
    job.reportProgress({ phase: "enumerating polymers", done: maxLength });
    const spec: EnumeratedSpec = {
      kind: "enumerated",
      model: removeNames(model),
      r: 0,
      minLength: degrees[0],
      maxLength,
      masses: new Float64Array(0),
    };
    const massTable = await buildMassTable(spec, unit, job);
    if (!isValid(model, computeVertexMasses(massTable, 0)))
      throwNoValidRate(`the polymers on one edge have a total weight above 1 at length ${maxLength}`);
    const [topMass, previousMass] = sumTopBands(massTable, width);
    const decay = topMass === 0 ? 0 : topMass / previousMass;
    const tail =
      maxLength >= maxTotalDegree
        ? 0
        : computeSingletonMass(model, maxLength) +
          topMass * (decay < 1 ? Math.min(MAX_TAIL_BANDS, decay / (1 - decay)) : MAX_TAIL_BANDS);
    const omittedMass = tail + getKnownTailMass(maxLength);
    const growth = lastWork > 0 ? massTable.work / lastWork : 1;
    const fits = n * (maxLength / unit + width) <= MAX_TABLE_ENTRIES;
    if (
      maxLength >= maxTotalDegree ||
      omittedMass <= target ||
      (omittedMass <= limit && (!fits || massTable.work * growth > MAX_OPTIONAL_WORK))
    ) {
      const r = await findMaxValidRate(model, massTable, job);
      return { spec: { ...spec, r, masses: computeVertexMasses(massTable, r) }, tail };
    }
    // Growth slows as sets fill a small graph, so the extrapolation is used only above 1% of MAX_WORK.
    const requiredBands =
      tail > limit && massTable.work > MAX_WORK / 100
        ? decay < 1
          ? log(limit / tail) / log(decay)
          : Infinity
        : 1;
    const remainingBands = Math.min(
      Math.max(1, requiredBands),
      (maxTotalDegree - maxLength) / (width * unit),
    );
    if (!fits || massTable.work * exp(remainingBands * log(growth)) > MAX_WORK)
      throwNoValidRate(
        `polymers of total degree above ${maxLength} have weight ${omittedMass.toPrecision(2)} (limit ${limit.toPrecision(2)})`,
      );
    lastWork = massTable.work;
  }
}
