"""The runs of Holdfast, with its default settings. What was sold is read from the ledger, in SQL."""

import contextlib
import http.client
import json
import os
import sqlite3
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import on_postgres
from loads import CONNECTIONS, PLENTY, Figures, Sale, check_sold, for_each_sku, watch_idle
from processes import Child, run, scratch, started, unused_ports
from trade import Order, Trade

SOLD = "SELECT coalesce(sum(ordered), 0) FROM stock_levels"
LEVELS = "SELECT sku, on_hand - ordered - paid, ordered, paid FROM stock_levels"


def program() -> str:
    name = os.environ["HOLDFAST_PROGRAM"]
    return os.path.abspath(name) if "/" in name else name


@dataclass(frozen=True)
class Node:
    name: str
    words: Sequence[object]
    child: Child
    data: Path
    http_port: int
    resp_port: int

    def get(self, target: str) -> bytes | None:
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", self.http_port, timeout=10)) as link:
            link.request("GET", target)
            answer = link.getresponse()
            return answer.read() if answer.status == 200 else None

    def is_ready_among(self, count: int) -> bool:
        members = json.loads(self.get("/v1/cluster") or "{}").get("nodes", [])
        shares = [member["partitions"] for member in members]
        is_dealt = len(shares) == count and 2 * min(shares) > max(shares)
        return is_dealt and self.get("/readyz") is not None

    def rows(self, query: str) -> list[Any]:
        address = f"{self.data.as_uri()}/ledger.db?mode=ro"
        with contextlib.closing(sqlite3.connect(address, uri=True)) as ledger:
            return ledger.execute(query).fetchall()

    def sold(self) -> int:
        return int(self.rows(SOLD)[0][0])


@contextlib.contextmanager
def serving(count: int = 1, ledger: str | None = None, flags: Sequence[str] = ()) -> Iterator[list[Node]]:
    ports = iter(unused_ports(3 * count))
    with contextlib.ExitStack() as stack:
        nodes = []
        for name in map(str, range(count)):
            data, http_port, resp_port = stack.enter_context(scratch()), next(ports), next(ports)
            words = [program(), "serve", "--node", name, "--data", data,
                     "--http", f"127.0.0.1:{http_port}", "--resp", f"127.0.0.1:{resp_port}", *flags]
            if ledger:
                words += ["--ledger", ledger, "--cluster", f"127.0.0.1:{next(ports)}"]
            nodes.append(Node(name, words, stack.enter_context(started(words)), data, http_port, resp_port))
        for node in nodes:
            node.child.wait_until(lambda: node.is_ready_among(count), "every node has its partitions")
        yield nodes


def bench(nodes: Sequence[Node], door: str, sale: Sale, connections: int = CONNECTIONS) -> Figures:
    doors = [word for node in nodes for word in ("--url", f"http://127.0.0.1:{node.http_port}",
                                                 "--resp", f"127.0.0.1:{node.resp_port}")]
    output = run(program(), "bench", "--json", "--door", door, *doors, "--choice", "hot",
                 "--units", sale.units, "--orders", sale.orders,
                 "--connections", connections, "--pipeline", sale.pipeline)
    said = json.loads(output.splitlines()[-1])
    check_sold(said["sold"], sale.orders)
    return {"orders": sale.orders, "rate": said["orders_per_second"], "p99_ms": said["latency_ms"]["p99"],
            "p50_ms": said["latency_ms"]["p50"], "retries": said["retries"]}


def stock(node: Node, skus: int, units: int) -> None:
    for_each_sku(node.resp_port, skus, lambda sku: ("HF.ADJUST", "opening", sku, units))


def trade_whole_orders(trade: Trade) -> Figures:
    def command(step: str, order: Order) -> list[str]:
        return [f"HF.{step}", order.id, *(["LINES", *order.lines] if step == "RESERVE" else [])]

    with serving() as [node]:
        stock(node, trade.skus, PLENTY)
        figures = trade.drive(node.resp_port, command)
        trade.check({row[0]: row[1:] for row in node.rows(LEVELS)})
        return figures


def read_stock(reads: Sale) -> Figures:
    with serving() as [node]:
        stock(node, reads.skus, reads.units)
        return reads.drive(node.resp_port, "HF.SELLABLE", reads.sku)


def sell(sale: Sale) -> Figures:
    with serving() as [node]:
        stock(node, sale.skus, sale.units)
        figures = sale.drive(node.resp_port, "HF.RESERVE", sale.order, "LINES", sale.sku, 1)
        sale.check(node.sold())
        return figures


def sell_over_http(sale: Sale) -> Figures:
    with serving() as [node]:
        figures = bench([node], "http", sale)
        sale.check(node.sold())
        return figures


def sell_on_three_nodes(sale: Sale) -> Figures:
    with on_postgres.serving() as ledger, serving(3, ledger) as nodes:
        figures = bench(nodes, "resp", sale)
        sale.check(int(on_postgres.ask(ledger, SOLD)))
        return figures


def sell_from_afar(round_trip_ms: float, buyers: int, orders: int) -> Figures:
    with on_postgres.serving_afar(round_trip_ms) as database, serving(1, database.url) as nodes:
        figures = bench(nodes, "resp", Sale(orders, pipeline=1), buyers)
        check_sold(int(on_postgres.ask(database.url, SOLD)), orders)
        return database.with_round_trips(figures)


def idle(seconds: float) -> Figures:
    with serving() as [node]:
        return watch_idle(node.child, seconds)
