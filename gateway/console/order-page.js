// One order: its lines, whether it is at risk, its history, and what can be done with it.

import { get, getPage, nullOn, pathOf } from './api.js';
import { loadStocks } from './catalogue.js';
import { element, patch } from './dom.js';
import { formatCount, formatUnits } from './format.js';
import { cancel, move, refund, ship } from './order-forms.js';
import { orderHistory } from './order-history.js';
import { stateBadge } from './order-states.js';
import { lookUpForm } from './orders-page.js';
import { Pager } from './pager.js';
import { poll } from './polling.js';
import { may } from './roles.js';
import {
  addressOf, button, card, controls, emptyState, facts, figure, link, muted, name, nameOrDash, note,
  pageHeader, panel, placeholder, problemState, skuLink, table, time,
} from './widgets.js';

const ROWS_PER_PAGE = 25;
const MOVEMENTS_MAX = 1000;

/** @typedef {{after: string, opening: Reservation | undefined}} Cursor */

/** @param {Reservation} hold */
function orderFacts(hold) {
  const { customer, place, kits } = hold;
  /** @type {[Content, Content][]} */
  const pairs = [
    ['Id', name(hold.id)],
    ['State', stateBadge(hold)],
    ['Channel', nameOrDash(hold.channel)],
    ['Customer', customer === null ? muted('–') : link(addressOf('/orders', { customer }), name(customer))],
    ['Deadline', hold.expires_at ? time(hold.expires_at) : muted('–')],
  ];
  if (place !== null) pairs.push(['Place', formatUnits(place)]);
  if (kits.length > 0) {
    pairs.push(['Kits', name(kits.map((kit) => `${kit.quantity} × ${kit.sku}`).join(', '))]);
  }
  return facts(pairs);
}

/** @param {Reservation} hold */
function whyNoLines({ state, waiting_for: wanted }) {
  if (!wanted) {
    return state === 'cancelled' ? 'It was cancelled before it was made, or while empty.' : 'It is empty.';
  }
  return [state === 'waiting' ? 'It waits for ' : 'It waited for ', `${formatUnits(wanted.quantity)} of `,
    skuLink(wanted.sku), '.'];
}

/** @param {Problem} problem */
function whyNoOrder(problem) {
  if (problem.code === 'archived') {
    return emptyState('This order is archived', 'It ended long ago, and its history is now in the archive.');
  }
  if (problem.code !== 'unknown_reservation') return problemState(problem);
  return emptyState('No such order', 'Ids are compared exactly. A refused request leaves none.');
}

/** @param {Line} line */
const preorderedCell = (line) =>
  [figure(line.preordered), line.expected_at && note('Expected ', time(line.expected_at))];

/** @param {Line[]} lines */
function lineTable(lines) {
  /** @type {Column<Line>[]} */
  const columns = [
    { title: 'SKU', cell: (line) => skuLink(line.sku), look: 'subject' },
    { title: 'Warehouse', cell: (line) => name(line.warehouse) },
    { title: 'Quantity', cell: (line) => figure(line.quantity), look: 'number' },
    { title: 'Held', cell: (line) => figure(line.held), look: 'number' },
    { title: 'Shipped', cell: (line) => figure(line.shipped), look: 'number' },
    { title: 'Returned', cell: (line) => figure(line.returned), look: 'number' },
  ];
  if (lines.some((line) => line.preordered !== 0)) {
    columns.push({ title: 'Pre-ordered', cell: preorderedCell, look: 'number' });
  }
  return table(columns, lines, (line) => JSON.stringify([line.sku, line.warehouse]));
}

/**
 * Tries the id as given first: spaces around it are usually from pasting, but may be part of it.
 * @param {string} id
 * @param {AbortSignal} signal
 * @returns {Promise<Reservation>}
 */
async function findOrder(id, signal) {
  /** @param {string} text */
  const read = (text) => get(pathOf('reservations', text), {}, signal);
  const trimmed = id.trim() || id;
  return trimmed === id ? read(id) : await nullOn(read(id), 400, 404) ?? read(trimmed);
}

/**
 * The shortfalls that name the order, and those of its stocks that cannot rule it out.
 * @param {Reservation} hold
 * @param {AbortSignal} signal
 */
