import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { startNode } from "./servers.js";

const root = new URL("../../", import.meta.url);

test("the manual's first example sells", async (t) => {
  const { node, client } = await startNode(t);
  const example = /```ts\n(.*?)```/s.exec(
    readFileSync(new URL("../../docs/typescript.md", root), "utf8"),
  )?.[1];
  const input = example?.replace("http://127.0.0.1:7480", node.url);

  assert.equal(
    execFileSync(process.execPath, ["--input-type=module"], { cwd: root, input, encoding: "utf8" }),
    "MUG 8\n",
  );
  assert.equal((await client.reservation("SO-1"))?.state, "paid");
});
