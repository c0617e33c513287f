// The frames of the live view. One worker holds one graph.
import { transfer } from "comlink";
import { graphInfo, type FileGraph, type GraphInfo, type Model } from "spinlane";
import type { Position } from "../address.ts";
import type { Source } from "../files.ts";
import { THUMBNAIL_SIDE } from "../flash-limiter.ts";
import type { Settings } from "../settings.ts";
import type { Picture, RenderStyle } from "../shades.ts";
import type { Summary } from "./history.ts";
import { LiveRun } from "./live-run.ts";
import { buildModel, loadGraph } from "./load.ts";
import { getThresholdMark, type Mark } from "./marks.ts";
import { paintLattice } from "./paint-lattice.ts";
import { paintNetwork } from "./paint-network.ts";
import { shadeMarginals, shadeSpins, type LabelledShading } from "./shading.ts";
import { computeShape, type Shape } from "./shape.ts";

export interface LoadedGraph {
  info: GraphInfo;
  shape: Shape;
  /** Which numbers of the file are used, and which are not. */
  notes: string[];
}

/** A task's result, to draw in place of the chain. */
export type Overlay = { caption: string } & ({ spins: Uint8Array } | { marginals: Float64Array });

export interface FrameRequest {
  /** A new key starts a new chain. */
  chainKey: string;
  settings: Settings;
  /** The position that a new chain first runs to. Its absence ends a replay. */
  replay?: Position;
  sweeps: number;
  isPlaying: boolean;
  style: RenderStyle;
  overlay?: Overlay;
}

export interface Frame {
  picture: Picture;
  mark: Mark;
  /** The caption of the overlay, if the picture shows one. */
  caption?: string;
  position?: Position;
  isReplaying?: boolean;
  /** Absent if the model has no live chain. */
  statistics?: Summary & { current: number; chainCount: number };
}

/** A frame takes no more steps than fit in this time, so a large model slows down and still responds. */
const FRAME_MS = 14;
const REPLAY_FRAME_MS = 100;

let graph: FileGraph;
let shape: Shape;
let current: { chainKey: string; model: Model; mark: Mark; run?: LiveRun } | undefined;

export async function openGraph(source: Source): Promise<LoadedGraph> {
  graph = await loadGraph(source);
  shape = computeShape(graph, source.settings);
  const notes = [];
  if (graph.couplings?.source) notes.push(`weights: ${graph.couplings.source}`);
  if (graph.unusedColumns) notes.push(`unused: ${graph.unusedColumns.join(", ")}`);
  return { info: graphInfo(graph), shape, notes };
}

const thumbnailContext = new OffscreenCanvas(THUMBNAIL_SIDE, THUMBNAIL_SIDE).getContext("2d", {
  willReadFrequently: true,
})!;

function createThumbnail(bitmap: ImageBitmap, background: string): Uint8ClampedArray {
  thumbnailContext.fillStyle = background;
  thumbnailContext.fillRect(0, 0, THUMBNAIL_SIDE, THUMBNAIL_SIDE);
  thumbnailContext.imageSmoothingEnabled = Math.max(bitmap.width, bitmap.height) > THUMBNAIL_SIDE;
  thumbnailContext.imageSmoothingQuality = "medium";
  thumbnailContext.drawImage(bitmap, 0, 0, THUMBNAIL_SIDE, THUMBNAIL_SIDE);
  return thumbnailContext.getImageData(0, 0, THUMBNAIL_SIDE, THUMBNAIL_SIDE).data;
}

function drawPicture(computeShading: () => LabelledShading, style: RenderStyle): Picture {
  if (shape.kind === "none") return { legend: [] };
  const { legend, ...shading } = computeShading();
  const bitmap =
    shape.kind === "lattice"
      ? paintLattice(graph, shape, shading, style.pixels)
      : paintNetwork(shape, shading, { ...style, side: style.side || 3 * THUMBNAIL_SIDE });
  const thumbnail = createThumbnail(bitmap, style.background);
  if (shape.kind === "lattice" || style.side > 0) return { legend, bitmap, thumbnail };
  bitmap.close();
  return { legend, shading, thumbnail };
}

function advanceRun(run: LiveRun, { settings, replay, sweeps, isPlaying }: FrameRequest): Promise<void> {
  const now = performance.now();
  if (run.isReplaying && replay && sweeps === 0) return run.continueReplay(now + REPLAY_FRAME_MS);
  return run.advance(settings, sweeps, isPlaying ? now + FRAME_MS : Infinity);
}

/** Advances the chain, and draws it or the overlay. */
export async function renderFrame(request: FrameRequest): Promise<Frame> {
  const { chainKey, settings, overlay } = request;
  if (current?.chainKey !== chainKey) {
    const model = buildModel(graph, settings);
    current = { chainKey, model, mark: getThresholdMark(model, settings.graph) };
  }
  // An overlay needs no chain, so it is drawn even if none can be created.
  if (!overlay)
    await advanceRun((current.run ??= await LiveRun.start(graph, settings, request.replay)), request);
  const { model, mark, run } = current;
  const picture = drawPicture(
    () =>
      overlay && "marginals" in overlay
        ? shadeMarginals(model, overlay.marginals)
        : shadeSpins(model, overlay ?? run!.animation.getConfiguration(), shape),
    request.style,
  );
  const frame: Frame = {
    picture,
    mark,
    caption: overlay?.caption,
    position: run?.position,
    isReplaying: !overlay && run?.isReplaying,
    statistics: run && {
      ...run.history.getSummary(),
      current: run.animation.computeStatistic(0),
      chainCount: run.animation.chainCount,
    },
  };
  return transfer(frame, picture.bitmap ? [picture.bitmap] : []);
}
