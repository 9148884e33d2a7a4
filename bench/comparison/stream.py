"""How long after a rush of orders the event stream in Redis has all of their events."""

import json
import time

import redis

import on_redis
from loads import Sale
from on_holdfast import Node, serving, stock
from processes import Failure, stop_on_signals

STREAM = "holdfast:events"
RUSH = Sale.of_at_least(1_000_000, pipeline=64)
POLL_S, STALL_SECONDS_MAX = 0.02, 30


def appended(client: "redis.Redis[bytes]") -> int:
    """Not the stream's length, since its oldest events are trimmed."""
    return int(client.xinfo_stream(STREAM)["entries-added"]) if client.exists(STREAM) else 0


def wait_for(client: "redis.Redis[bytes]", events: int) -> None:
    seen, grew_at = 0, time.monotonic()
    while (count := appended(client)) < events:
        if count > seen:
            seen, grew_at = count, time.monotonic()
        elif time.monotonic() - grew_at > STALL_SECONDS_MAX:
            raise Failure(f"the stream stopped at {count:,} of {events:,} events")
        time.sleep(POLL_S)


def check_complete(client: "redis.Redis[bytes]", node: Node, events: int) -> None:
    _, fields = client.xinfo_stream(STREAM)["last-entry"]
    later = node.get(f"/v1/events?after={json.loads(fields[b'event'])['id']}")
    if appended(client) != events or later is None or json.loads(later)["items"]:
        raise Failure(f"the stream should have got {events:,} events, and end where the ledger does")


def publish(sale: Sale) -> str:
    with (on_redis.serving("redis-server") as (_, port), redis.Redis("127.0.0.1", port) as client,
          serving(flags=("--redis", f"redis://127.0.0.1:{port}")) as [node]):
        stock(node, sale.skus, sale.units)
        wait_for(client, sale.skus)
        events = sale.skus + sale.orders
        figures = sale.drive(node.resp_port, "HF.RESERVE", sale.order, "LINES", sale.sku, 1)
        answered_at, behind = time.monotonic(), events - appended(client)
        wait_for(client, events)
        seconds = time.monotonic() - answered_at
        check_complete(client, node, events)
        sale.check(node.sold())
    return (f"{sale.orders:,} orders were answered at {figures['rate']:,.0f} a second. The stream was then "
            f"{behind:,} events behind, and complete {seconds:.1f} s after the last answer.")


if __name__ == "__main__":
    stop_on_signals()
    print(publish(RUSH))
