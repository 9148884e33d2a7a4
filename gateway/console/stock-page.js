// Every SKU, searched and paged by the node, so that the browser holds one page however many there are.

import { getPage } from './api.js';
import { element, patch } from './dom.js';
import { Pager } from './pager.js';
import { poll } from './polling.js';
import { stockColumns, stockLegend, stockWarning } from './stock-bar.js';
import { receiveButton } from './stock-forms.js';
import { vitalsStrip } from './vitals.js';
import {
  emptyState, name, nameInput, pageHeader, placeholder, problemState, skuAddress, skuLink, table,
} from './widgets.js';

const PAGE_SIZE = 25;
const TYPING_PAUSE_MS = 150;

/** @param {Stock[]} items */
function stockTable(items) {
  /** @param {Stock} stock */
  const cell = (stock) => [skuLink(stock.sku), stockWarning(stock)];
  const columns = [{ title: 'SKU', cell, look: 'subject' }, ...stockColumns(items)];
  return [stockLegend(items), table(columns, items, (stock) => stock.sku, 'stock')];
}

/** @param {string} search @param {boolean} isFirstPage */
function nothingFound(search, isFirstPage) {
  if (!isFirstPage) return emptyState('No more SKUs');
  if (search) return emptyState('No SKU matches', ['None contains “', name(search), '”.']);
  return emptyState('No stock yet', 'Receive some, or load a sheet with holdfast import.');
}

/** @param {Visit} visit */
export function stockPage({ query, key, signal }) {
  let search = query.get('search') ?? '';
  const input = nameInput({
    type: 'search', value: search, placeholder: 'Search SKUs', 'aria-label': 'Search SKUs',
    'aria-keyshortcuts': '/',
  });
  const list = placeholder();
  const pager = new Pager(() => {
    if (list.getBoundingClientRect().top < 0) list.scrollIntoView();
    reload();
  });
  pager.moveTo(history.state?.trail ?? []);

  const refresh = poll({
    signal,
    everyMs: 2000,
    load: (round) => getPage('/v1/stock', { search, after: pager.cursor }, PAGE_SIZE, round),
    show: ({ items, next }) => {
      patch(list, items.length > 0 ? stockTable(items) : nothingFound(search, !pager.cursor));
      pager.show(next);
    },
    fail: (problem) => {
      patch(list, problemState(problem));
      pager.show(null);
    },
  });

  let address = location.hash;
  function reload() {
    // A link was followed, and its page is about to be shown.
    if (location.hash !== address) return;
    // So that Back from a SKU returns to this very page.
    history.replaceState({ trail: pager.trail }, '', search ? `#/?${new URLSearchParams({ search })}` : '#/');
    address = location.hash;
    refresh();
  }

  let typing = 0;
  signal.addEventListener('abort', () => clearTimeout(typing));
  input.addEventListener('input', () => {
    clearTimeout(typing);
    typing = setTimeout(() => {
      search = input.value.trim();
      pager.moveTo([]);
      reload();
    }, TYPING_PAUSE_MS);
  });

  const receive = receiveButton(key, () => null, (stock) => location.assign(skuAddress(stock.sku)));
  return [
    pageHeader('Stock', element('div', { class: 'controls' }, input, receive)),
    vitalsStrip(signal),
    element('section', { class: 'card', 'aria-label': 'SKUs' }, list, pager.element),
  ];
}
