import { accepted, ERROR, ORDER, type Outcome, Session, TRANSITION } from "./session.js";
import type { Shop } from "./shop.js";

export interface OrderDetails extends Outcome {
  payments: { id: string; state: string; amount: number; refunds: { state: string; total: number }[] }[];
  history: { items: { data: { note?: string } }[] };
}

interface StockLevel {
  stockLocationId: string;
  stockOnHand: number;
  stockAllocated: number;
}

/** The shop's back office. */
export class Admin extends Session {
  static async of(shop: Shop): Promise<Admin> {
    const admin = new Admin(shop, "admin-api");
    await admin.signIn("admin", shop.spec.password);
    return admin;
  }

  /** Sends a mutation that takes one `input`. */
  mutate<T = Outcome>(name: string, type: string, input: unknown, fields = "id"): Promise<T> {
    return this.send(`mutation ($input: ${type}!) { ${name}(input: $input) { ${fields} } }`, { input });
  }

  /** A product with one variant, whose id it returns. */
  async createVariant(sku: string, fields: object = {}): Promise<string> {
    const name = { languageCode: "en", name: sku };
    const translations = [{ ...name, slug: sku, description: "" }];
    const { id: productId } = await this.mutate("createProduct", "CreateProductInput", { translations });
    const input = { productId, sku, price: 1000, translations: [name], ...fields };
    const [variant] = await this.mutate<[Outcome]>("createProductVariants", "[CreateProductVariantInput!]", [
      input,
    ]);
    return variant.id;
  }

  async updateVariant(id: string, fields: object): Promise<void> {
    await this.mutate("updateProductVariants", "[UpdateProductVariantInput!]", [{ id, ...fields }]);
  }

  async stockLevels(variantId: string): Promise<StockLevel[]> {
    const query = `query { productVariant(id: ${variantId}) { stockLevels { stockLocationId stockOnHand stockAllocated } } }`;
    return (await this.send<{ stockLevels: StockLevel[] }>(query)).stockLevels;
  }

  order(id: string): Promise<OrderDetails> {
    const payments = "payments { id state amount refunds { state total } }";
    return this.send(`query { order(id: ${id}) { ${ORDER} ${payments} history { items { data } } } }`);
  }

  transition(id: string, state: string): Promise<Outcome> {
    return this.send(`mutation { transitionOrderToState(id: ${id}, state: "${state}") { ${TRANSITION} } }`);
  }

  modify(orderId: string, change: object): Promise<Outcome> {
    return this.mutate(
      "modifyOrder",
      "ModifyOrderInput",
      { orderId, dryRun: false, ...change },
      `${ORDER} ${ERROR}`,
    );
  }

  async payByHand(orderId: string): Promise<void> {
    const input = { orderId, method: "cash", metadata: {} };
    accepted(await this.mutate("addManualPaymentToOrder", "ManualPaymentInput", input, ERROR));
  }

  /** Returns the fulfilment's id. */
  async fulfil(orderLineId: string, quantity: number): Promise<string> {
    const handler = { code: "manual-fulfillment", arguments: [{ name: "method", value: "Post" }] };
    const input = { lines: [{ orderLineId, quantity }], handler };
    return accepted(
      await this.mutate(
        "addFulfillmentToOrder",
        "FulfillOrderInput",
        input,
        `... on Fulfillment { id } ${ERROR}`,
      ),
    ).id;
  }

  async transitionFulfillment(id: string, state: string): Promise<void> {
    accepted(
      await this.send(`mutation { transitionFulfillmentToState(id: ${id}, state: "${state}") { ${ERROR} } }`),
    );
  }

  async cancel(orderId: string, line?: { orderLineId: string; quantity: number }): Promise<void> {
    accepted(await this.mutate("cancelOrder", "CancelOrderInput", { orderId, lines: line && [line] }, ERROR));
  }
}
