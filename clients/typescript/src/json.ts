import { parse, stringify } from "lossless-json";

const EXACT_MAX = 2n ** 53n;

function parseNumber(text: string): number | bigint {
  if (text.length < 16 || !/^-?\d+$/.test(text)) return Number(text);
  const whole = BigInt(text);
  return whole > EXACT_MAX || whole < -EXACT_MAX ? whole : Number(whole);
}

/** Like `JSON.parse`, but an integer beyond 2^53 becomes a `bigint` instead of being rounded. */
export function parseJson(text: string): unknown {
  return parse(text, null, parseNumber);
}

export function formatJson(value: object): string | undefined {
  return stringify(value, (name, item) => {
    // JSON would make it null, which the server takes for a field that was left out.
    if (typeof item === "number" && !Number.isFinite(item)) throw new RangeError(`${name} is ${item}`);
    return item;
  });
}
