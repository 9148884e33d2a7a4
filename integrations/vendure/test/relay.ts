import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";

/** Stands between a shop and its node, to see and to lose calls. */
export class Relay {
  /** Each as "METHOD PATH". */
  calls: string[] = [];
  /** The calls that it matches are kept back, and the shop is told to give up on them. */
  withholds: RegExp | undefined;
  readonly withheld: (() => Promise<Response>)[] = [];
  readonly #server = createServer((request, response) => void this.#pass(request, response));

  private constructor(private readonly target: string) {}

  static async start(target: string): Promise<Relay> {
    const relay = new Relay(target);
    await once(relay.#server.listen(0, "127.0.0.1"), "listening");
    return relay;
  }

  get url(): string {
    return `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}`;
  }

  async close(): Promise<void> {
    this.#server.close().closeAllConnections();
    await once(this.#server, "close");
  }

  async #pass(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { method = "", url = "" } = request;
    try {
      const body = (await text(request)) || undefined;
      const send = () =>
        fetch(this.target + url, { method, body, headers: { "content-type": "application/json" } });
      this.calls.push(`${method} ${url}`);
      if (this.withholds?.test(`${method} ${url}`)) {
        this.withheld.push(send);
        response.writeHead(504, { "retry-after": "3600" }).end();
        return;
      }
      const answer = await send();
      const answerBody = await answer.text();
      response.writeHead(answer.status, { "content-type": "application/json" }).end(answerBody);
    } catch {
      // The node is down. A long pause ends a call at once, where its deadline would take a minute.
      response.writeHead(502, url.includes("wait_ms") ? {} : { "retry-after": "3600" }).end();
    }
  }
}
