import { signal } from "@preact/signals-core";
import Graph from "graphology";
import Sigma from "sigma";
import { BLANK, computeNetworkSizes, type Shading } from "../shades.ts";
import type { Network } from "../worker/shape.ts";
import { palette } from "./palette.ts";

export interface NetworkView {
  show(shading: Shading): void;
  /** x and y by vertex, in CSS pixels. An effect that calls it runs again after a zoom or a pan. */
  getViewportPositions(): Float32Array;
  close(): void;
}

/** Draws a network with sigma, which needs WebGL 2. Names are drawn as glyphs, under the pointer. */
export function openNetwork(container: HTMLElement, { names, ends, positions }: Network): NetworkView {
  const graph = new Graph({ type: "undirected" });
  names.forEach((label, v) =>
    graph.addNode(v, { label, site: v, x: positions[2 * v], y: positions[2 * v + 1] }),
  );
  for (let e = 0; 2 * e < ends.length; e++)
    graph.addEdgeWithKey(e, ends[2 * e], ends[2 * e + 1], { site: e });

  let shown: Shading = {};
  const getVertexShade = (site: number): number => shown.vertices?.[site] ?? BLANK;
  const getEdgeShade = (site: number): number => shown.edges?.[site] ?? BLANK;
  const getColour = (shade: number): string =>
    shade === BLANK ? palette.peek().themeColours.faint : palette.peek().css[shade];
  const sizes = computeNetworkSizes(graph.order, graph.size, container.clientWidth);

  const sigma = new Sigma(graph, container, {
    settings: {
      itemSizesReference: "screen",
      stagePadding: 20,
      minEdgeThickness: 1,
      enableCameraRotation: false,
      gestureTarget: "shared",
      allowInvalidContainer: true,
    },
    styles: {
      nodes: {
        x: { attribute: "x" },
        y: { attribute: "y" },
        label: { attribute: "label" },
        size: ({ site }) => sizes.vertex(getVertexShade(site)),
        color: ({ site }) => getColour(getVertexShade(site)),
        labelColor: () => palette.peek().themeColours.ink,
        labelBackgroundColor: () => palette.peek().themeColours.card,
        labelSize: 14,
        labelVisibility: { whenState: "isHovered", then: "visible", else: "hidden" },
      },
      edges: {
        size: ({ site }) => 1.5 * sizes.edge(getEdgeShade(site), shown),
        opacity: ({ site }) => (getEdgeShade(site) === BLANK ? sizes.blankOpacity : 1),
        color: ({ site }) => getColour(getEdgeShade(site)),
      },
    },
  });
  const resizing = new ResizeObserver(() => sigma.scheduleRender());
  resizing.observe(container);

  const renderCount = signal(0);
  sigma.on("afterRender", () => (renderCount.value = renderCount.peek() + 1));
  // Synchronous, since a partial refresh fails while a full one is pending.
  const unsubscribe = palette.subscribe(() => void sigma.refresh());

  const listChangedKeys = (count: number, before?: Uint16Array, after?: Uint16Array): string[] => {
    const keys = [];
    for (let site = 0; site < count; site++) if (before?.[site] !== after?.[site]) keys.push(String(site));
    return keys;
  };

  return {
    show(shading) {
      const nodes = listChangedKeys(graph.order, shown.vertices, shading.vertices);
      const edges = listChangedKeys(graph.size, shown.edges, shading.edges);
      shown = shading;
      if (nodes.length + edges.length > 0)
        sigma.refresh({ partialGraph: { nodes, edges }, skipIndexation: true, schedule: true });
    },
    getViewportPositions() {
      void renderCount.value;
      const points = names.map((_, v) =>
        sigma.graphToViewport({ x: positions[2 * v], y: positions[2 * v + 1] }),
      );
      return Float32Array.from(points.flatMap(({ x, y }) => [x, y]));
    },
    close() {
      unsubscribe();
      resizing.disconnect();
      sigma.kill();
    },
  };
}
