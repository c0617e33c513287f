// Loads draws into the kernels, up to 128 rows at a time, in the layout of assembly/chains/lane-pairs.ts.
import type { Arena, Ints } from "../engine/arena.ts";
import { LANES } from "../engine/chains/chains.ts";
import { DRAW_GROUPS, getPlaneWords, getSpinOffset } from "../methods/draws.ts";
import type { JoinedDraws } from "./observable.ts";

/** The work of loading one bit of one row. */
export const LOAD_WORK = 0.1;

export class LaneReader {
  /** The loaded spins. The lanes beyond the loaded rows have spin 0 at every site. */
  readonly vectors: Ints;
  readonly planeLength: number;
  private readonly rowWords: number;
  private readonly rows: Ints;
  private readonly scratch: [Ints, Ints, Ints];

  constructor(
    private readonly draws: JoinedDraws,
    private readonly arena: Arena,
  ) {
    this.planeLength = 32 * getPlaneWords(draws.layout);
    this.rowWords = 4 * Math.ceil((draws.width - getSpinOffset(draws.layout)) / 4);
    this.vectors = arena.ints(LANES * this.rowWords);
    this.rows = arena.ints(LANES * this.rowWords);
    this.scratch = [arena.ints(LANES), arena.ints(4 * LANES), arena.ints(LANES)];
  }

  /** The rows of a group, in batches of at most LANES. The rows of a batch have equal weights, so their sums suffice. */
  listBatches(group: number): number[][] {
    const { jackknife, weights } = this.draws;
    const length = jackknife.rowCount / DRAW_GROUPS;
    const rows = Array.from({ length }, (_, index) => group * length + index);
    const classes = weights
      ? Map.groupBy(rows, (row) => weights.map((own) => own[row]).join()).values()
      : [rows];
    return [...classes].flatMap((members) =>
      Array.from({ length: Math.ceil(members.length / LANES) }, (_, i) =>
        members.slice(LANES * i, LANES * (i + 1)),
      ),
    );
  }

  loadBatch(batch: readonly number[]): void {
    const { rows, width, layout } = this.draws;
    const view = this.rows.view.fill(0, batch.length * this.rowWords);
    batch.forEach((row, lane) =>
      view.set(rows.subarray(row * width + getSpinOffset(layout), (row + 1) * width), lane * this.rowWords),
    );
    this.arena.kernels.transposeRows(this.rows, this.rowWords / 4, this.vectors, ...this.scratch);
  }
}
