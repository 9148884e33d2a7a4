// Numbers, times and the node's words, as a reader wants them.

const numbers = new Intl.NumberFormat('en');
const clock = new Intl.DateTimeFormat('en-GB', { timeStyle: 'medium' });
const minuteClock = new Intl.DateTimeFormat('en-GB', { timeStyle: 'short' });
const calendar = new Intl.DateTimeFormat('en-GB', { dateStyle: 'medium' });

/** @param {Units | bigint} units */
export const formatUnits = (units) => numbers.format(BigInt(units));

/** @param {bigint} change */
export const formatChange = (change) => (change < 0 ? `−${formatUnits(-change)}` : `+${formatUnits(change)}`);

/** @template Item @param {Item[]} items @param {(item: Item) => Units | bigint} unitsOf */
export const sumOf = (items, unitsOf) => items.reduce((sum, item) => sum + BigInt(unitsOf(item)), 0n);

/** @param {Units | bigint} units @param {string} noun */
export const formatCount = (units, noun) => `${formatUnits(units)} ${noun}${Number(units) === 1 ? '' : 's'}`;

/**
 * In local time, with the date unless it is today. A time that somebody chose has no seconds.
 * @param {string | number} time
 */
export function formatTime(time) {
  const moment = new Date(time);
  const day = calendar.format(moment);
  const hour = (moment.getTime() % 60000 === 0 ? minuteClock : clock).format(moment);
  return day === calendar.format(new Date()) ? hour : `${day}, ${hour}`;
}

/** @param {number} ms */
export function formatDuration(ms) {
  if (ms < 1000) return `${Math.round(ms)} ms`;
  if (ms < 120000) return `${Math.round(ms / 1000)} s`;
  if (ms < 7200000) return `${Math.round(ms / 60000)} min`;
  if (ms < 172800000) return `${Math.round(ms / 3600000)} h`;
  return `${Math.round(ms / 86400000)} days`;
}

/** @template {{name: string}} Named @param {Named[]} items */
export const sortedByName = (items) =>
  [...items].sort((left, right) => left.name.localeCompare(right.name, 'en', { numeric: true }));

/** @param {string} text */
export const capitalize = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/**
 * `refund_due` as "Refund due".
 * @param {string} code
 */
export const formatCode = (code) => capitalize(code.replaceAll('_', ' '));
