import type * as portable from "../../assembly/index.ts";
import { InputError } from "../core/errors.ts";
import { checkMemory, createMemoryError, MIB } from "./resources.ts";

export const BACKENDS = ["wasm", "js"] as const;
export type Backend = (typeof BACKENDS)[number];

export type KernelArray = Uint8Array | Int32Array | Float64Array;

export interface ArrayType<T extends KernelArray> {
  readonly BYTES_PER_ELEMENT: number;
  new (length: number): T;
  new (buffer: ArrayBuffer, byteOffset: number, length: number): T;
}

/** An array in memory that the kernels can access. */
export interface Slab<T extends KernelArray> {
  /** The contents. A later allocation in the arena may detach this view, so read the property each time and never return it to a user. */
  readonly view: T;
  /** What a kernel receives: an address in WebAssembly, the array itself in JavaScript. */
  readonly handle: unknown;
}

export type Bytes = Slab<Uint8Array>;
export type Ints = Slab<Int32Array>;
export type Floats = Slab<Float64Array>;

declare const opaque: unique symbol;

/** An object that a kernel made: an address in WebAssembly. The host only passes it back. */
export interface Opaque<T> {
  readonly [opaque]: T;
}

// Booleans are absent on purpose: WebAssembly would return them as 0 and 1.
type HostType<T> = T extends KernelArray
  ? Slab<T>
  : T extends number | ReturnType<() => void>
    ? T
    : T extends boolean
      ? never
      : Opaque<T>;
type HostTypes<Parameters extends unknown[]> = { [I in keyof Parameters]: HostType<Parameters[I]> };

/** The exports of assembly/index.ts, with slabs in place of arrays. */
export type Kernels = {
  [Name in keyof typeof portable]: (typeof portable)[Name] extends (...parameters: infer P) => infer R
    ? (...parameters: HostTypes<P>) => HostType<R>
    : never;
};

/** The same memory, as bytes. */
export function viewAsBytes(slab: Ints): Bytes {
  const bytes = (): Uint8Array =>
    new Uint8Array(slab.view.buffer, slab.view.byteOffset, slab.view.byteLength);
  return {
    handle: typeof slab.handle === "number" ? slab.handle : bytes(),
    get view() {
      return bytes();
    },
  };
}

/** What a back end provides. */
export interface Memory {
  readonly kernels: Kernels;
  /** The address space that it may grow into. */
  readonly addressBytes: number;
  /** A zeroed array. */
  allocate<T extends KernelArray>(type: ArrayType<T>, length: number): Slab<T>;
  release(): void;
}

/** Wraps raw kernels so that they take slabs. Only slabs have a `view`. */
export function wrapKernels(raw: Record<string, unknown>): Kernels {
  const unwrap = (argument: unknown): unknown =>
    typeof argument === "object" && "view" in argument! && "handle" in argument ? argument.handle : argument;
  const kernels: Record<string, unknown> = {};
  for (const [name, kernel] of Object.entries(raw)) {
    if (typeof kernel !== "function") continue;
    kernels[name] = (...parameters: unknown[]) => {
      try {
        return kernel(...parameters.map(unwrap));
      } catch (error) {
        // The only `unreachable` instruction is the allocator's, after the memory has failed to grow.
        if (!(error instanceof WebAssembly.RuntimeError && /unreachable/i.test(error.message))) throw error;
        throw new InputError(`out of memory in the kernel ${name}`, "MEMORY_LIMIT", { cause: error });
      }
    };
  }
  return kernels as Kernels;
}

/** WebAssembly addresses 4 GiB, and kernels index an array with signed 32-bit numbers. */
export const ARENA_LIMIT = 3900 * MIB;
export const SLAB_LIMIT = 2020 * MIB;

/** The kernels of one back end, with memory that no other job shares. Everything in it is freed at once. */
export class Arena {
  private usedBytes = 0;
  private openedMemory: Memory | undefined;

  /** The memory is opened on first use, since it reserves address space. */
  constructor(private readonly openMemory: () => Memory) {}

  private get memory(): Memory {
    return (this.openedMemory ??= this.openMemory());
  }

  get kernels(): Kernels {
    return this.memory.kernels;
  }

  /** Throws MEMORY_LIMIT if `bytes` more will not fit. */
  checkCapacity(bytes: number): void {
    const requiredBytes = this.usedBytes + bytes;
    if (requiredBytes > ARENA_LIMIT) throw createMemoryError(requiredBytes, ARENA_LIMIT, "the limit");
    checkMemory(requiredBytes, this.memory.addressBytes);
  }

  bytes(contents: number | ArrayLike<number>): Bytes {
    return this.slab(Uint8Array, contents);
  }

  /** A zeroed array of the given length, or a copy of the given values. */
  ints(contents: number | ArrayLike<number>): Ints {
    return this.slab(Int32Array, contents);
  }

  floats(contents: number | ArrayLike<number>): Floats {
    return this.slab(Float64Array, contents);
  }

  /** A random stream for kernels: see assembly/random.ts. */
  stream(seed: number, index = 0): Ints {
    const stream = this.ints(4);
    this.kernels.seedStream(stream, seed, index);
    return stream;
  }

  /** Lets a later job reuse the memory. An arena that is never released is collected as garbage. */
  release(): void {
    this.openedMemory?.release();
  }

  private slab<T extends KernelArray>(type: ArrayType<T>, contents: number | ArrayLike<number>): Slab<T> {
    const length = typeof contents === "number" ? contents : contents.length;
    const bytes = length * type.BYTES_PER_ELEMENT;
    if (bytes > SLAB_LIMIT) throw createMemoryError(bytes, SLAB_LIMIT, "the limit for one array");
    this.checkCapacity(bytes);
    this.usedBytes += bytes;
    const slab = this.memory.allocate(type, length);
    if (typeof contents !== "number") slab.view.set(contents);
    return slab;
  }
}
