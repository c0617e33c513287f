import { BLANK, computeNetworkSizes, fitPositions, type RenderStyle, type Shading } from "../shades.ts";
import type { Network } from "./shape.ts";

const canvas = new OffscreenCanvas(1, 1);

/** A network as a flat picture, for where sigma would hold up the main thread. */
export function paintNetwork(
  { names, ends, positions }: Network,
  shading: Shading,
  style: RenderStyle,
): ImageBitmap {
  const { side, css, faint } = style;
  canvas.width = canvas.height = side;
  const context = canvas.getContext("2d")!;
  const at = fitPositions(positions, side);
  const sizes = computeNetworkSizes(names.length, ends.length / 2, side);
  for (const shaded of [false, true]) {
    context.globalAlpha = shaded ? 1 : sizes.blankOpacity;
    for (let e = 0; 2 * e < ends.length; e++) {
      const [u, v, shade] = [ends[2 * e], ends[2 * e + 1], shading.edges?.[e] ?? BLANK];
      if ((shade !== BLANK) !== shaded) continue;
      context.strokeStyle = shaded ? css[shade] : faint;
      context.lineWidth = sizes.edge(shade, shading);
      context.beginPath();
      context.moveTo(at[2 * u], at[2 * u + 1]);
      context.lineTo(at[2 * v], at[2 * v + 1]);
      context.stroke();
    }
  }
  for (let v = 0; v < names.length; v++) {
    const shade = shading.vertices?.[v] ?? BLANK;
    context.fillStyle = shade === BLANK ? faint : css[shade];
    context.beginPath();
    context.arc(at[2 * v], at[2 * v + 1], sizes.vertex(shade), 0, 2 * Math.PI);
    context.fill();
  }
  return canvas.transferToImageBitmap();
}
