"""A real node on loopback, for tests in Python. HOLDFAST_PROGRAM names the program."""

import hashlib
import http.client
import json
import os
import re
import socket
import subprocess
import tempfile
import time
import uuid
from pathlib import Path

PATIENCE_S = 12
POLL_S = 0.02
PIPELINE_DEPTH = 500
PORTS = re.compile(r"HTTP on 127\.0\.0\.1:(\d+), Redis protocol on 127\.0\.0\.1:(\d+)")


def wait_for(probe, describe, patience_s=PATIENCE_S):
    """Returns the first true value of probe(). At the deadline, fails with describe()."""
    deadline = time.monotonic() + patience_s
    while not (value := probe()):
        if time.monotonic() > deadline:
            raise AssertionError(f"after {patience_s} s: {describe()}")
        time.sleep(POLL_S)
    return value


def key_config(name, role, text, channel=None):
    """The TOML that admits the key `text`."""
    fields = {"name": name, "role": role, "sha256": hashlib.sha256(text.encode()).hexdigest()}
    if channel:
        fields["channel"] = channel
    return "[[keys]]\n" + "".join(f"{field} = {json.dumps(value)}\n" for field, value in fields.items())


class ServedNode:
    """Ready to sell once made. `config` is TOML, and `key` goes with this object's own calls."""

    def __init__(self, config="", key=None):
        program = os.environ["HOLDFAST_PROGRAM"]
        self.key = key
        self._folder = tempfile.TemporaryDirectory(prefix="holdfast-")
        folder = Path(self._folder.name)
        self.data = folder / "data"
        self._log = folder / "log"
        (folder / "holdfast.toml").write_text(config, encoding="utf-8")
        # The caller's HOLDFAST_* variables would be taken as settings.
        environment = {name: value for name, value in os.environ.items() if not name.startswith("HOLDFAST_")}
        with self._log.open("wb") as log:
            self._process = subprocess.Popen(
                [program, "serve", "--config", folder / "holdfast.toml", "--data", self.data,
                 "--http", "127.0.0.1:0", "--resp", "127.0.0.1:0"],
                stdin=subprocess.DEVNULL, stdout=log, stderr=log, env=environment)
        try:
            self.http_port, self.resp_port = map(int, wait_for(self._find_ports, self.log).groups())
            self.url = f"http://127.0.0.1:{self.http_port}"
            wait_for(lambda: self.request("GET", "/readyz")[0] == 200, self.log)
        except BaseException:
            self.close()
            raise

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def _find_ports(self):
        if self._process.poll() is not None:
            raise AssertionError(f"the node exited with {self._process.returncode}:\n{self.log()}")
        return PORTS.search(self.log())

    def log(self):
        return self._log.read_text(encoding="utf-8", errors="replace")

    def kill(self):
        self._process.kill()
        self._process.wait()

    def close(self):
        self.kill()
        self._folder.cleanup()

    def request(self, method, path, body=None):
        """One try. Returns the status and the JSON of the answer."""
        headers = {"Content-Type": "application/json"}
        if self.key:
            headers["Authorization"] = f"Bearer {self.key}"
        connection = http.client.HTTPConnection("127.0.0.1", self.http_port, timeout=PATIENCE_S)
        try:
            connection.request(method, path, None if body is None else json.dumps(body), headers)
            response = connection.getresponse()
            return response.status, json.load(response)
        finally:
            connection.close()

    def call(self, method, path, body=None, expect=(200, 201)):
        """Tries again while the node answers 503, as it may on a loaded machine. Returns the JSON."""
        def definite_answer():
            reply = self.request(method, path, body)
            return reply[0] != 503 and reply

        status, answer = wait_for(definite_answer, lambda: f"{method} {path} still answers 503")
        if status not in expect:
            raise AssertionError(f"{method} {path} answered {status}: {answer}")
        return answer

    def pipeline(self, commands):
        """Sends typed Redis-protocol commands that each answer one line, and returns those lines."""
        replies = []
        address = ("127.0.0.1", self.resp_port)
        with socket.create_connection(address, PATIENCE_S) as door, door.makefile("rb") as lines:
            for start in range(0, len(commands), PIPELINE_DEPTH):
                batch = commands[start:start + PIPELINE_DEPTH]
                door.sendall("".join(f"{command}\r\n" for command in batch).encode())
                replies += [lines.readline().decode().rstrip() for _ in batch]
        return replies

    def change_stock(self, route, sku, **fields):
        """A stock call, such as "adjustments", under a new id."""
        return self.call("POST", f"/v1/stock/{route}", {"id": uuid.uuid4().hex, "sku": sku, **fields})

    def reserve(self, reservation, sku, quantity, expect=(200, 201), **fields):
        body = {"id": reservation, "lines": [{"sku": sku, "quantity": quantity}], **fields}
        return self.call("POST", "/v1/reservations", body, expect)
