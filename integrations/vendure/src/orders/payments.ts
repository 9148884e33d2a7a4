import { Injectable } from "@nestjs/common";
import {
  EventBus,
  type ID,
  isGraphQlErrorResult,
  Logger,
  Order,
  OrderService,
  orderTotalIsCovered,
  type Payment,
  type RequestContext,
  TransactionalConnection,
  VendureEvent,
} from "@vendure/core";
import { Outbox } from "../outbox/outbox.js";
import { LOG_CONTEXT, Settings } from "../settings.js";
import { type ShopOrder, ShopOrders } from "./shop-orders.js";

/** An order was paid when its units were gone, and has been cancelled. Tell the buyer. */
export class RefundDueEvent extends VendureEvent {
  constructor(
    readonly ctx: RequestContext,
    readonly orderId: ID,
  ) {
    super();
  }
}

const REFUND_REASON = "The stock was gone when the payment came.";

/** What happens in Vendure when a payment and its stock do not meet. */
@Injectable()
export class Payments {
  constructor(
    private readonly connection: TransactionalConnection,
    private readonly orderService: OrderService,
    private readonly eventBus: EventBus,
    private readonly orders: ShopOrders,
    private readonly outbox: Outbox,
    private readonly settings: Settings,
  ) {}

  async areComplete(ctx: RequestContext, { id, state }: ShopOrder): Promise<boolean> {
    if (state === "AddingItems" || state === "Draft") return false;
    const order = await this.#withPayments(ctx, { id });
    const hasPayment = order.payments.some(({ state }) => state === "Authorized" || state === "Settled");
    return hasPayment && orderTotalIsCovered(order, ["Authorized", "Settled"]);
  }

  /** Makes the transition that the payment would have. Another order process may still refuse it. */
  async placeOrder(ctx: RequestContext, { id, channel }: ShopOrder): Promise<void> {
    const isSettled = orderTotalIsCovered(await this.#withPayments(ctx, { id }), "Settled");
    await this.orderService.transitionToState(
      ctx.copy(channel),
      id,
      isSettled ? "PaymentSettled" : "PaymentAuthorized",
    );
  }

  async cancelOrder(ctx: RequestContext, order: ShopOrder, reason: string): Promise<void> {
    const result = await this.orderService.cancelOrder(ctx.copy(order.channel), {
      orderId: order.id,
      reason,
    });
    if (isGraphQlErrorResult(result))
      throw new Error(`Order ${order.code} cannot be cancelled: ${result.message}`);
    await this.#note(ctx, order.id, reason);
  }

  async refundDue(ctx: RequestContext, order: ShopOrder): Promise<void> {
    await this.cancelOrder(ctx, order, REFUND_REASON);
    // In a later transaction, so that money moves only once the cancellation is stored.
    if (this.settings.refund) await this.outbox.add(ctx, [{ kind: "refund", orderCode: order.code }]);
    await this.eventBus.publish(new RefundDueEvent(ctx.copy(order.channel), order.id));
  }

  /** A refund that fails is left to an admin: it may have moved money, so it is not tried again. */
  async refund(ctx: RequestContext, code: string): Promise<void> {
    const order = await this.#withPayments(ctx, { code });
    const channel = await this.orders.channelOf(ctx, order);
    for (const payment of order.payments) {
      const failure = await this.connection
        .withTransaction(ctx.copy(channel), (inner) => this.#giveBack(inner, payment))
        .catch((error: unknown) => String(error));
      if (failure === undefined) continue;
      Logger.error(`A payment of order ${code} could not be refunded: ${failure}`, LOG_CONTEXT);
      await this.#note(ctx, order.id, `Payment ${payment.id} must be refunded by hand: ${failure}`);
    }
  }

  /** Returns why it failed, if it did. */
  async #giveBack(ctx: RequestContext, payment: Payment): Promise<string | undefined> {
    if (payment.state === "Authorized") {
      const result = await this.orderService.cancelPayment(ctx, payment.id);
      return isGraphQlErrorResult(result) ? result.message : undefined;
    }
    const refunds = payment.refunds.filter(({ state }) => state !== "Failed");
    const amount = refunds.reduce((left, { total }) => left - total, payment.amount);
    if (payment.state !== "Settled" || amount <= 0) return undefined;
    const input = { paymentId: payment.id, amount, shipping: 0, adjustment: 0, reason: REFUND_REASON };
    const result = await this.orderService.refundOrder(ctx, input);
    if (isGraphQlErrorResult(result)) return result.message;
    return result.state === "Failed" ? "the payment method refused" : undefined;
  }

  async #note(ctx: RequestContext, id: ID, note: string): Promise<void> {
    await this.orderService.addNoteToOrder(ctx, { id, note, isPublic: false });
  }

  #withPayments(ctx: RequestContext, where: { id: ID } | { code: string }): Promise<Order> {
    const relations = { payments: { refunds: true }, channels: true };
    return this.connection.getRepository(ctx, Order).findOneOrFail({ where, relations });
  }
}
