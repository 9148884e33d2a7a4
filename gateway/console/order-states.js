// The states of an order.

import { badge } from './widgets.js';

/** @type {Record<string, [label: string, tone: Tone]>} */
export const STATES = {
  waiting: ['Waiting', 'warn'],
  cart: ['Cart', 'warn'],
  ordered: ['Awaiting payment', 'info'],
  paid: ['Paid', 'good'],
  shipped: ['Shipped', 'good'],
  expired: ['Expired', 'plain'],
  cancelled: ['Cancelled', 'plain'],
  refund_due: ['Refund due', 'bad'],
};

/** @param {Reservation} hold */
export function stateBadge({ state, lines }) {
  if (state === 'paid' && lines.some((line) => line.shipped !== 0)) return badge('good', 'Partly shipped');
  const [label, tone] = STATES[state] ?? [state, 'plain'];
  return badge(tone, label);
}
