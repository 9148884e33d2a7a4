"""What is compared with what, and at which size."""

import math
import shutil
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeVar

import on_holdfast
import on_postgres
import on_redis
from loads import CONNECTIONS, Figures, Sale
from trade import Trade

HOLDFAST = "Holdfast"
CEILING = "Redis, bare decrement, nothing saved"
ROUND_TRIP_MS = 5

Contenders = dict[str, Callable[[], Figures]]
Load = TypeVar("Load")


@dataclass(frozen=True)
class Case:
    title: str
    contenders: Contenders


def redis_programs() -> dict[str, str]:
    return {"Redis": "redis-server"} | ({"Valkey": "valkey-server"} if shutil.which("valkey-server") else {})


def all_cases(size: float) -> dict[str, Case]:
    """A slow peer gets fewer orders, to save time. That favours it, since its data stays smaller."""

    def sale(orders: int, pipeline: int = 64) -> Sale:
        return Sale.of_at_least(orders * size, pipeline)

    def durable_peers(work: Callable[[str, Load], Figures], load: Load) -> Contenders:
        return {f"{name}, durable": partial(work, program, load)
                for name, program in redis_programs().items()}

    def against_redis(ours: Sale, their_orders: int, with_ceiling: bool = False) -> Contenders:
        theirs = replace(ours, orders=sale(their_orders, ours.pipeline).orders)
        contenders: Contenders = {HOLDFAST: partial(on_holdfast.sell, ours)}
        contenders |= durable_peers(on_redis.sell_durably, theirs)
        if with_ceiling:
            contenders[CEILING] = partial(on_redis.decrement, ours)
        return contenders

    afar_seconds = math.ceil(2 * size)

    def from_afar(buyers: int, our_orders: int) -> Contenders:
        orders = max(buyers, math.ceil(our_orders * size))
        return {HOLDFAST: partial(on_holdfast.sell_from_afar, ROUND_TRIP_MS, buyers, orders),
                "PostgreSQL": partial(on_postgres.sell_from_afar, ROUND_TRIP_MS, buyers, afar_seconds)}

    skus = max(1000, round(100_000 * min(size, 1)))
    idle_seconds = max(1, 8 * size)
    trade = Trade(math.ceil(200_000 * size), skus)
    reads = replace(sale(2_000_000), skus=skus)
    return {
        "whole": Case("Whole orders, pipelined", {
            HOLDFAST: partial(on_holdfast.trade_whole_orders, trade),
            **durable_peers(on_redis.trade_durably, trade),
        }),
        "reads": Case("Stock reads, pipelined", {
            HOLDFAST: partial(on_holdfast.read_stock, reads),
            **durable_peers(on_redis.read_stock, reads),
        }),
        "hot": Case("One hot SKU, pipelined", against_redis(sale(1_000_000), 200_000, with_ceiling=True)),
        "single": Case("One hot SKU, not pipelined",
                       against_redis(sale(150_000, pipeline=1), 80_000, with_ceiling=True)),
        "sold-out": Case("A sold-out SKU, pipelined",
                         against_redis(replace(sale(1_000_000), units=10), 500_000)),
        "catalogue": Case(f"{skus:,} SKUs, pipelined",
                          against_redis(replace(sale(600_000), skus=skus), 200_000)),
        "http": Case("One hot SKU over HTTP, not pipelined", {
            HOLDFAST: partial(on_holdfast.sell_over_http, sale(150_000, pipeline=1)),
            "PostgreSQL": partial(on_postgres.sell_at_best, math.ceil(3 * size)),
        }),
        "cluster": Case("Three nodes on PostgreSQL, pipelined", {
            HOLDFAST: partial(on_holdfast.sell_on_three_nodes, sale(500_000)),
            "Redis, durable": partial(on_redis.sell_durably, "redis-server", sale(200_000)),
        }),
        "distant": Case(f"A database {ROUND_TRIP_MS} ms away, {CONNECTIONS} buyers, not pipelined", {
            **from_afar(CONNECTIONS, 15_000),
            "PostgreSQL, pooled": partial(on_postgres.sell_pooled_from_afar, ROUND_TRIP_MS, afar_seconds),
        }),
        "distant-alone": Case(f"A database {ROUND_TRIP_MS} ms away, one buyer, not pipelined",
                              from_afar(1, 300)),
        "idle": Case("Idle", {
            HOLDFAST: partial(on_holdfast.idle, idle_seconds),
            "Redis, durable": partial(on_redis.idle, idle_seconds),
        }),
    }
