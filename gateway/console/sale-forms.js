// The forms that create, change and end a sale.

import { requireSkus } from './catalogue.js';
import { definition, nameField, removal } from './definitions.js';
import {
  field, mistake, nameFrom, nameInput, nameList, namesIn, optionalUnitsIn, rowEditor, select, subject, timeIn,
  timeInput, unitsInput,
} from './fields.js';
import { nodeNow } from './node-clock.js';
import { closingOf, openingOf, windowsOf } from './sale-windows.js';
import { note, saleAddress } from './widgets.js';
import { askAndWrite } from './write-form.js';

const SKUS_MAX = 1000;

/** @param {SaleWindow | null} window */
function windowRow(window) {
  const opens = timeInput('opens', window?.opens_at ?? null);
  const closes = timeInput('closes', window?.closes_at ?? null);
  return {
    content: [field('Opens', opens), field('Closes', closes)],
    read: () => {
      const read = { opens_at: timeIn(opens), closes_at: timeIn(closes) };
      if (closingOf(read) <= openingOf(read)) throw mistake('A window must close after it opens.');
      return read;
    },
  };
}

/**
 * One window is given as plain times, as programs that know of no others expect.
 * @param {SaleWindow[]} windows
 */
const timesOf = (windows) => (windows.length > 1 ? { windows } : windows[0]);

/** @param {string[]} skus */
const goodsOf = (skus) => (skus.length > 1 ? { skus } : { sku: skus[0] });

/** @param {Sale} [present] */
export function defineSale(present) {
  const title = nameField('sale', present?.name);
  const skus = nameList('skus', present?.skus ?? []);
  const cap = unitsInput('cap', present?.per_customer);
  const channel = nameInput({ name: 'channel', value: present?.channel ?? '' });
  const editor = rowEditor({
    title: 'Windows', add: 'Add a window', row: windowRow,
    items: present ? windowsOf(present) : [{ opens_at: null, closes_at: null }],
  });
  const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
  const content = [
    title.content,
    field('SKUs', skus, note('One on each line. Set their quotas on the sale’s page.')),
    editor.content,
    note(`Times are in ${timeZone}, and may be left empty. Outside its windows, the SKUs cannot be ordered.`),
    field('Units for each customer (optional)', cap,
      note('Over all of its SKUs. Orders must then name a customer.')),
    field('Only on this channel (optional)', channel),
  ];
  askAndWrite(present ? 'Change sale' : 'New sale', content, async () => {
    const [goods, windows] = [namesIn(skus, present?.skus ?? []), editor.read()];
    if (goods.length === 0 || goods.length > SKUS_MAX) throw mistake('A sale needs from 1 to 1,000 SKUs.');
    const rules = {
      ...goodsOf(goods),
      ...timesOf(windows),
      per_customer: optionalUnitsIn(cap, 1),
      channel: channel.value.trim() ? nameFrom(channel.value, [present?.channel ?? '']) : null,
    };
    const name = await title.read();
    await requireSkus(goods);
    const isOver = windows.length > 0 && windows.every((each) => closingOf(each) <= nodeNow());
    return {
      ...definition('sale', name, rules),
      doubts: isOver ? ['Every window is in the past, so nobody can order these SKUs.'] : [],
      address: saleAddress(name),
    };
  }, 'Save');
}

/** @param {Sale} sale @returns {Write} */
function closing(sale) {
  const now = nodeNow();
  const end = new Date(now).toISOString();
  const begun = windowsOf(sale).filter((each) => openingOf(each) < now)
    .map((each) => (closingOf(each) > now ? { ...each, closes_at: end } : each));
  const rules = {
    ...goodsOf(sale.skus),
    ...timesOf(begun.length > 0 ? begun : [{ opens_at: null, closes_at: end }]),
    per_customer: sale.per_customer,
    channel: sale.channel,
  };
  return { ...definition('sale', sale.name, rules), summary: `close the sale ${sale.name}` };
}

/** @param {Sale} sale */
export function endSale(sale) {
  const how = select('how', [
    ['close', 'Stop selling them now'],
    ['remove', 'Sell them freely, with no cap'],
  ]);
  const hint = note('Orders that exist stay, and so do quotas and the wait-list.');
  askAndWrite('End sale', [subject(sale.name), field('What becomes of its SKUs?', how, hint)], () =>
    (how.value === 'close' ? closing(sale) : { ...removal('sale', sale.name), address: '#/sales' }));
}
