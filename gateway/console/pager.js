// Pages both ways over a list whose cursors lead only forward.

import { element } from './dom.js';
import { button, setEnabled } from './widgets.js';

export class Pager {
  /** @param {() => void} onTurn @param {string} backLabel @param {string} forwardLabel */
  constructor(onTurn, backLabel = 'Previous', forwardLabel = 'Next') {
    /**
     * The cursors of the pages after the first, up to the present one.
     * @type {string[]}
     */
    this.trail = [];
    /** @type {string | null} */
    this.next = null;
    /** @param {string[]} trail */
    const turnTo = (trail) => {
      this.moveTo(trail);
      onTurn();
    };
    this.back = button(backLabel, () => this.trail.length > 0 && turnTo(this.trail.slice(0, -1)));
    this.forward = button(forwardLabel, () => this.next !== null && turnTo([...this.trail, this.next]));
    this.number = element('span', { class: 'muted', 'aria-live': 'polite' });
    this.element = element('div', { class: 'pager', hidden: true }, this.number, this.back, this.forward);
  }

  get cursor() {
    return this.trail.at(-1) ?? '';
  }

  /** @param {string[]} trail */
  moveTo(trail) {
    this.trail = trail;
    this.next = null;
  }

  /**
   * Call it when the present page has arrived.
   * @param {string | null} next
   */
  show(next) {
    this.next = next;
    this.element.hidden = this.trail.length === 0 && next === null;
    const number = `Page ${this.trail.length + 1}`;
    if (this.number.textContent !== number) this.number.textContent = number;
    setEnabled(this.back, this.trail.length > 0);
    setEnabled(this.forward, next !== null);
  }

  /**
   * The present page of a list that is already here.
   * @template Item
   * @param {Item[]} items
   * @param {number} size
   */
  slice(items, size) {
    const start = Number(this.cursor);
    this.show(start + size < items.length ? String(start + size) : null);
    return items.slice(start, start + size);
  }
}
