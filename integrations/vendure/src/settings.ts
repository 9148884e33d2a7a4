import type { ClientOptions } from "@holdfast/client";
import type { Channel, Customer, StockLocation } from "@vendure/core";

export interface HoldfastPluginOptions extends Pick<ClientOptions, "urls" | "key" | "ca"> {
  /** Starts this shop's ids. No other shop on the ledger may have it, not even a copy of this one. */
  shop: string;
  /** Holdfast's channel for a Vendure channel's code. By default `shop`. */
  channels?: Record<string, string>;
  /** Holdfast's warehouse for a stock location's name. By default that name, or `main` for Vendure's first. */
  warehouses?: Record<string, string>;
  /** Who a sale's cap counts against. By default the customer's id, which differs from shop to shop. */
  customer?: (customer: Customer) => string;
  /** How long a cart is held after its last change. By default 30 minutes. */
  cartTtlMs?: number;
  /** How long a buyer has to pay. By default 15 minutes. */
  checkoutTtlMs?: number;
  /** How long a call to Holdfast may take. By default 3 s. */
  deadlineMs?: number;
  /** With `false`, a paid order whose units are gone is cancelled, but the refund is left to you. */
  refund?: boolean;
}

export const LOG_CONTEXT = "HoldfastPlugin";
export const DAY_MS = 86_400_000;
const TTL_MAX_MS = 14 * DAY_MS;

/** The options with their defaults, and what Vendure's things are called in Holdfast. */
export class Settings {
  readonly cartTtlMs: number;
  readonly checkoutTtlMs: number;
  readonly refund: boolean;
  readonly client: ClientOptions;
  readonly #options: HoldfastPluginOptions;

  constructor(options: HoldfastPluginOptions) {
    const {
      urls,
      key,
      ca,
      shop,
      cartTtlMs = 1_800_000,
      checkoutTtlMs = 900_000,
      deadlineMs = 3000,
    } = options;
    if (typeof shop !== "string" || !/^[\w.-]{1,32}$/.test(shop)) {
      throw new Error("HoldfastPlugin: shop must be 1 to 32 letters, digits, dots or dashes");
    }
    for (const [name, ms] of Object.entries({ cartTtlMs, checkoutTtlMs, deadlineMs })) {
      if (!Number.isInteger(ms) || ms < 1 || ms > TTL_MAX_MS) {
        throw new Error(`HoldfastPlugin: ${name} must be a whole number, from 1 ms to 14 days`);
      }
    }
    this.#options = options;
    this.cartTtlMs = cartTtlMs;
    this.checkoutTtlMs = checkoutTtlMs;
    this.refund = options.refund ?? true;
    // A frozen node must leave time to ask another.
    this.client = { urls, key, ca, deadlineMs, tryMs: deadlineMs / Math.min([urls].flat().length, 3) };
  }

  /** Holdfast's ids are shared by all shops. */
  id(ownId: string): string {
    return `${this.#options.shop}:${ownId}`;
  }

  /** The reverse of `id`, or nothing if that is not this shop's. */
  ownId(id: string): string | undefined {
    const prefix = this.id("");
    return id.startsWith(prefix) ? id.slice(prefix.length) : undefined;
  }

  channel({ code }: Channel): string {
    return this.#options.channels?.[code] ?? this.#options.shop;
  }

  warehouse({ name }: StockLocation): string {
    return this.#options.warehouses?.[name] ?? (name === "Default Stock Location" ? "main" : name);
  }

  /** A sale with a cap takes no request without a customer, so each guest's cart counts as one. */
  customer(customer: Customer | null | undefined, orderCode: string): string {
    if (!customer) return this.id(`guest:${orderCode}`);
    return this.#options.customer?.(customer) ?? this.id(String(customer.id));
  }
}
