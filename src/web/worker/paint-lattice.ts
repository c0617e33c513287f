import { edgeEnds, type Graph } from "spinlane";
import { BLANK, getEdgePixelOffset, getVertexPixelOffset, RAMP, type Shading } from "../shades.ts";
import type { Lattice } from "./shape.ts";

let canvas: OffscreenCanvas | undefined;
let image: ImageData | undefined;

/** Vertices lie at even rows and columns, and a shaded edge covers the pixel between its ends, and them too. */
function paintEdges(
  pixels: Uint32Array,
  graph: Graph,
  columns: number,
  edges: Uint16Array,
  colours: Uint32Array,
): void {
  const ends = edgeEnds(graph);
  pixels.fill(colours[BLANK]);
  for (let e = 0; e < edges.length; e++) {
    if (edges[e] === BLANK) continue;
    const u = ends[2 * e];
    const v = ends[2 * e + 1];
    pixels[getEdgePixelOffset(u, v, columns)] = colours[edges[e]];
    // Marginals shade every edge, so their ends stay blank.
    if (edges[e] < RAMP)
      pixels[getVertexPixelOffset(u, columns)] = pixels[getVertexPixelOffset(v, columns)] = colours[edges[e]];
  }
}

/** A lattice with one pixel for each vertex, or four where its edges are shaded. `colours` are RGBA bytes by shade. */
export function paintLattice(
  graph: Graph,
  { rows, columns }: Lattice,
  shading: Shading,
  colours: Uint32Array,
): ImageBitmap {
  const { vertices, edges } = shading;
  const [width, height] = vertices ? [columns, rows] : [2 * columns, 2 * rows];
  if (!canvas || image?.width !== width || image.height !== height) {
    canvas = new OffscreenCanvas(width, height);
    image = new ImageData(width, height);
  }
  const pixels = new Uint32Array(image.data.buffer);
  if (vertices) for (let v = 0; v < pixels.length; v++) pixels[v] = colours[vertices[v]];
  else paintEdges(pixels, graph, columns, edges!, colours);
  canvas.getContext("2d")!.putImageData(image, 0, 0);
  return canvas.transferToImageBitmap();
}
