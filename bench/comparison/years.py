"""Ten rounds of selling and archiving: what the node needs after each, and how a buyer fares meanwhile."""

import contextlib
import dataclasses
import time
from datetime import datetime, timezone
from pathlib import Path

from neighbours import longest_wait_during, pipeline
from on_holdfast import Node, program, serving
from processes import run, scratch, started, stop_on_signals

ROUNDS, ORDERS = 10, 200_000


def trade(node: Node, year: int) -> None:
    orders = [f"{year}-{number}" for number in range(ORDERS)]
    pipeline(node, (f"HF.RESERVE {each} CUSTOMER u{each} LINES MUG 1" for each in orders), b"+ordered")
    pipeline(node, (f"HF.PAY {each}" for each in orders), b"+paid")
    pipeline(node, (f"HF.SHIP {each}" for each in orders), b"+shipped")


def megabytes(folder: Path, pattern: str) -> str:
    return f"{sum(file.stat().st_size for file in folder.glob(pattern)) / 1e6:.0f} MB"


def archive(node: Node, folder: Path) -> str:
    began = time.monotonic()
    run(program(), "archive", "--url", f"http://127.0.0.1:{node.http_port}", "--to", folder,
        "--before", datetime.now(timezone.utc).isoformat(timespec="milliseconds"))
    return f"archived in {time.monotonic() - began:.1f} s"


def peak_memory(node: Node) -> str:
    status = Path(f"/proc/{node.child.process.pid}/status").read_text()
    return f"{int(status.partition('VmHWM:')[2].split()[0]) / 1000:.0f} MB"


def main() -> None:
    with serving() as (node,), scratch() as folder, contextlib.ExitStack() as restarts:
        pipeline(node, ["HF.ADJUST opening MUG 1000000000"], b":")
        for year in range(1, ROUNDS + 1):
            trade(node, year)
            outcome = longest_wait_during(node, lambda: archive(node, folder))
            memory = peak_memory(node)
            node.child.process.kill()
            node.child.process.wait()
            began = time.monotonic()
            node = dataclasses.replace(node, child=restarts.enter_context(started(node.words)))
            node.child.wait_until(lambda: node.get("/readyz"), "the node is ready")
            print(f"Round {year}: ledger {megabytes(node.data, 'ledger.db')}, "
                  f"index {megabytes(node.data, 'index*.db')}, files {megabytes(folder, '*.gz')}, "
                  f"memory {memory}, ready {time.monotonic() - began:.2f} s after kill -9; {outcome}",
                  flush=True)
        print(run(program(), "audit", "--data", node.data, "--archive", folder))


if __name__ == "__main__":
    stop_on_signals()
    main()
