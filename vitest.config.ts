import { defineConfig } from "vitest/config";
import { embeddedKernels, extensions } from "./rolldown.config.ts";

/** Worker threads cannot load TypeScript, so code under test starts the built worker. */
const builtWorker = {
  name: "built-worker",
  transform: (code: string, id: string) =>
    id.endsWith("src/engine/thread.ts") ? code.replaceAll("./worker.js", "../../dist/worker.js") : null,
};

export default defineConfig({
  plugins: [embeddedKernels, builtWorker],
  // Test support code that the benchmarks share imports the package by name.
  resolve: {
    extensions,
    alias: [{ find: /^spinlane$/, replacement: `${import.meta.dirname}/src/index.ts` }],
  },
  test: {
    maxWorkers: "100%",
    testTimeout: 180_000,
    hookTimeout: 180_000,
    projects: [
      {
        extends: true,
        test: { name: "unit", include: ["test/**/*.test.ts"], exclude: ["test/shared", "test/browser"] },
      },
      { extends: true, test: { name: "shared", include: ["test/shared/**/*.test.ts"] } },
      { extends: true, test: { name: "browser", include: ["test/browser/**/*.test.ts"] } },
    ],
  },
});
