import { checkDeclaredSize } from "../graphs/records.ts";
import { failAt } from "../text/bytes.ts";
import type { Sample } from "../text/rows.ts";

/** What the comments above the first row of an edge list declare. */
export interface Preamble {
  /** `# n=K`: the vertices are 0 to K - 1. */
  idLimit?: number;
  /** Any other vertex count: one number, or one for each side of a bipartite graph. */
  vertexCounts: number[];
  edgeCount?: { value: number; comment: string };
  konect?: string;
  isolated: string[];
  /** Whether the comments are those of an edge list, and whether they are those of `writeEdgeList`. */
  isEdgeList: boolean;
  isOwn: boolean;
}

const VERTEX_COUNT =
  /(?:^\W*|\bof |[\d,;] +|#)(?:nodes|vertices)\s*[:=]?\s*(\d+)(?![.,]?\d| *(?:to|-))|(?:^\W*|[,;:] +|with )(\d+) (?:nodes|vertices)\b/i;

export function parsePreamble({ comments, rows }: Sample): Preamble {
  const preamble: Preamble = { vertexCounts: [], isolated: [], isEdgeList: false, isOwn: false };
  for (const { text, line } of comments) {
    if (line > rows[0]?.line) break;
    const isolated = /^# isolated=(".*")$/.exec(text);
    if (isolated) {
      try {
        preamble.isolated.push(JSON.parse(isolated[1]));
      } catch {
        failAt(line, "the name of an isolated vertex must be a JSON string");
      }
      continue;
    }
    const idLimit = /^#\s*n\s*=\s*(\d+)(?:[\s,;]*$|[\s,;]+\w+\s*=)/i.exec(text);
    if (idLimit) checkDeclaredSize(line, (preamble.idLimit = Number(idLimit[1])));
    const own = /^# vertices=\d+ edges=(\d+)$/.exec(text);
    const sizes =
      own ?? (preamble.konect ? /^%\s*(\d+)\s+(\d+)\s+(\d+)$/ : /^# Nodes: \d+ Edges: (\d+)$/).exec(text);
    if (sizes) preamble.edgeCount = { value: Number(sizes[1]), comment: text };
    const counts = (sizes?.[2] ? sizes.slice(2) : (VERTEX_COUNT.exec(text.slice(0, 1000))?.slice(1) ?? []))
      .filter(Boolean)
      .map(Number);
    if (counts.length > 0) preamble.vertexCounts = preamble.konect === "bip" ? counts : [Math.max(...counts)];
    checkDeclaredSize(line, counts.length > 0 ? preamble.vertexCounts.reduce((a, b) => a + b) : 0);
    preamble.konect ??= /^%\s*(sym|asym|bip)(\s+\w+)?$/.exec(text)?.[1];
    preamble.isOwn ||= own !== null;
    preamble.isEdgeList ||= Boolean(idLimit ?? sizes ?? preamble.konect);
  }
  return preamble;
}
