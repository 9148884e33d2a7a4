// Downloads a whole list as CSV.

import { asProblem, get } from './api.js';
import { toast } from './dialog.js';
import { element } from './dom.js';
import { formatCount } from './format.js';
import { explain } from './refusals.js';
import { button } from './widgets.js';

const ITEMS_PER_REQUEST = 1000;
/** Excel takes a file without it for another encoding. */
const BYTE_ORDER_MARK = '\ufeff';

/** @typedef {string | bigint | null} Cell */

/** @param {Cell} cell */
function formatCell(cell) {
  if (typeof cell !== 'string') return String(cell ?? '');
  // A spreadsheet would run such a text as a formula. `holdfast import` takes the apostrophe off again.
  const text = /^['=+\-@＝＋－＠ \t\r\n\u00a0\u3000]/.test(cell) ? `'${cell}` : cell;
  return /[,;"\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** @param {Cell[]} cells */
const formatRow = (cells) => `${cells.map(formatCell).join(',')}\r\n`;

/** @param {string} file @param {string[]} parts */
function save(file, parts) {
  const address = URL.createObjectURL(new Blob(parts, { type: 'text/csv' }));
  element('a', { href: address, download: file }).click();
  setTimeout(() => URL.revokeObjectURL(address), 60000);
}

/**
 * Pressing it again, or leaving the page, stops the download. A part of a list is never saved.
 * @param {{signal: AbortSignal, file: string, path: string, query?: () => Query, headings: string[],
 *   rows: (item: any) => Cell[][]}} list
 */
export function downloadButton({ signal, file, path, query, headings, rows }) {
  const label = 'Download CSV';
  /** @type {AbortController | null} */
  let running = null;

  /** @param {AbortSignal} stopped */
  async function download(stopped) {
    const asked = { ...query?.(), limit: ITEMS_PER_REQUEST };
    const parts = [BYTE_ORDER_MARK + formatRow(headings)];
    let count = 0;
    for (let after = ''; after !== null;) {
      control.textContent = `Stop, at ${formatCount(count, 'row')}`;
      const page = await get(path, { ...asked, after }, stopped);
      if (stopped.aborted) return;
      const lines = page.items.flatMap(rows).map(formatRow);
      parts.push(lines.join(''));
      count += lines.length;
      after = page.next;
    }
    save(file, parts);
    toast(`Saved ${formatCount(count, 'row')} as ${file}.`);
  }

  const control = button(label, () => {
    if (running) {
      running.abort();
      return;
    }
    running = new AbortController();
    const stopped = running.signal;
    download(stopped)
      .catch((error) => stopped.aborted || toast(`Nothing was saved. ${explain(asProblem(error))}`))
      .finally(() => {
        running = null;
        control.textContent = label;
      });
  });
  signal.addEventListener('abort', () => running?.abort());
  return control;
}
