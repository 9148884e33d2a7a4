// Keeps views fresh, and says so when it cannot.

import { asProblem } from './api.js';
import { fixture } from './dom.js';
import { formatTime } from './format.js';
import { explain } from './refusals.js';

/** A slow query rests this many times as long as it ran, so that watching never burdens a node. */
const REST_FACTOR = 4;
/** A search may read every SKU or much of the history, and nobody follows it by the second. */
const SEARCH_REST_FACTOR = 30;
const REST_INTERVALS_MAX = 10;

/**
 * The polls that are failing, oldest failure first.
 * @type {Map<object, {cause: string, since: number}>}
 */
const outages = new Map();

function showOutage() {
  const [first] = outages.values();
  const banner = fixture('#outage');
  const text = first ? `${first.cause} Nothing new since ${formatTime(first.since)}; trying again.` : '';
  if (banner.textContent !== text) banner.textContent = text;
  banner.hidden = !first;
}

/**
 * Loads and shows, again and again, until `signal` is aborted. It rests while the tab is hidden, and starts
 * afresh after a write. After a failure that may pass, what was shown stays, unless `stall` changes it.
 * Any other goes to `fail`.
 * @template Answer
 * @param {{signal: AbortSignal, everyMs: number, load: (signal: AbortSignal) => Promise<Answer>,
 *   show: (answer: Answer) => void, fail: (problem: Problem) => void,
 *   stall?: (problem: Problem) => void, isSearch?: boolean}} view
 * @returns {() => void} Starts afresh at once, dropping any answer that is on its way.
 */
export function poll(view) {
  let round = new AbortController();
  let timer = 0;
  let answeredAt = Date.now();
  let hasJustFailed = false;

  function stop() {
    round.abort();
    clearTimeout(timer);
  }

  async function refresh() {
    stop();
    if (view.signal.aborted) return;
    round = new AbortController();
    const { signal } = round;
    const startedAt = performance.now();
    const outcome = await view.load(signal).then((answer) => ({ answer }), asProblem);
    if (signal.aborted) return;

    if (!('answer' in outcome) && outcome.isPassing) {
      // A lone `busy` is normal at the height of a sale, and would make the banner flicker.
      if (hasJustFailed || outcome.status === 0) {
        outages.set(view, { cause: explain(outcome), since: answeredAt });
        view.stall?.(outcome);
      }
      hasJustFailed = true;
      timer = setTimeout(refreshIfSeen, view.everyMs);
    } else {
      outages.delete(view);
      hasJustFailed = false;
      answeredAt = Date.now();
      const tookMs = performance.now() - startedAt;
      const factor = view.isSearch ? SEARCH_REST_FACTOR : REST_FACTOR;
      const restMs = Math.min(factor * tookMs, REST_INTERVALS_MAX * view.everyMs);
      const isHopeless = !('answer' in outcome) && outcome.status !== 404;
      if (!isHopeless) timer = setTimeout(refreshIfSeen, Math.max(view.everyMs, restMs));
      if ('answer' in outcome) view.show(outcome.answer);
      else view.fail(outcome);
    }
    showOutage();
  }

  function refreshIfSeen() {
    if (!document.hidden) refresh();
  }

  document.addEventListener('visibilitychange', refreshIfSeen, { signal: view.signal });
  addEventListener('written', refresh, { signal: view.signal });
  view.signal.addEventListener('abort', () => {
    stop();
    outages.delete(view);
    showOutage();
  });
  refresh();
  return refresh;
}
