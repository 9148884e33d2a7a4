// The controls of forms, and how what is typed into them is read.

import { Problem } from './api.js';
import { element } from './dom.js';
import { formatUnits } from './format.js';
import { button, name } from './widgets.js';

const NAME_BYTES_MAX = 128;
const UNITS_MAX = 10 ** 12;

/**
 * To throw while a form is being read. Nothing is sent, and the form shows the sentence.
 * @param {string} sentence
 */
export const mistake = (sentence) => new Problem(400, 'mistake', sentence);

/** @param {string} text */
export const hasControlCharacter = (text) => /\p{Cc}/u.test(text);

/** @param {Content} label @param {HTMLElement} control @param {Content} [hint] */
export function field(label, control, hint) {
  return element('label', { class: 'field' }, element('span', {}, label), control, hint ?? null);
}

/**
 * What a form is about.
 * @param {string} text
 */
export const subject = (text) => element('p', { class: 'quoted' }, name(text));

/**
 * An input for a name, which a phone must not correct.
 * @param {Record<string, string | boolean>} attributes
 */
export function nameInput(attributes) {
  return element('input', { autocomplete: 'off', autocapitalize: 'off', spellcheck: 'false', ...attributes });
}

/**
 * Spaces around a name are a slip, unless one of the `known` names really has them.
 * @param {string} typed
 * @param {string[]} known
 */
export function nameFrom(typed, known = []) {
  const text = known.includes(typed) ? typed : typed.trim();
  if (!text) throw mistake('A name cannot be empty, or only spaces.');
  if (hasControlCharacter(text)) throw mistake(`“${text}” has a hidden character. Type it again.`);
  if (new TextEncoder().encode(text).length > NAME_BYTES_MAX) {
    throw mistake(`“${text}” is too long. A name has room for ${NAME_BYTES_MAX} plain letters.`);
  }
  return text;
}

/** @param {string} key @param {string[]} names */
export const nameList = (key, names) =>
  element('textarea', { name: key, rows: '3', autocapitalize: 'off', spellcheck: 'false' }, names.join('\n'));

/** @param {HTMLTextAreaElement} list @param {string[]} known */
export const namesIn = (list, known) =>
  [...new Set(list.value.split('\n').filter((line) => line.trim()).map((line) => nameFrom(line, known)))];

/**
 * Text, since a number field changes under a scroll wheel.
 * @param {string} key
 * @param {Units | bigint | null} value
 */
export const unitsInput = (key, value = null) =>
  element('input', { name: key, value: String(value ?? ''), inputmode: 'numeric', autocomplete: 'off' });

/** @param {HTMLInputElement} input @param {number} least */
export function unitsIn(input, least) {
  const units = /^-?\d+$/.test(input.value.trim()) ? Number(input.value) : NaN;
  if (units >= least && units <= UNITS_MAX) return units;
  input.focus();
  throw mistake(`“${input.labels?.[0].firstChild?.textContent}” must be a whole number in digits, ` +
    `from ${formatUnits(least)} to ${formatUnits(UNITS_MAX)}.`);
}

/** @param {HTMLInputElement} input @param {number} least */
export const optionalUnitsIn = (input, least) => (input.value.trim() ? unitsIn(input, least) : null);

/**
 * In the browser's time zone, to the minute.
 * @param {string} key
 * @param {string | null} moment
 */
export function timeInput(key, moment) {
  const input = element('input', { type: 'datetime-local', name: key, max: '9999-12-31T00:00' });
  if (!moment) return input;
  const date = new Date(moment);
  input.defaultValue = new Date(date.getTime() - date.getTimezoneOffset() * 60000).toISOString().slice(0, 16);
  input.dataset.moment = moment;
  return input;
}

/**
 * A time that was left alone keeps its seconds.
 * @param {HTMLInputElement} input
 */
export function timeIn(input) {
  if (input.value === input.defaultValue) return input.dataset.moment ?? null;
  return input.value ? new Date(input.value).toISOString() : null;
}

/** @param {[value: string, label: string][]} choices @param {string} [chosen] */
export const options = (choices, chosen) =>
  choices.map(([value, label]) => element('option', { value, selected: value === chosen }, label));

/** @param {string} key @param {[value: string, label: string][]} choices @param {string} [chosen] */
export const select = (key, choices, chosen) => element('select', { name: key }, options(choices, chosen));

/** @param {string} key @param {string} label @param {boolean} isTicked */
export function tickBox(key, label, isTicked) {
  const input = element('input', { type: 'checkbox', name: key, checked: isTicked });
  return { input, content: element('label', { class: 'tick' }, input, label) };
}

/**
 * Rows of fields that the reader can add to and remove from.
 * @template Item, Value
 * @param {{title: string, add: string, items: Item[],
 *   row: (item: Item | null) => {content: Content, read: () => Value}}} editor
 */
export function rowEditor({ title, add, items, row }) {
  /** @type {Set<() => Value>} */
  const readers = new Set();
  const rows = element('div', { class: 'rows' });
  const adder = button(add, () => append(null).querySelector('input')?.focus());

  /** @param {Item | null} item */
  function append(item) {
    const { content, read } = row(item);
    const made = element('div', { class: 'row' }, content, button('Remove', () => {
      readers.delete(read);
      made.remove();
      adder.focus();
    }));
    readers.add(read);
    return rows.appendChild(made);
  }
  items.forEach(append);
  return {
    content: element('fieldset', {}, element('legend', {}, title), rows, adder),
    read: () => [...readers].map((read) => read()),
  };
}
