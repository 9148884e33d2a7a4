import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:https";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { connect, reply } from "./servers.js";

test("a private CA is trusted only when it is given", async (t) => {
  const folder = mkdtempSync(join(tmpdir(), "holdfast-"));
  t.after(() => rmSync(folder, { recursive: true }));
  execFileSync(fileURLToPath(new URL("../../../../scripts/make-certificates", import.meta.url)), [
    folder,
    "127.0.0.1",
  ]);
  const [ca, cert, key] = ["ca.pem", "127.0.0.1.pem", "127.0.0.1.key"].map((name) =>
    readFileSync(join(folder, name)),
  );
  const server = createServer({ cert, key }, (_, response) => reply(response, 200, { status: "ready" }));
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  const urls = `https://127.0.0.1:${(server.address() as AddressInfo).port}`;

  assert.deepEqual(await connect(t, { urls, ca }).read("/readyz"), { status: "ready" });
  await assert.rejects(
    connect(t, { urls, tryMs: 30_000 }).read("/readyz", {}, { retry: false }),
    /certificate/,
  );
});
