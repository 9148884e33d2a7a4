// The parts that pages are made of.

import { element } from './dom.js';
import { formatTime, formatUnits } from './format.js';
import { explain } from './refusals.js';

/**
 * Isolated, so that a right-to-left name cannot reorder what is around it.
 * @param {string} text
 */
export const name = (text) => element('bdi', { class: 'name' }, text);

/** @param {string} path @param {Record<string, string>} query Empty values are left out. */
export function addressOf(path, query) {
  const given = Object.entries(query).filter(([, value]) => value !== '');
  return given.length > 0 ? `#${path}?${new URLSearchParams(given)}` : `#${path}`;
}

/** @param {string} address @param {Content} content */
export const link = (address, content) => element('a', { href: address, 'data-key': address }, content);

/** @param {string} sku */
export const skuAddress = (sku) => addressOf('/stock', { sku });

/** @param {string} id */
export const orderAddress = (id) => addressOf('/reservation', { id });

/** @param {string} sale */
export const saleAddress = (sale) => addressOf('/sale', { name: sale });

/** @param {string} sku */
export const skuLink = (sku) => link(skuAddress(sku), name(sku));

/** @param {string} id */
export const orderLink = (id) => link(orderAddress(id), name(id));

/** @param {Content[]} content */
export const note = (...content) => element('small', {}, content);

/** @param {Content} content */
export const muted = (content) => element('span', { class: 'muted' }, content);

/** @param {string | null} text */
export const nameOrDash = (text) => (text === null ? muted('–') : name(text));

/** @param {Units | bigint} units */
export const figure = (units) => (Number(units) === 0 ? muted('0') : formatUnits(units));

/** @param {string} moment */
export const time = (moment) => element('time', { datetime: moment, title: moment }, formatTime(moment));

/** @param {Tone} tone @param {string} text */
export const badge = (tone, text) => element('span', { class: `badge ${tone}` }, text);

/** @param {string} headline @param {Content} [advice] */
export function emptyState(headline, advice = null) {
  return element('p', { class: 'empty' }, element('strong', {}, headline), advice);
}

/** @param {Problem} problem */
export function problemState(problem) {
  if (problem.status === 403) return emptyState('This key may not see this');
  return emptyState('This could not be loaded', explain(problem));
}

/** A place for what has yet to be loaded. */
export const placeholder = () => element('div', {}, element('p', { class: 'empty loading' }, 'Loading…'));

/** @param {string} label @param {() => void} onPress @param {string} [look] */
export function button(label, onPress, look) {
  const made = element('button', { type: 'button', class: look, 'data-key': label }, label);
  made.onclick = onPress;
  return made;
}

/** @param {Content[]} content */
export const controls = (...content) => element('div', { class: 'controls' }, content);

/**
 * Unlike `disabled`, this leaves the keyboard's focus where it is.
 * @param {HTMLElement} control
 * @param {boolean} isEnabled
 */
export const setEnabled = (control, isEnabled) => control.setAttribute('aria-disabled', String(!isEnabled));

/** @param {Content} title @param {Content[]} beside */
export function pageHeader(title, ...beside) {
  return element('div', { class: 'page-header' }, element('h1', { tabindex: '-1' }, title), beside);
}

/** @param {string} title @param {Content} body @param {Content} [beside] */
export function card(title, body, beside = null) {
  return element('section', { class: 'card', 'aria-label': title },
    element('header', {}, element('h2', {}, title), beside), body);
}

/**
 * A card without a heading.
 * @param {string} label
 * @param {Content} body
 * @param {string} [look]
 */
export const panel = (label, body, look = '') =>
  element('section', { class: `card ${look}`, 'aria-label': label }, body);

/** @param {[label: Content, value: Content][]} pairs @param {string} look */
export function facts(pairs, look = '') {
  return element('dl', { class: `facts ${look}` },
    pairs.map(([label, value]) => element('div', {}, element('dt', {}, label), element('dd', {}, value))));
}

/**
 * @template Row
 * @param {Column<Row>[]} columns
 * @param {Row[]} rows
 * @param {(row: Row) => string} keyOf
 * @param {'labelled' | 'stock' | 'narrow'} onPhones Rows as labelled values, as bars, or left as they are.
 */
export function table(columns, rows, keyOf, onPhones = 'labelled') {
  const headings = columns.map(({ title, look, mark }) =>
    element('th', { scope: 'col', class: look }, mark ? mark() : null, title));
  const lines = rows.map((row) => element('tr', { 'data-key': keyOf(row) },
    columns.map(({ title, look, cell }) => element('td', { class: look, 'data-label': title }, cell(row)))));
  return element('div', { class: `table ${onPhones}` },
    element('table', {}, element('thead', {}, element('tr', {}, headings)), element('tbody', {}, lines)));
}
