import { Injectable } from "@nestjs/common";
import {
  type ID,
  idsAreEqual,
  type MergedOrderLine,
  type Order,
  type OrderLine,
  type ProductVariant,
  ProductVariantService,
  type RequestContext,
} from "@vendure/core";
import { refusalOf, StockRefusedError } from "../errors.js";
import { RequestNotes } from "../request-notes.js";
import { Catalog } from "../stock/catalog.js";
import { Holds } from "./holds.js";
import { ShopOrders } from "./shop-orders.js";
import { Units } from "./units.js";

/** Holds what a buyer puts into a cart. A draft order holds nothing before its checkout. */
@Injectable()
export class Carts {
  constructor(
    private readonly variants: ProductVariantService,
    private readonly orders: ShopOrders,
    private readonly holds: Holds,
    private readonly catalog: Catalog,
    private readonly notes: RequestNotes,
  ) {}

  /**
   * Vendure passes the line's new quantity, unless it has cut the request down to the stock: then it passes
   * what is added. This holds the least that it can mean, and `lineChanged` holds the rest.
   */
  async willAdd(ctx: RequestContext, order: Order, variant: ProductVariant, quantity: number): Promise<void> {
    const lines = order.lines.filter(({ productVariantId }) => idsAreEqual(productVariantId, variant.id));
    const existing = lines.reduce((sum, line) => sum + line.quantity, 0);
    await this.#grow(ctx, order, variant.id, quantity > existing ? quantity - existing : 1);
  }

  async willAdjust(ctx: RequestContext, order: Order, line: OrderLine, quantity: number): Promise<void> {
    this.notes.of(ctx).orderId = order.id;
    if (quantity <= line.quantity) return;
    // Vendure cuts the quantity down to the stock only after this.
    const lines = order.lines.filter(({ productVariantId }) =>
      idsAreEqual(productVariantId, line.productVariantId),
    );
    const room = lines.reduce(
      (left, other) => left - other.quantity,
      await this.variants.getSaleableStockLevel(ctx, line.productVariant),
    );
    await this.#grow(ctx, order, line.productVariantId, Math.min(quantity - line.quantity, room));
  }

  async lineChanged(ctx: RequestContext, order: Order, line: OrderLine): Promise<void> {
    const notes = this.notes.of(ctx);
    const { growth } = notes;
    if (!growth || !idsAreEqual(growth.variantId, line.productVariantId)) return;
    notes.growth = undefined;
    const cart = await this.orders.get(ctx, order.code);
    if (cart.units.of(growth.sku) > growth.held) await this.holds.forCart(ctx, cart, cart.units, growth.sku);
  }

  /** Moves a guest's hold to the cart that their account already has. No refusal may stop a sign-in. */
  async merge(ctx: RequestContext, guest: Order, existing: Order, merged: MergedOrderLine[]): Promise<void> {
    Object.assign(this.notes.of(ctx), { orderId: existing.id, mergesCarts: true });
    const from = await this.orders.get(ctx, guest.code);
    const to = await this.orders.get(ctx, existing.code);
    if (to.state !== "AddingItems") return;
    const wanted = Units.sum(
      [...from.lines, ...to.lines],
      ({ id }) => merged.find(({ orderLineId }) => idsAreEqual(orderLineId, id))?.quantity ?? 0,
    );
    await refusalOf(this.holds.emptyCart(ctx, from).then(() => this.holds.forCart(ctx, to, wanted)));
  }

  async #grow(ctx: RequestContext, order: Order, variantId: ID, more: number): Promise<void> {
    const notes = this.notes.of(ctx);
    notes.orderId = order.id;
    if (order.state === "Draft" || notes.mergesCarts || more <= 0) return;
    const sku = await this.catalog.skuOf(ctx, variantId);
    if (sku === undefined) return;

    const cart = await this.orders.get(ctx, order.code);
    if (cart.state !== "AddingItems")
      throw new StockRefusedError("This order has just gone to the checkout.");
    const wanted = cart.units.plus(Units.one(sku, more));
    await this.holds.forCart(ctx, cart, wanted, sku);
    notes.growth = { variantId, sku, held: wanted.of(sku) };
  }
}
