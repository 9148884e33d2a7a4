import assert from "node:assert/strict";
import { test } from "node:test";
import { Buyer } from "../sandbox/buyer.js";
import { accepted, type Session } from "../sandbox/session.js";
import type { Fault } from "./faults.js";
import { eventually, lineOf, World } from "./world.js";

const world = await World.start();
const { admin, holdfast, node, relay, shop } = world;
const UNAVAILABLE = "Stock cannot be checked just now. Please try again in a moment.";
const HOUR_MS = 3_600_000;

async function fail(session: Session, fault: Fault, request: () => Promise<unknown>): Promise<void> {
  session.headers["x-fault"] = fault;
  await assert.rejects(request(), fault === "roll back" ? /planned rollback/ : /fetch failed/);
  delete session.headers["x-fault"];
}

test("while Holdfast is down, pages show the last figures, and carts and checkouts are refused", async () => {
  const [mug, cap] = [await world.item(2), await world.item(5)];
  const buyer = await world.cart(mug, 2);
  const line = lineOf(await buyer.cart(), mug);
  await world.expectStock(mug, { on_hand: 2, cart: 2 });
  await node.kill();

  assert.equal(await buyer.stockLevel(cap.id), 5);
  assert.equal((await buyer.add(cap.id)).reason, UNAVAILABLE);
  assert.equal((await buyer.checkOut()).reason, UNAVAILABLE);
  assert.equal((await buyer.adjust(line, 1)).lines[0]?.quantity, 1);

  await node.restart();
  await world.expectStock(mug, { on_hand: 2, cart: 1 });
  accepted(await buyer.checkOut());
});

test("an order that is paid in an outage cannot ship yet, and is refunded if its units went", async () => {
  const mug = await world.item(1);
  const { buyer, order } = await world.checkout(mug);
  await world.expire(order);
  relay.withholds = /reservations/;
  assert.equal((await buyer.pay()).state, "PaymentSettled");
  await assert.rejects(admin.fulfil(lineOf(order, mug), 1), { message: UNAVAILABLE });
  assert.ok(await world.sellElsewhere(mug));
  relay.withholds = undefined;

  await world.expectStock(mug, { on_hand: 1, paid: 1 });
  const { state, payments } = await admin.order(order.id);
  assert.deepEqual([state, payments[0]?.refunds], ["Cancelled", [{ state: "Settled", total: 1000 }]]);
});

test("a hold that arrives after the shop gave up on it is given back", async () => {
  const mug = await world.item(1);
  relay.withholds = /^PUT/;
  assert.equal((await new Buyer(shop).add(mug.id)).reason, UNAVAILABLE);
  relay.withholds = undefined;

  assert.equal((await relay.withheld.at(-1)?.())?.status, 201);
  await world.expectStock(mug, { on_hand: 1 });
});

test("a cancel that arrives after the shop sent another frees nothing twice", async () => {
  const mug = await world.item(5);
  const order = await world.paidOrder(mug, 5);
  const one = { orderLineId: lineOf(order, mug), quantity: 1 };
  relay.withheld.length = 0;
  relay.withholds = /cancel/;
  await admin.cancel(order.id, one);
  await eventually(() => relay.withheld.length > 0, true);
  await admin.cancel(order.id, one);
  relay.withholds = undefined;
  await world.expectStock(mug, { on_hand: 5, paid: 3 });

  assert.equal((await relay.withheld[0]?.())?.status, 422);
});

test("a cancel that arrives after its units were ordered again frees nothing", async () => {
  const mug = await world.item(3);
  const order = await world.paidOrder(mug, 2);
  const orderLineId = lineOf(order, mug);
  relay.withheld.length = 0;
  relay.withholds = /cancel/;
  await admin.cancel(order.id, { orderLineId, quantity: 1 });
  await eventually(() => relay.withheld.length > 0, true);
  accepted(await admin.transition(order.id, "Modifying"));
  accepted(await admin.modify(order.id, { adjustOrderLines: [{ orderLineId, quantity: 2 }] }));
  relay.withholds = undefined;

  assert.equal((await relay.withheld[0]?.())?.status, 422);
  await world.expectStock(mug, { on_hand: 3, paid: 2 });
});

