export { HoldfastCursor, HoldfastOrderLine, HoldfastTask } from "./entities.js";
export { type LoadReport, ShopLoader } from "./load/shop-loader.js";
export { RefundDueEvent } from "./orders/payments.js";
export { HoldfastPlugin } from "./plugin.js";
export type { HoldfastPluginOptions } from "./settings.js";
