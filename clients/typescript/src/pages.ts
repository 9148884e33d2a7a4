import { NoAnswerError } from "./errors.js";

const FEED_WAIT_MS = 25_000;

/** The items of every page. A page may be empty before the last. */
export async function* itemsOf<T>(
  read: (after: string | undefined) => Promise<{ items: T[]; next: string | null }>,
  after?: string,
): AsyncGenerator<T, void> {
  for (;;) {
    const { items, next } = await read(after);
    yield* items;
    if (next === null) return;
    after = next;
  }
}

/** Each page that moves a feed's cursor on, until `signal` aborts. */
export async function* follow<Page extends { items: unknown[]; next: string }>(
  read: (position: { after: string | undefined; wait_ms: number | undefined }) => Promise<Page>,
  after?: string,
  signal?: AbortSignal,
): AsyncGenerator<Page, void> {
  while (!signal?.aborted) {
    let page: Page;
    try {
      // A long poll from "now" that had to be sent again would skip what happened in between.
      page = await read({ after, wait_ms: after === "now" ? undefined : FEED_WAIT_MS });
    } catch (error) {
      if (error instanceof NoAnswerError && signal?.aborted) return;
      throw error;
    }
    if (page.next !== after || page.items.length > 0) yield page;
    after = page.next;
  }
}
