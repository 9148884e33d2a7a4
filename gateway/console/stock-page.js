// Every SKU, searched and paged by the node, so that the browser holds one page however many there are.

import { downloadButton } from './csv.js';
import { nameInput, select } from './fields.js';
import { liveList } from './live-views.js';
import { renamePlace } from './place.js';
import { may } from './roles.js';
import { stockColumns, stockLegend, stockWarning } from './stock-bar.js';
import { askForSku } from './stock-fields.js';
import { receive } from './stock-forms.js';
import { stockHeader } from './stock-tabs.js';
import { vitalsStrip } from './vitals.js';
import { addressOf, button, emptyState, name, panel, skuLink, table } from './widgets.js';

const TYPING_PAUSE_MS = 150;
const FIGURES = /** @type {const} */ ([
  'on_hand', 'available', 'safety', 'cart', 'ordered', 'paid', 'shortfall', 'unsellable', 'incoming',
  'backordered',
]);

/** @param {Stock[]} items @param {Column<Stock>[]} more */
export function stockTable(items, ...more) {
  /** @param {Stock} stock */
  const cell = (stock) => [skuLink(stock.sku), stockWarning(stock)];
  const columns = [{ title: 'SKU', cell, look: 'subject' }, ...stockColumns(items), ...more];
  return [stockLegend(items), table(columns, items, (stock) => stock.sku, 'stock')];
}

/** @param {{search: string, only: string}} filter */
function nothingFound({ search, only }) {
  if (search) {
    return emptyState('No SKU matches', [`None${only && ` that is ${only}`} contains “`, name(search), '”.']);
  }
  if (only === 'low') return emptyState('Nothing is low', 'Set levels, on a SKU’s page, says when it is.');
  if (only) return emptyState('Nothing is short', 'Every held unit is on a shelf or on its way.');
  return emptyState('No stock yet', 'Receive some, or load a sheet with holdfast import.');
}

/** @param {Visit} visit */
export function stockPage({ query, key, signal }) {
  const search = nameInput({
    type: 'search', value: query.get('search') ?? '', placeholder: 'Search SKUs', 'aria-label': 'Search SKUs',
    'aria-keyshortcuts': '/',
  });
  const only =
    select('only', [['', 'All stock'], ['low', 'Low'], ['short', 'Short']], query.get('only') ?? '');
  only.setAttribute('aria-label', 'Show');
  const readFilter = () => ({ search: search.value.trim(), only: only.value });
  let filter = readFilter();

  const source = { signal, path: '/v1/stock', query: () => filter };
  const list = liveList({ ...source, everyMs: 2000, render: stockTable, empty: () => nothingFound(filter) });

  let address = location.hash;
  function applyFilter() {
    // A link was followed, and its page is about to be shown.
    if (location.hash !== address) return;
    filter = readFilter();
    renamePlace(addressOf('/', filter));
    address = location.hash;
    list.restart();
  }

  let typing = 0;
  signal.addEventListener('abort', () => clearTimeout(typing));
  search.addEventListener('input', () => {
    clearTimeout(typing);
    typing = setTimeout(applyFilter, TYPING_PAUSE_MS);
  });
  only.addEventListener('change', applyFilter);

  const download = downloadButton({
    ...source,
    file: 'stock.csv',
    headings: ['sku', 'warehouse', ...FIGURES],
    rows: (/** @type {Stock} */ stock) => stock.warehouses.map((local) =>
      [stock.sku, local.warehouse, ...FIGURES.map((figure) => BigInt(local[figure]))]),
  });
  return [
    stockHeader('SKUs', search, only, download,
      may(key, 'keepStock') && button('Receive', () => askForSku('Receive', receive))),
    vitalsStrip(signal),
    panel('SKUs', list.content),
  ];
}
