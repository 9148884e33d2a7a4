import {
  type AvailableStock,
  BaseStockLocationStrategy,
  type ID,
  idsAreEqual,
  type Injector,
  type LocationWithQuantity,
  type OrderLine,
  type RequestContext,
  type StockLevel,
  type StockLocation,
} from "@vendure/core";
import { RequestNotes } from "../request-notes.js";
import { Allocations } from "../stock/allocations.js";
import { SellableStock } from "../stock/sellable-stock.js";

export class HoldfastLocationStrategy extends BaseStockLocationStrategy {
  private sellable!: SellableStock;
  private allocations!: Allocations;
  private notes!: RequestNotes;

  override async init(injector: Injector): Promise<void> {
    await super.init(injector);
    this.sellable = injector.get(SellableStock);
    this.allocations = injector.get(Allocations);
    this.notes = injector.get(RequestNotes);
  }

  /** Vendure sells the difference of the two figures. */
  async getAvailableStock(ctx: RequestContext, variantId: ID, levels: StockLevel[]): Promise<AvailableStock> {
    const { channel } = ctx;
    const sellable = await this.sellable.of(ctx, variantId);
    const locations = await this.sellable.locations(ctx, channel);
    const mirrored = { stockOnHand: 0, stockAllocated: 0 };
    for (const level of levels.filter(({ stockLocationId }) =>
      locations.some(({ id }) => idsAreEqual(id, stockLocationId)),
    )) {
      mirrored.stockOnHand += level.stockOnHand;
      mirrored.stockAllocated += level.stockAllocated;
    }
    if (sellable !== undefined) {
      const stockOnHand = Math.max(mirrored.stockOnHand, sellable);
      return { stockOnHand, stockAllocated: stockOnHand - sellable };
    }
    // The mirror counts the buyer's own hold as gone, and Vendure would cut their cart down to fit.
    return this.notes.of(ctx).orderId === undefined ? mirrored : { ...mirrored, stockAllocated: 0 };
  }

  forAllocation(
    ctx: RequestContext,
    _: StockLocation[],
    line: OrderLine,
    quantity: number,
  ): Promise<LocationWithQuantity[]> {
    return this.allocations.allocate(ctx, line, quantity);
  }

  override forSale(
    ctx: RequestContext,
    _: StockLocation[],
    line: OrderLine,
    quantity: number,
  ): Promise<LocationWithQuantity[]> {
    return this.allocations.sell(ctx, line, quantity);
  }
}
