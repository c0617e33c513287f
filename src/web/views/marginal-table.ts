// The table of marginals. Only one page of its rows is in the document.
import { batch, computed, effect, signal, untracked } from "@preact/signals-core";
import { setPlaying } from "../actions.ts";
import {
  filterRows,
  formatRow,
  formatSiteName,
  getRowSite,
  sortRows,
  type MarginalTable,
  type RowOrder,
} from "../marginal-rows.ts";
import { displayedMarginals, state } from "../state.ts";
import { createElement, findElement, formatInteger } from "./dom.ts";

const PAGE_SIZE = 100;

const query = signal("");
const order = signal<RowOrder>();
const pageIndex = signal(0);

const sortedRows = computed(() =>
  displayedMarginals.value ? sortRows(displayedMarginals.value, order.value) : [],
);
const rows = computed(() =>
  displayedMarginals.value ? filterRows(displayedMarginals.value, sortedRows.value, query.value) : [],
);
const pageStart = computed(() =>
  PAGE_SIZE * pageIndex.value < rows.value.length ? PAGE_SIZE * pageIndex.value : 0,
);

function createRow(table: MarginalTable, row: number): HTMLTableRowElement {
  const site = getRowSite(table, row);
  const name = formatSiteName(table, site) + (table.stateCount > 1 ? ` = ${row % table.stateCount}` : "");
  const highlightSite = (): void => void (state.highlight.value = { site, origin: "table" });
  const cells = [name, ...formatRow(table, row)].map((text) => createElement("td", {}, text));
  const element = createElement(
    "tr",
    { tabIndex: -1, onpointermove: highlightSite, onfocus: highlightSite },
    ...cells,
  );
  element.dataset.site = String(site);
  return element;
}

function bindSortButton(heading: HTMLElement): void {
  const column = heading.dataset.column as RowOrder["column"];
  findElement("button", heading).onclick = () =>
    batch(() => {
      const isDescending = order.value?.column === column ? !order.value.isDescending : column !== "site";
      order.value = { column, isDescending };
      pageIndex.value = 0;
    });
  effect(() => {
    const direction = order.value?.isDescending ? "descending" : "ascending";
    heading.ariaSort = order.value?.column === column ? direction : "none";
  });
}

/** Turns to the row of the site that is highlighted in the picture, if the search includes it. */
function revealSite(site: number, scroller: HTMLElement): void {
  const index = rows.value.indexOf(site * displayedMarginals.value!.stateCount);
  if (index < 0) return;
  pageIndex.value = Math.floor(index / PAGE_SIZE);
  // The page is rendered after the current effect.
  queueMicrotask(() => {
    const row = scroller.querySelector<HTMLElement>(`[data-site="${site}"]`);
    if (row) scroller.scrollTop = row.offsetTop - scroller.clientHeight / 2;
  });
}

export function mountMarginalTable(): void {
  const card = findElement("#marginals");
  const [body, scroller] = [findElement("tbody", card), findElement(".scroller", card)];
  const search = findElement<HTMLInputElement>("[type=search]", card);
  const [previous, next] = [".previous", ".next"].map((name) => findElement<HTMLButtonElement>(name, card));
  const renderedRows = computed(() =>
    rows.value
      .slice(pageStart.value, pageStart.value + PAGE_SIZE)
      .map((row) => createRow(displayedMarginals.value!, row)),
  );

  card.querySelectorAll<HTMLElement>("th").forEach(bindSortButton);
  search.oninput = () => batch(() => ([query.value, pageIndex.value] = [search.value, 0]));
  previous.onclick = () => (pageIndex.value = pageStart.value / PAGE_SIZE - 1);
  next.onclick = () => (pageIndex.value = pageStart.value / PAGE_SIZE + 1);
  findElement(".close", card).onclick = () => setPlaying(true);

  effect(() => {
    card.hidden = !displayedMarginals.value;
    findElement("h2", card).textContent = displayedMarginals.value?.event ?? "";
  });
  effect(() => {
    const [start, rowCount] = [pageStart.value, rows.value.length];
    const end = start + renderedRows.value.length;
    body.replaceChildren(...renderedRows.value);
    scroller.scrollTop = 0;
    previous.disabled = start === 0;
    next.disabled = end === rowCount;
    findElement(".range", card).textContent = rowCount
      ? `${formatInteger(start + 1)}–${formatInteger(end)} of ${formatInteger(rowCount)}`
      : "No site matches";
  });
  effect(() => {
    const site = String(state.highlight.value?.site);
    for (const row of renderedRows.value) row.classList.toggle("highlighted", row.dataset.site === site);
  });
  effect(() => {
    const highlight = state.highlight.value;
    if (highlight?.origin === "picture") untracked(() => revealSite(highlight.site, scroller));
  });
}
