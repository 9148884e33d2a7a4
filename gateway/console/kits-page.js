// The kits: names that stand for other SKUs.

import { requireSkus } from './catalogue.js';
import { downloadButton } from './csv.js';
import { definition, nameField, removal } from './definitions.js';
import { element } from './dom.js';
import { field, mistake, nameFrom, rowEditor, subject, unitsIn, unitsInput } from './fields.js';
import { formatUnits } from './format.js';
import { liveList } from './live-views.js';
import { may } from './roles.js';
import { skuField } from './stock-fields.js';
import { stockHeader } from './stock-tabs.js';
import { button, emptyState, name, panel, skuLink, table } from './widgets.js';
import { askAndWrite } from './write-form.js';

/** @param {Kit['components'][number] | null} component */
function componentRow(component) {
  const sku = skuField(component?.sku);
  const units = unitsInput('units', component?.quantity ?? 1);
  return {
    content: [sku.content, field('Units', units)],
    read: () => ({ sku: nameFrom(sku.input.value, [component?.sku ?? '']), quantity: unitsIn(units, 1) }),
  };
}

/** @param {Kit} [present] */
function defineKit(present) {
  const title = nameField('kit', present?.name);
  const editor = rowEditor({
    title: 'Components', add: 'Add a component', items: present?.components ?? [{ sku: '', quantity: 1 }],
    row: componentRow,
  });
  askAndWrite(present ? 'Change kit' : 'New kit', [title.content, editor.content], async () => {
    const components = editor.read();
    const skus = components.map((each) => each.sku);
    if (skus.length === 0) throw mistake('A kit needs at least one component.');
    if (new Set(skus).size < skus.length) throw mistake('A component is there twice.');
    await requireSkus(skus);
    return definition('kit', await title.read(), { components });
  }, 'Save');
}

/** @param {Kit} kit */
function removeKit(kit) {
  const effect = element('p', {}, 'Nobody can order it any more. Open orders keep its components.');
  askAndWrite('Remove kit', [subject(kit.name), effect], () => removal('kit', kit.name));
}

/** @param {Kit[]} kits @param {Key} key */
function kitTable(kits, key) {
  return table([
    { title: 'Kit', cell: (kit) => name(kit.name), look: 'subject' },
    {
      title: 'Components',
      look: 'prose',
      cell: (kit) => element('div', { class: 'links' }, kit.components.map((each) =>
        element('span', {}, `${formatUnits(each.quantity)} × `, skuLink(each.sku)))),
    },
    {
      title: '',
      look: 'actions',
      cell: (kit) =>
        may(key, 'administer') &&
          [button('Change', () => defineKit(kit)), button('Remove', () => removeKit(kit))],
    },
  ], kits, (kit) => kit.name);
}

/** @param {Visit} visit */
export function kitsPage({ key, signal }) {
  const source = { signal, path: '/v1/kits' };
  const list = liveList({
    ...source,
    render: (kits) => kitTable(kits, key),
    empty: () =>
      emptyState('No kits', 'A kit sells other SKUs under one name, such as a gift set or a multipack.'),
  });
  const download = downloadButton({
    ...source,
    file: 'kits.csv',
    headings: ['kit', 'sku', 'quantity'],
    rows: (/** @type {Kit} */ kit) =>
      kit.components.map((each) => [kit.name, each.sku, BigInt(each.quantity)]),
  });
  return [
    stockHeader('Kits', download, may(key, 'administer') && button('New kit', () => defineKit())),
    panel('Kits', list.content),
  ];
}
