import { Holdfast, type Reservation, RequestError, type Result } from "@holdfast/client";
import { Injectable } from "@nestjs/common";
import { StockRefusedError, StockUnavailableError } from "../errors.js";
import { Settings } from "../settings.js";
import type { ShopOrder } from "./shop-orders.js";
import type { Units } from "./units.js";

export function isPaid(reservation: Reservation | undefined): boolean {
  return reservation?.state === "paid" || reservation?.state === "shipped";
}

export function isArchived(error: unknown): error is RequestError {
  return error instanceof RequestError && error.code === "archived";
}

/** For a read of what a reservation holds: one that is archived holds nothing. */
export function ignoreArchived(error: unknown): undefined {
  if (!isArchived(error)) throw error;
  return undefined;
}

/**
 * A step that was given up on may still arrive. It has the same id as the one that was decided on in its
 * place, so only one of them takes effect.
 */
export function nextStepId({ steps }: Reservation): string {
  return `step-${steps + 1}`;
}

/** The calls on an order's reservation that need more than the client does. The order must be locked. */
@Injectable()
export class Reservations {
  constructor(
    private readonly holdfast: Holdfast,
    private readonly settings: Settings,
  ) {}

  /** Makes the reservation, last read as `current`, a cart of exactly `units`. */
  async putCart(
    order: ShopOrder,
    current: Reservation | undefined,
    units: Units,
  ): Promise<Result<Reservation>> {
    if (order.warehouses.length === 0) throw new StockRefusedError("This channel has no stock location.");
    const revision = (current?.revision ?? 0) + 1;
    const result = await this.#take(
      this.holdfast.putCart(order.reservationId, {
        revision,
        lines: units.lines,
        reopen: true,
        channel: current ? undefined : this.settings.channel(order.channel),
        customer: order.customer,
        warehouses: order.warehouses,
        ttl_ms: this.settings.cartTtlMs,
      }),
    );
    // A request that was given up on came late, and overtook this one.
    if (result.ok && result.value.revision !== revision) throw new StockUnavailableError();
    return result;
  }

  edit(current: Reservation, units: Units): Promise<Result<Reservation>> {
    const step = { id: nextStepId(current), lines: units.lines, reopen: true };
    return this.#take(this.holdfast.edit(current.id, step));
  }

  async #take(call: Promise<Result<Reservation>>): Promise<Result<Reservation>> {
    const result = await call.catch((error: unknown) => {
      if (isArchived(error)) return { ok: false, code: "cancelled", detail: error.message } as const;
      if (!(error instanceof RequestError && error.code === "unknown_sku")) throw error;
      return { ok: false, code: "sold_out", detail: error.message, short: [] } satisfies Result<Reservation>;
    });
    const kit = result.ok ? result.value.kits[0] : undefined;
    if (kit) throw new StockRefusedError(`${kit.sku} is a kit, which this shop cannot sell.`);
    return result;
  }
}
