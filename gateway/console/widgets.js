// The parts that pages are made of.

import { element } from './dom.js';
import { formatDetail, formatTime, formatUnits } from './format.js';

/**
 * Isolated, so that a right-to-left name cannot reorder what is around it.
 * @param {string} text
 */
export const name = (text) => element('bdi', { class: 'name' }, text);

/** @param {string} sku */
export const skuAddress = (sku) => `#/stock?${new URLSearchParams({ sku })}`;

/** @param {string} id */
export const reservationAddress = (id) => `#/reservation?${new URLSearchParams({ id })}`;

/** @param {string} sku */
export const skuLink = (sku) => element('a', { href: skuAddress(sku), 'data-key': sku }, name(sku));

/** @param {string} id */
export const reservationLink = (id) =>
  element('a', { href: reservationAddress(id), 'data-key': id }, name(id));

/** @param {Content} content */
export const muted = (content) => element('span', { class: 'muted' }, content);

/** @param {string | null} text */
export const nameOrDash = (text) => (text === null ? muted('–') : name(text));

/** @param {Units} units */
export const figure = (units) => (units === 0 ? muted('0') : formatUnits(units));

/** @param {string} moment */
export const time = (moment) => element('time', { datetime: moment, title: moment }, formatTime(moment));

/** @param {Tone} tone @param {string} text */
export const badge = (tone, text) => element('span', { class: `badge ${tone}` }, text);

/** @param {string} headline @param {Content} [advice] */
export function emptyState(headline, advice = null) {
  return element('p', { class: 'empty' }, element('strong', {}, headline), advice);
}

export const forbiddenState = () => emptyState('This key may not see this');

/** @param {import('./api.js').Problem} problem */
export function problemState(problem) {
  if (problem.status === 403) return forbiddenState();
  return emptyState('This could not be loaded', formatDetail(problem.message));
}

/** A place for what has yet to be loaded. */
export const placeholder = () => element('div', {}, element('p', { class: 'empty' }, 'Loading…'));

/** @param {string} label @param {() => void} onPress @param {string} [look] */
export function button(label, onPress, look) {
  const made = element('button', { type: 'button', class: look }, label);
  made.addEventListener('click', onPress);
  return made;
}

/**
 * Unlike `disabled`, this leaves the keyboard's focus where it is.
 * @param {HTMLElement} control
 * @param {boolean} isEnabled
 */
export const setEnabled = (control, isEnabled) => control.setAttribute('aria-disabled', String(!isEnabled));

/**
 * An input for a name, which a phone must not correct.
 * @param {Record<string, string | boolean>} attributes
 */
export function nameInput(attributes) {
  return element('input', { autocomplete: 'off', autocapitalize: 'off', spellcheck: 'false', ...attributes });
}

/** @param {string} label @param {HTMLElement} control @param {Content} [hint] */
export function field(label, control, hint) {
  return element('label', { class: 'field' }, element('span', {}, label), control, hint ?? null);
}

/** @param {Content} title @param {Content[]} controls */
export function pageHeader(title, ...controls) {
  return element('div', { class: 'page-header' }, element('h1', { tabindex: '-1' }, title), controls);
}

/** @param {string} title @param {Content} body @param {Content} [controls] */
export function card(title, body, controls = null) {
  return element('section', { class: 'card', 'aria-label': title },
    element('header', {}, element('h2', {}, title), controls), body);
}

/** @param {[label: Content, value: Content][]} pairs @param {string} look */
export function facts(pairs, look = '') {
  return element('dl', { class: `facts ${look}` },
    pairs.map(([label, value]) => element('div', {}, element('dt', {}, label), element('dd', {}, value))));
}

/**
 * @template Row
 * @typedef {{title: string, cell: (row: Row) => Content, look?: string, mark?: () => Content}} Column
 */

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
