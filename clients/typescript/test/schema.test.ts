import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";

const root = new URL("../../", import.meta.url);

test("the types are those of openapi.json", () => {
  const fresh = execFileSync(process.execPath, ["generate.js"], { cwd: root, encoding: "utf8" });
  const stored = readFileSync(new URL("src/schema.ts", root), "utf8");
  assert.ok(fresh === stored, "src/schema.ts is stale: run `npm run generate` in clients/typescript");
});
