"""Keys and roles on both doors, keys that are tied to a channel, and changing keys."""

import contextlib
import hashlib
import json
import re
import sqlite3

from integration_case import IntegrationCase, holdfast, kinds, lines, toml_entry
from served_node import key_config
from signatures import SECRET

ROLES = ("reader", "seller", "warehouse", "shop", "admin")
KEYS = "".join(key_config(f"the-{role}", role, f"{role}-key") for role in ROLES)
TIED = key_config("franchise", "seller", "mall-key", channel="mall")

SELL, KEEP_STOCK = ("seller", "shop", "admin"), ("warehouse", "shop", "admin")
FULFIL = ("seller", *KEEP_STOCK)
ADMINISTER = ("admin",)
READS = ("/v1/reservations/@-paid", "/v1/reservations?sku=MUG", "/v1/stock", "/v1/stock/policies?sku=MUG",
         "/v1/stock/shortfalls", "/v1/stock/history?sku=MUG", "/v1/stock/holders?sku=MUG",
         "/v1/stock/activity?sku=MUG", "/v1/sales/@", "/v1/movements", "/v1/events", "/v1/subscribers",
         "/v1/reconciliation", "/v1/cluster", "/v1/key", "/metrics", "/openapi.json",
         "/v1/reservations/@-paid/events", "/v1/stock/deliveries?sku=MUG", "/v1/availability?sku=MUG",
         "/v1/availability/changes", "/v1/sales", "/v1/warehouses", "/v1/warehouses/@", "/v1/kits",
         "/v1/kits/@", "/v1/archive", "/v1/archive/balances")

# Each succeeds for a caller that may make it. "@" stands for the caller, which has reservations of its own.
ROUTES = [("GET", path, None, ROLES) for path in READS] + [
    ("POST", "/v1/reservations", {"id": "@", "lines": lines(1)}, SELL),
    ("PUT", "/v1/reservations/@-cart", {"revision": 1, "lines": lines(3)}, SELL),
    ("POST", "/v1/reservations/@-cart/order", {}, SELL),
    ("POST", "/v1/reservations/@-cart/extend", {"ttl_ms": 86_400_000}, SELL),
    ("POST", "/v1/reservations/@-cart/edit", {"id": "edit", "lines": lines(2)}, SELL),
    ("POST", "/v1/reservations/@-cart/pay", {}, SELL),
    ("POST", "/v1/reservations/@-cart/cancel", {"refund": True}, SELL),
    ("POST", "/v1/reservations/@-paid/ship", {}, FULFIL),
    ("POST", "/v1/reservations/@-paid/return", {"id": "return", "lines": lines(1)}, FULFIL),
    ("POST", "/v1/reservations/@-paid/unship", {"id": "void"}, FULFIL),
    ("POST", "/v1/stock/adjustments", {"id": "@-1", "sku": "MUG", "delta": 1}, KEEP_STOCK),
    ("POST", "/v1/stock/counts", {"id": "@-2", "sku": "CUP", "on_hand": 1}, KEEP_STOCK),
    ("POST", "/v1/stock/count-batches", {"id": "@-3", "counts": [{"sku": "CUP", "on_hand": 2}]}, KEEP_STOCK),
    ("POST", "/v1/stock/transfers", {"id": "@-4", "sku": "MUG", "from": "main", "to": "north", "quantity": 1},
     KEEP_STOCK),
    ("POST", "/v1/stock/deliveries", {"id": "@-7", "sku": "MUG", "delivery": "@", "quantity": 1}, KEEP_STOCK),
    ("POST", "/v1/stock/policies", {"id": "@-5", "sku": "MUG", "quotas": {"web": {"units": 1}}}, ADMINISTER),
    ("POST", "/v1/stock/quota-moves", {"id": "@-6", "sku": "MUG", "to": "web", "quantity": 1}, ADMINISTER),
    ("PUT", "/v1/sales/@", {"sku": "MUG"}, ADMINISTER),
    ("DELETE", "/v1/sales/@", None, ADMINISTER),
    ("PUT", "/v1/warehouses/@", {"priority": 1}, ADMINISTER),
    ("DELETE", "/v1/warehouses/@", None, ADMINISTER),
    ("PUT", "/v1/kits/@", {"components": lines(3)}, ADMINISTER),
    ("DELETE", "/v1/kits/@", None, ADMINISTER),
    ("POST", "/v1/archive/closings", {"before": "2001-01-01T00:00:00Z"}, ADMINISTER),
    ("GET", "/v1/archive/slices", None, ADMINISTER),
    ("POST", "/v1/archive/removals", {"until": 0}, ADMINISTER),
    ("POST", "/v1/reconciliation", None, ADMINISTER)]

