import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { fileURLToPath } from "node:url";

test("two shops and a marketplace race 60 buyers for 5 units: exactly 5 are charged, and more without the plugin", () => {
  const command = fileURLToPath(new URL("../sandbox/race-command.js", import.meta.url));
  const report = execFileSync(process.execPath, [command], { encoding: "utf8" });

  assert.match(report, /^With the plugin: 5 buyers charged .*, and Holdfast knows of 5$/m);
  assert.doesNotMatch(report, /north 0, south 0/);
  assert.ok(Number(/^Without the plugin: (\d+) buyers charged/m.exec(report)?.[1]) > 5, report);
});
