// Fields for a SKU and a warehouse. They offer what exists, since a slip would make a twin.

import { asProblem, get } from './api.js';
import { definedWarehouses, findSku, stockedWarehouses } from './catalogue.js';
import { showDialog } from './dialog.js';
import { element, patch } from './dom.js';
import { field, nameFrom, nameInput } from './fields.js';
import { formatUnits } from './format.js';
import { note } from './widgets.js';

const DEFAULT_WAREHOUSE = 'main';
const SKUS_OFFERED = 20;
const TYPING_PAUSE_MS = 250;

/** @param {HTMLInputElement} input */
function suggestionsFor(input) {
  const list = element('datalist', { id: `suggestions-${Math.random()}` });
  input.setAttribute('list', list.id);
  /** @param {string[]} names */
  const offer = (names) => patch(list, names.map((value) => element('option', { value })));
  return { list, offer };
}

/** @param {string} value */
export function skuField(value = '') {
  const input = nameInput({ name: 'sku', value, required: true });
  const { list, offer } = suggestionsFor(input);
  let typing = 0;
  input.addEventListener('input', () => {
    clearTimeout(typing);
    // Without suggestions the field still works.
    typing = setTimeout(() => get('/v1/stock', { search: input.value.trim(), limit: SKUS_OFFERED })
      .then((/** @type {Page<Stock>} */ page) => offer(page.items.map((stock) => stock.sku)), asProblem),
    TYPING_PAUSE_MS);
  });
  return { input, content: [field('SKU', input), list] };
}

/**
 * The first step of a form that is opened away from a SKU's page.
 * @param {string} title
 * @param {(sku: Sku) => void} open
 */
export function askForSku(title, open) {
  const { input, content } = skuField();
  showDialog({
    title,
    content,
    confirm: 'Next',
    onConfirm: async (dialog) => {
      const sku = await findSku(input.value);
      if (!dialog.open) return true;
      dialog.close();
      open(sku);
      return true;
    },
  });
}

/** @param {Sku} sku */
export const doubtsAboutSku = (sku) =>
  (sku.stock ? [] : [`There is no SKU “${sku.name}” yet, so this creates it. Capitals count.`]);

/**
 * @param {Sku} sku
 * @param {{label?: string, key?: string, value?: string}} wishes With no `value`, the only one is filled in.
 */
export function warehouseField(sku, { label = 'Warehouse', key = 'warehouse', value } = {}) {
  const own = sku.stock?.warehouses ?? [];
  const ownNames = own.map((local) => local.warehouse);
  let known = ownNames;
  const input = nameInput({ name: key, value: value ?? (own.length === 1 ? known[0] : ''), required: true });
  const { list, offer } = suggestionsFor(input);
  const hint = note();

  function describe() {
    const local = own.find((each) => [input.value, input.value.trim()].includes(each.warehouse));
    const places = own.length > 0 && `It is stocked in ${ownNames.slice(0, 10).join(', ')}`;
    patch(hint, local ? `${formatUnits(local.on_hand)} on hand` : places);
  }
  input.addEventListener('input', describe);
  describe();
  offer(known);
  Promise.all([definedWarehouses(), stockedWarehouses()]).then(([defined, stocked]) => {
    known = [...new Set([...ownNames, ...defined.map((each) => each.name), ...stocked])];
    offer(known);
    const isUntouched = !input.value && document.activeElement !== input;
    if (!sku.stock && known.length < 2 && isUntouched) input.value = known[0] ?? DEFAULT_WAREHOUSE;
  }, asProblem);

  function read() {
    const warehouse = nameFrom(input.value, known);
    const twin = known.find((each) => each.trim().toLowerCase() === warehouse.toLowerCase());
    const doubts = [];
    if (!known.includes(warehouse) && twin) {
      doubts.push(`“${warehouse}” is not “${twin}”: this makes a second warehouse of nearly the same name.`);
    } else if (sku.stock && !ownNames.includes(warehouse)) {
      doubts.push(`${sku.name} is not stocked in “${warehouse}” yet, so this adds that warehouse to it.`);
    } else if (!known.includes(warehouse)) {
      doubts.push(`“${warehouse}” is not among the warehouses on offer, so this may create it.`);
    }
    return { warehouse, doubts };
  }
  return { input, content: [field(label, input, hint), list], read };
}
