// Calls to the node, and the key that goes with them.

const ANSWER_WAIT_MS = 10000;
const KEY_ITEM = 'holdfast.key';

/** A refusal. Its status is 0 if no answer came. */
export class Problem extends Error {
  /** @param {number} status @param {string} code @param {string} detail */
  constructor(status, code, detail) {
    super(detail);
    this.status = status;
    this.code = code;
  }

  /** Whether the same request may succeed later. A write that fails so may have been applied. */
  get isPassing() {
    return this.status === 0 || this.status === 429 || this.status >= 500;
  }
}

/**
 * For `catch`: anything but a refusal is a bug, and is thrown on.
 * @param {unknown} error
 */
export function asProblem(error) {
  if (error instanceof Problem) return error;
  throw error;
}

export const hasKey = () => sessionStorage.getItem(KEY_ITEM) !== null;
export const forgetKey = () => sessionStorage.removeItem(KEY_ITEM);

/** @param {string} text */
export function rememberKey(text) {
  // A header carries bytes, and the node hashes the key as UTF-8.
  sessionStorage.setItem(KEY_ITEM, String.fromCharCode(...new TextEncoder().encode(text)));
}

/**
 * Quotes long integers first, since a SKU's sums can pass 2^53.
 * @param {string} text
 */
function parseExactly(text) {
  const tokens = /"(?:[^"\\]|\\.)*"|[-\d][\d.eE+-]*/g;
  return JSON.parse(text.replace(tokens, (token) => (/^\d{16,}$/.test(token) ? `"${token}"` : token)));
}

/** @param {string} url @param {RequestInit} request @param {AbortSignal} [signal] */
async function exchange(url, request, signal) {
  const attempt = new AbortController();
  const giveUp = () => attempt.abort();
  const timer = setTimeout(giveUp, ANSWER_WAIT_MS);
  signal?.addEventListener('abort', giveUp);
  try {
    // Relative to the page, which a proxy may serve under a prefix.
    const response = await fetch(`.${url}`, { ...request, cache: 'no-store', signal: attempt.signal });
    return { status: response.status, text: await response.text() };
  } catch {
    throw new Problem(0, 'no_answer', 'the node does not answer');
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener('abort', giveUp);
  }
}

/** @param {string} url @param {RequestInit} request @param {AbortSignal} [signal] @returns {Promise<any>} */
async function call(url, request, signal) {
  const headers = new Headers(request.headers);
  if (hasKey()) headers.set('Authorization', `Bearer ${sessionStorage.getItem(KEY_ITEM)}`);
  const { status, text } = await exchange(url, { ...request, headers }, signal);
  let answer;
  try {
    answer = parseExactly(text);
  } catch {
    // Such as a proxy's error page, which says nothing of what the node did.
    throw new Problem(0, 'no_answer', `the answer (HTTP ${status}) is not the node's`);
  }
  if (status < 300) return answer;
  if (status === 401) dispatchEvent(new Event('unauthorized'));
  throw new Problem(status, answer?.code ?? 'unknown', answer?.detail ?? `HTTP ${status}`);
}

/**
 * @param {string} path
 * @param {Record<string, string | number>} query Empty values are left out.
 * @param {AbortSignal} signal
 */
export function get(path, query, signal) {
  const given = Object.entries(query).filter(([, value]) => value !== '');
  const encoded = new URLSearchParams(given.map(([name, value]) => [name, String(value)]));
  return call(given.length > 0 ? `${path}?${encoded}` : path, {}, signal);
}

/** @param {string} path @param {object} body */
export function post(path, body) {
  const headers = { 'Content-Type': 'application/json' };
  return call(path, { method: 'POST', headers, body: JSON.stringify(body) });
}

/**
 * Reads on until a page is full, since the node may answer short or empty ones before the end.
 * @param {string} path
 * @param {Record<string, string>} query
 * @param {number} size
 * @param {AbortSignal} signal
 * @param {string} cursor The parameter that takes `next`.
 * @returns {Promise<Page<any>>}
 */
export async function getPage(path, query, size, signal, cursor = 'after') {
  const items = [];
  /** @type {string | null} */
  let next = query[cursor] ?? '';
  do {
    /** @type {Page<any>} */
    const part = await get(path, { ...query, [cursor]: next, limit: size - items.length }, signal);
    items.push(...part.items);
    next = part.next;
  } while (next !== null && items.length < size);
  return { items, next };
}

/**
 * Resolves to null where the node refuses with one of `statuses`.
 * @template Answer
 * @param {Promise<Answer>} request
 * @param {number[]} statuses
 */
export function nullOn(request, ...statuses) {
  return request.catch((error) => {
    if (statuses.includes(asProblem(error).status)) return null;
    throw error;
  });
}
