import { type ChildProcess, execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";

const run = promisify(execFile);
// PostgreSQL refuses to run as root.
const isRoot = process.getuid?.() === 0;
const SETPRIV_OPTIONS = [
  ...(isRoot ? ["--reuid=postgres", "--regid=postgres", "--clear-groups"] : []),
  "--pdeathsig=QUIT",
];

async function unusedPort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

/** A scratch server on loopback. */
export class Postgres {
  private constructor(
    private readonly tools: string,
    private readonly folder: string,
    private readonly server: ChildProcess,
    readonly port: number,
  ) {}

  static async start(): Promise<Postgres> {
    const tools = (await run("pg_config", ["--bindir"])).stdout.trim();
    const folder = await mkdtemp(join(tmpdir(), "holdfast-postgres-"));
    if (isRoot) await run("chown", ["postgres", folder]);
    const init = [
      "--no-sync",
      "--auth=trust",
      "--username=postgres",
      "--encoding=UTF8",
      "--locale=C",
      folder,
    ];
    await run("setpriv", [...SETPRIV_OPTIONS, join(tools, "initdb"), ...init], { cwd: folder });

    const port = await unusedPort();
    const options = [
      "-D",
      folder,
      `--port=${port}`,
      "--listen_addresses=127.0.0.1",
      "--unix_socket_directories=",
      "--fsync=off",
    ];
    const server = spawn("setpriv", [...SETPRIV_OPTIONS, join(tools, "postgres"), ...options], {
      cwd: folder,
      stdio: ["ignore", "ignore", "pipe"],
    });
    await new Promise<void>((resolve, reject) => {
      let log = "";
      server.stderr.on("data", (chunk: Buffer) => {
        log += chunk.toString();
        if (log.includes("is ready to accept")) resolve();
      });
      server.on("close", () => reject(new Error(`PostgreSQL ended:\n${log}`)));
    });
    return new Postgres(tools, folder, server, port);
  }

  async query(database: string, sql: string): Promise<string> {
    const url = `postgresql://postgres@127.0.0.1:${this.port}/${database}`;
    const { stdout } = await run(join(this.tools, "psql"), [
      "--no-psqlrc",
      "--tuples-only",
      "--no-align",
      url,
      "--command",
      sql,
    ]);
    return stdout.trim();
  }

  async close(): Promise<void> {
    if (this.server.kill("SIGQUIT")) await once(this.server, "exit");
    await rm(this.folder, { recursive: true, force: true });
  }
}
