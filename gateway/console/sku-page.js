// One SKU: its figures, its sales as they happen, where its units are, and its history.

import { get, getPage } from './api.js';
import { activityCards } from './activity.js';
import { element, patch } from './dom.js';
import { formatUnits } from './format.js';
import { movementTable } from './movements.js';
import { Pager } from './pager.js';
import { poll } from './polling.js';
import { stockBar, stockColumns, stockFacts, stockLegend, stockWarning } from './stock-bar.js';
import { countButton, moveQuotaButton, receiveButton } from './stock-forms.js';
import {
  badge, button, card, emptyState, figure, muted, name, pageHeader, placeholder, problemState, table, time,
} from './widgets.js';

const ROWS_PER_CARD = 10;
const MOVEMENTS_PER_PAGE = 15;

/** @typedef {{warehouse: string, channel: string | null, units: Units, terms?: Quota}} Pool */

/**
 * Each quota, then each warehouse's shared units; nothing if there are no quotas.
 * @param {Stock} stock
 * @param {Policies} policies
 * @returns {Pool[]}
 */
function poolsOf(stock, policies) {
  const terms = new Map(policies.warehouses.map((each) => [each.warehouse, each.quotas]));
  const quotas = stock.warehouses.flatMap(({ warehouse, quotas: unsold }) =>
    Object.entries(unsold).map(([channel, units]) =>
      ({ warehouse, channel, units, terms: terms.get(warehouse)?.[channel] })));
  if (quotas.length === 0) return [];
  const shared = stock.warehouses.map(({ warehouse, shared: units }) =>
    ({ warehouse, channel: null, units }));
  return [...quotas, ...shared];
}

/** @param {Pool} pool */
function channelCell({ channel, units, terms }) {
  if (channel === null) return muted('Shared');
  const notes = !terms ? [] : [
    BigInt(terms.keep) < BigInt(units) && `Lends above ${formatUnits(terms.keep)}. `,
    !terms.borrow && 'Does not borrow. ',
    terms.until && ['Until ', time(terms.until), '.'],
  ];
  return [name(channel), units === 0 && badge('warn', 'Used up'), element('small', {}, notes)];
}

/** @param {Pool[]} pools */
function quotaTable(pools) {
  if (pools.length === 0) return emptyState('No quotas', 'Every channel sells from the shared units.');
  return table([
    { title: 'Channel', cell: channelCell },
    { title: 'Warehouse', cell: (pool) => name(pool.warehouse) },
    { title: 'Unsold', cell: (pool) => figure(pool.units), look: 'number lead' },
  ], pools, (pool) => JSON.stringify([pool.warehouse, pool.channel]), 'narrow');
}

/** @param {Stock['warehouses']} warehouses */
function warehouseTable(warehouses) {
  /** @param {Stock['warehouses'][number]} local */
  const cell = (local) => [name(local.warehouse), stockWarning(local)];
  const columns = [{ title: 'Warehouse', cell, look: 'subject' }, ...stockColumns(warehouses)];
  return [stockLegend(warehouses), table(columns, warehouses, (local) => local.warehouse, 'stock')];
}

/** @param {string} sku @param {AbortSignal} signal */
function historyCard(sku, signal) {
  const list = placeholder();
  let isPaused = false;
  let mustShow = true;
  const pager = new Pager(reload, 'Newer', 'Older');
  const pause = button('Pause', () => {
    isPaused = !isPaused;
    pause.textContent = isPaused ? 'Resume' : 'Pause';
  });
  const refresh = poll({
    signal,
    everyMs: 2000,
    load: (round) =>
      getPage('/v1/stock/history', { sku, before: pager.cursor }, MOVEMENTS_PER_PAGE, round, 'before'),
    show: ({ items, next }) => {
      // In a sale every row is new at each refresh, and would take the keyboard's focus with it.
      if (!mustShow && (isPaused || list.contains(document.activeElement))) return;
      mustShow = false;
      patch(list, movementTable(items, 'sku'));
      pager.show(next);
    },
    fail: (problem) => patch(list, problemState(problem)),
  });

  function reload() {
    mustShow = true;
    refresh();
  }
  return { element: card('History', [list, pager.element], pause), reload };
}

/** @param {Visit} visit */
export function skuPage({ query, key, signal }) {
  const sku = query.get('sku') ?? '';
  /** @type {Stock | null} */
  let latest = null;
  const warning = element('span');
  const [summary, warehouses, quotas] = [placeholder(), placeholder(), placeholder()];
  const [warehousePager, quotaPager] = [new Pager(() => refresh()), new Pager(() => refresh())];
  const activity = activityCards(sku, signal);
  const movements = historyCard(sku, signal);

  function onWritten() {
    refresh();
    movements.reload();
  }
  const controls = element('div', { class: 'controls', hidden: true },
    [receiveButton, countButton, moveQuotaButton].map((make) => make(key, () => latest, onWritten)));
  const details = element('div', { class: 'stack', hidden: true },
    element('div', { class: 'split' },
      activity.chart,
      element('div', { class: 'stack' },
        card('Channel quotas', [quotas, quotaPager.element]), activity.buckets)),
    card('Warehouses', [warehouses, warehousePager.element]),
    movements.element);

  const refresh = poll({
    signal,
    everyMs: 1000,
    /** @returns {Promise<[Stock, Policies]>} */
    load: (round) =>
      Promise.all([get('/v1/stock', { sku }, round), get('/v1/stock/policies', { sku }, round)]),
    show: ([stock, policies]) => {
      latest = stock;
      controls.hidden = details.hidden = false;
      patch(warning, stockWarning(stock));
      patch(summary, [stockFacts(stock), stockBar(stock)]);
      patch(warehouses, warehouseTable(warehousePager.slice(stock.warehouses, ROWS_PER_CARD)));
      patch(quotas, quotaTable(quotaPager.slice(poolsOf(stock, policies), ROWS_PER_CARD)));
    },
    fail: (problem) => {
      controls.hidden = details.hidden = true;
      patch(summary, problem.code === 'unknown_sku'
        ? emptyState('No such SKU', 'Names are compared exactly, capitals and spaces included.')
        : problemState(problem));
    },
  });

  return [
    pageHeader(name(sku), warning, controls),
    element('section', { class: 'card summary', 'aria-label': 'Figures' }, summary),
    details,
  ];
}
