import assert from "node:assert/strict";
import { test } from "node:test";
import { Holdfast, NoAnswerError, RequestError } from "../src/index.js";
import { connect, type Received, reply, serve, startNode } from "./servers.js";

const lines = [{ sku: "MUG", quantity: 2 }];

function relay(url: string, { request, body }: Received) {
  const headers = { "content-type": "application/json" };
  return fetch(url + String(request.url), { method: request.method, headers, body });
}

async function noAnswer(call: Promise<unknown>): Promise<NoAnswerError> {
  const error = await call.catch((reason: unknown) => reason);
  assert.ok(error instanceof NoAnswerError);
  return error;
}

test("a call whose answer is lost goes to the next node, and takes effect once", async (t) => {
  const { node, client } = await startNode(t);
  const lossy = await serve(t, (response, last) => relay(node.url, last).then(() => response.destroy()));
  const both = connect(t, { urls: [lossy.url, node.url], tryMs: 60_000 });

  assert.ok((await both.adjust({ sku: "MUG", delta: 5 })).ok);
  assert.equal((await client.stock("MUG"))?.on_hand, 5);
  await both.stock("MUG");
  assert.equal(lossy.received.length, 1, "the node that failed is no longer asked first");
});

test("a node that never answers is passed over", async (t) => {
  const { node } = await startNode(t);
  const silent = await serve(t, () => null);
  const failed: string[] = [];
  const client = connect(t, {
    urls: [silent.url, node.url],
    tryMs: 500,
    onFailedTry: (url) => failed.push(url),
  });

  assert.ok((await client.adjust({ sku: "MUG", delta: 5 })).ok);
  assert.equal(failed[0], `${silent.url}/`);
});

test("a call outlasts a restart", async (t) => {
  const { node, client } = await startNode(t);
  await client.adjust({ sku: "MUG", delta: 5 });
  await node.kill();

  const [result] = await Promise.all([client.reserve({ lines }), node.restart()]);
  assert.ok(result.ok);
  assert.equal((await client.stock("MUG"))?.ordered, 2);
});

for (const [status, code] of [
  [429, "rate_limited"],
  [503, "busy"],
  [503, "unknown_outcome"],
] as const) {
  test(`after ${code} the same request is sent again, no sooner than Retry-After`, async (t) => {
    const server = await serve(t, (response, _, count) => {
      reply(response, count === 1 ? status : 201, count === 1 ? { code } : {}, { "retry-after": "1" });
    });
    // A rate limit binds the other nodes too.
    const urls = status === 429 ? [server.url, server.url] : server.url;

    assert.ok((await connect(t, { urls }).reserve({ lines })).ok);
    const [first, second] = server.received;
    assert.ok(first && second);
    assert.equal(second.body, first.body);
    assert.ok(second.atMs - first.atMs >= 1000);
  });
}

test("it gives up when Retry-After is past the deadline, and leaves an unused id alone", async (t) => {
  const server = await serve(t, (response) =>
    reply(response, 503, { code: "busy" }, { "retry-after": "3600" }),
  );

  const error = await noAnswer(connect(t, { urls: server.url }).reserve({ lines }));
  assert.equal(error.mayHaveApplied, false);
  assert.equal(error.cancelled, undefined);
  assert.equal(server.received.length, 1);
});

test("without retries, each node is asked once", async (t) => {
  const server = await serve(t, (response) => reply(response, 503, { code: "busy" }));
  const client = connect(t, { urls: [`${server.url}/a/`, `${server.url}/b`] });

  await noAnswer(client.read("/readyz", {}, { retry: false }));
  assert.deepEqual(
    server.received.map(({ request }) => request.url),
    ["/a/readyz", "/b/readyz"],
  );
});

for (const state of ["ordered", "paid"] as const) {
  test(`a caller who aborts has the ${state} reservation cancelled`, async (t) => {
    const { node, client } = await startNode(t);
    await client.adjust({ sku: "MUG", delta: 5 });
    const caller = new AbortController();
    const slow = await serve(t, async (response, last, count) => {
      const answer = await relay(node.url, last);
      if (count === 1) caller.abort();
      else reply(response, answer.status, (await answer.json()) as object);
    });

    const impatient = connect(t, { urls: slow.url, tryMs: 60_000 });
    const error = await noAnswer(impatient.reserve({ id: "SO-1", state, lines }, { signal: caller.signal }));
    assert.equal(await error.cancelled, true);
    assert.equal((await client.reservation("SO-1"))?.state, "cancelled");
    assert.equal((await client.stock("MUG"))?.available, 5);
  });
}

test("at the deadline a reservation is cancelled, unless it was sold elsewhere", async (t) => {
  const { node, client } = await startNode(t);
  await client.adjust({ sku: "MUG", delta: 5 });
  node.freeze();
  const soon = { deadlineMs: 300 };
  const ours = await noAnswer(client.reserve({ id: "SO-1", lines }, soon));
  const sale = { id: "M-1", state: "paid", already_sold: true, lines } as const;
  const theirs = await noAnswer(client.reserve(sale, soon));
  node.thaw();

  assert.equal(await ours.cancelled, true);
  assert.equal(theirs.cancelled, undefined);
  assert.ok((await client.reserve(sale)).ok);
  assert.equal((await client.stock("MUG"))?.available, 3);
});

test("an answer that is not Holdfast's is an error", async (t) => {
  const server = await serve(t, (response) => response.writeHead(404).end("<h1>Not found</h1>"));
  await assert.rejects(connect(t, { urls: server.url }).reservation("SO-1"), RequestError);
});

test("wrong options are refused at once", () => {
  assert.throws(() => new Holdfast({ urls: [] }), TypeError);
  assert.throws(() => new Holdfast({ urls: "localhost:7480" }), TypeError);
  assert.throws(() => new Holdfast({ urls: "http://127.0.0.1:7480", key: "secret\n" }), TypeError);
});
