import { randomUUID } from "node:crypto";
import {
  type Count,
  type CountResults,
  Holdfast,
  type Line,
  RequestError,
  type Reservation,
  type Result,
} from "@holdfast/client";
import { Injectable } from "@nestjs/common";
import {
  idsAreEqual,
  Order,
  OrderLine,
  type RequestContext,
  RequestContextService,
  StockLevel,
  TransactionalConnection,
} from "@vendure/core";
import { In } from "typeorm";
import { StockRefusedError } from "../errors.js";
import { Holds } from "../orders/holds.js";
import { type ShopOrder, ShopOrders } from "../orders/shop-orders.js";
import { sliceOf, Units } from "../orders/units.js";
import { Outbox } from "../outbox/outbox.js";
import { Settings } from "../settings.js";
import { Allocations } from "../stock/allocations.js";
import { Catalog, type TrackedVariant } from "../stock/catalog.js";

export interface LoadReport {
  /** Stock levels that Holdfast lacked, and now has. */
  counted: number;
  /** Stock levels that Holdfast had already. Its own figure stands. */
  known: number;
  orders: number;
  problems: string[];
}

const VARIANTS_PER_BATCH = 500;
const COUNTS_PER_BATCH = 5000;
const PATIENT = { deadlineMs: 60_000 };

function loaded<T>(result: Result<T>): T {
  if (!result.ok) throw new StockRefusedError(result.detail);
  return result.value;
}

/** Gives Holdfast what a shop had before the plugin. Running it again loads only what is still missing. */
@Injectable()
export class ShopLoader {
  constructor(
    private readonly connection: TransactionalConnection,
    private readonly contexts: RequestContextService,
    private readonly holdfast: Holdfast,
    private readonly allocations: Allocations,
    private readonly catalog: Catalog,
    private readonly holds: Holds,
    private readonly orders: ShopOrders,
    private readonly outbox: Outbox,
    private readonly settings: Settings,
  ) {}

