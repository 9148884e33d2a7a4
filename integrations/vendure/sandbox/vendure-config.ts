import { randomUUID } from "node:crypto";
import { HoldfastPlugin } from "@holdfast/vendure-plugin";
import {
  DefaultJobQueuePlugin,
  DefaultLogger,
  DefaultSchedulerPlugin,
  DefaultSearchPlugin,
  LanguageCode,
  LogLevel,
  PaymentMethodHandler,
  type Type,
  type VendureConfig,
} from "@vendure/core";
import type { ShopSpec } from "./shop.js";

process.env.VENDURE_DISABLE_TELEMETRY = "true";

export const spec = JSON.parse(process.env.SHOP_SPEC ?? "") as ShopSpec;

/** Takes the money at once. A payment's metadata may ask for another `state`, or that its refund fail. */
export const card = new PaymentMethodHandler({
  code: "card",
  description: [{ languageCode: LanguageCode.en, value: "A card that needs no bank" }],
  args: {},
  createPayment: (_ctx, _order, amount, _args, metadata) => {
    const { state = "Settled" } = metadata as { state?: "Authorized" | "Settled" | "Declined" };
    return { amount, state, metadata, transactionId: randomUUID() };
  },
  settlePayment: () => ({ success: true }),
  createRefund: (_ctx, _input, _amount, _order, { metadata }) => {
    if (metadata.refundFails) throw new Error("the bank is closed");
    return { state: "Settled", transactionId: randomUUID() };
  },
});

const extra = spec.pluginModule
  ? [((await import(spec.pluginModule)) as { default: Type<unknown> }).default]
  : [];

export const config: VendureConfig = {
  apiOptions: { hostname: "127.0.0.1", port: 0, cors: false },
  authOptions: {
    tokenMethod: "bearer",
    requireVerification: false,
    superadminCredentials: { identifier: "admin", password: spec.password },
  },
  dbConnectionOptions: {
    type: "postgres",
    host: "127.0.0.1",
    port: spec.port,
    username: "postgres",
    database: spec.database,
    synchronize: spec.synchronize,
  },
  // The exact figure, where a real shop would show "in stock".
  catalogOptions: { stockDisplayStrategy: { getStockLevel: (_ctx, _variant, saleable) => String(saleable) } },
  paymentOptions: { paymentMethodHandlers: [card] },
  logger: new DefaultLogger({ level: LogLevel.Warn }),
  plugins: [
    DefaultJobQueuePlugin.init({}),
    DefaultSchedulerPlugin.init(),
    DefaultSearchPlugin.init({ indexStockStatus: true }),
    ...(spec.holdfast ? [HoldfastPlugin.init(spec.holdfast)] : []),
    ...extra,
  ],
};
