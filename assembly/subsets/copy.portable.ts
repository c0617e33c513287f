import { Ints } from "../machine";

export function repeatWords(
  target: Ints,
  offset: i32,
  source: Ints,
  count: i32,
  stride: i32,
  copyCount: i32,
): void {
  for (; copyCount > 0; copyCount--, offset += stride)
    for (let i = 0; i < count; i++) target[offset + i] = source[i];
}
