"""How long one buyer waits while others give the node work that grows with the shop."""

import contextlib
import http.client
import json
import socket
import threading
import time
import uuid
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor

from on_holdfast import Node, serving
from processes import Failure, stop_on_signals

PREORDERS = 100_000
STORES, LINES, SHOPPERS, SECONDS = 2_000, 10, 32, 5
PIPELINE = 2_000


class Caller:
    def __init__(self, node: Node) -> None:
        self.link = http.client.HTTPConnection("127.0.0.1", node.http_port, timeout=30)

    def post(self, target: str, **body: object) -> bytes:
        self.link.request("POST", target, json.dumps(body), {"Content-Type": "application/json"})
        answer = self.link.getresponse()
        text = answer.read()
        if answer.status >= 300:
            raise Failure(f"{target} answered {text!r}")
        return text


def pipeline(node: Node, commands: Iterable[str], reply: bytes) -> None:
    """Fails unless every answer starts with `reply`."""
    pending = list(commands)
    with socket.create_connection(("127.0.0.1", node.resp_port)) as link, link.makefile("rb") as answers:
        for first in range(0, len(pending), PIPELINE):
            some = pending[first:first + PIPELINE]
            link.sendall("".join(f"{each}\r\n" for each in some).encode())
            for each in some:
                if not (answer := answers.readline()).startswith(reply):
                    raise Failure(f"{each} answered {answer!r}")


def longest_wait_during(node: Node, work: Callable[[], str]) -> str:
    buyer, waits, is_over = Caller(node), list[float](), threading.Event()
    own = uuid.uuid4().hex
    buyer.post("/v1/stock/adjustments", id=own, sku="OWN", delta=10**9)

    def buy() -> None:
        while not is_over.wait(0.002):
            began = time.monotonic()
            buyer.post("/v1/reservations", id=f"{own}-{len(waits)}", lines=[{"sku": "OWN", "quantity": 1}])
            waits.append(time.monotonic() - began)

    with ThreadPoolExecutor(1) as pool, contextlib.ExitStack() as ending:
        buying = pool.submit(buy)
        ending.callback(is_over.set)
        outcome = work()
    buying.result()
    return f"{outcome}; the longest of another buyer's {len(waits):,} waits was {max(waits) * 1000:.0f} ms"


def delivery(node: Node) -> str:
    warehouse = Caller(node)
    warehouse.post("/v1/stock/deliveries", id="po", sku="MUG", delivery="PO", quantity=PREORDERS)
    pipeline(node, (f"HF.RESERVE p{each} PREORDER LINES MUG 1" for each in range(PREORDERS)), b"+ordered")

    def receive() -> str:
        began = time.monotonic()
        warehouse.post("/v1/stock/adjustments", id="in", sku="MUG", delivery="PO", delta=PREORDERS)
        while b"\nholdfast_preorders 0\n" not in (node.get("/metrics") or b""):
            time.sleep(0.02)
        return f"{PREORDERS:,} pre-orders were all told of their delivery in {time.monotonic() - began:.1f} s"

    return longest_wait_during(node, receive)


def one_warehouse(node: Node) -> str:
    """Each store but the last lacks one of the SKUs, and its neighbour lacks another."""
    pipeline(node, (f"HF.ADJUST s{store} SKU{line} 1000000 WAREHOUSE store-{store:04}"
                    for store in range(STORES) for line in range(LINES)
                    if store == STORES - 1 or line != store % LINES), b":")
    lines = [{"sku": f"SKU{line}", "quantity": 1} for line in range(LINES)]

    def shop(shopper: int) -> int:
        caller, end, count = Caller(node), time.monotonic() + SECONDS, 0
        while time.monotonic() < end:
            count += 1
            made = json.loads(caller.post("/v1/reservations", id=f"{shopper}-{count}", lines=lines,
                                          one_warehouse=True))
            if {line["warehouse"] for line in made["lines"]} != {f"store-{STORES - 1}"}:
                raise Failure(f"an order was split: {made}")
        return count

    def rush() -> str:
        with ThreadPoolExecutor(SHOPPERS) as pool:
            rate = sum(pool.map(shop, range(SHOPPERS))) / SECONDS
        return f"{rate:,.0f} orders a second of {LINES} lines found the last of {STORES:,} stores"

    return longest_wait_during(node, rush)


if __name__ == "__main__":
    stop_on_signals()
    for case in (delivery, one_warehouse):
        with serving() as (alone,):
            print(case(alone), flush=True)
