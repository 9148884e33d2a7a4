// What each entry in a SKU's history means, in a shopkeeper's words.

import { formatCode, formatCount, formatTime, formatUnits } from './format.js';

/** @type {Record<string, string>} */
const TAKEN = { cart: 'put in a cart', ordered: 'ordered', paid: 'ordered and paid' };

/** @type {Record<string, string>} */
const DONE = {
  already_sold: 'sold elsewhere',
  order: 'checked out',
  pay: 'paid for',
  late_pay: 'taken again for a late payment',
  expire: 'freed when time ran out',
  write_off: 'cancelled and written off',
  ship: 'shipped',
  counted_ship: 'shipped, which a count had allowed for',
  return: 'returned',
  unship: 'taken back from a parcel that never left',
  counted_unship: 'held again from a parcel that a count had found',
  offer: 'handed to the wait-list',
};

/** @param {Movement} movement */
function orderStory({ cause, source, target, quantity }) {
  const changed = target === 'free' ? 'taken off an order' : 'added to an order';
  /** @type {Record<string, string>} */
  const byAccount = {
    reserve: TAKEN[target],
    cancel: source === 'paid' ? 'refunded' : 'cancelled',
    edit: changed,
    reopen: target === 'cart' ? 'put back in a cart' : changed,
  };
  return `${formatUnits(quantity)} ${DONE[cause] ?? byAccount[cause] ?? `moved: ${formatCode(cause)}`}`;
}

/** @param {PastCall} call */
function policyStory({ event: { data }, safety_before: before }) {
  const quotas =
    Object.entries(data.quotas ?? {}).map(([channel, { units }]) => `${channel} ${formatUnits(units)}`);
  const was = before === null || before === data.safety ? '' : ` from ${formatUnits(before)}`;
  return [
    data.safety !== null && `Safety stock set${was} to ${formatUnits(data.safety)}`,
    data.low_at !== null && (data.low_at < 0 ? 'Low mark off' : `Low at ${formatUnits(data.low_at)}`),
    data.quotas !== null && (quotas.length > 0 ? `Quotas set to ${quotas.join(', ')}` : 'Quotas removed'),
    data.priority !== null && `Priority set to ${data.priority}`,
    data.buckets !== null && `Buckets set to ${data.buckets || 'automatic'}`,
  ].filter(Boolean).join('. ') || 'Settings saved, with no change';
}

/** @param {PastCall} call @param {Movement | undefined} movement */
function callStory(call, movement) {
  const { cause, data } = call.event;
  const seen = movement ? '' : ', which a count had allowed for';
  switch (cause) {
    case 'adjust':
      if (data.delta < 0) return `${formatUnits(-data.delta)} written off${seen}`;
      return `${formatUnits(data.delta)} received${data.delivery ? ` of ${data.delivery}` : ''}${seen}`;
    case 'count':
      return `Counted ${formatUnits(data.on_hand)}${movement ? '' : ', which changed nothing'}`;
    case 'transfer':
      return `${formatUnits(data.quantity)} transferred from ${data.from} to ${data.to}${seen}`;
    case 'quota_move':
      return `${formatUnits(data.quantity)} of quota moved ` +
        `from ${data.from ?? 'shared'} to ${data.to ?? 'shared'}`;
    case 'delivery':
      if (data.quantity === 0) return `Delivery ${data.delivery} called off`;
      return `Delivery ${data.delivery} to bring ${formatCount(data.quantity, 'unit')}` +
        (data.expected_at ? ` by ${formatTime(data.expected_at)}` : '');
    default:
      return cause === 'policy' ? policyStory(call) : formatCode(cause);
  }
}

/** @param {import('./balances.js').Entry} entry */
export function storyOf({ movement, call }) {
  if (call) return callStory(call, movement);
  // Only the first half of a transfer has the call.
  if (movement?.cause === 'transfer') return `${formatUnits(movement.quantity)} arrived by transfer`;
  return movement ? orderStory(movement) : '';
}
