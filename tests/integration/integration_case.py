"""Nodes that can be restarted, signalled and clustered, and a test case that cleans up after them."""

import contextlib
import http.client
import json
import os
import signal
import socket
import ssl
import subprocess
import tempfile
import unittest
from datetime import datetime, timedelta, timezone
from pathlib import Path

from served_node import PATIENCE_S, ServedNode, wait_for

ROOT = Path(__file__).resolve().parents[2]
RETRIED = ("-BUSY", "-UNKNOWN_OUTCOME")
# Longer than any test.
A_DAY_MS = 86_400_000

# A loaded machine must not look like a stalled ledger, a slow client or a dead peer.
PATIENT = {"LIMITS_WAIT_MS": "10000", "LIMITS_STALL_MS": "20000", "LIMITS_TRANSFER_MS": "60000",
           "PEERS_SILENCE_MS": "2000"}


def environment(**settings):
    """The caller's, without its own settings, and without a proxy that would catch calls to loopback."""
    kept = {name: value for name, value in os.environ.items()
            if not name.startswith("HOLDFAST_") and not name.lower().endswith("_proxy")}
    return kept | {f"HOLDFAST_{name}": str(value) for name, value in settings.items()}


def holdfast(*arguments, **settings):
    """Runs one of the program's commands to its end."""
    return subprocess.run([os.environ["HOLDFAST_PROGRAM"], *arguments], env=environment(**settings),
                          stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=PATIENCE_S)


def toml_entry(section, **fields):
    return f"[[{section}]]\n" + "".join(f"{name} = {json.dumps(value)}\n" for name, value in fields.items())


def lines(quantity, sku="MUG"):
    return [{"sku": sku, "quantity": quantity}]


def from_now(**span):
    """A time as the node writes it."""
    moment = datetime.now(timezone.utc) + timedelta(**span)
    return moment.isoformat(timespec="milliseconds").replace("+00:00", "Z")


def pick(answer, *fields):
    return tuple(answer[field] for field in fields)


def kinds(events):
    return [event["type"].removeprefix("holdfast.") for event in events]


class Door:
    """One connection to the Redis-protocol door."""

    def __init__(self, connection):
        self.socket = connection
        self.replies = connection.makefile("rb")

    def read(self):
        line = self.replies.readline().decode().rstrip()
        return self.replies.read(int(line[1:]) + 2)[:-2].decode() if line.startswith("$") else line

    def say(self, command):
        """Sends the words of `command` as an array, again while the node is busy, and returns the answer."""
        words = [word.encode() for word in command.split()]
        encoded = b"*%d\r\n" % len(words) + b"".join(b"$%d\r\n%s\r\n" % (len(word), word) for word in words)

        def definite_answer():
            self.socket.sendall(encoded)
            reply = self.read()
            return not reply.startswith(RETRIED) and [reply]

        return wait_for(definite_answer, lambda: f"{command:.80} is still answered busy")[0]

    def close(self):
        self.replies.close()
        self.socket.close()


