import type { Code, Problem } from "./schema.js";

/** The server rejected the request itself, as with `invalid` or `forbidden`. Sending it again will not help. */
export class RequestError extends Error {
  override readonly name = "RequestError";
  readonly status: number;
  /** Missing if the answer was not Holdfast's, as from a proxy. */
  readonly code: Code | undefined;

  constructor(status: number, problem?: Problem) {
    super(problem ? `${problem.code}: ${problem.detail}` : `HTTP status ${status} came without a problem`);
    this.status = status;
    this.code = problem?.code;
  }
}

/** The deadline passed, or the caller aborted, before any node gave a definite answer. */
export class NoAnswerError extends Error {
  override readonly name = "NoAnswerError";
  /** Whether a try may have taken effect, or still may. */
  readonly mayHaveApplied: boolean;
  /** Set when `reserve` began to cancel the reservation. Tells whether it did, and never rejects. */
  cancelled?: Promise<boolean>;

  constructor(cause: unknown, mayHaveApplied: boolean) {
    super(`Holdfast did not answer (${cause instanceof Error ? cause.message : String(cause)})`, { cause });
    this.mayHaveApplied = mayHaveApplied;
  }
}
