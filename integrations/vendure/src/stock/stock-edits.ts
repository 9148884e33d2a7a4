import { Holdfast, RequestError } from "@holdfast/client";
import { Injectable } from "@nestjs/common";
import {
  Cancellation,
  Logger,
  type RequestContext,
  Sale,
  StockAdjustment,
  StockLevelService,
  StockLocation,
  type StockMovement,
  TransactionalConnection,
} from "@vendure/core";
import { HoldfastOrderLine, type Work } from "../entities.js";
import { Outbox } from "../outbox/outbox.js";
import { LOG_CONTEXT, Settings } from "../settings.js";
import { Catalog } from "./catalog.js";

type StockWork = Extract<Work, { kind: "count" | "adjust" }>;

/** Changes of stock on hand that belong to no reservation. */
@Injectable()
export class StockEdits {
  constructor(
    private readonly connection: TransactionalConnection,
    private readonly stockLevels: StockLevelService,
    private readonly holdfast: Holdfast,
    private readonly catalog: Catalog,
    private readonly outbox: Outbox,
    private readonly settings: Settings,
  ) {}

  async record(ctx: RequestContext, movement: StockMovement): Promise<void> {
    // By the variant's id: an update of it may not have stored its new SKU yet.
    const change = {
      variantId: movement.productVariant.id,
      locationId: movement.stockLocation.id,
      movementId: movement.id,
      at: new Date().toISOString(),
    };
    if (movement instanceof StockAdjustment) {
      // The admin typed what is on the shelf. As a difference, two shops that type the same would double it.
      const level = await this.stockLevels.getStockLevel(ctx, change.variantId, change.locationId);
      await this.outbox.add(ctx, [{ kind: "count", onHand: Math.max(level.stockOnHand, 0), ...change }]);
    } else if (movement instanceof Sale || movement instanceof Cancellation) {
      const kept = this.connection.getRepository(ctx, HoldfastOrderLine);
      if (movement.quantity === 0 || (await kept.existsBy({ orderLineId: movement.orderLine.id }))) return;
      // Such as the return of an order from before the shop was loaded.
      await this.outbox.add(ctx, [{ kind: "adjust", delta: movement.quantity, ...change }]);
    }
  }

  async send(ctx: RequestContext, work: StockWork): Promise<void> {
    const sku = await this.catalog.skuOf(ctx, work.variantId);
    const location = await this.connection
      .getRepository(ctx, StockLocation)
      .findOneBy({ id: work.locationId });
    if (sku === undefined || !location) return;

    const stock = {
      id: this.settings.id(`movement-${work.movementId}`),
      sku,
      warehouse: this.settings.warehouse(location),
    };
    const call =
      work.kind === "count"
        ? this.holdfast.count({ ...stock, on_hand: work.onHand, as_of: work.at })
        : this.holdfast.adjust({ ...stock, delta: work.delta, at: work.at });
    const result = await call.catch((error: unknown) => {
      // A wrong key or an unknown warehouse can be put right, so those tasks stay.
      if (!(error instanceof RequestError && (error.code === "invalid" || error.code === "id_reused")))
        throw error;
      return { ok: false, detail: error.message } as const;
    });
    if (!result.ok) Logger.error(`Holdfast refused a change of ${sku}: ${result.detail}`, LOG_CONTEXT);
    await this.outbox.mirror(ctx, [sku]);
  }
}
