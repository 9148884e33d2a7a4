// The forms that bring goods in, count them and move them.
//
// Each says when it happened, by the node's clock. If it has to be sent again, the node can then allow for
// whatever was shipped or counted in between.

import { element, patch } from './dom.js';
import {
  field, mistake, nameFrom, nameInput, options, select, subject, timeIn, timeInput, unitsIn, unitsInput,
} from './fields.js';
import { formatCount, formatUnits } from './format.js';
import { nodeTime } from './node-clock.js';
import { doubtsAboutSku, warehouseField } from './stock-fields.js';
import { note, skuAddress } from './widgets.js';
import { askAndWrite } from './write-form.js';
import { newWriteId } from './writes.js';

/**
 * @param {string} route
 * @param {Sku} sku
 * @param {object} fields
 * @returns {Pick<Write, 'method' | 'path' | 'body'>}
 */
export const stockCall = (route, sku, fields) =>
  ({ method: 'POST', path: `/v1/stock/${route}`, body: { id: newWriteId(), sku: sku.name, ...fields } });

/** @param {Sku} sku @param {Delivery} [expected] */
export function receive(sku, expected) {
  const units = unitsInput('units', expected?.quantity);
  const place = warehouseField(sku, { value: expected?.warehouse });
  const reason = element('input', { name: 'reason', autocomplete: 'off', maxlength: '256' });
  const delivery = select('delivery', []);
  const deliveryField = field('Delivery', delivery);
  const expectedThere = () => sku.deliveries.filter((each) =>
    [place.input.value, place.input.value.trim()].includes(each.warehouse));

  function offerDeliveries() {
    deliveryField.hidden = expectedThere().length === 0;
    patch(delivery, options([['', 'None of those expected']]).concat(options(expectedThere().map((each) =>
      [each.delivery, `${each.delivery} (${formatUnits(each.quantity)} to come)`]), expected?.delivery)));
  }
  place.input.addEventListener('input', offerDeliveries);
  offerDeliveries();

  const content = [
    subject(sku.name), field('Units received', units), place.content, deliveryField,
    field('Reason (optional)', reason),
  ];
  askAndWrite('Receive', content, () => {
    const [delta, { warehouse, doubts }] = [unitsIn(units, 1), place.read()];
    if (!delivery.value && !deliveryField.hidden) {
      doubts.push('A delivery is expected here. Unless you name it, all of it still counts as coming.');
    }
    return {
      ...stockCall('adjustments', sku, {
        warehouse, delta, reason: reason.value.trim() || null, delivery: delivery.value || null,
        at: nodeTime(),
      }),
      summary: `receive ${formatCount(delta, 'unit')} of ${sku.name} in ${warehouse}`,
      doubts: [...doubtsAboutSku(sku), ...doubts],
      refusals: { not_found: 'That delivery is no longer expected. Somebody may have received it already.' },
      address: expected ? undefined : skuAddress(sku.name),
    };
  });
}

/** @param {Sku} sku */
export function count(sku) {
  const units = unitsInput('units');
  const place = warehouseField(sku);
  const hint = note('Include units that are held but have not shipped');
  askAndWrite('Count', [subject(sku.name), field('Units on the shelf', units, hint), place.content], () => {
    const [onHand, { warehouse, doubts }] = [unitsIn(units, 0), place.read()];
    return {
      ...stockCall('counts', sku, { warehouse, on_hand: onHand, as_of: nodeTime() }),
      summary: `count ${formatCount(onHand, 'unit')} of ${sku.name} in ${warehouse}`,
      doubts,
    };
  });
}

/** @param {Sku} sku */
export function transfer(sku) {
  const from = select('from', (sku.stock?.warehouses ?? []).map(({ warehouse, shared, unsellable }) =>
    [warehouse, `${warehouse} (${formatUnits(shared || unsellable)} free to move)`]));
  const to = warehouseField(sku, { label: 'To', key: 'to', value: '' });
  const units = unitsInput('units');
  const hint = note('Held units, safety stock and quotas stay where they are');
  const content = [subject(sku.name), field('From', from, hint), to.content, field('Units', units)];
  askAndWrite('Transfer', content, () => {
    const [{ warehouse, doubts }, quantity] = [to.read(), unitsIn(units, 1)];
    if (warehouse === from.value) throw mistake('Choose two different warehouses.');
    return {
      ...stockCall('transfers', sku, { from: from.value, to: warehouse, quantity, at: nodeTime() }),
      summary: `transfer ${formatCount(quantity, 'unit')} of ${sku.name} from ${from.value} to ${warehouse}`,
      doubts,
    };
  });
}

/** @param {Sku} sku @param {Delivery} [expected] The one to change. */
export function expectDelivery(sku, expected) {
  const reference = nameInput({ name: 'delivery', required: true });
  const place = warehouseField(sku, { value: expected?.warehouse });
  const units = unitsInput('units', expected?.quantity);
  const due = timeInput('due', expected?.expected_at ?? null);
  const content = [
    expected
      ? subject(`${expected.delivery}: ${sku.name} to ${expected.warehouse}`)
      : [subject(sku.name), field('Reference', reference, note('Such as the purchase order')), place.content],
    field('Units still to come', units, expected ? note('0 removes the delivery') : null),
    field('Expected (optional)', due),
  ];
  askAndWrite(expected ? 'Change delivery' : 'Expect delivery', content, () => {
    const delivery = expected?.delivery ?? nameFrom(reference.value);
    const [{ warehouse, doubts }, quantity] = [place.read(), unitsIn(units, expected ? 0 : 1)];
    const isKnown = sku.deliveries.some((each) => each.delivery === delivery && each.warehouse === warehouse);
    if (isKnown && !expected) {
      doubts.push(`“${delivery}” is expected there already. This replaces it, and does not add to it.`);
    }
    return {
      ...stockCall('deliveries', sku, { warehouse, delivery, quantity, expected_at: timeIn(due) }),
      summary: `expect ${formatCount(quantity, 'unit')} of ${sku.name} in ${warehouse} with ${delivery}`,
      doubts: [...doubtsAboutSku(sku), ...doubts],
    };
  }, 'Save');
}
