// Numbers, times and the node's words, as a reader wants them.

const numbers = new Intl.NumberFormat('en');
const clock = new Intl.DateTimeFormat('en-GB', { timeStyle: 'medium' });
const calendar = new Intl.DateTimeFormat('en-GB', { dateStyle: 'medium' });

/** @param {Units} units */
export const formatUnits = (units) => numbers.format(BigInt(units));

/** @param {Units} units @param {string} noun */
export const formatCount = (units, noun) => `${formatUnits(units)} ${noun}${units === 1 ? '' : 's'}`;

/**
 * In local time, with the date unless it is today.
 * @param {string | number} time
 */
export function formatTime(time) {
  const moment = new Date(time);
  const day = calendar.format(moment);
  return `${day === calendar.format(new Date()) ? '' : `${day}, `}${clock.format(moment)}`;
}

/** @param {number} ms */
export function formatDuration(ms) {
  if (ms < 1000) return `${Math.round(ms)} ms`;
  if (ms < 120000) return `${Math.round(ms / 1000)} s`;
  if (ms < 7200000) return `${Math.round(ms / 60000)} min`;
  return `${Math.round(ms / 3600000)} h`;
}

/** @template {{name: string}} Named @param {Named[]} items */
export const sortedByName = (items) =>
  [...items].sort((left, right) => left.name.localeCompare(right.name, 'en', { numeric: true }));

/** @param {string} text */
const capitalize = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/**
 * `refund_due` as "Refund due".
 * @param {string} code
 */
export const formatCode = (code) => capitalize(code.replaceAll('_', ' '));

/**
 * A problem's detail as a sentence. It may begin with a field's name, such as `on_hand`.
 * @param {string} detail
 */
export const formatDetail = (detail) => `${/^[a-z]+ /.test(detail) ? capitalize(detail) : detail}.`;