test("a shipment that Holdfast refuses waits, with the reason, until it can be made", async () => {
  const mug = await world.item(1);
  const order = await world.paidOrder(mug);
  relay.withholds = /ship/;
  await admin.fulfil(lineOf(order, mug), 1);
  await holdfast.adjust({ sku: mug.sku, delta: -1 });
  relay.withholds = undefined;
  await eventually(
    async () => (await shop.query('SELECT "lastFailure" FROM holdfast_task')).includes("not_on_hand"),
    true,
  );

  await holdfast.adjust({ sku: mug.sku, delta: 1 });
  await world.expectStock(mug, {});
});

test("a rollback leaves no hold from an add, a checkout or a payment", async () => {
  const mug = await world.item(3);
  const buyer = new Buyer(shop);
  await fail(buyer, "roll back", () => buyer.add(mug.id, 3));
  await world.expectStock(mug, { on_hand: 3 });

  const order = accepted(await buyer.add(mug.id));
  await fail(buyer, "roll back", () => buyer.add(mug.id, 2));
  await world.expectStock(mug, { on_hand: 3, cart: 1 });

  await buyer.fillInForm();
  await fail(buyer, "roll back", () => buyer.transition("ArrangingPayment"));
  await world.expectStock(mug, { on_hand: 3, cart: 1 });

  accepted(await buyer.checkOut());
  await fail(buyer, "roll back", () => buyer.pay());
  await world.expectStock(mug, { on_hand: 3, ordered: 1 });
  assert.ok(Date.parse((await world.reservation(order)).expires_at ?? "") < Date.now() + HOUR_MS);

  await admin.payByHand(order.id);
  await world.expectStock(mug, { on_hand: 3, paid: 1 });
});

test("a rollback of a cancellation, a fulfilment or a count tells Holdfast nothing", async () => {
  const mug = await world.item(3);
  const order = await world.paidOrder(mug, 2);
  relay.calls = [];
  await fail(admin, "roll back", () => admin.cancel(order.id));
  await fail(admin, "roll back", () => admin.fulfil(lineOf(order, mug), 2));
  await fail(admin, "roll back", () => admin.updateVariant(mug.id, { stockOnHand: 50 }));

  await world.expectStock(mug, { on_hand: 3, paid: 2 });
  assert.deepEqual(
    relay.calls.filter((call) => !call.startsWith("GET")),
    [],
  );
});

test("a shop that dies while it adds to a paid order gives the units back when it returns", async () => {
  const mug = await world.item(3);
  const order = await world.paidOrder(mug);
  accepted(await admin.transition(order.id, "Modifying"));
  const adjustOrderLines = [{ orderLineId: lineOf(order, mug), quantity: 3 }];
  await fail(admin, "die before the commit", () => admin.modify(order.id, { adjustOrderLines }));
  assert.deepEqual(await world.figures(mug), { on_hand: 3, paid: 3 });

  await shop.restart();
  await world.expectStock(mug, { on_hand: 3, paid: 1 });
});

test("a shop that dies before it commits a payment puts the usual deadline back", async () => {
  const mug = await world.item(1);
  const { buyer, order } = await world.checkout(mug);
  await fail(buyer, "die before the commit", () => buyer.pay());

  await shop.restart();
  await world.expectStock(mug, { on_hand: 1, ordered: 1 });
  assert.ok(Date.parse((await world.reservation(order)).expires_at ?? "") < Date.now() + HOUR_MS);
  assert.equal((await admin.order(order.id)).state, "ArrangingPayment");
});

test("a shop that dies just after it commits a payment keeps the units for as long as it is away", async () => {
  const mug = await world.item(1);
  const { buyer, order } = await world.checkout(mug);
  await fail(buyer, "die after the commit", () => buyer.pay());
  const { state, expires_at } = await world.reservation(order);
  assert.equal(state, "ordered");
  assert.ok(Date.parse(expires_at ?? "") > Date.now() + 30 * 24 * HOUR_MS);

  await shop.restart();
  await world.expectStock(mug, { on_hand: 1, paid: 1 });
  assert.equal((await admin.order(order.id)).state, "PaymentSettled");
});

test("a paid reservation that the shop does not know is left alone", async () => {
  const mug = await world.item(1);
  await holdfast.reserve({ id: "north:FROM-A-COPY", state: "paid", lines: [{ sku: mug.sku, quantity: 1 }] });
  await world.expectStock(mug, { on_hand: 1, paid: 1 });
  await eventually(() => shop.log.includes("a paid order FROM-A-COPY that this shop lacks"), true);
});
