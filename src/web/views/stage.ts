// What surrounds the picture: the graph's name, the caption, the player's buttons and the message.
import { effect } from "@preact/signals-core";
import type { GraphInfo } from "spinlane";
import { restartChain, setPlaying, stepChain } from "../actions.ts";
import { currentFrame, currentGraph, liveProblem, state } from "../state.ts";
import type { Frame } from "../worker/live-model.ts";
import { findElement, formatInteger } from "./dom.ts";
import { renderProblem } from "./message.ts";

function formatGraphInfo({ vertices, edges, loopsDropped, duplicatesMerged }: GraphInfo): string {
  const extras = Object.entries({ "loops dropped": loopsDropped, "duplicates merged": duplicatesMerged });
  return [...Object.entries({ vertices, edges }), ...extras.filter(([, count]) => count > 0)]
    .map(([noun, count]) => `${formatInteger(count)} ${noun}`)
    .join(" · ");
}

const formatCaption = ({ caption, position, isReplaying }: Frame): string =>
  caption ??
  `${isReplaying ? "Replaying… " : ""}${state.settings.value.view === "samples" ? "Sample" : "Sweep"} ${formatInteger(Math.floor(position!.sweeps))}`;

export function mountStage(): void {
  const { dataset } = document.body;
  findElement("#play").onclick = () => setPlaying(!state.isPlaying.value);
  findElement("#step").onclick = stepChain;
  findElement("#restart").onclick = () => restartChain();
  effect(() => {
    dataset.playing = String(state.isPlaying.value);
    findElement("#play span").textContent = state.isPlaying.value ? "Pause" : "Play";
  });
  effect(() => {
    const graph = currentGraph.value;
    findElement("#graph-name").textContent = state.settings.value.graph;
    findElement("#graph-size").textContent = graph
      ? [formatGraphInfo(graph.info), ...graph.notes].join(" · ")
      : "";
  });
  effect(() => {
    dataset.loading = String(state.isOpeningFile.value || !(currentFrame.value || liveProblem.value));
  });
  effect(() => {
    findElement("#caption").textContent = currentFrame.value ? formatCaption(currentFrame.value) : "";
  });
  effect(() => renderProblem(findElement("#problem"), liveProblem.value));
}
