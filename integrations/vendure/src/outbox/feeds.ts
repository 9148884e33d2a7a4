import { setTimeout as sleep } from "node:timers/promises";
import { type Event, type EventPage, Holdfast, RequestError } from "@holdfast/client";
import { Injectable } from "@nestjs/common";
import { Logger, TransactionalConnection } from "@vendure/core";
import { HoldfastCursor, type Work } from "../entities.js";
import { LOG_CONTEXT, Settings } from "../settings.js";
import { Outbox } from "./outbox.js";

type Pages<Item> = (after: string | undefined) => AsyncIterable<{ items: Item[]; next: string }>;

const PAGE_ITEMS = 1000;
/** Lets the changes of a busy ledger gather into fewer transactions. */
const PAGE_PAUSE_MS = 100;
const FAILURE_PAUSE_MS = 5000;

/**
 * Turns Holdfast's feeds into tasks. The events are how the shop learns of units that it took in a transaction
 * that never committed: the ledger has the record that Vendure's database lost.
 */
@Injectable()
export class Feeds {
  constructor(
    private readonly connection: TransactionalConnection,
    private readonly holdfast: Holdfast,
    private readonly outbox: Outbox,
    private readonly settings: Settings,
  ) {}

  /** A shop has no events from before its first start. If Holdfast is down just then, it reads them all. */
  async skipHistory(): Promise<void> {
    const cursors = this.connection.rawConnection.getRepository(HoldfastCursor);
    if (await cursors.existsBy({ feed: "events" })) return;
    const page = await this.holdfast
      .read<EventPage>("/v1/events", { after: "now" })
      .catch((error: unknown) => {
        Logger.warn(String(error), LOG_CONTEXT);
      });
    const cursor = { feed: "events", position: page?.next ?? "" };
    await cursors.createQueryBuilder().insert().values(cursor).orIgnore().execute();
  }

  followEvents(signal: AbortSignal): Promise<void> {
    const query = { limit: PAGE_ITEMS, subject_prefix: this.settings.id("") };
    const pages: Pages<Event> = (after) => this.holdfast.eventPages({ ...query, after }, { signal });
    return this.#follow("events", pages, signal, ({ type, subject }) => {
      const orderCode = type.startsWith("holdfast.reservation.") ? this.settings.ownId(subject) : undefined;
      return orderCode === undefined ? [] : [{ kind: "order", orderCode }];
    });
  }

  followAvailability(signal: AbortSignal): Promise<void> {
    const pages = (after?: string) =>
      this.holdfast.availabilityChanges({ after, limit: PAGE_ITEMS }, { signal });
    return this.#follow("availability", pages, signal, ({ sku }) => [{ kind: "mirror", sku }]);
  }

  async #follow<Item>(feed: string, pages: Pages<Item>, signal: AbortSignal, workOf: (item: Item) => Work[]) {
    const pause = (ms: number) => sleep(ms, null, { signal }).catch(() => null);
    let isLost = false;
    while (!signal.aborted) {
      try {
        const cursor = await this.connection.rawConnection.getRepository(HoldfastCursor).findOneBy({ feed });
        for await (const { items, next } of pages(
          isLost || cursor?.position === "" ? undefined : cursor?.position,
        )) {
          await this.connection.withTransaction(async (ctx) => {
            await this.outbox.add(ctx, items.flatMap(workOf));
            await this.connection
              .getRepository(ctx, HoldfastCursor)
              .upsert({ feed, position: next }, ["feed"]);
          });
          isLost = false;
          if (items.length < PAGE_ITEMS) await pause(PAGE_PAUSE_MS);
        }
      } catch (error) {
        Logger.error(`The ${feed} feed failed, and will be read again: ${String(error)}`, LOG_CONTEXT);
        isLost ||= error instanceof RequestError && error.code === "cursor_lost";
        await pause(FAILURE_PAUSE_MS);
      }
    }
  }
}
