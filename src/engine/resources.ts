// The cores and the memory that this thread may use, under the limits that clusters and containers set.
import { InputError } from "../core/errors.ts";

export const MIB = 2 ** 20;
const GIB = 2 ** 30;

export const isNode = typeof process === "object" && typeof process.versions?.node === "string";

export interface Resources {
  /** Bytes of physical memory that are available, under any cgroup or Slurm limit. */
  memoryBytes: number;
  /** Bytes of address space for this thread's allocations: Infinity, except under `ulimit -v`. */
  addressBytes: number;
  /** How many workers fit in the rest of the address space, and the `addressBytes` of each. */
  maxWorkers: number;
  workerAddressBytes: number;
}

/** Measured on Node 26: a worker's stack, heap, code range and malloc arena reserve 394 MiB when it starts. */
const WORKER_OVERHEAD_BYTES = 448 * MIB;
const MIN_WORKER_ADDRESS_BYTES = 128 * MIB;
/** From this limit on, Node keeps V8's trap handler, which reserves 8 GiB for each WebAssembly memory. */
const MIN_TRAP_HANDLER_LIMIT = 16 * GIB;
const TRAP_HANDLER_THREAD_BYTES = 25 * GIB;
export const NO_TRAP_HANDLER_FLAG = "--disable-wasm-trap-handler";

/** The text of a file under /proc or /sys, or "" on a system that has no such file. */
function readSystemFile(path: string): string {
  try {
    return process.getBuiltinModule("node:fs").readFileSync(path, "utf8");
  } catch {
    return "";
  }
}

const parseLimit = (text: string | undefined): number => Number(text) || Infinity;

export function getCoreCount(): number {
  if (!isNode) return navigator.hardwareConcurrency || 1;
  // Without a task plugin, Slurm does not restrict the CPU affinity.
  const { SLURM_CPUS_PER_TASK, SLURM_CPUS_ON_NODE } = process.env;
  return Math.min(navigator.hardwareConcurrency, parseLimit(SLURM_CPUS_PER_TASK ?? SLURM_CPUS_ON_NODE));
}

/** The soft limit of `ulimit -v` in bytes, or Infinity if it is absent or too large to matter. */
export function getAddressLimit(): number {
  const limit = parseLimit(/^Max address space +(\d+)/m.exec(readSystemFile("/proc/self/limits"))?.[1]);
  return limit < Infinity && limit < 2 * (getCoreCount() + 1) * TRAP_HANDLER_THREAD_BYTES ? limit : Infinity;
}

/**
 * The smallest memory limit of this process's cgroup and its ancestors, in cgroup v1 or v2. `constrainedMemory` reads
 * only the leaf, and Slurm sets the limit on a parent.
 */
export function getCgroupLimit(readFile = readSystemFile): number {
  const limits = [...readFile("/proc/self/cgroup").matchAll(/^\d+:(memory|):(.*)$/gm)].flatMap(
    ([, controller, path]) =>
      path.split("/").map((_, depth, parts) => {
        const directory = `/sys/fs/cgroup${controller && "/memory"}${parts.slice(0, depth + 1).join("/")}`;
        return parseLimit(readFile(`${directory}/${controller ? "memory.limit_in_bytes" : "memory.max"}`));
      }),
  );
  return Math.min(...limits);
}

function getMemoryLimit(): number {
  const { SLURM_MEM_PER_NODE, SLURM_MEM_PER_CPU, SLURM_CPUS_ON_NODE = 1 } = process.env;
  return Math.min(
    process.getBuiltinModule("node:os").totalmem(),
    getCgroupLimit(),
    MIB * parseLimit(SLURM_MEM_PER_NODE),
    MIB * parseLimit(SLURM_MEM_PER_CPU) * Number(SLURM_CPUS_ON_NODE),
  );
}

function partitionAddressSpace(): Omit<Resources, "memoryBytes"> {
  const limit = isNode ? getAddressLimit() : Infinity;
  if (limit === Infinity) return { addressBytes: limit, maxWorkers: limit, workerAddressBytes: limit };
  const usedBytes = 1024 * Number(/^VmSize:\s*(\d+)/m.exec(readSystemFile("/proc/self/status"))?.[1]);
  const freeBytes = limit - usedBytes;
  const flags = `${process.execArgv} ${process.env.NODE_OPTIONS}`;
  const hasTrapHandler = limit >= MIN_TRAP_HANDLER_LIMIT && !flags.includes(NO_TRAP_HANDLER_FLAG);
  const minSlotBytes = hasTrapHandler
    ? TRAP_HANDLER_THREAD_BYTES
    : WORKER_OVERHEAD_BYTES + MIN_WORKER_ADDRESS_BYTES;
  // The workers get equal slots of one half, and the calling thread keeps the other half.
  const maxWorkers = Math.min(Math.max(2, getCoreCount()), Math.floor(freeBytes / 2 / minSlotBytes));
  return maxWorkers < 2
    ? { addressBytes: freeBytes, maxWorkers: 0, workerAddressBytes: 0 }
    : {
        addressBytes: freeBytes / 2,
        maxWorkers,
        workerAddressBytes: freeBytes / 2 / maxWorkers - WORKER_OVERHEAD_BYTES,
      };
}

let resources: Resources | undefined;
let memoryBytes: number | undefined;

/** Measured once for each thread. `memoryBytes` is read on demand, since a small job never needs it. */
export function getResources(): Resources {
  return (resources ??= {
    ...partitionAddressSpace(),
    get memoryBytes() {
      return (memoryBytes ??= isNode ? Math.max(0, getMemoryLimit() - process.memoryUsage.rss()) : 8 * GIB);
    },
  });
}

/** Confines a worker to its slot of a limited address space. It then starts no workers of its own. */
export function setAddressBytes(addressBytes: number): void {
  if (addressBytes < Infinity) Object.assign(getResources(), { addressBytes, maxWorkers: 0 });
}

export function createMemoryError(requiredBytes: number, limitBytes: number, limitName: string): InputError {
  const required = `${Math.ceil(requiredBytes / MIB)} MiB (${Math.ceil(requiredBytes)} bytes)`;
  return new InputError(
    `this job needs ${required} of memory or more; ${limitName} is ${Math.floor(limitBytes / MIB)} MiB`,
    "MEMORY_LIMIT",
  );
}

/** Smaller allocations are not worth reading the limits for. */
const MIN_CHECKED_BYTES = 16 * MIB;

/** Throws MEMORY_LIMIT if `requiredBytes` exceeds the available memory, or `addressBytes` of address space. */
export function checkMemory(requiredBytes: number, addressBytes = getResources().addressBytes): void {
  if (requiredBytes > addressBytes)
    throw createMemoryError(requiredBytes, addressBytes, "the address space available under ulimit -v");
  if (requiredBytes > MIN_CHECKED_BYTES && requiredBytes > getResources().memoryBytes)
    throw createMemoryError(
      requiredBytes,
      getResources().memoryBytes,
      "the memory available to this process",
    );
}
