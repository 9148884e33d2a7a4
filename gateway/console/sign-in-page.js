// Asks for a key.

import { rememberKey } from './api.js';
import { element, patch } from './dom.js';
import { field, hasControlCharacter } from './fields.js';

/** @param {boolean} wasRefused @param {() => void} onEntered */
export function signInPage(wasRefused, onEntered) {
  const input = element('input', {
    type: 'password', name: 'key', autocomplete: 'off', maxlength: '1024', required: true, 'data-first': true,
  });
  const complaint =
    element('p', { class: 'complaint', role: 'alert' }, wasRefused && 'The node does not know this key.');
  const form = element('form', { class: 'card sign-in' },
    element('h1', {}, 'Sign in'),
    field('Key', input, element('small', {}, 'It is kept only until this tab is closed.')),
    complaint,
    element('button', { class: 'primary' }, 'Sign in'));
  form.addEventListener('submit', (event) => {
    event.preventDefault();
    const text = input.value.trim();
    if (!text || hasControlCharacter(text)) {
      patch(complaint, 'This is not a key: it has a hidden character, or nothing else. Copy it again.');
      return;
    }
    rememberKey(text);
    onEntered();
  });
  return form;
}
