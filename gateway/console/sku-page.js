// One SKU: its figures, its buyers as they come, where its units are, and its history.

import { activityCards } from './activity.js';
import { loadSku } from './catalogue.js';
import { deliveryTable } from './deliveries-page.js';
import { element, patch } from './dom.js';
import { formatUnits } from './format.js';
import { Pager } from './pager.js';
import { moveQuota, policiesWithQuotas, setLevels, setQuotas } from './policy-forms.js';
import { poll } from './polling.js';
import { may } from './roles.js';
import { historyCard } from './sku-history.js';
import { stockBar, stockColumns, stockFacts, stockLegend, stockWarning } from './stock-bar.js';
import { count, expectDelivery, receive, transfer } from './stock-forms.js';
import {
  addressOf, badge, button, card, controls, emptyState, figure, link, muted, name, note, pageHeader, panel,
  placeholder, problemState, table, time,
} from './widgets.js';

const ROWS_PER_CARD = 10;

/** @typedef {{warehouse: string, channel: string | null, units: Units, terms?: Quota}} Pool */

/**
 * Each quota, then each warehouse's shared units; nothing if there are no quotas.
 * @param {Stock} stock
 * @param {Policy[]} policies
 * @returns {Pool[]}
 */
function poolsOf(stock, policies) {
  const terms = new Map(policies.map((each) => [each.warehouse, each.quotas]));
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
  return [name(channel), units === 0 && badge('warn', 'Used up'), note(notes)];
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

/** @param {Stock['warehouses']} warehouses @param {Policy[]} policies */
function warehouseTable(warehouses, policies) {
  /** @param {Stock['warehouses'][number]} local */
  function cell(local) {
    const lowAt = policies.find((each) => each.warehouse === local.warehouse)?.low_at ?? null;
    if (lowAt === null) return [name(local.warehouse), stockWarning(local)];
    const warning = stockWarning(local) ?? (BigInt(local.available) <= BigInt(lowAt) && badge('warn', 'Low'));
    return [name(local.warehouse), warning, note(`Low at ${formatUnits(lowAt)}`)];
  }
  const columns = [{ title: 'Warehouse', cell, look: 'subject' }, ...stockColumns(warehouses)];
  return [stockLegend(warehouses), table(columns, warehouses, (local) => local.warehouse, 'stock')];
}

/** @param {Visit} visit */
export function skuPage({ query, key, signal }) {
  const title = query.get('sku') ?? '';
  const warning = element('span');
  const [summary, warehouses, quotas, deliveries] = Array.from({ length: 4 }, placeholder);
  const [stockTools, quotaTools, warehouseTools, deliveryTools] = Array.from({ length: 4 }, () => controls());
  /** @type {Pager<number>[]} */
  const [warehousePager, quotaPager, deliveryPager] =
    ['warehouses', 'quotas', 'deliveries'].map((list) => new Pager(list, () => refresh()));
  const activity = activityCards([title], signal);

  const details = element('div', { class: 'stack', hidden: true },
    element('div', { class: 'split' },
      activity.chart,
      element('div', { class: 'stack' },
        card('Channel quotas', [quotas, quotaPager.element], quotaTools), activity.buckets)),
    card('Warehouses', [warehouses, warehousePager.element], warehouseTools),
    card('Deliveries', [deliveries, deliveryPager.element], deliveryTools),
    historyCard(title, signal));

  /** @param {Sku} sku */
  function showTools(sku) {
    /** @param {string} label @param {Parameters<typeof may>[1]} right @param {(sku: Sku) => void} open */
    const tool = (label, right, open) => may(key, right) && button(label, () => open(sku));
    patch(stockTools, [
      link(addressOf('/orders', { sku: title }), 'Its orders'),
      tool('Receive', 'keepStock', receive), tool('Count', 'keepStock', count),
      tool('Transfer', 'keepStock', transfer),
    ]);
    patch(quotaTools, [
      policiesWithQuotas(sku).length > 0 && tool('Move quota', 'administer', moveQuota),
      tool('Set quotas', 'administer', setQuotas),
    ]);
    patch(warehouseTools, tool('Set levels', 'administer', setLevels));
    patch(deliveryTools, tool('Expect delivery', 'keepStock', expectDelivery));
  }

  const refresh = poll({
    signal,
    everyMs: 1000,
    load: (round) => loadSku(title, round),
    show: (sku) => {
      const { stock, policies } = sku;
      if (!stock) return;
      stockTools.hidden = details.hidden = false;
      showTools(sku);
      patch(warning, stockWarning(stock));
      patch(summary, [stockFacts(stock), stockBar(stock)]);
      patch(warehouses, warehouseTable(warehousePager.slice(stock.warehouses, ROWS_PER_CARD), policies));
      patch(quotas, quotaTable(quotaPager.slice(poolsOf(stock, policies), ROWS_PER_CARD)));
      const expected = deliveryPager.slice(sku.deliveries, ROWS_PER_CARD);
      patch(deliveries, expected.length > 0
        ? deliveryTable(expected, key)
        : element('p', { class: 'remark' }, 'None is expected.'));
    },
    fail: (problem) => {
      stockTools.hidden = details.hidden = true;
      patch(summary, problem.code === 'unknown_sku'
        ? emptyState('No such SKU', 'Names are compared exactly, capitals and spaces included.')
        : problemState(problem));
    },
  });

  return [pageHeader(name(title), warning, stockTools), panel('Figures', summary, 'summary'), details];
}
