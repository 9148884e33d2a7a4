// What needs attention, in four short verdicts. They serve every page, and the count beside "Health".

import { get, getPage, nullOn } from './api.js';
import { element, fixture, patch } from './dom.js';
import { formatCount, formatDuration, formatTime } from './format.js';
import { readCluster } from './node-clock.js';
import { poll } from './polling.js';

/** The node searches the history for each shortfall's orders, so only a few are counted. */
const SHORTFALLS_COUNTED = 5;
const LAG_MS_TOLERATED = 10000;

/** @typedef {{tone: Tone, verdict: string, note: string}} Vital */

/** @type {Map<string, Vital | null>} */
const vitals = new Map();
/** @type {(() => void)[]} */
let refreshers = [];
const changes = new EventTarget();

/**
 * Null if no pass has finished yet.
 * @param {AbortSignal} signal
 * @returns {Promise<Reconciliation | null>}
 */
export const lastReconciliation = (signal) => nullOn(get('/v1/reconciliation', {}, signal), 404);

/** @param {Subscriber} subscriber */
export const isLagging = (subscriber) => subscriber.lag_ms > LAG_MS_TOLERATED;

/** @param {AbortSignal} signal @returns {Promise<Vital>} */
async function nodesVital(signal) {
  const { nodes, stopped, ready } = await readCluster(signal);
  const alive = `${nodes.filter((node) => node.alive).length} of ${nodes.length + stopped.length} alive`;
  // The nodes learn of each other through the database, so without it this count is old.
  if (!ready) return { tone: 'bad', verdict: 'This node cannot sell', note: `${alive} when it last heard` };
  if (nodes.some((node) => !node.alive)) return { tone: 'bad', verdict: alive, note: 'This node can sell' };
  if (stopped.length === 0) return { tone: 'good', verdict: alive, note: 'This node can sell' };
  return { tone: 'warn', verdict: alive, note: `${stopped.length} stopped. This node can sell` };
}

/** @param {AbortSignal} signal @returns {Promise<Vital>} */
async function shortfallsVital(signal) {
  /** @type {Page<Shortfall>} */
  const { items, next } = await getPage('/v1/stock/shortfalls', {}, SHORTFALLS_COUNTED, signal);
  if (items.length === 0) return { tone: 'good', verdict: 'None', note: 'Every hold is covered' };
  /** @param {boolean} isExact */
  const atLeast = (isExact) => (isExact ? '' : 'At least ');
  const isComplete = next === null && items.every((item) => item.complete);
  const atRisk = new Set(items.flatMap((item) => item.reservations)).size;
  return {
    tone: 'bad',
    verdict: atLeast(next === null) + formatCount(new Set(items.map((item) => item.sku)).size, 'SKU'),
    note: `${atLeast(isComplete)}${formatCount(atRisk, 'order')} at risk`,
  };
}

/** @param {AbortSignal} signal @returns {Promise<Vital>} */
async function reconciliationVital(signal) {
  const pass = await lastReconciliation(signal);
  if (!pass) return { tone: 'plain', verdict: 'Not run yet', note: 'No pass has finished' };
  const found = pass.differences.length;
  const note = `Last run ${formatTime(pass.finished_at)}`;
  if (found === 0 && !pass.stored) return { tone: 'warn', verdict: 'Not saved', note };
  if (found === 0) return { tone: 'good', verdict: 'No differences', note };
  const tone = pass.repaired < found ? 'bad' : 'warn';
  return { tone, verdict: formatCount(found, 'difference'), note };
}

/** @param {AbortSignal} signal @returns {Promise<Vital>} */
async function subscribersVital(signal) {
  /** @type {{items: Subscriber[]}} */
  const { items } = await get('/v1/subscribers', {}, signal);
  if (items.length === 0) return { tone: 'plain', verdict: 'None', note: 'No webhook or mirror' };
  const failing = items.filter((each) => each.failure !== null).length;
  const lagging = items.filter(isLagging).length;
  const note = `Longest lag ${formatDuration(Math.max(...items.map((each) => each.lag_ms)))}`;
  if (failing > 0) return { tone: 'bad', verdict: `${failing} of ${items.length} failing`, note };
  if (lagging > 0) return { tone: 'warn', verdict: `${lagging} of ${items.length} lagging`, note };
  return { tone: 'good', verdict: 'Keeping up', note };
}

const CHECKS = {
  Nodes: nodesVital, Shortfalls: shortfallsVital, Reconciliation: reconciliationVital,
  Subscribers: subscribersVital,
};

/** @param {string} title @param {Vital | null} vital */
function publish(title, vital) {
  vitals.set(title, vital);
  const alarms = [...vitals.values()].filter((each) => each?.tone === 'bad' || each?.tone === 'warn').length;
  const count = fixture('#alarm-count');
  count.hidden = alarms === 0;
  count.title = `${formatCount(alarms, 'thing')} to look at`;
  patch(count, String(alarms));
  changes.dispatchEvent(new Event('change'));
}

/**
 * Each check has a poll of its own, so that one which fails or hangs leaves the others true.
 * @param {AbortSignal} signal
 */
export function watchVitals(signal) {
  refreshers = Object.entries(CHECKS).map(([title, load]) => {
    publish(title, null);
    signal.addEventListener('abort', () => publish(title, null));
    return poll({
      signal,
      everyMs: 5000,
      isSearch: load === shortfallsVital,
      load,
      show: (vital) => publish(title, vital),
      stall: () => publish(title, { tone: 'warn', verdict: 'Unknown', note: 'It cannot be checked now' }),
      fail: () => publish(title, null),
    });
  });
}

export const refreshVitals = () => refreshers.forEach((refresh) => refresh());

/** @param {AbortSignal} signal */
export function vitalsStrip(signal) {
  const strip = element('section', { class: 'vitals', 'aria-label': 'At a glance' });
  const show = () => patch(strip, [...vitals].map(([title, vital]) => vital &&
    element('a', { class: `card vital ${vital.tone}`, href: '#/health', 'data-key': title },
      element('span', {}, title), element('strong', {}, vital.verdict), element('small', {}, vital.note))));
  changes.addEventListener('change', show, { signal });
  show();
  return strip;
}
