#!/usr/bin/python3
"""100 buyers chase 10 units: on Redis by read-then-write, on Redis by a script, and on Holdfast.

It starts both servers itself, in a temporary folder, and counts the buyers who were told yes.
It needs redis-server and python3-redis. HOLDFAST_PROGRAM names the program, if that is not build/holdfast.
"""

from __future__ import annotations

import os
import re
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

from redis import Redis, ResponseError

BUYERS = 100
UNITS = 10
# What a shop does between its check and its write, such as pricing the order.
SHOP_WORK_S = 0.005
PATIENCE_S = 60

CHECK_AND_DEDUCT = """
if tonumber(redis.call('GET', KEYS[1])) < 1 then return 0 end
redis.call('DECR', KEYS[1])
return 1
"""


def buy_by_read_then_write(server: Redis[bytes], _buyer: int) -> bool:
    left = int(server.get("MUG") or 0)
    if left < 1:
        return False
    # Everyone who reads before the write below sees the same unit.
    time.sleep(SHOP_WORK_S)
    server.set("MUG", left - 1)
    return True


def buy_by_script(server: Redis[bytes], _buyer: int) -> bool:
    return bool(server.execute_command("EVAL", CHECK_AND_DEDUCT, 1, "MUG"))


def buy_on_holdfast(server: Redis[bytes], buyer: int) -> bool:
    return ask_holdfast(server, "HF.RESERVE", f"order-{buyer}", "LINES", "MUG", "1") == b"ordered"


def ask_holdfast(server: Redis[bytes], *command: str) -> bytes | int:
    """A command carries its id, so sending it again cannot sell twice."""
    deadline = time.monotonic() + PATIENCE_S
    while True:
        try:
            answer: bytes | int = server.execute_command(*command)
            return answer
        except ResponseError as error:
            if not str(error).startswith(("BUSY", "UNKNOWN_OUTCOME")) or time.monotonic() > deadline:
                raise
            time.sleep(0.05)


def rush(server: Redis[bytes], buy: Callable[[Redis[bytes], int], bool]) -> int:
    """Lets all buyers go at once, and returns how many were told yes."""
    start = threading.Barrier(BUYERS, timeout=PATIENCE_S)

    def shop(buyer: int) -> bool:
        with server.client() as connection:
            start.wait()
            return buy(connection, buyer)

    with ThreadPoolExecutor(BUYERS) as buyers:
        return sum(buyers.map(shop, range(BUYERS)))


@contextmanager
def running(command: list[str], log: Path, ready: str) -> Iterator[re.Match[str]]:
    """Runs a server, and yields the match of `ready` in its log."""
    # The caller's settings could point the node at a real shop's ledger.
    environment = {name: value for name, value in os.environ.items() if not name.startswith("HOLDFAST_")}
    with log.open("wb") as output, subprocess.Popen(
            command, cwd=log.parent, env=environment, stdout=output, stderr=output) as process:
        try:
            deadline = time.monotonic() + PATIENCE_S
            while not (found := re.search(ready, log.read_text())):
                if process.poll() is not None or time.monotonic() > deadline:
                    sys.exit(f"{command[0]} did not start:\n{log.read_text()}")
                time.sleep(0.02)
            yield found
        finally:
            process.kill()


def find_program(*names: str) -> str:
    for name in names:
        if found := shutil.which(name):
            return os.path.abspath(found)
    sys.exit(f"cannot find {' or '.join(names)}")


def report(method: str, sold: int, left: int) -> None:
    print(f"{method:<24}{sold:>5}{sold - UNITS:>10}{left:>12}")


def main() -> None:
    built = Path(__file__).resolve().parents[1] / "build" / "holdfast"
    named = os.environ.get("HOLDFAST_PROGRAM")
    holdfast = find_program(named) if named else find_program(str(built), "holdfast")
    redis_server = find_program("redis-server")

    print(f"{BUYERS} buyers chase {UNITS} units.\n\n{'':<24}{'Sold':>5}{'Oversold':>10}{'Stock says':>12}")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        # A socket in our own folder cannot turn out to be somebody else's Redis.
        socket = str(folder / "redis.sock")
        with running([redis_server, "--port", "0", "--unixsocket", socket, "--save", ""],
                     folder / "redis.log", "(?i)ready to accept connections"):
            server = Redis(unix_socket_path=socket)
            for method, buy in (("Redis, read then write", buy_by_read_then_write),
                                ("Redis, one script", buy_by_script)):
                server.set("MUG", UNITS)
                sold = rush(server, buy)
                report(method, sold, int(server.get("MUG") or 0))

        with running([holdfast, "serve", "--http", "127.0.0.1:0", "--resp", "127.0.0.1:0"],
                     folder / "holdfast.log", r"Redis protocol on 127\.0\.0\.1:(\d+)\n") as address:
            server = Redis("127.0.0.1", int(address[1]))
            ask_holdfast(server, "HF.ADJUST", "delivery", "MUG", str(UNITS))
            sold = rush(server, buy_on_holdfast)
            report("Holdfast", sold, int(ask_holdfast(server, "HF.SELLABLE", "MUG")))

    print("\nA script is enough to stop the race. For retries, abandoned orders and crashes,"
          " see docs/choosing.md.")


if __name__ == "__main__":
    main()
