import { Holdfast, type Stock } from "@holdfast/client";
import { Injectable } from "@nestjs/common";
import {
  EventBus,
  ProductVariant,
  type RequestContext,
  StockAdjustment,
  StockLevel,
  StockLevelService,
  StockMovementEvent,
  TransactionalConnection,
} from "@vendure/core";
import { In } from "typeorm";
import { Settings } from "../settings.js";
import { Catalog } from "./catalog.js";

/** Makes search plugins index a variant again. It is never stored, and is no news to Holdfast. */
export class MirroredMovement extends StockAdjustment {}

/** Vendure's columns and its GraphQL types have 32 bits. */
export function toVendureInt(figure: number | bigint): number {
  return Math.max(0, Math.min(Number(figure), 2 ** 31 - 1));
}

/** Copies Holdfast's figures into Vendure's stock levels. One process at a time may do so. */
@Injectable()
export class StockMirror {
  constructor(
    private readonly connection: TransactionalConnection,
    private readonly stockLevels: StockLevelService,
    private readonly eventBus: EventBus,
    private readonly holdfast: Holdfast,
    private readonly catalog: Catalog,
    private readonly settings: Settings,
  ) {}

  /** A level that Holdfast has no stock for stays as it is, so that it can still be loaded. */
  async refresh(ctx: RequestContext, skus: string[]): Promise<void> {
    const variants = await this.catalog.variants(ctx, skus);
    if (variants.length === 0) return;
    const stocks = new Map<string, Stock>();
    for await (const stock of this.holdfast.stocks({ sku: variants.map(({ sku }) => sku) }))
      stocks.set(stock.sku, stock);

    const ids = variants.map(({ id }) => id);
    const repository = this.connection.getRepository(ctx, StockLevel);
    const levels = await repository.findBy({ productVariantId: In(ids) });
    const levelAt = new Map(
      levels.map((level) => [`${level.productVariantId}/${level.stockLocationId}`, level]),
    );
    const changed = [];
    for (const location of await this.catalog.locations(ctx)) {
      for (const { id, sku } of variants) {
        const stock = stocks
          .get(sku)
          ?.warehouses.find(({ warehouse }) => warehouse === this.settings.warehouse(location));
        if (!stock) continue;
        const stockOnHand = toVendureInt(stock.on_hand);
        const stockAllocated = toVendureInt(stockOnHand - toVendureInt(stock.available));
        const level = levelAt.get(`${id}/${location.id}`);
        if (level?.stockOnHand === stockOnHand && level.stockAllocated === stockAllocated) continue;
        changed.push({ productVariantId: id, stockLocationId: location.id, stockOnHand, stockAllocated });
      }
    }
    if (changed.length > 0) {
      // In the order that Vendure locks them in.
      await this.stockLevels.lockStockLevelsForVariants(
        ctx,
        changed.map((level) => level.productVariantId),
      );
      await repository.upsert(changed, ["productVariantId", "stockLocationId"]);
    }

    // Also for unchanged levels: a quota or a sale's window changes what a channel may sell.
    const movements = ids.map(
      (id) => new MirroredMovement({ productVariant: new ProductVariant({ id }), quantity: 0 }),
    );
    await this.eventBus.publish(new StockMovementEvent(ctx, movements));
  }
}
