// Text reaches the page only through text nodes, never as markup.

export function findElement<E extends Element = HTMLElement>(
  selector: string,
  within: ParentNode = document,
): E {
  return within.querySelector<E>(selector)!;
}

export function createElement<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]>,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const created = Object.assign(document.createElement(tag), properties);
  created.append(...children);
  return created;
}

/** Makes a link save this content, and lets go of what it held before. */
export function offerDownload(link: HTMLAnchorElement, content: Blob, name: string): void {
  URL.revokeObjectURL(link.href);
  link.href = URL.createObjectURL(content);
  link.download = name;
}

export const formatInteger = (value: number): string => Math.round(value).toLocaleString("en");

export const createButton = (label: string, onclick: () => void): HTMLButtonElement =>
  createElement("button", { type: "button", onclick }, label);

const COPIED_LABEL_MS = 1500;

/** Hidden on a host without HTTPS, where a page has no clipboard. */
export function createCopyButton(label: string, getText: () => string): HTMLButtonElement {
  const button = createButton(label, async () => {
    button.textContent = await navigator.clipboard.writeText(getText()).then(
      () => "Copied",
      () => "Blocked",
    );
    setTimeout(() => (button.textContent = label), COPIED_LABEL_MS);
  });
  return Object.assign(button, { className: "copy", hidden: !navigator.clipboard });
}

export const formatStatistic = (value: number): string =>
  value.toLocaleString("en", { maximumFractionDigits: Math.abs(value) < 1000 ? 2 : 0 });
