import { Injectable } from "@nestjs/common";
import {
  Cancellation,
  type Channel,
  ChannelService,
  FulfillmentLine,
  type ID,
  Order,
  type OrderState,
  type RequestContext,
  TransactionalConnection,
} from "@vendure/core";
import { In } from "typeorm";
import { HoldfastOrderLine } from "../entities.js";
import { lock } from "../locks.js";
import { Settings } from "../settings.js";
import { Catalog } from "../stock/catalog.js";
import { Units } from "./units.js";

export interface ShopLine {
  id: ID;
  sku: string;
  quantity: number;
  /** In fulfilments that were not cancelled. More than `quantity` after a return. */
  fulfilled: number;
  confirmed: boolean;
}

/** A Vendure order, as far as its stock is concerned. */
export interface ShopOrder {
  id: ID;
  code: string;
  reservationId: string;
  state: OrderState;
  isPlaced: boolean;
  channel: Channel;
  warehouses: string[];
  customer: string;
  /** Only those that Holdfast keeps. */
  lines: ShopLine[];
  /** All that it should have, sent or not. */
  units: Units;
  sent: Units;
  lastFulfilledAt: string | undefined;
}

const DEFAULT_CHANNEL_CODE = "__default_channel__";

@Injectable()
export class ShopOrders {
  constructor(
    private readonly connection: TransactionalConnection,
    private readonly channels: ChannelService,
    private readonly catalog: Catalog,
    private readonly settings: Settings,
  ) {}

  /** Locks the order until the transaction ends, and reads it. Nothing else then changes its reservation. */
  async find(ctx: RequestContext, code: string): Promise<ShopOrder | undefined> {
    await lock(this.connection, ctx, `order:${code}`);
    const order = await this.connection.getRepository(ctx, Order).findOne({
      where: { code },
      relations: { lines: true, channels: true, customer: true },
      order: { lines: { createdAt: "ASC", id: "ASC" } },
      loadEagerRelations: false,
    });
    if (!order) return undefined;

    const lineIds = order.lines.map((line) => line.id);
    const kept = await this.connection
      .getRepository(ctx, HoldfastOrderLine)
      .findBy({ orderLineId: In(lineIds) });
    const keptById = new Map(kept.map((line) => [String(line.orderLineId), line]));
    const isPlaced = kept.length > 0 || Boolean(order.orderPlacedAt);
    const skus = isPlaced
      ? undefined
      : await this.catalog.skusOf(
          ctx,
          order.lines.map((line) => line.productVariantId),
        );
    const fulfillments = isPlaced ? await this.fulfillments(ctx, lineIds) : new Map<string, never>();

    const lines = order.lines.flatMap(({ id, productVariantId, quantity }) => {
      const { sku = skus?.get(String(productVariantId)), confirmed = false } = keptById.get(String(id)) ?? {};
      const fulfilled = fulfillments.get(String(id))?.quantity ?? 0;
      if (order.state === "Cancelled") quantity = Math.min(quantity, fulfilled);
      return sku === undefined ? [] : [{ id, sku, quantity, fulfilled, confirmed }];
    });
    const channel = await this.channelOf(ctx, order);
    return {
      id: order.id,
      code,
      reservationId: this.settings.id(code),
      state: order.state,
      isPlaced,
      channel,
      warehouses: await this.catalog.warehouses(ctx, channel),
      customer: this.settings.customer(order.customer, code),
      lines,
      units: Units.sum(lines, (line) => line.quantity),
      // Vendure does not record which units of a line were cancelled. Those not yet sent go first.
      sent: Units.sum(lines, (line) => Math.min(line.quantity, line.fulfilled)),
      lastFulfilledAt: [...fulfillments.values()].at(-1)?.at.toISOString(),
    };
  }

  async get(ctx: RequestContext, code: string): Promise<ShopOrder> {
    const order = await this.find(ctx, code);
    if (!order) throw new Error(`There is no order ${code}`);
    return order;
  }

  /** The one that it was made in. Every order is also in the default channel. */
  channelOf(ctx: RequestContext, { channels }: Order): Promise<Channel> {
    const own = channels.find(({ code }) => code !== DEFAULT_CHANNEL_CODE);
    return own ? this.channels.getChannelFromToken(ctx, own.token) : this.channels.getDefaultChannel(ctx);
  }

  /** By the order line's id, the one that was fulfilled last at the end. */
  async fulfillments(
    ctx: RequestContext,
    lineIds: ID[],
  ): Promise<Map<string, { quantity: number; at: Date }>> {
    const rows = await this.connection
      .getRepository(ctx, FulfillmentLine)
      .createQueryBuilder("line")
      .innerJoin("line.fulfillment", "fulfillment")
      .select("line.orderLineId", "id")
      .addSelect("SUM(line.quantity)::int", "quantity")
      // The column has no time zone, and the database's may not be this process's.
      .addSelect("MAX(fulfillment.createdAt)::timestamptz", "at")
      .where({ orderLineId: In(lineIds) })
      .andWhere("fulfillment.state != 'Cancelled'")
      .groupBy("line.orderLineId")
      .orderBy("at")
      .getRawMany<{ id: ID; quantity: number; at: Date }>();
    return new Map(rows.map((row) => [String(row.id), row]));
  }

  async lastReturnedAt(ctx: RequestContext, order: ShopOrder): Promise<string | undefined> {
    const row = await this.connection
      .getRepository(ctx, Cancellation)
      .createQueryBuilder("movement")
      .select("MAX(movement.createdAt)::timestamptz", "at")
      .where({ orderLine: { id: In(order.lines.map((line) => line.id)) } })
      .getRawOne<{ at: Date | null }>();
    return row?.at?.toISOString();
  }

  /** From now on Holdfast keeps these lines of a placed order. */
  async keep(ctx: RequestContext, lines: { id: ID; sku: string }[]): Promise<void> {
    if (lines.length === 0) return;
    await this.connection.getRepository(ctx, HoldfastOrderLine).upsert(
      lines.map(({ id, sku }) => ({ orderLineId: id, sku })),
      ["orderLineId"],
    );
  }

  async confirm(ctx: RequestContext, order: ShopOrder): Promise<void> {
    const ids = order.lines.filter((line) => !line.confirmed).map((line) => line.id);
    if (ids.length === 0) return;
    await this.connection
      .getRepository(ctx, HoldfastOrderLine)
      .update({ orderLineId: In(ids) }, { confirmed: true });
  }
}
