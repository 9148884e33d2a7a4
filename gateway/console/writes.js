// Sends a change, and sees to it that it is never applied twice, forgotten, or sent under another's key.
//
// A write is stored before it is sent, and stays stored, across a reload too, until the node has given a
// definite answer. Until then it can only be sent again as it is, with its id, or be given up.

import { asProblem, get, send } from './api.js';
import { showDialog, toast } from './dialog.js';
import { element, fixture, patch } from './dom.js';
import { mistake } from './fields.js';
import { explain } from './refusals.js';
import { button, name } from './widgets.js';

const UNCONFIRMED_ITEM = 'holdfast.unconfirmed-write';

/**
 * The name of the key that is signed in. A node without keys has none.
 * @type {string | null}
 */
let author = null;

/** `crypto.randomUUID` is missing where a node is reached over plain HTTP. */
export function newWriteId() {
  const bytes = [...crypto.getRandomValues(new Uint8Array(10))];
  return `console-${bytes.map((byte) => byte.toString(16).padStart(2, '0')).join('')}`;
}

/** @returns {{write: Write, author: string | null} | null} */
const unconfirmed = () => JSON.parse(sessionStorage.getItem(UNCONFIRMED_ITEM) ?? 'null');

/** @param {Write | undefined} write */
function showBanner(write) {
  const banner = fixture('#unconfirmed');
  banner.hidden = !write;
  patch(banner, write ? [name(`Not confirmed: ${write.summary}.`), button('Review', () => review())] : null);
}

/** @param {Write} write */
function settle(write) {
  // A late answer to a write that was given up must not settle the next one.
  if (JSON.stringify(unconfirmed()?.write) !== JSON.stringify(write)) return;
  sessionStorage.removeItem(UNCONFIRMED_ITEM);
  showBanner(undefined);
}

/** @param {NonNullable<Write['basis']>} basis @param {boolean} isRepeat */
async function requireBasis({ path, lines }, isRepeat) {
  if (JSON.stringify((await get(path)).lines) === JSON.stringify(lines)) return;
  throw mistake(isRepeat
    ? 'The order has changed, by this or by something else, so nothing was sent again. See its history.'
    : 'The order has changed meanwhile, so nothing was sent. Close this, and look at it again.');
}

/**
 * Resolves to null once it is done, or to why it is not confirmed. A refusal is thrown.
 * @param {Write} write
 * @param {boolean} isRepeat
 */
async function attempt(write, isRepeat) {
  sessionStorage.setItem(UNCONFIRMED_ITEM, JSON.stringify({ write, author }));
  const address = location.hash;
  try {
    if (write.basis) await requireBasis(write.basis, isRepeat);
    const answer = await send(write.method, write.path, write.body);
    settle(write);
    toast(answer.ignored ? 'Nothing changed: there is a later count.' : `Done: ${write.summary}.`);
    if (write.address && location.hash === address) location.assign(write.address);
    dispatchEvent(new Event('written'));
    return null;
  } catch (error) {
    const problem = asProblem(error);
    // A refused key says nothing of what became of an earlier try.
    if (problem.isPassing || (isRepeat && [401, 403].includes(problem.status))) {
      if (problem.status !== 401) showBanner(unconfirmed()?.write);
      return explain(problem);
    }
    settle(write);
    throw mistake(explain(problem, write.refusals));
  }
}

/**
 * Resolves once the write is done, or is on offer to be sent again. A refusal is thrown.
 * @param {Write} write
 * @param {HTMLDialogElement} form
 */
export async function sendWrite(write, form) {
  const cause = await attempt(write, false);
  if (cause === null || !form.open) return;
  form.close();
  review(cause);
}

/**
 * Offers to send the unconfirmed write again, and tells whether there is one.
 * @param {string} preface
 * @param {() => void} [onSettled]
 */
export function review(preface = '', onSettled = undefined) {
  const write = unconfirmed()?.write;
  if (!write) return false;
  showDialog({
    title: 'Not confirmed',
    content: [
      element('p', { class: 'quoted' }, name(write.summary)),
      element('p', {}, `${preface} This may or may not have been applied. Sending it again is safe: `,
        'it counts only once. If you give up, check the history before you enter it anew.'),
    ],
    confirm: 'Send again',
    dismiss: 'Give up',
    onDismiss: () => {
      settle(write);
      onSettled?.();
    },
    onConfirm: async (dialog) => {
      // It may have been refused since this dialog opened.
      const cause = unconfirmed() ? await attempt(write, true) : null;
      if (cause !== null) throw mistake(cause);
      dialog.close();
      onSettled?.();
      return true;
    },
  });
  return true;
}

/**
 * Call it whenever the key changes. What another key left unconfirmed is told of, and dropped.
 * @param {Key | null} key
 */
export function writeAs(key) {
  const left = unconfirmed();
  showBanner(undefined);
  if (!key) return;
  author = key.name;
  if (!left) return;
  if (left.author === author) {
    showBanner(left.write);
    review();
    return;
  }
  settle(left.write);
  toast(`The key ${left.author ?? 'before'} left this unconfirmed: ${left.write.summary}. ` +
    'It will not be sent under yours. The history tells whether it was applied.');
}
