import { setTimeout as sleep } from "node:timers/promises";
import { Agent } from "undici";
import { NoAnswerError, RequestError } from "./errors.js";
import { formatJson, parseJson } from "./json.js";
import { type Answer, problemOf } from "./results.js";

export interface ClientOptions {
  /** One or more nodes of one ledger. A URL may have a path, as behind a proxy. */
  urls: string | readonly string[];
  key?: string;
  /** The CAs to trust, in PEM, in place of the system's. */
  ca?: string | Buffer;
  /** For a call with all its tries. By default 30 s. */
  deadlineMs?: number;
  /** For one try, after which the next node is asked. By default 5 s. */
  tryMs?: number;
  /** Hears of each failed try, also those of feeds, which never give up. */
  onFailedTry?: (url: string, reason: unknown) => void;
}

export interface CallOptions {
  signal?: AbortSignal;
  deadlineMs?: number;
  /** With `false`, each node is asked once at most. */
  retry?: boolean;
}

export type Query = Record<string, string | number | boolean | readonly string[] | undefined>;

export interface Request {
  method: "GET" | "POST" | "PUT" | "DELETE";
  /** Already percent-encoded. */
  path: string;
  query?: Query;
  body?: object;
}

interface Failure {
  reason: unknown;
  mayHaveApplied: boolean;
  retryAfterMs?: number;
  /** A rate limit is not to be dodged on another node. */
  bindsAllNodes?: boolean;
}

const PAUSE_FIRST_MS = 50;
const PAUSE_MAX_MS = 1000;
// A proxy answers 502 or 504 when it lost the connection to the node.
const RETRIED_STATUSES = new Set([429, 502, 503, 504]);
const NEVER_SENT = new Set(["ECONNREFUSED", "ENOTFOUND", "EAI_AGAIN", "UND_ERR_CONNECT_TIMEOUT"]);

function formatQuery(query: Query = {}): string {
  const pairs = new URLSearchParams();
  for (const [name, values] of Object.entries(query)) {
    for (const value of [values ?? []].flat()) pairs.append(name, String(value));
  }
  const text = pairs.toString();
  return text && `?${text}`;
}

function parseRetryAfterMs(header: unknown): number | undefined {
  if (typeof header !== "string") return undefined;
  const ms = /^\d+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now();
  return ms > 0 ? ms : undefined;
}

/** Sends a request until one of the nodes gives a definite answer. */
export class Transport {
  readonly #options: ClientOptions;
  readonly #agent: Agent;
  #closed = false;
  /** One that fails goes to the end. */
  #nodes: URL[];

  constructor(options: ClientOptions) {
    this.#options = options;
    this.#nodes = [options.urls].flat().map((url) => new URL(url));
    if (this.#nodes.length === 0 || this.#nodes.some((url) => !["http:", "https:"].includes(url.protocol))) {
      throw new TypeError("urls must name at least one node, each with http:// or https://");
    }
    if (options.key !== undefined && !/^[!-~]+$/.test(options.key)) {
      throw new TypeError("key is empty, or has a space or a line break in it");
    }
    this.#agent = new Agent({ connect: { ca: options.ca } });
  }

  async send(request: Request, options: CallOptions = {}): Promise<Answer> {
    const body = request.body && formatJson(request.body);
    const waitMs = Number(request.query?.wait_ms ?? 0);
    const deadline = performance.now() + (options.deadlineMs ?? this.#options.deadlineMs ?? 30_000) + waitMs;
    const nodes = this.#nodes.map((url) => ({ url, readyAt: 0, pauseMs: PAUSE_FIRST_MS }));
    let reason: unknown = "the deadline had passed";
    let mayHaveApplied = false;

    for (;;) {
      const node = nodes.reduce((first, other) => (other.readyAt < first.readyAt ? other : first));
      if (node.readyAt >= deadline || (options.retry === false && node.readyAt > 0)) break;
      // A timer may fire a little early.
      while (performance.now() < node.readyAt && !options.signal?.aborted) {
        await sleep(node.readyAt - performance.now(), null, { signal: options.signal }).catch(() => null);
      }
      if (options.signal?.aborted) throw new NoAnswerError(options.signal.reason, mayHaveApplied);
      if (this.#closed) throw new NoAnswerError("the client is closed", mayHaveApplied);
      const limitMs = Math.min((this.#options.tryMs ?? 5000) + waitMs, deadline - performance.now());
      if (limitMs <= 0) break;

      const outcome = await this.#try(node.url, request, body, limitMs, options.signal);
      if ("status" in outcome) return outcome;
      reason = outcome.reason;
      mayHaveApplied ||= outcome.mayHaveApplied;
      if (options.signal?.aborted) continue;

      this.#options.onFailedTry?.(node.url.href, reason);
      this.#nodes = [...this.#nodes.filter((url) => url !== node.url), node.url];
      const readyAt =
        performance.now() + (outcome.retryAfterMs ?? 0) + node.pauseMs * (0.5 + Math.random() / 2);
      for (const paused of outcome.bindsAllNodes ? nodes : [node])
        paused.readyAt = Math.max(paused.readyAt, readyAt);
      node.pauseMs = Math.min(node.pauseMs * 2, PAUSE_MAX_MS);
    }
    throw new NoAnswerError(reason, mayHaveApplied);
  }

  async close(): Promise<void> {
    this.#closed = true;
    await this.#agent.destroy();
  }

  async #try(
    node: URL,
    request: Request,
    body: string | undefined,
    limitMs: number,
    signal?: AbortSignal,
  ): Promise<Answer | Failure> {
    const stop = new AbortController();
    const abort = () => stop.abort(signal?.reason);
    const timer = setTimeout(() => stop.abort(new Error(`${node.host} took too long`)), limitMs);
    signal?.addEventListener("abort", abort);
    try {
      // Not `fetch`, which would take the names "." and ".." out of the path.
      const sent = this.#agent.request({
        origin: node.origin,
        path: node.pathname.replace(/\/$/, "") + request.path + formatQuery(request.query),
        method: request.method,
        headers: {
          "content-type": body === undefined ? undefined : "application/json",
          authorization: this.#options.key && `Bearer ${this.#options.key}`,
        },
        body,
        signal: stop.signal,
      });
      // undici does not heed the signal while it is still connecting.
      const stopped = new Promise<never>((_, reject) => {
        stop.signal.addEventListener("abort", () => reject(stop.signal.reason as Error));
      });
      const { statusCode: status, headers, body: stream } = await Promise.race([sent, stopped]);
      const text = await stream.text();
      const answer = {
        status,
        body: headers["content-type"]?.includes("json") ? parseJson(text) : undefined,
      };
      if (!RETRIED_STATUSES.has(status)) return answer;
      const problem = problemOf(answer);
      return {
        reason: new RequestError(status, problem),
        mayHaveApplied: status !== 429 && problem?.code !== "busy",
        retryAfterMs: parseRetryAfterMs(headers["retry-after"]),
        bindsAllNodes: status === 429,
      };
    } catch (reason) {
      const code = reason instanceof Error && "code" in reason ? String(reason.code) : "";
      return { reason, mayHaveApplied: !NEVER_SENT.has(code) };
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener("abort", abort);
    }
  }
}
