// The tables that the steps start from. Hard-core and Potts edges all share the table at the start of memory.
import { Floats } from "../machine";
import { Circuit } from "./circuit";
import { Forest, HARDCORE, MATCHING, POTTS } from "./forest";

/** By `entrySize`, an entry is: 1, a weight; 2, a binary exponent and a mantissa; 4, also a mean and a variance. */
function writeEntry(tables: Floats, entrySize: i32, entry: i32, weight: f64, mean: f64, variance: f64): void {
  const offset = entrySize * entry;
  tables[offset] = 0;
  tables[entrySize == 1 ? offset : offset + 1] = weight;
  if (entrySize < 4) return;
  tables[offset + 2] = mean;
  tables[offset + 3] = variance;
}

/**
 * A vertex's table has the weights of its peeled trees with it empty and occupied. A Potts edge has weight 1 or
 * `bichromaticWeight`.
 */
export function fillLeaves(
  circuit: Circuit,
  forest: Forest,
  tables: Floats,
  entrySize: i32,
  bichromaticWeight: f64,
): void {
  const q = circuit.stateCount;
  if (circuit.kind == POTTS) {
    for (let entry = 0; entry < q * q; entry++) writeEntry(tables, entrySize, entry, bichromaticWeight, 0, 0);
    for (let colour = 0; colour < q; colour++) writeEntry(tables, entrySize, colour * (q + 1), 1, 1, 0);
    return;
  }
  for (let entry = 0; entry < 4 && circuit.kind == HARDCORE; entry++)
    writeEntry(tables, entrySize, entry, entry < 3 ? 1 : 0, 0, 0);
  for (let leaf = 0; leaf < circuit.leafCount; leaf++) {
    const tableOffset = circuit.tableOffsets[leaf];
    const edge = circuit.leaves[3 * leaf + 2];
    if (edge < 0) {
      const offset = 3 * circuit.leaves[3 * leaf];
      writeEntry(tables, entrySize, tableOffset, 1, 0, 0);
      writeEntry(
        tables,
        entrySize,
        tableOffset + 1,
        forest.ratios[offset],
        forest.ratios[offset + 1],
        forest.ratios[offset + 2],
      );
    } else if (circuit.kind == MATCHING) {
      for (let entry = 0; entry < 3; entry++)
        writeEntry(tables, entrySize, tableOffset + entry, entry == 0 ? 1 : 0, 0, 0);
      writeEntry(tables, entrySize, tableOffset + 3, forest.fugacities[edge], 1, 0);
    }
  }
}
