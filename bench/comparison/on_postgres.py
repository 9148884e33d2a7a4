"""A throw-away PostgreSQL with its default, durable settings, and its run as a contender."""

import contextlib
import os
import re
import shutil
import signal
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

import delay_proxy
from loads import PLENTY, Figures, check_sold
from processes import Failure, run, scratch, started, unused_ports

CONNECTION_COUNTS = (1, 2, 4, 8, 16, 64)
POOL_SIZES = (16, 32)
PROBES = 50

TABLES = f"""
DROP TABLE IF EXISTS shelf, orders;
CREATE TABLE shelf (sku integer PRIMARY KEY, available bigint, ordered bigint);
CREATE TABLE orders (id bigint PRIMARY KEY, sku integer, units integer, due_at timestamptz);
INSERT INTO shelf VALUES (1, {PLENTY}, 0);
CHECKPOINT;
"""

# One statement, so that the row is never locked across a round trip. A repeated id undoes all of it.
ORDER = r"""
\set id random(1, 4000000000000000000)
WITH sold AS (
  UPDATE shelf SET (available, ordered) = (available - 1, ordered + 1)
  WHERE sku = 1 AND available > 0
  RETURNING sku
)
INSERT INTO orders (id, sku, units, due_at) SELECT :id, sku, 1, now() + '900 s' FROM sold;
"""


def tool(name: str) -> Path:
    return Path(run("pg_config", "--bindir")) / name


def url_of(port: int) -> str:
    return f"postgresql://postgres@127.0.0.1:{port}/postgres"


@contextlib.contextmanager
def serving() -> Iterator[str]:
    """Yields the URL of an empty database."""
    user = "postgres" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root.
    with scratch() as folder:
        if user:
            shutil.chown(folder, user)
        # SIGKILL would leave its shared memory behind.
        run(tool("initdb"), "--auth=trust", "--username=postgres", "--encoding=UTF8", "--locale=C", folder,
            user=user, stop=signal.SIGQUIT)
        [port] = unused_ports(1)
        with started([tool("postgres"), "-D", folder, "-p", port, "--listen_addresses=127.0.0.1",
                      "--unix_socket_directories="], user, signal.SIGQUIT) as server:
            server.wait_until(lambda: "is ready to accept" in server.output(), "PostgreSQL is ready")
            yield url_of(port)


def ask(url: str, statements: str) -> str:
    return run(tool("psql"), "--no-psqlrc", "--tuples-only", "--no-align", "--command", statements, url)


def pgbench(url: str, script: str, connections: int, limit: str) -> Figures:
    with scratch() as folder:
        (folder / "script.sql").write_text(script)
        output = run(tool("pgbench"), "--no-vacuum", "--protocol=prepared", f"--file={folder}/script.sql",
                     f"--client={connections}", f"--jobs={min(connections, len(os.sched_getaffinity(0)))}",
                     limit, "--log", f"--log-prefix={folder}/log", url)
        latencies_us = sorted(int(line.split()[2])
                              for log in folder.glob("log.*") for line in log.read_text().splitlines())
    rate = re.search(r"^tps = ([\d.]+)", output, re.MULTILINE)
    if not rate or not latencies_us:
        raise Failure(f"pgbench gave no rate:\n{output}")
    count = len(latencies_us)
    return {"orders": count, "rate": float(rate[1]), "p50_ms": latencies_us[count // 2] / 1000,
            "p99_ms": latencies_us[count * 99 // 100] / 1000}


@dataclass(frozen=True)
class DistantDatabase:
    url: str
    round_trip_ms: float

    def with_round_trips(self, figures: Figures) -> Figures:
        return figures | {"round_trip_ms": self.round_trip_ms,
                          "round_trips": figures["p50_ms"] / self.round_trip_ms}


@contextlib.contextmanager
def serving_afar(round_trip_ms: float) -> Iterator[DistantDatabase]:
    with serving() as near, delay_proxy.serving(urlsplit(near).port or 0, round_trip_ms) as port:
        # Measured, since the proxy takes a little longer than it is told to.
        probe = pgbench(url_of(port), "SELECT 1", 1, f"--transactions={PROBES}")
        yield DistantDatabase(url_of(port), probe["p50_ms"])


def sell_on(url: str, connections: int, seconds: int) -> Figures:
    ask(url, TABLES)
    figures = pgbench(url, ORDER, connections, f"--time={seconds}")
    check_sold(int(ask(url, "SELECT ordered FROM shelf")), int(figures["orders"]))
    check_sold(int(ask(url, "SELECT count(*) FROM orders")), int(figures["orders"]))
    return figures


def best_of(url: str, connection_counts: Sequence[int], seconds: int) -> Figures:
    runs = [sell_on(url, count, seconds) | {"connections": count} for count in connection_counts]
    return max(runs, key=lambda run: run["rate"])


def sell_at_best(seconds: int) -> Figures:
    with serving() as url:
        return best_of(url, CONNECTION_COUNTS, seconds)


def sell_from_afar(round_trip_ms: float, buyers: int, seconds: int) -> Figures:
    with serving_afar(round_trip_ms) as database:
        return database.with_round_trips(sell_on(database.url, buyers, seconds))


def sell_pooled_from_afar(round_trip_ms: float, seconds: int) -> Figures:
    """Fewer connections fight less over the row. It gives no wait, since that would leave out the pool's."""
    with serving_afar(round_trip_ms) as database:
        return best_of(database.url, POOL_SIZES, seconds)
