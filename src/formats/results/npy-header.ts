import { encode } from "../text/bytes.ts";

/** The start of a .npy file of format 1.0: a 10-byte prefix, and a header that is padded to end at a multiple of 64. */
export function encodeNpyHeader(dtype: string, shape: readonly number[]): Uint8Array {
  const header = `{'descr': '${dtype}', 'fortran_order': False, 'shape': (${shape.join(", ")}), }`.padEnd(
    117,
  );
  return Uint8Array.of(0x93, ...encode("NUMPY"), 1, 0, header.length + 1, 0, ...encode(`${header}\n`));
}
