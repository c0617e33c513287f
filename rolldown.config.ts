import { chmodSync, readFileSync } from "node:fs";
import { defineConfig, type Plugin, type RolldownOptions } from "rolldown";
import { notices } from "./tools/notices.ts";

/** In JavaScript builds a kernel's `.portable.ts` twin stands in for its WebAssembly-only namesake. */
export const extensions = [".portable.ts", ".ts", ".js", ".mjs", ".json"];

/** Serves the compiled kernels as a base64 string, so that they load the same way in every runtime. */
export const embeddedKernels = {
  name: "embedded-kernels",
  resolveId: (id: string) => (id === "virtual:kernels" ? "\0kernels" : null),
  load: (id: string) =>
    id === "\0kernels" ? `export default "${readFileSync("build/kernels.wasm", "base64")}";` : null,
} satisfies Plugin;

/** openchemlib would triple the size of the worker. Molecules are parsed one at a time, on the calling thread. */
const withoutMolecules = {
  name: "without-molecules",
  load: (id: string) =>
    id.endsWith("molecules.ts")
      ? 'export function readSdf() { throw new Error("NOT_IN_WORKER"); } export const readSmiles = readSdf;'
      : null,
} satisfies Plugin;

const executable = {
  name: "executable",
  writeBundle: () => chmodSync("dist/cli.cjs", 0o755),
} satisfies Plugin;

const { dependencies } = JSON.parse(readFileSync("package.json", "utf8")) as { dependencies: object };

// The kernels hold parts of AssemblyScript's standard library.
const { collect, emit } = notices({ packages: ["assemblyscript"] });

const common = {
  platform: "neutral",
  // Only packages for Node stay outside: the library has no bare imports, so it runs unbundled in a page.
  // valibot is a dependency only for the declaration files.
  external: [/^node:/, ...Object.keys(dependencies).filter((name) => name !== "valibot")],
  resolve: { extensions, mainFields: ["module", "main"] },
  plugins: [embeddedKernels, collect],
} satisfies RolldownOptions;

// Every chunk lies beside worker.js, which is how it finds that file.
export default defineConfig([
  {
    ...common,
    input: { index: "src/index.ts", node: "src/node.ts" },
    output: { dir: "dist", cleanDir: true },
  },
  // One file, because not every bundler can follow imports inside a worker.
  {
    ...common,
    input: "src/worker.ts",
    plugins: [...common.plugins, withoutMolecules],
    output: { dir: "dist", codeSplitting: false, minify: true },
  },
  // The command, with its own copy of the library. CommonJS, since Node's ES module loader takes 4 ms to start.
  {
    ...common,
    input: { cli: "src/cli/launch.ts", "batch-worker": "src/cli/batch-worker.ts" },
    plugins: [...common.plugins, executable, emit],
    treeshake: { moduleSideEffects: false },
    platform: "node",
    output: {
      dir: "dist",
      entryFileNames: "[name].cjs",
      format: "cjs",
      chunkFileNames: "command-[name].cjs",
      minify: true,
    },
  },
]);
