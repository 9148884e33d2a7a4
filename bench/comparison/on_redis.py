"""The runs of Redis, and of Valkey, which takes the same flags and scripts."""

import contextlib
import time
from collections.abc import Iterator
from pathlib import Path

from loads import PLENTY, Figures, Sale, for_each_sku, sku_name, watch_idle
from processes import Child, Failure, run, scratch, started, unused_ports
from trade import STEPS, Order, Trade

# Rewriting the log is off, which spares Redis the forks that a real shop would pay for.
DURABLE = ("--appendonly", "yes", "--appendfsync", "always", "--auto-aof-rewrite-percentage", "0")
ONE_ORDER = Path(__file__).parents[1] / "durable-order.lua"
WHOLE_ORDER = Path(__file__).parents[1] / "whole-order.lua"
HOLD_SECONDS = 900
DECREMENT = "return redis.call('GET', KEYS[1]) ~= '0' and redis.call('DECR', KEYS[1])"


@contextlib.contextmanager
def serving(program: str, *flags: str) -> Iterator[tuple[Child, int]]:
    [port] = unused_ports(1)
    with scratch() as folder, started([program, "--bind", "127.0.0.1", "--port", port, "--dir", folder,
                                       "--save", "", *flags]) as server:
        server.wait_until(lambda: "Ready to accept" in server.output(), f"{program} is ready")
        yield server, port


def ask(port: int, *command: str) -> str:
    return run("redis-cli", "-e", "-h", "127.0.0.1", "-p", port, *command)


def stock(port: int, skus: int, units: int) -> None:
    for_each_sku(port, skus, lambda sku: ("HSET", sku, "available", units))


def trade_durably(program: str, trade: Trade) -> Figures:
    with serving(program, *DURABLE) as (_, port):
        stock(port, trade.skus, PLENTY)
        script = ask(port, "SCRIPT", "LOAD", WHOLE_ORDER.read_text())
        deadline = str(int(time.time()) + HOLD_SECONDS)

        def command(step: str, order: Order) -> list[str]:
            details = [deadline, *order.lines] if step == "RESERVE" else []
            return ["EVALSHA", script, "3", order.id, "deadlines", "outbox", step, *details]

        figures = trade.drive(port, command)
        levels = for_each_sku(port, trade.skus, lambda sku: ("HMGET", sku, "available", "ordered", "paid"))
        trade.check({sku_name(number): tuple(int(units or 0) for units in level)
                     for number, level in enumerate(levels)})
        rows, deadlines = int(ask(port, "XLEN", "outbox")), int(ask(port, "ZCARD", "deadlines"))
        if rows != len(STEPS) * trade.count or deadlines:
            raise Failure(f"{trade.count:,} orders left {rows:,} rows and {deadlines:,} deadlines")
        return figures


def read_stock(program: str, reads: Sale) -> Figures:
    with serving(program, *DURABLE) as (_, port):
        stock(port, reads.skus, reads.units)
        figures = reads.drive(port, "HGET", reads.sku, "available")
        # A key that is missing is no error to Redis.
        if "keyspace_misses:0" not in ask(port, "INFO", "stats").split():
            raise Failure("some reads found no SKU")
        return figures


def sell_durably(program: str, sale: Sale) -> Figures:
    with serving(program, *DURABLE) as (_, port):
        stock(port, sale.skus, sale.units)
        script = ask(port, "SCRIPT", "LOAD", ONE_ORDER.read_text())
        figures = sale.drive(port, "EVALSHA", script, 4, sale.sku, sale.order, "deadlines", "outbox",
                             1, int(time.time()) + HOLD_SECONDS)
        left = for_each_sku(port, sale.skus, lambda sku: ("HGET", sku, "available"))
        sale.check(sum(sale.units - int(units) for units in left))
        sale.check(int(ask(port, "XLEN", "outbox")))
        return figures


def decrement(sale: Sale) -> Figures:
    with serving("redis-server") as (_, port):
        ask(port, "SET", sale.sku, str(sale.units))
        figures = sale.drive(port, "EVALSHA", ask(port, "SCRIPT", "LOAD", DECREMENT), 1, sale.sku)
        sale.check(sale.units - int(ask(port, "GET", sale.sku)))
        return figures


def idle(seconds: float) -> Figures:
    with serving("redis-server", *DURABLE) as (server, _):
        return watch_idle(server, seconds)
