// The page is an ordinary Vite app that imports the built package, so build that first.
import { readFileSync } from "node:fs";
import { GRAPH_FORMATS, listGenerators, listModels } from "spinlane";
import { defineConfig, type Plugin } from "vite";
import { notices, NOTICES } from "./notices.ts";

const { collect, emit } = notices({
  inherited: readFileSync(`dist/${NOTICES}`, "utf8"),
  packages: ["@fontsource-variable/inter"],
});

const REGISTRIES_SOURCE = `
  export const listModels = () => ${JSON.stringify(listModels())};
  export const listGenerators = () => ${JSON.stringify(listGenerators())};
  export const GRAPH_FORMATS = ${JSON.stringify(GRAPH_FORMATS)};`;

/** The main thread needs only the library's registries. As constants, they keep the library out of that bundle. */
const registries: Plugin = {
  name: "registries",
  enforce: "pre",
  resolveId: (id) => (id === "spinlane" ? "\0registries" : null),
  load: (id) => (id === "\0registries" ? REGISTRIES_SOURCE : null),
};

export default defineConfig({
  root: "src/web",
  base: "./",
  plugins: [registries, collect, emit],
  // As a module, the worker loads the parsers of molecules and other formats only when a file needs them.
  worker: { format: "es", plugins: () => [collect] },
  build: {
    outDir: "../../dist/page",
    emptyOutDir: true,
    assetsInlineLimit: 0,
    chunkSizeWarningLimit: 1200,
    reportCompressedSize: false,
    rolldownOptions: { checks: { bundlerTimings: false } },
  },
});
