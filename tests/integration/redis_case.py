"""Real Redis servers, and checks of the mirror and the stream against a node's own answers."""

import json
import subprocess
from urllib.parse import quote

import redis

from integration_case import ROOT, IntegrationCase
from served_node import PATIENCE_S, wait_for

STREAM = "holdfast:events"
PASSWORD = "p@ss/word, of Redis"
FIGURES = ("on_hand", "available", "safety", "cart", "ordered", "paid", "shortfall", "shared", "sellable",
           "unsellable", "incoming", "backordered", "waiting")


class RedisServer(redis.Redis):
    """A server that keeps nothing over a restart, and a client of it."""

    def __init__(self, folder, port, flags):
        super().__init__("127.0.0.1", port, password=PASSWORD, decode_responses=True,
                         socket_timeout=PATIENCE_S)
        self.port = port
        self.url = f"redis://:{quote(PASSWORD, safe='')}@127.0.0.1:{port}"
        self._folder = folder / f"redis-{port}"
        self._folder.mkdir()
        self._flags = flags

    def start(self):
        log = self._folder / "log"
        with log.open("wb") as output:
            self._process = subprocess.Popen(
                ["redis-server", "--bind", "127.0.0.1", "--port", str(self.port), "--save", "",
                 "--requirepass", PASSWORD, *self._flags],
                cwd=self._folder, stdin=subprocess.DEVNULL, stdout=output, stderr=output)
        wait_for(self._is_up, log.read_text)

    def _is_up(self):
        try:
            return self.ping()
        except redis.ConnectionError:
            return False

    def kill(self):
        self._process.kill()
        self._process.wait()
        self.connection_pool.disconnect()

    def add_user(self, without=""):
        """The manual's user, with one of its rules left out. Returns its URL."""
        manual = (ROOT / "docs/redis.md").read_text(encoding="utf-8").splitlines()
        rules = next(line for line in manual if line.startswith("ACL SETUSER")).split()
        self.execute_command("ACL SETUSER holdfast reset")
        self.execute_command(*(rule for rule in rules if rule != without))
        return f"redis://holdfast:PASSWORD@127.0.0.1:{self.port}"

    def events(self):
        return [json.loads(fields["event"]) for _, fields in self.xrange(STREAM)]

    def figures(self, sku="MUG"):
        return {name: int(value) for name, value in self.hgetall(f"holdfast:stock:{sku}").items()
                if name != "version"}


class RedisCase(IntegrationCase):
    def start_redis(self, *flags):
        server = RedisServer(self.folder, self.reserve_port(), flags)
        self.addCleanup(server.kill)
        server.start()
        return server

    def assert_mirrored(self, node, server, sku="MUG"):
        """For a SKU without quotas."""
        stock = node.call("GET", f"/v1/stock?sku={quote(sku)}")
        self.eventually(lambda: server.figures(sku), {name: stock[name] for name in FIGURES})
