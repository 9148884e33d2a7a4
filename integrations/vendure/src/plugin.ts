import { Holdfast } from "@holdfast/client";
import type { OnApplicationBootstrap, OnApplicationShutdown, OnModuleDestroy } from "@nestjs/common";
import { PluginCommonModule, ProcessContext, type Type, VendurePlugin } from "@vendure/core";
import { HoldfastCursor, HoldfastOrderLine, HoldfastTask } from "./entities.js";
import { EventHandlers } from "./hooks/event-handlers.js";
import { installHooks } from "./hooks/install.js";
import { ShopLoader } from "./load/shop-loader.js";
import { Carts } from "./orders/carts.js";
import { Holds } from "./orders/holds.js";
import { OrderSync } from "./orders/order-sync.js";
import { Payments } from "./orders/payments.js";
import { Reservations } from "./orders/reservations.js";
import { ShopOrders } from "./orders/shop-orders.js";
import { Feeds } from "./outbox/feeds.js";
import { Outbox } from "./outbox/outbox.js";
import { TaskRunner } from "./outbox/task-runner.js";
import { RequestNotes } from "./request-notes.js";
import { type HoldfastPluginOptions, Settings } from "./settings.js";
import { Allocations } from "./stock/allocations.js";
import { Catalog } from "./stock/catalog.js";
import { SellableStock } from "./stock/sellable-stock.js";
import { StockEdits } from "./stock/stock-edits.js";
import { StockMirror } from "./stock/stock-mirror.js";

let settings: Settings | undefined;

@VendurePlugin({
  imports: [PluginCommonModule],
  compatibility: "~3.8.2",
  entities: [HoldfastCursor, HoldfastOrderLine, HoldfastTask],
  configuration(config) {
    if (!settings) throw new Error("HoldfastPlugin: add it as HoldfastPlugin.init({ ... })");
    return installHooks(config);
  },
  providers: [
    { provide: Settings, useFactory: () => settings },
    { provide: Holdfast, useFactory: ({ client }: Settings) => new Holdfast(client), inject: [Settings] },
    Allocations,
    Carts,
    Catalog,
    EventHandlers,
    Feeds,
    Holds,
    OrderSync,
    Outbox,
    Payments,
    RequestNotes,
    Reservations,
    SellableStock,
    ShopLoader,
    ShopOrders,
    StockEdits,
    StockMirror,
    TaskRunner,
  ],
})
export class HoldfastPlugin implements OnApplicationBootstrap, OnModuleDestroy, OnApplicationShutdown {
  readonly #stopping = new AbortController();
  #loops: Promise<void>[] = [];

  static init(options: HoldfastPluginOptions): Type<HoldfastPlugin> {
    settings = new Settings(options);
    return HoldfastPlugin;
  }

  constructor(
    private readonly process: ProcessContext,
    private readonly holdfast: Holdfast,
    private readonly feeds: Feeds,
    private readonly tasks: TaskRunner,
  ) {}

  /** Every server runs the loops, so that they go on while any takes orders, with or without a worker. */
  async onApplicationBootstrap(): Promise<void> {
    if (!this.process.isServer) return;
    await this.feeds.skipHistory();
    const { signal } = this.#stopping;
    this.#loops = [
      this.tasks.run(signal),
      this.feeds.followEvents(signal),
      this.feeds.followAvailability(signal),
    ];
  }

  async onModuleDestroy(): Promise<void> {
    this.#stopping.abort();
    await Promise.all(this.#loops);
  }

  onApplicationShutdown(): Promise<void> {
    return this.holdfast.close();
  }
}
