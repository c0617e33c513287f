// The URL's fragment, which holds the settings and the position of a paused chain. A browser never sends it to the host.
import { DEFAULTS, getModelInfo, normaliseSettings, type Settings } from "./settings.ts";

/** With the settings, this fixes the state of the live chain. */
export interface Position {
  sweeps: number;
  /** Each value that the control parameter has had, and the sweep at which it was set. */
  schedule: [sweeps: number, value: number][];
}

export interface Address {
  settings: Settings;
  pausedAt?: Position;
}

const NAMES = Object.keys(DEFAULTS);

function parsePosition(parameters: URLSearchParams): Position | undefined {
  const sweeps = Number(parameters.get("paused") ?? NaN);
  const schedule = (parameters.get("schedule")?.split(",") ?? []).map(
    (entry) => entry.split(":").map(Number) as [number, number],
  );
  const isValid = schedule.every(
    (entry, i) =>
      entry.length === 2 && entry.every(Number.isFinite) && entry[0] >= (schedule[i - 1]?.[0] ?? 0),
  );
  return isValid && sweeps >= 0 && sweeps < Infinity ? { sweeps, schedule } : undefined;
}

export function parseFragment(hash: string): Address {
  const parameters = new URLSearchParams(hash.replace(/^#/, ""));
  const entries = NAMES.map((name) => [name, parameters.get(name) ?? DEFAULTS[name]]);
  return { settings: normaliseSettings(Object.fromEntries(entries)), pausedAt: parsePosition(parameters) };
}

/** The settings that fix a result are written even at their defaults. */
export function formatFragment({ settings, pausedAt }: Address): string {
  const required = ["graph", "model", "seed", ...getModelInfo(settings).parameters.map(({ name }) => name)];
  const names = NAMES.filter((name) => required.includes(name) || settings[name] !== DEFAULTS[name]);
  const entries = names.map((name) => [name, settings[name]]);
  if (pausedAt) entries.push(["paused", String(pausedAt.sweeps)]);
  if (pausedAt && pausedAt.schedule.length > 1)
    entries.push(["schedule", pausedAt.schedule.map((entry) => entry.join(":")).join(",")]);
  const encode = (text: string): string =>
    encodeURIComponent(text).replace(/%3A|%2C|%3D/g, decodeURIComponent);
  return `#${entries.map(([name, value]) => `${name}=${encode(value)}`).join("&")}`;
}
