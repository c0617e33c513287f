// The differences between Node's worker threads and Web Workers.
import type { Endpoint } from "comlink";
import nodeEndpoint from "comlink/dist/esm/node-adapter.mjs";
import { isNode } from "./resources.ts";

export interface Thread {
  endpoint: Endpoint;
  /** Sets whether the thread keeps a Node process from exiting. */
  setKeepAlive(keepAlive: boolean): void;
  terminate(): void;
}

/** Not a literal where it is used, so that bundlers act only on the one `new Worker` meant for them. */
const WORKER_FILE = "./worker.js";

/** By default V8 reserves 512 MiB of address space for each worker's compiled JavaScript. */
const CODE_RANGE_MIB = 32;

function startWebWorker(): Worker {
  const baseUrl = import.meta.url;
  if (!baseUrl.startsWith("http") || new URL(baseUrl).origin === origin)
    return new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
  // A worker's script must have the page's origin, but may import the library from another, such as a CDN.
  const script = new Blob([`import ${JSON.stringify(new URL(WORKER_FILE, baseUrl))};`], {
    type: "text/javascript",
  });
  const scriptUrl = URL.createObjectURL(script);
  const worker = new Worker(scriptUrl, { type: "module" });
  URL.revokeObjectURL(scriptUrl);
  return worker;
}

/** Starts the library's worker or, in Node, another script beside it. `onExit` is called if the thread ends. */
export function startThread(onExit: (reason: string) => void, scriptFile = WORKER_FILE): Thread {
  if (!isNode) {
    const worker = startWebWorker();
    worker.addEventListener("error", ({ message }) => onExit(message || "its script did not load"));
    return { endpoint: worker, setKeepAlive() {}, terminate: () => worker.terminate() };
  }
  const threads = process.getBuiltinModule("node:worker_threads");
  // The parent's own flags, such as --input-type, would keep the worker from starting.
  const worker = new threads.Worker(new URL(scriptFile, import.meta.url), {
    execArgv: [],
    resourceLimits: { codeRangeSizeMb: CODE_RANGE_MIB },
  });
  worker.on("error", (error: Error) => onExit(error.message));
  worker.on("exit", (code) => onExit(`exit code ${code}`));
  return {
    endpoint: nodeEndpoint(worker as never),
    setKeepAlive: (keepAlive) => (keepAlive ? worker.ref() : worker.unref()),
    terminate: () => void worker.terminate(),
  };
}

/** Inside a worker: the endpoint that leads to its parent. */
export function getParentEndpoint(): Endpoint {
  return (isNode ? process.getBuiltinModule("node:worker_threads").parentPort : globalThis) as Endpoint;
}
