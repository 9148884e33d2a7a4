// Finds out whose key this is, then shows the page that the address names.

import { forgetKey, get, hasKey } from './api.js';
import { element, fixture, patch } from './dom.js';
import { healthPage } from './health-page.js';
import { poll } from './polling.js';
import { reservationPage } from './reservation-page.js';
import { signInPage } from './sign-in-page.js';
import { skuPage } from './sku-page.js';
import { stockPage } from './stock-page.js';
import { watchVitals } from './vitals.js';
import { emptyState, muted, name, pageHeader, placeholder, problemState } from './widgets.js';
import { resumeUnsettledWrite } from './write-dialog.js';

let session = new AbortController();
let visit = new AbortController();

/**
 * Ends the present page's polls, and shows another.
 * @param {(signal: AbortSignal) => Content} page
 */
function show(page) {
  visit.abort();
  visit = new AbortController();
  const main = fixture('main');
  main.replaceChildren(element('div', { class: 'stack' }, page(visit.signal)));
  const heading = main.querySelector('h1');
  document.title = heading ? `${heading.textContent} · Holdfast` : 'Holdfast';
  const first = main.querySelector('[data-first]') ?? heading;
  if (first instanceof HTMLElement) first.focus({ preventScroll: true });
  scrollTo(0, 0);
}

/**
 * @param {string} path
 * @param {URLSearchParams} query
 * @returns {[section: string, (visit: Visit) => Content]}
 */
function route(path, query) {
  if (path === '' || path === '/') return ['stock', stockPage];
  if (path === '/stock') return ['stock', query.get('sku') ? skuPage : stockPage];
  if (path === '/reservation') return ['reservation', reservationPage];
  if (path === '/health') return ['health', healthPage];
  return ['', () => [pageHeader('No such page'), emptyState('The console has no page at this address')]];
}

/** @param {Key} key */
function followAddress(key) {
  const [path, ...rest] = location.hash.slice(1).split('?');
  const query = new URLSearchParams(rest.join('?'));
  const [section, page] = route(path, query);
  for (const link of fixture('nav').querySelectorAll('a')) {
    link.setAttribute('aria-current', link.dataset.section === section ? 'page' : 'false');
  }
  show((signal) => page({ query, key, signal }));
}

/** @param {Key | null} key */
function beginSession(key) {
  session.abort();
  session = new AbortController();
  for (const dialog of document.querySelectorAll('dialog')) dialog.close();
  fixture('nav').hidden = !key;
  fixture('#sign-out').hidden = !key?.name;
  patch(fixture('#key-name'), key?.name ? [name(key.name), muted(` ${key.role}`)] : null);
  if (!key) return;
  watchVitals(session.signal);
  addEventListener('hashchange', () => followAddress(key), { signal: session.signal });
  followAddress(key);
  resumeUnsettledWrite();
}

function identify() {
  beginSession(null);
  show((signal) => {
    const view = placeholder();
    poll({
      signal,
      everyMs: 1000,
      load: (round) => get('/v1/key', {}, round),
      show: beginSession,
      fail: (problem) => patch(view, problemState(problem)),
    });
    return view;
  });
}

/** @param {boolean} wasRefused */
function signOut(wasRefused) {
  forgetKey();
  beginSession(null);
  show(() => signInPage(wasRefused, identify));
}

addEventListener('unauthorized', () => signOut(hasKey()));
fixture('#sign-out').addEventListener('click', () => signOut(false));
addEventListener('keydown', (event) => {
  const search = document.querySelector('input[type=search]');
  const isTyping = event.target instanceof Element && event.target.closest('input, dialog');
  if (event.key !== '/' || event.ctrlKey || event.metaKey || isTyping) return;
  if (!(search instanceof HTMLInputElement)) return;
  event.preventDefault();
  search.focus();
  search.select();
});
identify();
