import assert from "node:assert/strict";
import { test } from "node:test";
import { accepted, ERROR, type Outcome } from "../sandbox/session.js";
import { eventually, type Item, lineOf, World } from "./world.js";

const world = await World.start();
const { admin, holdfast } = world;

async function payDifference({ id }: Outcome): Promise<void> {
  accepted(await admin.transition(id, "ArrangingAdditionalPayment"));
  await admin.payByHand(id);
  accepted(await admin.transition(id, "PaymentSettled"));
}

async function refundsOf({ id }: Outcome) {
  const { state, payments } = await admin.order(id);
  return {
    state,
    payments: payments.map(({ state, refunds }) => [state, ...refunds.map(({ total }) => total)]),
  };
}

/** Each change that needs no answer from Holdfast is made through `during`. */
async function liveAnOrder(
  mug: Item,
  during: (change: () => Promise<unknown>) => Promise<unknown>,
): Promise<void> {
  const { buyer, order } = await world.checkout(mug, 4);
  const orderLineId = lineOf(order, mug);
  await world.expectStock(mug, { on_hand: 10, ordered: 4 });

  await during(async () => assert.equal((await buyer.pay()).state, "PaymentSettled"));
  await world.expectStock(mug, { on_hand: 10, paid: 4 });

  let parcel = "";
  await during(async () => (parcel = await admin.fulfil(orderLineId, 3)));
  await world.expectStock(mug, { on_hand: 7, paid: 1 });

  await during(() => admin.transitionFulfillment(parcel, "Cancelled"));
  await world.expectStock(mug, { on_hand: 10, paid: 4 });

  await during(async () => {
    await admin.transitionFulfillment(await admin.fulfil(orderLineId, 3), "Shipped");
    await admin.cancel(order.id, { orderLineId, quantity: 1 });
  });
  await world.expectStock(mug, { on_hand: 7 });

  const paymentId = (await admin.order(order.id)).payments[0]?.id;
  accepted(await admin.mutate("refundOrder", "RefundOrderInput", { paymentId, amount: 3000 }, ERROR));
  await world.expectStock(mug, { on_hand: 7 });

  await during(() => admin.cancel(order.id, { orderLineId, quantity: 2 }));
  await world.expectStock(mug, { on_hand: 9 });

  const steps = [];
  for await (const { type } of holdfast.reservationEvents(`north:${order.code}`))
    steps.push(type.split(".").at(-1));
  assert.deepEqual(steps.slice(steps.indexOf("paid")), [
    "paid",
    "partly_shipped",
    "unshipped",
    "partly_shipped",
    "shipped",
    "returned",
  ]);
}

test("an order is paid, sent in part, called back, sent again, cut, refunded and returned", async () => {
  await liveAnOrder(await world.item(10), (change) => change());
});

test("the same, with Holdfast killed before each step and restarted after it", async () => {
  await liveAnOrder(await world.item(10), async (change) => {
    await world.node.kill();
    await change();
    await world.node.restart();
  });
});

test("an authorised payment is enough, and cancelling the order frees its units", async () => {
  const mug = await world.item(2);
  const { buyer, order } = await world.checkout(mug, 2);
  assert.equal((await buyer.pay({ state: "Authorized" })).state, "PaymentAuthorized");
  await world.expectStock(mug, { on_hand: 2, paid: 2 });

  await admin.cancel(order.id);
  await world.expectStock(mug, { on_hand: 2 });
  assert.equal((await world.reservation(order)).state, "cancelled");
});

test("a changed order takes and frees the difference, and a dry run keeps nothing", async () => {
  const [mug, cap] = [await world.item(3), await world.item(2)];
  const order = await world.paidOrder(mug, 2);
  const mugs = (quantity: number) => ({ adjustOrderLines: [{ orderLineId: lineOf(order, mug), quantity }] });
  accepted(await admin.transition(order.id, "Modifying"));

  assert.equal((await admin.modify(order.id, mugs(4))).errorCode, "INSUFFICIENT_STOCK_ERROR");
  accepted(await admin.modify(order.id, { ...mugs(3), dryRun: true }));
  await world.expectStock(mug, { on_hand: 3, paid: 2 });

  accepted(
    await admin.modify(order.id, { ...mugs(1), addItems: [{ productVariantId: cap.id, quantity: 2 }] }),
  );
  assert.equal(await world.sellElsewhere(cap), false);
  await payDifference(order);
  await world.expectStock(mug, { on_hand: 3, paid: 1 });
  await world.expectStock(cap, { on_hand: 2, paid: 2 });
});

test("an order's only item can be taken out, and another put in", async () => {
  const [mug, cap] = [await world.item(1), await world.item(1)];
  const order = await world.paidOrder(mug);
  const refunds = [{ paymentId: (await admin.order(order.id)).payments[0]?.id, amount: 1000 }];
  accepted(await admin.transition(order.id, "Modifying"));
  accepted(
    await admin.modify(order.id, {
      adjustOrderLines: [{ orderLineId: lineOf(order, mug), quantity: 0 }],
      refunds,
    }),
  );
  await world.expectStock(mug, { on_hand: 1 });

  accepted(await admin.modify(order.id, { addItems: [{ productVariantId: cap.id, quantity: 1 }] }));
  await world.expectStock(cap, { on_hand: 1, paid: 1 });
});

