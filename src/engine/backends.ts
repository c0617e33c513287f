import { instantiateSync } from "@assemblyscript/loader";
import base64 from "virtual:kernels";
import * as portable from "../../assembly/index.ts";
import { InputError } from "../core/errors.ts";
import {
  wrapKernels,
  Arena,
  type ArrayType,
  type Backend,
  type KernelArray,
  type Slab,
  type Kernels,
  type Memory,
} from "./arena.ts";
import { getResources, MIB, NO_TRAP_HANDLER_FLAG } from "./resources.ts";

interface Instance {
  memory: WebAssembly.Memory;
  allocate(bytes: number): number;
  releaseAll(): void;
  kernels: Kernels;
  addressBytes: number;
}

/** WebAssembly memory never shrinks, so only a few small instances are worth keeping for reuse. */
const MAX_IDLE_BYTES = 2 ** 25;
const MAX_IDLE_INSTANCES = 4;

const idleInstances: Instance[] = [];
let compiledModule: WebAssembly.Module | undefined;
let portableKernels: Kernels | undefined;

const PAGE_BYTES = 2 ** 16;
const MAX_PAGES = 2 ** 16;
/** Under `ulimit -v`, WebAssembly gets this fraction of a thread's address space; the JavaScript heap needs the rest. */
const WASM_FRACTION = 0.8;
/** A new instance reserves this fraction of what the thread's other instances have left. */
const INSTANCE_FRACTION = 0.5;
/** For the kernels' static data and own objects, and for alignment. */
const OVERHEAD_BYTES = MIB;

let reservedBytes = 0;
const reservations = new FinalizationRegistry<number>((bytes) => (reservedBytes -= bytes));

function reserveMemory(maximum: number): WebAssembly.Memory {
  try {
    return new WebAssembly.Memory({ initial: 1, maximum });
  } catch (cause) {
    const hint = `under ulimit -v, start Node with ${NO_TRAP_HANDLER_FLAG}`;
    throw new InputError(`no address space is left for a WebAssembly memory: ${hint}`, "MEMORY_LIMIT", {
      cause,
    });
  }
}

function createInstance(): Instance {
  compiledModule ??= new WebAssembly.Module(Uint8Array.fromBase64(base64));
  const maxBytes = Math.max(
    8 * MIB,
    INSTANCE_FRACTION * (WASM_FRACTION * getResources().addressBytes - reservedBytes),
  );
  // V8 reserves address space for `maximum` pages at once.
  const maximum = Math.min(MAX_PAGES, Math.floor(maxBytes / PAGE_BYTES));
  const memory = reserveMemory(maximum);
  reservedBytes += maximum * PAGE_BYTES;
  reservations.register(memory, maximum * PAGE_BYTES);
  const raw = instantiateSync(compiledModule, { env: { memory } }).instance.exports;
  const addressBytes = maxBytes - OVERHEAD_BYTES;
  return { ...(raw as unknown as Instance), kernels: wrapKernels(raw), addressBytes };
}

class WasmSlab<T extends KernelArray> implements Slab<T> {
  private cached: T | undefined;

  constructor(
    private readonly memory: WebAssembly.Memory,
    private readonly type: ArrayType<T>,
    readonly handle: number,
    private readonly length: number,
  ) {}

  get view(): T {
    // Growing the memory detaches every view, which leaves it with no elements.
    if (!this.cached?.length) this.cached = new this.type(this.memory.buffer, this.handle, this.length);
    return this.cached;
  }
}

function openWasmMemory(): Memory {
  const instance = idleInstances.pop() ?? createInstance();
  // Pages that the instance has not had before are already zero, and cost nothing until they are touched.
  const dirtyBytes = instance.memory.buffer.byteLength;
  let released = false;
  return {
    kernels: instance.kernels,
    addressBytes: instance.addressBytes,
    allocate(type, length) {
      const address = instance.allocate(length * type.BYTES_PER_ELEMENT) >>> 0;
      const slab = new WasmSlab(instance.memory, type, address, length);
      if (address < dirtyBytes) slab.view.fill(0, 0, (dirtyBytes - address) / type.BYTES_PER_ELEMENT);
      return slab;
    },
    release() {
      const isWorthKeeping =
        idleInstances.length < MAX_IDLE_INSTANCES && instance.memory.buffer.byteLength <= MAX_IDLE_BYTES;
      // Under `ulimit -v` every instance is kept: a dropped one holds its reservation until it is garbage-collected.
      if (released || (!isWorthKeeping && instance.addressBytes === Infinity)) return;
      released = true;
      instance.releaseAll();
      idleInstances.push(instance);
      idleInstances.sort((a, b) => a.addressBytes - b.addressBytes);
    },
  };
}

function openPortableMemory(): Memory {
  return {
    kernels: (portableKernels ??= wrapKernels(portable)),
    addressBytes: getResources().addressBytes,
    allocate(type, length) {
      const view = new type(length);
      return { view, handle: view };
    },
    release() {},
  };
}

export function createArena(backend: Backend): Arena {
  return new Arena(backend === "wasm" ? openWasmMemory : openPortableMemory);
}

/** Calls `use` with a new arena, and releases it afterwards. */
export async function withArena<T>(backend: Backend, use: (arena: Arena) => Promise<T> | T): Promise<T> {
  const arena = createArena(backend);
  try {
    return await use(arena);
  } finally {
    arena.release();
  }
}
