// Pages both ways over a list whose cursors lead only forward.

import { element, patch } from './dom.js';
import { trailOf } from './place.js';
import { button, setEnabled } from './widgets.js';

/** The node may give a cursor that leads to nothing. It is not offered again for this long. */
const DEAD_END_MS = 10000;

/** @template [Cursor=string] */
export class Pager {
  /** @param {string} list Unique on its page. @param {() => void} onTurn @param {string[]} labels */
  constructor(list, onTurn, [backLabel, forwardLabel] = ['Previous', 'Next']) {
    /** @type {Cursor[]} */
    this.trail = trailOf(list);
    /** @type {Cursor | null} */
    this.next = null;
    this.deadEndAt = -Infinity;
    const turn = () => {
      this.next = null;
      const card = this.element.closest('.card');
      if (card && card.getBoundingClientRect().top < 0) card.scrollIntoView();
      onTurn();
    };
    this.back = button(backLabel, () => {
      this.deadEndAt = -Infinity;
      if (this.trail.pop() !== undefined) turn();
    });
    this.forward = button(forwardLabel, () => {
      if (this.next === null) return;
      this.trail.push(this.next);
      turn();
    });
    this.number = element('span', { class: 'muted', 'aria-live': 'polite' });
    this.element = element('div', { class: 'pager', hidden: true }, this.number, this.back, this.forward);
  }

  /** Null on the first page. */
  get cursor() {
    return this.trail.at(-1) ?? null;
  }

  restart() {
    this.trail.length = 0;
    this.next = null;
    this.deadEndAt = -Infinity;
  }

  /**
   * If the list has come to end before the present page, goes back by one and says so.
   * @param {Page<unknown, Cursor>} page
   */
  retreatsFrom({ items, next }) {
    if (items.length > 0 || next !== null || this.trail.pop() === undefined) return false;
    this.deadEndAt = performance.now();
    return true;
  }

  /**
   * Call it when the present page has arrived.
   * @param {Cursor | null} next
   */
  show(next) {
    this.next = performance.now() - this.deadEndAt < DEAD_END_MS ? null : next;
    this.element.hidden = this.trail.length === 0 && this.next === null;
    patch(this.number, `Page ${this.trail.length + 1}`);
    setEnabled(this.back, this.trail.length > 0);
    setEnabled(this.forward, this.next !== null);
  }

  /**
   * The present page of a list that is already here.
   * @template Item
   * @this {Pager<number>}
   * @param {Item[]} items
   * @param {number} size
   */
  slice(items, size) {
    while (this.cursor !== null && this.cursor >= items.length) this.trail.pop();
    const start = this.cursor ?? 0;
    this.show(start + size < items.length ? start + size : null);
    return items.slice(start, start + size);
  }
}
