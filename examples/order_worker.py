#!/usr/bin/env python3
"""Creates the shop's order for each reservation in Holdfast's event stream, on Redis 7 or later.

An entry is acknowledged only after its order is stored, or its hold is cancelled. Both can be repeated
safely, so a worker may die at any point, and several may run at once.

HOLDFAST_REDIS, HOLDFAST_URL and HOLDFAST_KEY (a seller's) say where to read and whom to tell.
"""

import argparse
import http.client
import json
import logging
import os
import sqlite3
import time
import urllib.error
import urllib.parse
import urllib.request
from typing import Any, NoReturn

import redis

STREAM = "holdfast:events"
GROUP = "orders"
BATCH = 100
WAIT_MS = 1000

# A marketplace's order may be paid from the start.
ORDER_TYPES = {"holdfast.reservation.ordered", "holdfast.reservation.paid"}

# This shop's one rule is that an order needs a customer.
SCHEMA = "CREATE TABLE IF NOT EXISTS orders (id TEXT PRIMARY KEY, customer TEXT NOT NULL, lines TEXT)"

OUTAGES = (redis.RedisError, sqlite3.OperationalError, http.client.HTTPException, OSError)


def cancel_hold(reservation_id: str) -> None:
    node = os.environ.get("HOLDFAST_URL", "http://127.0.0.1:7480")
    key = os.environ.get("HOLDFAST_KEY")
    request = urllib.request.Request(
        f"{node}/v1/reservations/{urllib.parse.quote(reservation_id, safe='')}/cancel",
        headers={"Authorization": f"Bearer {key}"} if key else {}, method="POST")
    try:
        urllib.request.urlopen(request, timeout=10).close()
    except urllib.error.HTTPError as refusal:
        if refusal.code != http.HTTPStatus.CONFLICT:
            raise
        logging.error("%s has no order, but is paid: it needs a refund", reservation_id)


def create_order(shop: sqlite3.Connection, reservation: dict[str, Any]) -> None:
    try:
        with shop:
            shop.execute("INSERT INTO orders VALUES (?, ?, ?) ON CONFLICT (id) DO NOTHING",
                         (reservation["id"], reservation["customer"], json.dumps(reservation["lines"])))
    except sqlite3.IntegrityError as reason:
        logging.warning("cancelling %s, since its order cannot be created: %s", reservation["id"], reason)
        cancel_hold(reservation["id"])


def follow(server: "redis.Redis[str]", shop: sqlite3.Connection, name: str, claim_after_ms: int) -> NoReturn:
    try:
        server.xgroup_create(STREAM, GROUP, id="0", mkstream=True)
    except redis.ResponseError as refusal:
        if "BUSYGROUP" not in str(refusal):
            raise
    while True:
        # What any worker took long ago and never acknowledged, and then what is new.
        entries = server.xautoclaim(STREAM, GROUP, name, claim_after_ms, count=BATCH)[1]
        for _, fresh in server.xreadgroup(GROUP, name, {STREAM: ">"}, BATCH, None if entries else WAIT_MS):
            entries += fresh
        for entry_id, fields in entries:
            event = json.loads(fields["event"])
            if event["type"] in ORDER_TYPES:
                create_order(shop, event["data"])
            server.xack(STREAM, GROUP, entry_id)  # type: ignore[no-untyped-call]


def main() -> NoReturn:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("database", help="the shop's SQLite file")
    parser.add_argument("--name", default="worker", help="this worker's name in the consumer group")
    parser.add_argument("--claim-after-ms", type=int, default=30_000, help="when to take over an entry")
    options = parser.parse_args()

    shop = sqlite3.connect(options.database)
    shop.execute(SCHEMA)
    server = redis.Redis.from_url(os.environ.get("HOLDFAST_REDIS", "redis://127.0.0.1:6379"),
                                  decode_responses=True, socket_timeout=10)
    while True:
        try:
            follow(server, shop, options.name, options.claim_after_ms)
        except OUTAGES as failure:
            logging.warning("will try again: %s", failure)
            time.sleep(WAIT_MS / 1000)


if __name__ == "__main__":
    main()
