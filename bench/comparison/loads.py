"""The loads that contenders share, and the figures that one run yields."""

import csv
import math
import os
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import redis

from processes import Child, Failure, run

CONNECTIONS = 64
PLENTY = 1_000_000_000

Figures = dict[str, float]


@dataclass(frozen=True)
class Sale:
    """Orders of one unit each, with random ids, spread evenly over SKUs that each start with `units`."""

    orders: int
    pipeline: int
    skus: int = 1
    units: int = PLENTY

    @staticmethod
    def of_at_least(orders: float, pipeline: int) -> "Sale":
        # Whole pipelines on every connection, or redis-benchmark would send more than it counts.
        wave = CONNECTIONS * pipeline
        return Sale(math.ceil(orders / wave) * wave, pipeline)

    @property
    def sku(self) -> str:
        return "s:__rand_int__" if self.skus > 1 else sku_name(0)

    @property
    def draw_range(self) -> int:
        """redis-benchmark draws every number, for SKUs and ids alike, from this one range."""
        return self.skus if self.skus > 1 else 2**31 - 1

    @property
    def order(self) -> str:
        """Long enough that fewer than one run in 2,000 draws an id twice, which would fail it."""
        return "o" + ":__rand_int__" * max(2, math.ceil(math.log(1000 * self.orders**2, self.draw_range)))

    def drive(self, port: int, *command: object) -> Figures:
        """Fails at the first answer that is an error, since redis-benchmark does."""
        output = run("redis-benchmark", "-h", "127.0.0.1", "-p", port, "-c", CONNECTIONS, "-P", self.pipeline,
                     "-n", self.orders, "-r", self.draw_range, "--csv", *command)
        row = next(csv.DictReader(line for line in output.splitlines() if line.startswith('"')))
        return {"orders": self.orders, "rate": float(row["rps"]), "p99_ms": float(row["p99_latency_ms"])}

    def check(self, sold: int) -> None:
        check_sold(sold, min(self.orders, self.units * self.skus))


def sku_name(number: int) -> str:
    """As redis-benchmark spells a number that it draws."""
    return f"s:{number:012}"


def for_each_sku(port: int, skus: int, command: Callable[[str], tuple[object, ...]]) -> list[Any]:
    answers = []
    with redis.Redis("127.0.0.1", port) as client:
        for first in range(0, skus, 1000):
            batch = client.pipeline(transaction=False)
            for number in range(first, min(first + 1000, skus)):
                batch.execute_command(*command(sku_name(number)))  # type: ignore[no-untyped-call]
            answers += batch.execute()
    return answers


def check_sold(sold: int, expected: int) -> None:
    if sold == 0 or sold != expected:
        raise Failure(f"the load should have sold {expected:,} units, but the server has sold {sold:,}")


def watch_idle(server: Child, seconds: float) -> Figures:
    def status() -> tuple[float, int]:
        if server.process.poll() is not None:
            raise Failure(f"the server ended:\n{server.output()}")
        fields = Path(f"/proc/{server.process.pid}/stat").read_text().rpartition(")")[2].split()
        user_ticks, system_ticks, resident_pages = int(fields[11]), int(fields[12]), int(fields[21])
        return (user_ticks + system_ticks) / os.sysconf("SC_CLK_TCK"), resident_pages

    time.sleep(1)  # Start-up is not idleness.
    busy_before, _ = status()
    time.sleep(seconds)
    busy, pages = status()
    return {"core_percent": 100 * (busy - busy_before) / seconds,
            "resident_mb": pages * os.sysconf("SC_PAGE_SIZE") / 1e6}
