// Every change to a SKU, newest first, with the balance after it.

import { get } from './api.js';
import { presentLevels, withBalances } from './balances.js';
import { definedWarehouses } from './catalogue.js';
import { element, patch } from './dom.js';
import { formatChange, formatUnits } from './format.js';
import { authorCell, whenCell } from './history-cells.js';
import { Pager } from './pager.js';
import { poll } from './polling.js';
import { storyOf } from './stock-story.js';
import {
  button, card, controls, emptyState, muted, name, note, orderLink, placeholder, problemState, table,
} from './widgets.js';

const ROWS_PER_PAGE = 15;

/**
 * @typedef {import('./balances.js').BalancedEntry} Entry
 * @typedef {import('./balances.js').Levels} Levels
 * @typedef {{before: string, levels: Levels}} Cursor
 */

/** @param {bigint | null} before @param {bigint | null} after */
function balanceCell(before, after) {
  if (after === null) return muted('–');
  if (before === null || before === after) return muted(formatUnits(after));
  const change =
    element('span', { class: `change ${after > before ? 'good' : 'bad'}` }, formatChange(after - before));
  return [change, muted(' → '), formatUnits(after)];
}

/** @param {Entry} entry */
function storyCell(entry) {
  const { reservation, channel } = entry.movement ?? {};
  const reason = entry.call?.event.data.reason;
  return [
    name(storyOf(entry)),
    reservation ? note(orderLink(reservation), channel ? [' on ', name(channel)] : null) : null,
    reason ? note(name(reason)) : null,
  ];
}

/** @param {Entry} entry */
function timeCell({ movement, call }) {
  const stated = call?.event.data.as_of ?? call?.event.data.at;
  return whenCell(movement?.at ?? call?.event.time ?? '', stated ?? movement?.happened_at);
}

/** @param {Entry[]} entries */
const historyTable = (entries) => table([
  { title: 'What happened', cell: storyCell, look: 'story' },
  { title: 'When', cell: timeCell, look: 'tight' },
  {
    title: 'By',
    cell: ({ movement, call }) => authorCell(movement?.cause ?? '', movement?.key ?? call?.event.keyname),
  },
  {
    title: 'Warehouse',
    cell: ({ movement, call }) =>
      name(movement?.warehouse ?? call?.event.data.warehouse ?? call?.event.data.from),
  },
  { title: 'On hand', cell: ({ before, after }) => balanceCell(before.onHand, after.onHand), look: 'number' },
  {
    title: 'Available',
    cell: ({ before, after }) => balanceCell(before.available, after.available),
    look: 'number',
  },
], entries, (entry) => String(entry.position));

/**
 * What the rows cannot show by themselves.
 * @param {{items: Entry[], next: Cursor | null, stock: Stock | null, levels: Levels}} page
 */
function remarksOn({ items, next, stock, levels }) {
  const { onHand } = items[items.length - 1].before;
  const closed = [...levels].filter(([, level]) => !level.sells).map(([warehouse]) => warehouse);
  const apart = BigInt(stock?.available ?? 0) - (items[0].after.available ?? 0n);
  return [
    stock && apart > 0 &&
      `Another ${formatUnits(apart)} are available: pre-orders leave them alone, and wait for a delivery.`,
    closed.length > 0 &&
      `No row counts the units in ${closed.join(', ')} as available, since they are not for sale now.`,
    next === null && onHand !== 0n &&
      `Earlier changes are archived. They left ${formatUnits(onHand)} on hand.`,
  ].map((text) => text && element('p', { class: 'remark' }, name(text)));
}

/** @param {Cursor | null} next */
const noChanges = (next) => (next === null
  ? emptyState('No recent changes', 'Earlier ones are archived.')
  : emptyState('Nothing found so far', 'Press Older to search further.'));

/** @param {string} sku @param {AbortSignal} signal */
export function historyCard(sku, signal) {
  const list = placeholder();
  const status = element('span', { class: 'muted', role: 'status' });
  let isPaused = false;
  let mustShow = true;
  /** They only say whether a warehouse sells, and seldom change. */
  const definitions = definedWarehouses(signal).catch(() => []);
  /** @type {Pager<Cursor>} */
  const pager = new Pager('history', reload, ['Newer', 'Older']);
  const pause = button('Pause', () => {
    isPaused = !isPaused;
    pause.textContent = isPaused ? 'Resume' : 'Pause';
    showStatus();
  });

  // In a sale every row is new at each refresh, and would take the keyboard's focus with it.
  const hasFocus = () => list.contains(document.activeElement);

  function showStatus() {
    if (pager.cursor) patch(status, 'New changes are on page 1');
    else if (isPaused) patch(status, 'Paused');
    else patch(status, hasFocus() ? 'Paused while a link here has the focus' : 'Live');
  }
  for (const type of ['focusin', 'focusout']) list.addEventListener(type, () => setTimeout(showStatus));

  /** @param {AbortSignal} round */
  async function load(round) {
    const { cursor } = pager;
    /** @type {StockHistory} */
    const history = await get('/v1/stock/history',
      { sku, calls: 'true', before: cursor?.before ?? '', limit: ROWS_PER_PAGE }, round);
    const closing = cursor?.levels ?? presentLevels(history, await definitions);
    const { entries, opening } = withBalances(history, closing);
    const next = history.next === null ? null : { before: history.next, levels: opening };
    return { items: entries, next, stock: cursor ? null : history.stock, levels: closing };
  }

  addEventListener('written', () => {
    mustShow = true;
  }, { signal });
  const refresh = poll({
    signal,
    everyMs: 2000,
    load,
    show: (page) => {
      if (pager.retreatsFrom(page)) {
        reload();
        return;
      }
      if (mustShow || !(isPaused || hasFocus())) {
        mustShow = false;
        patch(list,
          page.items.length > 0 ? [remarksOn(page), historyTable(page.items)] : noChanges(page.next));
        pager.show(page.next);
      }
      showStatus();
    },
    fail: (problem) => patch(list, problemState(problem)),
  });

  function reload() {
    mustShow = true;
    refresh();
  }
  return card('History', [list, pager.element], controls(status, pause));
}
