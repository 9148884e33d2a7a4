"""Holds a real node to the OpenAPI document that it serves."""

import base64
import hmac
import http.client
import http.server
import json
import os
import re
import sqlite3
import subprocess
import threading
import time
import unittest
from contextlib import closing
from urllib.parse import quote, urlencode

from jsonschema import Draft202012Validator

from served_node import PATIENCE_S, ServedNode, key_config, wait_for

SECRET = b"a secret for signing, of 32 bytes"
SECRET_SETTING = f'secret = "whsec_{base64.b64encode(SECRET).decode()}"\n'
CONFIG = (key_config("boss", "admin", "admin-key") + key_config("wall", "reader", "reader-key")
          + '[[callbacks]]\nname = "payments"\n' + SECRET_SETTING
          + f"[limits]\nwait_ms = {PATIENCE_S * 1000}\nstall_ms = {PATIENCE_S * 1000}\n")
METHODS = ("get", "put", "post", "delete")
# Any other status must be listed under its operation.
DEFAULT_STATUSES = (400, 401, 403, 413, 415, 503)
TIME = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d{3}Z|[+-]\d\d:\d\d)")


def inline(node, document):
    """`node` with its references followed, and each allOf of objects merged into one object."""
    if isinstance(node, list):
        return [inline(each, document) for each in node]
    if not isinstance(node, dict):
        return node
    whole = {key: inline(value, document) for key, value in node.items()}
    if "$ref" in whole:
        target = document
        for step in whole.pop("$ref").split("/")[1:]:
            target = target[step]
        return inline(target, document) | whole
    for part in whole.pop("allOf", []):
        whole["type"] = part["type"]
        whole["properties"] = whole.get("properties", {}) | part["properties"]
        whole["required"] = whole.get("required", []) + part.get("required", [])
    return whole


def objects_in(node):
    if isinstance(node, dict):
        yield node
        node = list(node.values())
    if isinstance(node, list):
        for each in node:
            yield from objects_in(each)


def tighten(document):
    """The document leaves objects open, so that old clients survive a new field. Here none may go unnamed."""
    whole = inline(document, document)
    for schema in objects_in(whole):
        if "properties" in schema:
            schema["additionalProperties"] = False
        if schema.get("format") == "date-time":
            schema["pattern"] = f"^{TIME.pattern}$"
    return whole


def check(value, schema):
    Draft202012Validator(schema).validate(value)


def lines(sku, quantity):
    return [{"sku": sku, "quantity": quantity}]


def signed(body):
    now = str(int(time.time()))
    signature = hmac.digest(SECRET, f"notice-1.{now}.{json.dumps(body)}".encode(), "sha256")
    return {"webhook-id": "notice-1", "webhook-timestamp": now,
            "webhook-signature": "v1," + base64.b64encode(signature).decode()}


