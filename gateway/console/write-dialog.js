// Sends a stock call from a form, and sees to it that the call is never applied twice.
//
// A write is stored before it is sent, and stays stored, across a reload too, until the node has given a
// definite answer. Until then it can only be sent again as it is, with its id, or be given up.

import { asProblem, post } from './api.js';
import { element, fixture, patch } from './dom.js';
import { formatDetail } from './format.js';
import { button, name, setEnabled } from './widgets.js';

const UNSETTLED_ITEM = 'holdfast.unsettled-write';
const TOAST_MS = 8000;

/** @typedef {(stock: Stock) => void} OnWritten */

/** `crypto.randomUUID` is missing where a node is reached over plain HTTP. */
export function newWriteId() {
  const bytes = [...crypto.getRandomValues(new Uint8Array(10))];
  return `console-${bytes.map((byte) => byte.toString(16).padStart(2, '0')).join('')}`;
}

/** @returns {Write | null} */
const unsettledWrite = () => JSON.parse(sessionStorage.getItem(UNSETTLED_ITEM) ?? 'null');

/** @param {Write} write */
function settle(write) {
  // A late answer to a write that was given up must not settle the next one.
  if (unsettledWrite()?.body.id === write.body.id) sessionStorage.removeItem(UNSETTLED_ITEM);
}

/** @param {string} text */
function toast(text) {
  const message = element('p', {}, name(text));
  fixture('#toast').replaceChildren(message);
  setTimeout(() => message.toggleAttribute('hidden', true), TOAST_MS);
}

/**
 * Resolves to the refusal, or to null on success.
 * @param {Write} write
 * @param {boolean} isRepeat
 * @param {OnWritten} onWritten
 */
async function send(write, isRepeat, onWritten) {
  sessionStorage.setItem(UNSETTLED_ITEM, JSON.stringify(write));
  try {
    /** @type {Stock} */
    const stock = await post(write.path, write.body);
    settle(write);
    toast(stock.ignored ? 'Nothing changed: there is a later count.' : `Done: ${write.summary}.`);
    onWritten(stock);
    return null;
  } catch (error) {
    const problem = asProblem(error);
    // A refused key says nothing of what became of an earlier try.
    const isUnsettled = problem.isPassing || (isRepeat && [401, 403].includes(problem.status));
    if (!isUnsettled) settle(write);
    return { detail: formatDetail(problem.message), isUnsettled };
  }
}

/**
 * @param {{title: string, content: Content, dismiss: string, confirm: string}} texts
 * @param {() => Promise<string | null>} onConfirm Resolves to a complaint, or to null to close the dialog.
 * @param {() => void} [onDismiss]
 */
function showDialog({ title, content, dismiss, confirm }, onConfirm, onDismiss) {
  let isSending = false;
  const complaint = element('p', { class: 'complaint', role: 'alert' });
  const submit = element('button', { class: 'primary', autofocus: Boolean(onDismiss) }, confirm);
  const cancel = button(dismiss, () => {
    if (isSending) return;
    onDismiss?.();
    dialog.close();
  });
  const form = element('form', {}, element('h2', {}, title), content, complaint,
    element('div', { class: 'controls' }, cancel, submit));
  const dialog = element('dialog', { 'aria-label': title }, form);

  /** @param {boolean} value */
  function setSending(value) {
    isSending = value;
    for (const control of [submit, cancel]) setEnabled(control, !value);
    submit.textContent = value ? 'Sending…' : confirm;
  }

  form.addEventListener('submit', async (event) => {
    event.preventDefault();
    if (isSending) return;
    setSending(true);
    patch(complaint, null);
    const text = await onConfirm();
    setSending(false);
    if (text === null) dialog.close();
    else if (dialog.open) patch(complaint, text);
    else toast(text);
  });
  dialog.addEventListener('cancel', (event) => isSending && event.preventDefault());
  dialog.addEventListener('close', () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/**
 * Offers to send the unsettled write again, and tells whether there is one.
 * @param {OnWritten} onWritten
 * @param {string} [cause]
 */
export function resumeUnsettledWrite(onWritten = () => {}, cause = '') {
  const write = unsettledWrite();
  if (!write) return false;
  const content = [
    element('p', { class: 'quoted' }, name(write.summary), element('small', {}, write.body.id)),
    element('p', {}, `${cause} This may or may not have been applied. Sending it again is safe: `,
      'it keeps its id, so it counts only once. If you give up, check the history before you enter it anew.'),
  ];
  showDialog({ title: 'Not confirmed', content, dismiss: 'Give up', confirm: 'Send again' },
    async () => (await send(write, true, onWritten))?.detail ?? null,
    () => settle(write));
  return true;
}

/**
 * @param {string} title
 * @param {Content} content
 * @param {() => Write} compose
 * @param {OnWritten} onWritten
 */
export function askAndWrite(title, content, compose, onWritten) {
  if (resumeUnsettledWrite(onWritten)) return;
  const dialog = showDialog({ title, content, dismiss: 'Cancel', confirm: title }, async () => {
    const refusal = await send(compose(), false, onWritten);
    if (!refusal?.isUnsettled) return refusal?.detail ?? null;
    dialog.close();
    resumeUnsettledWrite(onWritten, refusal.detail);
    return null;
  });
}
