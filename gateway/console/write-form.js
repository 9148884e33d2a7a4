// A form that makes one change.

import { showDialog } from './dialog.js';
import { element, patch } from './dom.js';
import { tickBox } from './fields.js';
import { review, sendWrite } from './writes.js';

/**
 * A write that has doubts is sent only once the reader has ticked a box beneath those very doubts.
 * @param {string} title
 * @param {Content} content
 * @param {() => Write | Promise<Write>} compose It may throw a `mistake`.
 * @param {string} confirm
 */
export function askAndWrite(title, content, compose, confirm = title) {
  if (review('An earlier change is still open.')) return;
  const consent = tickBox('consent', 'Yes, go ahead', false);
  const doubts = element('div', { role: 'alert' });
  const box = element('div', { class: 'doubts', hidden: true }, doubts, consent.content);

  /** @param {string[]} sentences */
  function isAgreed(sentences) {
    if (sentences.length === 0 || (consent.input.checked && doubts.textContent === sentences.join(''))) {
      return true;
    }
    patch(doubts, sentences.map((sentence) => element('p', {}, sentence)));
    box.hidden = consent.input.checked = false;
    consent.input.focus();
    return false;
  }

  showDialog({
    title,
    content: [content, box],
    confirm,
    dismiss: /^Cancel/.test(confirm) ? 'Keep it' : 'Cancel',
    onConfirm: async (dialog) => {
      const write = await compose();
      if (!dialog.open || !isAgreed(write.doubts ?? [])) return false;
      await sendWrite(write, dialog);
      return true;
    },
  });
}
