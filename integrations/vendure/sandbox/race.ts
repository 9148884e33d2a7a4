import { setTimeout as sleep } from "node:timers/promises";
import { type EventPage, Holdfast } from "@holdfast/client";
import { ScratchNode } from "@holdfast/client/testing";
import { Admin, type OrderDetails } from "./admin.js";
import { Buyer } from "./buyer.js";
import { Postgres } from "./postgres.js";
import type { Outcome } from "./session.js";
import { Shop } from "./shop.js";

export const UNITS = 5;
export const BUYERS_PER_SELLER = 20;
const SKU = "CONSOLE";
const MARKETPLACE_GAP_MS = 50;
// A slow machine must not be taken for an outage.
const DEADLINE_MS = 60_000;

export interface RaceResult {
  /** The buyers who were charged, by seller. */
  charged: Record<string, number>;
  /** The units that Holdfast has as paid. */
  paid: number;
}

async function buyInShop(buyer: Buyer, added: Promise<Outcome>): Promise<void> {
  if ((await added).errorCode) return;
  if ((await buyer.checkOut()).errorCode) return;
  await buyer.pay();
}

async function buyOnMarketplace(holdfast: Holdfast, number: number): Promise<boolean> {
  await sleep(number * MARKETPLACE_GAP_MS);
  const id = `marketplace:${number}`;
  const order = await holdfast.reserve({ id, channel: "marketplace", lines: [{ sku: SKU, quantity: 1 }] });
  return order.ok && (await holdfast.pay(id)).ok;
}

/** A payment that was refunded afterwards still counts. */
async function countCharges(admin: Admin): Promise<number> {
  const { items } = await admin.send<{ items: OrderDetails[] }>(
    "query { orders { items { payments { state } } } }",
  );
  return items.flatMap(({ payments }) => payments).filter(({ state }) => state === "Settled").length;
}

async function untilOutboxIsEmpty(shop: Shop): Promise<void> {
  while (shop.spec.holdfast && (await shop.query("SELECT count(*) FROM holdfast_task")) !== "0")
    await sleep(100);
}

/** Two Vendure shops and a marketplace sell the same few units. Each starts out with the true figure. */
export async function race({ withPlugin }: { withPlugin: boolean }): Promise<RaceResult> {
  const cleanUps: (() => Promise<void>)[] = [];
  try {
    const node = await ScratchNode.start();
    const holdfast = new Holdfast({ urls: node.url, deadlineMs: DEADLINE_MS });
    cleanUps.push(
      () => node.close(),
      () => holdfast.close(),
    );
    const postgres = await Postgres.start();
    cleanUps.push(() => postgres.close());
    await holdfast.count({ sku: SKU, on_hand: UNITS });

    const shops = await Promise.all(
      ["north", "south"].map(async (name) => {
        const options = withPlugin
          ? { holdfast: { urls: node.url, shop: name, deadlineMs: DEADLINE_MS } }
          : {};
        const shop = await Shop.start(postgres, name, options);
        cleanUps.push(() => shop.kill());
        const admin = await Admin.of(shop);
        const variantId = await admin.createVariant(SKU, { stockOnHand: UNITS });
        await untilOutboxIsEmpty(shop);
        return { name, shop, admin, variantId };
      }),
    );

    const numbers = [...Array(BUYERS_PER_SELLER).keys()];
    const { next: after } = await holdfast.read<EventPage>("/v1/events", { after: "now" });
    const visits = numbers.flatMap(() =>
      shops.map(({ shop, variantId }) => {
        const buyer = new Buyer(shop);
        return { buyer, added: buyer.add(variantId) };
      }),
    );
    // The marketplace needs one call where Vendure needs dozens of queries, and would always win.
    // So its buyers come when the first unit is in a cart.
    const firstCart = withPlugin ? holdfast.events({ after }).next() : visits[0]?.added;
    const [marketplaceSales] = await Promise.all([
      Promise.resolve(firstCart).then(() =>
        Promise.all(numbers.map((number) => buyOnMarketplace(holdfast, number))),
      ),
      ...visits.map(({ buyer, added }) => buyInShop(buyer, added)),
    ]);

    const charged: Record<string, number> = {};
    for (const { name, shop, admin } of shops) {
      await untilOutboxIsEmpty(shop);
      charged[name] = await countCharges(admin);
    }
    charged.marketplace = marketplaceSales.filter(Boolean).length;
    return { charged, paid: Number((await holdfast.stock(SKU))?.paid) };
  } finally {
    for (const cleanUp of cleanUps.reverse()) await cleanUp();
  }
}
