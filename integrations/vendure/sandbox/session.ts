import type { Shop } from "./shop.js";

/** An order, or one of Vendure's error results. */
export interface Outcome {
  id: string;
  code: string;
  state: string;
  lines: { id: string; quantity: number; productVariant: { sku: string } }[];
  errorCode?: string;
  /** The most specific message that the error has. */
  reason?: string;
}

export const ORDER = "... on Order { id code state lines { id quantity productVariant { sku } } }";
export const ERROR = "... on ErrorResult { errorCode }";
export const TRANSITION = `${ORDER} ${ERROR} ... on OrderStateTransitionError { reason: transitionError }`;

export function accepted<T extends { errorCode?: string }>(outcome: T): T {
  if (outcome.errorCode) throw new Error(`Vendure refused: ${JSON.stringify(outcome)}`);
  return outcome;
}

/** One user of one of a shop's GraphQL APIs. */
export class Session {
  readonly headers: Record<string, string> = { "content-type": "application/json" };

  constructor(
    protected readonly shop: Shop,
    private readonly api: "shop-api" | "admin-api",
  ) {}

  /** Returns the operation's only field. */
  async send<T = Outcome>(query: string, variables = {}): Promise<T> {
    const body = JSON.stringify({ query, variables });
    // A connection that is kept could be closed by the server just as it is used again.
    const headers = { ...this.headers, connection: "close" };
    const response = await fetch(`${this.shop.url}/${this.api}`, { method: "POST", headers, body });
    const token = response.headers.get("vendure-auth-token");
    if (token) this.headers.authorization = `Bearer ${token}`;
    const { data, errors } = (await response.json()) as {
      data: Record<string, T>;
      errors?: { message: string }[];
    };
    if (errors) throw new Error(errors.map(({ message }) => message).join("\n"));
    return Object.values(data)[0] as T;
  }

  async signIn(username: string, password: string): Promise<void> {
    const query = `mutation ($username: String!, $password: String!) { login(username: $username, password: $password) { ${ERROR} } }`;
    accepted(await this.send(query, { username, password }));
  }
}
