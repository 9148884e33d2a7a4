// Stock as a bar, and the figures that explain its colours.

import { element } from './dom.js';
import { formatCode, formatUnits } from './format.js';
import { badge, facts, figure } from './widgets.js';

const PARTS = /** @type {const} */ (['available', 'cart', 'ordered', 'paid', 'safety']);

/** @param {string} part */
export const swatch = (part) => element('span', { class: `swatch ${part}` });

/** @param {Figures} figures */
export function stockBar(figures) {
  const total = PARTS.reduce((sum, part) => sum + Number(figures[part]), 0);
  const label = PARTS.map((part) => `${formatUnits(figures[part])} ${part}`).join(', ');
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
  return figures.available === 0 && badge('warn', 'Sold out');
}

/** @param {Figures} figures */
export function stockFacts(figures) {
  /** @type {[Content, Content][]} */
  const parts = PARTS.map((part) => [[swatch(part), formatCode(part)], figure(figures[part])]);
  return facts([...parts, ['On hand', figure(figures.on_hand)]], 'large');
}

/** For a narrow screen, which has no room for the columns that name the colours. */
export function stockLegend() {
  return element('p', { class: 'legend' },
    PARTS.map((part) => element('span', {}, swatch(part), formatCode(part))));
}

/** @type {import('./widgets.js').Column<Figures>[]} */
export const stockColumns = [
  { title: 'Stock', cell: stockBar, look: 'bar-cell' },
  ...PARTS.map((part) => ({
    title: formatCode(part),
    mark: () => swatch(part),
    look: part === 'available' ? 'number lead' : 'number minor',
    cell: (/** @type {Figures} */ figures) => figure(figures[part]),
  })),
  { title: 'On hand', cell: (figures) => figure(figures.on_hand), look: 'number minor' },
];
