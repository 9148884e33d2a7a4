import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { accepted } from "../sandbox/session.js";
import { Cluster } from "./cluster.js";
import { lineOf, World } from "./world.js";

// As a shop goes live: with a key, over TLS, and on several nodes.
const cluster = await Cluster.start();
const world = await World.start(null, cluster.access);
after(() => cluster.close());
const { admin, holdfast, shop } = world;

async function load(config = "../sandbox/vendure-config.js"): Promise<string> {
  const words = ["../src/load/command.js", config].map((path) =>
    fileURLToPath(new URL(path, import.meta.url)),
  );
  const { stdout } = await promisify(execFile)(process.execPath, words, { env: shop.environment });
  return stdout;
}

test("one command loads a shop's stock and open orders, which outlive one of its nodes", async () => {
  const mug = { sku: "MUG", id: await admin.createVariant("MUG", { stockOnHand: 20 }) };
  const cap = { sku: "CAP", id: await admin.createVariant("CAP", { stockOnHand: 9 }) };
  await admin.createVariant("VOUCHER", { stockOnHand: 1, trackInventory: "FALSE" });
  const delivered = await world.paidOrder(mug, 1);
  await admin.transitionFulfillment(await admin.fulfil(lineOf(delivered, mug), 1), "Delivered");
  const halfSent = await world.paidOrder(mug, 5);
  const parcel = await admin.fulfil(lineOf(halfSent, mug), 2);
  await admin.cancel((await world.paidOrder(mug, 4)).id);
  const { buyer: atTheBank } = await world.checkout(mug, 2);
  const caps = await world.paidOrder(cap, 3);
  await admin.fulfil(lineOf(caps, cap), 1);
  // Another shop has told Holdfast of this one already, and never by a count.
  await holdfast.adjust({ sku: cap.sku, delta: 7 });

  await shop.restart({ holdfast: World.options(world.relay, cluster.access) });
  await shop.kill();
  assert.match(await load(), /Loaded 1 stock levels and 3 open orders. Holdfast already had 1 stock levels./);
  assert.match(await load(), /Loaded 0 stock levels and 0 open orders. Holdfast already had 2 stock levels./);
  await shop.restart();
  await world.expectStock(mug, { on_hand: 17, paid: 3, ordered: 2 });
  await world.expectStock(cap, { on_hand: 7, paid: 2 });
  assert.equal(await holdfast.stock("VOUCHER"), undefined);

  await cluster.killFirst();
  accepted(await atTheBank.pay());
  await admin.fulfil(lineOf(halfSent, mug), 3);
  await world.expectStock(mug, { on_hand: 14, paid: 2 });
  await admin.transitionFulfillment(parcel, "Cancelled");
  await world.expectStock(mug, { on_hand: 16, paid: 4 });
  await admin.cancel(delivered.id);
  await world.expectStock(mug, { on_hand: 17, paid: 4 });
});

test("a module without the plugin's config is refused", async () => {
  await assert.rejects(load("../sandbox/session.js"), /exports no config with HoldfastPlugin/);
});
