// Finds orders, newest first. Those that are paid, in one warehouse, are its pick list.

import { downloadButton } from './csv.js';
import { element } from './dom.js';
import { field, nameInput, select } from './fields.js';
import { formatUnits } from './format.js';
import { liveList } from './live-views.js';
import { stateBadge, STATES } from './order-states.js';
import {
  addressOf, emptyState, muted, name, nameOrDash, note, orderAddress, orderLink, pageHeader, panel, skuLink,
  table,
} from './widgets.js';

const LINES_NAMED = 5;
const LINE_FIGURES = /** @type {const} */ (['quantity', 'held', 'shipped', 'returned']);
const NAME_FILTERS = { sku: 'SKU', customer: 'Customer', channel: 'Channel', warehouse: 'Warehouse' };

/** @typedef {Record<string, string>} Filter */

/** @param {Filter} filter */
const isPickList = (filter) => filter.state === 'paid' && filter.warehouse !== '';

/** @param {Reservation} hold @param {Filter} filter */
const linesFor = (hold, { warehouse }) =>
  hold.lines.filter((line) => !warehouse || line.warehouse === warehouse);

/** @param {Reservation} hold @param {Filter} filter */
function goodsCell(hold, filter) {
  if (hold.waiting_for && hold.lines.length === 0) {
    return [`${formatUnits(hold.waiting_for.quantity)} × `, skuLink(hold.waiting_for.sku)];
  }
  const isToPick = isPickList(filter);
  const lines = linesFor(hold, filter).filter((line) => !isToPick || line.held !== 0);
  if (lines.length === 0) return muted(isToPick ? 'Nothing left here' : 'Nothing');
  return [
    lines.slice(0, LINES_NAMED).map((line) => element('div', {},
      `${formatUnits(isToPick ? line.held : line.quantity)} × `, skuLink(line.sku),
      !filter.warehouse && muted([' from ', name(line.warehouse)]),
      line.preordered !== 0 && muted(` (${formatUnits(line.preordered)} yet to arrive)`))),
    lines.length > LINES_NAMED && note(`and ${formatUnits(lines.length - LINES_NAMED)} more lines`),
  ];
}

/** @param {Reservation[]} holds @param {Filter} filter */
const orderTable = (holds, filter) => table([
  { title: 'Order', cell: (hold) => orderLink(hold.id) },
  { title: 'State', cell: stateBadge },
  { title: 'Channel', cell: (hold) => nameOrDash(hold.channel) },
  { title: 'Customer', cell: (hold) => nameOrDash(hold.customer) },
  { title: isPickList(filter) ? 'To pick' : 'Goods', cell: (hold) => goodsCell(hold, filter), look: 'story' },
], holds, (hold) => hold.id);

/** @param {Record<string, string>} attributes @param {Content} content @param {() => string} address */
function searchForm(attributes, content, address) {
  const form = element('form', { role: 'search', ...attributes }, content);
  form.addEventListener('submit', (event) => {
    event.preventDefault();
    location.assign(address());
  });
  return form;
}

export function lookUpForm() {
  const input = nameInput({
    type: 'search', required: true, placeholder: 'Order id', 'aria-label': 'Order id',
    'aria-keyshortcuts': '/',
  });
  return searchForm({ class: 'controls' }, [input, element('button', {}, 'Look up')],
    () => orderAddress(input.value));
}

/** @param {Filter} filter @param {Content} download */
function filterForm(filter, download) {
  /** @type {[string, string][]} */
  const states = Object.entries(STATES).map(([state, [label]]) => [state, label]);
  const state = select('state', [['', 'Any'], ...states], filter.state);
  const inputs = Object.keys(NAME_FILTERS).map((key) => nameInput({ name: key, value: filter[key] }));
  const content = [
    field('State', state), Object.values(NAME_FILTERS).map((label, at) => field(label, inputs[at])),
    element('button', { class: 'primary' }, 'Find'), download,
  ];
  // A name that came in the address is exact, spaces and all.
  const typed = () =>
    inputs.map(({ name: key, value }) => [key, value === filter[key] ? value : value.trim()]);
  return searchForm({ class: 'filters', 'aria-label': 'Filters' }, content,
    () => addressOf('/orders', { state: state.value, ...Object.fromEntries(typed()) }));
}

/** @param {Visit} visit */
export function ordersPage({ query, signal }) {
  const filter =
    Object.fromEntries(['state', ...Object.keys(NAME_FILTERS)].map((key) => [key, query.get(key) ?? '']));
  const source = { signal, path: '/v1/reservations', query: () => ({ ...filter, newest_first: 'true' }) };
  const list = liveList({
    ...source,
    everyMs: 5000,
    labels: ['Newer', 'Older'],
    render: (holds) => orderTable(holds, filter),
    empty: () => (Object.values(filter).some(Boolean)
      ? emptyState('No order matches', 'Names are compared exactly. Archived orders are not listed.')
      : emptyState('No orders', 'Archived orders are not listed.')),
  });
  const download = downloadButton({
    ...source,
    file: 'orders.csv',
    headings: ['id', 'state', 'channel', 'customer', 'sku', 'warehouse', ...LINE_FIGURES],
    rows: (/** @type {Reservation} */ hold) => {
      const order = [hold.id, hold.state, hold.channel, hold.customer];
      if (hold.lines.length === 0) {
        const wanted = hold.waiting_for;
        return [[...order, wanted?.sku ?? null, null, BigInt(wanted?.quantity ?? 0), 0n, 0n, 0n]];
      }
      return linesFor(hold, filter).map((line) =>
        [...order, line.sku, line.warehouse, ...LINE_FIGURES.map((part) => BigInt(line[part]))]);
    },
  });
  return [
    pageHeader(isPickList(filter) ? ['Pick list for ', name(filter.warehouse)] : 'Orders', lookUpForm()),
    filterForm(filter, download),
    panel('Orders', list.content),
  ];
}
