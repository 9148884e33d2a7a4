import { Holdfast, type Reservation, type Result } from "@holdfast/client";
import { Injectable } from "@nestjs/common";
import type { RequestContext } from "@vendure/core";
import { StockRefusedError } from "../errors.js";
import { Outbox } from "../outbox/outbox.js";
import { RequestNotes } from "../request-notes.js";
import { DAY_MS } from "../settings.js";
import { ignoreArchived, isPaid, Reservations } from "./reservations.js";
import type { ShopOrder } from "./shop-orders.js";
import { Units } from "./units.js";

/** Holdfast's longest. It covers the time from Vendure's commit of a payment until `pay`, however long. */
const PAYMENT_TTL_MS = 31 * DAY_MS;

function granted(result: Result<Reservation>): Reservation {
  if (!result.ok) throw StockRefusedError.from(result);
  return result.value;
}

/**
 * Takes units inside Vendure's transaction, so that a refusal can stop it. Nothing here is final: if the
 * transaction does not commit, `OrderSync` gives the units back.
 * Each call may throw `StockRefusedError` or `StockUnavailableError`.
 */
@Injectable()
export class Holds {
  constructor(
    private readonly holdfast: Holdfast,
    private readonly reservations: Reservations,
    private readonly notes: RequestNotes,
    private readonly outbox: Outbox,
  ) {}

  read(ctx: RequestContext, reservationId: string): Promise<Reservation | undefined> {
    return this.notes.ask(ctx, () => this.holdfast.reservation(reservationId).catch(ignoreArchived));
  }

  /** Makes the cart hold `wanted`. Of SKUs other than `needed`, it keeps what it has if they are sold out. */
  forCart(ctx: RequestContext, order: ShopOrder, wanted: Units, needed?: string): Promise<void> {
    return this.notes.ask(ctx, async () => {
      const current = await this.read(ctx, order.reservationId);
      const held = Units.heldBy(current);
      let units = wanted.atLeast(held);
      while (!units.equals(held)) {
        const result = await this.#putCart(ctx, order, current, units);
        if (result.ok) return;
        const short = new Set(result.code === "sold_out" ? result.short.map(({ sku }) => sku) : []);
        const fewer = Units.sum(units.lines, ({ sku, quantity }) =>
          short.has(sku) ? held.of(sku) : quantity,
        );
        if (fewer.equals(units) || (needed !== undefined && short.has(needed)))
          throw StockRefusedError.from(result);
        units = fewer;
      }
    });
  }

  /** Frees a cart's units at once, for another to take. Unlike a cancel, it lets the cart be filled again. */
  emptyCart(ctx: RequestContext, order: ShopOrder): Promise<void> {
    return this.notes.ask(ctx, async () => {
      const current = await this.read(ctx, order.reservationId);
      if (!Units.heldBy(current).isEmpty)
        granted(await this.reservations.putCart(order, current, new Units()));
    });
  }

  /** Holds all of the order for at least `ttlMs` from now. */
  async forCheckout(ctx: RequestContext, order: ShopOrder, ttlMs: number): Promise<void> {
    if (order.units.isEmpty) return;
    await this.notes.ask(ctx, async () => {
      const id = order.reservationId;
      const current = await this.read(ctx, id);
      if (isPaid(current)) return;
      const isHeld = current?.state === "ordered" && Units.heldBy(current).equals(order.units);
      if (
        isHeld &&
        current.customer === order.customer &&
        (await this.holdfast.extend(id, { ttl_ms: ttlMs })).ok
      )
        return;
      const { revision } = granted(await this.#putCart(ctx, order, current, order.units));
      granted(await this.holdfast.order(id, { revision: revision ?? undefined, ttl_ms: ttlMs }));
    });
  }

  forPayment(ctx: RequestContext, order: ShopOrder): Promise<void> {
    return this.forCheckout(ctx, order, PAYMENT_TTL_MS);
  }

  /** Adds to a placed order. */
  async forGrowth(ctx: RequestContext, order: ShopOrder, more: Units): Promise<void> {
    const units = order.units.plus(more);
    const current = await this.read(ctx, order.reservationId);
    if (!current || !(isPaid(current) || current.state === "cancelled"))
      return this.forPayment(ctx, { ...order, units });
    const held = Units.heldBy(current);
    const missing = units.minus(held).minus(Units.sentBy(current));
    // Even if nothing is missing: a cancel of these very units may be on its way, and this takes its id.
    granted(await this.notes.ask(ctx, () => this.reservations.edit(current, held.plus(missing))));
  }

  async #putCart(ctx: RequestContext, order: ShopOrder, current: Reservation | undefined, units: Units) {
    const result = await this.reservations.putCart(order, current, units);
    // No event tells that a cart has been archived.
    if (!result.ok && result.code === "cancelled") await this.outbox.orderChanged(ctx, order.code);
    return result;
  }
}
