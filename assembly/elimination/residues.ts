// Z modulo a prime, for integer fugacities. There is no division, so a vertex keeps both weights of its subtree.
import { Floats } from "../machine";
import { Circuit } from "./circuit";
import { Forest, HARDCORE, MATCHING } from "./forest";
import { fillLeaves } from "./leaves";
import { reduceModulo } from "./modular";

/**
 * Solves the forest and fills the leaves, with every fugacity multiplied by `x`. Writes the residue of the components
 * that are trees to `totals[0]`. In `ratios` a vertex has its weight when empty, then when occupied.
 */
export function initialiseResidues(
  forest: Forest,
  vertexCount: i32,
  circuit: Circuit,
  tables: Floats,
  x: f64,
  prime: f64,
): void {
  const inverse = 1 / prime;
  const weights = forest.ratios;
  const links = forest.links;
  let product: f64 = 1;
  for (let v = 0; v < vertexCount; v++) {
    weights[3 * v] = 1;
    weights[3 * v + 1] = forest.kind == HARDCORE ? scaleFugacity(forest.fugacities[v], x, prime, inverse) : 0;
  }
  for (let link = 0; link < forest.size; link++) {
    const emptyWeight = weights[3 * links[3 * link]];
    const totalWeight = emptyWeight + weights[3 * links[3 * link] + 1];
    const parentOffset = 3 * links[3 * link + 1];
    if (parentOffset < 0) {
      product = reduceModulo(product * totalWeight, prime, inverse);
      continue;
    }
    let occupiedWeight = weights[parentOffset + 1] * emptyWeight;
    if (forest.kind == MATCHING) {
      const fugacity = scaleFugacity(forest.fugacities[links[3 * link + 2]], x, prime, inverse);
      occupiedWeight =
        weights[parentOffset + 1] * totalWeight +
        weights[parentOffset] * reduceModulo(fugacity * emptyWeight, prime, inverse);
    }
    weights[parentOffset] = reduceModulo(weights[parentOffset] * totalWeight, prime, inverse);
    weights[parentOffset + 1] = reduceModulo(occupiedWeight, prime, inverse);
  }
  forest.totals[0] = product;

  fillLeaves(circuit, forest, tables, 1, 0);
  for (let leaf = 0; leaf < circuit.leafCount; leaf++) {
    const tableOffset = circuit.tableOffsets[leaf];
    if (circuit.leaves[3 * leaf + 2] < 0) {
      tables[tableOffset] = weights[3 * circuit.leaves[3 * leaf]];
      tables[tableOffset + 1] = weights[3 * circuit.leaves[3 * leaf] + 1];
    } else if (forest.kind == MATCHING)
      tables[tableOffset + 3] = scaleFugacity(tables[tableOffset + 3], x, prime, inverse);
  }
}

function scaleFugacity(fugacity: f64, x: f64, prime: f64, inverse: f64): f64 {
  return reduceModulo(reduceModulo(fugacity, prime, inverse) * x, prime, inverse);
}
