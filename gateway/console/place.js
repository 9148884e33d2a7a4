// Where the reader was on each page of the tab's history, so that Back returns there.

import { fixture } from './dom.js';

/** @typedef {{scrolled: number, height: number, link: string | null, trails: Map<string, any[]>}} Place */

/** @returns {Place} */
const newPlace = () => ({ scrolled: 0, height: 0, link: null, trails: new Map() });

/** @type {Map<string, Place>} */
const places = new Map();
let present = newPlace();

// The browser would try while the page is still empty.
history.scrollRestoration = 'manual';

/** Call it before the page is replaced. */
export function leavePlace() {
  present.scrolled = scrollY;
  present.height = fixture('main').firstElementChild?.clientHeight ?? 0;
  present.link = document.activeElement?.closest('main a')?.getAttribute('href') ?? null;
  present = newPlace();
}

/** Call it before the page at the present address is made. */
export function enterPlace() {
  const entry = history.state?.entry ?? String(Math.random());
  history.replaceState({ entry }, '');
  present = places.get(entry) ?? present;
  places.set(entry, present);
}

/**
 * The cursors of a list's pages after the first, up to the present one. What the caller does to it is kept.
 * @param {string} list
 */
export function trailOf(list) {
  const trail = present.trails.get(list) ?? [];
  present.trails.set(list, trail);
  return trail;
}

/**
 * Changes the address without making a new entry in the history.
 * @param {string} address
 */
export const renamePlace = (address) => history.replaceState(history.state, '', address);

/**
 * Scrolls back at once, and holds the page at its old height until it has loaded.
 * @param {HTMLElement} page
 * @param {AbortSignal} signal
 */
export function returnToPlace(page, signal) {
  const { scrolled, height, link } = present;
  page.style.minHeight = `${height}px`;
  scrollTo(0, scrolled);
  const focusedAtFirst = document.activeElement;
  const loading = new MutationObserver(() => {
    if (page.querySelector('.loading')) return;
    loading.disconnect();
    page.style.minHeight = '';
    if (document.activeElement !== focusedAtFirst) return;
    const followed = [...page.querySelectorAll('a')].find((each) => each.getAttribute('href') === link);
    followed?.focus({ preventScroll: true });
  });
  loading.observe(page, { childList: true, subtree: true });
  signal.addEventListener('abort', () => loading.disconnect());
}
