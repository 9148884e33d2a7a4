import { Injectable } from "@nestjs/common";
import {
  type Channel,
  GlobalSettingsService,
  type ID,
  ProductVariant,
  type RequestContext,
  StockLocation,
  TransactionalConnection,
} from "@vendure/core";
import { type FindOptionsWhere, In, IsNull } from "typeorm";
import { Settings } from "../settings.js";

export interface TrackedVariant {
  id: ID;
  sku: string;
}

/** Which of Vendure's variants and locations Holdfast keeps stock for. */
@Injectable()
export class Catalog {
  constructor(
    private readonly connection: TransactionalConnection,
    private readonly globalSettings: GlobalSettingsService,
    private readonly settings: Settings,
  ) {}

  /** The SKU of each of these variants that is tracked, by its id as a string. */
  async skusOf(ctx: RequestContext, ids: readonly ID[]): Promise<Map<string, string>> {
    const variants = await this.#tracked(ctx, { id: In(ids) });
    return new Map(variants.map(({ id, sku }) => [String(id), sku]));
  }

  async skuOf(ctx: RequestContext, id: ID): Promise<string | undefined> {
    return (await this.#tracked(ctx, { id }))[0]?.sku;
  }

  /** Those that are tracked and not deleted: all, or the ones with these SKUs. */
  variants(ctx: RequestContext, skus?: string[]): Promise<TrackedVariant[]> {
    return this.#tracked(ctx, { deletedAt: IsNull(), ...(skus && { sku: In(skus) }) });
  }

  /** All, or those of one channel. Oldest first, which is the order that Vendure allocates in. */
  locations(ctx: RequestContext, channel?: Channel): Promise<StockLocation[]> {
    return this.connection.getRepository(ctx, StockLocation).find({
      where: channel && { channels: { id: channel.id } },
      order: { createdAt: "ASC", id: "ASC" },
    });
  }

  async warehouses(ctx: RequestContext, channel: Channel): Promise<string[]> {
    const locations = await this.locations(ctx, channel);
    return [...new Set(locations.map((location) => this.settings.warehouse(location)))];
  }

  async #tracked(ctx: RequestContext, where: FindOptionsWhere<ProductVariant>): Promise<TrackedVariant[]> {
    // eslint-disable-next-line @typescript-eslint/no-deprecated -- Vendure still decides by it.
    const { trackInventory } = await this.globalSettings.getSettings(ctx);
    return this.connection.getRepository(ctx, ProductVariant).find({
      where: { ...where, trackInventory: In(trackInventory ? ["TRUE", "INHERIT"] : ["TRUE"]) },
      select: { id: true, sku: true },
      loadEagerRelations: false,
    });
  }
}
