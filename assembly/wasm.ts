// The WebAssembly module: the kernels, and the allocator through which the host lays out their arrays.
export * from "./index";

/** Allocates `bytes` bytes, aligned to a cache line and uninitialised. */
export function allocate(bytes: i32): usize {
  // One heap.alloc is limited to 1 GiB, but consecutive allocations are contiguous.
  const half = (bytes >> 1) + 32;
  const start = heap.alloc(half);
  // The second allocation's header lies inside the block, and the host assumes that new pages are zero.
  store<usize>(heap.alloc(half) - sizeof<usize>(), 0);
  return (start + 63) & ~63;
}

/** Frees every allocation. */
export function releaseAll(): void {
  heap.reset();
}
