// Buckminsterfullerene, as the truncated icosahedron. No generator makes it, so the page offers it as a file.
import type { Settings } from "./settings.ts";

type Point = number[];

export const FULLERENE_FILE = "c60.txt";

/** A user's file of the same name has a digest. */
export const isFullerene = ({ graph, digest }: Settings): boolean => graph === FULLERENE_FILE && !digest;

const dot = (a: Point, b: Point): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

/** An icosahedron with a corner at each pole. */
const corners: Point[] = [
  [0, 0, 1],
  ...Array.from({ length: 10 }, (_, k) =>
    [2 * Math.sin((k * Math.PI) / 5), 2 * Math.cos((k * Math.PI) / 5), (-1) ** k].map(
      (x) => x / Math.sqrt(5),
    ),
  ),
  [0, 0, -1],
];

/** The atoms lie a third of the way along its edges, from each end. */
const atoms = corners.flatMap((a) =>
  corners.filter((b) => a !== b && dot(a, b) > 0).map((b) => a.map((x, i) => 2 * x + b[i])),
);

/** Bonded atoms are 23 degrees apart as seen from the centre, and the next nearest 38. */
const bonded = (a: Point, b: Point): boolean => dot(a, b) / dot(a, a) > Math.cos(Math.PI / 6);

export function formatFullereneEdges(): string {
  const lines = atoms.flatMap((a, u) =>
    atoms.flatMap((b, v) => (u < v && bonded(a, b) ? `${u} ${v}\n` : [])),
  );
  return `# n=${atoms.length}\n${lines.join("")}`;
}

/** A Schlegel diagram, as x and y by vertex: the far pentagon is stretched around the rest. */
export function computeFullerenePositions(): Float32Array {
  return Float32Array.from(
    atoms.flatMap(([x, y, z]) => {
      const angle = Math.atan2(Math.hypot(x, y), z);
      const scale = (angle + 0.0012 * angle ** 6) / Math.hypot(x, y);
      return [scale * x, scale * y];
    }),
  );
}