COMMANDS = [("HF.RESERVE @ LINES MUG 1", SELL), ("HF.ORDER @-cart", SELL), ("HF.PAY @-cart", SELL),
            ("HF.CANCEL @-cart REFUND", SELL), ("HF.SHIP @-paid", FULFIL), ("HF.ADJUST @ MUG 1", KEEP_STOCK),
            *((command, ROLES) for command in ("HF.SELLABLE MUG", "PING", "ECHO hello", "SELECT 0", "INFO",
                                               "COMMAND", "CLIENT SETNAME shop"))]


def statuses(node, *keys):
    return [node.send("GET", "/v1/stock", key=key)[0] for key in keys]


class RoleTest(IntegrationCase):
    def setUp(self):
        super().setUp()
        self.node = self.start(KEYS, key="admin-key")
        self.node.receive(100)
        self.node.call("POST", "/v1/reconciliation")

    def each_caller(self):
        """Yields a name and a key. Checks afterwards that changes bear that name, or that there are none."""
        for caller in (*ROLES, "wrong", "nobody"):
            self.node.call("PUT", f"/v1/sales/{caller}", {"sku": "MUG"})
            self.node.call("PUT", f"/v1/kits/{caller}", {"components": lines(2)})
            for warehouse in (caller, "north"):
                self.node.call("PUT", f"/v1/warehouses/{warehouse}", {})
            for state in ("cart", "paid"):
                self.node.reserve(f"{caller}-{state}", "MUG", 2, state=state)
            after = self.node.cursor()
            yield caller, None if caller == "nobody" else f"{caller}-key"
            self.assertEqual({event.get("keyname") for event in self.node.events(after)},
                             {f"the-{caller}"} if caller in FULFIL else set())

    def test_the_table_has_every_route_that_needs_a_key(self):
        described = {(method.upper(), re.sub(r"{\w+}", "@", path))
                     for path, item in self.node.call("GET", "/openapi.json")["paths"].items()
                     for method, operation in item.items()
                     if method != "parameters" and operation.get("security") != []}
        self.assertEqual({(method, re.sub(r"-(cart|paid)|\?.*", "", path)) for method, path, *_ in ROUTES},
                         described)

    def test_every_route_against_every_role(self):
        for caller, key in self.each_caller():
            refusal = (403, "forbidden") if caller in ROLES else (401, "unauthorized")
            for method, path, body, allowed in ROUTES:
                with self.subTest(f"{caller}: {method} {path}"):
                    reply = self.node.send(method, path.replace("@", caller),
                                           body and json.dumps(body).replace("@", caller), key)
                    if caller in allowed:
                        self.assertIn(reply[0], (200, 201), reply)
                    else:
                        self.assert_refused(reply, *refusal)

    def test_every_command_against_every_role(self):
        for caller, key in self.each_caller():
            refusal = "^-FORBIDDEN " if caller in ROLES else "^-UNAUTHORIZED "
            with self.node.door() as door:
                if key:
                    self.assertRegex(door.say(f"AUTH {key}"), r"^\+OK" if caller in ROLES else refusal)
                for command, allowed in COMMANDS:
                    with self.subTest(f"{caller}: {command}"):
                        self.assertRegex(door.say(command.replace("@", caller)),
                                         "^[^-]" if caller in allowed else refusal)
                self.assertEqual(door.say("QUIT"), "+OK")

    def test_hello_takes_a_key(self):
        """Clients that speak RESP3 send no AUTH, and some do not fall back."""
        with self.node.door() as door:
            self.assertRegex(door.say("HELLO 3 AUTH default wrong-key"), "^-UNAUTHORIZED ")
            self.assertRegex(door.say("HELLO 4"), "^-NOPROTO ")
            self.assertRegex(door.say("PING"), "^-UNAUTHORIZED ")
            door.socket.sendall(b"HELLO 3 AUTH default reader-key SETNAME shop\r\nPING\r\nQUIT\r\n")
            self.assertRegex(door.replies.read(), rb"(?s)^%.*proto\r\n:3\r\n.*\+PONG\r\n\+OK\r\n$")

    def test_only_probes_and_the_console_need_no_key(self):
        for path in ("/healthz", "/readyz", "/"):
            self.assertEqual(self.node.send("GET", path)[0], 200)
        for method, path in (("GET", "/nowhere"), ("HEAD", "/v1/stock"), ("DELETE", "/v1/stock")):
            self.assertEqual(self.node.send(method, path)[0], 401)

    def test_what_only_looks_like_a_key_is_refused(self):
        hashed = hashlib.sha256(b"admin-key").hexdigest()
        for header in ("Bearer", "admin-key", "Basic admin-key", "Bearer ADMIN-KEY", f"Bearer {hashed}"):
            with self.subTest(header):
                reply = self.node.send("GET", "/v1/stock", headers={"Authorization": header})
                self.assert_refused(reply, 401, "unauthorized")

    def test_each_pipelined_command_is_recorded_under_the_key_before_it(self):
        with self.node.door() as door:
            door.socket.sendall(b"AUTH anyone seller-key\r\nHF.RESERVE one LINES MUG 1\r\n"
                                b"AUTH admin-key\r\nHF.RESERVE two LINES MUG 1\r\n"
                                b"AUTH reader-key\r\nHF.RESERVE three LINES MUG 1\r\n")
            self.assertEqual([door.read().split()[0] for _ in range(6)],
                             ["+OK", "+ordered", "+OK", "+ordered", "+OK", "-FORBIDDEN"])
        self.assertEqual({event["subject"]: event["keyname"] for event in self.node.events()[1:]},
                         {"one": "the-seller", "two": "the-admin"})

    def test_the_ledger_has_the_key_of_each_change_but_an_expiry(self):
        self.node.key = "seller-key"
        self.node.let_expire("SO-1", 1)
        expected = ["the-admin", "the-seller", None]
        movements = self.node.call("GET", "/v1/movements")["items"]
        self.assertEqual([each.get("key") for each in movements], expected)
        self.assertEqual([event.get("keyname") for event in self.node.events()], expected)
        with contextlib.closing(sqlite3.connect(self.node.data / "ledger.db", timeout=60)) as ledger:
            rows = ledger.execute("SELECT key_name FROM movements").fetchall()
        self.assertCountEqual([name for name, in rows], expected)

    def test_the_programs_commands_take_a_key_from_the_environment(self):
        for command in (["stock", "MUG"], ["explain", "MUG"], ["export"]):
            with self.subTest(command):
                shown = holdfast(*command, "--url", self.node.url, KEY="reader-key")
                self.assertEqual(shown.returncode, 0, shown.stderr)
                self.assertIn("100", shown.stdout)
                refused = holdfast(*command, "--url", self.node.url)
                self.assertEqual(refused.returncode, 1)
                self.assertIn("HOLDFAST_KEY", refused.stderr)
        sheet = self.folder / "stock.csv"
        sheet.write_text("sku,quantity\nMUG,7\n")
        for key, status, on_hand in (("reader-key", 1, 100), ("warehouse-key", 0, 7)):
            self.assertEqual(holdfast("import", sheet, "--url", self.node.url, KEY=key).returncode, status)
            self.assertEqual(self.node.call("GET", "/v1/stock?sku=MUG")["on_hand"], on_hand)


