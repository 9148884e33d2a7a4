// Shortfalls, the last reconciliation, the nodes and the subscribers.

import { asProblem, get, getPage, post } from './api.js';
import { element, patch } from './dom.js';
import { formatCode, formatDetail, formatDuration, formatUnits, sortedByName } from './format.js';
import { Pager } from './pager.js';
import { poll } from './polling.js';
import { isLagging, lastReconciliation, refreshVitals, vitalsStrip } from './vitals.js';
import {
  badge, button, card, emptyState, facts, figure, name, nameOrDash, pageHeader, placeholder, problemState,
  reservationLink, setEnabled, skuLink, table, time,
} from './widgets.js';

const ROWS_PER_PAGE = 10;
const ORDERS_UNFOLDED = 10;
const ORDERS_LISTED = 500;

/**
 * @template Answer
 * @param {AbortSignal} signal
 * @param {(signal: AbortSignal) => Promise<Answer>} load
 * @param {(answer: Answer) => Content} render
 */
function liveView(signal, load, render) {
  const view = placeholder();
  const refresh = poll({
    signal,
    everyMs: 3000,
    load,
    show: (answer) => patch(view, render(answer)),
    fail: (problem) => patch(view, problemState(problem)),
  });
  return { view, refresh };
}

/** @param {Shortfall} item */
function ordersAtRisk({ reservations, complete }) {
  /** @param {number} start @param {number} end */
  const links = (start, end) =>
    element('div', { class: 'links' }, reservations.slice(start, end).map(reservationLink));
  const folded = reservations.length - ORDERS_UNFOLDED;
  const unlisted = reservations.length - ORDERS_LISTED;
  return [
    links(0, ORDERS_UNFOLDED),
    folded > 0 && element('details', {},
      element('summary', {}, `${formatUnits(folded)} more`),
      links(ORDERS_UNFOLDED, ORDERS_LISTED),
      unlisted > 0 && element('small', {}, `GET /v1/stock/shortfalls has ${formatUnits(unlisted)} more.`)),
    !complete && element('small', {}, 'Others lie too far back in the history to be found.'),
  ];
}

/** @param {AbortSignal} signal */
function shortfallsCard(signal) {
  /** @type {Pager} */
  const pager = new Pager(() => refresh());
  const { view, refresh } = liveView(signal,
    (round) => getPage('/v1/stock/shortfalls', { after: pager.cursor }, ROWS_PER_PAGE, round),
    (/** @type {Page<Shortfall>} */ { items, next }) => {
      pager.show(next);
      if (items.length === 0) return emptyState(pager.cursor ? 'No more shortfalls' : 'No shortfalls');
      return table([
        { title: 'SKU', cell: (item) => skuLink(item.sku) },
        { title: 'Warehouse', cell: (item) => name(item.warehouse) },
        { title: 'Missing', cell: (item) => badge('bad', formatUnits(item.shortfall)), look: 'number' },
        { title: 'Orders at risk', cell: ordersAtRisk, look: 'prose' },
      ], items, (item) => JSON.stringify([item.sku, item.warehouse]));
    });
  return card('Shortfalls', [view, pager.element]);
}

/** @param {Difference[]} differences */
function differenceTable(differences) {
  return table([
    { title: 'Difference', cell: (each) => formatCode(each.kind), look: 'tight' },
    {
      title: 'Where',
      cell: ({ sku, warehouse, reservation }) => element('div', { class: 'links' },
        sku && skuLink(sku), warehouse && name(warehouse), reservation && reservationLink(reservation)),
    },
    {
      title: 'Outcome',
      cell: (each) => (each.repaired ? badge('good', 'Repaired') : badge('bad', 'Not repaired')),
    },
    { title: 'Detail', cell: (each) => name(each.detail), look: 'prose' },
  ], differences, (each) => JSON.stringify(each));
}

/** @param {Key} key @param {AbortSignal} signal */
function reconciliationCard(key, signal) {
  /** @type {Pager} */
  const pager = new Pager(() => refresh());
  const { view, refresh } = liveView(signal, lastReconciliation, (pass) => {
    if (!pass) return emptyState('No pass has finished yet');
    const differences = pager.slice(pass.differences, ROWS_PER_PAGE);
    return [
      facts([
        ['Finished', time(pass.finished_at)],
        ['Checked', figure(pass.checked)],
        ['Differences', figure(pass.differences.length)],
        ['Repaired', figure(pass.repaired)],
      ]),
      differences.length > 0 && differenceTable(differences),
    ];
  });

  let isRunning = false;
  const complaint = element('p', { class: 'complaint', role: 'alert' });
  const run = button('Run now', () => {
    if (isRunning) return;
    isRunning = true;
    setEnabled(run, false);
    patch(complaint, null);
    post('/v1/reconciliation', {})
      .catch((error) => patch(complaint, formatDetail(asProblem(error).message)))
      .finally(() => {
        isRunning = false;
        setEnabled(run, true);
        refresh();
        refreshVitals();
      });
  });
  return card('Last reconciliation', [complaint, view, pager.element], key.role === 'admin' && run);
}

/** @param {{nodes: Member[]}} cluster */
function nodeTable({ nodes }) {
  return table([
    { title: 'Node', cell: (node) => name(node.name) },
    { title: 'State', cell: (node) => (node.alive ? badge('good', 'Alive') : badge('bad', 'Down')) },
    { title: 'Partitions', cell: (node) => figure(node.partitions), look: 'number' },
    { title: 'Buckets', cell: (node) => figure(node.buckets), look: 'number' },
  ], sortedByName(nodes), (node) => node.name);
}

/** @param {Subscriber} subscriber */
function subscriberState(subscriber) {
  const { failure } = subscriber;
  if (failure !== null) return [badge('bad', 'Failing'), element('small', {}, name(failure))];
  return isLagging(subscriber) ? badge('warn', 'Lagging') : badge('good', 'Keeping up');
}

/** @param {{items: Subscriber[]}} subscribers */
function subscriberTable({ items }) {
  if (items.length === 0) return emptyState('No subscribers', 'No webhook or Redis mirror is configured.');
  return table([
    {
      title: 'Subscriber',
      cell: (each) => [name(each.name), element('small', {}, formatCode(each.kind))],
      look: 'subject',
    },
    { title: 'State', cell: subscriberState },
    { title: 'Node', cell: (each) => nameOrDash(each.node) },
    { title: 'Entries behind', cell: (each) => figure(each.behind), look: 'number' },
    { title: 'Lag', cell: (each) => formatDuration(each.lag_ms), look: 'number' },
  ], items, (each) => each.name);
}

/** @param {Visit} visit */
export function healthPage({ key, signal }) {
  refreshVitals();
  return [
    pageHeader('Health'),
    vitalsStrip(signal),
    shortfallsCard(signal),
    reconciliationCard(key, signal),
    card('Nodes', liveView(signal, (round) => get('/v1/cluster', {}, round), nodeTable).view),
    card('Subscribers', liveView(signal, (round) => get('/v1/subscribers', {}, round), subscriberTable).view),
  ];
}
