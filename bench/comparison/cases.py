"""What is compared with what, and at which size."""

import math
import shutil
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import on_holdfast
import on_postgres
import on_redis
from loads import CONNECTIONS, Figures, Sale

HOLDFAST = "Holdfast"
CEILING = "Redis, bare decrement, nothing saved"

Contenders = dict[str, Callable[[], Figures]]


@dataclass(frozen=True)
class Case:
    title: str
    contenders: Contenders


def redis_programs() -> dict[str, str]:
    return {"Redis": "redis-server"} | ({"Valkey": "valkey-server"} if shutil.which("valkey-server") else {})


def all_cases(size: float) -> dict[str, Case]:
    """A slow peer gets fewer orders, to save time. That favours it, since its data stays smaller."""

    def sale(orders: int, pipeline: int = 64) -> Sale:
        # Whole pipelines on every connection, or redis-benchmark would send more than it counts.
        wave = CONNECTIONS * pipeline
        return Sale(math.ceil(orders * size / wave) * wave, pipeline)

    def against_redis(ours: Sale, their_orders: int, with_ceiling: bool = False) -> Contenders:
        theirs = replace(ours, orders=sale(their_orders, ours.pipeline).orders)
        contenders: Contenders = {HOLDFAST: partial(on_holdfast.sell, ours)}
        for name, program in redis_programs().items():
            contenders[f"{name}, durable"] = partial(on_redis.sell_durably, program, theirs)
        if with_ceiling:
            contenders[CEILING] = partial(on_redis.decrement, ours)
        return contenders

    skus = max(1000, round(100_000 * min(size, 1)))
    idle_seconds = max(1, 8 * size)
    return {
        "hot": Case("One hot SKU, pipelined", against_redis(sale(1_000_000), 200_000, with_ceiling=True)),
        "single": Case("One hot SKU, one at a time",
                       against_redis(sale(150_000, pipeline=1), 80_000, with_ceiling=True)),
        "sold-out": Case("A sold-out SKU, pipelined",
                         against_redis(replace(sale(1_000_000), units=10), 500_000)),
        "catalogue": Case(f"{skus:,} SKUs, pipelined",
                          against_redis(replace(sale(600_000), skus=skus), 200_000)),
        "http": Case("One hot SKU, over HTTP", {
            HOLDFAST: partial(on_holdfast.sell_over_http, sale(150_000, pipeline=1)),
            "PostgreSQL": partial(on_postgres.sell_at_best, math.ceil(3 * size)),
        }),
        "cluster": Case("Three nodes on PostgreSQL, pipelined", {
            HOLDFAST: partial(on_holdfast.sell_on_three_nodes, sale(500_000)),
            "Redis, durable": partial(on_redis.sell_durably, "redis-server", sale(200_000)),
        }),
        "idle": Case("Idle", {
            HOLDFAST: partial(on_holdfast.idle, idle_seconds),
            "Redis, durable": partial(on_redis.idle, idle_seconds),
        }),
    }
