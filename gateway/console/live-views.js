// Parts of a page that keep themselves fresh.

import { getPage } from './api.js';
import { patch } from './dom.js';
import { Pager } from './pager.js';
import { poll } from './polling.js';
import { emptyState, placeholder, problemState } from './widgets.js';

/**
 * @template Answer
 * @param {{signal: AbortSignal, everyMs: number, load: (signal: AbortSignal) => Promise<Answer>,
 *   render: (answer: Answer) => Content}} source
 */
export function liveView({ signal, everyMs, load, render }) {
  const view = placeholder();
  const refresh = poll({
    signal,
    everyMs,
    load,
    show: (answer) => patch(view, render(answer)),
    fail: (problem) => patch(view, problemState(problem)),
  });
  return { view, refresh };
}

/**
 * One page of a list that the node searches and pages, however long it is.
 * @param {{signal: AbortSignal, path: string, query?: () => Query, render: (items: any[]) => Content,
 *   empty: () => Content, size?: number, everyMs?: number, labels?: string[]}} list
 */
export function liveList({ signal, path, query, render, empty, size = 25, everyMs = 3000, labels }) {
  const view = placeholder();
  /** @type {Pager} */
  const pager = new Pager(path, () => refresh(), labels);
  const unfinished = () =>
    emptyState('Nothing found so far', `Press ${pager.forward.textContent} to search further.`);

  /** @type {() => void} */
  const refresh = poll({
    signal,
    everyMs,
    isSearch: true,
    load: (round) => getPage(path, { ...query?.(), after: pager.cursor ?? '' }, size, round),
    show: (page) => {
      if (pager.retreatsFrom(page)) {
        refresh();
        return;
      }
      if (page.items.length > 0) patch(view, render(page.items));
      else patch(view, page.next === null ? empty() : unfinished());
      pager.show(page.next);
    },
    fail: (problem) => {
      patch(view, problemState(problem));
      pager.show(null);
    },
  });

  /** For when the query has changed. */
  function restart() {
    pager.restart();
    refresh();
  }
  return { content: [view, pager.element], restart };
}
