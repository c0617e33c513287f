// Traverses a contraction tree and computes the variables of each table.
import { COUNT_SHIFT, IN_A, IN_B, IN_C, MAX_VARIABLES } from "../../../assembly/elimination/circuit.ts";
import { JOIN, type ContractionTree } from "./order.ts";
import type { CoreComponent } from "./core.ts";

/** Receives the nodes of the tree in postfix order. */
export interface TreeVisitor {
  /** The table of the edge at this position in the component, with the variable of its low digit. */
  visitEdge(position: number, low: number): void;
  /** The table of a variable's own weights. */
  visitVertex(variable: number): void;
  /** The product of the last two tables, over `width` variables with these keys and roles. */
  visitJoin(width: number, keys: Int32Array, roles: Int32Array): void;
}

// Scratch for one join. The traversal is synchronous, so it can be shared.
const joinedKeys = new Int32Array(2 * MAX_VARIABLES);
const joinedCounts = new Int32Array(2 * MAX_VARIABLES);
const roles = new Int32Array(2 * MAX_VARIABLES);

/**
 * Tables order their variables by `variableKeys`, a permutation. With `hasVertexTables`, each variable's own table is
 * multiplied into its first edge. Returns false if a step has MAX_VARIABLES variables or more.
 */
export function traverseTree(
  component: CoreComponent,
  tree: ContractionTree,
  variableKeys: number[],
  hasVertexTables: boolean,
  visitor: TreeVisitor,
): boolean {
  const { first, second } = component;
  const degrees = variableKeys.map(() => Number(hasVertexTables));
  const countBits = variableKeys.slice();
  variableKeys.forEach((key, variable) => (countBits[key] = component.stateCounts[variable] << COUNT_SHIFT));
  const isVertexTableUsed = variableKeys.map(() => !hasVertexTables);
  for (let e = 0; e < first.length; e++) {
    degrees[variableKeys[first[e]]]++;
    if (second[e] >= 0) degrees[variableKeys[second[e]]]++;
  }
  // A stack of tables: pairs of a key and how many of its factors the table has absorbed, and where each table starts.
  const stack: number[] = [];
  const frames: number[] = [];
  let top = 0;
  const push = (key: number, count: number): void => {
    stack[top++] = key;
    stack[top++] = count;
  };

  const join = (): number => {
    const middle = frames.pop()!;
    const bottom = frames[frames.length - 1];
    let width = 0;
    for (let a = bottom, b = middle; a < middle || b < top; width++) {
      const inA = a < middle && (b === top || stack[a] <= stack[b]);
      const inB = b < top && (a === middle || stack[b] <= stack[a]);
      const key = (joinedKeys[width] = inA ? stack[a] : stack[b]);
      joinedCounts[width] = (inA ? stack[(a += 2) - 1] : 0) + (inB ? stack[(b += 2) - 1] : 0);
      roles[width] =
        countBits[key] |
        (inA ? IN_A : 0) |
        (inB ? IN_B : 0) |
        (joinedCounts[width] < degrees[key] ? IN_C : 0);
    }
    top = bottom;
    for (let i = 0; i < width; i++) if (roles[i] & IN_C) push(joinedKeys[i], joinedCounts[i]);
    if (width < MAX_VARIABLES) visitor.visitJoin(width, joinedKeys, roles);
    return width;
  };

  const addVertexTable = (variable: number): void => {
    if (isVertexTableUsed[variable]) return;
    isVertexTableUsed[variable] = true;
    frames.push(top);
    push(variableKeys[variable], 1);
    visitor.visitVertex(variable);
    join();
  };

  for (const e of tree) {
    if (e === JOIN) {
      if (join() >= MAX_VARIABLES) return false;
      continue;
    }
    const swapped = second[e] >= 0 && variableKeys[second[e]] < variableKeys[first[e]];
    const low = swapped ? second[e] : first[e];
    const high = swapped ? first[e] : second[e];
    frames.push(top);
    push(variableKeys[low], 1);
    if (high >= 0) push(variableKeys[high], 1);
    visitor.visitEdge(e, low);
    addVertexTable(low);
    if (high >= 0) addVertexTable(high);
  }
  return true;
}
