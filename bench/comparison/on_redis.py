"""The runs of Redis, and of Valkey, which takes the same flags and scripts."""

import contextlib
import time
from collections.abc import Iterator
from pathlib import Path

from loads import Figures, Sale, watch_idle
from processes import Child, run, scratch, started, unused_ports

# Rewriting the log is off, which spares Redis the forks that a real shop would pay for.
DURABLE = ("--appendonly", "yes", "--appendfsync", "always", "--auto-aof-rewrite-percentage", "0")
WHOLE_JOB = Path(__file__).parents[1] / "durable-order.lua"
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


def sell_durably(program: str, sale: Sale) -> Figures:
    with serving(program, *DURABLE) as (_, port):
        sale.for_each_sku(port, lambda sku: ("HSET", sku, "available", sale.units))
        script = ask(port, "SCRIPT", "LOAD", WHOLE_JOB.read_text())
        figures = sale.drive(port, "EVALSHA", script, 4, sale.sku, sale.order, "deadlines", "outbox",
                             1, int(time.time()) + 900)
        left = sale.for_each_sku(port, lambda sku: ("HGET", sku, "available"))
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
