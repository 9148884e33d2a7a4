import { Injectable, type OnModuleInit } from "@nestjs/common";
import {
  EventBus,
  LoginEvent,
  OrderEvent,
  OrderLineEvent,
  OrderPlacedEvent,
  OrderService,
  PaymentStateTransitionEvent,
  ProductVariantEvent,
  StockLocationEvent,
  StockMovementEvent,
  type Type,
  type VendureEvent,
} from "@vendure/core";
import { Carts } from "../orders/carts.js";
import { ShopOrders } from "../orders/shop-orders.js";
import { Outbox } from "../outbox/outbox.js";
import { Catalog } from "../stock/catalog.js";
import { StockEdits } from "../stock/stock-edits.js";
import { MirroredMovement } from "../stock/stock-mirror.js";

/** The handlers block, so they run inside the transaction that published the event. */
@Injectable()
export class EventHandlers implements OnModuleInit {
  constructor(
    private readonly eventBus: EventBus,
    private readonly orderService: OrderService,
    private readonly carts: Carts,
    private readonly catalog: Catalog,
    private readonly orders: ShopOrders,
    private readonly outbox: Outbox,
    private readonly stockEdits: StockEdits,
  ) {}

  onModuleInit(): void {
    this.#on(OrderLineEvent, async ({ ctx, order, orderLine, type }) => {
      if (type === "created") return;
      await this.outbox.orderChanged(ctx, order.code);
      await this.carts.lineChanged(ctx, order, orderLine);
    });
    this.#on(OrderEvent, async ({ ctx, entity, type }) => {
      if (type !== "created") await this.outbox.orderChanged(ctx, entity.code);
    });
    this.#on(PaymentStateTransitionEvent, ({ ctx, order }) => this.outbox.orderChanged(ctx, order.code));
    this.#on(OrderPlacedEvent, async ({ ctx, order }) => {
      await this.orders.keep(ctx, (await this.orders.get(ctx, order.code)).lines);
    });
    this.#on(LoginEvent, async ({ ctx, user }) => {
      const order =
        ctx.apiType === "shop" ? await this.orderService.getActiveOrderForUser(ctx, user.id) : undefined;
      if (order) await this.outbox.orderChanged(ctx, order.code);
    });

    this.#on(StockMovementEvent, async ({ ctx, stockMovements }) => {
      const movements = stockMovements.filter((movement) => !(movement instanceof MirroredMovement));
      if (movements.length === 0) return;
      for (const movement of movements) await this.stockEdits.record(ctx, movement);
      // Vendure has changed its levels, though they may already have shown this change.
      const skus = await this.catalog.skusOf(
        ctx,
        movements.map(({ productVariant }) => productVariant.id),
      );
      await this.outbox.mirror(ctx, skus.values());
    });
    this.#on(ProductVariantEvent, ({ ctx, entity }) =>
      this.outbox.mirror(
        ctx,
        entity.map(({ sku }) => sku),
      ),
    );
    this.#on(StockLocationEvent, async ({ ctx }) => {
      await this.outbox.mirror(
        ctx,
        (await this.catalog.variants(ctx)).map(({ sku }) => sku),
      );
    });
  }

  #on<Event extends VendureEvent>(event: Type<Event>, handler: (event: Event) => Promise<void>): void {
    this.eventBus.registerBlockingEventHandler({ event, handler, id: `holdfast-${event.name}` });
  }
}
