// Compiles schedules to the flat arrays of assembly/elimination/circuit.ts.
import { COUNT_SHIFT, IN_C } from "../../../assembly/elimination/circuit.ts";
import type { Model } from "../../models/model.ts";
import { usesFactors } from "../../models/registry.ts";
import { getStateCount, hasVertexTables } from "./cost.ts";
import type { CoreComponent } from "./core.ts";
import { locateLeaf, UNIT_ENTRIES } from "./factors.ts";
import type { Schedule } from "./schedule.ts";
import type { FrontierPlan } from "./frontier.ts";
import { traverseTree, type TreeVisitor } from "./traverse.ts";

/** How to solve a model: its peeled trees, and its core as steps. It is plain data. */
export interface Plan {
  /** The work of the core, and the memory of its tables. */
  work: number;
  bytes: number;
  /** See assembly/elimination/forest.ts for these, and circuit.ts for the rest. */
  links: Int32Array;
  leaves: Int32Array;
  /** The offset of each leaf's table, and the total number of entries in the leaves. */
  leafOffsets: Int32Array;
  leafEntries: number;
  steps: Int32Array;
  roles: Int32Array;
  listStarts: Int32Array;
  listed: Int32Array;
  maxTerms: number;
  extendedRange: boolean;
}

const EMPTY_WORDS = new Int32Array(0);

/** A growable Int32Array. Ordinary arrays with millions of elements are slow to grow and to copy. */
class IntList {
  length = 0;
  private items = EMPTY_WORDS;

  push(word: number): void {
    if (this.length === this.items.length) {
      const grown = new Int32Array(Math.max(128, 2 * this.length));
      grown.set(this.items);
      this.items = grown;
    }
    this.items[this.length++] = word;
  }

  finish(): Int32Array {
    return this.length === 0 ? EMPTY_WORDS : this.items.subarray(0, this.length);
  }
}

export class Compiler implements TreeVisitor {
  private readonly leaves = new IntList();
  private readonly leafOffsets = new IntList();
  private readonly steps = new IntList();
  private readonly roles = new IntList();
  private readonly listStarts = new IntList();
  private listedCount = 0;
  private readonly lists: Int32Array[] = [];
  /** The stack of unmultiplied nodes: a leaf's index, or the complement (~) of a step's. */
  private readonly pendingNodes: number[] = [];
  private readonly stateCount: number;
  /** For general factors: the offset of each distinct table of a leaf. */
  private readonly sharedOffsets: Map<number, number> | undefined;
  private leafEntries: number;
  private maxTerms = 1;
  private extendedRange = false;
  private component!: CoreComponent;

  constructor(private readonly model: Model) {
    this.stateCount = getStateCount(model);
    this.sharedOffsets = usesFactors(model) ? new Map() : undefined;
    this.leafEntries = this.sharedOffsets ? UNIT_ENTRIES : this.stateCount ** 2;
    this.listStarts.push(0);
  }

  add({ component, strategy, extendedRange }: Schedule): void {
    this.component = component;
    this.extendedRange ||= extendedRange;
    this.maxTerms = Math.max(this.maxTerms, strategy.size.maxTerms);
    if ("tree" in strategy)
      traverseTree(component, strategy.tree, strategy.ranks, hasVertexTables(this.model), this);
    else this.addSweep(strategy);
    this.pendingNodes.pop();
  }

  visitEdge(position: number, low: number): void {
    const { vertices, first, second, edges } = this.component;
    const high = first[position] + second[position] - low;
    if (this.sharedOffsets && edges[position] < 0) return this.addLeaf(vertices[low], -1, -1, 0);
    if (this.sharedOffsets)
      return this.addFactorLeaf(vertices[low], high < 0 ? -1 : vertices[high], edges[position]);
    const sharedOffset = high < 0 ? ~high * this.stateCount : 0;
    const tableOffset = this.model.siteType === "edge" ? this.reserveEntries(4) : sharedOffset;
    this.addLeaf(vertices[low], high < 0 ? -1 : vertices[high], edges[position], tableOffset);
  }

  visitVertex(variable: number): void {
    const vertex = this.component.vertices[variable];
    if (this.sharedOffsets) this.addFactorLeaf(vertex, -1, -1);
    else this.addLeaf(vertex, -1, -1, this.reserveEntries(2));
  }

  visitJoin(width: number, _keys: Int32Array, roles: Int32Array): void {
    let entries = 1;
    for (let i = 0; i < width; i++) {
      this.roles.push(roles[i]);
      if (roles[i] & IN_C) entries *= roles[i] >> COUNT_SHIFT;
    }
    this.addStep(entries, 0);
  }

  finish(links: Int32Array, work: number, bytes: number): Plan {
    const leafCount = this.leafOffsets.length;
    const steps = this.steps.finish();
    for (let i = 0; i < steps.length; i++) if (steps[i] < 0) steps[i] = leafCount + ~steps[i];
    const listed = new Int32Array(2 * this.listedCount);
    let filledLength = 0;
    for (const list of this.lists) listed.set(list, (filledLength += list.length) - list.length);
    return {
      links,
      work,
      bytes,
      leaves: this.leaves.finish(),
      leafOffsets: this.leafOffsets.finish(),
      leafEntries: this.leafEntries,
      steps,
      roles: this.roles.finish(),
      listStarts: this.listStarts.finish(),
      listed,
      maxTerms: this.maxTerms,
      extendedRange: this.extendedRange,
    };
  }

  private addSweep({ passes }: FrontierPlan): void {
    // The initial state has weight 1, as the first entry of any edge's table does.
    this.visitEdge(0, this.component.first[0]);
    for (const { variable, states, listed } of passes) {
      this.visitVertex(variable);
      this.lists.push(listed);
      this.addStep(states, listed.length / 2);
    }
  }

  private reserveEntries(entries: number): number {
    return (this.leafEntries += entries) - entries;
  }

  private addFactorLeaf(low: number, high: number, edge: number): void {
    const { first, lowCount, lowStride, highCount } = locateLeaf(this.model, low, high, edge);
    const key = ((first * 257 + lowStride) * 257 + highCount) * 257 + lowCount;
    const offset = this.sharedOffsets!.getOrInsertComputed(key, () =>
      this.reserveEntries(lowCount * highCount),
    );
    this.addLeaf(low, high, edge, offset);
  }

  private addLeaf(low: number, high: number, edge: number, tableOffset: number): void {
    this.pendingNodes.push(this.leafOffsets.length);
    this.leafOffsets.push(tableOffset);
    this.leaves.push(low);
    this.leaves.push(high);
    this.leaves.push(edge);
  }

  private addStep(entries: number, listed: number): void {
    const b = this.pendingNodes.pop()!;
    const a = this.pendingNodes.pop()!;
    this.pendingNodes.push(~(this.steps.length >> 2));
    this.steps.push(a);
    this.steps.push(b);
    this.steps.push(entries);
    this.steps.push(this.roles.length);
    this.listStarts.push((this.listedCount += listed));
  }
}
