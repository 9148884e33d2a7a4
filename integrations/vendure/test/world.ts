import assert from "node:assert/strict";
import { after, afterEach } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { type ClientOptions, Holdfast } from "@holdfast/client";
import { ScratchNode } from "@holdfast/client/testing";
import type { HoldfastPluginOptions } from "@holdfast/vendure-plugin";
import { Admin } from "../sandbox/admin.js";
import { Buyer } from "../sandbox/buyer.js";
import { Postgres } from "../sandbox/postgres.js";
import { accepted, type Outcome } from "../sandbox/session.js";
import { Shop } from "../sandbox/shop.js";
import { Relay } from "./relay.js";

const PATIENCE_MS = 60_000;

export interface Item {
  sku: string;
  id: string;
}

export async function eventually<T>(read: () => T | Promise<T>, expected: T): Promise<void> {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    const actual = await read();
    if (isDeepStrictEqual(actual, expected)) return;
    if (Date.now() > deadline) assert.deepEqual(actual, expected);
    await sleep(50);
  }
}

export function lineOf(order: Outcome | null, { sku }: Item): string {
  return (
    order?.lines.find(({ productVariant }) => productVariant.sku === sku)?.id ??
    assert.fail(`no line of ${sku}`)
  );
}

/** A node and a shop for all the tests of a file. Each test has SKUs of its own. */
export class World {
  #items = 0;

  private constructor(
    readonly node: ScratchNode,
    readonly relay: Relay,
    readonly holdfast: Holdfast,
    readonly shop: Shop,
    readonly admin: Admin,
  ) {}

  /** With `null`, the shop starts without the plugin. `access` points the tests' own client at other nodes. */
  static async start(
    options: Partial<HoldfastPluginOptions> | null = {},
    access: Partial<ClientOptions> = {},
  ): Promise<World> {
    const node = await ScratchNode.start();
    const relay = await Relay.start(node.url);
    const holdfast = new Holdfast({ urls: node.url, deadlineMs: PATIENCE_MS, ...access });
    const postgres = await Postgres.start();
    const shop = await Shop.start(postgres, "shop", {
      holdfast: options ? World.options(relay, options) : undefined,
      pluginModule: new URL("faults.js", import.meta.url).href,
    });
    afterEach(() => {
      process.stdout.write(shop.log);
      shop.log = "";
    });
    after(async () => {
      await shop.kill();
      await Promise.all([relay.close(), holdfast.close(), postgres.close(), node.close()]);
    });
    return new World(node, relay, holdfast, shop, await Admin.of(shop));
  }

  /** The deadline is long so that a slow machine is not taken for an outage. */
  static options(relay: Relay, options: Partial<HoldfastPluginOptions> = {}): HoldfastPluginOptions {
    return { urls: relay.url, shop: "north", deadlineMs: PATIENCE_MS, ...options };
  }

  /** A new variant, whose stock Holdfast already has. */
  async item(onHand: number, fields = {}): Promise<Item> {
    const sku = `SKU-${++this.#items}`;
    await this.holdfast.count({ sku, on_hand: onHand });
    const id = await this.admin.createVariant(sku, fields);
    await this.settled();
    return { sku, id };
  }

  async cart(item: Item, quantity = 1): Promise<Buyer> {
    const buyer = new Buyer(this.shop);
    accepted(await buyer.add(item.id, quantity));
    return buyer;
  }

  async checkout(item: Item, quantity = 1): Promise<{ buyer: Buyer; order: Outcome }> {
    const buyer = await this.cart(item, quantity);
    return { buyer, order: accepted(await buyer.checkOut()) };
  }

  async paidOrder(item: Item, quantity = 1): Promise<Outcome> {
    const order = accepted(await (await this.checkout(item, quantity)).buyer.pay());
    await this.settled();
    return order;
  }

  async reservation({ code }: Outcome) {
    return (await this.holdfast.reservation(`north:${code}`)) ?? assert.fail(`${code} has no reservation`);
  }

  /** Ends an unpaid order's hold as its deadline would, without a wait that depends on the machine. */
  async expire(order: Outcome): Promise<void> {
    await this.settled();
    const { id, state, revision, lines } = await this.reservation(order);
    const cart = {
      revision: (revision ?? 0) + 1,
      lines: lines.map(({ sku, held }) => ({ sku, quantity: held })),
    };
    assert.ok(
      (await this.holdfast.putCart(id, { ...cart, reopen: true, ttl_ms: state === "cart" ? 1 : undefined }))
        .ok,
    );
    if (state === "ordered") assert.ok((await this.holdfast.order(id, { ttl_ms: 1 })).ok);
    await eventually(async () => (await this.reservation(order)).state, "expired");
  }

  async sellElsewhere({ sku }: Item, quantity = 1): Promise<boolean> {
    return (await this.holdfast.reserve({ state: "paid", channel: "market", lines: [{ sku, quantity }] })).ok;
  }

  /** Waits until the shop has read every event so far, and has nothing left to do. */
  async settled(): Promise<void> {
    const progress = `SELECT position || ' ' || (SELECT count(*) FROM holdfast_task) FROM holdfast_cursor WHERE feed = 'events'`;
    if (!this.shop.spec.holdfast) return;
    await eventually(
      async () => {
        const [after, tasks] = (await this.shop.query(progress)).split(" ");
        const { items } = await this.holdfast.read<{ items: unknown[] }>("/v1/events", {
          after,
          limit: 1000,
          subject_prefix: "north:",
        });
        return { tasks, unread: items.length };
      },
      { tasks: "0", unread: 0 },
    );
  }

  async figures({ sku }: Item): Promise<Record<string, unknown>> {
    const stock = (await this.holdfast.stock(sku)) ?? assert.fail(`Holdfast has no ${sku}`);
    const { on_hand, cart, ordered, paid, shortfall } = stock;
    return Object.fromEntries(
      Object.entries({ on_hand, cart, ordered, paid, shortfall }).filter(([, units]) => units !== 0),
    );
  }

  /** Checks Holdfast's figures that are not 0, and that Vendure's stock levels come to show the same. */
  async expectStock(
    item: Item,
    expected: Partial<Record<"on_hand" | "cart" | "ordered" | "paid" | "shortfall", number>>,
  ): Promise<void> {
    await this.settled();
    assert.deepEqual(await this.figures(item), expected);
    const { on_hand = 0, cart = 0, ordered = 0, paid = 0, shortfall = 0 } = expected;
    await eventually(async () => {
      const levels = await this.admin.stockLevels(item.id);
      return [
        levels.reduce((sum, level) => sum + level.stockOnHand, 0),
        levels.reduce((sum, level) => sum + level.stockAllocated, 0),
      ];
    }, [on_hand, cart + ordered + paid - shortfall]);
  }
}
