"""The load of whole orders: several lines each, and each reserved, then paid, then shipped."""

import contextlib
import os
import random
import time
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from pathlib import Path

from loads import PLENTY, Figures, sku_name
from processes import Failure, scratch, started

STEPS = ("RESERVE", "PAY", "SHIP")
LINES_MIN, LINES_MAX = 2, 4
# Each is a redis-cli that sends as fast as the server reads, so more would only crowd the cores.
SENDERS = 32


@dataclass(frozen=True)
class Order:
    id: str
    skus: tuple[str, ...]

    @property
    def lines(self) -> list[str]:
        return [word for sku in self.skus for word in (sku, "1")]


@dataclass(frozen=True)
class Trade:
    """The same `count` orders in every run, on SKUs that start with plenty and sell by a Zipf law."""

    count: int
    skus: int

    @cached_property
    def orders(self) -> list[Order]:
        draw = random.Random(0)
        by_rank = [sku_name(number) for number in range(self.skus)]
        draw.shuffle(by_rank)  # Or the best sellers would be neighbours in every index.
        popularity = list(accumulate(1 / (rank + 1) for rank in range(self.skus)))

        def basket() -> tuple[str, ...]:
            picks = draw.choices(by_rank, cum_weights=popularity, k=draw.randint(LINES_MIN, LINES_MAX))
            return tuple(dict.fromkeys(picks))

        return [Order(draw.randbytes(12).hex(), basket()) for _ in range(self.count)]

    def drive(self, port: int, command: Callable[[str, Order], Sequence[str]]) -> Figures:
        """Takes all orders through one step before the next, each time in another sequence."""
        with scratch() as folder:
            # All is written first, so that the server gets no rest between the steps.
            for step in STEPS:
                shuffled = random.Random(step).sample(self.orders, self.count)
                (folder / step).mkdir()
                for sender in range(SENDERS):
                    commands = (command(step, order) for order in shuffled[sender::SENDERS])
                    (folder / step / str(sender)).write_bytes(b"".join(map(encoded, commands)))
            os.sync()  # Or the server's syncs would wait for these files.
            began = time.monotonic()
            for step in STEPS:
                send_together(port, (folder / step).iterdir())
            return {"orders": self.count, "rate": self.count / (time.monotonic() - began)}

    def check(self, levels: Mapping[str, tuple[int, ...]]) -> None:
        """Takes each SKU's units that are free, ordered and paid. All that was sold must have left."""
        sold = Counter(sku for order in self.orders for sku in order.skus)
        for sku in map(sku_name, range(self.skus)):
            if levels.get(sku) != (expected := (PLENTY - sold[sku], 0, 0)):
                raise Failure(f"{sku} should have {expected} free, ordered and paid, not {levels.get(sku)}")


def encoded(command: Sequence[str]) -> bytes:
    return "".join([f"*{len(command)}\r\n", *(f"${len(word)}\r\n{word}\r\n" for word in command)]).encode()


def send_together(port: int, files: Iterable[Path]) -> None:
    """Returns once every command is answered, and fails if any answer was an error."""
    words = ["redis-cli", "-h", "127.0.0.1", "-p", port, "--pipe"]
    with contextlib.ExitStack() as stack:
        senders = [stack.enter_context(started(words, stdin=file)) for file in files]
        for sender in senders:
            if sender.process.wait() != 0:
                raise Failure(f"redis-cli failed:\n{sender.output()[-1000:]}")
