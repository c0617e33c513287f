// The picture of the graph and its legend. Every picture passes the flash limiter.
import { computed, effect, signal } from "@preact/signals-core";
import { FlashLimiter } from "../flash-limiter.ts";
import { BLANK, type Legend, type Picture, type RenderStyle } from "../shades.ts";
import { currentFrame, currentGraph, liveProblem } from "../state.ts";
import { createElement, findElement } from "./dom.ts";
import type { NetworkView } from "./network.ts";
import { palette } from "./palette.ts";

const MIN_SIDE = 200;
const MAX_SIDE = 1400;

const canvas = findElement<HTMLCanvasElement>("#painted");
const context = canvas.getContext("bitmaprenderer")!;
const limiter = new FlashLimiter();

/** Sigma's view of the current graph, once its module has loaded. */
export const networkView = signal<NetworkView>();

/**
 * The maximum of vertices plus edges for sigma, which works on the main thread. Without a graphics card the browser draws
 * WebGL in software, which blocks the thread at a far smaller size.
 */
const sigmaSizeLimit = computed(() => {
  const context = new OffscreenCanvas(1, 1).getContext("webgl2");
  if (!context) return -1;
  const names = context.getExtension("WEBGL_debug_renderer_info");
  const renderer = String(context.getParameter(names?.UNMASKED_RENDERER_WEBGL ?? context.RENDERER));
  context.getExtension("WEBGL_lose_context")?.loseContext();
  return /swiftshader|llvmpipe|software|basic render/i.test(renderer) ? 200 : 5000;
});

/** The current graph, if sigma draws it. */
const sigmaNetwork = computed(() => {
  const shape = currentGraph.value?.shape;
  const isSmall =
    shape?.kind === "network" && shape.names.length + shape.ends.length / 2 <= sigmaSizeLimit.value;
  return isSmall ? shape : undefined;
});

export function getRenderStyle(): RenderStyle {
  const { css, pixels, themeColours } = palette.value;
  const { clientWidth, clientHeight } = canvas.parentElement!;
  const side = Math.min(
    MAX_SIDE,
    Math.ceil(Math.max(MIN_SIDE, Math.min(clientWidth, clientHeight)) * devicePixelRatio),
  );
  return {
    css,
    pixels,
    faint: themeColours.faint,
    background: themeColours.card,
    side: sigmaNetwork.value ? 0 : side,
  };
}

function renderLegend(legend: Legend): void {
  const { css, themeColours } = palette.value;
  const isNetwork = currentGraph.value?.shape.kind === "network";
  const items = legend.map(([shade, meaning]) => {
    const swatch = createElement("i", {});
    swatch.style.background = shade === BLANK && isNetwork ? themeColours.faint : css[shade];
    return createElement("li", {}, swatch, meaning);
  });
  findElement("#key").replaceChildren(...items);
}

function showBitmap(bitmap: ImageBitmap): void {
  if (canvas.width !== bitmap.width || canvas.height !== bitmap.height)
    [canvas.width, canvas.height] = [bitmap.width, bitmap.height];
  // Hard pixels of less than about two screen pixels would alias.
  const screenSide = canvas.parentElement!.clientWidth * devicePixelRatio;
  canvas.classList.toggle("coarse", 2 * Math.max(bitmap.width, bitmap.height) < screenSide);
  context.transferFromImageBitmap(bitmap);
}

function mountNetworkView(): void {
  effect(() => {
    const network = sigmaNetwork.value;
    if (!network) return undefined;
    let isCurrent = true;
    void import("./network.ts").then(({ openNetwork }) => {
      if (isCurrent) networkView.value = openNetwork(findElement("#network"), network);
    });
    return () => {
      isCurrent = false;
      networkView.value?.close();
      networkView.value = undefined;
    };
  });
}

export function mountPicture(): void {
  const latest = computed(() => currentFrame.value?.picture);
  const displayed = signal<Picture>();
  mountNetworkView();
  // A picture that the limiter holds back is retried until it is admitted or superseded.
  effect(() => {
    const picture = latest.value;
    let retryId = 0;
    function tryToDisplay(): void {
      if (picture?.thumbnail && !limiter.admitPicture(picture.thumbnail, performance.now())) {
        retryId = requestAnimationFrame(tryToDisplay);
        return;
      }
      if (picture?.bitmap) showBitmap(picture.bitmap);
      displayed.value = picture;
    }
    // A bitmap can be displayed only once, so a picture that becomes current again waits for its successor.
    if (picture?.bitmap?.width !== 0) tryToDisplay();
    return () => {
      cancelAnimationFrame(retryId);
      picture?.bitmap?.close();
    };
  });
  effect(() => {
    if (displayed.value?.shading) networkView.value?.show(displayed.value.shading);
  });
  const legend = computed(() => JSON.stringify(displayed.value?.legend ?? []));
  effect(() => renderLegend(JSON.parse(legend.value)));
  effect(() => {
    const isUndrawn = currentGraph.value?.shape.kind === "none";
    document.body.dataset.shape = isUndrawn ? "none" : sigmaNetwork.value ? "network" : "painted";
    document.body.dataset.current = String(!!displayed.value && !liveProblem.value);
  });
}
