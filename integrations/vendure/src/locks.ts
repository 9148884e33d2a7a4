import { Order, type RequestContext, type TransactionalConnection } from "@vendure/core";

// Advisory locks need no row, so they also cover an order that is not committed yet, or was deleted.
// They end with the transaction, or with the connection of a process that dies.
const KEY = "hashtextextended('holdfast:' || $1, 0)";

export async function lock(
  connection: TransactionalConnection,
  ctx: RequestContext,
  name: string,
): Promise<void> {
  await connection.getRepository(ctx, Order).query(`SELECT pg_advisory_xact_lock(${KEY})`, [name]);
}

export async function tryLock(
  connection: TransactionalConnection,
  ctx: RequestContext,
  name: string,
): Promise<boolean> {
  const rows = await connection
    .getRepository(ctx, Order)
    .query<{ locked: boolean }[]>(`SELECT pg_try_advisory_xact_lock(${KEY}) AS locked`, [name]);
  return rows[0]?.locked === true;
}
