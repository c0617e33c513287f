/** The properties of `source` that are named in `keys` and are not undefined. */
export function pick(source: object, keys: readonly string[]): Record<string, unknown> {
  return Object.fromEntries(
    Object.entries(source).filter(([key, value]) => keys.includes(key) && value !== undefined),
  );
}
