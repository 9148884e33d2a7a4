// What needs attention, in four short verdicts. One poll serves every page and the count beside "Health".

import { get, getPage, nullOn } from './api.js';
import { element, fixture, patch } from './dom.js';
import { formatCount, formatDuration, formatTime } from './format.js';
import { poll } from './polling.js';

/** The node searches the history for each shortfall's orders, so only a few are counted. */
const SHORTFALLS_COUNTED = 5;
const LAG_MS_TOLERATED = 10000;

/** @typedef {{title: string, tone: Tone, verdict: string, note: string}} Vital */

/** @type {Vital[]} */
let vitals = [];
let refresh = () => {};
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
  /** @type {[{nodes: Member[]}, object | null]} */
  const [{ nodes }, ready] =
    await Promise.all([get('/v1/cluster', {}, signal), nullOn(get('/readyz', {}, signal), 503)]);
  const alive = nodes.filter((node) => node.alive).length;
  return {
    title: 'Nodes',
    tone: ready && alive === nodes.length ? 'good' : 'bad',
    verdict: `${alive} of ${nodes.length} alive`,
    note: ready ? 'This node can sell' : 'This node cannot sell',
  };
}

/** @param {AbortSignal} signal @returns {Promise<Vital>} */
async function shortfallsVital(signal) {
  /** @type {Page<Shortfall>} */
  const { items, next } = await getPage('/v1/stock/shortfalls', {}, SHORTFALLS_COUNTED, signal);
  const title = 'Shortfalls';
  if (items.length === 0) return { title, tone: 'good', verdict: 'None', note: 'Every hold is covered' };
  /** @param {boolean} isExact */
  const atLeast = (isExact) => (isExact ? '' : 'At least ');
  const isComplete = next === null && items.every((item) => item.complete);
  const atRisk = new Set(items.flatMap((item) => item.reservations)).size;
  return {
    title,
    tone: 'bad',
    verdict: atLeast(next === null) + formatCount(new Set(items.map((item) => item.sku)).size, 'SKU'),
    note: `${atLeast(isComplete)}${formatCount(atRisk, 'order')} at risk`,
  };
}

/** @param {AbortSignal} signal @returns {Promise<Vital>} */
async function reconciliationVital(signal) {
  const pass = await lastReconciliation(signal);
  const title = 'Reconciliation';
  if (!pass) return { title, tone: 'plain', verdict: 'Not run yet', note: 'No pass has finished' };
  const found = pass.differences.length;
  const note = `Last run ${formatTime(pass.finished_at)}`;
  if (found === 0) return { title, tone: 'good', verdict: 'No differences', note };
  const tone = pass.repaired < found ? 'bad' : 'warn';
  return { title, tone, verdict: formatCount(found, 'difference'), note };
}

/** @param {AbortSignal} signal @returns {Promise<Vital>} */
async function subscribersVital(signal) {
  /** @type {{items: Subscriber[]}} */
  const { items } = await get('/v1/subscribers', {}, signal);
  const title = 'Subscribers';
  if (items.length === 0) return { title, tone: 'plain', verdict: 'None', note: 'No webhook or mirror' };
  const failing = items.filter((each) => each.failure !== null).length;
  const lagging = items.filter(isLagging).length;
  const note = `Longest lag ${formatDuration(Math.max(...items.map((each) => each.lag_ms)))}`;
  if (failing > 0) return { title, tone: 'bad', verdict: `${failing} of ${items.length} failing`, note };
  if (lagging > 0) return { title, tone: 'warn', verdict: `${lagging} of ${items.length} lagging`, note };
  return { title, tone: 'good', verdict: 'Keeping up', note };
}

/** @param {Vital[]} fresh */
function publish(fresh) {
  vitals = fresh;
  const alarms = vitals.filter(({ tone }) => tone === 'bad' || tone === 'warn').length;
  const count = fixture('#alarm-count');
  count.hidden = alarms === 0;
  count.title = `${formatCount(alarms, 'thing')} to look at`;
  patch(count, String(alarms));
  changes.dispatchEvent(new Event('change'));
}

/** @param {AbortSignal} signal */
export function watchVitals(signal) {
  const checks = [nodesVital, shortfallsVital, reconciliationVital, subscribersVital];
  signal.addEventListener('abort', () => publish([]));
  refresh = poll({
    signal,
    everyMs: 5000,
    load: (round) => Promise.all(checks.map((check) => nullOn(check(round), 403, 404))),
    show: (results) => publish(results.flatMap((vital) => vital ?? [])),
    fail: () => publish([]),
  });
}

export const refreshVitals = () => refresh();

/** @param {AbortSignal} signal */
export function vitalsStrip(signal) {
  const strip = element('section', { class: 'vitals', 'aria-label': 'At a glance' });
  const show = () => patch(strip, vitals.map(({ title, tone, verdict, note }) =>
    element('a', { class: `card vital ${tone}`, href: '#/health', 'data-key': title },
      element('span', {}, title), element('strong', {}, verdict), element('small', {}, note))));
  changes.addEventListener('change', show, { signal });
  show();
  return strip;
}
