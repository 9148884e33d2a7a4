"""A caller's ids for a request come back with the answer, and are in the log if it failed or was slow."""

import contextlib
import json
import re
import sqlite3
import time

from integration_case import IntegrationCase, lines
from served_node import wait_for

TRACE = "00-0123456789abcdef0123456789abcdef-0123456789abcdef-01"
ORDER = json.dumps({"id": "SO-1", "lines": lines(1)})
NOTHING_IS_SLOW = "[limits]\nslow_ms = 0"


def ask(node, method, path, headers, body=None):
    with node.http() as connection:
        connection.request(method, path, body, {"Content-Type": "application/json"} | headers)
        answer = connection.getresponse()
        answer.read()
        return answer


@contextlib.contextmanager
def ledger_locked(node):
    with contextlib.closing(sqlite3.connect(node.data / "ledger.db", timeout=60)) as database:
        database.execute("BEGIN IMMEDIATE")
        yield


def logged_requests(node):
    messages = [json.loads(line)["message"] for line in node.log().split("\n")[:-1]]
    return [each for each in messages if each.startswith("answered ")]


class RequestIdTest(IntegrationCase):
    def start_logging(self, config, **limits):
        return self.start(config, "--log-format", "json",
                          variables={f"HOLDFAST_LIMITS_{name}": str(ms) for name, ms in limits.items()})

    def test_every_kind_of_answer_has_the_ids_of_its_own_request(self):
        node = self.start_logging(NOTHING_IS_SLOW)
        ids = {"x-request-id": "7f {} %s <b>", "traceparent": TRACE}
        requests = [("GET", "/healthz", {}), ("GET", "/v1/stock", {}), ("GET", "/nowhere", {}),
                    ("POST", "/v1/reservations", {"Content-Length": str(3 << 20)})]
        for method, path, more in requests:
            answer = ask(node, method, path, ids | more)
            self.assertEqual({name: answer.getheader(name) for name in ids}, ids, path)
        with node.http() as connection:
            for headers in (ids, {}):
                connection.request("GET", "/healthz", headers=headers)
                answer = connection.getresponse()
                answer.read()
                self.assertEqual(answer.getheader("traceparent"), headers.get("traceparent"))
        for unfit in ("x" * 201, b"caf\xe9", "a\tb", ""):
            answer = ask(node, "GET", "/healthz", {"X-Request-Id": unfit})
            self.assertEqual((answer.status, answer.getheader("X-Request-Id")), (200, None))
        self.assertEqual([each for each in logged_requests(node) if "answered 503" not in each], [])

    def test_a_failure_is_logged_with_its_ids_as_text(self):
        node = self.start_logging(NOTHING_IS_SLOW, WAIT_MS=200, STALL_MS=200)
        node.receive(1)
        with ledger_locked(node):
            answer = ask(node, "POST", "/v1/reservations", {"X-Request-Id": 'a" {}\\', "traceparent": TRACE},
                         ORDER)
        self.assertEqual((answer.status, answer.getheader("traceparent")), (503, TRACE))
        outcome, request = logged_requests(node)[-1].split(" ms to ")
        self.assertRegex(outcome, r"^answered 503 (busy|unknown_outcome) after \d+$")
        self.assertEqual(request, rf'"POST /v1/reservations" X-Request-Id="a\" {{}}\\" traceparent="{TRACE}"')

    def test_a_slow_request_is_logged_but_not_the_wait_of_a_long_poll(self):
        node = self.start_logging("[limits]\nslow_ms = 100")
        node.receive(1)
        with node.http() as connection:
            with ledger_locked(node):
                connection.request("POST", "/v1/reservations?", ORDER,
                                   {"Content-Type": "application/json", "X-Request-Id": "slow"})
                wait_for(lambda: re.search(rb"queue_depth [1-9]", node.call("GET", "/metrics")), node.log)
                time.sleep(0.1)
            self.assertEqual(connection.getresponse().status, 201)
        self.assertRegex("\n".join(logged_requests(node)),
                         r'answered 201 after \d{3,} ms to "POST /v1/reservations" X-Request-Id="slow"')

        started = time.monotonic()
        ask(node, "GET", "/v1/events?after=now&wait_ms=500", {})
        beyond_the_wait_ms = (time.monotonic() - started) * 1000 - 500
        for took in re.findall(r'after (\d+) ms to "GET /v1/events', "\n".join(logged_requests(node))):
            self.assertLessEqual(int(took), beyond_the_wait_ms)

    def test_a_flood_of_failures_is_counted_and_leaves_room_for_those_with_an_id(self):
        node = self.start_logging(NOTHING_IS_SLOW, WAIT_MS=200, STALL_MS=200)
        node.receive(1)
        with ledger_locked(node), contextlib.ExitStack() as open_connections:
            flood = [open_connections.enter_context(node.http()) for _ in range(300)]
            for number, connection in enumerate(flood):
                connection.request("POST", "/v1/reservations", ORDER.replace("SO-1", str(number)),
                                   {"Content-Type": "application/json"})
            self.assertEqual({connection.getresponse().status for connection in flood}, {503})
            ask(node, "POST", "/v1/reservations", {"X-Request-Id": "wanted"}, ORDER)
        self.assertIn('X-Request-Id="wanted"', logged_requests(node)[-1])
        left_out = sum(map(int, re.findall(r"(\d+) failed or slow requests were not logged", node.log())))
        self.assertEqual(left_out + sum("/v1/reservations" in each for each in logged_requests(node)), 301)
