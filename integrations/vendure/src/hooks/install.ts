import type { RuntimeVendureConfig } from "@vendure/core";
import { CartInterceptor } from "./cart-interceptor.js";
import { AfterStockMoves, BeforeStockMoves } from "./fulfillment-processes.js";
import { HoldfastLocationStrategy } from "./location-strategy.js";
import { HoldingMergeStrategy } from "./merge-strategy.js";
import { CheckoutProcess, OwnHoldProcess } from "./order-processes.js";
import { PaymentChecker } from "./payment-checker.js";

/** A process that starts both a server and a worker configures its plugins twice. */
function wrap<Hook extends object>(before: NoInfer<Hook>[], hooks: Hook[], after: NoInfer<Hook>[]): Hook[] {
  const own = new Set([...before, ...after].map((hook) => hook.constructor));
  return [...before, ...hooks.filter((hook) => !own.has(hook.constructor)), ...after];
}

export function installHooks(config: RuntimeVendureConfig): RuntimeVendureConfig {
  const { catalogOptions, orderOptions, paymentOptions, shippingOptions } = config;
  if (config.dbConnectionOptions.type !== "postgres") throw new Error("HoldfastPlugin: it needs PostgreSQL");
  if (orderOptions.orderSellerStrategy.splitOrder)
    throw new Error("HoldfastPlugin: orders cannot be split by seller");

  catalogOptions.stockLocationStrategy = new HoldfastLocationStrategy();
  orderOptions.orderInterceptors = wrap([], orderOptions.orderInterceptors, [new CartInterceptor()]);
  orderOptions.process = wrap([new OwnHoldProcess()], orderOptions.process, [new CheckoutProcess()]);
  shippingOptions.process = wrap([new BeforeStockMoves()], shippingOptions.process, [new AfterStockMoves()]);
  paymentOptions.paymentMethodEligibilityCheckers = wrap(
    [],
    paymentOptions.paymentMethodEligibilityCheckers ?? [],
    [new PaymentChecker()],
  );
  if (!(orderOptions.mergeStrategy instanceof HoldingMergeStrategy)) {
    orderOptions.mergeStrategy = new HoldingMergeStrategy(orderOptions.mergeStrategy);
  }
  return config;
}
