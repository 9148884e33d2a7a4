import type { Refused } from "@holdfast/client";
import { I18nError, LogLevel } from "@vendure/core";

/** The units cannot be had. The message is for the buyer. */
export class StockRefusedError extends I18nError {
  constructor(message: string) {
    super(message, {}, "STOCK_REFUSED", LogLevel.Verbose);
  }

  static from(refusal: Refused): StockRefusedError {
    switch (refusal.code) {
      case "sold_out":
        return new this(
          `Not enough stock is left of ${refusal.short.map(({ sku }) => sku).join(", ") || "an item"}.`,
        );
      case "limit_reached":
        return new this("This order is over the limit for one customer.");
      case "sale_not_open":
        return new this("An item in this order is not on sale yet.");
      case "sale_closed":
        return new this("An item in this order is no longer on sale.");
      default:
        return new this(`No more stock can be held for this order (${refusal.code}).`);
    }
  }
}

export class StockUnavailableError extends I18nError {
  constructor() {
    super(
      "Stock cannot be checked just now. Please try again in a moment.",
      {},
      "STOCK_UNAVAILABLE",
      LogLevel.Verbose,
    );
  }
}

/** For Vendure's hooks that refuse by returning a message. */
export async function refusalOf(attempt: Promise<unknown>): Promise<string | undefined> {
  try {
    await attempt;
    return undefined;
  } catch (error) {
    if (error instanceof StockRefusedError || error instanceof StockUnavailableError) return error.message;
    throw error;
  }
}

/** For where Vendure must go on without Holdfast. */
export function ignoreUnavailable(error: unknown): undefined {
  if (!(error instanceof StockUnavailableError)) throw error;
  return undefined;
}
