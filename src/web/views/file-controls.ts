// Opening files, and the options that say how the graph's file is read.
import { computed, effect } from "@preact/signals-core";
import { GRAPH_FORMATS } from "spinlane";
import { openFile, updateSettings } from "../actions.ts";
import { FULLERENE_FILE, isFullerene } from "../fullerene.ts";
import {
  DIGEST_SETTINGS,
  getLabel,
  parseGeneratorFile,
  parseGeneratorName,
  READING_LABELS,
  type FileSetting,
} from "../settings.ts";
import { FULLERENE, getFile, graphProblem, state } from "../state.ts";
import { createButton, createElement, findElement, offerDownload } from "./dom.ts";
import { createFieldRow, createSelect } from "./fields.ts";

const CHOICES: Record<string, readonly string[]> = {
  format: GRAPH_FORMATS,
  header: ["yes", "no"],
  separator: ["space", "tab", "comma", "semicolon", "pipe"],
  comments: ["yes", "no"],
  decimal: ["point", "comma"],
};

const PLACEHOLDERS: Record<string, string> = {
  "source-column": "heading or number",
  "target-column": "heading or number",
  "group-by": "heading or number",
  "names-from": "id or attribute",
  index: "from 0",
};

function bindChooser(chooser: HTMLInputElement, name: FileSetting): void {
  chooser.onchange = () => {
    if (chooser.files?.[0]) openFile(name, chooser.files[0]);
    chooser.value = "";
  };
}

/** A row that opens or removes the file of a setting other than the graph. */
function createFileRow(name: FileSetting): HTMLElement {
  const chooser = createElement("input", { id: `${name}-chooser`, type: "file", hidden: true });
  const fileName = computed(() => state.settings.value[name]);
  const button = createButton("", () =>
    getFile(name) ? updateSettings({ [name]: "", [DIGEST_SETTINGS[name]]: "" }) : chooser.click(),
  );
  bindChooser(chooser, name);
  effect(() => {
    button.textContent = getFile(name) ? `Remove ${fileName.value}` : `Open ${fileName.value || "a file"}`;
  });
  const label = createElement("span", {}, getLabel(name, state.settings.peek())!);
  return createElement("div", { className: "row file" }, label, button, chooser);
}

function createReadingRow(name: string): HTMLElement {
  if (name in DIGEST_SETTINGS) return createFileRow(name as FileSetting);
  return createFieldRow(
    CHOICES[name]
      ? createSelect(name, ["", ...CHOICES[name]], "detect")
      : createElement("input", { name, placeholder: PLACEHOLDERS[name] }),
  );
}

function bindFileDrop(): void {
  const { classList } = document.body;
  document.ondragover = (event) => {
    event.preventDefault();
    classList.toggle("dropping", event.dataTransfer?.types.includes("Files"));
  };
  document.ondragleave = () => classList.remove("dropping");
  document.ondrop = (event) => {
    event.preventDefault();
    classList.remove("dropping");
    if (event.dataTransfer?.files[0]) openFile("graph", event.dataTransfer.files[0]);
  };
}

export function mountFileControls(): void {
  const reading = findElement<HTMLDetailsElement>("#reading");
  const chooser = findElement<HTMLInputElement>("#chooser");
  reading.append(...Object.keys(READING_LABELS).map(createReadingRow));
  findElement("#open").onclick = () => chooser.click();
  bindChooser(chooser, "graph");
  bindFileDrop();
  offerDownload(findElement("#own-file"), FULLERENE.content, FULLERENE_FILE);
  effect(() => {
    const settings = state.settings.value;
    const needsFile = parseGeneratorFile(settings.graph) !== undefined && !getFile("graph");
    findElement("#open span").textContent = needsFile ? "Open the generator’s file" : "Open a graph file";
    findElement("#own-file").hidden = !isFullerene(settings);
    reading.hidden = !settings.digest || ![undefined, "points"].includes(parseGeneratorName(settings.graph));
  });
  effect(() => {
    if (graphProblem.value?.choices.length === 0) reading.open = true;
  });
}
