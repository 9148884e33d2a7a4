import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Holdfast } from "./client.js";

const START_DEADLINE_MS = 60_000;

/** A real node on loopback with a scratch ledger, for tests. HOLDFAST_PROGRAM names the program. */
export class ScratchNode {
  readonly #folder: string;
  #process: ChildProcess | undefined;
  #port = "0";

  private constructor(folder: string) {
    this.#folder = folder;
  }

  /** `settings` is the text of a settings file, without TLS. */
  static async start(settings = ""): Promise<ScratchNode> {
    const node = new ScratchNode(await mkdtemp(join(tmpdir(), "holdfast-")));
    try {
      await writeFile(join(node.#folder, "holdfast.toml"), settings);
      await node.restart();
    } catch (error) {
      await node.close();
      throw error;
    }
    return node;
  }

  get url(): string {
    return `http://127.0.0.1:${this.#port}`;
  }

  /** Starts it on the same port and ledger, and returns once it can sell. */
  async restart(): Promise<void> {
    await this.kill();
    // The node would take the caller's HOLDFAST_* variables as settings.
    const env = Object.fromEntries(
      Object.entries(process.env).filter(([name]) => !name.startsWith("HOLDFAST_")),
    );
    const listeners = ["--http", `127.0.0.1:${this.#port}`, "--resp", "127.0.0.1:0"];
    const child = spawn(
      process.env.HOLDFAST_PROGRAM ?? "holdfast",
      [
        "serve",
        "--config",
        join(this.#folder, "holdfast.toml"),
        "--data",
        join(this.#folder, "data"),
        ...listeners,
      ],
      { env, stdio: ["ignore", "pipe", "pipe"] },
    );
    this.#process = child;
    this.#port = await new Promise<string>((resolve, reject) => {
      let log = "";
      for (const stream of [child.stdout, child.stderr]) {
        stream.on("data", (chunk: Buffer) => {
          log += chunk.toString();
          const port = /HTTP on 127\.0\.0\.1:(\d+),/.exec(log)?.[1];
          if (port) resolve(port);
        });
      }
      child.on("error", reject).on("close", () => reject(new Error(`The node ended:\n${log}`)));
    });
    const client = new Holdfast({ urls: this.url, deadlineMs: START_DEADLINE_MS });
    await client.read("/readyz").finally(() => client.close());
  }

  /** Until `thaw`, it accepts requests and answers none. */
  freeze(): void {
    this.#process?.kill("SIGSTOP");
  }

  thaw(): void {
    this.#process?.kill("SIGCONT");
  }

  async kill(): Promise<void> {
    if (this.#process?.kill("SIGKILL")) await once(this.#process, "exit");
    this.#process = undefined;
  }

  async close(): Promise<void> {
    await this.kill();
    await rm(this.#folder, { recursive: true, force: true });
  }
}
