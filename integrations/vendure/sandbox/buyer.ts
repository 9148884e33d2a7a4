import { randomUUID } from "node:crypto";
import { accepted, ERROR, ORDER, type Outcome, Session, TRANSITION } from "./session.js";
import type { Shop } from "./shop.js";

const CHANGE = `${ORDER} ${ERROR} ... on OrderInterceptorError { reason: interceptorError }`;

/** A visitor of the storefront. */
export class Buyer extends Session {
  readonly email = `${randomUUID()}@example.com`;

  constructor(shop: Shop) {
    super(shop, "shop-api");
  }

  async stockLevel(variantId: string): Promise<number> {
    const query = `query { products(options: { take: 100 }) { items { variants { id stockLevel } } } }`;
    const { items } = await this.send<{ items: { variants: { id: string; stockLevel: string }[] }[] }>(query);
    return Number(items.flatMap(({ variants }) => variants).find(({ id }) => id === variantId)?.stockLevel);
  }

  cart(): Promise<Outcome | null> {
    return this.send(`query { activeOrder { ${ORDER} } }`);
  }

  add(variantId: string, quantity = 1): Promise<Outcome> {
    return this.send(
      `mutation { addItemToOrder(productVariantId: ${variantId}, quantity: ${quantity}) { ${CHANGE} } }`,
    );
  }

  adjust(lineId: string, quantity: number): Promise<Outcome> {
    return this.send(
      `mutation { adjustOrderLine(orderLineId: ${lineId}, quantity: ${quantity}) { ${CHANGE} } }`,
    );
  }

  /** Gives a guest's details, if nobody is signed in, and chooses the shipping. */
  async fillInForm(): Promise<void> {
    const guest = `{ emailAddress: "${this.email}", firstName: "", lastName: "" }`;
    await this.send(`mutation { setCustomerForOrder(input: ${guest}) { ${ERROR} } }`);
    accepted(await this.send(`mutation { setOrderShippingMethod(shippingMethodId: [1]) { ${ERROR} } }`));
  }

  transition(state: string): Promise<Outcome> {
    return this.send(`mutation { transitionOrderToState(state: "${state}") { ${TRANSITION} } }`);
  }

  async checkOut(): Promise<Outcome> {
    await this.fillInForm();
    return this.transition("ArrangingPayment");
  }

  pay(metadata = {}, method = "card"): Promise<Outcome> {
    const fields = `${ORDER} ${ERROR} ... on IneligiblePaymentMethodError { reason: eligibilityCheckerMessage }`;
    const query = `mutation ($input: PaymentInput!) { addPaymentToOrder(input: $input) { ${fields} } }`;
    return this.send(query, { input: { method, metadata } });
  }
}
