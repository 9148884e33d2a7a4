import type {
  FulfillmentProcess,
  FulfillmentState,
  FulfillmentTransitionData,
  Injector,
} from "@vendure/core";
import { Holds } from "../orders/holds.js";
import { ShopOrders } from "../orders/shop-orders.js";
import { Outbox } from "../outbox/outbox.js";
import { RequestNotes } from "../request-notes.js";

/** Runs before Vendure's own process moves stock. */
export class BeforeStockMoves implements FulfillmentProcess<never> {
  private orders!: ShopOrders;
  private holds!: Holds;
  private outbox!: Outbox;
  private notes!: RequestNotes;

  init(injector: Injector): void {
    this.orders = injector.get(ShopOrders);
    this.holds = injector.get(Holds);
    this.outbox = injector.get(Outbox);
    this.notes = injector.get(RequestNotes);
  }

  // Not `onTransitionStart`: a fulfilment that is refused there stays, and counts as fulfilled.
  async onTransitionEnd(
    from: FulfillmentState,
    to: FulfillmentState,
    { ctx, orders }: FulfillmentTransitionData,
  ) {
    this.notes.of(ctx).cancelsFulfillment = to === "Cancelled";
    for (const code of orders.map((order) => order.code).sort()) {
      await this.outbox.orderChanged(ctx, code);
      if (from !== "Created") continue;
      // Goods must not leave for an order that could still turn out to be `refund_due`.
      const order = await this.orders.get(ctx, code);
      if (order.lines.some((line) => !line.confirmed)) await this.holds.forPayment(ctx, order);
    }
  }
}

export class AfterStockMoves implements FulfillmentProcess<never> {
  private notes!: RequestNotes;

  init(injector: Injector): void {
    this.notes = injector.get(RequestNotes);
  }

  onTransitionEnd(_from: FulfillmentState, _to: FulfillmentState, { ctx }: FulfillmentTransitionData): void {
    this.notes.of(ctx).cancelsFulfillment = false;
  }
}
