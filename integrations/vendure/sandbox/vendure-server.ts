// The process of one shop. It tells its parent its URL, and ends with it.
import { RefundDueEvent } from "@holdfast/vendure-plugin";
import {
  bootstrap,
  EventBus,
  JobQueueService,
  LanguageCode,
  PaymentMethod,
  Populator,
  TransactionalConnection,
} from "@vendure/core";
import { card, config } from "./vendure-config.js";

process.on("disconnect", () => process.exit());

const app = await bootstrap(config);
if (!(await app.get(TransactionalConnection).rawConnection.getRepository(PaymentMethod).exists())) {
  await app.get(Populator).populateInitialData({
    defaultLanguage: LanguageCode.en,
    defaultZone: "Europe",
    countries: [{ code: "DE", name: "Germany", zone: "Europe" }],
    taxRates: [{ name: "None", percentage: 0 }],
    shippingMethods: [{ name: "Post", price: 0 }],
    paymentMethods: [{ name: "Card", handler: { code: card.code, arguments: [] } }],
    collections: [],
  });
}
app
  .get(EventBus)
  .ofType(RefundDueEvent)
  .subscribe(({ orderId }) => console.log(`Order ${orderId} came too late.`));
await app.get(JobQueueService).start();
process.send?.(await app.getUrl());
