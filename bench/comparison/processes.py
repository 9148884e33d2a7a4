"""Child processes and folders that end with the block that made them."""

import contextlib
import os
import signal
import socket
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

START_SECONDS_MAX = 60
RUN_SECONDS_MAX = 3600

# A HOLDFAST_* or PG* variable would change the defaults, or send the load to somebody's real database.
ENVIRONMENT = {"PATH": os.environ.get("PATH", os.defpath), "LC_ALL": "C"}


class Failure(Exception):
    """A run whose figures cannot be trusted."""


@dataclass(frozen=True)
class Child:
    process: "subprocess.Popen[bytes]"
    output: Callable[[], str]

    def wait_until(self, is_ready: Callable[[], object], what: str) -> None:
        deadline = time.monotonic() + START_SECONDS_MAX
        while self.process.poll() is None and time.monotonic() < deadline:
            with contextlib.suppress(OSError):
                if is_ready():
                    return
            time.sleep(0.05)
        raise Failure(f"gave up waiting until {what}:\n{self.output()}")


@contextlib.contextmanager
def started(words: Sequence[object], user: str | None = None, stop: int = signal.SIGKILL,
            stdin: Path = Path(os.devnull)) -> Iterator[Child]:
    # The kernel ends the child if this process is killed outright.
    prefix = ["setpriv", f"--pdeathsig={signal.Signals(stop).name}"]
    if user:
        prefix += [f"--reuid={user}", f"--regid={user}", "--clear-groups"]
    with tempfile.TemporaryFile() as log, stdin.open("rb") as source:
        # A session of its own, so that Ctrl-C ends the children in order, and through the block below.
        process = subprocess.Popen([*prefix, *map(str, words)], stdin=source, stdout=log,
                                   stderr=log, cwd="/", env=ENVIRONMENT, start_new_session=True)
        try:
            yield Child(process, lambda: os.pread(log.fileno(), log.tell(), 0).decode(errors="replace"))
        finally:
            if process.poll() is None:
                os.killpg(process.pid, stop)
            process.wait()


def run(*words: object, user: str | None = None, stop: int = signal.SIGKILL) -> str:
    """Returns what the command printed, or fails if it did."""
    with started(words, user, stop) as child:
        # redis-benchmark never gives up on a server that hangs.
        with contextlib.suppress(subprocess.TimeoutExpired):
            child.process.wait(RUN_SECONDS_MAX)
        if child.process.returncode != 0:
            raise Failure(f"{words[0]} failed:\n{child.output()}")
        return child.output().strip()


@contextlib.contextmanager
def scratch() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="holdfast-compare-") as name:
        yield Path(name).resolve()


def unused_ports(count: int) -> list[int]:
    with contextlib.ExitStack() as stack:
        listeners = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        ports = [listener.getsockname()[1] for listener in listeners]
    return ports


def stop_on_signals() -> None:
    """The first signal unwinds every block. Later ones are dropped, so that they cannot cut that short."""
    numbers = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)

    def unwind(number: int, _frame: object) -> None:
        for each in numbers:
            signal.signal(each, signal.SIG_IGN)
        raise SystemExit(128 + number)

    for number in numbers:
        signal.signal(number, unwind)
