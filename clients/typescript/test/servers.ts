import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import type { TestContext } from "node:test";
import { type ClientOptions, Holdfast } from "../src/index.js";
import { ScratchNode } from "../src/testing.js";

export interface Received {
  request: IncomingMessage;
  body: string;
  atMs: number;
}

/** A server of the test's own, which keeps what it was sent. */
export async function serve(
  t: TestContext,
  answer: (response: ServerResponse, last: Received, count: number) => unknown,
) {
  const received: Received[] = [];
  const server = createServer((request, response) => {
    void text(request).then((body) => {
      const last = { request, body, atMs: performance.now() };
      return answer(response, last, received.push(last));
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, received };
}

export function reply(response: ServerResponse, status: number, body: object, headers = {}): void {
  response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(body));
}

export function connect(t: TestContext, options: ClientOptions): Holdfast {
  const client = new Holdfast(options);
  t.after(() => client.close());
  return client;
}

export async function startNode(t: TestContext, settings?: string, key?: string) {
  const node = await ScratchNode.start(settings);
  t.after(() => node.close());
  return { node, client: connect(t, { urls: node.url, key, deadlineMs: 60_000 }) };
}

export async function collect<T>(items: AsyncIterable<T>): Promise<T[]> {
  const all = [];
  for await (const item of items) all.push(item);
  return all;
}
