import { Webhook } from "standardwebhooks";
import { parseJson } from "./json.js";
import type { Event } from "./schema.js";

export { WebhookVerificationError } from "standardwebhooks";

/**
 * Returns the event in a webhook's request. `body` must be as it arrived, not parsed.
 * Throws a `WebhookVerificationError` if the signature is wrong or more than five minutes off.
 */
export function verifyWebhook(
  secret: string,
  body: string | Buffer,
  headers: Headers | Record<string, string | string[] | undefined>,
): Event {
  const entries = headers instanceof Headers ? [...headers] : Object.entries(headers);
  const plain = Object.fromEntries(entries.map(([name, value]) => [name, String(value ?? "")]));
  new Webhook(secret).verify(body, plain, { jsonParse: false });
  return parseJson(body.toString()) as Event;
}
