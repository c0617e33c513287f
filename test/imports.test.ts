import { globSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";

const root = join(import.meta.dirname, "..");

/** The files that a module loads before it runs. Type-only and dynamic imports load none. */
function listImports(file) {
  const statements = readFileSync(join(root, file), "utf8").matchAll(
    /^(?:import|export) (?!type )[^;]*?"(\.[^"]*\.ts)";/gm,
  );
  return Array.from(statements, ([, path]) => join(dirname(file), path));
}

function findCycles(files, getImports) {
  const [visited, cycles] = [new Set(), []];
  function visitFile(file, path) {
    if (path.includes(file)) cycles.push([...path.slice(path.indexOf(file)), file].join(" -> "));
    if (visited.has(file)) return;
    visited.add(file);
    for (const imported of getImports(file)) visitFile(imported, [...path, file]);
  }
  for (const file of files) visitFile(file, []);
  return cycles;
}

test("no module in src/ imports itself, directly or indirectly", () => {
  const files = globSync("src/**/*.ts", { cwd: root });
  expect(findCycles(files, listImports)).toEqual([]);
  const withBackEdge = (file) => (file.endsWith("errors.ts") ? [join("src", "index.ts")] : listImports(file));
  expect(findCycles(files, withBackEdge)).not.toEqual([]);
});
