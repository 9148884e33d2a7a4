import assert from "node:assert/strict";
import { test } from "node:test";
import { HoldfastPlugin } from "@holdfast/vendure-plugin";
import { Customer, defaultOrderProcess, preBootstrapConfig, type VendureConfig } from "@vendure/core";
import { Settings } from "../src/settings.js";

const options = { urls: "http://127.0.0.1:7480", shop: "north" };

function configWith(changes: Partial<VendureConfig>): Partial<VendureConfig> {
  return { dbConnectionOptions: { type: "postgres" }, plugins: [HoldfastPlugin.init(options)], ...changes };
}

test("wrong options are refused at once", () => {
  assert.throws(() => HoldfastPlugin.init({ ...options, shop: "north:1" }), /shop must be/);
  assert.throws(() => HoldfastPlugin.init({ ...options, cartTtlMs: NaN }), /cartTtlMs must be/);
});

test("shops can share a customer's name", () => {
  const customer = new Customer({ id: 7, emailAddress: "buyer@example.com" });
  assert.equal(new Settings(options).customer(customer, "AB12"), "north:7");
  const shared = new Settings({ ...options, customer: ({ emailAddress }) => emailAddress });
  assert.equal(shared.customer(customer, "AB12"), "buyer@example.com");
  assert.equal(shared.customer(null, "AB12"), "north:guest:AB12");
});

test("configuring twice installs each hook once", async () => {
  const config = configWith({ orderOptions: { process: [defaultOrderProcess] } });
  await preBootstrapConfig(config);
  const { orderOptions, shippingOptions } = await preBootstrapConfig(config);
  const hooks = [orderOptions.orderInterceptors, orderOptions.process, shippingOptions.process];
  assert.deepEqual(
    hooks.map(({ length }) => length),
    [1, 3, 3],
  );
});

test("a shop that the plugin cannot serve does not start", async () => {
  await assert.rejects(
    preBootstrapConfig(configWith({ dbConnectionOptions: { type: "sqljs" } })),
    /needs PostgreSQL/,
  );
  const orderOptions = { orderSellerStrategy: { splitOrder: () => [] } };
  await assert.rejects(preBootstrapConfig(configWith({ orderOptions })), /split by seller/);
});
