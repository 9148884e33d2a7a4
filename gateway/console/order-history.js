// Every step of an order, in a shopkeeper's words. What a step did shows in how it left the order.

import { element } from './dom.js';
import { formatChange, formatCode, formatTime, formatUnits, sumOf } from './format.js';
import { authorCell, whenCell } from './history-cells.js';
import { figure, name, note, table } from './widgets.js';

const LINES_NAMED = 10;

/** @typedef {{event: Change<Reservation>, before: Reservation | undefined, moved: Movement[]}} Step */

/** @type {Record<string, string>} */
const MADE = { cart: 'Put in a cart', ordered: 'Ordered', paid: 'Ordered and paid' };

/** @type {Record<string, string>} */
const HEADLINES = {
  already_sold: 'Recorded as sold elsewhere',
  early_cancel: 'Cancelled before it was made',
  order: 'Checked out',
  pay: 'Paid',
  late_pay: 'Paid late, and got its units again',
  refund_due: 'Paid too late to get its units: the customer is owed a refund',
  edit: 'Changed',
  expire: 'Ran out of time',
  return: 'Returned, and put back in stock',
  scrap: 'Returned, and not put back in stock',
  arrive: 'Its pre-ordered units have all arrived',
  unship: 'A parcel that never left was taken back',
  counted_unship: 'A parcel that never left was taken back',
  reopen: 'Became a cart again',
  wait: 'Joined the wait-list',
  offer: 'Got its units from the wait-list',
};

/** @param {Reservation | undefined} hold */
const heldBy = (hold) => sumOf(hold?.lines ?? [], (line) => line.held);

/** @param {Step} step */
function headlineOf({ event: { cause, data }, before }) {
  const isPart = heldBy(data) > 0;
  const ended = before?.state === 'paid' ? 'Refunded' : 'Cancelled';
  const ending = isPart ? `Partly ${ended.toLowerCase()}` : ended;
  switch (cause) {
    case 'reserve': return MADE[data.state];
    case 'extend': return `Given until ${formatTime(data.expires_at ?? 0)}`;
    case 'cancel': return ending;
    case 'write_off': return `${ending}, and written off`;
    case 'ship':
    case 'counted_ship': return isPart ? 'Partly shipped' : 'Shipped';
    default: return HEADLINES[cause] ?? formatCode(cause);
  }
}

/**
 * The lines whose `figure` a step changed, and by how much.
 * @param {Step} step
 * @param {'held' | 'returned'} part
 */
function changesIn({ event, before }, part) {
  /** @type {Map<string, {line: Line, change: bigint}>} */
  const changes = new Map();
  for (const [hold, sign] of /** @type {const} */ ([[event.data, 1n], [before, -1n]])) {
    for (const line of hold?.lines ?? []) {
      const key = JSON.stringify([line.sku, line.warehouse]);
      changes.set(key, { line, change: (changes.get(key)?.change ?? 0n) + sign * BigInt(line[part]) });
    }
  }
  return [...changes.values()].filter(({ change }) => change !== 0n);
}

/**
 * A return may go to another warehouse than its line's, which only its movements tell.
 * @param {Step} step
 */
const goodsOf = (step) => (step.event.cause === 'return' && step.moved.length > 0
  ? step.moved.map((line) => ({ line, change: BigInt(line.quantity) }))
  : [...changesIn(step, 'held'), ...changesIn(step, 'returned')]);

/** @param {Step} step */
function storyCell(step) {
  const changes = goodsOf(step);
  const goesBothWays = ['edit', 'reopen'].includes(step.event.cause);
  /** @param {bigint} change */
  const amount = (change) =>
    (goesBothWays ? formatChange(change) : formatUnits(change < 0 ? -change : change));
  return [
    element('span', {}, headlineOf(step)),
    changes.slice(0, LINES_NAMED).map(({ line, change }) =>
      note(`${amount(change)} × `, name(line.sku), ', ', name(line.warehouse))),
    changes.length > LINES_NAMED && note(`and ${formatUnits(changes.length - LINES_NAMED)} more lines`),
  ];
}

/**
 * @param {Change<Reservation>[]} events Oldest first.
 * @param {Reservation | undefined} opening The order before the first of them.
 * @param {Movement[]} movements These know when goods really left or came back.
 */
export function orderHistory(events, opening, movements) {
  const starts = events.map((event) => Number(event.id.split('-')[0]));
  const steps = events.map((event, at) => ({
    event,
    before: at > 0 ? events[at - 1].data : opening,
    moved: movements.filter((each) => each.at === event.time &&
      Number(each.position) >= starts[at] && Number(each.position) < (starts[at + 1] ?? Infinity)),
  }));
  return table([
    { title: 'What happened', cell: storyCell, look: 'story' },
    { title: 'When', cell: ({ event, moved }) => whenCell(event.time, moved[0]?.happened_at), look: 'tight' },
    { title: 'By', cell: ({ event }) => authorCell(event.cause, event.keyname) },
    { title: 'Units held', cell: ({ event }) => figure(heldBy(event.data)), look: 'number' },
  ], steps, ({ event }) => event.id);
}
