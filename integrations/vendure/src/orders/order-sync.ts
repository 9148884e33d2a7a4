import { Holdfast, type Reservation, type Result } from "@holdfast/client";
import { Injectable } from "@nestjs/common";
import { Logger, type RequestContext } from "@vendure/core";
import { DAY_MS, LOG_CONTEXT, Settings } from "../settings.js";
import { nextStep, type Step } from "./next-step.js";
import { Payments } from "./payments.js";
import { isArchived, isPaid, nextStepId, Reservations } from "./reservations.js";
import { type ShopOrder, ShopOrders } from "./shop-orders.js";
import { Units } from "./units.js";

const STEPS_MAX = 10;

function applied(result: Result<Reservation>): Reservation {
  if (!result.ok) throw new Error(`Holdfast answered ${result.code}: ${result.detail}`);
  return result.value;
}

function hasEnded(reservation: Reservation | undefined): boolean {
  return reservation?.state === "cancelled" || reservation?.state === "refund_due";
}

/**
 * Makes a reservation agree with its order as Vendure has committed it. It goes by the two states, not by
 * what happened, so it may run any number of times, and mends whatever a rollback or a crash left.
 */
@Injectable()
export class OrderSync {
  constructor(
    private readonly holdfast: Holdfast,
    private readonly orders: ShopOrders,
    private readonly reservations: Reservations,
    private readonly payments: Payments,
    private readonly settings: Settings,
  ) {}

  async run(ctx: RequestContext, code: string): Promise<void> {
    const order = await this.orders.find(ctx, code);
    const current = await this.holdfast.reservation(this.settings.id(code)).catch((error: unknown) => {
      if (!isArchived(error)) throw error;
      return "archived" as const;
    });

    if (current === "archived") {
      if (order && order.state !== "Cancelled") await this.#followArchived(ctx, order);
    } else if (!order && isPaid(current)) {
      Logger.error(
        `Holdfast has a paid order ${code} that this shop lacks. Has another shop its name?`,
        LOG_CONTEXT,
      );
    } else if (order?.isPlaced && order.lines.length > 0 && current && isPaid(current)) {
      await this.#followPaid(ctx, order, current);
    } else if (!order || (order.state === "Cancelled" && order.units.isEmpty)) {
      if (current && !hasEnded(current))
        applied(await this.holdfast.cancel(current.id, { refund: isPaid(current) }));
    } else if (!order.units.isEmpty && (order.isPlaced || (await this.payments.areComplete(ctx, order)))) {
      await this.#pay(ctx, order, current);
    } else if (hasEnded(current)) {
      // Its id can hold nothing again, so the buyer needs a new cart.
      if (!order.isPlaced)
        await this.payments.cancelOrder(ctx, order, "Its reservation was cancelled in Holdfast.");
    } else if (current?.state === "cart" || current?.state === "ordered") {
      await this.#followUnpaid(order, current);
    }
  }

  async #followArchived(ctx: RequestContext, order: ShopOrder): Promise<void> {
    if (order.isPlaced)
      Logger.warn(
        `Order ${order.code} is archived in Holdfast. Count any goods that came back.`,
        LOG_CONTEXT,
      );
    else if (await this.payments.areComplete(ctx, order)) await this.payments.refundDue(ctx, order);
    else await this.payments.cancelOrder(ctx, order, "Its reservation was archived in Holdfast.");
  }

  /** Takes no units: that would keep an abandoned cart held for ever. */
  async #followUnpaid(order: ShopOrder, current: Reservation): Promise<void> {
    const { cartTtlMs, checkoutTtlMs } = this.settings;
    const held = Units.heldBy(current);
    const kept = held.atMost(order.units);
    const state =
      kept.isEmpty || order.state === "AddingItems" || order.state === "Draft" ? "cart" : current.state;
    // Only a payment holds for so long, and the order has none.
    const isTooLong =
      Date.parse(current.expires_at ?? "") > Date.now() + Math.max(cartTtlMs, checkoutTtlMs) + DAY_MS;

    if (!kept.equals(held) || state !== current.state || isTooLong) {
      // Under its present customer, since the new one's cap could refuse it.
      const customer = current.customer ?? order.customer;
      current = applied(await this.reservations.putCart({ ...order, customer }, current, kept));
      if (state === "ordered") await this.holdfast.order(current.id, { ttl_ms: checkoutTtlMs });
    }
    // If this is refused, so is the checkout, which tells the buyer why.
    if (state === "cart" && current.customer !== order.customer)
      await this.reservations.putCart(order, current, kept);
  }

  async #pay(ctx: RequestContext, order: ShopOrder, current: Reservation | undefined): Promise<void> {
    const asked = Units.sum(current?.lines ?? [], (line) => line.quantity);
    let result =
      asked.equals(order.units) || isPaid(current)
        ? undefined
        : await this.reservations.putCart(order, current, order.units);
    if (result?.ok !== false) result = await this.holdfast.pay(order.reservationId);

    if (!result.ok && order.sent.isEmpty) await this.payments.refundDue(ctx, order);
    else if (order.isPlaced) await this.#followPaid(ctx, order, applied(result));
    // Vendure was refused the units when the payment came, but they are there after all.
    else if (order.state === "ArrangingPayment") await this.payments.placeOrder(ctx, order);
  }

  async #followPaid(ctx: RequestContext, order: ShopOrder, current: Reservation): Promise<void> {
    for (let taken = 0, step; (step = nextStep(order, current)); taken++) {
      if (taken === STEPS_MAX) throw new Error(`${current.id} does not come to agree with its order`);
      current = applied(await this.#take(ctx, order, current, step));
    }
    await this.orders.confirm(ctx, order);
  }

  async #take(
    ctx: RequestContext,
    order: ShopOrder,
    current: Reservation,
    { name, units }: Step,
  ): Promise<Result<Reservation>> {
    const body = { id: nextStepId(current), lines: units.lines };
    switch (name) {
      case "edit":
        return this.reservations.edit(current, units);
      case "ship":
        return this.holdfast.ship(order.reservationId, { ...body, at: order.lastFulfilledAt });
      case "return":
        return this.holdfast.return(order.reservationId, {
          ...body,
          at: await this.orders.lastReturnedAt(ctx, order),
        });
      case "cancel":
        return this.holdfast.cancel(order.reservationId, { ...body, refund: true });
      case "unship":
        return this.holdfast.unship(order.reservationId, body);
    }
  }
}