async function findRisks(hold, signal) {
  const held = hold.lines.filter((line) => line.held !== 0);
  const stocks = await loadStocks([...new Set(held.map((line) => line.sku))], {}, signal);
  /** @type {Shortfall[]} */
  const risks = [];
  for (const { sku, warehouses } of stocks) {
    const short = warehouses.filter(({ warehouse, shortfall }) =>
      shortfall !== 0 && held.some((line) => line.sku === sku && line.warehouse === warehouse));
    if (short.length === 0) continue;
    /** @type {Page<Shortfall> | null} A key that is tied to a channel may not ask. */
    const known = await nullOn(get('/v1/stock/shortfalls', { sku }, signal), 403);
    risks.push(...short.map(({ warehouse, shortfall }) =>
      known?.items.find((each) => each.warehouse === warehouse) ??
      { sku, warehouse, shortfall, reservations: [], complete: false }));
  }
  return risks.filter((risk) => !risk.complete || risk.reservations.includes(hold.id));
}

/** @param {Reservation} hold @param {Shortfall[]} risks */
const riskAlarms = (hold, risks) => risks.map(({ sku, warehouse, shortfall, reservations }) =>
  element('div', { class: 'card alarm' }, element('p', {},
    reservations.includes(hold.id) ? 'At risk: ' : 'Possibly at risk: ', name(warehouse),
    ` is ${formatCount(shortfall, 'unit')} short of `, skuLink(sku), '.')));

/** @param {Reservation} hold @param {Shortfall[]} risks @param {Key} key */
function orderTools(hold, risks, key) {
  const isPaid = hold.state === 'paid';
  return [
    may(key, 'fulfil') && isPaid && button('Ship', () => ship(hold)),
    may(key, 'sell') && [
      hold.lines.some((line) => line.held !== 0) && button('Move', () => move(hold, risks)),
      isPaid && button('Refund', () => refund(hold)),
      ['waiting', 'cart', 'ordered'].includes(hold.state) && button('Cancel order', () => cancel(hold)),
    ],
  ];
}

/** @param {string} id @param {Cursor | null} cursor @param {AbortSignal} signal */
async function loadHistory(id, cursor, signal) {
  const after = cursor?.after ?? '';
  /** @type {[Page<Change<Reservation>>, Page<Movement> | null]} */
  const [events, movements] = await Promise.all([
    getPage(`${pathOf('reservations', id)}/events`, { after }, ROWS_PER_PAGE, signal),
    nullOn(get('/v1/movements', { reservation: id, after, limit: MOVEMENTS_MAX }, signal), 403),
  ]);
  return {
    content: orderHistory(events.items, cursor?.opening, movements?.items ?? []),
    next: events.next === null ? null : { after: events.next, opening: events.items.at(-1)?.data },
  };
}

/** @param {Visit} visit */
export function orderPage({ query, key, signal }) {
  const id = query.get('id') ?? '';
  const [summary, lines, steps] = [placeholder(), placeholder(), placeholder()];
  const [alarms, tools] = [element('div', { class: 'stack', role: 'alert' }), controls()];
  /** @type {Pager<number>} */
  const linePager = new Pager('lines', () => refresh());
  /** @type {Pager<Cursor>} */
  const stepPager = new Pager('history', () => refresh(), ['Earlier', 'Later']);
  const details = element('div', { class: 'stack', hidden: true },
    alarms, card('Lines', [lines, linePager.element], tools), card('History', [steps, stepPager.element]));

  /** @type {() => void} */
  const refresh = poll({
    signal,
    everyMs: 2000,
    load: async (round) => {
      const hold = await findOrder(id, round);
      const [risks, history] =
        await Promise.all([findRisks(hold, round), loadHistory(hold.id, stepPager.cursor, round)]);
      return { hold, risks, history };
    },
    show: ({ hold, risks, history }) => {
      details.hidden = false;
      alarms.hidden = risks.length === 0;
      patch(summary, orderFacts(hold));
      patch(alarms, riskAlarms(hold, risks));
      patch(tools, orderTools(hold, risks, key));
      const shown = linePager.slice(hold.lines, ROWS_PER_PAGE);
      patch(lines, shown.length > 0 ? lineTable(shown) : emptyState('No lines', whyNoLines(hold)));
      patch(steps, history.content);
      stepPager.show(history.next);
    },
    fail: (problem) => {
      details.hidden = true;
      patch(summary, whyNoOrder(problem));
    },
  });
  return [pageHeader(['Order ', name(id)], lookUpForm()), panel('Order', summary, 'summary'), details];
}
