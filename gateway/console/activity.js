// A SKU's live chart of sales and refusals, and its buckets by node.

import { get } from './api.js';
import { element, patch } from './dom.js';
import { formatUnits, sortedByName } from './format.js';
import { poll } from './polling.js';
import { swatch } from './stock-bar.js';
import { card, facts, figure, muted, name, placeholder, problemState, table } from './widgets.js';

const WINDOW_S = 120;
/** A longer time between two readings is drawn as a gap: an average would hide what happened in it. */
const GAP_S = 10;
const SERIES = /** @type {const} */ (['sold', 'refused']);

/** @typedef {{at: number, sold: number | null, refused: number | null}} Rates In seconds, and per second. */

/**
 * What was sold and refused between two readings.
 * @param {Activity} before
 * @param {Activity} after
 */
export function countBetween(before, after) {
  const counts = { sold: 0, refused: 0 };
  for (const node of after.nodes) {
    // A newcomer may have been counting for another reader, so its first reading is only a baseline.
    const earlier = before.nodes.find((each) => each.name === node.name);
    if (!earlier) continue;
    const hasRestarted = SERIES.some((series) => node[series] < earlier[series]);
    for (const series of SERIES) counts[series] += node[series] - (hasRestarted ? 0 : earlier[series]);
  }
  return counts;
}

/**
 * A function, so that the chart follows a change between light and dark.
 * @param {string} token
 */
const colour = (token) => () => getComputedStyle(document.body).getPropertyValue(`--${token}`).trim();

/** @param {number} seconds From now, so 0 or less. */
const formatAge = (seconds) => (seconds > -0.5 ? 'now' : `${Math.round(-seconds)} s ago`);

/** @param {number | null | undefined} rate */
const formatRate = (rate) => (typeof rate === 'number' ? formatUnits(Math.round(rate)) : '–');

/** @param {HTMLCanvasElement} canvas @param {AbortSignal} signal @returns {(points: Rates[]) => void} */
function rateChart(canvas, signal) {
  const datasets = SERIES.map((series) => ({
    label: series,
    data: /** @type {{x: number, y: number | null}[]} */ ([]),
    borderColor: colour(series),
    backgroundColor: () => `${colour(series)()}1f`,
    borderDash: series === 'refused' ? [5, 3] : [],
    fill: series === 'sold',
  }));
  const ticks = { color: colour('muted'), font: { family: getComputedStyle(document.body).fontFamily } };
  const chart = new Chart(canvas, {
    type: 'line',
    data: { datasets },
    options: {
      animation: false,
      locale: 'en',
      maintainAspectRatio: false,
      interaction: { mode: 'index', intersect: false },
      elements: { point: { radius: 0 }, line: { borderWidth: 2, cubicInterpolationMode: 'monotone' } },
      scales: {
        x: {
          type: 'linear', min: -WINDOW_S, max: 0, grid: { display: false, drawBorder: false },
          ticks: { ...ticks, stepSize: 30, maxRotation: 0, autoSkipPadding: 16, callback: formatAge },
        },
        y: {
          min: 0, suggestedMax: 4, grid: { color: colour('line'), drawBorder: false, drawTicks: false },
          ticks: { ...ticks, precision: 0, maxTicksLimit: 6, padding: 8 },
        },
      },
      plugins: {
        legend: { display: false },
        tooltip: {
          displayColors: false,
          callbacks: {
            title: (/** @type {{parsed: {x: number}}[]} */ [item]) => formatAge(item.parsed.x),
            label: (/** @type {{parsed: {y: number}, datasetIndex: number}} */ item) =>
              `${formatRate(item.parsed.y)} ${SERIES[item.datasetIndex]} a second`,
          },
        },
      },
    },
  });
  signal.addEventListener('abort', () => chart.destroy());
  return (points) => {
    const now = points.at(-1)?.at ?? 0;
    for (const dataset of datasets) {
      dataset.data = points.map((point) => ({ x: point.at - now, y: point[dataset.label] }));
    }
    chart.update();
  };
}

/** @param {Activity['nodes']} nodes */
function bucketTable(nodes) {
  return table([
    { title: 'Node', cell: (node) => name(node.name) },
    { title: 'Buckets', cell: (node) => figure(node.buckets), look: 'number lead' },
  ], sortedByName(nodes), (node) => node.name, 'narrow');
}

/** @param {string} sku @param {AbortSignal} signal */
export function activityCards(sku, signal) {
  const [readout, buckets] = [placeholder(), placeholder()];
  const canvas = element('canvas', {
    role: 'img', 'aria-label': 'Requests sold and refused each second, over the last two minutes',
  });
  /** @type {ReturnType<typeof rateChart> | undefined} */
  let draw;
  /** @type {Activity | null} */
  let previous = null;
  /** @type {Rates[]} */
  let points = [];
  const totals = { sold: 0, refused: 0 };

  /** @param {Activity} before @param {Activity} after */
  function record(before, after) {
    const counts = countBetween(before, after);
    const seconds = (Date.parse(after.at) - Date.parse(before.at)) / 1000;
    const isGap = seconds <= 0 || seconds > GAP_S;
    /** @type {Rates} */
    const point = { at: Date.parse(after.at) / 1000, sold: null, refused: null };
    for (const series of SERIES) {
      totals[series] += counts[series];
      if (!isGap) point[series] = counts[series] / seconds;
    }
    points = [...points.filter(({ at }) => at < point.at && at >= point.at - WINDOW_S), point];
  }

  /** @param {'sold' | 'refused'} series @param {string} label @returns {[Content, Content]} */
  const reading = (series, label) => [
    [swatch(series), label],
    [formatRate(points.at(-1)?.[series]), muted(' /s'),
      element('small', {}, `${formatUnits(totals[series])} while watched`)],
  ];

  poll({
    signal,
    everyMs: 1000,
    load: (round) => get('/v1/stock/activity', { sku }, round),
    show: (/** @type {Activity} */ activity) => {
      if (previous) record(previous, activity);
      previous = activity;
      patch(readout, facts([reading('sold', 'Sold'), reading('refused', 'Refused')], 'large'));
      patch(buckets, bucketTable(activity.nodes));
      draw = draw ?? rateChart(canvas, signal);
      draw(points);
    },
    fail: (problem) => [readout, buckets].forEach((place) => patch(place, problemState(problem))),
  });

  const frame = element('div', { class: 'chart' }, element('div', {}, canvas));
  return {
    chart: card('Sales and refusals', [readout, frame], muted('Requests a second')),
    buckets: card('Buckets by node', buckets),
  };
}
