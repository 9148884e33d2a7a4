import {
  type Injector,
  LanguageCode,
  PaymentMethodEligibilityChecker,
  TransactionalConnection,
} from "@vendure/core";
import { refusalOf } from "../errors.js";
import { Holds } from "../orders/holds.js";
import { ShopOrders } from "../orders/shop-orders.js";

/** Time for the payment service to answer. */
const CHARGE_TTL_MS = 120_000;

/** For payment methods that charge inside `addPaymentToOrder`. It is Vendure's only hook before the charge. */
export class PaymentChecker extends PaymentMethodEligibilityChecker {
  constructor() {
    let injector: Injector;
    super({
      code: "holdfast-stock-is-held",
      description: [
        { languageCode: LanguageCode.en, value: "Charges only while Holdfast holds the order's stock" },
      ],
      args: {},
      init(given) {
        injector = given;
      },
      async check(outer, { code, state }) {
        if (state !== "ArrangingPayment") return true;
        const hold = injector.get(TransactionalConnection).withTransaction(outer, async (ctx) => {
          await injector
            .get(Holds)
            .forCheckout(ctx, await injector.get(ShopOrders).get(ctx, code), CHARGE_TTL_MS);
        });
        return (await refusalOf(hold)) ?? true;
      },
    });
  }
}
