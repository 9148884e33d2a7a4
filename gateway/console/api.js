// Calls to the node, and the key that goes with them.

const ANSWER_WAIT_MS = 10000;
const KEY_ITEM = 'holdfast.key';
/** A search that finds little would otherwise read the whole history at each refresh. */
const REQUESTS_PER_PAGE_MAX = 32;

/** A refusal. Its status is 0 if no answer came. */
export class Problem extends Error {
  /** @param {number} status @param {string} code @param {string} detail @param {Shortage[]} short */
  constructor(status, code, detail, short = []) {
    super(detail);
    this.status = status;
    this.code = code;
    this.short = short;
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

/** @param {string} text It must have no control character, which no header can carry. */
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
  throw new Problem(status, answer?.code ?? 'unknown', answer?.detail ?? `HTTP ${status}`, answer?.short);
}

/**
 * @param {string} path
 * @param {Query} query Empty values are left out.
 * @param {AbortSignal} [signal]
 */
export function get(path, query = {}, signal = undefined) {
  const given = Object.entries(query).flatMap(([name, values]) =>
    [values].flat().filter((value) => value !== '').map((value) => [name, String(value)]));
  return call(given.length > 0 ? `${path}?${new URLSearchParams(given)}` : path, {}, signal);
}

/** @param {string} method @param {string} path @param {object} [body] */
export function send(method, path, body) {
  const headers = { 'Content-Type': 'application/json' };
  return call(path, body ? { method, headers, body: JSON.stringify(body) } : { method });
}

/**
 * Such as `/v1/sales/launch`.
 * @param {string} kind
 * @param {string} name
 */
export function pathOf(kind, name) {
  // A browser resolves these as steps in a path, however they are encoded.
  if (name === '.' || name === '..') throw new Problem(400, 'unreachable_name', name);
  return `/v1/${kind}/${encodeURIComponent(name)}`;
}

/**
 * Reads on until a page is full, since the node may answer short or empty ones before the end.
 * @param {string} path
 * @param {Query} query
 * @param {number} size
 * @param {AbortSignal} [signal]
 * @returns {Promise<Page<any>>}
 */
export async function getPage(path, query, size, signal) {
  /** @type {Page<any>} */
  const page = await get(path, { ...query, limit: size }, signal);
  for (let sent = 1; page.next !== null && page.items.length < size && sent < REQUESTS_PER_PAGE_MAX; sent++) {
    const part = await get(path, { ...query, after: page.next, limit: size - page.items.length }, signal);
    page.items.push(...part.items);
    page.next = part.next;
  }
  return page;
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
