// Weitz's tree of self-avoiding walks, written out for inspection. The `weitz` method walks it without storing it.
import { InputError } from "../core/errors.ts";
import { parseOptions } from "../core/schema.ts";
import { siteCount } from "../graph/sites.ts";
import type { Model } from "../models/model.ts";
import { parseAnalysableModel } from "../models/registry.ts";
import { quoteSite, resolveSite, type SiteInput } from "../models/sites.ts";
import { findFreeSites, type FreeSites } from "./conflicts.ts";
import { walkTreeSchema, type WalkTreeOptions } from "./options.ts";

const MAX_NODES = 250_000;

export interface WalkNode {
  /** The node whose walk this one extends, which comes earlier; -1 for the root. */
  parent: number;
  /** The site that it is a copy of. */
  site: number;
  /** For a leaf that closes a cycle, the spin that it is pinned to. */
  pin: 0 | 1 | null;
  /** The probability that it is occupied, in its own subtree. */
  marginal: number;
  /** The signed influence of the root on it: the product of minus the marginals along its walk. */
  influence: number;
}

export interface WalkTree {
  nodes: WalkNode[];
  /** False if `depth` cut some walk short. Otherwise the root's marginal and `influences` are those of the graph. */
  complete: boolean;
  /** By site: P(occupied | root occupied) - P(occupied | root empty), the sum of the influences on its copies. */
  influences: Float64Array;
}

function findFreeRoot(model: Model, free: FreeSites, root: SiteInput | undefined): number {
  if (free.count === 0) throw new InputError("the model has no free site");
  if (root === undefined) return 0;
  const site = resolveSite(model, root);
  for (let v = 0; v < free.count; v++) if (free.getFullIndex(v) === site) return v;
  throw new InputError(`the root ${quoteSite(root)} is not free: a pin or a fugacity of 0 decides it`);
}

function buildTree(free: FreeSites, root: number, depth: number): Pick<WalkTree, "nodes" | "complete"> {
  const nodes: WalkNode[] = [];
  const walk: { node: number; site: number; pending: number[] }[] = [];
  const walkIndices = new Map<number, number>();
  let [complete, nodeCount] = [true, 1];
  const visit = (site: number): void => {
    const last = walk.at(-1);
    const walkIndex = walkIndices.get(site);
    // Compare the site by which the walk left the one it comes back to with the site by which it returns.
    const pin = walkIndex === undefined ? null : walk[walkIndex + 1].site > last!.site ? 0 : 1;
    nodes.push({ parent: last?.node ?? -1, site, pin, marginal: 0, influence: 0 });
    if (pin !== null) return;
    const pending = free
      .listConflicts(site)
      .filter((next) => next !== last?.site)
      .reverse();
    if (walk.length >= depth) return void (complete &&= pending.length === 0);
    // Pending sites count at once, or a hub would list its conflicts hundreds of times before the limit is reached.
    if ((nodeCount += pending.length) > MAX_NODES)
      throw new InputError(
        `the walk tree has more nodes than the limit of ${MAX_NODES}: give a smaller depth`,
        "SIZE_LIMIT",
      );
    walkIndices.set(site, walk.push({ node: nodes.length - 1, site, pending }) - 1);
  };
  for (visit(root); walk.length > 0;) {
    const next = walk.at(-1)!.pending.pop();
    if (next === undefined) walkIndices.delete(walk.pop()!.site);
    else visit(next);
  }
  return { nodes, complete };
}

/**
 * The tree of self-avoiding walks from `root` (default: the first free site), with its pinning and influences, up to
 * 250,000 nodes. For matchings it is the tree of the line graph. Nodes at `depth` become free leaves.
 */
export function walkTree(model: Model, ...rest: [options?: WalkTreeOptions]): WalkTree {
  model = parseAnalysableModel(model);
  const free = findFreeSites(model);
  const { root, depth = Infinity } = parseOptions(walkTreeSchema, rest);
  const { nodes, complete } = buildTree(free, findFreeRoot(model, free, root), depth);
  const odds = nodes.map(({ site }) => free.getFugacity(site));
  for (let index = nodes.length - 1; index >= 0; index--) {
    const node = nodes[index];
    node.marginal = node.pin ?? odds[index] / (1 + odds[index]);
    if (index > 0) odds[node.parent] *= node.pin === null ? 1 / (1 + odds[index]) : 1 - node.pin;
  }
  const influences = new Float64Array(siteCount(model));
  for (const node of nodes) {
    node.site = free.getFullIndex(node.site);
    if (node.parent < 0) node.influence = 1;
    else if (node.pin === null)
      influences[node.site] += node.influence = -node.marginal * nodes[node.parent].influence;
  }
  return { nodes, complete, influences };
}
