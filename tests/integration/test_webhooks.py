"""Webhooks: signatures, order, and receivers and nodes that fail."""

import json
import ssl
import subprocess
import time

from integration_case import IntegrationCase, kinds, lines, toml_entry
from receiver import Receiver
from served_node import wait_for
from signatures import OTHER_SECRET, SECRET, sign


def webhook(name, url, secret=SECRET, **fields):
    return toml_entry("webhooks", name=name, url=url, secret=secret, **fields)


def tls_with(certificate, key):
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    return tls


def by_subject(events):
    """The sort is stable, so each subject's events stay in their order."""
    return sorted(events, key=lambda event: event["subject"])


def sell(node, numbers):
    for number in numbers:
        node.reserve(f"SO-{number}", "MUG", 1, state="cart", customer='Zoë "张"')
        for step in ("order", "pay", "ship"):
            node.step(f"SO-{number}", step)


class WebhookTest(IntegrationCase):
    def listen(self, **options):
        return self.enterContext(Receiver(**options))

    def assert_delivered(self, receiver, events, secret=SECRET):
        self.eventually(lambda: by_subject(receiver.accepted()), by_subject(events))
        for _, headers, body, _ in list(receiver.posts):
            message, timestamp = headers["webhook-id"], headers["webhook-timestamp"]
            self.assertEqual(headers["webhook-signature"], sign(secret, message, timestamp, body))
            self.assertEqual((message, headers["Content-Type"]), (json.loads(body)["id"], "application/json"))
            self.assertAlmostEqual(int(timestamp), time.time(), delta=3600)

    def test_the_tests_sign_as_the_example_of_the_specification_does(self):
        self.assertEqual(sign("whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw", "msg_p5jXN8AQM9LWM0D4loKWxJek",
                              1614265330, b'{"test": 2432232314}'),
                         "v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE=")

    def test_a_shop_hears_of_definitions_waiters_and_arrivals(self):
        receiver = self.listen()
        wanted = ["warehouse.set", "kit.set", "sale.set", "sale.deleted", "stock.low", "stock.delivery_set",
                  "reservation.waiting", "reservation.arrived", "stock.low_cleared", "reservation.unshipped"]
        node = self.start(webhook("shop", receiver.url, types=[f"holdfast.{kind}" for kind in wanted]))
        node.await_delivery("webhook:shop")
        node.define("warehouses/main")
        node.receive(1)
        node.define("kits/PAIR", components=lines(2))
        node.define("sales/drop", sku="MUG")
        node.call("DELETE", "/v1/sales/drop")
        node.change_stock("policies", "MUG", low_at=1)
        node.expect_delivery("PO-1", 9)
        node.reserve("early", "PAIR", 1, preorder=True, state="paid")
        node.join_wait_list("next")
        node.receive(9, delivery="PO-1")
        self.eventually(lambda: node.read("early")["lines"][0]["preordered"], 0)
        node.step("early", "ship")
        node.step("early", "unship", id="void")

        events = [event for event in node.events() if kinds([event])[0] in wanted]
        self.assertCountEqual(kinds(events), wanted)
        self.assert_delivered(receiver, events)

    def test_each_receiver_gets_its_types_under_its_own_secret(self):
        warehouse, buyer = self.listen(answer=lambda event: 204), self.listen()
        node = self.start(webhook("warehouse", warehouse.url, types=["holdfast.reservation.paid"])
                          + webhook("buyer", buyer.url, OTHER_SECRET, types=["holdfast.stock.*"]))
        node.receive(3)
        sell(node, range(3))
        events = node.events()
        node.await_delivery("webhook:warehouse")
        self.assert_delivered(warehouse, [event for event in events if event["type"].endswith(".paid")])
        self.assert_delivered(buyer, [event for event in events if event["subject"] == "MUG"], OTHER_SECRET)
        self.assertEqual(kinds(buyer.accepted()), ["stock.adjusted", "stock.sold_out"])

    def test_a_receiver_that_is_down_then_slow_then_back_across_a_crash(self):
        port = self.reserve_port()
        url = f"http://127.0.0.1:{port}/hook"
        node = self.start(webhook("wms", url, timeout_ms=200))
        node.receive(100)
        sell(node, range(10))
        node.await_failure("webhook:wms", "connect")

        receiver = self.listen(port=port, answer=lambda event: None)
        sell(node, range(10, 20))
        node.await_failure("webhook:wms", "Timeout")
        node.kill()

        # The second crash comes when some are delivered, and others of the same reservations are not.
        receiver.answer = lambda event: None if event["type"].endswith(".paid") else 200
        node.config.write_text(webhook("wms", url))
        node.start()
        wait_for(lambda: len(receiver.accepted()) > 16, node.log)
        node.kill()
        self.assertNotIn("reservation.shipped", kinds(receiver.accepted()))

        receiver.answer = lambda event: 200
        node.start()
        sell(node, range(20, 25))
        self.assert_delivered(receiver, node.events())
        node.await_delivery("webhook:wms")

    def test_receivers_that_are_dead_or_hang_delay_nobody_and_their_lag_shows(self):
        hanging, healthy = self.listen(answer=lambda event: None), self.listen()
        node = self.start(webhook("dead", f"http://127.0.0.1:{self.reserve_port()}")
                          + webhook("hanging", hanging.url, timeout_ms=600_000, parallel=3)
                          + webhook("healthy", healthy.url))
        node.receive(100)
        # More than a webhook keeps in memory.
        sell(node, range(80))
        self.assert_delivered(healthy, node.events())
        node.await_delivery("webhook:healthy")
        node.await_failure("webhook:dead")
        self.eventually(lambda: len(hanging.posts), 3)
        for name in ("webhook:dead", "webhook:hanging"):
            node.await_subscriber(name, lambda found: found["behind"] >= 321 and found["lag_ms"] > 0)
        metrics = node.call("GET", "/metrics").decode()
        self.assertRegex(metrics, r'holdfast_subscriber_failing\{.*"webhook:dead".*\} 1')
        self.assertRegex(metrics, r'holdfast_subscriber_failing\{.*"webhook:healthy".*\} 0')

    def test_a_rejected_event_holds_up_only_its_own_reservation(self):
        receiver = self.listen(answer=lambda event: 500 if event["subject"] == "SO-0" else 200)
        node = self.start(webhook("wms", receiver.url))
        node.receive(100)
        sell(node, range(5))
        self.assert_delivered(receiver, [event for event in node.events() if event["subject"] != "SO-0"])
        node.await_failure("webhook:wms", "it answered 500")
        rejected = [json.loads(post.body) for post in list(receiver.posts) if post.status == 500]
        self.assertEqual(set(kinds(rejected)), {"reservation.cart"})
        receiver.answer = lambda event: 200
        self.assert_delivered(receiver, node.events())

    def test_redirects_are_not_followed(self):
        statuses = [301, 302, 307, 308]
        receiver = self.listen(answer=lambda event: statuses.pop() if statuses else 200,
                               headers=dict.fromkeys(statuses, {"Location": "/elsewhere"}))
        node = self.start(webhook("wms", f"{receiver.url}/hook"))
        node.receive(1)
        self.assert_delivered(receiver, node.events())
        self.assertEqual([(post.path, post.status) for post in receiver.posts],
                         [("/hook", status) for status in (308, 307, 302, 301, 200)])

    def test_retry_after_is_obeyed(self):
        receiver = self.listen(answer=lambda event: 429 if event["subject"] == "MUG" else 500,
                               headers={429: {"Retry-After": "600"}})
        node = self.start(webhook("wms", receiver.url))
        for sku in ("MUG", "CUP"):
            node.receive(1, sku)

        def tries(status):
            return [post.status for post in list(receiver.posts)].count(status)

        wait_for(lambda: tries(500) >= 4 and tries(429), node.log)
        self.assertEqual(tries(429), 1)

    def test_a_receiver_gets_nothing_until_its_ca_is_trusted(self):
        folder = self.make_certificates("private")
        receiver = self.listen(tls=tls_with(folder / "127.0.0.1.pem", folder / "127.0.0.1.key"))
        node = self.start(webhook("wms", receiver.url))
        node.receive(1)
        node.await_failure("webhook:wms", "certificate")
        self.assertEqual(receiver.posts, [])
        node.stop()
        node = self.start(webhook("wms", receiver.url, ca="private/ca.pem"))
        self.assert_delivered(receiver, node.events())

    def test_a_receiver_with_a_bad_certificate_gets_nothing_until_it_has_a_good_one(self):
        trusted = self.make_certificates("trusted")
        good = (trusted / "127.0.0.1.pem", trusted / "127.0.0.1.key")
        self.make_certificates("trusted", "wms.example")
        stranger = self.make_certificates("stranger")
        request = "req -new -key 127.0.0.1.key -subj /CN=wms -addext subjectAltName=IP:127.0.0.1 -out csr"
        signing = "x509 -req -in csr -copy_extensions copy -CA ca.pem -CAkey ca.key -days -1 -out old.pem"
        for words in (request, signing):
            subprocess.run(["openssl", *words.split()], cwd=trusted, check=True, capture_output=True)
        certificates = {"expired": tls_with(trusted / "old.pem", good[1]),
                        "other-host": tls_with(trusted / "wms.example.pem", trusted / "wms.example.key"),
                        "other-ca": tls_with(stranger / "127.0.0.1.pem", stranger / "127.0.0.1.key")}
        receivers = {name: self.listen(tls=tls) for name, tls in certificates.items()}
        node = self.start("".join(webhook(name, receiver.url, ca="trusted/ca.pem")
                                  for name, receiver in receivers.items()))
        node.receive(1)
        for name, receiver in receivers.items():
            node.await_failure(f"webhook:{name}", "certificate")
            self.assertEqual(receiver.posts, [])
            certificates[name].load_cert_chain(*good)
        for receiver in receivers.values():
            self.assert_delivered(receiver, node.events())

    def test_a_new_webhook_starts_now_and_one_that_is_put_back_goes_on(self):
        receiver = self.listen()
        config = webhook("wms", receiver.url)
        node = self.start()
        node.receive(100)
        after = node.cursor()
        for number, settings in enumerate((config, "", config)):
            node.stop()
            node = self.start(settings)
            sell(node, [number])
        self.assert_delivered(receiver, node.events(after))

    def test_another_node_takes_over(self):
        receiver = self.listen(answer=lambda event: None if event["type"].endswith(".paid") else 200)
        nodes = self.start_pair(webhook("wms", receiver.url))
        nodes[0].receive(100)
        sell(nodes[0], range(5))
        sell(nodes[1], range(5, 10))
        wait_for(lambda: len(receiver.accepted()) > 16, nodes[0].log)
        holder = wait_for(lambda: nodes[0].subscriber("webhook:wms").get("node"), nodes[0].log)
        victim, survivor = nodes if holder == "a" else reversed(nodes)
        victim.kill()

        receiver.answer = lambda event: 200
        sell(survivor, range(10, 15))
        self.assert_delivered(receiver, survivor.events())
        survivor.await_subscriber("webhook:wms", lambda found: found["node"] == survivor.name)
