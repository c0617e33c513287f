const NAMED: Record<string, string> = { amp: "&", lt: "<", gt: ">", quot: '"', apos: "'" };

/** Text with its character references replaced, as GML and Pajek writers use them for quotes and accents. */
export function decodeEntities(text: string): string {
  if (!text.includes("&")) return text;
  return text.replace(
    /&(?:#(\d{1,7}|x[\da-f]{1,6})|([a-z]{2,4}));/gi,
    (reference, number?: string, name = "") => {
      if (number === undefined) return Object.hasOwn(NAMED, name) ? NAMED[name] : reference;
      const code = Number(`0${number}`);
      return code <= 0x10ffff ? String.fromCodePoint(code) : reference;
    },
  );
}
