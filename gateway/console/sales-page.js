// Every sale.

import { formatUnits } from './format.js';
import { liveList } from './live-views.js';
import { may } from './roles.js';
import { defineSale } from './sale-forms.js';
import { statusOf } from './sale-windows.js';
import {
  button, controls, emptyState, link, muted, name, note, pageHeader, panel, saleAddress, table,
} from './widgets.js';

const SKUS_NAMED = 3;

/** @param {Sale} sale */
export const capOf = (sale) =>
  (sale.per_customer === null ? muted('No cap') : formatUnits(sale.per_customer));

/** @param {Sale} sale */
export const channelOf = (sale) => (sale.channel === null ? muted('All') : name(sale.channel));

/** @param {Sale[]} sales */
const saleTable = (sales) => table([
  { title: 'Sale', cell: (sale) => link(saleAddress(sale.name), name(sale.name)), look: 'subject' },
  { title: 'State', cell: (sale) => [statusOf(sale).state, note(statusOf(sale).next)] },
  {
    title: 'SKUs',
    cell: ({ skus }) => [
      name(skus.slice(0, SKUS_NAMED).join(', ')),
      skus.length > SKUS_NAMED && note(`and ${formatUnits(skus.length - SKUS_NAMED)} more`),
    ],
  },
  { title: 'Channel', cell: channelOf },
  { title: 'Each customer', cell: capOf, look: 'number' },
], sales, (sale) => sale.name);

/** @param {Visit} visit */
export function salesPage({ key, signal }) {
  const list = liveList({
    signal,
    path: '/v1/sales',
    render: saleTable,
    empty: () => emptyState('No sales', 'A sale gives SKUs an opening time, or a cap for each customer.'),
  });
  return [
    pageHeader('Sales',
      controls(may(key, 'administer') && button('New sale', () => defineSale(), 'primary'))),
    panel('Sales', list.content),
  ];
}
