import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { EventEmitter, once } from "node:events";
import { test } from "node:test";
import { verifyWebhook, WebhookVerificationError } from "../src/index.js";
import { type Received, serve, startNode } from "./servers.js";

test("events go on across a restart, resume after an id, and end on abort", async (t) => {
  const { node, client } = await startNode(t);
  const stop = new AbortController();
  const events = client.events({}, { signal: stop.signal });
  await client.adjust({ sku: "MUG", delta: 1 });
  const first = (await events.next()).value;
  assert.equal(first?.type, "holdfast.stock.adjusted");

  const second = events.next();
  await node.restart();
  await client.adjust({ sku: "CAP", delta: 1 });
  assert.equal((await second).value?.subject, "CAP");
  assert.equal((await client.events({ after: first.id }).next()).value?.subject, "CAP");

  const third = events.next();
  stop.abort();
  assert.equal((await third).done, true);
});

test("events from now leave out the past", async (t) => {
  const { client } = await startNode(t);
  await client.adjust({ sku: "MUG", delta: 1 });
  const pages = client.eventPages({ after: "now" });
  assert.deepEqual((await pages.next()).value?.items, []);

  await client.adjust({ sku: "CAP", delta: 1 });
  assert.equal((await pages.next()).value?.items[0]?.subject, "CAP");
});

test("a copy of the availability feed ends with the true figures", async (t) => {
  const { client } = await startNode(t);
  for (const sku of ["CAP", "MUG", "PEN"]) await client.adjust({ sku, delta: 5 });

  const copy = new Map<string, number | bigint>();
  let sale;
  for await (const page of client.availabilityChanges({ limit: 2 })) {
    for (const { sku, sellable } of page.items) copy.set(sku, sellable);
    if (copy.size === 3) sale ??= await client.reserve({ lines: [{ sku: "MUG", quantity: 2 }] });
    if (copy.get("MUG") === 3) break;
  }
  assert.deepEqual(Object.fromEntries(copy), { CAP: 5, MUG: 3, PEN: 5 });
});

test("a node's webhook verifies, unless it was altered or the secret differs", async (t) => {
  const newSecret = () => `whsec_${randomBytes(32).toString("base64")}`;
  const secret = newSecret();
  const arrivals = new EventEmitter();
  const receiver = await serve(t, (response, last) => arrivals.emit("webhook", last) && response.end());
  const { client } = await startNode(t, `[[webhooks]]\nurl = "${receiver.url}"\nsecret = "${secret}"`);

  const arrival = once(arrivals, "webhook");
  await client.adjust({ sku: "MUG", delta: 7 });
  const [{ request, body }] = (await arrival) as [Received];

  const event = verifyWebhook(secret, Buffer.from(body), request.headers);
  assert.ok(event.type === "holdfast.stock.adjusted");
  assert.equal(event.data.delta, 7);
  assert.deepEqual(
    verifyWebhook(secret, body, new Headers(request.headers as Record<string, string>)),
    event,
  );
  assert.throws(
    () => verifyWebhook(secret, body.replace("MUG", "CAP"), request.headers),
    WebhookVerificationError,
  );
  assert.throws(() => verifyWebhook(newSecret(), body, request.headers), WebhookVerificationError);
  assert.throws(() => verifyWebhook(secret, body, {}), WebhookVerificationError);
});
