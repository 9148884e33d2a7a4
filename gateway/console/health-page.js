// Shortfalls, the last reconciliation, the nodes and the subscribers.

import { asProblem, get, send } from './api.js';
import { toast } from './dialog.js';
import { element } from './dom.js';
import { formatCode, formatDuration, formatUnits, sortedByName } from './format.js';
import { liveList, liveView } from './live-views.js';
import { readCluster } from './node-clock.js';
import { Pager } from './pager.js';
import { explain } from './refusals.js';
import { may } from './roles.js';
import { isLagging, lastReconciliation, refreshVitals, vitalsStrip } from './vitals.js';
import {
  badge, button, card, emptyState, facts, figure, name, nameOrDash, note, orderLink, pageHeader, setEnabled,
  skuLink, table, time,
} from './widgets.js';

const EVERY_MS = 3000;
const ROWS_PER_PAGE = 10;
const ORDERS_UNFOLDED = 10;
const ORDERS_LISTED = 500;

/** @param {Shortfall} item */
function ordersAtRisk({ reservations, complete }) {
  /** @param {number} start @param {number} end */
  const links = (start, end) =>
    element('div', { class: 'links' }, reservations.slice(start, end).map(orderLink));
  const folded = reservations.length - ORDERS_UNFOLDED;
  const unlisted = reservations.length - ORDERS_LISTED;
  return [
    links(0, ORDERS_UNFOLDED),
    folded > 0 && element('details', {},
      element('summary', {}, `${formatUnits(folded)} more`),
      links(ORDERS_UNFOLDED, ORDERS_LISTED),
      unlisted > 0 && note(`GET /v1/stock/shortfalls has ${formatUnits(unlisted)} more.`)),
    !complete && note('Others lie too far back in the history to be found.'),
  ];
}

/** @param {AbortSignal} signal */
function shortfallsCard(signal) {
  const { content } = liveList({
    signal,
    path: '/v1/stock/shortfalls',
    size: ROWS_PER_PAGE,
    empty: () => emptyState('No shortfalls'),
    render: (/** @type {Shortfall[]} */ items) => table([
      { title: 'SKU', cell: (item) => skuLink(item.sku) },
      { title: 'Warehouse', cell: (item) => name(item.warehouse) },
      { title: 'Missing', cell: (item) => badge('bad', formatUnits(item.shortfall)), look: 'number' },
      { title: 'Orders at risk', cell: ordersAtRisk, look: 'prose' },
    ], items, (item) => JSON.stringify([item.sku, item.warehouse])),
  });
  return card('Shortfalls', content);
}

/** @param {Difference[]} differences */
function differenceTable(differences) {
  return table([
    { title: 'Difference', cell: (each) => formatCode(each.kind), look: 'tight' },
    {
      title: 'Where',
      cell: ({ sku, warehouse, reservation }) => element('div', { class: 'links' },
        sku && skuLink(sku), warehouse && name(warehouse), reservation && orderLink(reservation)),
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
  /** @type {Pager<number>} */
  const pager = new Pager('differences', () => refresh());
  /** @param {Reconciliation | null} pass @returns {Content} */
  function render(pass) {
    if (!pass) return emptyState('No pass has finished yet');
    const differences = pager.slice(pass.differences, ROWS_PER_PAGE);
    return [
      facts([
        ['Finished', time(pass.finished_at)],
        ['Checked', figure(pass.checked)],
        ['Differences', figure(pass.differences.length)],
        ['Repaired', figure(pass.repaired)],
      ]),
      !pass.stored && element('p', { class: 'remark' }, badge('warn', 'Not saved'),
        ' The database would not take this pass, so only this node knows of it.'),
      differences.length > 0 && differenceTable(differences),
    ];
  }
  const { view, refresh } = liveView({ signal, everyMs: EVERY_MS, load: lastReconciliation, render });

  let isRunning = false;
  const run = button('Run now', () => {
    if (isRunning) return;
    isRunning = true;
    setEnabled(run, false);
    send('POST', '/v1/reconciliation', {})
      .catch((error) => toast(`The check did not finish. ${explain(asProblem(error))}`))
      .finally(() => {
        isRunning = false;
        setEnabled(run, true);
        refresh();
        refreshVitals();
      });
  });
  return card('Last reconciliation', [view, pager.element], may(key, 'administer') && run);
}

/** @param {Cluster} cluster */
function nodeTable({ nodes, stopped, ready }) {
  const alive = ready ? () => badge('good', 'Alive') : () => badge('plain', 'Alive when last heard');
  const rows = [
    ...nodes.map((node) => ({ ...node, state: node.alive ? alive() : badge('bad', 'Down') })),
    ...stopped.map((node) =>
      ({ ...node, partitions: 0, buckets: 0, state: [badge('warn', 'Stopped'), note(time(node.at))] })),
  ];
  return table([
    { title: 'Node', cell: (node) => name(node.name) },
    { title: 'State', cell: (node) => node.state },
    { title: 'Partitions', cell: (node) => figure(node.partitions), look: 'number' },
    { title: 'Buckets', cell: (node) => figure(node.buckets), look: 'number' },
  ], sortedByName(rows), (node) => node.name);
}

/** @param {Subscriber} subscriber */
function subscriberState(subscriber) {
  const { failure } = subscriber;
  if (failure !== null) return [badge('bad', 'Failing'), note(name(failure))];
  return isLagging(subscriber) ? badge('warn', 'Lagging') : badge('good', 'Keeping up');
}

/** @param {{items: Subscriber[]}} subscribers */
function subscriberTable({ items }) {
  if (items.length === 0) return emptyState('No subscribers', 'No webhook or Redis mirror is configured.');
  return table([
    {
      title: 'Subscriber',
      cell: (each) => [name(each.name), note(formatCode(each.kind))],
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
  /**
   * @template Answer
   * @param {(signal: AbortSignal) => Promise<Answer>} load
   * @param {(answer: Answer) => Content} render
   */
  const live = (load, render) => liveView({ signal, everyMs: EVERY_MS, load, render }).view;
  refreshVitals();
  return [
    pageHeader('Health'),
    vitalsStrip(signal),
    shortfallsCard(signal),
    reconciliationCard(key, signal),
    card('Nodes', live(readCluster, nodeTable)),
    card('Subscribers', live((round) => get('/v1/subscribers', {}, round), subscriberTable)),
  ];
}
