import { Injectable } from "@nestjs/common";
import { EventBus, type RequestContext, TransactionalConnection, VendureEvent } from "@vendure/core";
import { HoldfastTask, type Work } from "../entities.js";
import { lock } from "../locks.js";

/** Vendure hands it to subscribers after the commit. */
export class TasksAddedEvent extends VendureEvent {
  constructor(readonly ctx: RequestContext) {
    super();
  }
}

const ROWS_PER_INSERT = 1000;

/** Stores work in Vendure's transaction, so that it is done if, and only if, that commits. */
@Injectable()
export class Outbox {
  constructor(
    private readonly connection: TransactionalConnection,
    private readonly eventBus: EventBus,
  ) {}

  async add(ctx: RequestContext, works: Work[]): Promise<void> {
    if (works.length === 0) return;
    const dueAt = new Date();
    for (let start = 0; start < works.length; start += ROWS_PER_INSERT) {
      const tasks = works.slice(start, start + ROWS_PER_INSERT).map((work) => ({ work, dueAt }));
      await this.connection.getRepository(ctx, HoldfastTask).insert(tasks);
    }
    await this.eventBus.publish(new TasksAddedEvent(ctx));
  }

  async orderChanged(ctx: RequestContext, orderCode: string): Promise<void> {
    // The commit must not fall between two of the reads that `OrderSync` makes of this order.
    await lock(this.connection, ctx, `order:${orderCode}`);
    await this.add(ctx, [{ kind: "order", orderCode }]);
  }

  mirror(ctx: RequestContext, skus: Iterable<string>): Promise<void> {
    return this.add(
      ctx,
      [...new Set(skus)].map((sku) => ({ kind: "mirror", sku })),
    );
  }
}
