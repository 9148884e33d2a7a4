import { RequestError } from "./errors.js";
import type { Code, Problem, Shortage } from "./schema.js";

type PlainRefusalCode = Extract<
  Code,
  | "expired"
  | "cancelled"
  | "refund_due"
  | "wrong_state"
  | "too_many"
  | "not_on_hand"
  | "over_allocated"
  | "sale_not_open"
  | "sale_closed"
  | "limit_reached"
>;

/** A well-formed request that the stock or the reservation's state does not allow: HTTP's 409. */
export type Refused = { ok: false; detail: string } & (
  { code: "sold_out"; short: Shortage[] } | { code: "waiting"; place: number } | { code: PlainRefusalCode }
);

export type Result<T> = { ok: true; value: T } | Refused;

export interface Answer {
  status: number;
  body: unknown;
}

export function problemOf({ body }: Answer): Problem | undefined {
  return typeof body === "object" && body !== null && "code" in body ? (body as Problem) : undefined;
}

/** Throws a `RequestError` for anything but a success. */
export function bodyOf(answer: Answer): unknown {
  if (answer.status >= 300 || answer.body === undefined)
    throw new RequestError(answer.status, problemOf(answer));
  return answer.body;
}

export function resultOf<T>(answer: Answer): Result<T> {
  const problem = problemOf(answer);
  if (answer.status !== 409 || !problem) return { ok: true, value: bodyOf(answer) as T };
  const { code, detail, short = [], place = 0 } = problem;
  if (code === "sold_out") return { ok: false, code, detail, short };
  if (code === "waiting") return { ok: false, code, detail, place };
  return { ok: false, code: code as PlainRefusalCode, detail };
}
