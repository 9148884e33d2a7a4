import assert from "node:assert/strict";
import { test } from "node:test";
import { Buyer } from "../sandbox/buyer.js";
import { accepted, ERROR } from "../sandbox/session.js";
import { eventually, type Item, lineOf, World } from "./world.js";

const world = await World.start({
  refund: false,
  channels: { outlet: "clearance" },
  warehouses: { "East hall": "east" },
});
const { admin, holdfast, shop } = world;
const east = await admin.mutate("createStockLocation", "CreateStockLocationInput", { name: "East hall" });

async function isFoundInStock({ sku }: Item): Promise<boolean | undefined> {
  const query = "query { search(input: { take: 100 }) { items { sku inStock } } }";
  const { items } = await new Buyer(shop).send<{ items: { sku: string; inStock: boolean }[] }>(query);
  return items.find((item) => item.sku === sku)?.inStock;
}

test("changes made elsewhere reach the stock levels and the search", async () => {
  const mug = await world.item(2);
  await eventually(() => isFoundInStock(mug), true);

  await holdfast.reserve({ id: "market:1", state: "paid", lines: [{ sku: mug.sku, quantity: 2 }] });
  await world.expectStock(mug, { on_hand: 2, paid: 2 });
  await eventually(() => isFoundInStock(mug), false);
  await holdfast.ship("market:1");
  await world.expectStock(mug, {});

  await holdfast.adjust({ sku: mug.sku, warehouse: "east", delta: 6 });
  await world.expectStock(mug, { on_hand: 6 });
  await eventually(() => isFoundInStock(mug), true);
  await holdfast.putSale("later", { sku: mug.sku, opens_at: "2999-01-01T00:00:00Z" });
  await eventually(() => isFoundInStock(mug), false);
});

test("changes made while the shop was stopped reach it too", async () => {
  const mug = await world.item(2);
  await shop.kill("SIGTERM");
  await holdfast.adjust({ sku: mug.sku, delta: 5 });
  await shop.restart();
  await world.expectStock(mug, { on_hand: 7 });
});

test("an admin's figure is a count, which leaves holds alone", async () => {
  const mug = { sku: "TYPED", id: await admin.createVariant("TYPED", { stockOnHand: 5 }) };
  await world.expectStock(mug, { on_hand: 5 });
  await world.paidOrder(mug, 3);

  await admin.updateVariant(mug.id, { stockOnHand: 2 });
  await world.expectStock(mug, { on_hand: 2, paid: 3, shortfall: 1 });
  await admin.updateVariant(mug.id, {
    stockLevels: [
      { stockLocationId: 1, stockOnHand: 4 },
      { stockLocationId: east.id, stockOnHand: 6 },
    ],
  });
  await world.expectStock(mug, { on_hand: 10, paid: 3 });
  assert.equal((await holdfast.stock(mug.sku, { warehouse: ["east"] }))?.on_hand, 6);
});

test("a count that waited for Holdfast allows for what moved meanwhile", async () => {
  const mug = await world.item(5);
  world.relay.withholds = /counts/;
  await admin.updateVariant(mug.id, { stockOnHand: 8 });
  await holdfast.adjust({ sku: mug.sku, delta: 100, at: new Date(Date.now() + 1000).toISOString() });
  world.relay.withholds = undefined;
  await world.expectStock(mug, { on_hand: 108 });
});

