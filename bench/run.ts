// Runs the suites named on the command line, or all of them: npm run bench -- hardcore potts
import { fork } from "node:child_process";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { cpus } from "node:os";
import { HEADER } from "./harness.ts";

/** Each suite gets a process of its own: Playwright, once loaded, makes every later promise several times slower. */
async function forkSuites(selected: string[]): Promise<void> {
  const suiteNames = readdirSync(new URL("suites", import.meta.url)).map((file) => file.replace(/\.ts$/, ""));
  const unknown = selected.find((name) => !suiteNames.includes(name));
  if (unknown) throw new Error(`no suite is named ${unknown}: choose from ${suiteNames.join(", ")}`);

  console.log(`${cpus()[0].model}, ${cpus().length} cores, Node ${process.versions.node}`);
  for (const name of selected.length > 0 ? selected : suiteNames) {
    console.log(`\n### ${name}\n\n${HEADER}`);
    const [status] = (await once(fork(process.argv[1], [name]), "exit")) as [number | null];
    if (status !== 0) throw new Error(`the suite ${name} failed`);
  }
}

async function runSuite(name: string): Promise<void> {
  const suite = (await import(`./suites/${name}.ts`)) as { default: () => Promise<void> };
  await suite.default();
}

await (process.send ? runSuite(process.argv[2]) : forkSuites(process.argv.slice(2)));
