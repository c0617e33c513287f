import { RECORD_WORDS } from "../../../../assembly/ising/tables.ts";
import type { Arena, Floats, Ints, Kernels } from "../../arena.ts";
import type { RandomSource } from "../random-source.ts";
import type { FieldFunctions } from "./field-functions.ts";

/** The lane kernel for some field functions, with its tables at one beta. */
export class LaneHeatBath {
  private readonly handle: ReturnType<Kernels["createIsingLanes"]>;
  private readonly records: Ints;
  private readonly tables: Ints;
  private readonly subsetSums: Floats;
  private tableBeta = NaN;

  constructor(
    private readonly arena: Arena,
    private readonly functions: FieldFunctions,
    source: RandomSource,
    buffer: Ints,
  ) {
    this.records = arena.ints(functions.records);
    this.tables = arena.ints(functions.tableWords);
    this.subsetSums = arena.floats(16);
    this.handle = arena.kernels.createIsingLanes(
      source.handle,
      functions.offsets,
      functions.entries,
      functions.vertexRecords,
      this.records,
      functions.terms,
      this.tables,
      functions.noise,
      functions.scratch,
      buffer,
    );
  }

  /** With `isPaired`, the vertices at positions 2 i and 2 i + 1 of `order` take the same random numbers. */
  updateVertices(state: Ints, beta: number, order: Ints, from: number, to: number, isPaired = false): void {
    const { kernels } = this.arena;
    if (beta !== this.tableBeta) {
      const { records, terms } = this.functions;
      kernels.writeIsingTables(
        this.records,
        records.length / RECORD_WORDS,
        terms,
        beta,
        this.tables,
        this.subsetSums,
      );
      this.tableBeta = beta;
    }
    kernels.updateIsingLanes(this.handle, state, beta, order, from, to, Number(isPaired));
  }
}
