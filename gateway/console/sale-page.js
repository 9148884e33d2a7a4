// One sale, as it goes.

import { activityCards } from './activity.js';
import { get, pathOf } from './api.js';
import { loadSku, loadStocks } from './catalogue.js';
import { openWhenLoaded } from './dialog.js';
import { element, patch } from './dom.js';
import { formatUnits, sumOf } from './format.js';
import { Pager } from './pager.js';
import { setQuotas } from './policy-forms.js';
import { poll } from './polling.js';
import { may } from './roles.js';
import { defineSale, endSale } from './sale-forms.js';
import { statusOf, windowsOf } from './sale-windows.js';
import { capOf, channelOf } from './sales-page.js';
import { swatch } from './stock-bar.js';
import { stockTable } from './stock-page.js';
import {
  button, card, controls, emptyState, facts, figure, muted, name, pageHeader, panel, placeholder,
  problemState, time,
} from './widgets.js';

const SKUS_PER_PAGE = 10;

/** @param {Sale} sale @param {Stock[]} stocks */
function saleFigures(sale, stocks) {
  /** @param {'available' | 'sellable' | 'cart' | 'ordered' | 'paid' | 'waiting'} part */
  const total = (part) => figure(sumOf(stocks, (stock) => stock[part]));
  return facts([
    [[swatch('available'), 'Units left'], total(sale.channel === null ? 'available' : 'sellable')],
    [[swatch('cart'), 'In carts'], total('cart')],
    [[swatch('ordered'), 'Awaiting payment'], total('ordered')],
    [[swatch('paid'), 'Paid, to ship'], total('paid')],
    ['Units on the wait-list', total('waiting')],
  ], 'large');
}

/** @param {Sale} sale */
function saleRules(sale) {
  const windows = windowsOf(sale).map(({ opens_at: opens, closes_at: closes }) => element('div', {},
    opens && ['From ', time(opens)], closes && [opens ? ' until ' : 'Until ', time(closes)],
    !opens && !closes && muted('Always')));
  return facts([['Each customer', capOf(sale)], ['Channel', channelOf(sale)], ['Open', windows]]);
}

/** @param {Key} key @returns {Column<Stock>[]} */
const quotaColumns = (key) => [
  {
    title: 'Quotas',
    look: 'minor quotas',
    cell: ({ quotas }) => {
      const unsold =
        Object.entries(quotas).map(([channel, units]) => `${channel}\u00a0${formatUnits(units)}`);
      return unsold.length > 0 ? name(unsold.join(', ')) : muted('None');
    },
  },
  {
    title: '',
    look: 'actions',
    cell: ({ sku }) =>
      may(key, 'administer') && button('Set quotas', () => openWhenLoaded(loadSku(sku), setQuotas)),
  },
];

/** @param {Visit} visit */
export function salePage({ query, key, signal }) {
  const title = query.get('name') ?? '';
  const [status, tools] = [element('span'), controls()];
  const [summary, rules, goods] = [placeholder(), placeholder(), placeholder()];
  /** @type {Pager<number>} */
  const pager = new Pager('skus', () => refresh());
  const live = element('div', { class: 'split' });
  const rulesCard = card('Rules', rules);
  const details =
    element('div', { class: 'stack', hidden: true }, live, card('SKUs', [goods, pager.element]));

  let watch = { skus: '', polling: new AbortController() };
  signal.addEventListener('abort', () => watch.polling.abort());

  /**
   * The counts start afresh when the sale gets other SKUs.
   * @param {string[]} skus
   */
  function watchBuyers(skus) {
    if (watch.skus === JSON.stringify(skus)) return;
    watch.polling.abort();
    watch = { skus: JSON.stringify(skus), polling: new AbortController() };
    const { chart, shares } = activityCards(skus, watch.polling.signal);
    live.replaceChildren(chart, element('div', { class: 'stack' }, shares, rulesCard));
  }

  const refresh = poll({
    signal,
    everyMs: 1000,
    load: async (round) => {
      /** @type {Sale} */
      const sale = await get(pathOf('sales', title), {}, round);
      return { sale, stocks: await loadStocks(sale.skus, { channel: sale.channel ?? '' }, round) };
    },
    show: ({ sale, stocks }) => {
      details.hidden = false;
      const { state, next } = statusOf(sale);
      patch(status, [state, muted(` ${next}`)]);
      patch(tools, may(key, 'administer') &&
        [button('Change', () => defineSale(sale)), button('End sale', () => endSale(sale))]);
      patch(summary, saleFigures(sale, stocks));
      patch(rules, saleRules(sale));
      patch(goods, stockTable(pager.slice(stocks, SKUS_PER_PAGE), ...quotaColumns(key)));
      watchBuyers(sale.skus);
    },
    fail: (problem) => {
      details.hidden = true;
      for (const place of [status, tools]) patch(place, null);
      patch(summary, problem.status === 404
        ? emptyState('No such sale', 'It may have been removed.')
        : problemState(problem));
    },
  });
  return [pageHeader(name(title), status, tools), panel('Figures', summary, 'summary'), details];
}
