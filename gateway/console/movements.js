// The ledger's rows, as a SKU's or a reservation's history.

import { element } from './dom.js';
import { formatCode, formatUnits } from './format.js';
import { emptyState, muted, name, nameOrDash, reservationLink, skuLink, table, time } from './widgets.js';

/** @param {Movement} row */
function reference({ reservation, change, reason }) {
  if (reservation !== null) return reservationLink(reservation);
  return [nameOrDash(change), reason !== null && element('small', {}, name(reason))];
}

/** @param {Movement} row */
const times = (row) =>
  [time(row.at), row.happened_at !== row.at && element('small', {}, 'Happened ', time(row.happened_at))];

/** @param {Movement[]} rows @param {'sku' | 'reservation'} subject What all the rows have in common. */
export function movementTable(rows, subject) {
  if (rows.length === 0) return emptyState('No movements');
  /** @type {import('./widgets.js').Column<Movement>[]} */
  const columns = [
    { title: 'Time', cell: times, look: 'tight' },
    { title: 'Cause', cell: (row) => formatCode(row.cause), look: 'tight' },
    { title: 'Units', cell: (row) => formatUnits(row.quantity), look: 'number' },
    { title: 'Moved', cell: (row) => [row.source, muted(' → '), row.target], look: 'tight' },
    { title: 'Warehouse', cell: (row) => name(row.warehouse) },
    subject === 'sku'
      ? { title: 'Reference', cell: reference }
      : { title: 'SKU', cell: (row) => skuLink(row.sku) },
  ];
  if (rows.some((row) => row.key)) columns.push({ title: 'Key', cell: (row) => nameOrDash(row.key) });
  return table(columns, rows,
    (row) => JSON.stringify([row.position, row.sku, row.warehouse, row.source, row.target]));
}
