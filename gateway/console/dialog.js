// A form over the page, and a short message at its foot.

import { asProblem } from './api.js';
import { element, fixture, patch } from './dom.js';
import { explain } from './refusals.js';
import { button, controls, name, setEnabled } from './widgets.js';

const TOAST_MS = 8000;

/** @param {string} text */
export function toast(text) {
  const message = element('p', {}, name(text));
  fixture('#toast').replaceChildren(message);
  setTimeout(() => message.toggleAttribute('hidden', true), TOAST_MS);
}

export function closeDialogs() {
  for (const dialog of document.querySelectorAll('dialog')) dialog.close();
}

/**
 * `onConfirm` resolves to whether the dialog should close. A `Problem` that it throws is shown in the dialog.
 * @param {{title: string, content: Content, confirm: string, dismiss?: string, onDismiss?: () => void,
 *   onConfirm: (dialog: HTMLDialogElement) => Promise<boolean>}} question
 */
export function showDialog({ title, content, confirm, dismiss = 'Cancel', onDismiss, onConfirm }) {
  let isBusy = false;
  const complaint = element('p', { class: 'complaint', role: 'alert' });
  const submit = element('button', { class: 'primary', autofocus: Boolean(onDismiss) }, confirm);
  const cancel = button(dismiss, () => {
    if (isBusy) return;
    dialog.close();
    onDismiss?.();
  });
  const form = element('form', {}, element('h2', {}, title), content, complaint, controls(cancel, submit));
  const dialog = element('dialog', { 'aria-label': title }, form);

  /** @param {boolean} value */
  function setBusy(value) {
    isBusy = value;
    for (const control of [submit, cancel]) setEnabled(control, !value);
    submit.textContent = value ? 'Working…' : confirm;
  }

  /** @param {unknown} error */
  function complain(error) {
    const sentence = explain(asProblem(error));
    if (!dialog.open) toast(sentence);
    patch(complaint, sentence);
    complaint.scrollIntoView({ block: 'nearest' });
    return false;
  }

  form.addEventListener('submit', async (event) => {
    event.preventDefault();
    if (isBusy) return;
    setBusy(true);
    patch(complaint, null);
    const isDone = await onConfirm(dialog).catch(complain);
    setBusy(false);
    if (isDone) dialog.close();
  });
  dialog.addEventListener('cancel', (event) => isBusy && event.preventDefault());
  dialog.addEventListener('close', () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
  // Typing must replace a proposed figure, and not put digits before it.
  if (document.activeElement instanceof HTMLInputElement) document.activeElement.select();
}

/**
 * Opens a form once what it needs has arrived, unless the reader has moved on.
 * @template Answer
 * @param {Promise<Answer>} request
 * @param {(answer: Answer) => void} open
 */
export function openWhenLoaded(request, open) {
  const address = location.hash;
  request.then(
    (answer) => location.hash === address && !document.querySelector('dialog[open]') && open(answer),
    (error) => toast(explain(asProblem(error))));
}
