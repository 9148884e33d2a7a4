// What is still to come, for all SKUs.

import { loadSku } from './catalogue.js';
import { downloadButton } from './csv.js';
import { openWhenLoaded } from './dialog.js';
import { tickBox } from './fields.js';
import { liveList } from './live-views.js';
import { nodeNow } from './node-clock.js';
import { renamePlace } from './place.js';
import { may } from './roles.js';
import { askForSku } from './stock-fields.js';
import { expectDelivery, receive } from './stock-forms.js';
import { stockHeader } from './stock-tabs.js';
import {
  addressOf, badge, button, emptyState, figure, muted, name, panel, skuLink, table, time,
} from './widgets.js';

/** @param {Delivery} delivery */
function dueCell({ expected_at: due }) {
  if (!due) return muted('No date');
  return [time(due), Date.parse(due) < nodeNow() && badge('bad', 'Overdue')];
}

/** @param {Delivery[]} deliveries @param {Key} key @param {Column<Delivery>[]} first */
export function deliveryTable(deliveries, key, ...first) {
  /** @param {string} label @param {Delivery} delivery @param {(sku: Sku, delivery: Delivery) => void} open */
  const action = (label, delivery, open) =>
    button(label, () => openWhenLoaded(loadSku(delivery.sku), (sku) => open(sku, delivery)));
  return table([
    ...first,
    { title: 'Delivery', cell: (each) => name(each.delivery) },
    { title: 'Warehouse', cell: (each) => name(each.warehouse) },
    { title: 'To come', cell: (each) => figure(each.quantity), look: 'number' },
    { title: 'Expected', cell: dueCell, look: 'subject' },
    {
      title: '',
      look: 'actions',
      cell: (each) =>
        may(key, 'keepStock') && [action('Receive', each, receive), action('Change', each, expectDelivery)],
    },
  ], deliveries, (each) => JSON.stringify([each.sku, each.warehouse, each.delivery]));
}

/** @param {Visit} visit */
export function deliveriesPage({ query, key, signal }) {
  const overdue = tickBox('overdue', 'Only overdue', query.has('overdue'));
  const filter = () => ({ overdue: overdue.input.checked ? 'true' : '' });
  const source = { signal, path: '/v1/stock/deliveries', query: filter };
  const list = liveList({
    ...source,
    render: (items) =>
      deliveryTable(items, key, { title: 'SKU', cell: (each) => skuLink(each.sku), look: 'subject' }),
    empty: () => emptyState(overdue.input.checked ? 'Nothing is overdue' : 'No deliveries are expected'),
  });
  overdue.input.addEventListener('change', () => {
    renamePlace(addressOf('/deliveries', filter()));
    list.restart();
  });
  const download = downloadButton({
    ...source,
    file: 'deliveries.csv',
    headings: ['sku', 'warehouse', 'delivery', 'quantity', 'expected_at'],
    rows: (/** @type {Delivery} */ each) =>
      [[each.sku, each.warehouse, each.delivery, BigInt(each.quantity), each.expected_at]],
  });
  const title = 'Expect delivery';
  return [
    stockHeader('Deliveries', overdue.content, download,
      may(key, 'keepStock') && button(title, () => askForSku(title, expectDelivery))),
    panel('Deliveries', list.content),
  ];
}
