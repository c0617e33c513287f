import { SaxesParser } from "saxes";
import { InputError } from "../../core/errors.ts";
import { checkDepth, failAt, decodePrefix, quote, SPACE } from "./bytes.ts";

const TAG_END = 62;
const CHUNK_BYTES = 1 << 16;

/** The maximum size of the text between two tags, which the parser holds as one string. yEd embeds images. */
const MAX_TEXT_BYTES = 1 << 27;

export type Attributes = Record<string, string | undefined>;

export interface XmlHandlers {
  /** Names come without their namespace prefix. The root is at depth 1. */
  open(name: string, attributes: Attributes, line: number, depth: number): void;
  close(name: string, depth: number): void;
  text?(text: string): void;
}

const getLocalName = (name: string): string => name.slice(name.indexOf(":") + 1);

export function requireAttribute(
  attributes: Attributes,
  name: string,
  element: string,
  line: number,
): string {
  return attributes[name] ?? failAt(line, `this <${element}> has no ${name}`);
}

/** Streams a document whose root must be `root` through the handlers. Entities are never expanded or fetched. */
export function parseXml(bytes: Uint8Array, root: string, handlers: XmlHandlers): void {
  const parser = new SaxesParser({ xmlns: false });
  let depth = 0;
  let bytesSinceTag = 0;
  parser.on("error", ({ message }) =>
    failAt(parser.line, `bad XML: ${message.replace(/^\d+:\d+: |\.$/g, "")}`),
  );
  parser.on("doctype", (text) => {
    if (text.includes("<!ENTITY")) failAt(parser.line, "XML that declares entities is not read");
  });
  parser.on("opentag", (tag) => {
    const name = getLocalName(tag.name);
    if (depth === 0 && name !== root)
      failAt(parser.line, `the document must be a <${root}>, not ${quote(name)}`);
    checkDepth(++depth, parser.line);
    bytesSinceTag = 0;
    handlers.open(name, tag.attributes, parser.line, depth);
  });
  parser.on("closetag", (tag) => handlers.close(getLocalName(tag.name), depth--));
  if (handlers.text) {
    parser.on("text", handlers.text);
    parser.on("cdata", handlers.text);
  }

  // A declaration that can be read as single bytes is not in UTF-16, whatever it says.
  const declared = /^\s*<\?xml[^>]{0,200}?encoding\s*=\s*["'](?!utf-16)([\w-]+)/i.exec(
    decodePrefix(bytes),
  )?.[1];
  let decoder: TextDecoder;
  try {
    decoder = new TextDecoder(declared);
  } catch {
    throw new InputError(`the encoding ${declared} is not known: save the file as UTF-8`);
  }
  for (let from = bytes.findIndex((byte) => byte > SPACE), to; from < bytes.length; from = to) {
    // A chunk that ends with a tag splits no character, and decodes faster than a stream would.
    to = bytes.indexOf(TAG_END, from + CHUNK_BYTES) + 1 || bytes.length;
    if ((bytesSinceTag += to - from) > MAX_TEXT_BYTES)
      failAt(parser.line, "XML may have 128 MiB between two tags at most");
    parser.write(decoder.decode(bytes.subarray(from, to)));
  }
  parser.close();
}
