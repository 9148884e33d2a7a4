"""How soon a wait-list's head gets the freed units, when a node is killed just before the holds fall due."""

import json
import re
import time

import on_postgres
from on_holdfast import program, serving
from processes import RUN_SECONDS_MAX, Failure, started, stop_on_signals

KILLED_BEFORE_S = 0.2
WRITER = "SELECT name FROM owners JOIN members ON node = owner WHERE partition = 0"


def hand_on(kills_writer: bool) -> str:
    with on_postgres.serving() as ledger, serving(3, ledger) as nodes:
        writer = on_postgres.ask(ledger, WRITER)
        nodes.sort(key=lambda node: node.name != writer)
        victim, door = nodes[0 if kills_writer else 1], nodes[2]
        words = [program(), "bench", "--json", "--load", "wait-list", "--due-in", 5000,
                 "--url", f"http://127.0.0.1:{door.http_port}", "--resp", f"127.0.0.1:{door.resp_port}"]
        with started(words) as bench:
            while not (due := re.search(r"fall due in (\d+) ms", bench.output())):
                if bench.process.poll() is not None:
                    raise Failure(bench.output())
                time.sleep(0.005)
            time.sleep(int(due[1]) / 1000 - KILLED_BEFORE_S)
            victim.child.process.kill()
            if bench.process.wait(RUN_SECONDS_MAX) != 0:
                raise Failure(bench.output())
            said = json.loads(bench.output().splitlines()[-1])
    return (f"{'The writer' if kills_writer else 'Another node'} was killed: the head had the units after "
            f"{said['hand_on_ms']:.0f} ms, and a read of the stock showed it after {said['seen_ms']:.0f} ms")


if __name__ == "__main__":
    stop_on_signals()
    for case in (False, True):
        print(hand_on(case), flush=True)
