// The forms that set a stock's safety stock, its low mark and its quotas.

import { element } from './dom.js';
import {
  field, mistake, nameFrom, nameInput, optionalUnitsIn, options, rowEditor, select, subject, tickBox, timeIn,
  timeInput, unitsIn, unitsInput,
} from './fields.js';
import { formatCount, formatUnits } from './format.js';
import { nodeNow } from './node-clock.js';
import { stockCall } from './stock-forms.js';
import { note } from './widgets.js';
import { askAndWrite } from './write-form.js';

/** @typedef {{content: Content[], compose: () => Write}} PolicyForm */

/**
 * A form whose fields start afresh when another of the SKU's warehouses is chosen.
 * @param {string} title
 * @param {Sku} sku
 * @param {(policy: Policy, figures: Figures | undefined) => PolicyForm} formFor
 * @param {Policy[]} policies
 */
function askByWarehouse(title, sku, formFor, policies = sku.policies) {
  const warehouse = select('warehouse', policies.map((each) => [each.warehouse, each.warehouse]));
  const fields = element('div', { class: 'stack' });
  function start() {
    const figures = sku.stock?.warehouses.find((each) => each.warehouse === warehouse.value);
    const made = formFor(policies[warehouse.selectedIndex], figures);
    fields.replaceChildren(element('div', { class: 'stack' }, made.content));
    return made;
  }
  let form = start();
  warehouse.addEventListener('change', () => {
    form = start();
  });
  askAndWrite(title, [subject(sku.name), field('Warehouse', warehouse), fields], () => form.compose());
}

/** @param {Sku} sku */
export const setLevels = (sku) => askByWarehouse('Set levels', sku, ({ warehouse, ...policy }) => {
  const [safety, lowAt] = [unitsInput('safety', policy.safety), unitsInput('low_at', policy.low_at)];
  return {
    content: [
      field('Safety stock', safety, note('These units are never sold')),
      field('Low at (optional)', lowAt, note('The stock is low when no more than this is available')),
    ],
    compose: () => {
      const [kept, low] = [unitsIn(safety, 0), optionalUnitsIn(lowAt, 0)];
      return {
        ...stockCall('policies', sku, { warehouse, safety: kept, low_at: low ?? -1 }),
        summary: `keep ${formatCount(kept, 'unit')} of ${sku.name} in ${warehouse} as safety stock` +
          (low === null ? '' : `, and call it low at ${formatUnits(low)}`),
      };
    },
  };
});

/** @param {[channel: string, terms: Quota] | null} quota */
function quotaRow(quota) {
  const [name, terms] = quota ?? [];
  const channel = nameInput({ name: 'channel', value: name ?? '', required: true });
  const units = unitsInput('units', terms?.units);
  const keep = unitsInput('keep', terms && BigInt(terms.keep) < BigInt(terms.units) ? terms.keep : null);
  const until = timeInput('until', terms?.until ?? null);
  const borrow = tickBox('borrow', 'May sell beyond its quota', terms?.borrow ?? true);
  return {
    content: [
      field('Channel', channel), field('Units', units), field('Lends above (optional)', keep),
      field('Until (optional)', until), borrow.content,
    ],
    read: () => {
      const end = timeIn(until);
      if (end && Date.parse(end) <= nodeNow()) throw mistake('A quota cannot end in the past.');
      return /** @type {const} */ ([nameFrom(channel.value, name ? [name] : []), {
        units: unitsIn(units, 0), keep: optionalUnitsIn(keep, 0), borrow: borrow.input.checked, until: end,
      }]);
    },
  };
}

/** @param {Sku} sku */
export const setQuotas = (sku) => askByWarehouse('Set quotas', sku, ({ warehouse, quotas }, figures) => {
  const editor =
    rowEditor({ title: 'Quotas', add: 'Add a channel', items: Object.entries(quotas), row: quotaRow });
  return {
    content: [
      editor.content,
      note(`${formatUnits(figures?.available ?? 0)} are available to share out. `,
        'Each quota starts again from the units entered here, whatever its channel has sold meanwhile.'),
    ],
    compose: () => {
      const rows = editor.read();
      if (new Map(rows).size < rows.length) throw mistake('A channel is there twice.');
      const shares = rows.map(([channel, { units }]) => `${channel} ${formatUnits(units)}`).join(', ');
      return {
        ...stockCall('policies', sku, { warehouse, quotas: Object.fromEntries(rows) }),
        summary: `set the quotas of ${sku.name} in ${warehouse} to ${shares || 'none'}`,
      };
    },
  };
});

/**
 * A move leaves what each quota keeps as it is, so the units may not stay where they are put.
 * @param {Record<string, Quota>} quotas
 * @param {string} from Empty for the shared units, and so is `to`.
 * @param {string} to
 * @param {number} quantity
 */
function doubtsAboutMove(quotas, from, to, quantity) {
  const canTakeBack = from !== '' && quotas[from].borrow;
  if (to === '') {
    return canTakeBack ? [`${from} may sell shared units, so it can take these straight back.`] : [];
  }
  const lent = Math.min(quantity, Number(quotas[to].units) + quantity - Number(quotas[to].keep));
  if (lent <= 0) return [];
  return [`${to} lends what it has above ${formatUnits(quotas[to].keep)}, so ` +
    `${canTakeBack ? `${from} can borrow` : 'other channels can borrow'} ${formatUnits(lent)} of these ` +
    'straight back. To keep them, use Set quotas instead.'];
}

/** @param {Sku} sku */
export const policiesWithQuotas = (sku) =>
  sku.policies.filter(({ quotas }) => Object.keys(quotas).length > 0);

/** @param {Sku} sku */
export const moveQuota = (sku) => askByWarehouse('Move quota', sku, ({ warehouse, quotas }, figures) => {
  // No channel has an empty name, so that stands for the shared units.
  const sides = () => options([['', `Shared (${formatUnits(figures?.shared ?? 0)} unsold)`]]).concat(options(
    Object.entries(quotas).map(([channel, each]) =>
      [channel, `${channel} (${formatUnits(each.units)} unsold)`])));
  const [from, to] = ['from', 'to'].map((name) => element('select', { name }, sides()));
  to.selectedIndex = 1;
  const units = unitsInput('units');
  return {
    content: [field('From', from), field('To', to), field('Units', units)],
    compose: () => {
      if (from.value === to.value) throw mistake('Choose two different sides.');
      const quantity = unitsIn(units, 1);
      return {
        ...stockCall('quota-moves', sku, {
          warehouse, from: from.value || null, to: to.value || null, quantity,
        }),
        summary: `move ${formatCount(quantity, 'unit')} of ${sku.name} ` +
          `from ${from.value || 'shared'} to ${to.value || 'shared'}`,
        doubts: doubtsAboutMove(quotas, from.value, to.value, quantity),
        refusals: { not_found: 'That quota has ended, or somebody has removed it.' },
      };
    },
  };
}, policiesWithQuotas(sku));
