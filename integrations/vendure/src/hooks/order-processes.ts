import {
  ConfigService,
  type Injector,
  type OrderProcess,
  type OrderState,
  type OrderTransitionData,
} from "@vendure/core";
import { ignoreUnavailable, refusalOf } from "../errors.js";
import { Holds } from "../orders/holds.js";
import { ShopOrders } from "../orders/shop-orders.js";
import { Outbox } from "../outbox/outbox.js";
import { RequestNotes } from "../request-notes.js";
import { Settings } from "../settings.js";

/** Runs first, so that Vendure's own check of the stock counts what the order holds. */
export class OwnHoldProcess implements OrderProcess<never> {
  private notes!: RequestNotes;
  private outbox!: Outbox;

  init(injector: Injector): void {
    this.outbox = injector.get(Outbox);
    this.notes = injector.get(RequestNotes);
  }

  async onTransitionStart(
    from: OrderState,
    to: OrderState,
    { ctx, order }: OrderTransitionData,
  ): Promise<void> {
    // This locks the order before Vendure writes to it, as adding to a cart does, so the two cannot deadlock.
    if (from !== "Created") await this.outbox.orderChanged(ctx, order.code);
    if (to === "ArrangingPayment") this.notes.of(ctx).orderId = order.id;
  }
}

/** Runs last, so that nothing is held for a transition that another process refuses. */
export class CheckoutProcess implements OrderProcess<never> {
  private config!: ConfigService;
  private orders!: ShopOrders;
  private holds!: Holds;
  private settings!: Settings;

  init(injector: Injector): void {
    this.config = injector.get(ConfigService);
    this.orders = injector.get(ShopOrders);
    this.holds = injector.get(Holds);
    this.settings = injector.get(Settings);
  }

  async onTransitionStart(from: OrderState, to: OrderState, { ctx, order }: OrderTransitionData) {
    const places =
      order.active &&
      (await this.config.orderOptions.orderPlacedStrategy.shouldSetAsPlaced(ctx, from, to, order));
    if (!places && to !== "ArrangingPayment") return undefined;
    const shopOrder = await this.orders.get(ctx, order.code);
    if (!places) return refusalOf(this.holds.forCheckout(ctx, shopOrder, this.settings.checkoutTtlMs));

    const hold = this.holds.forPayment(ctx, shopOrder);
    // The money is taken, so the order goes on without Holdfast. A late `pay` settles it either way.
    return refusalOf(from === "ArrangingPayment" ? hold.catch(ignoreUnavailable) : hold);
  }
}
