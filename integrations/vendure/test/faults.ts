import type { OnModuleInit } from "@nestjs/common";
import {
  EventBus,
  Order,
  OrderEvent,
  OrderLineEvent,
  OrderStateTransitionEvent,
  PluginCommonModule,
  StockMovementEvent,
  TransactionalConnection,
  VendurePlugin,
} from "@vendure/core";
import type { EntitySubscriberInterface, TransactionCommitEvent } from "typeorm";

/** What a request's `x-fault` header does to its transaction, after all the hooks have run. */
export type Fault = "roll back" | "die before the commit" | "die after the commit";

@VendurePlugin({ imports: [PluginCommonModule], compatibility: "*" })
export default class FaultsPlugin implements OnModuleInit, EntitySubscriberInterface {
  constructor(
    private readonly connection: TransactionalConnection,
    private readonly eventBus: EventBus,
  ) {}

  onModuleInit(): void {
    this.connection.rawConnection.subscribers.unshift(this);
    this.eventBus.registerBlockingEventHandler<
      OrderEvent | OrderLineEvent | OrderStateTransitionEvent | StockMovementEvent
    >({
      id: "faults",
      event: [OrderEvent, OrderLineEvent, OrderStateTransitionEvent, StockMovementEvent],
      handler: ({ ctx }) => {
        const { queryRunner } = this.connection.getRepository(ctx, Order).manager;
        if (queryRunner) queryRunner.data.fault = ctx.req?.headers["x-fault"];
      },
    });
  }

  beforeTransactionCommit({ queryRunner }: TransactionCommitEvent): void {
    const isSavepoint = (queryRunner as unknown as { transactionDepth: number }).transactionDepth > 1;
    if (isSavepoint) return;
    if (queryRunner.data.fault === "roll back") throw new Error("planned rollback");
    if (queryRunner.data.fault === "die before the commit") process.kill(process.pid, "SIGKILL");
  }

  afterTransactionCommit({ queryRunner }: TransactionCommitEvent): void {
    if (queryRunner.isTransactionActive) return;
    if (queryRunner.data.fault === "die after the commit") process.kill(process.pid, "SIGKILL");
  }
}
