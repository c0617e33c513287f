import { computed } from "@preact/signals-core";
import { BLANK, COLOURS, FIRST, LEVELS, RAMP, type RenderStyle } from "../shades.ts";
import { state } from "../state.ts";

/** After Okabe and Ito's colours, which stay distinct under the common kinds of colour blindness. */
const DISTINCT = {
  light: ["#0072b2", "#e69f00", "#cc79a7", "#009e73", "#56b4e9", "#d55e00", "#f0e442", "#30343b"],
  dark: ["#56b4e9", "#e69f00", "#cc79a7", "#009e73", "#0072b2", "#d55e00", "#f0e442", "#e8eaee"],
};

/** Blue to amber with lightness rising throughout, so that its order survives any colour blindness. */
const RAMP_STOPS = ["#27408b", "#3f7fb8", "#9db3ad", "#f7c844"];

const EXTRA_COLOURS = ["#7b3fb0", "#8c5a3c", "#9aa3ad", "#a6d854"];

type Rgb = number[];

const parseHexColour = (hex: string): Rgb => [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16));

function interpolateRamp(fraction: number): Rgb {
  const position = fraction * (RAMP_STOPS.length - 1);
  const step = Math.min(Math.floor(position), RAMP_STOPS.length - 2);
  const [from, to] = [parseHexColour(RAMP_STOPS[step]), parseHexColour(RAMP_STOPS[step + 1])];
  return from.map((channel, i) => Math.round(channel + (position - step) * (to[i] - channel)));
}

/** Colours beyond the distinct ones: hues at multiples of the golden angle, at three levels of lightness. */
function generateColour(index: number): Rgb {
  const hue = index * Math.PI * (3 - Math.sqrt(5));
  const lightness = [90, 140, 185][index % 3];
  return [0, 1, 2].map((channel) => Math.round(lightness + 68 * Math.cos(hue - (2 * Math.PI * channel) / 3)));
}

const THEME_COLOURS = ["ink", "muted", "line", "card", "blank", "faint"] as const;

export interface Palette extends Pick<RenderStyle, "css" | "pixels"> {
  /** Colours of the style sheet. */
  themeColours: Record<(typeof THEME_COLOURS)[number], string>;
}

export const palette = computed((): Palette => {
  const style = getComputedStyle(document.documentElement);
  const themeColours = Object.fromEntries(
    THEME_COLOURS.map((name) => [name, style.getPropertyValue(`--${name}`).trim()]),
  ) as Palette["themeColours"];
  const distinct = [...DISTINCT[state.isDarkTheme.value ? "dark" : "light"], ...EXTRA_COLOURS];
  const colours: Rgb[] = [];
  colours[BLANK] = parseHexColour(themeColours.blank);
  for (let i = 0; i < COLOURS; i++)
    colours[FIRST + i] = distinct[i] ? parseHexColour(distinct[i]) : generateColour(i);
  for (let i = 0; i < LEVELS; i++) colours[RAMP + i] = interpolateRamp(i / (LEVELS - 1));
  return {
    css: colours.map((rgb) => `rgb(${rgb.join(",")})`),
    pixels: new Uint32Array(Uint8Array.from(colours.flatMap((rgb) => [...rgb, 255])).buffer),
    themeColours,
  };
});

export function bindTheme(): void {
  const query = matchMedia("(prefers-color-scheme: dark)");
  const updateTheme = (): void => void (state.isDarkTheme.value = query.matches);
  query.addEventListener("change", updateTheme);
  updateTheme();
}
