// Finds out whose key this is, then shows the page that the address names.

import { forgetKey, get, hasKey } from './api.js';
import { deliveriesPage } from './deliveries-page.js';
import { closeDialogs } from './dialog.js';
import { element, fixture, patch } from './dom.js';
import { healthPage } from './health-page.js';
import { kitsPage } from './kits-page.js';
import { readCluster } from './node-clock.js';
import { orderPage } from './order-page.js';
import { ordersPage } from './orders-page.js';
import { enterPlace, leavePlace, returnToPlace } from './place.js';
import { poll } from './polling.js';
import { salePage } from './sale-page.js';
import { salesPage } from './sales-page.js';
import { signInPage } from './sign-in-page.js';
import { skuPage } from './sku-page.js';
import { stockPage } from './stock-page.js';
import { watchVitals } from './vitals.js';
import { warehousesPage } from './warehouses-page.js';
import { emptyState, muted, name, pageHeader, placeholder, problemState } from './widgets.js';
import { review, writeAs } from './writes.js';

let session = new AbortController();
let visit = new AbortController();

/**
 * Ends the present page's polls and forms, and shows another.
 * @param {(signal: AbortSignal) => Content} page
 */
function show(page) {
  visit.abort();
  visit = new AbortController();
  closeDialogs();
  leavePlace();
  const content = element('div', { class: 'stack' }, page(visit.signal));
  fixture('main').replaceChildren(content);
  const heading = content.querySelector('h1');
  document.title = heading ? `${heading.textContent} · Holdfast` : 'Holdfast';
  const first = content.querySelector('[data-first]') ?? heading;
  if (first instanceof HTMLElement) first.focus({ preventScroll: true });
  returnToPlace(content, visit.signal);
}

/**
 * @param {string} path
 * @param {URLSearchParams} query
 * @returns {[section: string, (visit: Visit) => Content]}
 */
function route(path, query) {
  switch (path || '/') {
    case '/': return ['stock', stockPage];
    case '/stock': return ['stock', query.get('sku') ? skuPage : stockPage];
    case '/deliveries': return ['stock', deliveriesPage];
    case '/warehouses': return ['stock', warehousesPage];
    case '/kits': return ['stock', kitsPage];
    case '/orders': return ['orders', ordersPage];
    case '/reservation': return ['orders', query.get('id') ? orderPage : ordersPage];
    case '/sales': return ['sales', salesPage];
    case '/sale': return ['sales', query.get('name') ? salePage : salesPage];
    case '/health': return ['health', healthPage];
    default:
      return ['', () => [pageHeader('No such page'), emptyState('The console has no page at this address')]];
  }
}

/** @param {Key} key */
function followAddress(key) {
  const [path, ...rest] = location.hash.slice(1).split('?');
  const query = new URLSearchParams(rest.join('?'));
  const [section, page] = route(path, query);
  for (const link of fixture('nav').querySelectorAll('a')) {
    link.setAttribute('aria-current', link.dataset.section === section ? 'page' : 'false');
  }
  show((signal) => {
    enterPlace();
    return page({ query, key, signal });
  });
}

/** @param {Key | null} key */
function beginSession(key) {
  session.abort();
  session = new AbortController();
  fixture('nav').hidden = !key;
  fixture('#sign-out').hidden = !key?.name;
  patch(fixture('#key-name'), key?.name ? [name(key.name), muted(` ${key.role}`)] : null);
  if (key) {
    watchVitals(session.signal);
    watchKey(key, session.signal);
    addEventListener('hashchange', () => followAddress(key), { signal: session.signal });
    followAddress(key);
  }
  writeAs(key);
}

/**
 * An operator may give the key another role at any time.
 * @param {Key} key
 * @param {AbortSignal} signal
 */
function watchKey(key, signal) {
  poll({
    signal,
    everyMs: 5000,
    load: (round) => get('/v1/key', {}, round),
    show: (latest) => JSON.stringify(latest) === JSON.stringify(key) || beginSession(latest),
    // Only a key that is no longer known is refused, and that signs the reader out.
    fail: () => {},
  });
}

function identify() {
  beginSession(null);
  show((signal) => {
    const view = placeholder();
    poll({
      signal,
      everyMs: 1000,
      // No form may open before the node's time is known.
      load: (round) => readCluster(round).then(() => get('/v1/key', {}, round)),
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

// Several requests may be refused at once, and only the first still finds the key.
addEventListener('unauthorized', () => document.querySelector('.sign-in') || signOut(hasKey()));
fixture('#sign-out').addEventListener('click', () => {
  if (!review('Settle this before you sign out.', () => signOut(false))) signOut(false);
});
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