test("Vendure allocates and sells in the locations where Holdfast has the units", async () => {
  const mug = await world.item(1);
  await holdfast.adjust({ sku: mug.sku, warehouse: "east", delta: 2 });
  await holdfast.adjust({ sku: mug.sku, warehouse: "a-warehouse-of-another-shop", delta: 50 });
  assert.equal(await new Buyer(shop).stockLevel(mug.id), 3);
  const order = await world.paidOrder(mug, 3);
  const movements = (type: string) =>
    shop.query(
      `SELECT "stockLocationId" FROM stock_movement WHERE type = '${type}' AND "productVariantId" = ${mug.id} ORDER BY id`,
    );
  const allocations = `SELECT "stockLocationId", quantity FROM stock_movement WHERE type = 'ALLOCATION' AND "productVariantId" = ${mug.id} ORDER BY 1`;
  assert.equal(await shop.query(allocations), `1|1\n${east.id}|2`);

  for (let parcel = 0; parcel < 3; parcel++) await admin.fulfil(lineOf(order, mug), 1);
  assert.deepEqual((await movements("SALE")).split("\n").sort(), ["1", east.id, east.id]);
  await world.settled();
  assert.deepEqual(await world.figures(mug), { on_hand: 50 });
  await eventually(
    async () => (await admin.stockLevels(mug.id)).map((level) => level.stockOnHand + level.stockAllocated),
    [0, 0],
  );
});

test("a channel sells from its own locations, and with its own quota", async () => {
  const settings = {
    defaultLanguageCode: "en",
    defaultCurrencyCode: "USD",
    pricesIncludeTax: false,
    defaultTaxZoneId: 1,
    defaultShippingZoneId: 1,
  };
  const { id: channelId } = accepted(
    await admin.mutate(
      "createChannel",
      "CreateChannelInput",
      { code: "outlet", token: "outlet", ...settings },
      `... on Channel { id } ${ERROR}`,
    ),
  );
  const mug = await world.item(7);
  await admin.signIn("admin", shop.spec.password);
  await admin.mutate("assignStockLocationsToChannel", "AssignStockLocationsToChannelInput", {
    channelId,
    stockLocationIds: [east.id],
  });
  await admin.mutate("assignProductVariantsToChannel", "AssignProductVariantsToChannelInput", {
    channelId,
    productVariantIds: [mug.id],
  });
  await admin.mutate("assignShippingMethodsToChannel", "AssignShippingMethodsToChannelInput", {
    channelId,
    shippingMethodIds: [1],
  });
  await admin.mutate("assignPaymentMethodsToChannel", "AssignPaymentMethodsToChannelInput", {
    channelId,
    paymentMethodIds: [1],
  });
  await holdfast.adjust({ sku: mug.sku, warehouse: "east", delta: 3 });
  await holdfast.setPolicy({ sku: mug.sku, warehouse: "east", quotas: { clearance: { units: 2 } } });

  const buyer = new Buyer(shop);
  assert.equal(await buyer.stockLevel(mug.id), 8);
  buyer.headers["vendure-token"] = "outlet";
  assert.equal(await buyer.stockLevel(mug.id), 3);
  accepted(await buyer.add(mug.id, 3));
  accepted(await buyer.checkOut());
  const order = accepted(await buyer.pay());
  await world.expectStock(mug, { on_hand: 10, paid: 3 });
  const { channel, lines } = await world.reservation(order);
  assert.deepEqual([channel, ...lines.map(({ warehouse }) => warehouse)], ["clearance", "east"]);

  // The admin works in the default channel, which has more.
  accepted(await admin.transition(order.id, "Modifying"));
  await assert.rejects(
    admin.modify(order.id, { adjustOrderLines: [{ orderLineId: lineOf(order, mug), quantity: 4 }] }),
    { message: `Not enough stock is left of ${mug.sku}.` },
  );
});

test("a step made in Holdfast is undone, but a cancel of the whole order is followed", async () => {
  const mug = await world.item(2);
  const order = await world.paidOrder(mug, 2);
  await holdfast.ship(`north:${order.code}`);
  await world.expectStock(mug, { on_hand: 2, paid: 2 });

  await holdfast.cancel(`north:${order.code}`, { refund: true });
  await world.expectStock(mug, { on_hand: 2 });
  await eventually(() => shop.log.includes(`Order ${order.id} came too late.`), true);
  // This shop has `refund: false`.
  const { state, payments } = await admin.order(order.id);
  assert.deepEqual([state, payments[0]?.refunds], ["Cancelled", []]);
});
