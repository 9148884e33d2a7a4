// What the forms of warehouses, kits and sales share.

import { get, nullOn, pathOf } from './api.js';
import { field, mistake, nameFrom, nameInput, subject } from './fields.js';
import { newWriteId } from './writes.js';

/** @typedef {'warehouse' | 'kit' | 'sale'} Kind */

/**
 * The name of a definition. A new one must be free, since saving replaces whatever has that name.
 * @param {Kind} kind
 * @param {string | undefined} existing
 */
export function nameField(kind, existing) {
  const input = nameInput({ name: 'name', required: true });
  async function read() {
    if (existing !== undefined) return existing;
    const name = nameFrom(input.value);
    if (await nullOn(get(pathOf(`${kind}s`, name)), 404)) {
      throw mistake(`There is a ${kind} “${name}” already.`);
    }
    return name;
  }
  return { content: existing === undefined ? field('Name', input) : subject(existing), read };
}

/** @param {Kind} kind @param {string} name @param {object} rules @returns {Write} */
export const definition = (kind, name, rules) => ({
  method: 'PUT',
  path: pathOf(`${kind}s`, name),
  body: { id: newWriteId(), ...rules },
  summary: `save the ${kind} ${name}`,
});

/** @param {Kind} kind @param {string} name @returns {Write} */
export const removal = (kind, name) => ({
  method: 'DELETE',
  path: `${pathOf(`${kind}s`, name)}?id=${newWriteId()}`,
  summary: `remove the ${kind} ${name}`,
});
