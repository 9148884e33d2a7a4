import { NoAnswerError, RequestError } from "@holdfast/client";
import { Injectable } from "@nestjs/common";
import { type ID, Logger, Order, type RequestContext, TransactionalConnection } from "@vendure/core";
import { StockUnavailableError } from "./errors.js";
import { LOG_CONTEXT } from "./settings.js";

interface Notes {
  /** The order whose own hold counts as available. */
  orderId?: ID;
  /** What was held for a line that Vendure is about to make larger. */
  growth?: { variantId: ID; sku: string; held: number };
  mergesCarts?: boolean;
  cancelsFulfillment?: boolean;
  unavailableUntil?: number;
}

const UNAVAILABLE_MS = 1000;

/** What one of Vendure's hooks knows, and a later one in the same request is not told. */
@Injectable()
export class RequestNotes {
  readonly #notes = new WeakMap<object, Notes>();

  constructor(private readonly connection: TransactionalConnection) {}

  of(ctx: RequestContext): Notes {
    // Each nested transaction copies the context, so that is the last choice of key.
    const key = ctx.req ?? this.connection.getRepository(ctx, Order).manager.queryRunner ?? ctx;
    const notes = this.#notes.get(key) ?? {};
    this.#notes.set(key, notes);
    return notes;
  }

  /** Calls Holdfast for a request, or throws `StockUnavailableError`. One failure spares it further waits. */
  async ask<T>(ctx: RequestContext, calls: () => Promise<T>): Promise<T> {
    const notes = this.of(ctx);
    if (Date.now() < (notes.unavailableUntil ?? 0)) throw new StockUnavailableError();
    try {
      return await calls();
    } catch (error) {
      if (!(error instanceof NoAnswerError || error instanceof RequestError)) throw error;
      Logger.warn(error.message, LOG_CONTEXT);
      notes.unavailableUntil = Date.now() + UNAVAILABLE_MS;
      throw new StockUnavailableError();
    }
  }
}
