// Asks for a key.

import { rememberKey } from './api.js';
import { element } from './dom.js';
import { field } from './widgets.js';

/** @param {boolean} wasRefused @param {() => void} onEntered */
export function signInPage(wasRefused, onEntered) {
  const input = element('input', {
    type: 'password', name: 'key', autocomplete: 'off', maxlength: '1024', required: true, 'data-first': true,
  });
  const form = element('form', { class: 'card sign-in' },
    element('h1', {}, 'Sign in'),
    field('Key', input, element('small', {}, 'It is kept only until this tab is closed.')),
    element('p', { class: 'complaint', role: 'alert' }, wasRefused && 'The node does not know this key.'),
    element('button', { class: 'primary' }, 'Sign in'));
  form.addEventListener('submit', (event) => {
    event.preventDefault();
    rememberKey(input.value.trim());
    onEntered();
  });
  return form;
}
