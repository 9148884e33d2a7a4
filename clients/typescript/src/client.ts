import { randomUUID } from "node:crypto";
import { NoAnswerError } from "./errors.js";
import { follow, itemsOf } from "./pages.js";
import { bodyOf, problemOf, type Result, resultOf } from "./results.js";
import type * as api from "./schema.js";
import { type CallOptions, type ClientOptions, type Query, type Request, Transport } from "./transport.js";

type QueryOf<Operation extends keyof api.operations> = NonNullable<
  api.operations[Operation]["parameters"]["query"]
>;
type FeedQuery<Operation extends keyof api.operations> = Omit<QueryOf<Operation>, "wait_ms">;
type FeedOptions = Pick<CallOptions, "signal">;
type Step = Promise<Result<api.Reservation>>;
type StockCall = Promise<Result<api.Stock>>;

const CANCEL_DEADLINE_MS = 60_000;
// A node takes 1,000 SKUs in a query, but a proxy may not take so long a URL.
const QUERY_BYTES_MAX = 6000;

/** Without an id, a retry could not be told from a new request. */
function withId<Body extends { id?: string }>(body: Body): Body & { id: string } {
  return { ...body, id: body.id ?? randomUUID() };
}

function pathOf(kind: string, name: string): string {
  return `/v1/${kind}/${encodeURIComponent(name)}`;
}

function* batchesOf(skus: readonly string[]): Generator<string[]> {
  let batch: string[] = [];
  let bytes = 0;
  for (const sku of skus) {
    batch.push(sku);
    bytes += new URLSearchParams({ sku }).toString().length + 1;
    if (bytes < QUERY_BYTES_MAX) continue;
    yield batch;
    [batch, bytes] = [[], 0];
  }
  if (batch.length > 0) yield batch;
}

/**
 * Holdfast's HTTP API. Fields have the API's own names, and a body that needs an `id` gets a random one if it
 * has none. A call throws `RequestError` if it is wrong, and `NoAnswerError` if it gives up.
 */
export class Holdfast {
  readonly #transport: Transport;
  readonly #cancels = new Set<Promise<boolean>>();

  constructor(options: ClientOptions) {
    this.#transport = new Transport(options);
  }

  /** Waits for the cancels that `reserve` began, then ends all calls and connections. */
  async close(): Promise<void> {
    await Promise.all(this.#cancels);
    await this.#transport.close();
  }

  /** If this gives up on a request that may have arrived, it cancels the reservation, unless `already_sold`. */
  async reserve(request: api.ReserveRequest, options?: CallOptions): Step {
    const body = withId(request);
    try {
      return await this.call({ method: "POST", path: "/v1/reservations", body }, options);
    } catch (error) {
      if (error instanceof NoAnswerError && error.mayHaveApplied && !body.already_sold) {
        error.cancelled = this.#abandon(body.id, body.state === "paid");
      }
      throw error;
    }
  }

  putCart(id: string, body: api.CartRequest, options?: CallOptions): Step {
    return this.call({ method: "PUT", path: pathOf("reservations", id), body }, options);
  }

  order(id: string, body: api.OrderRequest = {}, options?: CallOptions): Step {
    return this.#step(id, "order", body, options);
  }

  pay(id: string, options?: CallOptions): Step {
    return this.#step(id, "pay", {}, options);
  }

  extend(id: string, body: api.ExtendRequest, options?: CallOptions): Step {
    return this.#step(id, "extend", body, options);
  }

  edit(id: string, body: api.EditRequest, options?: CallOptions): Step {
    return this.#step(id, "edit", withId(body), options);
  }

  ship(id: string, body: api.ShipRequest = {}, options?: CallOptions): Step {
    return this.#step(id, "ship", withId(body), options);
  }

  unship(id: string, body: api.UnshipRequest = {}, options?: CallOptions): Step {
    return this.#step(id, "unship", withId(body), options);
  }

  cancel(id: string, body: api.CancelRequest = {}, options?: CallOptions): Step {
    return this.#step(id, "cancel", withId(body), options);
  }

  return(id: string, body: api.ReturnRequest, options?: CallOptions): Step {
    return this.#step(id, "return", withId(body), options);
  }

  async reservation(id: string, options?: CallOptions): Promise<api.Reservation | undefined> {
    const answer = await this.#transport.send({ method: "GET", path: pathOf("reservations", id) }, options);
    return problemOf(answer)?.code === "unknown_reservation"
      ? undefined
      : (bodyOf(answer) as api.Reservation);
  }

  reservations(query: QueryOf<"listReservations"> = {}, options?: CallOptions) {
    return this.list<api.Reservation>("/v1/reservations", query, options);
  }

  reservationEvents(id: string, options?: CallOptions) {
    return this.list<api.ReservationEvent>(`${pathOf("reservations", id)}/events`, {}, options);
  }

  adjust(body: api.AdjustmentRequest, options?: CallOptions): StockCall {
    return this.#changeStock("adjustments", body, options);
  }

  count(body: api.CountRequest, options?: CallOptions): StockCall {
    return this.#changeStock("counts", body, options);
  }

  transfer(body: api.TransferRequest, options?: CallOptions): StockCall {
    return this.#changeStock("transfers", body, options);
  }

  setDelivery(body: api.DeliveryRequest, options?: CallOptions): StockCall {
    return this.#changeStock("deliveries", body, options);
  }

  setPolicy(body: api.PolicyRequest, options?: CallOptions): StockCall {
    return this.#changeStock("policies", body, options);
  }

  moveQuota(body: api.QuotaMoveRequest, options?: CallOptions): StockCall {
    return this.#changeStock("quota-moves", body, options);
  }

  async stock(
    sku: string,
    query: Pick<QueryOf<"readStock">, "warehouse" | "channel"> = {},
    options?: CallOptions,
  ): Promise<api.Stock | undefined> {
    const answer = await this.#transport.send(
      { method: "GET", path: "/v1/stock", query: { ...query, sku } },
      options,
    );
    return problemOf(answer)?.code === "unknown_sku" ? undefined : (bodyOf(answer) as api.Stock);
  }

