// Why the node said no, in a shopkeeper's words.

import { formatCount, formatUnits } from './format.js';

/** @type {Record<string, string>} */
const SENTENCES = {
  no_answer: 'The node does not answer.',
  busy: 'The node is overloaded, or cannot reach its database or the other nodes.',
  unknown_outcome: 'The node could not tell whether the change was saved.',
  rate_limited: 'Too many requests came at once.',
  unauthorized: 'The node does not know this key.',
  forbidden: 'This key may not do this.',
  unknown_reservation: 'There is no such order.',
  not_found: 'This does not exist, or somebody has just removed it.',
  waiting: 'The order is still on the wait-list.',
  expired: 'The order has run out of time, and its units are on sale again.',
  cancelled: 'The order has been cancelled.',
  refund_due: 'The order was paid too late, and the customer is owed a refund.',
  wrong_state: 'The order has changed meanwhile, and this no longer fits it. Look at it again.',
  too_many: 'That is more than the order still holds.',
  not_on_hand: 'The warehouse does not have that many on its shelf.',
  over_allocated: 'The quotas add up to more than is available in this warehouse.',
  sale_not_open: 'The sale has not opened yet.',
  sale_closed: 'The sale has closed.',
  limit_reached: 'The customer would have more than the sale allows.',
  cursor_lost: 'The records were archived or restored since this page was opened. Reload it.',
  id_reused: 'This was mistaken for an earlier change. Enter it anew.',
  archived: 'This was dealt with long ago, and its records are archived. It cannot be shown or changed here.',
  unreachable_name: 'A browser cannot ask for a name that is only dots. Use the holdfast command or the API.',
};

/**
 * For the codes whose detail has something that the reader needs. The first that matches applies.
 * @type {[RegExp, string][]}
 */
const DETAILS = [
  [/^there is no SKU '(.*)'$/, 'There is no SKU “$1”.'],
  [/^there is no warehouse '(.*)';.*/,
    'There is no warehouse “$1”. An admin can add it under Stock, Warehouses.'],
  [/^'(.*)' is a kit, .*/, '“$1” is a kit, and has no stock of its own. Use its components.'],
  [/^'(.*)' has stock of its own.*/, '“$1” is a SKU with stock of its own, so it cannot be a kit.'],
  [/^the ledger's rows of '(.*)' are damaged.*/, 'The records of “$1” are damaged. Run holdfast audit.'],
  [/.*control character.*/, 'The text has a hidden character, such as a tab. Type it again.'],
  [/.* (\d+) bytes.*/, 'The text is too long.'],
  [/^(.*), which is the limit$/, 'No more can be added: $1.'],
];

/**
 * @param {Problem} problem
 * @param {Record<string, string>} own Sentences that take the place of the usual ones, by code.
 */
export function explain({ code, message, short: [first] }, own = {}) {
  if (own[code]) return own[code];
  if (code === 'mistake') return message;
  if (first) {
    return `That needs ${formatCount(first.requested, 'unit')} of ${first.sku}, ` +
      `and ${formatUnits(first.sellable)} can be taken from there.`;
  }
  const [pattern, sentence] = DETAILS.find(([each]) => each.test(message)) ?? [];
  if (pattern && sentence) return message.replace(pattern, sentence);
  return SENTENCES[code] ?? `The node does not accept this as it is. It says: ${message}.`;
}
