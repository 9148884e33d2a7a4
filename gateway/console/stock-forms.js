// The forms that change stock, each behind a button that only the right roles get.

import { element, patch } from './dom.js';
import { formatCount, formatUnits } from './format.js';
import { button, field, name, nameInput } from './widgets.js';
import { askAndWrite, newWriteId } from './write-dialog.js';

/** @typedef {import('./write-dialog.js').OnWritten} OnWritten */

const DEFAULT_WAREHOUSE = 'main';

/**
 * Text, since a number field changes under a scroll wheel.
 * @param {0 | 1} least
 */
function unitsInput(least) {
  return element('input', {
    name: 'units', inputmode: 'numeric', autocomplete: 'off', required: true,
    pattern: least === 0 ? '[0-9]{1,16}' : '[1-9][0-9]{0,12}',
    title: `A whole number from ${least}, in digits`,
  });
}

/** @param {HTMLInputElement} input */
const unitsIn = (input) => formatCount(Number(input.value), 'unit');

/** @param {Stock} stock */
const subject = (stock) => element('p', { class: 'quoted' }, name(stock.sku));

/**
 * Offers the SKU's warehouses, and takes a new one too.
 * @param {Stock | null} stock
 */
function warehouseField(stock) {
  const known = stock?.warehouses ?? [];
  const value = known.length > 1 ? '' : known[0]?.warehouse ?? DEFAULT_WAREHOUSE;
  const input = nameInput({ name: 'warehouse', value, list: 'warehouses', required: true });
  const hint = element('small');
  function describe() {
    const local = known.find((each) => each.warehouse === input.value);
    if (local) patch(hint, `${formatUnits(local.on_hand)} on hand`);
    else patch(hint, known.length > 0 && input.value && 'New for this SKU: it will be created');
  }
  input.addEventListener('input', describe);
  describe();
  const options = known.map((each) => element('option', { value: each.warehouse }));
  const suggestions = element('datalist', { id: 'warehouses' }, options);
  return { input, content: [field('Warehouse', input, hint), suggestions] };
}

/** @param {Stock | null} stock Null asks for the SKU. @param {OnWritten} onWritten */
function receive(stock, onWritten) {
  const sku = nameInput({ name: 'sku', value: stock?.sku ?? '', required: true });
  const units = unitsInput(1);
  const warehouse = warehouseField(stock);
  const reason = element('input', { name: 'reason', autocomplete: 'off' });
  const content = [
    stock ? subject(stock) : field('SKU', sku),
    field('Units received', units), warehouse.content, field('Reason (optional)', reason),
  ];
  askAndWrite('Receive', content, () => ({
    path: '/v1/stock/adjustments',
    body: {
      id: newWriteId(), sku: sku.value, warehouse: warehouse.input.value, delta: Number(units.value),
      reason: reason.value || null,
    },
    summary: `receive ${unitsIn(units)} of ${sku.value} in ${warehouse.input.value}`,
  }), onWritten);
}

/** @param {Stock} stock @param {OnWritten} onWritten */
function count(stock, onWritten) {
  const units = unitsInput(0);
  const warehouse = warehouseField(stock);
  const hint = element('small', {}, 'Include units that are held but have not shipped');
  askAndWrite('Count', [subject(stock), field('Units on the shelf', units, hint), warehouse.content], () => ({
    path: '/v1/stock/counts',
    body: {
      id: newWriteId(), sku: stock.sku, warehouse: warehouse.input.value, on_hand: Number(units.value),
    },
    summary: `count ${unitsIn(units)} of ${stock.sku} in ${warehouse.input.value}`,
  }), onWritten);
}

/** @param {Stock} stock @param {OnWritten} onWritten */
function moveQuota(stock, onWritten) {
  const withQuotas = stock.warehouses.filter((local) => Object.keys(local.quotas).length > 0);
  const choices = withQuotas.length > 0 ? withQuotas : stock.warehouses;
  const warehouse = element('select', { name: 'warehouse' },
    choices.map((local) => element('option', { value: local.warehouse }, local.warehouse)));
  const [from, to] = [element('select', { name: 'from' }), element('select', { name: 'to' })];
  const units = unitsInput(1);

  function checkSides() {
    const complaint = withQuotas.length > 0 ? 'Choose two different sides.' : 'This SKU has no quotas.';
    to.setCustomValidity(from.value === to.value ? complaint : '');
  }
  function offerChannels() {
    const { shared, quotas } = choices[warehouse.selectedIndex];
    // No channel has an empty name, so that stands for the shared units.
    /** @type {[string, Units][]} */
    const pools = [['', shared], ...Object.entries(quotas)];
    for (const side of [from, to]) {
      side.replaceChildren(...pools.map(([channel, unsold]) =>
        new Option(`${channel || 'Shared'} (${formatUnits(unsold)} unsold)`, channel)));
    }
    to.selectedIndex = Math.min(1, pools.length - 1);
    checkSides();
  }
  warehouse.addEventListener('change', offerChannels);
  for (const side of [from, to]) side.addEventListener('change', checkSides);
  offerChannels();

  const content = [
    subject(stock), field('Warehouse', warehouse),
    field('From', from), field('To', to), field('Units', units),
  ];
  askAndWrite('Move quota', content, () => ({
    path: '/v1/stock/quota-moves',
    body: {
      id: newWriteId(), sku: stock.sku, warehouse: warehouse.value, from: from.value || null,
      to: to.value || null, quantity: Number(units.value),
    },
    summary: `move ${unitsIn(units)} of ${stock.sku} ` +
      `from ${from.value || 'shared'} to ${to.value || 'shared'}`,
  }), onWritten);
}

/**
 * @param {string} label
 * @param {string[]} roles
 * @param {(stock: Stock | null, onWritten: OnWritten) => void} open
 * @returns {(key: Key, latest: () => Stock | null, onWritten: OnWritten) => Content}
 */
const formButton = (label, roles, open) => (key, latest, onWritten) =>
  roles.includes(key.role) && button(label, () => open(latest(), onWritten));

export const receiveButton = formButton('Receive', ['warehouse', 'admin'], receive);
export const countButton =
  formButton('Count', ['warehouse', 'admin'], (stock, onWritten) => stock && count(stock, onWritten));
export const moveQuotaButton =
  formButton('Move quota', ['admin'], (stock, onWritten) => stock && moveQuota(stock, onWritten));
