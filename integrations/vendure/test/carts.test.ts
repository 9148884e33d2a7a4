import assert from "node:assert/strict";
import { test } from "node:test";
import type { RequestError } from "@holdfast/client";
import { Buyer } from "../sandbox/buyer.js";
import { accepted, ERROR } from "../sandbox/session.js";
import { eventually, lineOf, World } from "./world.js";

const world = await World.start();
const { admin, holdfast, shop } = world;

async function register(): Promise<string> {
  const visitor = new Buyer(shop);
  const input = { emailAddress: visitor.email, password: "a long password" };
  accepted(
    await visitor.send(
      `mutation ($input: RegisterCustomerInput!) { registerCustomerAccount(input: $input) { ${ERROR} } }`,
      { input },
    ),
  );
  return visitor.email;
}

test("a cart holds its units, which only its own buyer still sees", async () => {
  const mug = await world.item(3);
  const buyer = await world.cart(mug, 3);
  const other = new Buyer(shop);

  assert.equal(await buyer.stockLevel(mug.id), 3);
  assert.equal(await other.stockLevel(mug.id), 0);
  assert.equal((await other.add(mug.id)).errorCode, "INSUFFICIENT_STOCK_ERROR");
  assert.equal(await world.sellElsewhere(mug), false);
  await world.expectStock(mug, { on_hand: 3, cart: 3 });
});

test("the variants on a page share one call, and one for the buyer's hold", async () => {
  const buyer = new Buyer(shop);
  for (const onHand of [1, 2, 3]) accepted(await buyer.add((await world.item(onHand)).id));
  await world.settled();

  world.relay.calls = [];
  const { lines } = await buyer.send<{ lines: { productVariant: { stockLevel: string } }[] }>(
    "query { activeOrder { lines { productVariant { stockLevel } } } }",
  );
  assert.deepEqual(
    lines.map(({ productVariant }) => productVariant.stockLevel),
    ["1", "2", "3"],
  );
  // The search indexer may ask as well, but for one product at a time.
  assert.equal(
    world.relay.calls.filter((call) => /^GET \/v1\/availability\?(.*sku=){3}/.test(call)).length,
    1,
  );
  assert.equal(world.relay.calls.filter((call) => call.startsWith("GET /v1/reservations/")).length, 1);
});

test("the hold follows each change of the cart, and a request for too many gets what is left", async () => {
  const mug = await world.item(9);
  const buyer = await world.cart(mug, 2);
  const line = lineOf(await buyer.add(mug.id, 1), mug);
  assert.deepEqual(await world.figures(mug), { on_hand: 9, cart: 3 });

  assert.equal((await buyer.add(mug.id, 50)).errorCode, "INSUFFICIENT_STOCK_ERROR");
  assert.deepEqual(await world.figures(mug), { on_hand: 9, cart: 9 });
  accepted(await buyer.adjust(line, 1));
  await world.expectStock(mug, { on_hand: 9, cart: 1 });
  assert.equal((await buyer.adjust(line, 50)).errorCode, "INSUFFICIENT_STOCK_ERROR");
  assert.deepEqual(await world.figures(mug), { on_hand: 9, cart: 9 });
  accepted(await buyer.adjust(line, 0));
  await world.expectStock(mug, { on_hand: 9 });

  accepted(await buyer.add(mug.id, 4));
  await world.expectStock(mug, { on_hand: 9, cart: 4 });
  accepted(await buyer.send(`mutation { removeAllOrderLines { ${ERROR} } }`));
  await world.expectStock(mug, { on_hand: 9 });
});

test("two tabs that add at once leave the hold equal to the cart", async () => {
  const [mug, cap] = [await world.item(20), await world.item(20)];
  const buyer = await world.cart(mug);
  await Promise.all([buyer.add(cap.id, 2), buyer.add(mug.id, 3)]);

  const quantities = (await buyer.cart())?.lines.map(({ quantity }) => quantity);
  await world.expectStock(mug, { on_hand: 20, cart: quantities?.[0] });
  await world.expectStock(cap, { on_hand: 20, cart: 2 });
});

test("an expired cart takes its units again at the checkout, if they are there", async () => {
  const [mug, cap] = [await world.item(1), await world.item(1)];
  const buyer = new Buyer(shop);
  const cart = accepted(await buyer.add(mug.id));
  await world.expire(cart);
  await world.expectStock(mug, { on_hand: 1 });
  assert.ok(await world.sellElsewhere(mug));

  accepted(await buyer.add(cap.id));
  await world.expectStock(cap, { on_hand: 1, cart: 1 });
  assert.match((await buyer.checkOut()).reason ?? "", /insufficient stock/);
  await holdfast.adjust({ sku: mug.sku, delta: 1 });
  accepted(await buyer.checkOut());
  await world.expectStock(mug, { on_hand: 2, ordered: 1, paid: 1 });
});

test("a buyer can go back from the checkout, and a declined card keeps the hold", async () => {
  const mug = await world.item(2);
  const { buyer } = await world.checkout(mug);
  assert.equal((await buyer.pay({ state: "Declined" })).errorCode, "PAYMENT_DECLINED_ERROR");
  await world.expectStock(mug, { on_hand: 2, ordered: 1 });

  accepted(await buyer.transition("AddingItems"));
  await world.expectStock(mug, { on_hand: 2, cart: 1 });
  accepted(await buyer.add(mug.id));
  accepted(await buyer.checkOut());
  accepted(await buyer.transition("Cancelled"));
  await world.expectStock(mug, { on_hand: 2 });
});

