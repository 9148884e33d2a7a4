import type { Reservation } from "@holdfast/client";
import { Injectable } from "@nestjs/common";
import {
  Allocation,
  type ID,
  idsAreEqual,
  type LocationWithQuantity,
  type OrderLine,
  type RequestContext,
  TransactionalConnection,
} from "@vendure/core";
import { ignoreUnavailable, StockRefusedError } from "../errors.js";
import { Holds } from "../orders/holds.js";
import { type ShopOrder, ShopOrders } from "../orders/shop-orders.js";
import { sliceOf, Units } from "../orders/units.js";
import { RequestNotes } from "../request-notes.js";
import { Settings } from "../settings.js";
import { Catalog } from "./catalog.js";

interface Place {
  warehouse: string;
  quantity: number;
}

function placesOf(reservation: Reservation | undefined, sku: string): Place[] {
  return (reservation?.lines ?? [])
    .filter((line) => line.sku === sku)
    .map(({ warehouse, held, shipped, returned }) => ({ warehouse, quantity: held + shipped - returned }));
}

/** Tells Vendure in which locations Holdfast has an order line's units. */
@Injectable()
export class Allocations {
  constructor(
    private readonly connection: TransactionalConnection,
    private readonly orders: ShopOrders,
    private readonly holds: Holds,
    private readonly catalog: Catalog,
    private readonly notes: RequestNotes,
    private readonly settings: Settings,
  ) {}

  async allocate(
    ctx: RequestContext,
    orderLine: OrderLine,
    quantity: number,
  ): Promise<LocationWithQuantity[]> {
    const order = await this.orders.get(ctx, orderLine.order.code);
    const grows = order.state === "Modifying" && !this.notes.of(ctx).cancelsFulfillment;
    const places = grows
      ? await this.#take(ctx, order, orderLine, quantity)
      : await this.#find(ctx, order, orderLine);

    const locations = await this.catalog.locations(ctx, order.channel);
    const found = sliceOf(places, 0, quantity).flatMap((place) => {
      const location = locations.find((candidate) => this.settings.warehouse(candidate) === place.warehouse);
      return location ? [{ location, quantity: place.quantity }] : [];
    });
    // An order that was paid is placed even if Holdfast cannot say where its units are.
    const rest = locations.slice(0, 1).map((location) => ({ location, quantity }));
    return sliceOf([...found, ...rest], 0, quantity);
  }

  /** Vendure would take each fulfilment from the line's first location, even once that has sent its share. */
  async sell(ctx: RequestContext, orderLine: OrderLine, quantity: number): Promise<LocationWithQuantity[]> {
    const fulfillments = await this.orders.fulfillments(ctx, [orderLine.id]);
    const earlier = (fulfillments.get(String(orderLine.id))?.quantity ?? quantity) - quantity;
    return sliceOf(await this.of(ctx, orderLine.id), earlier, quantity);
  }

  /** What Vendure has recorded for a line, oldest first. */
  async of(ctx: RequestContext, id: ID): Promise<LocationWithQuantity[]> {
    const allocations = await this.connection.getRepository(ctx, Allocation).find({
      where: { orderLine: { id } },
      relations: { stockLocation: true },
      order: { createdAt: "ASC", id: "ASC" },
    });
    return allocations.map(({ stockLocation, quantity }) => ({ location: stockLocation, quantity }));
  }

  async #find(ctx: RequestContext, order: ShopOrder, orderLine: OrderLine): Promise<Place[]> {
    const index = order.lines.findIndex(({ id }) => idsAreEqual(id, orderLine.id));
    const line = order.lines[index];
    if (!line) return [];
    const reservation = await this.holds.read(ctx, order.reservationId).catch(ignoreUnavailable);
    // Several lines may have one SKU.
    const earlier = Units.sum(order.lines.slice(0, index), ({ quantity }) => quantity).of(line.sku);
    return sliceOf(placesOf(reservation, line.sku), earlier, line.quantity);
  }

  async #take(
    ctx: RequestContext,
    order: ShopOrder,
    orderLine: OrderLine,
    quantity: number,
  ): Promise<Place[]> {
    const line = order.lines.find(({ id }) => idsAreEqual(id, orderLine.id));
    const sku = line?.sku ?? (await this.catalog.skuOf(ctx, orderLine.productVariantId));
    if (sku === undefined) return [];
    if (!line && orderLine.quantity > 0)
      throw new StockRefusedError(`Holdfast does not have this order's ${sku}.`);

    const before = placesOf(await this.holds.read(ctx, order.reservationId), sku);
    await this.holds.forGrowth(ctx, order, Units.one(sku, quantity));
    await this.orders.keep(ctx, [{ id: orderLine.id, sku }]);
    return placesOf(await this.holds.read(ctx, order.reservationId), sku).flatMap(
      ({ warehouse, quantity }) => {
        const added = quantity - (before.find((place) => place.warehouse === warehouse)?.quantity ?? 0);
        return added > 0 ? [{ warehouse, quantity: added }] : [];
      },
    );
  }
}
