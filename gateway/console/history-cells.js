// When something happened and who did it, as every history shows them.

import { muted, name, note, time } from './widgets.js';

/** Less than this is only the time that the request took. */
const LATE_MS = 5000;
const UNPROMPTED = ['expire', 'arrive', 'offer'];

/** @param {string} enteredAt @param {string | null | undefined} happenedAt */
export function whenCell(enteredAt, happenedAt) {
  const isLate = happenedAt && Math.abs(Date.parse(enteredAt) - Date.parse(happenedAt)) > LATE_MS;
  return isLate ? [time(happenedAt), note('Entered ', time(enteredAt))] : time(enteredAt);
}

/** @param {string} cause @param {string | null | undefined} key */
export const authorCell = (cause, key) =>
  (key ? name(key) : muted(UNPROMPTED.includes(cause) ? 'Automatic' : '–'));
