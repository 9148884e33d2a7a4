// The warehouses, and the rules that hold for every SKU in each.

import { definedWarehouses, stockedWarehouses } from './catalogue.js';
import { definition, nameField, removal } from './definitions.js';
import { element } from './dom.js';
import { field, nameList, namesIn, optionalUnitsIn, subject, tickBox, unitsInput } from './fields.js';
import { liveList, liveView } from './live-views.js';
import { may } from './roles.js';
import { stockHeader } from './stock-tabs.js';
import {
  addressOf, badge, button, card, emptyState, link, muted, name, note, panel, table,
} from './widgets.js';
import { askAndWrite } from './write-form.js';

const PRIORITY_LEAST = -(10 ** 12);
const UNDEFINED_LISTED = 25;

/** @param {Warehouse} [present] */
function defineWarehouse(present) {
  const title = nameField('warehouse', present?.name);
  const sells = tickBox('sells', 'Its stock is for sale', present?.sells ?? true);
  const channels = nameList('channels', present?.channels ?? []);
  const priority = unitsInput('priority', present?.priority);
  priority.inputMode = 'text';
  const content = [
    title.content, sells.content,
    field('Only for these channels (optional)', channels,
      note('One on each line. With none, any may sell from it.')),
    field('Priority (optional)', priority, note('Orders are filled from the lowest first')),
  ];
  askAndWrite(present ? 'Change warehouse' : 'New warehouse', content, async () => {
    const only = namesIn(channels, present?.channels ?? []);
    const rules = {
      sells: sells.input.checked,
      channels: only.length > 0 ? only : null,
      priority: optionalUnitsIn(priority, PRIORITY_LEAST),
    };
    const isTurned = present && present.sells !== rules.sells;
    return {
      ...definition('warehouse', await title.read(), rules),
      doubts: isTurned
        ? [`Every unit there that no order holds goes ${rules.sells ? 'on' : 'off'} sale at once.`]
        : [],
    };
  }, 'Save');
}

/** @param {Warehouse} warehouse */
function removeRules(warehouse) {
  const effect = element('p', {}, 'Its stock stays, and any channel may then sell from it.');
  askAndWrite('Remove rules', [subject(warehouse.name), effect], () => ({
    ...removal('warehouse', warehouse.name),
    summary: `remove the rules of the warehouse ${warehouse.name}`,
    refusals: {
      wrong_state: 'It has units that are not for sale, and this would sell them. Transfer them first.',
    },
  }));
}

/** @param {Warehouse[]} warehouses @param {Key} key @param {boolean} areDefined */
function warehouseTable(warehouses, key, areDefined) {
  return table([
    { title: 'Warehouse', cell: (each) => name(each.name), look: 'subject' },
    {
      title: 'Stock',
      cell: (each) => (each.sells ? badge('good', 'For sale') : badge('plain', 'Not for sale')),
    },
    {
      title: 'Channels',
      cell: (each) => (each.channels ? name(each.channels.join(', ') || 'None') : muted('Any')),
    },
    {
      title: 'Priority',
      cell: (each) => (each.priority === null ? muted('–') : String(each.priority)),
      look: 'number',
    },
    {
      title: 'To ship',
      cell: (each) => link(addressOf('/orders', { state: 'paid', warehouse: each.name }), 'Pick list'),
    },
    {
      title: '',
      look: 'actions',
      cell: (each) => may(key, 'administer') &&
        [
          button('Change', () => defineWarehouse(each)),
          areDefined && button('Remove rules', () => removeRules(each)),
        ],
    },
  ], warehouses, (each) => each.name);
}

/** @param {AbortSignal} signal @returns {Promise<Warehouse[]>} */
async function warehousesWithoutRules(signal) {
  const [defined, stocked] = await Promise.all([definedWarehouses(signal), stockedWarehouses(signal)]);
  const names = new Set(defined.map((each) => each.name));
  return stocked.filter((each) => !names.has(each)).slice(0, UNDEFINED_LISTED)
    .map((each) => ({ name: each, sells: true, channels: null, priority: null }));
}

/** @param {Visit} visit */
export function warehousesPage({ key, signal }) {
  const defined = liveList({
    signal,
    path: '/v1/warehouses',
    render: (items) => warehouseTable(items, key, true),
    empty: () => emptyState('No warehouse has rules',
      'Once one has, a new warehouse must be added here before it is used.'),
  });
  const others = liveView({
    signal,
    everyMs: 30000,
    load: warehousesWithoutRules,
    render: (items) => items.length > 0 && card('Without rules', warehouseTable(items, key, false)),
  });
  return [
    stockHeader('Warehouses', may(key, 'administer') && button('New warehouse', () => defineWarehouse())),
    panel('Warehouses', defined.content),
    others.view,
  ];
}
