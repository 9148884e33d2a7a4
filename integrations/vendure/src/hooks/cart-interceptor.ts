import type {
  Injector,
  Order,
  OrderInterceptor,
  RequestContext,
  WillAddItemToOrderInput,
  WillAdjustOrderLineInput,
} from "@vendure/core";
import { refusalOf } from "../errors.js";
import { Carts } from "../orders/carts.js";
import { Outbox } from "../outbox/outbox.js";

export class CartInterceptor implements OrderInterceptor {
  private carts!: Carts;
  private outbox!: Outbox;

  init(injector: Injector): void {
    this.carts = injector.get(Carts);
    this.outbox = injector.get(Outbox);
  }

  willAddItemToOrder(
    ctx: RequestContext,
    order: Order,
    { productVariant, quantity }: WillAddItemToOrderInput,
  ) {
    return refusalOf(this.carts.willAdd(ctx, order, productVariant, quantity));
  }

  willAdjustOrderLine(ctx: RequestContext, order: Order, { orderLine, quantity }: WillAdjustOrderLineInput) {
    return refusalOf(this.carts.willAdjust(ctx, order, orderLine, quantity));
  }

  /** Removing all lines at once publishes no event. */
  willRemoveItemFromOrder(ctx: RequestContext, order: Order): Promise<void> {
    return this.outbox.orderChanged(ctx, order.code);
  }
}
