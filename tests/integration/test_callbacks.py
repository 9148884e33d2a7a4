"""Signed notices coming in, on a node that otherwise needs keys."""

import json
import time

from integration_case import IntegrationCase, kinds, lines, toml_entry
from served_node import key_config
from signatures import OTHER_SECRET, SECRET, sign

ADMIN = key_config("office", "admin", "admin-key")
PAID = {"type": "paid", "data": {"id": "SO-1"}}


class CallbackTest(IntegrationCase):
    def setUp(self):
        super().setUp()
        self.node = self.start(ADMIN + toml_entry("callbacks", name="payments", secret=SECRET, types=["paid"])
                               + toml_entry("callbacks", name="wms", secret=OTHER_SECRET), key="admin-key")
        self.node.receive(5)
        self.node.reserve("SO-1", "MUG", 3)
        self.after = self.node.cursor()

    def notify(self, notice, name="payments", secret=SECRET, message="msg_1", age_s=0, headers=None,
               signatures="{}", sent=None):
        body, timestamp = json.dumps(notice).encode(), int(time.time()) - age_s
        signed = {"webhook-id": message, "webhook-timestamp": str(timestamp),
                  "webhook-signature": signatures.format(sign(secret, message, timestamp, body))}
        return self.node.send("POST", f"/v1/callbacks/{name}", sent or body, headers=signed | (headers or {}))

    def test_a_payment_is_taken_once_and_recorded_under_the_callback(self):
        notice = PAID | {"type": "order.paid", "timestamp": "2026-06-18T09:30:00Z"}
        for message in ("msg_1", "msg_1", "msg_2"):
            status, reservation = self.notify(notice, message=message, age_s=60)
            self.assertEqual((status, reservation["state"]), (200, "paid"))
        self.assertEqual([(event["cause"], event["keyname"]) for event in self.node.events(self.after)],
                         [("pay", "callback:payments")])

    def test_a_repeated_shipment_moves_nothing(self):
        self.node.step("SO-1", "pay")
        part = {"type": "shipped", "data": {"id": "SO-1", "lines": lines(1)}}
        whole = {"type": "shipped", "data": {"id": "SO-1", "at": "2020-06-18T09:30:00Z"}}
        for notice, message, shipped in ((part, "m1", 1), (part, "m1", 1), (part, "m2", 2), (whole, "m3", 3),
                                         (whole, "m3", 3), (part, "m1", 3)):
            status, reservation = self.notify(notice, "wms", OTHER_SECRET, message)
            self.assertEqual((status, reservation["lines"][0]["shipped"]), (200, shipped))
        self.assertEqual(self.node.call("GET", "/v1/stock?sku=MUG")["on_hand"], 2)

    def test_what_is_not_rightly_signed_is_refused(self):
        faults = {"another's secret": {"secret": OTHER_SECRET},
                  "an unknown name": {"name": "nobody"},
                  "old": {"age_s": 400},
                  "from the future": {"age_s": -600},
                  "another body": {"sent": json.dumps(PAID) + " "},
                  "another id": {"headers": {"webhook-id": "msg_2"}},
                  "another time": {"age_s": 3600, "headers": {"webhook-timestamp": int(time.time())}},
                  "a huge timestamp": {"age_s": -10 ** 30},
                  "an empty signature": {"signatures": "v1,"},
                  "a longer signature": {"signatures": "{}A"},
                  "only a key": {"headers": {"webhook-signature": None, "Authorization": "Bearer admin-key"}},
                  "no id": {"headers": {"webhook-id": None}},
                  "no timestamp": {"headers": {"webhook-timestamp": None}}}
        for fault, options in faults.items():
            with self.subTest(fault):
                self.assert_refused(self.notify(PAID, **options), 401, "unauthorized")
        self.assertEqual(self.node.events(self.after), [])

    def test_one_right_signature_among_several_is_enough(self):
        self.assertEqual(self.notify(PAID, signatures="v1a,AAAA v1,AAAA {} v2,AAAA")[0], 200)

    def test_the_example_of_the_specification_fails_only_for_its_age(self):
        self.node.reload(ADMIN + toml_entry("callbacks", name="example",
                                            secret="whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw"))
        headers = {"webhook-id": "msg_p5jXN8AQM9LWM0D4loKWxJek", "webhook-timestamp": "1614265330",
                   "webhook-signature": "v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE="}
        for body, cause in ((b'{"test": 2432232314}', "300 s from now"), (b"{}", "signature is wrong")):
            _, problem = self.node.send("POST", "/v1/callbacks/example", body, headers=headers)
            self.assertIn(cause, problem["detail"])
        self.assert_refused(self.notify(PAID), 401, "unauthorized")

    def test_unknown_fields_are_ignored(self):
        paid = {"type": "paid", "attempt": 2, "data": {"id": "SO-1", "amount": 9.99}}
        self.assertEqual(self.notify(paid)[1]["state"], "paid")
        shipped = {"type": "shipped", "data": {"id": "SO-1", "carrier": {"name": "post"},
                                               "lines": [{"sku": "MUG", "quantity": 2, "kg": 0.5}]}}
        self.assertEqual(self.notify(shipped, "wms", OTHER_SECRET)[1]["lines"][0]["shipped"], 2)

    def test_an_unwanted_type_is_acknowledged_and_changes_nothing(self):
        for notice in (PAID | {"type": "shipped"}, PAID | {"type": "order.cancelled"}, {"type": "ping"}):
            status, answer = self.notify(notice)
            self.assertEqual((status, answer["outcome"]), (202, "ignored"))
        self.assert_refused(self.notify({"type": "ping"}, secret=OTHER_SECRET), 401, "unauthorized")
        self.assertEqual(self.node.events(self.after), [])

    def test_a_signed_notice_can_still_be_wrong(self):
        self.assert_refused(self.notify(PAID | {"type": "shipped"}, "wms", OTHER_SECRET), 409, "wrong_state")
        self.assert_refused(self.notify(PAID | {"data": {"id": "SO-2"}}), 404, "unknown_reservation")
        for notice in (PAID | {"data": {}}, {"type": "paid"}, [], None):
            self.assert_refused(self.notify(notice), 400, "invalid")
        self.assertEqual(self.node.events(self.after), [])

    def test_a_payment_that_comes_too_late_must_be_refunded(self):
        self.node.let_expire("late", 2)
        self.node.reserve("rival", "MUG", 1)
        self.assert_refused(self.notify(PAID | {"data": {"id": "late"}}), 409, "refund_due")
        self.assertEqual(kinds(self.node.events())[-1], "reservation.refund_due")