test("a guest who signs in keeps the last unit, under the account's name", async () => {
  const mug = await world.item(1);
  const email = await register();
  const buyer = new Buyer(shop);
  const cart = accepted(await buyer.add(mug.id));
  await buyer.signIn(email, "a long password");

  await world.expectStock(mug, { on_hand: 1, cart: 1 });
  const { id } = await buyer.send("query { activeCustomer { id } }");
  assert.equal((await world.reservation(cart)).customer, `north:${id}`);
});

test("a guest's cart merges into the account's, with the last units of both", async () => {
  const [mug, cap, pen] = [await world.item(1), await world.item(1), await world.item(3)];
  const email = await register();
  const atHome = new Buyer(shop);
  await atHome.signIn(email, "a long password");
  accepted(await atHome.add(mug.id));
  accepted(await atHome.add(pen.id, 1));
  const atWork = await world.cart(cap);
  const guestCart = accepted(await atWork.add(pen.id, 2));

  await atWork.signIn(email, "a long password");
  assert.deepEqual((await atWork.cart())?.lines.map(({ quantity }) => quantity).sort(), [1, 1, 2]);
  await world.expectStock(mug, { on_hand: 1, cart: 1 });
  await world.expectStock(cap, { on_hand: 1, cart: 1 });
  await world.expectStock(pen, { on_hand: 3, cart: 2 });
  assert.equal((await world.reservation(guestCart)).state, "cancelled");
});

test("a sale's cap holds for a guest, and for the account that a guest signs in to", async () => {
  const mug = await world.item(9);
  await holdfast.putSale("drop", { sku: mug.sku, per_customer: 1 });
  const email = await register();
  const first = await world.cart(mug);
  assert.equal((await first.add(mug.id)).reason, "This order is over the limit for one customer.");
  await first.signIn(email, "a long password");
  accepted(await first.checkOut());
  accepted(await first.pay());

  const second = await world.cart(mug);
  await second.signIn(email, "a long password");
  assert.equal((await second.checkOut()).reason, "This order is over the limit for one customer.");
  await world.expectStock(mug, { on_hand: 9, cart: 1, paid: 1 });
});

test("a variant that is not tracked never reaches Holdfast", async () => {
  const mug = await world.item(1);
  const voucher = {
    sku: "VOUCHER",
    id: await admin.createVariant("VOUCHER", { trackInventory: "FALSE", stockOnHand: 2 }),
  };
  const alone = await world.paidOrder(voucher, 7);
  await admin.fulfil(lineOf(alone, voucher), 7);
  const buyer = await world.cart(voucher, 7);
  accepted(await buyer.add(mug.id));
  accepted(await buyer.checkOut());
  assert.equal((await buyer.pay()).state, "PaymentSettled");

  await world.expectStock(mug, { on_hand: 1, paid: 1 });
  assert.equal(await holdfast.stock(voucher.sku), undefined);
  assert.equal(await holdfast.reservation(`north:${alone.code}`), undefined);
});

test("a SKU that Holdfast lacks is out of stock, and a kit is refused", async () => {
  const mug = await world.item(4);
  await holdfast.putKit("PAIR", { components: [{ sku: mug.sku, quantity: 2 }] });
  const buyer = new Buyer(shop);

  assert.equal((await buyer.add(await admin.createVariant("NEW"))).errorCode, "INSUFFICIENT_STOCK_ERROR");
  assert.equal(
    (await buyer.add(await admin.createVariant("PAIR"))).reason,
    "PAIR is a kit, which this shop cannot sell.",
  );
  await world.expectStock(mug, { on_hand: 4 });
});

test("a draft order holds from its checkout on", async () => {
  const mug = await world.item(2);
  const { id } = await admin.send("mutation { createDraftOrder { id } }");
  for (const call of [
    `addItemToDraftOrder(orderId: ${id}, input: { productVariantId: ${mug.id}, quantity: 2 })`,
    `setCustomerForDraftOrder(orderId: ${id}, input: { emailAddress: "draft@example.com", firstName: "", lastName: "" })`,
    `setDraftOrderShippingMethod(orderId: ${id}, shippingMethodId: 1)`,
  ]) {
    accepted(await admin.send(`mutation { ${call} { ${ERROR} } }`));
  }
  await world.expectStock(mug, { on_hand: 2 });

  accepted(await admin.transition(id, "ArrangingPayment"));
  await world.expectStock(mug, { on_hand: 2, ordered: 2 });
  await admin.payByHand(id);
  await world.expectStock(mug, { on_hand: 2, paid: 2 });
});

test("a buyer whose reservation is cancelled in Holdfast gets a new cart", async () => {
  const mug = await world.item(1);
  const buyer = new Buyer(shop);
  const cart = accepted(await buyer.add(mug.id));
  await holdfast.cancel(`north:${cart.code}`);
  await world.settled();

  assert.equal((await admin.order(cart.id)).state, "Cancelled");
  assert.notEqual(accepted(await buyer.add(mug.id)).code, cart.code);
});

test("a buyer whose abandoned cart has been archived gets a new one", async () => {
  const mug = await world.item(2);
  const buyer = new Buyer(shop);
  const cart = accepted(await buyer.add(mug.id));
  await world.expire(cart);
  await world.settled();
  const body = { before: new Date().toISOString() };
  await eventually<unknown>(async () => {
    await holdfast.call({ method: "POST", path: "/v1/archive/closings", body });
    return holdfast.reservation(`north:${cart.code}`).catch((error: unknown) => (error as RequestError).code);
  }, "archived");

  assert.equal((await buyer.add(mug.id)).errorCode, "ORDER_INTERCEPTOR_ERROR");
  await eventually(async () => (await admin.order(cart.id)).state, "Cancelled");
  assert.notEqual(accepted(await buyer.add(mug.id)).code, cart.code);
});
