// Makes docs/experiments.md: measures the points that docs/figures/ does not hold yet, then redraws the figures and tables.
// Usage: node bench/experiments.ts [PATTERN]     Only points whose name matches the regular expression are measured.
import { appendFileSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { format, resolveConfig } from "prettier";
import { drawChart } from "spinlane/node";
import type { Experiment } from "./experiments/experiment.ts";
import { hubStructures, plantedBiclique, singleHub } from "./experiments/hubs.ts";
import { hardcoreMixing, matchingMixing } from "./experiments/mixing-times.ts";
import { pottsSamplers } from "./experiments/potts-samplers.ts";

const resolveDocsPath = (name: string): string => fileURLToPath(new URL(`../docs/${name}`, import.meta.url));
const pattern = new RegExp(process.argv[2] ?? "");

async function updateExperiment<Row>(experiment: Experiment<Row>): Promise<void> {
  const dataPath = resolveDocsPath(`figures/${experiment.name}.jsonl`);
  const lines = existsSync(dataPath) ? readFileSync(dataPath, "utf8").split("\n").filter(Boolean) : [];
  const rowsByPoint = new Map(
    lines.map((line) => JSON.parse(line) as Row & { point: string }).map((row) => [row.point, row]),
  );
  for (const { name, measure } of experiment.points) {
    if (rowsByPoint.has(name) || !pattern.test(`${experiment.name} ${name}`)) continue;
    const startTime = performance.now();
    const row = { point: name, ...(await measure()) };
    appendFileSync(dataPath, `${JSON.stringify(row)}\n`);
    rowsByPoint.set(name, row);
    console.log(`${experiment.name} ${name}: ${((performance.now() - startTime) / 1000).toFixed(1)} s`);
  }
  const rows = experiment.points.flatMap(({ name }) => rowsByPoint.get(name) ?? []);
  if (rows.length === 0) return;
  writeFileSync(
    resolveDocsPath(`figures/${experiment.name}.svg`),
    await drawChart(experiment.createChart(rows)),
  );

  const [header, ...body] = experiment.createTable(rows);
  const table = [header, header.map(() => "---"), ...body]
    .map((cells) => `| ${cells.join(" | ")} |`)
    .join("\n");
  const pagePath = resolveDocsPath("experiments.md");
  const tableMarker = new RegExp(`(<!-- ${experiment.name} -->)[^]*?(<!-- end -->)`);
  const text = readFileSync(pagePath, "utf8").replace(tableMarker, `$1\n\n${table}\n\n$2`);
  writeFileSync(pagePath, await format(text, { ...(await resolveConfig(pagePath)), filepath: pagePath }));
}

await updateExperiment(hardcoreMixing);
await updateExperiment(matchingMixing);
for (const experiment of [singleHub, hubStructures, plantedBiclique]) await updateExperiment(experiment);
await updateExperiment(pottsSamplers);
