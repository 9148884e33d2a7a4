"""Stripe's events, signed by Stripe's own library."""

import json
import subprocess
import time

from integration_case import ROOT, IntegrationCase, kinds, toml_entry
from signatures import SECRET

STRIPE_SECRET = "whsec_" + "0f" * 32


def event(kind, reservation="SO-1", **fields):
    payment = {"id": "pi_1", "amount": 1999, "description": "Zoë's 杯", "tax_rate": 8.25,
               "metadata": {"holdfast_reservation": reservation} if reservation else {}, **fields}
    return json.dumps({"id": "evt_1", "object": "event", "livemode": False, "type": kind,
                       "data": {"object": payment}}, indent=2, ensure_ascii=False)


def signature_of(body, secret=STRIPE_SECRET, age_s=0):
    return subprocess.check_output(["node", ROOT / "tests/clients/stripe-signature.js", secret,
                                    str(int(time.time()) - age_s), body], text=True).strip()


class StripeTest(IntegrationCase):
    def setUp(self):
        super().setUp()
        self.node = self.start(toml_entry("callbacks", name="stripe", scheme="stripe", secret=STRIPE_SECRET)
                               + toml_entry("callbacks", name="wms", secret=SECRET))
        self.node.receive(5)
        self.node.reserve("SO-1", "MUG", 1)

    def deliver(self, body, signature=None, name="stripe"):
        return self.node.send("POST", f"/v1/callbacks/{name}", body.encode(), headers={
            "Stripe-Signature": signature or signature_of(body),
            "Content-Type": "application/json; charset=utf-8"})

    def test_each_kind_of_payment_pays(self):
        payments = [("payment_intent.succeeded", {}),
                    ("checkout.session.completed", {"payment_status": "paid"}),
                    ("checkout.session.completed",
                     {"payment_status": "no_payment_required", "mode": "payment"}),
                    ("checkout.session.async_payment_succeeded", {"payment_status": "paid"})]
        for number, (kind, fields) in enumerate(payments):
            self.node.reserve(f"P-{number}", "MUG", 1)
            status, reservation = self.deliver(event(kind, f"P-{number}", **fields))
            self.assertEqual((status, reservation["state"]), (200, "paid"))
        self.assertEqual(self.node.events()[-1]["keyname"], "callback:stripe")

    def test_what_is_no_payment_of_ours_is_acknowledged(self):
        for body in (event("payment_intent.payment_failed"), event("invoice.paid"),
                     event("payment_intent.succeeded", reservation=None),
                     event("checkout.session.completed", payment_status="unpaid"),
                     event("checkout.session.completed", payment_status="no_payment_required", mode="setup")):
            status, answer = self.deliver(body)
            self.assertEqual((status, answer["outcome"]), (202, "ignored"))
        self.assertEqual(self.node.state_of("SO-1"), "ordered")

    def test_only_a_right_and_recent_signature_counts(self):
        body = event("payment_intent.succeeded")
        right = signature_of(body)
        for wrong in (signature_of(body, "whsec_other"), signature_of(body, age_s=400), right + "0",
                      right.replace("v1=", "v0="), right.replace("t=", "t=1"), right.partition(",")[2]):
            self.assert_refused(self.deliver(body, wrong), 401, "unauthorized")
        self.assert_refused(self.deliver(body + " ", right), 401, "unauthorized")
        self.assert_refused(self.deliver(body, signature_of(body, SECRET), "wms"), 401, "unauthorized")
        self.assertEqual(self.node.state_of("SO-1"), "ordered")
        self.assertEqual(self.deliver(body, right.replace("v1=", "v1=00,v1=") + ",v0=00")[0], 200)

    def test_a_late_payment_is_acknowledged_only_where_an_event_tells_of_it(self):
        self.node.let_expire("late", 4)
        self.node.reserve("rival", "MUG", 1)
        status, answer = self.deliver(event("payment_intent.succeeded", "late"))
        self.assertEqual((status, answer["outcome"]), (202, "refund_due"))
        self.assertEqual(kinds(self.node.events())[-1], "reservation.refund_due")

        self.node.step("SO-1", "cancel")
        self.assert_refused(self.deliver(event("payment_intent.succeeded")), 409, "cancelled")
        unknown = event("payment_intent.succeeded", "SO-2")
        self.assert_refused(self.deliver(unknown), 404, "unknown_reservation")