  async load(): Promise<LoadReport> {
    const ctx = await this.contexts.create({ apiType: "admin" });
    const report: LoadReport = { counted: 0, known: 0, orders: 0, problems: [] };
    const variants = await this.catalog.variants(ctx);
    for (let start = 0; start < variants.length; start += VARIANTS_PER_BATCH) {
      await this.#loadStock(ctx, variants.slice(start, start + VARIANTS_PER_BATCH), report);
    }

    const open = await this.connection
      .getRepository(ctx, Order)
      .createQueryBuilder("order")
      .select("order.code", "code")
      .where("order.state NOT IN ('Shipped', 'Delivered', 'Cancelled')")
      .andWhere("(order.orderPlacedAt IS NOT NULL OR order.state = 'ArrangingPayment')")
      // Placed orders have the first claim.
      .orderBy("order.orderPlacedAt", "ASC", "NULLS LAST")
      .getRawMany<{ code: string }>();
    for (const { code } of open) {
      try {
        if (await this.connection.withTransaction(ctx, (inner) => this.#loadOrder(inner, code)))
          report.orders++;
      } catch (error) {
        if (!(error instanceof StockRefusedError || error instanceof RequestError)) throw error;
        report.problems.push(`Order ${code}: ${error.message}`);
      }
    }
    return report;
  }

  async #loadStock(ctx: RequestContext, variants: TrackedVariant[], report: LoadReport): Promise<void> {
    const known = new Set<string>();
    const skus = variants.map(({ sku }) => sku).filter((sku) => sku !== "");
    if (skus.length < variants.length)
      report.problems.push("Some tracked variants have no SKU, and cannot be sold.");
    for await (const { sku, warehouses } of this.holdfast.stocks({ sku: skus }, PATIENT)) {
      for (const { warehouse } of warehouses) known.add(JSON.stringify([sku, warehouse]));
    }

    const levels = await this.connection.getRepository(ctx, StockLevel).find({
      where: { productVariantId: In(variants.map(({ id }) => id)) },
      relations: { stockLocation: true },
      order: { id: "ASC" },
    });
    const missing: Count[] = [];
    for (const level of levels) {
      const sku = variants.find(({ id }) => idsAreEqual(id, level.productVariantId))?.sku;
      if (!sku) continue;
      const warehouse = this.settings.warehouse(level.stockLocation);
      if (known.has(JSON.stringify([sku, warehouse]))) report.known++;
      else missing.push({ sku, warehouse, on_hand: Math.max(level.stockOnHand, 0) });
      known.add(JSON.stringify([sku, warehouse]));
    }

    for (let start = 0; start < missing.length; start += COUNTS_PER_BATCH) {
      const counts = missing.slice(start, start + COUNTS_PER_BATCH);
      const body = { id: this.settings.id(`load-${randomUUID()}`), counts };
      const { items } = loaded(
        await this.holdfast.call<CountResults>(
          { method: "POST", path: "/v1/stock/count-batches", body },
          PATIENT,
        ),
      );
      items.forEach((item, index) => {
        if ("code" in item) report.problems.push(`SKU ${counts[index]?.sku ?? ""}: ${item.detail}`);
        else report.counted++;
      });
    }
    await this.outbox.mirror(ctx, skus);
  }

  /** Returns whether there was anything to load. */
  async #loadOrder(ctx: RequestContext, code: string): Promise<boolean> {
    let order = await this.orders.get(ctx, code);
    if (!order.isPlaced) {
      if (order.units.isEmpty || (await this.holdfast.reservation(order.reservationId, PATIENT)))
        return false;
      await this.holds.forCheckout(ctx, order, this.settings.checkoutTtlMs);
      return true;
    }
    if (order.lines.length > 0) return false;

    const all = await this.connection.getRepository(ctx, OrderLine).findBy({ order: { id: order.id } });
    const skus = await this.catalog.skusOf(
      ctx,
      all.map((line) => line.productVariantId),
    );
    await this.orders.keep(
      ctx,
      all.flatMap(({ id, productVariantId }) => {
        const sku = skus.get(String(productVariantId));
        return sku === undefined ? [] : [{ id, sku }];
      }),
    );
    order = await this.orders.get(ctx, code);
    if (order.units.isEmpty) return false;

    const request = {
      id: order.reservationId,
      state: "paid",
      already_sold: true,
      channel: this.settings.channel(order.channel),
      customer: order.customer,
      warehouses: order.warehouses,
      lines: await this.#allocatedLines(ctx, order),
    } as const;
    await this.#loadShipments(order, loaded(await this.holdfast.reserve(request, PATIENT)));
    await this.orders.confirm(ctx, order);
    return true;
  }

  async #allocatedLines(ctx: RequestContext, order: ShopOrder): Promise<Line[]> {
    const lines: Line[] = [];
    for (const { id, sku, quantity } of order.lines) {
      const allocations = await this.allocations.of(ctx, id);
      const placed = allocations.map((one) => ({
        sku,
        quantity: one.quantity,
        warehouse: this.settings.warehouse(one.location),
      }));
      // Vendure allocates less than the line has when it oversells.
      lines.push(...sliceOf<Line>([...placed, { sku, quantity }], 0, quantity));
    }
    return lines;
  }

  /**
   * What has been sent is no longer on hand, so it is received and shipped at the same moment in the past.
   * The two cancel out, whether or not the stock has been counted since.
   */
  async #loadShipments(order: ShopOrder, reservation: Reservation): Promise<void> {
    if (order.sent.isEmpty || !Units.sentBy(reservation).isEmpty) return;
    const at = order.lastFulfilledAt;
    const lines = order.sent.lines.flatMap(({ sku, quantity }) => {
      const places = reservation.lines.filter((line) => line.sku === sku);
      return sliceOf(
        places.map(({ warehouse, held }) => ({ sku, warehouse, quantity: held })),
        0,
        quantity,
      );
    });
    for (const [index, { sku, warehouse, quantity }] of lines.entries()) {
      const id = `${reservation.id}:load-${index}`;
      loaded(
        await this.holdfast.adjust(
          { id, sku, warehouse, delta: quantity, at, reason: "Sent before the load" },
          PATIENT,
        ),
      );
    }
    loaded(await this.holdfast.ship(reservation.id, { id: "load", lines, at }, PATIENT));
  }
}
