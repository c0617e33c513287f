// Exponential variates with no logarithm, 98 times in 100 (Marsaglia and Tsang, "The ziggurat method for generating
// random variables"). The density is covered by 256 layers of equal area, and most points of a layer lie under it.
import { exp, log } from "../../core/elementary.ts";
import { nextExponential, nextUniform, nextWord, type Stream } from "../../core/random.ts";

const LAYERS = 256;
/** Where the tail starts: the one value for which the layers end exactly at the top of the density. */
const TAIL = 7.69711747013105;

/** Layer i spans heights from exp(-widths[i]) to exp(-widths[i + 1]); the lowest is widened to stand for the tail. */
const widths = new Float64Array(LAYERS + 1);

function buildLayers(): void {
  widths[0] = TAIL + 1;
  widths[1] = TAIL;
  for (let i = 1; i < LAYERS - 1; i++)
    widths[i + 1] = -log(exp(-widths[i]) + (widths[0] * exp(-TAIL)) / widths[i]);
}

function drawOutsideRectangle(stream: Stream, layer: number, x: number): number {
  if (layer === 0) return TAIL + nextExponential(stream);
  const floor = exp(-widths[layer]);
  const height = floor + nextUniform(stream) * (exp(-widths[layer + 1]) - floor);
  // Starting again would give a fresh exponential variate, so any other source of one will do.
  return height < exp(-x) ? x : nextExponential(stream);
}

/** Fills an array with independent exponential variates of mean 1. */
export function fillExponentials(stream: Stream, values: Float64Array): void {
  if (widths[0] === 0) buildLayers();
  for (let i = 0; i < values.length; i++) {
    const word = nextWord(stream);
    const layer = word & (LAYERS - 1);
    const x = ((word >>> 8) * 2 ** -24 + (nextWord(stream) >>> 3) * 2 ** -53) * widths[layer];
    values[i] = x < widths[layer + 1] ? x : drawOutsideRectangle(stream, layer, x);
  }
}
