import { type ChildProcess, fork } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import type { HoldfastPluginOptions } from "@holdfast/vendure-plugin";
import type { Postgres } from "./postgres.js";

export interface ShopOptions {
  /** Without it, the shop is a plain Vendure. */
  holdfast?: HoldfastPluginOptions;
  /** The URL of a module whose default export is a further plugin. */
  pluginModule?: string;
}

export interface ShopSpec extends ShopOptions {
  port: number;
  database: string;
  password: string;
  synchronize: boolean;
}

/** A real Vendure in a process of its own, with a database of its own. */
export class Shop {
  url = "";
  log = "";
  #process: ChildProcess | undefined;

  private constructor(
    private readonly postgres: Postgres,
    public spec: ShopSpec,
  ) {}

  static async start(postgres: Postgres, database: string, options: ShopOptions): Promise<Shop> {
    await postgres.query("postgres", `CREATE DATABASE ${database}`);
    const shop = new Shop(postgres, {
      port: postgres.port,
      database,
      password: randomUUID(),
      synchronize: true,
    });
    await shop.restart(options);
    return shop;
  }

  get environment(): NodeJS.ProcessEnv {
    return { ...process.env, SHOP_SPEC: JSON.stringify(this.spec) };
  }

  /** Kills it if it runs. New options may need new tables. */
  async restart(options?: ShopOptions): Promise<void> {
    await this.kill();
    this.spec = { ...this.spec, ...options, synchronize: options !== undefined };
    const child = fork(new URL("vendure-server.js", import.meta.url), {
      env: this.environment,
      execArgv: [],
      silent: true,
    });
    this.#process = child;
    for (const stream of [child.stdout, child.stderr])
      stream?.on("data", (chunk: Buffer) => (this.log += chunk.toString()));
    this.url = await new Promise<string>((resolve, reject) => {
      child.on("message", resolve).on("close", () => reject(new Error(`Vendure ended:\n${this.log}`)));
    });
  }

  async kill(signal: NodeJS.Signals = "SIGKILL"): Promise<void> {
    if (this.#process?.kill(signal)) await once(this.#process, "exit");
  }

  query(sql: string): Promise<string> {
    return this.postgres.query(this.spec.database, sql);
  }
}
