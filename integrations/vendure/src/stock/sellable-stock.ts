import { Holdfast } from "@holdfast/client";
import { Injectable } from "@nestjs/common";
import {
  type Channel,
  type ID,
  Order,
  type RequestContext,
  RequestContextCacheService,
  type StockLocation,
  TransactionalConnection,
} from "@vendure/core";
import DataLoader from "dataloader";
import { ignoreUnavailable } from "../errors.js";
import { ignoreArchived } from "../orders/reservations.js";
import { Units } from "../orders/units.js";
import { RequestNotes } from "../request-notes.js";
import { Settings } from "../settings.js";
import { Catalog } from "./catalog.js";
import { toVendureInt } from "./stock-mirror.js";

/** A page is better shown with the mirror's figures than after a wait. */
const ONCE = { retry: false };

/** How many units a request's buyer could have. */
@Injectable()
export class SellableStock {
  constructor(
    private readonly connection: TransactionalConnection,
    private readonly cache: RequestContextCacheService,
    private readonly holdfast: Holdfast,
    private readonly catalog: Catalog,
    private readonly notes: RequestNotes,
    private readonly settings: Settings,
  ) {}

  /** Counts what the buyer already holds. Nothing, if the variant is not tracked or Holdfast is down. */
  of(ctx: RequestContext, variantId: ID): Promise<number | undefined> {
    // The search indexer changes the channel of one context.
    const { channel } = ctx;
    return this.cache
      .get(ctx, `holdfast.sellable.${channel.id}`, () => this.#loader(ctx, channel))
      .load(variantId);
  }

  locations(ctx: RequestContext, channel: Channel): Promise<StockLocation[]> {
    return this.cache.get(ctx, `holdfast.locations.${channel.id}`, () =>
      this.catalog.locations(ctx, channel),
    );
  }

  /** Vendure asks for one product after another. Those that come while a call is under way share the next. */
  #loader(ctx: RequestContext, channel: Channel): DataLoader<ID, number | undefined> {
    let underWay: Promise<unknown> = Promise.resolve();
    const read = (ids: readonly ID[]) => {
      const levels = this.#read(ctx, channel, ids);
      underWay = levels.catch(() => null);
      return levels;
    };
    return new DataLoader(read, {
      cache: false,
      batchScheduleFn: (start) => void underWay.then(() => setImmediate(start)),
    });
  }

  async #read(ctx: RequestContext, channel: Channel, ids: readonly ID[]): Promise<(number | undefined)[]> {
    const skus = await this.catalog.skusOf(ctx, ids);
    const warehouse = [
      ...new Set((await this.locations(ctx, channel)).map((location) => this.settings.warehouse(location))),
    ];
    if (skus.size === 0 || warehouse.length === 0) return ids.map(() => undefined);

    const ownId = await this.#ownReservationId(ctx);
    const query = { channel: this.settings.channel(channel), warehouse };
    const units = await this.notes
      .ask(ctx, async () => {
        const [items, own] = await Promise.all([
          this.holdfast.availability([...new Set(skus.values())], query, ONCE),
          ownId === undefined ? undefined : this.holdfast.reservation(ownId, ONCE).catch(ignoreArchived),
        ]);
        return Units.sum(items, ({ sellable }) => toVendureInt(sellable)).plus(Units.heldBy(own));
      })
      .catch(ignoreUnavailable);
    return ids.map((id) => {
      const sku = skus.get(String(id));
      return sku === undefined ? undefined : units?.of(sku);
    });
  }

  async #ownReservationId(ctx: RequestContext): Promise<string | undefined> {
    // A job has the session of the buyer who caused it, but no request, and works for everyone.
    const id =
      this.notes.of(ctx).orderId ??
      (ctx.req && ctx.apiType === "shop" ? ctx.session?.activeOrderId : undefined);
    if (!id) return undefined;
    const order = await this.connection.getRepository(ctx, Order).findOne({
      where: { id },
      select: { id: true, code: true, active: true, state: true },
      loadEagerRelations: false,
    });
    return order && (order.active || order.state === "Draft") ? this.settings.id(order.code) : undefined;
  }
}
