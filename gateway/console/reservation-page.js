// Looks up one reservation by its id.

import { get, getPage, nullOn } from './api.js';
import { element, patch } from './dom.js';
import { formatCode, formatUnits } from './format.js';
import { movementTable } from './movements.js';
import { Pager } from './pager.js';
import { poll } from './polling.js';
import {
  badge, card, emptyState, facts, figure, forbiddenState, muted, name, nameInput, nameOrDash, pageHeader,
  placeholder, problemState, reservationAddress, skuLink, table, time,
} from './widgets.js';

const ROWS_PER_PAGE = 25;

/** @type {Record<string, Tone>} */
const TONES = {
  waiting: 'warn', cart: 'warn', ordered: 'info', paid: 'good', shipped: 'good', refund_due: 'bad',
};

/** @param {Reservation} hold */
function reservationFacts(hold) {
  /** @type {[Content, Content][]} */
  const place = hold.place === null ? [] : [['Place', formatUnits(hold.place)]];
  return facts([
    ['Id', name(hold.id)],
    ['State', badge(TONES[hold.state] ?? 'plain', formatCode(hold.state))],
    ...place,
    ['Channel', nameOrDash(hold.channel)],
    ['Customer', nameOrDash(hold.customer)],
    ['Deadline', hold.expires_at ? time(hold.expires_at) : muted('–')],
  ]);
}

/** @param {Reservation} hold */
function whyNoLines({ state, waiting_for: wanted }) {
  if (!wanted) {
    return state === 'cancelled' ? 'It was cancelled before it was made, or while empty.' : 'It is empty.';
  }
  return [state === 'waiting' ? 'It waits for ' : 'It waited for ', `${formatUnits(wanted.quantity)} of `,
    skuLink(wanted.sku), '.'];
}

/** @param {Line} line */
const preorderedCell = (line) =>
  [figure(line.preordered), line.expected_at && element('small', {}, 'Expected ', time(line.expected_at))];

/** @param {Line[]} lines */
function lineTable(lines) {
  /** @type {import('./widgets.js').Column<Line>[]} */
  const columns = [
    { title: 'SKU', cell: (line) => skuLink(line.sku) },
    { title: 'Warehouse', cell: (line) => name(line.warehouse) },
    { title: 'Quantity', cell: (line) => figure(line.quantity), look: 'number' },
    { title: 'Held', cell: (line) => figure(line.held), look: 'number' },
    { title: 'Shipped', cell: (line) => figure(line.shipped), look: 'number' },
    { title: 'Returned', cell: (line) => figure(line.returned), look: 'number' },
  ];
  if (lines.some((line) => line.preordered !== 0)) {
    columns.push({ title: 'Pre-ordered', cell: preorderedCell, look: 'number' });
  }
  return table(columns, lines, (line) => JSON.stringify([line.sku, line.warehouse]));
}

/**
 * Tries the id as given first: spaces around it are usually from pasting, but may be part of it.
 * @param {string} id
 * @param {AbortSignal} signal
 * @returns {Promise<Reservation>}
 */
async function findReservation(id, signal) {
  /** @param {string} text */
  const read = (text) => get(`/v1/reservations/${encodeURIComponent(text)}`, {}, signal);
  const trimmed = id.trim() || id;
  return trimmed === id ? read(id) : await nullOn(read(id), 400, 404) ?? read(trimmed);
}

/** @param {string} id @param {AbortSignal} signal */
function reservationView(id, signal) {
  const [summary, lines, movements] = [placeholder(), placeholder(), placeholder()];
  const [linePager, movementPager] = [new Pager(() => refresh()), new Pager(() => refresh())];
  const details = element('div', { class: 'stack', hidden: true },
    card('Lines', [lines, linePager.element]), card('History', [movements, movementPager.element]));

  /** @type {() => void} */
  const refresh = poll({
    signal,
    everyMs: 2000,
    load: async (round) => {
      const hold = await findReservation(id, round);
      const query = { reservation: hold.id, after: movementPager.cursor };
      return { hold, page: await nullOn(getPage('/v1/movements', query, ROWS_PER_PAGE, round), 403) };
    },
    show: ({ hold, page }) => {
      details.hidden = false;
      patch(summary, reservationFacts(hold));
      const shown = linePager.slice(hold.lines, ROWS_PER_PAGE);
      patch(lines, shown.length > 0 ? lineTable(shown) : emptyState('No lines', whyNoLines(hold)));
      patch(movements, page ? movementTable(page.items, 'reservation') : forbiddenState());
      movementPager.show(page?.next ?? null);
    },
    fail: (problem) => {
      details.hidden = true;
      patch(summary, problem.code === 'unknown_reservation'
        ? emptyState('No such reservation', 'Ids are compared exactly. A refused request leaves none.')
        : problemState(problem));
    },
  });
  return [element('section', { class: 'card summary', 'aria-label': 'Reservation' }, summary), details];
}

/** @param {string} id @param {AbortSignal} signal */
function resultOf(id, signal) {
  // A browser resolves these as steps in a path, however they are encoded.
  const isUnreachable = id === '.' || id === '..';
  if (id && !isUnreachable) return reservationView(id, signal);
  return element('section', { class: 'card' }, isUnreachable
    ? emptyState('A browser cannot ask for this id', 'Use holdfast explain.')
    : emptyState('Look up a reservation', 'Enter the id that the shop gave it, such as an order number.'));
}

/** @param {Visit} visit */
export function reservationPage({ query, signal }) {
  const id = query.get('id') ?? '';
  const input = nameInput({
    type: 'search', value: id, required: true, placeholder: 'Reservation id', 'aria-label': 'Reservation id',
    'aria-keyshortcuts': '/', 'data-first': !id,
  });
  const form = element('form', { class: 'controls', role: 'search' },
    input, element('button', { class: 'primary' }, 'Look up'));
  form.addEventListener('submit', (event) => {
    event.preventDefault();
    location.assign(reservationAddress(input.value));
  });
  return [pageHeader('Reservations', form), resultOf(id, signal)];
}
