// Looks up SKUs and warehouses.

import { get, nullOn } from './api.js';
import { mistake, nameFrom } from './fields.js';

/** The node takes 16 KiB of headers, and many proxies only 8. */
const QUERY_BYTES_MAX = 7000;
const STOCKS_PER_REQUEST = 100;
const WAREHOUSES_OFFERED = 1000;
const SKUS_SAMPLED = 100;

/** @param {string} sku @param {AbortSignal} [signal] @returns {Promise<Sku>} */
export async function loadSku(sku, signal) {
  /** @type {[Stock, {warehouses: Policy[]}]} */
  const [stock, policies] =
    await Promise.all([get('/v1/stock', { sku }, signal), get('/v1/stock/policies', { sku }, signal)]);
  /** @type {{items: Delivery[]}} */
  const { items } = stock.incoming === 0 ? { items: [] } : await get('/v1/stock/deliveries', { sku }, signal);
  const deliveries = items.map((each) => ({ ...each, sku }));
  return { name: sku, stock, policies: policies.warehouses, deliveries };
}

/**
 * The SKU that somebody means by `typed`. It has no stock if there is none yet.
 * @param {string} typed
 * @returns {Promise<Sku>}
 */
export async function findSku(typed) {
  const name = nameFrom(typed);
  const found = await nullOn(loadSku(name), 404) ??
    (name === typed ? null : await nullOn(loadSku(typed), 400, 404));
  return found ?? { name, stock: null, policies: [], deliveries: [] };
}

/**
 * Splits SKUs into groups that each fit in an address.
 * @param {string[]} skus
 * @param {number} most In one group.
 */
export function groupsOf(skus, most = Infinity) {
  /** @type {string[][]} */
  const groups = [];
  let room = 0;
  for (const sku of skus) {
    const bytes = `&${new URLSearchParams({ sku })}`.length;
    if (bytes > room || groups[groups.length - 1].length === most) {
      groups.push([]);
      room = QUERY_BYTES_MAX;
    }
    groups[groups.length - 1].push(sku);
    room -= bytes;
  }
  return groups;
}

/**
 * Unknown SKUs are left out.
 * @param {string[]} skus
 * @param {Query} query
 * @param {AbortSignal} [signal]
 */
export async function loadStocks(skus, query = {}, signal = undefined) {
  /** @type {Stock[]} */
  const stocks = [];
  for (const some of groupsOf(skus, STOCKS_PER_REQUEST)) {
    // Asked for twice, even a single SKU comes as a page.
    stocks.push(...(await get('/v1/stock', { ...query, sku: [some[0], ...some] }, signal)).items);
  }
  return stocks;
}

/** @param {string[]} skus */
export async function requireSkus(skus) {
  const known = new Set((await loadStocks(skus)).map((stock) => stock.sku));
  const unknown = skus.filter((sku) => !known.has(sku));
  if (unknown.length > 0) {
    throw mistake(`There is no SKU ${unknown.map((sku) => `“${sku}”`).join(', ')}. A kit does not count.`);
  }
}

/** @param {AbortSignal} [signal] @returns {Promise<Warehouse[]>} */
export const definedWarehouses = async (signal) =>
  (await get('/v1/warehouses', { limit: WAREHOUSES_OFFERED }, signal)).items;

/**
 * The node lists only the warehouses that are defined, so the first SKUs stand in for the others.
 * @param {AbortSignal} [signal]
 */
export async function stockedWarehouses(signal) {
  /** @type {Page<Stock>} */
  const { items } = await get('/v1/stock', { limit: SKUS_SAMPLED }, signal);
  return [...new Set(items.flatMap((stock) => stock.warehouses.map((local) => local.warehouse)))];
}
