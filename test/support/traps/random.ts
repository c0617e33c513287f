import { hash } from "node:crypto";

/** The random choices that define one instance. They depend on `key` alone, and not on the library's generator. */
export class InstanceRandom {
  #key;
  #drawCount = 0;
  /** Whether sizes are cut down so that the instance can be enumerated. */
  tiny;

  constructor(key, tiny) {
    this.#key = key;
    this.tiny = tiny;
  }

  drawUniform(min = 0, max = 1) {
    const digest = hash("sha256", `${this.#key}:${this.#drawCount++}`, "buffer");
    return min + ((max - min) * digest.readUIntBE(0, 6)) / 2 ** 48;
  }

  drawLogUniform(min, max) {
    return Math.exp(this.drawUniform(Math.log(min), Math.log(max)));
  }

  /** An integer from `min` to `max` inclusive. */
  drawInteger(min, max) {
    return Math.floor(this.drawUniform(min, max + 1));
  }

  /** An integer from `min` to `max`, or `tinySize` in a tiny instance. */
  drawSize(min, max, tinySize = 2) {
    return this.tiny ? tinySize : this.drawInteger(min, max);
  }

  drawItem(items) {
    return items[this.drawInteger(0, items.length - 1)];
  }

  shuffleItems(items) {
    return items
      .map((item) => [this.drawUniform(), item])
      .sort(([a], [b]) => a - b)
      .map(([, item]) => item);
  }
}
