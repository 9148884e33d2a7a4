// Prints the TypeScript types of the server's OpenAPI document. `npm run generate` stores them.
import { readFileSync } from "node:fs";
import openapiTS, { astToString, NULL, NUMBER, tsUnion } from "openapi-typescript";
import ts from "typescript";

const BIGINT = ts.factory.createKeywordTypeNode(ts.SyntaxKind.BigIntKeyword);

// Sums over warehouses, and priorities, can pass 2^53. The limits of the API keep all else below it.
const WIDE = /^(Figures|Availability|SignalEvent)\/|\/priority$/;

function markWideIntegers(schema, path) {
  if (typeof schema !== "object" || schema === null) return;
  if (WIDE.test(path) && (schema.$ref?.endsWith("/Units") || schema.format === "int64")) {
    delete schema.$ref;
    Object.assign(schema, { type: schema.type ?? "integer", format: "wide" });
  }
  for (const [name, part] of Object.entries(schema)) markWideIntegers(part, `${path}/${name}`);
}

const document = JSON.parse(
  readFileSync(new URL("../../gateway/http/openapi.json", import.meta.url), "utf8"),
);
for (const [name, schema] of Object.entries(document.components.schemas)) markWideIntegers(schema, name);

const types = await openapiTS(document, {
  defaultNonNullable: false,
  rootTypes: true,
  rootTypesNoSchemaPrefix: true,
  transform: ({ format, type }) =>
    format === "wide" ? tsUnion([NUMBER, BIGINT, ...(type.includes("null") ? [NULL] : [])]) : undefined,
});

process.stdout.write(
  `// Written by \`npm run generate\` from gateway/http/openapi.json.\n\n${astToString(types)}`,
);
