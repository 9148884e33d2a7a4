// A line chart of orders, carts and refusals a second.

import { formatUnits } from './format.js';

export const WINDOW_S = 120;
export const SERIES = /** @type {const} */ (['orders', 'carts', 'refused']);
const COLOURS = { orders: 'orders', carts: 'cart', refused: 'refused' };

/** @typedef {{at: number} & Record<typeof SERIES[number], number | null>} Rates All in seconds. */

/**
 * A function, so that the chart follows a change between light and dark.
 * @param {string} token
 */
const colour = (token) => () => getComputedStyle(document.body).getPropertyValue(`--${token}`).trim();

/** @param {number} seconds From now, so 0 or less. */
const formatAge = (seconds) => (seconds > -0.5 ? 'now' : `${Math.round(-seconds)} s ago`);

/** @param {number | null | undefined} rate */
export const formatRate = (rate) => (typeof rate === 'number' ? formatUnits(Math.round(rate)) : '–');

/** @param {HTMLCanvasElement} canvas @param {AbortSignal} signal @returns {(points: Rates[]) => void} */
export function rateChart(canvas, signal) {
  const datasets = SERIES.map((series) => ({
    label: series,
    data: /** @type {{x: number, y: number | null}[]} */ ([]),
    borderColor: colour(COLOURS[series]),
    backgroundColor: () => `${colour(COLOURS[series])()}1f`,
    borderDash: series === 'refused' ? [5, 3] : [],
    fill: series === 'orders',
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
