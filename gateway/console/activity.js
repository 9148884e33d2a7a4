// What becomes of the buyers of some SKUs, as it happens.

import { get } from './api.js';
import { groupsOf } from './catalogue.js';
import { element, patch } from './dom.js';
import { formatUnits, sortedByName } from './format.js';
import { poll } from './polling.js';
import { formatRate, rateChart, SERIES, WINDOW_S } from './rate-chart.js';
import { swatch } from './stock-bar.js';
import { Tally } from './tally.js';
import {
  card, emptyState, facts, figure, muted, name, note, placeholder, problemState, table,
} from './widgets.js';

/** A longer time between two readings is drawn as a gap: an average would hide what happened in it. */
const GAP_S = 10;

/** @param {NodeActivity[]} nodes */
function bucketTable(nodes) {
  return table([
    { title: 'Node', cell: (node) => name(node.name) },
    { title: 'Buckets', cell: (node) => figure(node.buckets), look: 'number lead' },
  ], sortedByName(nodes), (node) => node.name, 'narrow');
}

/** @param {Map<string | null, number>} channels */
function shareTable(channels) {
  const total = [...channels.values()].reduce((sum, units) => sum + units, 0);
  if (total === 0) return emptyState('No orders since this page was opened');
  /** @param {number} units */
  function share(units) {
    const part = element('span', { class: 'orders' });
    part.style.width = `${(100 * units) / total}%`;
    return element('div', { class: 'bar' }, part);
  }
  return table([
    { title: 'Channel', cell: ([channel]) => (channel === null ? muted('No channel') : name(channel)) },
    { title: '', cell: ([, units]) => share(units), look: 'share' },
    { title: 'Units', cell: ([, units]) => formatUnits(units), look: 'number' },
    { title: 'Share', cell: ([, units]) => `${Math.round((100 * units) / total)}%`, look: 'number lead' },
  ], [...channels].sort((left, right) => right[1] - left[1]), ([channel]) => channel ?? '', 'narrow');
}

/** @param {Tally['totals']} totals @param {import('./rate-chart.js').Rates | undefined} rates */
function readings({ orders, carts, refused, limited, waitlisted }, rates) {
  /**
   * @param {typeof SERIES[number]} series @param {string} label @param {number} total @param {Content} [more]
   * @returns {[Content, Content]}
   */
  const reading = (series, label, total, more = null) => [
    [swatch(series), label],
    [formatRate(rates?.[series]), muted(' /s'), note(`${formatUnits(total)} while watched`), more],
  ];
  return facts([
    reading('orders', 'Orders', orders),
    reading('carts', 'Carts', carts,
      waitlisted > 0 && note(`${formatUnits(waitlisted)} others joined the wait-list`)),
    reading('refused', 'Refused', refused + limited,
      limited > 0 && note(`${formatUnits(limited)} for coming too fast`)),
  ], 'large rates');
}

/**
 * A node counts each group by itself, so a request for SKUs of two groups counts twice. Its units do not.
 * @param {string[][]} groups
 * @param {AbortSignal} signal
 * @returns {Promise<Activity[]>}
 */
const loadActivity = (groups, signal) =>
  Promise.all(groups.map((sku) => get('/v1/stock/activity', { sku }, signal)));

/** @param {string[]} skus @param {AbortSignal} signal */
export function activityCards(skus, signal) {
  const [readout, buckets, shares] = [placeholder(), placeholder(), placeholder()];
  const canvas = element('canvas', {
    role: 'img', 'aria-label': 'Orders, carts and refusals each second, over the last two minutes',
  });
  const [groups, tally] = [groupsOf(skus), new Tally()];
  /** @type {ReturnType<typeof rateChart> | undefined} */
  let draw;
  /** @type {import('./rate-chart.js').Rates[]} */
  let points = [];

  /** @param {Activity[]} parts */
  function record(parts) {
    const gained = tally.add(parts.flatMap(({ nodes }, group) =>
      nodes.map((node) => ({ ...node, name: `${group} ${node.name}` }))));
    gained.refused += gained.limited;
    /** @type {import('./rate-chart.js').Rates} */
    const point = { at: Date.parse(parts[0].at) / 1000, orders: null, carts: null, refused: null };
    const seconds = point.at - (points.at(-1)?.at ?? 0);
    for (const series of seconds > 0 && seconds <= GAP_S ? SERIES : []) {
      point[series] = gained[series] / seconds;
    }
    points = [...points.filter(({ at }) => at < point.at && at >= point.at - WINDOW_S), point];
  }

  poll({
    signal,
    everyMs: 1000,
    load: (round) => loadActivity(groups, round),
    show: (parts) => {
      record(parts);
      patch(readout, readings(tally.totals, points.at(-1)));
      patch(buckets, bucketTable(parts[0].nodes));
      patch(shares, shareTable(tally.channels));
      draw = draw ?? rateChart(canvas, signal);
      draw(points);
    },
    fail: (problem) => [readout, buckets, shares].forEach((place) => patch(place, problemState(problem))),
  });

  const frame = element('div', { class: 'chart' }, element('div', {}, canvas));
  return {
    chart: card('Buyers', [readout, frame], muted('Requests a second')),
    buckets: card('Buckets by node', buckets),
    shares: card('Channels', shares, muted('Ordered while watched')),
  };
}