class Node(ServedNode):
    """Each start chooses new ports. `ca` is what its own calls trust, if the node speaks TLS."""

    def __init__(self, folder, name, config, flags, key, ca, data, variables=None):
        self.name, self.key, self.ca = name, key, ca
        self.data = folder / data
        self.config = folder / f"{name}.toml"
        self.config.write_text(config, encoding="utf-8")
        self._flags = flags
        self._variables = variables or {}
        self._log = folder / f"{name}.log"
        self._process = None

    def launch(self, *flags):
        """Returns the process, without waiting for the node."""
        with self._log.open("wb") as log:
            self._process = subprocess.Popen(
                [os.environ["HOLDFAST_PROGRAM"], "serve", "--config", self.config, "--data", self.data,
                 "--node", self.name, *flags, *self._flags],
                stdin=subprocess.DEVNULL, stdout=log, stderr=log,
                env=environment(**PATIENT) | self._variables)
        return self._process

    def start(self):
        self.launch("--http", "127.0.0.1:0", "--resp", "127.0.0.1:0")
        self.http_port, self.resp_port = map(int, wait_for(self._find_ports, self.log).groups())
        self.url = f"{'https' if self.ca else 'http'}://127.0.0.1:{self.http_port}"
        self.call("GET", "/readyz")

    def kill(self):
        super().kill()
        self._process = None

    def stop(self, patience_s=PATIENCE_S):
        """A clean end is where the sanitizers report."""
        if self._process is None:
            return
        self._process.terminate()
        try:
            if (status := self._process.wait(patience_s)) != 0:
                raise AssertionError(f"{self.name} exited with {status}:\n{self.log()}")
        finally:
            self.kill()

    def reload(self, config=None):
        """Sends SIGHUP, and returns the line that the log has on it."""
        def reports():
            return [line for line in self.log().splitlines(keepends=True)
                    if ("reloaded " in line or "cannot reload" in line) and line.endswith("\n")]

        if config is not None:
            self.config.write_text(config, encoding="utf-8")
        earlier = len(reports())
        self._process.send_signal(signal.SIGHUP)
        return wait_for(lambda: reports()[earlier:], self.log)[0]

    def connect(self, port):
        plain = socket.create_connection(("127.0.0.1", port), PATIENCE_S)
        if not self.ca:
            return plain
        return ssl.create_default_context(cafile=self.ca).wrap_socket(plain, server_hostname="127.0.0.1")

    def http(self):
        connection = http.client.HTTPConnection("127.0.0.1", self.http_port)
        connection.sock = self.connect(self.http_port)
        return contextlib.closing(connection)

    def door(self):
        return contextlib.closing(Door(self.connect(self.resp_port)))

    def request(self, method, path, body=None):
        return self.send(method, path, body, self.key)

    def send(self, method, path, body=None, key=None, headers=None):
        """Tries again after 503. Returns the status, and the JSON or else the bytes of the answer."""
        fields = {"Content-Type": "application/json", "Authorization": key and f"Bearer {key}"}
        fields = {name: value for name, value in (fields | (headers or {})).items() if value is not None}
        payload = json.dumps(body) if isinstance(body, dict) else body

        def definite_answer():
            with self.http() as connection:
                connection.request(method, path, payload, fields)
                response = connection.getresponse()
                content = response.read()
            is_json = content and "json" in response.getheader("Content-Type")
            return response.status != 503 and (response.status, json.loads(content) if is_json else content)

        return wait_for(definite_answer, lambda: f"{method} {path} still answers 503:\n{self.log()}")

    def receive(self, units, sku="MUG", **fields):
        return self.change_stock("adjustments", sku, delta=units, **fields)

    def step(self, reservation, step, expect=(200,), **fields):
        return self.call("POST", f"/v1/reservations/{reservation}/{step}", fields, expect)

    def state_of(self, reservation):
        return self.call("GET", f"/v1/reservations/{reservation}")["state"]

    def read(self, reservation):
        return self.call("GET", f"/v1/reservations/{reservation}")

    def history_of(self, reservation):
        return self.call("GET", f"/v1/reservations/{reservation}/events")["items"]

    def stock(self, sku="MUG"):
        return self.call("GET", f"/v1/stock?sku={sku}")

    def sellable(self, query):
        items = self.call("GET", f"/v1/availability?{query}")["items"]
        return {each["sku"]: each["sellable"] for each in items}

    def define(self, path, expect=(200,), **fields):
        """`path` is such as "kits/SET"."""
        return self.call("PUT", f"/v1/{path}", fields, expect)

    def expect_delivery(self, delivery, units, sku="MUG", **fields):
        return self.change_stock("deliveries", sku, delivery=delivery, quantity=units, **fields)

    def put_cart(self, reservation, revision, wanted, expect=(200, 201), **fields):
        body = {"revision": revision, "lines": wanted, **fields}
        return self.call("PUT", f"/v1/reservations/{reservation}", body, expect)

    def refusal(self, reservation, sku, quantity, **fields):
        """The code with which a new reservation is refused."""
        return self.reserve(reservation, sku, quantity, expect=range(400, 500), **fields)["code"]

    def join_wait_list(self, reservation, sku="MUG", quantity=1, **fields):
        """Returns its place."""
        return self.reserve(reservation, sku, quantity, expect=(409,), wait_ms=A_DAY_MS, **fields)["place"]

    def restart(self):
        """After a crash."""
        self.kill()
        self.start()

    def let_expire(self, reservation, quantity):
        # After a 503, the repeat finds it expired already.
        self.reserve(reservation, "MUG", quantity, ttl_ms=1, expect=(200, 201, 409))
        wait_for(lambda: "reservation.expired" in kinds(self.events()), self.log)

    def cursor(self):
        return self.call("GET", "/v1/events?after=now")["next"]

    def events(self, after=None, limit=1000):
        found = []
        while True:
            page = self.call("GET", f"/v1/events?limit={limit}" + (f"&after={after}" if after else ""))
            found += page["items"]
            if page["next"] == after:
                return found
            after = page["next"]

    def subscribers(self):
        return self.call("GET", "/v1/subscribers")["items"]

    def subscriber(self, name):
        """Empty until a node has taken it up."""
        return next((each for each in self.subscribers() if each["name"] == name), {})

    def await_subscriber(self, name, condition):
        wait_for(lambda: (found := self.subscriber(name)) and condition(found),
                 lambda: f"{self.subscriber(name)}\n{self.log()}")

    def await_delivery(self, name):
        self.await_subscriber(name, lambda found: (found["behind"], found["failure"]) == (0, None))

    def await_failure(self, name, cause=""):
        self.await_subscriber(name, lambda found: found["failure"] and cause in found["failure"])


