// Stock as a bar, and the figures that explain its colours.

import { element } from './dom.js';
import { formatCode, formatUnits } from './format.js';
import { badge, facts, figure } from './widgets.js';

const PARTS = /** @type {const} */ (['available', 'cart', 'ordered', 'paid', 'safety', 'unsellable']);

/** These are no part of the bar: the held units include the backordered ones. */
const SUPPLY = /** @type {const} */ (['incoming', 'backordered']);

/**
 * Most shops never have unsellable units.
 * @param {Figures[]} rows
 */
const partsIn = (rows) =>
  PARTS.filter((part) => part !== 'unsellable' || rows.some((row) => row[part] !== 0));

/** @param {Figures[]} rows */
const supplyIn = (rows) => SUPPLY.filter((part) => rows.some((row) => row[part] !== 0));

/** @param {string} part */
export const swatch = (part) => element('span', { class: `swatch ${part}` });

/** @param {Figures} figures */
export function stockBar(figures) {
  const total = PARTS.reduce((sum, part) => sum + Number(figures[part]), 0);
  const label = partsIn([figures]).map((part) => `${formatUnits(figures[part])} ${part}`).join(', ');
  const segments = PARTS.filter((part) => figures[part] !== 0).map((part) => {
    const segment = element('span', { class: part, 'data-key': part });
    segment.style.flexGrow = String((100 * Number(figures[part])) / total);
    return segment;
  });
  return element('div', { class: 'bar', role: 'img', 'aria-label': label, title: label }, segments);
}

/** @param {Figures} figures */
export function stockWarning(figures) {
  if (figures.shortfall !== 0) return badge('bad', `${formatUnits(figures.shortfall)} short`);
  if (figures.available !== 0) return null;
  const isClosed = 'warehouse' in figures && figures.unsellable !== 0;
  return isClosed ? badge('plain', 'Not for sale') : badge('warn', 'Sold out');
}

/** @param {Stock} stock */
export function stockFacts(stock) {
  /** @type {[Content, Content][]} */
  const pairs = partsIn([stock]).map((part) => [[swatch(part), formatCode(part)], figure(stock[part])]);
  pairs.push(['On hand', figure(stock.on_hand)]);
  for (const part of supplyIn([stock])) pairs.push([formatCode(part), figure(stock[part])]);
  if (stock.waiting !== 0) pairs.push(['Waiting', figure(stock.waiting)]);
  return facts(pairs, 'large');
}

/**
 * For a narrow screen, which has no room for the columns that name the colours.
 * @param {Figures[]} rows
 */
export function stockLegend(rows) {
  return element('p', { class: 'legend' },
    partsIn(rows).map((part) => element('span', {}, swatch(part), formatCode(part))));
}

/** @param {Exclude<keyof Figures, 'quotas'>} part */
const figureColumn = (part) => ({
  title: formatCode(part),
  look: part === 'available' ? 'number lead' : 'number minor',
  cell: (/** @type {Figures} */ figures) => figure(figures[part]),
});

/** @param {Figures[]} rows @returns {Column<Figures>[]} */
export const stockColumns = (rows) => [
  { title: 'Stock', cell: stockBar, look: 'bar-cell' },
  ...partsIn(rows).map((part) => ({ ...figureColumn(part), mark: () => swatch(part) })),
  figureColumn('on_hand'),
  ...supplyIn(rows).map(figureColumn),
];
