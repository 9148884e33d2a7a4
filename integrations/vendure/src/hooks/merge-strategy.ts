import type { Injector, MergedOrderLine, Order, OrderMergeStrategy, RequestContext } from "@vendure/core";
import { Carts } from "../orders/carts.js";

/** Wraps the shop's own strategy, which is the only hook that sees both carts at a sign-in. */
export class HoldingMergeStrategy implements OrderMergeStrategy {
  private carts!: Carts;

  constructor(private readonly inner: OrderMergeStrategy) {}

  async init(injector: Injector): Promise<void> {
    this.carts = injector.get(Carts);
    await this.inner.init?.(injector);
  }

  async destroy(): Promise<void> {
    await this.inner.destroy?.();
  }

  async merge(ctx: RequestContext, guest: Order, existing: Order): Promise<MergedOrderLine[]> {
    const merged = await this.inner.merge(ctx, guest, existing);
    await this.carts.merge(ctx, guest, existing, merged);
    return merged;
  }
}