class Client:
    """Calls operations as the document describes them, and checks both directions against it."""

    def __init__(self, node):
        self.node = node
        self.served = node.call("GET", "/openapi.json")
        self.document = tighten(self.served)
        self.schemas = self.document["components"]["schemas"]
        self.routes = [
            {"method": method.upper(), "path": path, "security": self.document["security"], **item[method],
             "parameters": item.get("parameters", []) + item[method].get("parameters", [])}
            for path, item in self.document["paths"].items() for method in METHODS if method in item]
        self.operations = {route["operationId"]: route for route in self.routes}
        self.succeeded = set()

    def example(self, name):
        return self.operations[name]["requestBody"]["content"]["application/json"]["schema"]["examples"][0]

    def call(self, name, body=None, /, **parameters):
        """A request that fits the document, and must succeed."""
        operation = self.operations[name]
        if body is not None or operation.get("requestBody", {}).get("required"):
            check(body, operation["requestBody"]["content"]["application/json"]["schema"])
        declared = operation["parameters"]
        check(parameters, {"properties": {each["name"]: each["schema"] for each in declared},
                           "required": [each["name"] for each in declared if each.get("required")],
                           "additionalProperties": False})
        status, answer = self.send(name, body, **parameters)
        if status not in (200, 201):
            raise AssertionError(f"{name} answered {status}: {answer}")
        self.succeeded.add(name)
        return answer

    def send(self, name, body=None, /, key="admin-key", content_type="application/json", **parameters):
        """Any request. Returns the status and the answer, once that is no 503."""
        operation = self.operations[name]
        places = {each["name"]: each["in"] for each in operation["parameters"]}
        given = {"path": {}, "query": {}, "header": {"Content-Type": content_type}}
        for parameter, value in parameters.items():
            given[places[parameter]][parameter] = value
        if key and operation["security"]:
            given["header"]["Authorization"] = f"Bearer {key}"
        target = operation["path"].format_map({slot: quote(text, "") for slot, text in given["path"].items()})
        if given["query"]:
            target += "?" + urlencode({name: json.dumps(value) if isinstance(value, bool) else value
                                       for name, value in given["query"].items()}, doseq=True)

        def definite_answer():
            with closing(http.client.HTTPConnection("127.0.0.1", self.node.http_port, PATIENCE_S)) as link:
                link.request(operation["method"], target, body and json.dumps(body), given["header"])
                response = link.getresponse()
                answer = self.read(operation, response)
                return response.status != 503 and (response.status, answer)

        return wait_for(definite_answer, lambda: f"{name} still answers 503")

    @staticmethod
    def read(operation, response):
        answer = response.read().decode()
        described = operation["responses"].get(str(response.status))
        if not described and response.status not in DEFAULT_STATUSES:
            raise AssertionError(f"{operation['operationId']} does not list {response.status}: {answer}")
        described = described or operation["responses"]["default"]
        for header, terms in described.get("headers", {}).items():
            if terms.get("required") and header not in response.headers:
                raise AssertionError(f"{operation['operationId']} answered without {header}")
        media_type = response.headers.get_content_type()
        if media_type.endswith("json"):
            answer = json.loads(answer)
        check(answer, described["content"][media_type]["schema"])
        return answer


class Receiver(http.server.BaseHTTPRequestHandler):
    def do_POST(self):
        event = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.posts[event["id"]] = (self.headers, event)
        self.send_response(204)
        self.end_headers()

    def log_message(self, *_):
        pass


