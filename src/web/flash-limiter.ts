// Limits how often the picture may change abruptly, for photosensitive viewers.
//
// WCAG 2, success criterion 2.3.1, defines a flash as a pair of opposing changes of at least 0.1 in relative luminance,
// or of saturated red, over a large area, and allows three a second. Here the changes themselves are limited to three
// a second, so the flashes to half of that. The test is on the pixels, and so covers every model and view.

/** Pictures are compared as RGBA thumbnails of this side, in which finer patterns average out. */
export const THUMBNAIL_SIDE = 96;
export const MIN_TRANSITION_INTERVAL_MS = 340;

const BLOCK_SIDE = 16;
const BLOCKS_PER_ROW = THUMBNAIL_SIDE / BLOCK_SIDE;
/** In linear light. Luminance is a weighted mean of the channels, so it changes by no more than one of them does. */
const MIN_CHANGE = 0.08;
/** A picture that is redrawn at random keeps its mean colour, but it also counts as a transition. */
const MAX_CHANGED_FRACTION = 1 / 3;

const LINEAR_LIGHT = Float32Array.from({ length: 256 }, (_, byte) =>
  byte <= 10 ? byte / 255 / 12.92 : ((byte / 255 + 0.055) / 1.055) ** 2.4,
);

/** The mean of each channel of each block, at index 3 * block + channel. */
function computeBlockMeans(pixels: Uint8ClampedArray): Float32Array {
  const means = new Float32Array(3 * BLOCKS_PER_ROW ** 2);
  for (let y = 0, offset = 0; y < THUMBNAIL_SIDE; y++)
    for (let x = 0; x < THUMBNAIL_SIDE; x++, offset += 4) {
      const block = Math.floor(y / BLOCK_SIDE) * BLOCKS_PER_ROW + Math.floor(x / BLOCK_SIDE);
      for (let channel = 0; channel < 3; channel++)
        means[3 * block + channel] += LINEAR_LIGHT[pixels[offset + channel]] / BLOCK_SIDE ** 2;
    }
  return means;
}

function computeChangedFraction(before: Uint8ClampedArray, after: Uint8ClampedArray): number {
  const hasChanged = (i: number): boolean =>
    Math.abs(LINEAR_LIGHT[before[i]] - LINEAR_LIGHT[after[i]]) >= MIN_CHANGE;
  let changedCount = 0;
  for (let i = 0; i < after.length; i += 4)
    if (hasChanged(i) || hasChanged(i + 1) || hasChanged(i + 2)) changedCount++;
  return changedCount / THUMBNAIL_SIDE ** 2;
}

/** One channel of one block: its last extremum, the direction in which it reached it, and when it last reversed. */
interface Swing {
  extremum: number;
  direction: number;
  reversalTime: number;
}

export class FlashLimiter {
  private displayed: Uint8ClampedArray | undefined;
  private swings: Swing[] = [];
  private redrawTime = -Infinity;

  /** Whether a picture may be displayed at `time`, in ms. If so, it is recorded as displayed. */
  admitPicture(thumbnail: Uint8ClampedArray, time: number): boolean {
    const isRecent = (since: number): boolean => time - since < MIN_TRANSITION_INTERVAL_MS;
    const isRedraw =
      this.displayed && computeChangedFraction(this.displayed, thumbnail) > MAX_CHANGED_FRACTION;
    if (isRedraw && isRecent(this.redrawTime)) return false;
    const swings: Swing[] = [];
    for (const [index, mean] of computeBlockMeans(thumbnail).entries()) {
      const swing = this.swings[index] ?? { extremum: mean, direction: 0, reversalTime: -Infinity };
      // The change is measured from the extremum, since a swing may be spread over several frames.
      const change = mean - swing.extremum;
      if (change * swing.direction > 0) swings.push({ ...swing, extremum: mean });
      else if (Math.abs(change) < MIN_CHANGE) swings.push(swing);
      else if (isRecent(swing.reversalTime)) return false;
      else swings.push({ extremum: mean, direction: Math.sign(change), reversalTime: time });
    }
    this.displayed = thumbnail;
    this.swings = swings;
    if (isRedraw) this.redrawTime = time;
    return true;
  }
}