test("a tracked item can be added to an order that had none", async () => {
  const mug = await world.item(1);
  const order = await world.paidOrder({
    sku: "GIFT",
    id: await admin.createVariant("GIFT", { trackInventory: "FALSE" }),
  });
  accepted(await admin.transition(order.id, "Modifying"));
  accepted(await admin.modify(order.id, { addItems: [{ productVariantId: mug.id, quantity: 1 }] }));
  await world.expectStock(mug, { on_hand: 1, paid: 1 });
});

test("an item can be added to an order that has shipped", async () => {
  const [mug, cap] = [await world.item(1), await world.item(1)];
  const order = await world.paidOrder(mug);
  await admin.transitionFulfillment(await admin.fulfil(lineOf(order, mug), 1), "Shipped");
  await world.settled();

  accepted(await admin.transition(order.id, "Modifying"));
  accepted(await admin.modify(order.id, { addItems: [{ productVariantId: cap.id, quantity: 1 }] }));
  await world.expectStock(cap, { on_hand: 1, paid: 1 });
});

test("an open order keeps its units when its variant is renamed and no longer tracked", async () => {
  const mug = await world.item(5);
  const order = await world.paidOrder(mug, 2);
  await admin.updateVariant(mug.id, { sku: "RENAMED", trackInventory: "FALSE" });
  await admin.fulfil(lineOf(order, mug), 1);
  await world.settled();
  assert.deepEqual(await world.figures(mug), { on_hand: 4, paid: 1 });
});

test("a late payment takes its units again", async () => {
  const mug = await world.item(1);
  const { buyer, order } = await world.checkout(mug);
  await world.expire(order);

  assert.equal((await buyer.pay()).state, "PaymentSettled");
  await world.expectStock(mug, { on_hand: 1, paid: 1 });
});

test("a late payment is accepted after its sale has closed", async () => {
  const mug = await world.item(1);
  const { buyer, order } = await world.checkout(mug);
  await world.expire(order);
  await holdfast.putSale("over", { sku: mug.sku, closes_at: "2020-01-01T00:00:00Z" });

  accepted(await buyer.pay());
  await world.expectStock(mug, { on_hand: 1, paid: 1 });
  assert.equal((await admin.order(order.id)).state, "PaymentSettled");
});

for (const [state, outcome] of [
  ["Settled", ["Settled", 1000]],
  ["Authorized", ["Cancelled"]],
] as const) {
  test(`a late payment (${state}) whose units are gone is given back, and its order is never placed`, async () => {
    const mug = await world.item(1);
    const { buyer, order } = await world.checkout(mug);
    await world.expire(order);
    assert.ok(await world.sellElsewhere(mug));

    assert.equal((await buyer.pay({ state })).state, "ArrangingPayment");
    await eventually<object>(() => refundsOf(order), { state: "Cancelled", payments: [outcome] });
    assert.equal((await world.reservation(order)).state, "refund_due");
    await world.expectStock(mug, { on_hand: 1, paid: 1 });
  });
}

test("a refund that fails leaves a note on the order", async () => {
  const mug = await world.item(1);
  const { buyer, order } = await world.checkout(mug);
  await world.expire(order);
  assert.ok(await world.sellElsewhere(mug));
  await buyer.pay({ refundFails: true });
  await world.settled();

  assert.deepEqual(await refundsOf(order), { state: "Cancelled", payments: [["Settled"]] });
  const notes = (await admin.order(order.id)).history.items.map(({ data }) => data.note);
  assert.match(notes.join(), /must be refunded by hand.*the bank is closed/);
});

test("a payment method with the checker does not charge for units that are gone", async () => {
  await admin.mutate("createPaymentMethod", "CreatePaymentMethodInput", {
    code: "checked",
    enabled: true,
    translations: [{ languageCode: "en", name: "Checked" }],
    handler: { code: "card", arguments: [] },
    checker: { code: "holdfast-stock-is-held", arguments: [] },
  });
  const mug = await world.item(1);
  const { buyer, order } = await world.checkout(mug);
  await world.expire(order);
  assert.ok(await world.sellElsewhere(mug));

  assert.equal((await buyer.pay({}, "checked")).reason, `Not enough stock is left of ${mug.sku}.`);
  assert.deepEqual(await refundsOf(order), { state: "ArrangingPayment", payments: [] });
  await holdfast.adjust({ sku: mug.sku, delta: 1 });
  assert.equal((await buyer.pay({}, "checked")).state, "PaymentSettled");
  await world.expectStock(mug, { on_hand: 2, paid: 2 });
});