class OpenApiTest(unittest.TestCase):
    def serve(self, more_config=""):
        """`more_config` starts in the table [limits]."""
        self.node = self.enterContext(ServedNode(CONFIG + more_config, key="admin-key"))
        self.api = Client(self.node)

    def serve_with_webhook(self):
        """Returns what the webhook receives, by the event's id."""
        receiver = self.enterContext(http.server.ThreadingHTTPServer(("127.0.0.1", 0), Receiver))
        receiver.posts = {}
        threading.Thread(target=receiver.serve_forever, args=(0.02,)).start()
        self.addCleanup(receiver.shutdown)
        self.serve(f'[[webhooks]]\nurl = "http://127.0.0.1:{receiver.server_port}/"\n' + SECRET_SETTING)
        wait_for(lambda: self.api.call("listSubscribers")["items"], self.node.log)
        return receiver.posts

    def assert_refused(self, code, name, body=None, /, **parameters):
        status, answer = self.api.send(name, body, **parameters)
        self.assertEqual((answer.get("code"), answer.get("status")), (code, status), answer)
        responses = self.api.operations[name]["responses"]
        self.assertIn(f"`{code}`", responses.get(str(status), responses["default"])["description"])

    def expire(self, reservation, sku):
        self.api.call("reserve", {"id": reservation, "lines": lines(sku, 1), "ttl_ms": 1})
        wait_for(lambda: self.api.call("readReservation", id=reservation)["state"] == "expired"
                 and self.api.call("readStock", sku=[sku])["ordered"] == 0, self.node.log)

    def send_the_examples(self):
        """In this order, the document's own examples are one order's life."""
        api = self.api
        for name in ("adjustStock", "setPolicy", "moveQuota", "transferStock", "countStock", "countBatch",
                     "reserve", "reserve"):
            api.call(name, api.example(name))
        for name in ("edit", "extend", "order"):
            api.call(name, api.example(name), id="SO-1001")
        notice = api.example("sendCallback")
        api.call("sendCallback", notice, name="payments", **signed(notice))
        api.call("pay", id="SO-1001")
        for name in ("ship", "cancel", "returnGoods"):
            api.call(name, api.example(name), id="SO-1001")
        self.assertEqual(api.call("ship", id="SO-1001")["state"], "shipped")
        self.assertEqual(api.call("unship", api.example("unship"), id="SO-1001")["state"], "paid")
        api.call("ship", {"id": "parcel-2"}, id="SO-1001")
        api.call("setDelivery", api.example("setDelivery"))
        for _ in range(2):
            api.call("putCart", api.example("putCart"), id="basket")
        for kind in ("Warehouse", "Kit", "Sale"):
            defined = api.call(f"put{kind}", api.example(f"put{kind}"), name="6/18 大促")
            self.assertEqual(api.call(f"read{kind}", name="6/18 大促"), defined)
            self.assertEqual(api.call(f"list{kind}s", after="5", limit=1)["items"], [defined])
            self.assertEqual(api.call(f"delete{kind}", name="6/18 大促", id="over"), defined)

    def order_ahead_and_wait(self):
        api = self.api
        api.call("setPolicy", {"id": "watch", "sku": "TEE", "low_at": 0})
        api.call("setDelivery", {"id": "ceiling", "sku": "TEE", "delivery": "PO-3", "quantity": 2})
        api.call("putKit", {"components": lines("TEE", 2)}, name="PAIR")
        api.call("putSale", {"skus": ["TEE", "CUP"], "windows": [{"opens_at": "2001-01-01T00:00:00+00:00"}]},
                 name="drop")
        self.assertEqual(api.call("readAvailability", sku=["PAIR"], channel="web", warehouse=["main"],
                                  preorder=True)["items"][0]["sellable"], 1)
        api.call("putCart", {"revision": 7, "lines": lines("PAIR", 1), "preorder": True, "reopen": True,
                             "warehouses": ["main"], "one_warehouse": True}, id="early")
        api.call("order", {"revision": 7}, id="early")
        self.assert_refused("waiting", "reserve", {"id": "next", "lines": lines("TEE", 1), "wait_ms": 10**7})
        self.assertEqual(api.call("readReservation", id="next")["place"], 1)
        self.assert_refused("waiting", "pay", id="next")
        api.call("adjustStock", {"id": "in", "sku": "TEE", "delta": 4, "delivery": "PO-3",
                                 "at": "2020-01-01T00:00:00+00:00"})
        for reservation, last in (("early", "arrive"), ("next", "offer")):
            wait_for(lambda: api.call("listReservationEvents", id=reservation)["items"][-1]["cause"] == last,
                     self.node.log)

    def lose_the_last_unit(self):
        api = self.api
        api.call("adjustStock", {"sku": "LAMP", "delta": 1}, **{"Idempotency-Key": "PO-2"})
        api.call("setPolicy", {"id": "first", "sku": "LAMP", "priority": -1, "buckets": 2})
        self.expire("late", "LAMP")
        api.call("reserve", {"id": "quick", "lines": lines("LAMP", 1)})
        self.assert_refused("refund_due", "pay", id="late")
        api.call("countStock", {"id": "empty", "sku": "LAMP", "on_hand": 0})
        self.assertEqual(api.call("listShortfalls")["items"][0]["reservations"], ["quick"])
        self.assertTrue(api.call("listHolders", sku="LAMP")["items"])
        api.call("cancel", id="quick")
        api.call("cancel", id="never sent")

    def read_everything(self):
        api = self.api
        for name, filters, cursor in (("readStock", {}, "after"), ("listMovements", {"sku": "MUG"}, "after"),
                                      ("listReservations", {"sku": "LAMP"}, "after"),
                                      ("listReservationEvents", {"id": "SO-1001"}, "after"),
                                      ("listAvailabilityChanges", {"channel": "web", "wait_ms": 0}, "after"),
                                      ("readHistory", {"sku": "MUG"}, "before")):
            first = api.call(name, limit=1, **filters)
            self.assertTrue(api.call(name, **filters, **{cursor: first["next"]})["items"], name)
        self.assertTrue(api.call("listReservations", customer="u42", state=["paid", "shipped"])["items"])
        self.assertTrue(api.call("listMovements", reservation="SO-1001")["items"])
        self.assertTrue(
            api.call("readStock", search="mu", warehouse=["main", "east"], channel="web")["items"])
        self.assertTrue(api.call("listReservations", warehouse="east", channel="web")["items"])
        self.assertTrue(api.call("listReservations", newest_first=True)["items"])
        self.assertTrue(api.call("readHistory", sku="MUG", calls=True)["calls"])
        self.assertTrue(api.call("listDeliveries", overdue=False, after="A", limit=1)["items"])
        api.call("readStock", only="low")
        api.call("listShortfalls", sku="LAMP")
        for name in ("readPolicies", "readActivity", "listDeliveries"):
            api.call(name, sku="MUG")
        for name in ("reconcile", "readReconciliation", "readCluster", "readKey", "checkHealth",
                     "checkReadiness", "readMetrics", "readOpenApi", "openConsole"):
            api.call(name)
        for file in ("index.html", "main.js", "console.css", "icon.svg"):
            api.call("readConsoleFile", file=file)

    def archive_everything(self):
        api, refused = self.api, self.assert_refused
        api.call("listEvents", subject_prefix="SO-")
        cut = {"before": api.call("readCluster")["now"]}
        wait_for(lambda: api.send("closeBooks", cut)[1].get("closed"), self.node.log)
        closed = api.call("closeBooks", cut)["closed"]
        self.assertEqual(api.call("readSlice", after=0)["last"], closed)
        refused("wrong_state", "removeSlice", {"until": closed, "checksum": "1"})
        subprocess.run([os.environ["HOLDFAST_PROGRAM"], "archive", "--url", self.node.url, "--before",
                        cut["before"], "--to", self.node.data.parent / "archive"],
                       env={"HOLDFAST_KEY": "admin-key"}, check=True, stdout=subprocess.DEVNULL)
        self.assertEqual(api.call("removeSlice", {"until": closed}), api.call("readArchive"))
        self.assertTrue(api.call("listBalances", sku="MUG")["items"])
        refused("cursor_lost", "readSlice", after=0)
        for name in ("readReservation", "listReservationEvents", "order", "pay", "ship"):
            refused("archived", name, id="SO-1001")
        for name in ("cancel", "returnGoods", "edit", "extend", "unship", "putCart"):
            refused("archived", name, api.example(name), id="SO-1001")
        for name in ("reserve", "adjustStock", "setPolicy", "moveQuota", "transferStock", "countStock",
                     "setDelivery"):
            refused("archived", name, api.example(name))
        for kind in ("Warehouse", "Kit", "Sale"):
            refused("archived", f"delete{kind}", name="6/18 大促", id="over")

    def test_every_operation_and_every_event_fits(self):
        posts = self.serve_with_webhook()
        self.send_the_examples()
        self.lose_the_last_unit()
        self.order_ahead_and_wait()
        self.read_everything()
        events = self.api.call("listEvents", limit=1000, wait_ms=0)["items"]

        kinds = self.api.schemas["Event"]["oneOf"]
        self.assertEqual({event["type"] for event in events},
                         {name for kind in kinds for name in kind["properties"]["type"]["enum"]})

        webhook = self.api.document["webhooks"]["event"]["post"]
        wait_for(lambda: all(event["id"] in posts for event in events), self.node.log)
        for event in events:
            headers, posted = posts[event["id"]]
            self.assertEqual(posted, event)
            check(posted, webhook["requestBody"]["content"][headers.get_content_type()]["schema"])
            for header in webhook["parameters"]:
                check(headers[header["name"]], header["schema"])

        self.archive_everything()
        self.assertEqual(self.api.succeeded, set(self.api.operations))

    def test_refusals_of_a_reservation_fit(self):
        self.serve()
        api, refused = self.api, self.assert_refused
        api.call("adjustStock", {"id": "PO-1", "sku": "MUG", "delta": 5})
        self.expire("old", "MUG")
        api.call("reserve", {"id": "SO-1", "lines": lines("MUG", 1)})
        api.call("cancel", id="gone")

        refused("invalid", "reserve", {"id": "SO-2", "lines": lines("MUG", 2.5)})
        refused("invalid", "reserve", {"id": "SO-2", "lines": lines("MUG", 1)}, content_type="text/plain")
        refused("too_large", "reserve", {"id": "SO-2", "lines": lines("MUG", 1) * 5001})
        refused("unknown_sku", "reserve", {"id": "SO-2", "lines": lines("MGU", 1)})
        refused("sold_out", "reserve", {"id": "SO-2", "lines": lines("MUG", 9)})
        refused("id_reused", "reserve", {"id": "SO-1", "lines": lines("MUG", 2)})
        refused("expired", "order", id="old")
        refused("cancelled", "pay", id="gone")
        refused("wrong_state", "ship", id="SO-1")
        refused("too_many", "cancel", {"id": "part", "lines": lines("MUG", 2)}, id="SO-1")
        for name in ("order", "pay", "ship", "readReservation", "listReservationEvents"):
            refused("unknown_reservation", name, id="nobody")
        for name in ("cancel", "returnGoods", "edit", "extend", "unship"):
            refused("unknown_reservation", name, api.example(name), id="nobody")
        refused("wrong_state", "unship", {"id": "void"}, id="SO-1")
        api.call("putCart", {"revision": 1, "lines": []}, id="basket")
        refused("id_reused", "putCart", {"revision": 1, "lines": lines("MUG", 1)}, id="basket")
        refused("sold_out", "putCart", {"revision": 2, "lines": lines("MUG", 9)}, id="basket")
        refused("unknown_sku", "putCart", {"revision": 2, "lines": lines("MGU", 1)}, id="basket")
        for code, rules in (("sale_not_open", {"opens_at": "2200-01-01T00:00:00+00:00"}),
                            ("sale_closed", {"closes_at": "2001-01-01T00:00:00+00:00"}),
                            ("limit_reached", {"per_customer": 1})):
            api.call("putSale", {"sku": "MUG", **rules}, name="launch")
            refused(code, "reserve", {"id": "SO-2", "customer": "u42", "lines": lines("MUG", 2)})

    def test_refusals_of_other_calls_fit(self):
        self.serve()
        api, refused = self.api, self.assert_refused
        for name in ("transferStock", "moveQuota"):
            refused("unknown_sku", name, api.example(name))
        refused("unknown_sku", "putSale", api.example("putSale"), name="launch")
        refused("unknown_sku", "readStock", sku=["MUG"])
        for name in ("readPolicies", "readHistory", "listDeliveries"):
            refused("unknown_sku", name, sku="MUG")
        for name in ("readSale", "deleteSale", "readKit", "deleteKit", "readWarehouse", "deleteWarehouse"):
            refused("not_found", name, name="launch")
        refused("not_found", "readConsoleFile", file="missing.js")
        for name in ("listHolders", "readActivity"):
            api.call(name, sku="MUG")

        api.call("adjustStock", {"id": "PO-1", "sku": "MUG", "delta": 5})
        refused("id_reused", "countStock", {"id": "PO-1", "sku": "MUG", "on_hand": 5})
        refused("not_on_hand", "adjustStock", {"id": "loss", "sku": "MUG", "delta": -6})
        refused("over_allocated", "setPolicy", api.example("setPolicy"))
        refused("sold_out", "transferStock", api.example("transferStock"))
        for name in ("listEvents", "listMovements", "listReservations"):
            refused("cursor_lost", name, after="999999-1")
        for name in ("readHistory", "listHolders"):
            refused("cursor_lost", name, sku="MUG", before="999999-1")
        _, batch = api.send("countBatch", {"id": "night", "counts": [{"sku": "MUG", "on_hand": -1}]})
        self.assertEqual(batch["items"][0]["code"], "invalid")

    def test_refusals_of_definitions_fit(self):
        self.serve()
        api, refused = self.api, self.assert_refused
        refused("unknown_sku", "putKit", api.example("putKit"), name="PAIR")
        api.call("adjustStock", api.example("adjustStock"))
        refused("wrong_state", "putKit", api.example("putKit"), name="MUG")
        for kind, other in (("Warehouse", {}), ("Kit", {"components": lines("MUG", 3)}),
                            ("Sale", {"sku": "MUG"})):
            api.call(f"put{kind}", api.example(f"put{kind}") | {"id": "v1"}, name="first")
            refused("id_reused", f"put{kind}", other | {"id": "v1"}, name="first")
            refused("id_reused", f"delete{kind}", name="first", id="v1")
        api.call("putWarehouse", {"sells": False}, name="main")
        refused("wrong_state", "deleteWarehouse", name="main")

        for name in ("adjustStock", "countStock", "setPolicy", "setDelivery", "moveQuota"):
            refused("unknown_warehouse", name, api.example(name) | {"id": "typo", "warehouse": "mian"})
        refused("unknown_warehouse", "transferStock", api.example("transferStock"))
        refused("unknown_warehouse", "reserve", api.example("reserve") | {"warehouses": ["mian"]})
        for name, filters in (("readStock", {}), ("readAvailability", {"sku": ["MUG"]}),
                              ("listAvailabilityChanges", {}), ("listReservations", {})):
            refused("unknown_warehouse", name, warehouse="mian", **filters)
        refused("not_found", "adjustStock", {"id": "PO-2", "sku": "MUG", "delta": 1, "delivery": "none"})

    def test_a_rate_limit_fits(self):
        self.serve("customer_rate = 1\n")
        body = self.api.example("reserve")
        answer = wait_for(lambda: (reply := self.api.send("reserve", body))[0] == 429 and reply[1],
                          lambda: "no request was limited")
        self.assertEqual(answer["code"], "rate_limited")

    def test_a_difference_fits(self):
        self.serve()
        self.api.call("adjustStock", self.api.example("adjustStock"))
        # A pass brings the tables up to date with the journal.
        self.api.call("reconcile")
        with closing(sqlite3.connect(self.node.data / "ledger.db", PATIENCE_S)) as ledger, ledger:
            ledger.execute("UPDATE stocks SET on_hand = on_hand + 1")
        differences = self.api.call("reconcile")["differences"]
        self.assertIn("unbalanced_level", [each["kind"] for each in differences])

    def test_an_operation_needs_a_key_where_the_document_says_so(self):
        self.serve()
        for name, operation in self.api.operations.items():
            # The client never sends those a key, so their successes prove that they need none.
            if not operation["security"]:
                continue
            slots = {each["name"]: "any" for each in operation["parameters"] if each["in"] == "path"}
            with self.subTest(name):
                self.assert_refused("unauthorized", name, key=None, **slots)
                if operation["method"] != "GET":
                    self.assert_refused("forbidden", name, key="reader-key", **slots)
        self.assert_refused("unauthorized", "sendCallback", self.api.example("sendCallback"), name="payments")

    def test_the_document_is_sound_and_its_examples_fit(self):
        self.serve()
        api = self.api
        self.assertEqual(api.document["openapi"], "3.1.0")
        self.assertEqual(len(api.operations), len(api.routes), "an operationId is used twice")
        text = json.dumps(api.served)
        for kind in ("schemas", "responses", "parameters"):
            for name in api.document["components"][kind]:
                self.assertTrue(f'"#/components/{kind}/{name}"' in text, f"{name} is never used")
        for name, schema in api.schemas.items():
            with self.subTest(name):
                Draft202012Validator.check_schema(schema)
                for example in schema.get("examples", []):
                    check(example, schema)
        for media in objects_in(api.document["components"]["responses"]):
            if "example" in media:
                check(media["example"], media["schema"])
