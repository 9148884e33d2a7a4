"""A throw-away PostgreSQL with its default, durable settings, and its run as a contender."""

import contextlib
import os
import re
import shutil
import signal
from collections.abc import Iterator
from pathlib import Path

from loads import PLENTY, Figures, check_sold
from processes import Failure, run, scratch, started, unused_ports

CONNECTION_COUNTS = (1, 2, 4, 8, 16, 64)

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
            yield f"postgresql://postgres@127.0.0.1:{port}/postgres"


def ask(url: str, statements: str) -> str:
    return run(tool("psql"), "--no-psqlrc", "--tuples-only", "--no-align", "--command", statements, url)


def sell_on(url: str, connections: int, seconds: int) -> Figures:
    ask(url, TABLES)
    with scratch() as folder:
        (folder / "order.sql").write_text(ORDER)
        output = run(tool("pgbench"), "--no-vacuum", "--protocol=prepared", f"--file={folder}/order.sql",
                     f"--client={connections}", f"--jobs={min(connections, len(os.sched_getaffinity(0)))}",
                     f"--time={seconds}", "--log", f"--log-prefix={folder}/log", url)
        latencies_us = sorted(int(line.split()[2])
                              for log in folder.glob("log.*") for line in log.read_text().splitlines())
    rate = re.search(r"^tps = ([\d.]+)", output, re.MULTILINE)
    if not rate:
        raise Failure(f"pgbench gave no rate:\n{output}")
    orders = len(latencies_us)
    check_sold(int(ask(url, "SELECT ordered FROM shelf")), orders)
    check_sold(int(ask(url, "SELECT count(*) FROM orders")), orders)
    return {"orders": orders, "rate": float(rate[1]), "p99_ms": latencies_us[orders * 99 // 100] / 1000,
            "connections": connections}


def sell_at_best(seconds: int) -> Figures:
    with serving() as url:
        return max((sell_on(url, count, seconds) for count in CONNECTION_COUNTS), key=lambda run: run["rate"])
