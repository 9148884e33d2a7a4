import { setTimeout as sleep } from "node:timers/promises";
import { NoAnswerError } from "@holdfast/client";
import { Injectable } from "@nestjs/common";
import {
  EventBus,
  Logger,
  type RequestContext,
  RequestContextService,
  TransactionalConnection,
} from "@vendure/core";
import { In, LessThanOrEqual } from "typeorm";
import { HoldfastTask, type Work } from "../entities.js";
import { tryLock } from "../locks.js";
import { OrderSync } from "../orders/order-sync.js";
import { Payments } from "../orders/payments.js";
import { LOG_CONTEXT } from "../settings.js";
import { StockEdits } from "../stock/stock-edits.js";
import { StockMirror } from "../stock/stock-mirror.js";
import { TasksAddedEvent } from "./outbox.js";

/** Tasks that one piece of work finishes together. */
interface Batch {
  lockName: string;
  work: Work;
  tasks: HoldfastTask[];
}

const TASKS_PER_ROUND = 500;
const POLL_MS = 500;
const RETRY_FIRST_MS = 1000;
const RETRY_MAX_MS = 300_000;

function lockNameOf({ id, work }: HoldfastTask): string {
  if (work.kind === "order") return `order:${work.orderCode}`;
  return work.kind === "mirror" ? "mirror" : `task:${id}`;
}

function batchesOf(tasks: HoldfastTask[]): Batch[] {
  const batches = new Map<string, Batch>();
  for (const task of tasks) {
    const lockName = lockNameOf(task);
    const batch = batches.get(lockName) ?? { lockName, work: task.work, tasks: [] };
    batches.set(lockName, batch);
    batch.tasks.push(task);
  }
  // The mirror goes last, to show what the others did.
  return [...batches.values()].sort(
    (a, b) => Number(a.work.kind === "mirror") - Number(b.work.kind === "mirror"),
  );
}

/** Works off the outbox. Any number of processes may do so at once. */
@Injectable()
export class TaskRunner {
  #isHoldfastDown = false;

  constructor(
    private readonly connection: TransactionalConnection,
    private readonly contexts: RequestContextService,
    private readonly eventBus: EventBus,
    private readonly orderSync: OrderSync,
    private readonly payments: Payments,
    private readonly stockEdits: StockEdits,
    private readonly stockMirror: StockMirror,
  ) {}

  async run(signal: AbortSignal): Promise<void> {
    let waking = new AbortController();
    const added = this.eventBus.ofType(TasksAddedEvent).subscribe(() => waking.abort());
    while (!signal.aborted) {
      waking = new AbortController();
      const hasMore = await this.#round(signal).catch((error: unknown) => {
        Logger.error(`The outbox cannot be read: ${String(error)}`, LOG_CONTEXT);
      });
      if (!hasMore) await sleep(POLL_MS, null, { signal: waking.signal }).catch(() => null);
    }
    added.unsubscribe();
  }

  async #round(signal: AbortSignal): Promise<boolean> {
    const tasks = await this.connection.rawConnection.getRepository(HoldfastTask).find({
      where: { dueAt: LessThanOrEqual(new Date()) },
      order: { dueAt: "ASC" },
      take: TASKS_PER_ROUND,
    });
    for (const batch of batchesOf(tasks)) {
      if (signal.aborted) break;
      try {
        const ctx = await this.contexts.create({ apiType: "admin" });
        const isDone = await this.connection.withTransaction(ctx, (inner) => this.#finish(inner, batch));
        if (!isDone) await this.#postpone(batch, POLL_MS / 2);
      } catch (error) {
        await this.#fail(batch, error);
        if (error instanceof NoAnswerError) return false;
      }
    }
    return tasks.length === TASKS_PER_ROUND;
  }

  /** Returns false if a transaction is still at the same order, or another process at the same work. */
  async #finish(ctx: RequestContext, { lockName, work, tasks }: Batch): Promise<boolean> {
    if (!(await tryLock(this.connection, ctx, lockName))) return false;
    const repository = this.connection.getRepository(ctx, HoldfastTask);
    // One request that hangs with a stock row locked must not hold up every task.
    await repository.query("SET LOCAL lock_timeout = '2s'");
    const { affected } = await repository.delete({ id: In(tasks.map(({ id }) => id)) });
    if (affected === 0) return true;

    switch (work.kind) {
      case "order":
        await this.orderSync.run(ctx, work.orderCode);
        break;
      case "refund":
        await this.payments.refund(ctx, work.orderCode);
        break;
      case "mirror":
        await this.stockMirror.refresh(
          ctx,
          tasks.flatMap(({ work }) => (work.kind === "mirror" ? [work.sku] : [])),
        );
        break;
      default:
        await this.stockEdits.send(ctx, work);
    }
    this.#isHoldfastDown = false;
    return true;
  }

  async #fail(batch: Batch, error: unknown): Promise<void> {
    if (error instanceof NoAnswerError) {
      if (!this.#isHoldfastDown) Logger.warn(`${error.message}. Changes wait in the outbox.`, LOG_CONTEXT);
      this.#isHoldfastDown = true;
      return this.#postpone(batch, RETRY_FIRST_MS);
    }
    Logger.error(`${batch.lockName} failed, and will be tried again: ${String(error)}`, LOG_CONTEXT);
    // A new task starts the pauses afresh, since what it stands for may have removed the cause.
    const failures = Math.min(...batch.tasks.map((task) => task.failures));
    const delayMs = Math.min(RETRY_FIRST_MS * 2 ** failures, RETRY_MAX_MS);
    await this.#postpone(batch, delayMs, { failures: failures + 1, lastFailure: String(error) });
  }

  async #postpone({ tasks }: Batch, delayMs: number, failure = {}): Promise<void> {
    await this.connection.rawConnection
      .getRepository(HoldfastTask)
      .update({ id: In(tasks.map(({ id }) => id)) }, { dueAt: new Date(Date.now() + delayMs), ...failure });
  }
}