class ChannelTest(IntegrationCase):
    def check_confinement(self, node, prefix):
        def refused(method, path, body=None):
            self.assert_refused(node.send(method, path, body, "mall-key"), 403, "forbidden")

        own, web, bare = (f"{prefix}-{name}" for name in ("own", "web", "bare"))
        node.reserve(web, "MUG", 1, channel="web", state="cart")
        node.reserve(bare, "MUG", 1, state="paid")
        after = node.cursor()
        refused("POST", "/v1/reservations", {"id": own, "lines": lines(1), "channel": "web"})
        refused("PUT", f"/v1/reservations/{own}", {"revision": 1, "lines": lines(1), "channel": "web"})
        part = {"id": "part", "lines": lines(1)}
        steps = {"order": {}, "pay": {}, "ship": {}, "cancel": {"refund": True}, "edit": part, "return": part,
                 "extend": {"ttl_ms": 86_400_000}, "unship": part}
        with node.door() as door:
            door.say("AUTH mall-key")
            for other in (web, bare):
                refused("GET", f"/v1/reservations/{other}")
                refused("POST", "/v1/reservations", {"id": other, "lines": lines(1)})
                refused("PUT", f"/v1/reservations/{other}", {"revision": 1, "lines": []})
                self.assertEqual(node.send("GET", f"/v1/reservations/{other}/events", key="mall-key")[1]
                                 .get("items", []), [])
                for step, body in steps.items():
                    refused("POST", f"/v1/reservations/{other}/{step}", body)
                for command in ("ORDER", "PAY", "SHIP", "CANCEL"):
                    self.assertRegex(door.say(f"HF.{command} {other}"), "^-FORBIDDEN ")
            self.assertEqual(node.events(after), [])
            self.assertEqual(door.say(f"HF.RESERVE {own} LINES MUG 1"), "+ordered")
        _, paid = node.send("POST", f"/v1/reservations/{own}/pay", key="mall-key")
        self.assertEqual(paid["channel"], "mall")
        self.assertEqual([event["keyname"] for event in node.events(after)], ["franchise"] * 2)
        return own

    def test_a_tied_key_reaches_only_its_channel_through_any_node(self):
        nodes = self.start_pair(KEYS + TIED, key="admin-key")
        nodes[0].receive(100)
        # Both nodes get ids that the other owns.
        own = [self.check_confinement(node, f"{node.name}{number}") for node in nodes for number in range(6)]
        for node in nodes:
            node.key = "mall-key"
            for path in ("reservations?sku=MUG", "reservations?state=paid", "stock/holders?sku=MUG"):
                self.assertCountEqual([each["id"] for each in node.call("GET", f"/v1/{path}")["items"]], own)
            self.assertEqual({event["subject"] for event in node.events(limit=2)}, {"MUG", *own})
            self.assertEqual(node.call("GET", "/v1/stock?sku=MUG")["on_hand"], 100)
            for path in ("movements", "stock/history?sku=MUG", "stock/shortfalls", "reconciliation"):
                self.assert_refused(node.request("GET", f"/v1/{path}"), 403, "forbidden")

    def test_a_tied_key_takes_no_other_channels_quota(self):
        node = self.start(KEYS + TIED, key="admin-key")
        node.receive(10)
        node.change_stock("policies", "MUG", quotas={"mall": {"units": 2}, "web": {"units": 8}})
        node.key = "mall-key"
        self.assertEqual(node.reserve("SO-1", "MUG", 3, expect=(409,))["code"], "sold_out")
        self.assertEqual(node.reserve("SO-1", "MUG", 2)["channel"], "mall")

    def test_a_tied_keys_carts_and_waiters_are_on_its_channel(self):
        node = self.start(KEYS + TIED, key="admin-key")
        node.receive(1)
        node.receive(5, warehouse="outlet")
        node.call("PUT", "/v1/warehouses/outlet", {"channels": ["web"]})
        node.key = "mall-key"
        cart = node.call("PUT", "/v1/reservations/basket", {"revision": 1, "lines": lines(1)})
        self.assertEqual((cart["channel"], cart["lines"][0]["warehouse"]), ("mall", "main"))
        self.assertEqual(node.reserve("next", "MUG", 1, wait_ms=10**7, expect=(409,))["code"], "waiting")
        self.assertEqual(node.call("GET", "/v1/reservations/next")["channel"], "mall")
        self.assertEqual(kinds(node.call("GET", "/v1/reservations/next/events")["items"]),
                         ["reservation.waiting"])
        self.assertEqual(node.call("GET", "/v1/reservations?channel=web")["items"], [])
        self.assertEqual(node.call("GET", "/v1/availability?sku=MUG&channel=web")["items"][0]["sellable"], 5)