  /** Every SKU's stock, or that of the SKUs in `sku`, however many. Unknown SKUs are left out. */
  async *stocks(query: QueryOf<"readStock"> = {}, options?: CallOptions): AsyncGenerator<api.Stock, void> {
    for (const batch of query.sku ? batchesOf([...new Set(query.sku)]) : [undefined]) {
      // A SKU that is named once would be answered alone, not as a page.
      const sku = batch?.length === 1 ? [...batch, ...batch] : batch;
      yield* this.list<api.Stock>("/v1/stock", { ...query, sku }, options);
    }
  }

  /** In the order asked, without unknown SKUs. */
  async availability(
    skus: readonly string[],
    query: Omit<QueryOf<"readAvailability">, "sku"> = {},
    options?: CallOptions,
  ): Promise<api.Availability[]> {
    const lists = await Promise.all(
      [...batchesOf(skus)].map((sku) =>
        this.read<api.AvailabilityList>("/v1/availability", { ...query, sku }, options),
      ),
    );
    return lists.flatMap((list) => list.items);
  }

  movements(query: QueryOf<"listMovements"> = {}, options?: CallOptions) {
    return this.list<api.Movement>("/v1/movements", query, options);
  }

  shortfalls(options?: CallOptions) {
    return this.list<api.Shortfall>("/v1/stock/shortfalls", {}, options);
  }

  putWarehouse(name: string, body: api.WarehouseRequest, options?: CallOptions) {
    return this.#define<api.WarehouseDefinition>("warehouses", name, body, options);
  }

  putKit(name: string, body: api.KitRequest, options?: CallOptions) {
    return this.#define<api.Kit>("kits", name, body, options);
  }

  putSale(name: string, body: api.SaleRequest, options?: CallOptions) {
    return this.#define<api.Sale>("sales", name, body, options);
  }

  /** Follows the ledger until `signal` aborts, through any outage. To resume, give an event's `id` as `after`. */
  async *events(
    query: FeedQuery<"listEvents"> = {},
    options: FeedOptions = {},
  ): AsyncGenerator<api.Event, void> {
    for await (const page of this.eventPages(query, options)) yield* page.items;
  }

  eventPages(query: FeedQuery<"listEvents"> = {}, options: FeedOptions = {}) {
    return this.#follow<api.EventPage>("/v1/events", query, options);
  }

  /** Pages of every SKU, then of those that change. To resume, give a page's `next` as `after`. */
  availabilityChanges(query: FeedQuery<"listAvailabilityChanges"> = {}, options: FeedOptions = {}) {
    return this.#follow<api.AvailabilityPage>("/v1/availability/changes", query, options);
  }

  /** Any other change. It is retried as it is, so give it an `id` if it takes one. */
  async call<T>(request: Request, options?: CallOptions): Promise<Result<T>> {
    return resultOf<T>(await this.#transport.send(request, options));
  }

  /** Any other `GET`. */
  async read<T>(path: string, query: Query = {}, options?: CallOptions): Promise<T> {
    return bodyOf(await this.#transport.send({ method: "GET", path, query }, options)) as T;
  }

  /** Any other list that is paged with `after`. */
  list<T>(
    path: string,
    query: Query & { after?: string } = {},
    options?: CallOptions,
  ): AsyncGenerator<T, void> {
    return itemsOf<T>((after) => this.read(path, { ...query, after }, options), query.after);
  }

  #step(id: string, step: string, body: object, options?: CallOptions): Step {
    return this.call({ method: "POST", path: `${pathOf("reservations", id)}/${step}`, body }, options);
  }

  #changeStock(route: string, body: { id?: string }, options?: CallOptions): StockCall {
    return this.call({ method: "POST", path: `/v1/stock/${route}`, body: withId(body) }, options);
  }

  #define<T>(kind: string, name: string, body: { id?: string }, options?: CallOptions): Promise<Result<T>> {
    return this.call({ method: "PUT", path: pathOf(kind, name), body: withId(body) }, options);
  }

  #follow<Page extends { items: unknown[]; next: string }>(
    path: string,
    query: Query & { after?: string },
    { signal }: FeedOptions,
  ) {
    const options = { signal, deadlineMs: Infinity };
    return follow(
      (position) => this.read<Page>(path, { ...query, ...position }, options),
      query.after,
      signal,
    );
  }

  #abandon(id: string, refund: boolean): Promise<boolean> {
    const cancel = this.cancel(id, { refund }, { deadlineMs: CANCEL_DEADLINE_MS })
      .then(
        (result) => result.ok,
        () => false,
      )
      .finally(() => this.#cancels.delete(cancel));
    this.#cancels.add(cancel);
    return cancel;
  }
}
