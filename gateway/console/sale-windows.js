// When a sale is open.

import { formatDuration } from './format.js';
import { nodeNow } from './node-clock.js';
import { badge } from './widgets.js';

/** @param {Sale} sale @returns {SaleWindow[]} */
export const windowsOf = (sale) => sale.windows ?? [{ opens_at: sale.opens_at, closes_at: sale.closes_at }];

/** @param {SaleWindow} window */
export const openingOf = (window) => (window.opens_at ? Date.parse(window.opens_at) : -Infinity);

/** @param {SaleWindow} window */
export const closingOf = (window) => (window.closes_at ? Date.parse(window.closes_at) : Infinity);

/** @param {Sale} sale @returns {{state: Content, next: string}} */
export function statusOf(sale) {
  const now = nodeNow();
  const left = windowsOf(sale).filter((each) => closingOf(each) > now)
    .sort((one, other) => Math.sign(openingOf(one) - openingOf(other)) || 0);
  if (left.length === 0) return { state: badge('plain', 'Closed'), next: 'Its SKUs cannot be ordered' };
  const opening = openingOf(left[0]);
  if (opening > now) {
    return { state: badge('info', 'Not open yet'), next: `Opens in ${formatDuration(opening - now)}` };
  }
  // Windows may overlap.
  const closing =
    left.reduce((end, each) => (openingOf(each) <= end ? Math.max(end, closingOf(each)) : end), now);
  return {
    state: badge('good', 'Open'),
    next: closing === Infinity ? 'No end is set' : `Closes in ${formatDuration(closing - now)}`,
  };
}