class IntegrationCase(unittest.TestCase):
    maxDiff = 4000

    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="holdfast-")))

    def start(self, config="", *flags, name="a", key=None, ca=None, data="data", variables=None):
        node = Node(self.folder, name, config, flags, key, ca, data, variables)
        self.addCleanup(node.stop)
        node.start()
        return node

    def start_pair(self, config="", *flags, **options):
        """Two nodes on one ledger, once both own partitions."""
        flags += ("--cluster", "127.0.0.1:0")
        nodes = [self.start(config, *flags, name=name, **options) for name in "ab"]
        for node in nodes:
            self.eventually(
                lambda: sum(each["partitions"] > 0 for each in node.call("GET", "/v1/cluster")["nodes"]), 2)
        return nodes

    def make_certificates(self, name, host="127.0.0.1"):
        """Returns a folder with a CA of its own, and that CA's certificate for `host`."""
        subprocess.run([ROOT / "scripts/make-certificates", self.folder / name, host], check=True,
                       stdout=subprocess.DEVNULL)
        return self.folder / name

    def eventually(self, probe, expected):
        seen = None

        def has_come():
            nonlocal seen
            seen = probe()
            return seen == expected

        try:
            wait_for(has_come, str)
        except AssertionError as failure:
            logs = "".join(path.read_text(errors="replace")[-2000:] for path in self.folder.glob("*.log"))
            self.assertEqual(seen, expected, f"{failure}\n{logs}")

    def assert_refused(self, reply, status, code):
        self.assertEqual((reply[0], reply[1].get("code")), (status, code), reply)

    def assert_books_balance(self, node):
        self.assertEqual(node.call("POST", "/v1/reconciliation")["differences"], [])
        audit = holdfast("audit", "--data", node.data)
        self.assertEqual(audit.returncode, 0, audit.stdout + audit.stderr)

    def reserve_port(self):
        """A port that refuses connections, and that only a server which asks for it by number can get.

        It stays bound, so the system gives it to nobody else while its server is down.
        """
        holder = self.enterContext(socket.socket())
        holder.bind(("127.0.0.1", 0))
        holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        return holder.getsockname()[1]


class ShopCase(IntegrationCase):
    """One node, whose books must balance at the end."""

    def setUp(self):
        super().setUp()
        self.node = self.start()

    def tearDown(self):
        self.assert_books_balance(self.node)
