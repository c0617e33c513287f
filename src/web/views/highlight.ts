// Links the picture to the marginals: finds the site under the pointer, and marks the highlighted site with its value.
import { computed, effect, signal } from "@preact/signals-core";
import { formatRow, formatSiteName, type MarginalTable } from "../marginal-rows.ts";
import { fitPositions, getEdgePixelOffset } from "../shades.ts";
import { currentGraph, displayedMarginals, state } from "../state.ts";
import type { Lattice } from "../worker/shape.ts";
import { findElement } from "./dom.ts";
import { networkView } from "./picture.ts";

/** In CSS pixels, from the pointer to a site of a network. */
const MAX_HOVER_DISTANCE = 24;
const MAX_TOOLTIP_STATES = 8;

const container = findElement(".picture");
const size = signal({ width: 1, height: 1 });

interface SiteLayout {
  /** x and y by site, in CSS pixels from the container's top left corner. */
  points: Float32Array;
  maxDistance: number;
}

/** The canvas is centred in the container, at the largest scale that fits. */
function layOutLattice({ rows, columns }: Lattice, ends?: Int32Array): SiteLayout {
  const { width, height } = size.value;
  const [pixelRows, pixelColumns] = ends ? [2 * rows, 2 * columns] : [rows, columns];
  const scale = Math.min(width / pixelColumns, height / pixelRows);
  const points = new Float32Array(ends?.length ?? 2 * rows * columns);
  for (let i = 0; i < points.length; i += 2) {
    const offset = ends ? getEdgePixelOffset(ends[i], ends[i + 1], columns) : i / 2;
    points[i] = width / 2 + scale * ((offset % pixelColumns) + 0.5 - pixelColumns / 2);
    points[i + 1] = height / 2 + scale * (Math.floor(offset / pixelColumns) + 0.5 - pixelRows / 2);
  }
  return { points, maxDistance: 1.5 * scale };
}

function layOutNetwork(positions: Float32Array, ends?: Int32Array): SiteLayout {
  const { width, height } = size.value;
  const side = Math.min(width, height);
  const vertices =
    networkView.value?.getViewportPositions() ??
    fitPositions(positions, side).map((at, i) => at + ((i % 2 ? height : width) - side) / 2);
  const getMidpoint = (_: number, i: number): number =>
    (vertices[2 * ends![i & ~1] + (i & 1)] + vertices[2 * ends![i | 1] + (i & 1)]) / 2;
  return { points: ends ? Float32Array.from(ends, getMidpoint) : vertices, maxDistance: MAX_HOVER_DISTANCE };
}

const layout = computed(() => {
  const [table, shape] = [displayedMarginals.value, currentGraph.value?.shape];
  if (!table || !shape || shape.kind === "none") return undefined;
  return shape.kind === "lattice"
    ? layOutLattice(shape, table.ends)
    : layOutNetwork(shape.positions, table.ends);
});

function findNearestSite({ points, maxDistance }: SiteLayout, x: number, y: number): number | undefined {
  let nearest: number | undefined;
  let minSquare = maxDistance ** 2;
  for (let i = 0; i < points.length; i += 2) {
    const square = (points[i] - x) ** 2 + (points[i + 1] - y) ** 2;
    if (square < minSquare) [nearest, minSquare] = [i / 2, square];
  }
  return nearest;
}

function formatTooltip(table: MarginalTable, site: number): string {
  const stateCount = table.stateCounts?.[site] ?? table.stateCount;
  const values = Array.from({ length: Math.min(stateCount, MAX_TOOLTIP_STATES) }, (_, index) => {
    const [value, error] = formatRow(table, site * table.stateCount + index);
    return error === "0" ? value : `${value} ± ${error}`;
  });
  return `${formatSiteName(table, site)}: ${values.join(", ")}${stateCount > values.length ? ", …" : ""}`;
}

export function mountHighlight(): void {
  new ResizeObserver(([{ contentRect }]) => (size.value = contentRect)).observe(container);
  function highlightNearestSite({ clientX, clientY }: PointerEvent): void {
    if (!layout.value) return;
    const { left, top } = container.getBoundingClientRect();
    const site = findNearestSite(layout.value, clientX - left, clientY - top);
    if (site !== undefined && site !== state.highlight.value?.site)
      state.highlight.value = { site, origin: "picture" };
  }
  // In the capture phase, so that sigma cannot stop the events.
  for (const type of ["pointermove", "pointerdown"] as const)
    container.addEventListener(type, highlightNearestSite, true);
  effect(() => {
    const marker = findElement("#marker");
    const site = state.highlight.value?.site;
    const points = site === undefined ? undefined : layout.value?.points;
    marker.hidden = !points;
    if (!points) return;
    const [x, y] = points.subarray(2 * site!);
    marker.style.translate = `${x}px ${y}px`;
    marker.style.setProperty("--position", String(x / size.value.width));
    marker.classList.toggle("below", y < 60);
    findElement("#tooltip").textContent = formatTooltip(displayedMarginals.value!, site!);
  });
}
