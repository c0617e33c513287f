import { expect, test } from "vitest";
import { ARENA_LIMIT, BACKENDS, SLAB_LIMIT } from "../../src/engine/arena.ts";
import { createArena } from "../../src/engine/backends.ts";

test.each(BACKENDS)(
  "arrays on %s start as zeros and do not overlap, in fresh memory and in reused",
  (backend) => {
    for (const lengths of [
      [0, 1, 3, 17, 4096, 1e5],
      [5, 1e6, 63, 64, 3e6],
      [1e5, 7],
    ]) {
      const arena = createArena(backend);
      const slabs = lengths.map((length, index) => {
        const slab = arena.bytes(length);
        expect(slab.view.findIndex((byte) => byte !== 0)).toBe(-1);
        slab.view.fill(index + 1);
        return slab;
      });
      slabs.forEach(({ view }, index) =>
        expect([view.length, view.findIndex((byte) => byte !== index + 1)]).toEqual([lengths[index], -1]),
      );
      arena.release();
    }
  },
);

test("an array may pass 1 GiB, and one past the limits is refused with its size", () => {
  const arena = createArena("wasm");
  const [large, next] = [arena.bytes(1.5 * 2 ** 30), arena.bytes([9])];
  large.view[large.view.length - 1] = 7;
  expect([large.view.at(-1), next.view[0]]).toEqual([7, 9]);
  expect(() => arena.bytes(SLAB_LIMIT + 1)).toThrow(/\d+ MiB/);
  expect(() => arena.checkCapacity(ARENA_LIMIT)).toThrow(/needs 54\d\d MiB/);
});
