// The forms that ship, cancel, refund and move an order. Each says what it will do before it is sent.

import { pathOf } from './api.js';
import { loadStocks } from './catalogue.js';
import { openWhenLoaded } from './dialog.js';
import { element } from './dom.js';
import { field, mistake, options, select, subject, tickBox, unitsIn, unitsInput } from './fields.js';
import { formatCount, formatUnits, sumOf } from './format.js';
import { nodeTime } from './node-clock.js';
import { name, note } from './widgets.js';
import { askAndWrite } from './write-form.js';
import { newWriteId } from './writes.js';

/**
 * @param {Reservation} hold
 * @param {string} verb
 * @param {object} body
 * @returns {Pick<Write, 'method' | 'path' | 'body'>}
 */
const step = (hold, verb, body) =>
  ({ method: 'POST', path: `${pathOf('reservations', hold.id)}/${verb}`, body });

/** @param {Reservation} hold */
const heldLines = (hold) => hold.lines.filter((line) => line.held !== 0);

/** @param {HTMLInputElement} input @param {Line} line @param {number} least */
function unitsOfLine(input, line, least) {
  const quantity = unitsIn(input, least);
  if (quantity <= Number(line.held)) return quantity;
  throw mistake(`The order holds only ${formatUnits(line.held)} of ${line.sku} in ${line.warehouse}.`);
}

/**
 * A field for each line that holds units.
 * @param {Reservation} hold
 * @param {(line: Line) => Units} proposed
 */
function linePicker(hold, proposed) {
  const rows = heldLines(hold).map((line) => ({ line, input: unitsInput('units', proposed(line)) }));
  function read() {
    const lines = rows
      .map(({ line, input }) =>
        ({ sku: line.sku, warehouse: line.warehouse, quantity: unitsOfLine(input, line, 0) }))
      .filter((line) => line.quantity > 0);
    if (lines.length === 0) throw mistake('Enter at least one unit.');
    return { lines, amount: formatCount(sumOf(lines, (line) => line.quantity), 'unit') };
  }
  const content = rows.map(({ line, input }) =>
    field(name(`${line.sku} from ${line.warehouse}`), input, note(`${formatUnits(line.held)} held`)));
  return { content, read };
}

/** @param {Reservation} hold */
export function ship(hold) {
  const picker = linePicker(hold, (line) => Number(line.held) - Number(line.preordered));
  const effect = element('p', {}, 'These units have left the warehouse. Lower a figure to ship only a part.');
  askAndWrite('Ship', [subject(hold.id), effect, picker.content], () => {
    const { lines, amount } = picker.read();
    return {
      ...step(hold, 'ship', { id: newWriteId(), lines, at: nodeTime() }),
      summary: `ship ${amount} of ${hold.id}`,
    };
  });
}

/** @param {Reservation} hold */
export function cancel(hold) {
  const loss = hold.state === 'waiting' ? 'It loses its place on the wait-list' : 'Its units go on sale';
  const effect = element('p', {}, `${loss}. This cannot be undone.`);
  askAndWrite('Cancel order', [subject(hold.id), effect], () => ({
    ...step(hold, 'cancel', {}),
    summary: `cancel ${hold.id}`,
    refusals: { wrong_state: 'The order has been paid meanwhile. To end it all the same, use Refund.' },
  }));
}

/** @param {Reservation} hold */
export function refund(hold) {
  const picker = linePicker(hold, (line) => line.held);
  const writeOff = tickBox('write_off', 'Write these units off: they are damaged or lost', false);
  const effect = element('p', {}, 'These units are taken off the order for good. Holdfast moves no money, ',
    'so pay the customer back in your shop.');
  askAndWrite('Refund', [subject(hold.id), effect, picker.content, writeOff.content], () => {
    const { lines, amount } = picker.read();
    const loss = writeOff.input.checked ? { restock: false, at: nodeTime() } : null;
    return {
      ...step(hold, 'cancel', { id: newWriteId(), lines, refund: true, ...loss }),
      summary: `refund ${loss ? 'and write off ' : ''}${amount} of ${hold.id}`,
    };
  });
}

/**
 * All that the order is to hold, once `units` of one line is in another warehouse.
 * @param {Line[]} lines
 * @param {Line} from
 * @param {string} to
 * @param {number} units
 */
const linesAfterMove = (lines, from, to, units) => [
  ...lines.map((line) => ({
    sku: line.sku, warehouse: line.warehouse, quantity: Number(line.held) - (line === from ? units : 0),
  })),
  { sku: from.sku, warehouse: to, quantity: units },
].filter((line) => line.quantity > 0);

/** @param {Reservation} hold @param {Shortfall[]} risks @param {Stock[]} stocks */
function askWhereTo(hold, risks, stocks) {
  const lines = heldLines(hold);
  const short = lines.findIndex((line) =>
    risks.some((each) => each.sku === line.sku && each.warehouse === line.warehouse));
  const from = select('line',
    lines.map((line, at) => [String(at), `${line.sku} from ${line.warehouse}`]), String(short));
  const [to, units] = [select('to', []), unitsInput('units')];
  const chosen = () => lines[from.selectedIndex];

  function offerWarehouses() {
    const others = (stocks.find((stock) => stock.sku === chosen().sku)?.warehouses ?? [])
      .filter((local) => local.warehouse !== chosen().warehouse && local.sellable !== 0);
    to.replaceChildren(...options(others.length === 0
      ? [['', 'No other warehouse has any for this order']]
      : others.map((local) =>
        [local.warehouse, `${local.warehouse} (${formatUnits(local.sellable)} available)`])));
    units.value = String(chosen().held);
  }
  from.addEventListener('change', offerWarehouses);
  offerWarehouses();

  const effect =
    element('p', {}, 'The order takes these units from another warehouse, and frees those that it had.');
  const content = [subject(hold.id), effect, field('Line', from), field('To', to), field('Units', units)];
  askAndWrite('Move', content, () => {
    if (!to.value) throw mistake('There is nowhere to move it to. Receive or transfer some, or refund it.');
    const quantity = unitsOfLine(units, chosen(), 1);
    return {
      ...step(hold, 'edit', { id: newWriteId(), lines: linesAfterMove(lines, chosen(), to.value, quantity) }),
      summary: `move ${formatCount(quantity, 'unit')} of ${chosen().sku} in ${hold.id} to ${to.value}`,
      // An edit states every line, so it would take again whatever has been shipped or refunded since.
      basis: { path: pathOf('reservations', hold.id), lines: hold.lines },
    };
  });
}

/** @param {Reservation} hold @param {Shortfall[]} risks */
export function move(hold, risks) {
  const skus = [...new Set(heldLines(hold).map((line) => line.sku))];
  openWhenLoaded(loadStocks(skus, { channel: hold.channel ?? '' }),
    (stocks) => askWhereTo(hold, risks, stocks));
}
