// Works a SKU's balances back from its present figures, so that a history needs no beginning.

import { sumOf } from './format.js';

/**
 * One warehouse's stock at a moment. Its safety setting is null if that is not known.
 * @typedef {{onHand: bigint, held: bigint, safety: bigint | null, sells: boolean}} Level
 * @typedef {Map<string, Level>} Levels
 * @typedef {{onHand: bigint, available: bigint | null}} Balance
 * @typedef {{position: bigint, movement?: Movement, call?: PastCall}} Entry A movement, a call, or both.
 * @typedef {Entry & {before: Balance, after: Balance}} BalancedEntry
 */

const HELD_ACCOUNTS = ['cart', 'ordered', 'paid'];

/** @param {Level} level */
function availableIn({ onHand, held, safety, sells }) {
  if (!sells || onHand <= held) return 0n;
  if (safety === null) return null;
  return onHand - held > safety ? onHand - held - safety : 0n;
}

/** @param {Levels} levels @returns {Balance} */
function balanceOf(levels) {
  const all = [...levels.values()];
  const available = all.map(availableIn);
  return {
    onHand: sumOf(all, (level) => level.onHand),
    available: available.includes(null) ? null : sumOf(available, (units) => units ?? 0),
  };
}

/** @param {StockHistory} history @param {Warehouse[]} definitions @returns {Levels} */
export function presentLevels({ stock, policies }, definitions) {
  const safety = new Map(policies.warehouses.map((policy) => [policy.warehouse, BigInt(policy.safety)]));
  const closed = new Set(definitions.filter((each) => !each.sells).map((each) => each.name));
  return new Map(stock.warehouses.map((local) => [local.warehouse, {
    onHand: BigInt(local.on_hand),
    held: BigInt(local.cart) + BigInt(local.ordered) + BigInt(local.paid),
    safety: safety.get(local.warehouse) ?? 0n,
    sells: local.unsellable === 0 && !closed.has(local.warehouse),
  }]));
}

/** @param {Levels} levels @param {Entry} entry */
function undo(levels, { movement, call }) {
  const warehouse = movement?.warehouse ?? call?.event.data.warehouse;
  const level = levels.get(warehouse);
  if (!level) return;
  if (movement) {
    /** @param {string[]} accounts */
    const gainOf = (accounts) => BigInt(movement.quantity) *
      BigInt(Number(accounts.includes(movement.target)) - Number(accounts.includes(movement.source)));
    const [onHand, held] = [level.onHand + gainOf(['outside']), level.held - gainOf(HELD_ACCOUNTS)];
    levels.set(warehouse, { ...level, onHand, held });
  } else if (call?.event.cause === 'policy' && call.event.data.safety !== null) {
    const safety = call.safety_before === null ? null : BigInt(call.safety_before);
    levels.set(warehouse, { ...level, safety });
  }
}

/**
 * A page's entries, newest first, and the levels before the oldest.
 * @param {StockHistory} history
 * @param {Levels} closing The levels after the newest.
 */
export function withBalances({ items, calls }, closing) {
  /** @type {Map<bigint, Entry>} */
  const byPosition = new Map();
  for (const part of [...items.map((movement) => ({ movement })), ...calls.map((call) => ({ call }))]) {
    const position = BigInt('call' in part ? part.call.position : part.movement.position);
    byPosition.set(position, { ...byPosition.get(position), ...part, position });
  }
  const opening = new Map(closing);
  /** @type {BalancedEntry[]} */
  const entries = [];
  const newestFirst = [...byPosition.values()].sort((left, right) => Number(right.position - left.position));
  for (const entry of newestFirst) {
    const after = entries.at(-1)?.before ?? balanceOf(opening);
    undo(opening, entry);
    entries.push({ ...entry, before: balanceOf(opening), after });
  }
  return { entries, opening };
}