class ChangeTest(IntegrationCase):
    def test_a_key_that_the_program_makes_is_admitted_by_its_settings(self):
        command = "key shop --role seller --channel web --json".split()
        made, other = (json.loads(holdfast(*command).stdout) for _ in range(2))
        self.assertNotEqual(made["key"], other["key"])
        self.assertEqual(made["sha256"], hashlib.sha256(made["key"].encode()).hexdigest())
        self.assertNotIn(made["key"], made["toml"])
        node = self.start(made["toml"], key=made["key"])
        self.assertEqual(node.call("GET", "/v1/key"), {"name": "shop", "role": "seller", "channel": "web"})
        self.assertEqual(holdfast("key", "--role", "reader", "--channel", "web").returncode, 2)

    def test_sighup_changes_keys_also_on_open_connections(self):
        node = self.start()
        with node.door() as door:
            self.assertEqual(door.say("HF.ADJUST first MUG 1"), ":1")
            self.assertIn("reloaded", node.reload(key_config("old", "admin", "old-key")))
            self.assertRegex(door.say("PING"), "^-UNAUTHORIZED ")
            self.assertEqual(door.say("AUTH old-key"), "+OK")
            node.reload(key_config("old", "reader", "old-key"))
            self.assertRegex(door.say("HF.ADJUST second MUG 1"), "^-FORBIDDEN ")
            node.reload(key_config("new", "admin", "new-key"))
            self.assertRegex(door.say("HF.SELLABLE MUG"), "^-UNAUTHORIZED ")
        self.assertEqual(statuses(node, "old-key", "new-key"), [401, 200])

    def test_a_broken_file_at_sighup_leaves_the_old_keys(self):
        node = self.start(KEYS)
        new = key_config("new", "admin", "new-key")
        for broken in ("", new + "[[keys", new + 'size = 1', new + new, key_config("x", "king", "x"), None):
            with self.subTest(broken):
                node.config.unlink()
                self.assertIn("cannot reload", node.reload(broken))
                self.assertEqual(statuses(node, "admin-key", "new-key", None), [200, 401, 401])

    def test_secrets_reach_neither_the_log_nor_the_ledger_nor_an_answer(self):
        place = f"127.0.0.1:{self.reserve_port()}"
        config = (KEYS + toml_entry("callbacks", name="payments", secret=SECRET)
                  + toml_entry("webhooks", url=f"http://u:hush-1@{place}/hush-2?t=hush-3", secret=SECRET))
        node = self.start(config, "--log-level", "debug", "--redis", f"redis://:hush-4@{place}",
                          key="admin-key")
        node.receive(1)
        self.eventually(lambda: sum(bool(each["failure"]) for each in node.subscribers()), 3)
        shown = [node.send("GET", "/v1/stock", key="hush-5"), node.subscribers(),
                 node.call("GET", "/metrics"), node.call("POST", "/v1/reconciliation")]
        with node.door() as door:
            shown += map(door.say, ("AUTH hush-6", "AUTH a b hush-7", "HELLO 3 AUTH default hush-8",
                                    "AUTH admin-key"))
        for broken in (toml_entry("keys", name="x", role="admin", sha256="hush-9"),
                       toml_entry("callbacks", name="x", secret="hush-10!"),
                       "[[callbacks]]\nsecret = hush-11", '[[callbacks]]\nsecret = "hush-12',
                       toml_entry("webhooks", url="ftp://hush-13", secret=SECRET)):
            self.assertIn("cannot reload", node.reload(config + broken))
        node.stop()
        shown.append(holdfast("serve", DATA=node.data, HTTP="127.0.0.1:0", RESP="127.0.0.1:0",
                              REDIS=f"rediss://:hush-14@{place}").stderr)
        self.assertIn("HOLDFAST_REDIS", shown[-1])

        everything = (node.log() + str(shown)).encode() + (node.data / "ledger.db").read_bytes()
        for secret in ("hush-", "admin-key", SECRET.removeprefix("whsec_")):
            self.assertEqual(re.findall(re.escape(secret.encode()) + b".{0,80}", everything), [])
