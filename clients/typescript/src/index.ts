export { Holdfast } from "./client.js";
export { NoAnswerError, RequestError } from "./errors.js";
export type { Refused, Result } from "./results.js";
export type * from "./schema.js";
export type { CallOptions, ClientOptions, Query, Request } from "./transport.js";
export { verifyWebhook, WebhookVerificationError } from "./webhooks.js";
