// Heat-bath updates of Ising spins on 128 independent chains. A vertex has one vector, and chain k is bit k of it.
//
// A spin becomes 1 if a uniform number u is below 1 / (1 + exp(-2 beta field)). The field is a linear function of some
// bit planes: the neighbours' vectors, complemented where the coupling is negative, or, if the couplings at the vertex
// have one size, the binary digits of their sum.
// - With at most four planes, a table gives the first byte of the probability, and it is compared with that of u.
// - With more, the field is summed in 16 bits, four planes to a lookup, and compared with an interval around logit(u).
// A chain that this leaves undecided (a tie) takes more digits of u, and the probability in double precision.
//
// In the bounding chain the digits of u do not depend on the state, as coupling from the past requires.
import { fillRandom } from "../chains/random-bits";
import { RandomSource } from "../chains/random-source";
import { countBits, findLowestBit, Floats, Ints, toUnsigned } from "../machine";
import { mixBits, nextWord } from "../random";
import {
  addFieldTerms,
  addPartialCount,
  compareFields,
  compareThresholds,
  countEntries,
  gatherPlanes,
  transposePlanes,
} from "./planes";
import { INDICES, NOISE_CELLS, PARTIAL_COUNT, PLANES, readByte, TIES } from "./scratch";
import { computeLogistic, FIRST_TABLE, FIRST_TERM, getMargin, PLANE_COUNT, SHIFT } from "./tables";

/** A state of this many vectors has outgrown the L2 cache. */
const MIN_PREFETCHED_VERTICES: i32 = 32768;
const PREFETCH_ENTRIES: i32 = 192;

export class IsingLanes {
  /** Drawn in each call. The later digits of u are a hash of these, the position in the order and the chain. */
  firstKey: i32 = 0;
  secondKey: i32 = 0;

  constructor(
    public source: RandomSource,
    /** The entries (see planes.ts) of vertex v start at `offsets[v]`. */
    public offsets: Ints,
    public entries: Ints,
    /** By vertex: the index in `records` of its field function (see tables.ts). */
    public vertexRecords: Ints,
    public records: Ints,
    public terms: Floats,
    public tables: Ints,
    public noise: Ints,
    public scratch: Ints,
    /** 16 vectors, for the random bits of one update. */
    public random: Ints,
  ) {}
}

export function createIsingLanes(
  source: RandomSource,
  offsets: Ints,
  entries: Ints,
  vertexRecords: Ints,
  records: Ints,
  terms: Floats,
  tables: Ints,
  noise: Ints,
  scratch: Ints,
  random: Ints,
): IsingLanes {
  return new IsingLanes(
    source,
    offsets,
    entries,
    vertexRecords,
    records,
    terms,
    tables,
    noise,
    scratch,
    random,
  );
}

/** Loads a word of each entry's vector. An update is too long for the cache misses of several to overlap, but these do: at n = 1e6 a sweep takes under half the time. */
function prefetchEntries(state: Ints, entries: Ints, from: i32, to: i32): i32 {
  let bits = 0;
  for (let i = from; i < to; i++) bits |= state[entries[i] >> 2];
  return bits;
}

function hashPosition(lanes: IsingLanes, position: i32, lane: i32): i32 {
  return mixBits(mixBits(mixBits(lanes.firstKey ^ position) ^ lane) ^ lanes.secondKey);
}

/** The spin in double precision, if u lies in the given one of `cellCount` equal cells. */
function decideExactly(
  lanes: IsingLanes,
  record: i32,
  beta: f64,
  lane: i32,
  position: i32,
  cell: i32,
  cellCount: i32,
): i32 {
  const terms = lanes.terms;
  const scratch = lanes.scratch;
  const first = lanes.records[record + FIRST_TERM];
  let field = terms[first];
  for (let i = 0, count = lanes.records[record + PLANE_COUNT]; i < count; i++)
    field += terms[first + 1 + i] * (((scratch[PLANES + 4 * i + (lane >> 5)] >>> lane) & 1) as f64);
  const low = ((hashPosition(lanes, position, ~lane) >>> 12) as f64) + 0.5;
  const fraction =
    (toUnsigned(hashPosition(lanes, position, lane)) + low * (1 / 1048576.0)) * (1 / 4294967296.0);
  return fraction < computeLogistic(2 * beta * field) * cellCount - cell ? 1 : 0;
}

/** `isSecondTie` says that the spare byte was compared too, and was equal. */
function decideTie(
  lanes: IsingLanes,
  record: i32,
  beta: f64,
  position: i32,
  lane: i32,
  isSecondTie: bool,
): i32 {
  const index = 16 * (lane & 7) + (lane >> 3);
  if (lanes.records[record + PLANE_COUNT] > 4) {
    const cell = (lanes.random[index >> 1] >>> ((index << 4) + 2)) & (NOISE_CELLS - 1);
    return decideExactly(lanes, record, beta, lane, position, cell, NOISE_CELLS);
  }
  const entry = 4 * lanes.records[record + FIRST_TABLE] + readByte(lanes.scratch, 4 * INDICES + index);
  const firstByte = readByte(lanes.tables, entry) ^ 128;
  const secondByte = readByte(lanes.tables, entry + 16) ^ 128;
  if (isSecondTie)
    return decideExactly(lanes, record, beta, lane, position, 256 * firstByte + secondByte, 65536);
  const difference = (hashPosition(lanes, position, lane) >>> 24) - secondByte;
  return difference != 0
    ? difference >>> 31
    : decideExactly(lanes, record, beta, lane, position, firstByte, 256);
}

