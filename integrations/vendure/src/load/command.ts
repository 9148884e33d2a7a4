#!/usr/bin/env node
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { bootstrapWorker, type VendureConfig } from "@vendure/core";
import { HoldfastPlugin } from "../plugin.js";
import { ShopLoader } from "./shop-loader.js";

const USAGE = `Usage: holdfast-vendure-load CONFIG.js
Loads a Vendure shop's stock and open orders into Holdfast. CONFIG.js exports the shop's config as \`config\`.`;

interface ConfigModule {
  config?: VendureConfig;
  default?: ConfigModule;
}

async function load(path: string): Promise<number> {
  const module = (await import(pathToFileURL(resolve(path)).href)) as ConfigModule;
  const config = module.config ?? module.default?.config;
  if (!config?.plugins?.includes(HoldfastPlugin))
    throw new Error(`${path} exports no config with HoldfastPlugin in it`);

  const { app } = await bootstrapWorker(config);
  const { counted, known, orders, problems } = await app
    .get(ShopLoader)
    .load()
    .finally(() => app.close());
  console.log(
    `Loaded ${counted} stock levels and ${orders} open orders. Holdfast already had ${known} stock levels.`,
  );
  for (const problem of problems) console.error(problem);
  return problems.length === 0 ? 0 : 1;
}

const [path, ...rest] = process.argv.slice(2);
if (path === undefined || path.startsWith("-") || rest.length > 0) {
  console.error(USAGE);
  process.exit(path === "--help" ? 0 : 2);
}
// The shop's other plugins may leave timers running.
process.exit(
  await load(path).catch((error: unknown) => {
    console.error(`holdfast-vendure-load: ${error instanceof Error ? error.message : String(error)}`);
    return 1;
  }),
);
