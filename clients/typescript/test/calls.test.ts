import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { test } from "node:test";
import type { Result } from "../src/index.js";
import { collect, connect, startNode } from "./servers.js";

const mugs = (quantity: number) => [{ sku: "MUG", quantity }];

function valueOf<T>(result: Result<T>): T {
  if (!result.ok) assert.fail(result.detail);
  return result.value;
}

test("an order goes from cart to return", async (t) => {
  const { client } = await startNode(t);
  valueOf(await client.count({ sku: "MUG", on_hand: 10 }));

  assert.equal(valueOf(await client.putCart("SO-1", { revision: 1, lines: mugs(2) })).state, "cart");
  assert.equal(valueOf(await client.order("SO-1", { revision: 1 })).state, "ordered");
  valueOf(await client.extend("SO-1", { ttl_ms: 3_600_000 }));
  assert.equal(valueOf(await client.pay("SO-1")).state, "paid");
  valueOf(await client.edit("SO-1", { lines: mugs(4) }));
  valueOf(await client.cancel("SO-1", { refund: true, lines: mugs(1) }));
  assert.equal(valueOf(await client.ship("SO-1")).state, "shipped");
  assert.equal(valueOf(await client.unship("SO-1")).state, "paid");
  assert.equal(valueOf(await client.ship("SO-1")).state, "shipped");
  valueOf(await client.return("SO-1", { lines: mugs(1) }));

  assert.equal((await client.stock("MUG"))?.on_hand, 8);
  assert.equal((await collect(client.reservationEvents("SO-1"))).length, 10);
  assert.equal((await collect(client.movements({ sku: "MUG", limit: 2 }))).at(-1)?.cause, "return");
});

test("stock calls and definitions decide what is available", async (t) => {
  const { client } = await startNode(t);
  const sellable = async (sku: string, query = {}) => (await client.availability([sku], query))[0]?.sellable;
  valueOf(await client.adjust({ sku: "MUG", delta: 10 }));
  valueOf(await client.transfer({ sku: "MUG", from: "main", to: "van", quantity: 2 }));
  valueOf(await client.putWarehouse("van", { sells: false }));
  valueOf(await client.setPolicy({ sku: "MUG", quotas: { web: { units: 3 } } }));
  valueOf(await client.moveQuota({ sku: "MUG", from: "web", quantity: 1 }));
  valueOf(await client.setDelivery({ sku: "MUG", delivery: "PO-2", quantity: 20 }));
  valueOf(await client.putKit("PAIR", { components: mugs(2) }));

  assert.equal(await sellable("MUG"), 6);
  assert.equal(await sellable("MUG", { preorder: true }), 26);
  assert.equal(await sellable("PAIR", { channel: "web" }), 4);
  valueOf(await client.putSale("later", { sku: "MUG", opens_at: "2999-01-01T00:00:00Z" }));
  assert.equal(await sellable("MUG"), 0);
});

test("refusals are results, and mistakes are exceptions", async (t) => {
  const { client } = await startNode(t);
  await client.adjust({ sku: "MUG", delta: 1 });

  const tooMany = await client.reserve({ lines: mugs(2) });
  assert.ok(!tooMany.ok && tooMany.code === "sold_out");
  assert.deepEqual(tooMany.short, [{ sku: "MUG", requested: 2, sellable: 1 }]);
  const waiter = await client.reserve({ lines: mugs(2), wait_ms: 3_600_000 });
  assert.ok(!waiter.ok && waiter.code === "waiting");
  assert.equal(waiter.place, 1);

  await assert.rejects(client.reserve({ lines: mugs(1.5) }), { name: "RequestError", code: "invalid" });
  await assert.rejects(client.pay("nothing"), { code: "unknown_reservation", status: 404 });
  await assert.rejects(client.reserve({ lines: mugs(1), ttl_ms: NaN }), RangeError);
  assert.equal(await client.reservation("nothing"), undefined);
  assert.equal(await client.stock("nothing"), undefined);
});

test("names arrive as they are", async (t) => {
  const { client } = await startNode(t);
  for (const name of ["a/b?c#d", "50% + 1&x=", "杯 ☕", "..", "__proto__"]) {
    await client.adjust({ sku: name, delta: 1 });
    valueOf(await client.reserve({ id: name, lines: [{ sku: name, quantity: 1 }] }));
    assert.equal(valueOf(await client.pay(name)).id, name);
    assert.equal((await client.stock(name))?.paid, 1);
  }
});

test("any number of SKUs can be read, across pages", async (t) => {
  const { client } = await startNode(t);
  const skus = Array.from({ length: 1200 }, (_, index) => `A-LONG-NAME-FOR-A-SKU-${1000 + index}`);
  const counts = skus.map((sku) => ({ sku, on_hand: 1 }));
  valueOf(
    await client.call({ method: "POST", path: "/v1/stock/count-batches", body: { id: "all", counts } }),
  );
  const namesOf = (items: { sku: string }[]) => items.map(({ sku }) => sku);

  assert.deepEqual(namesOf(await collect(client.stocks())), skus);
  assert.deepEqual(namesOf(await collect(client.stocks({ sku: skus }))), skus);
  assert.deepEqual(namesOf(await collect(client.stocks({ sku: skus.slice(0, 1) }))), skus.slice(0, 1));
  assert.deepEqual(await collect(client.stocks({ sku: ["nothing"] })), []);
  assert.deepEqual(await collect(client.stocks({ sku: [] })), []);
  assert.deepEqual(namesOf(await client.availability([...skus, "nothing"])), skus);
});

test("a figure beyond 2^53 is exact", async (t) => {
  const { client } = await startNode(t);
  const receive = (warehouse: number) =>
    client.adjust({ sku: "SAND", warehouse: `pit-${warehouse}`, delta: 1e12 });
  for (let round = 0; round < 91; round++) {
    await Promise.all(Array.from({ length: 100 }, (_, index) => receive(index % 10)));
  }

  const stock = valueOf(await client.adjust({ sku: "SAND", delta: 1 }));
  assert.equal(stock.on_hand, 9_100_000_000_000_001n);
  assert.equal(stock.warehouses.find(({ warehouse }) => warehouse === "pit-0")?.on_hand, 910e12);
});

test("the key goes with each call", async (t) => {
  const sha256 = createHash("sha256").update("secret").digest("hex");
  const { node, client } = await startNode(
    t,
    `[[keys]]\nname = "shop"\nrole = "seller"\nsha256 = "${sha256}"`,
    "secret",
  );

  assert.equal((await client.read<{ name: string }>("/v1/key")).name, "shop");
  await assert.rejects(client.adjust({ sku: "MUG", delta: 1 }), { code: "forbidden" });
  await assert.rejects(connect(t, { urls: node.url }).stock("MUG"), { code: "unauthorized" });
});
