// A picture is a shade for each vertex and edge. Workers choose the shades, and the theme gives them colours.

/** Empty, or of the ground colour. */
export const BLANK = 0;
/** The first of COLOURS shades for states and kinds of particle. */
export const FIRST = 1;
export const SECOND = 2;
export const COLOURS = 256;
/** A marginal is one of LEVELS shades from RAMP up. */
export const RAMP = FIRST + COLOURS;
export const LEVELS = 64;

export interface Shading {
  vertices?: Uint16Array;
  edges?: Uint16Array;
}

export type Legend = [shade: number, meaning: string][];

export interface Picture {
  /** Painted by the worker. */
  bitmap?: ImageBitmap;
  /** For sigma to draw. */
  shading?: Shading;
  legend: Legend;
  /** For the flash limiter. */
  thumbnail?: Uint8ClampedArray;
}

/** What a worker needs to know in order to paint. */
export interface RenderStyle {
  /** By shade: as CSS, and as RGBA bytes. */
  css: string[];
  pixels: Uint32Array;
  /** What is blank in a network. */
  faint: string;
  background: string;
  /** The side in pixels at which to paint a network; 0 where sigma draws it. */
  side: number;
}

interface NetworkSizes {
  /** A radius. */
  vertex(shade: number): number;
  edge(shade: number, shading: Shading): number;
  /** Of blank edges, which would otherwise merge into a blot. */
  blankOpacity: number;
}

export function computeNetworkSizes(vertices: number, edges: number, side: number): NetworkSizes {
  const radius = side * Math.max(0.004, Math.min(0.019, 0.2 / Math.sqrt(vertices)));
  return {
    vertex: (shade) => (shade === BLANK ? 0.55 : 1) * radius,
    edge: (shade, shading) => Math.max(1, (shade === BLANK ? 0.15 : shading.vertices ? 0.3 : 0.6) * radius),
    blankOpacity: Math.min(1, 25 / Math.sqrt(edges)),
  };
}

const NETWORK_MARGIN = 0.035;

/** The positions of a painted network's vertices on a square of this side, with y downward. */
export function fitPositions(positions: Float32Array, side: number): Float32Array {
  const [xs, ys] = [0, 1].map((axis) => positions.filter((_, i) => i % 2 === axis));
  const [left, right, low, high] = [Math.min(...xs), Math.max(...xs), Math.min(...ys), Math.max(...ys)];
  const scale = ((1 - 2 * NETWORK_MARGIN) * side) / (Math.max(right - left, high - low) || 1);
  return positions.map(
    (at, i) => side / 2 + scale * (i % 2 ? (low + high) / 2 - at : at - (left + right) / 2),
  );
}

/** The offset of an edge's pixel in a lattice that is painted with vertices at even rows and columns. Requires u < v. */
export function getEdgePixelOffset(u: number, v: number, columns: number): number {
  // An edge that wraps round leaves from its higher end.
  const from = v - u === 1 || v - u === columns ? u : v;
  return getVertexPixelOffset(from, columns) + (v - u < columns ? 1 : 2 * columns);
}

export const getVertexPixelOffset = (v: number, columns: number): number => 2 * (v + v - (v % columns));
