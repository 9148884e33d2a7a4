import assert from "node:assert/strict";
import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

const KEY = "hf_for-the-test";
const SETTINGS = `
data = "data"
http = "127.0.0.1:0"
resp = "off"
cluster = "127.0.0.1:0"
tls = { certificate = "127.0.0.1.pem", key = "127.0.0.1.key" }
keys = [{ name = "north", role = "shop", key = { variable = "SHOP_KEY" } }]
`;

async function urlOf(node: ChildProcess): Promise<string> {
  const log = node.stderr ?? assert.fail("the node has no log");
  const lines = [];
  for await (const line of createInterface(log)) {
    const listener = /HTTP on (\S+),/.exec(line)?.[1];
    lines.push(line);
    if (!listener) continue;
    // A pipe that nobody reads would stop the node when it is full.
    setImmediate(() => log.resume());
    return `https://${listener}`;
  }
  throw new Error(`The node ended:\n${lines.join("\n")}`);
}

/** Two nodes on one ledger, which speak only TLS and need a key. */
export class Cluster {
  private constructor(
    private readonly folder: string,
    private readonly nodes: ChildProcess[],
    readonly access: { urls: string[]; key: string; ca: string },
  ) {}

  static async start(): Promise<Cluster> {
    const folder = mkdtempSync(join(tmpdir(), "holdfast-"));
    const script = fileURLToPath(new URL("../../../../scripts/make-certificates", import.meta.url));
    execFileSync(script, [folder, "127.0.0.1"]);
    const settings = join(folder, "holdfast.toml");
    writeFileSync(settings, SETTINGS);
    const nodes = ["a", "b"].map((name) =>
      spawn(process.env.HOLDFAST_PROGRAM ?? "holdfast", ["serve", "--config", settings, "--node", name], {
        env: { PATH: process.env.PATH, SHOP_KEY: KEY },
        stdio: ["ignore", "ignore", "pipe"],
      }),
    );
    const urls = await Promise.all(nodes.map(urlOf));
    return new Cluster(folder, nodes, { urls, key: KEY, ca: readFileSync(join(folder, "ca.pem"), "utf8") });
  }

  /** The node of the first URL that is left. */
  async killFirst(): Promise<void> {
    const node = this.nodes.shift();
    if (node?.kill("SIGKILL")) await once(node, "exit");
  }

  async close(): Promise<void> {
    while (this.nodes.length > 0) await this.killFirst();
    rmSync(this.folder, { recursive: true, force: true });
  }
}