/**
 * Updates the vertices `order[from]` to `order[to - 1]`. With `pairMask` 1, each even position shares its random
 * numbers with the next one, as the two bounds of a vertex do; otherwise it is 0.
 */
export function updateIsingLanes(
  lanes: IsingLanes,
  state: Ints,
  beta: f64,
  order: Ints,
  from: i32,
  to: i32,
  pairMask: i32,
): void {
  const offsets = lanes.offsets;
  const entries = lanes.entries;
  const records = lanes.records;
  const tables = lanes.tables;
  const scratch = lanes.scratch;
  const random = lanes.random;
  const generators = lanes.source.generators;
  // Only a sweep of consecutive vertices reads consecutive entries.
  const isConsecutive = to - from >= MIN_PREFETCHED_VERTICES && order[to - 1] - order[from] == to - 1 - from;
  const entryCount = isConsecutive ? offsets[order[to - 1] + 1] : 0;
  let prefetchedEnd = isConsecutive ? 0 : 0x7fffffff;
  lanes.firstKey = nextWord(lanes.source.stream);
  lanes.secondKey = nextWord(lanes.source.stream);
  for (let i = from; i < to; i++) {
    const v = order[i];
    const record = lanes.vertexRecords[v];
    const planeCount = records[record + PLANE_COUNT];
    const table = records[record + FIRST_TABLE];

    const start = offsets[v];
    const end = offsets[v + 1];
    if (end > prefetchedEnd) {
      prefetchedEnd = end + PREFETCH_ENTRIES < entryCount ? end + PREFETCH_ENTRIES : entryCount;
      scratch[TIES] = prefetchEntries(state, entries, start, prefetchedEnd);
    }
    if (planeCount == end - start) gatherPlanes(state, entries, start, end, scratch);
    else if (planeCount <= 4) countEntries(state, entries, start, end, scratch, PLANES);
    else countManyEntries(state, entries, start, end, scratch, planeCount);
    // These are drawn while the neighbours are loading.
    if ((i & pairMask) == 0) fillRandom(generators, random, planeCount <= 4 ? 9 : 16);

    let tieBytes: i32;
    if (planeCount <= 4) {
      transposePlanes(scratch, PLANES, INDICES);
      tieBytes = compareThresholds(state, v, tables, table, random, pairMask - 1, scratch);
    } else {
      for (let plane = 0; plane < planeCount; plane += 4) {
        transposePlanes(scratch, PLANES + 4 * plane, INDICES);
        addFieldTerms(tables, table + 2 * plane, plane == 0, scratch);
      }
      const shift = records[record + SHIFT];
      tieBytes = compareFields(state, v, lanes.noise, shift, getMargin(planeCount), random, scratch);
    }

    for (; tieBytes != 0; tieBytes &= tieBytes - 1) {
      const byte = findLowestBit(tieBytes);
      let ties = readByte(scratch, 4 * TIES + byte);
      const isSecondTie = pairMask == 0 && (ties & (ties - 1)) == 0;
      for (; ties != 0; ties &= ties - 1) {
        const lane = 8 * byte + findLowestBit(ties);
        const spin = decideTie(lanes, record, beta, i >> pairMask, lane, isSecondTie);
        state[4 * v + (lane >> 5)] |= spin << lane;
      }
    }
  }
}

function countManyEntries(
  state: Ints,
  entries: Ints,
  from: i32,
  to: i32,
  scratch: Ints,
  planeCount: i32,
): void {
  for (let word = 0; word < 4 * planeCount; word++) scratch[PLANES + word] = 0;
  for (let start = from; start < to; start += 15) {
    countEntries(state, entries, start, start + 15 < to ? start + 15 : to, scratch, PARTIAL_COUNT);
    addPartialCount(scratch, planeCount);
  }
}

/** Complements the vertices `vertices[from]` to `vertices[to - 1]` in the chains of `mask`, which is one vector. */
export function flipVertices(state: Ints, vertices: Ints, from: i32, to: i32, mask: Ints): void {
  for (let i = from; i < to; i++) {
    const index = 4 * vertices[i];
    state[index] ^= mask[0];
    state[index + 1] ^= mask[1];
    state[index + 2] ^= mask[2];
    state[index + 3] ^= mask[3];
  }
}

/** The bits in which the first `count` vectors differ from the next `count`. It stops counting at `limit`. */
export function countDifferences(state: Ints, count: i32, limit: f64): f64 {
  let total: f64 = 0;
  for (let word = 0; word < 4 * count && total < limit; word++)
    total += countBits(state[word] ^ state[4 * count + word]);
  return total;
}
