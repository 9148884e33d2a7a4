"""GET /v1/events: types, order, paging, long polls and crashes."""

import contextlib
import http.client
import itertools
import json
from concurrent.futures import ThreadPoolExecutor

from integration_case import IntegrationCase, holdfast, kinds, lines
from served_node import wait_for

# A deadline that a long poll would miss if it simply ran to its end.
HALF_A_POLL_S = 30


class TypeTest(IntegrationCase):
    def setUp(self):
        super().setUp()
        self.node = self.start()
        self.node.receive(10)
        self.after = self.node.cursor()

    def expect(self, *expected):
        """Checks the types of the events since the last check, and returns their data."""
        events = self.node.events(self.after)
        self.assertEqual(kinds(events), list(expected))
        self.after = events[-1]["id"] if events else self.after
        return [event["data"] for event in events]

    def test_each_step_shows_the_reservation_as_it_left_it(self):
        node = self.node
        answers = [node.reserve("SO-1", "MUG", 3, state="cart", channel="web", customer="u42"),
                   node.step("SO-1", "order"),
                   node.step("SO-1", "extend", ttl_ms=86_400_000),
                   node.step("SO-1", "edit", id="e", lines=lines(5)),
                   node.step("SO-1", "pay"),
                   node.step("SO-1", "cancel", id="c", lines=lines(1), refund=True),
                   node.step("SO-1", "ship", id="s", lines=lines(1)),
                   node.step("SO-1", "ship"),
                   node.step("SO-1", "return", id="r1", lines=lines(1)),
                   node.step("SO-1", "return", id="r2", lines=lines(1), restock=False)]
        names = "cart ordered extended edited paid partly_cancelled partly_shipped shipped returned returned"
        self.assertEqual(self.expect(*(f"reservation.{name}" for name in names.split())), answers)

    def test_a_prefix_keeps_the_events_of_some_subjects(self):
        for name in ("north:1", "south:1", "north:2"):
            self.node.reserve(name, "MUG", 1)
        page = self.node.call("GET", "/v1/events?subject_prefix=north:")
        self.assertEqual([each["subject"] for each in page["items"]], ["north:1", "north:2"])
        self.node.reserve("south:2", "MUG", 1)
        later = self.node.call("GET", f"/v1/events?subject_prefix=north:&after={page['next']}")
        self.assertEqual(later, {"items": [], "next": self.node.cursor()})

    def test_an_event_is_a_cloud_event(self):
        self.node.reserve("SO-1", "MUG", 1)
        paid = self.node.step("SO-1", "pay")
        event = self.node.events()[-1]
        self.assertRegex(event.pop("time"), r"^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$")
        self.assertEqual(self.node.events(event.pop("id")), [])
        self.assertEqual(event, {"specversion": "1.0", "source": "/holdfast", "subject": "SO-1",
                                 "type": "holdfast.reservation.paid", "datacontenttype": "application/json",
                                 "cause": "pay", "data": paid})

    def test_reservations_that_end_without_a_sale(self):
        self.node.let_expire("late", 6)
        self.expect("reservation.ordered", "reservation.expired")
        self.node.reserve("rival", "MUG", 6)
        self.node.step("late", "pay", expect=(409,))
        self.node.step("rival", "cancel")
        self.node.step("unseen", "cancel")
        data = self.expect("reservation.ordered", "reservation.refund_due", *["reservation.cancelled"] * 2)
        self.assertEqual([each["id"] for each in data], ["rival", "late", "rival", "unseen"])

    def test_repeats_and_refusals_make_none(self):
        for _ in range(2):
            self.node.reserve("SO-1", "MUG", 2, state="paid")
            self.node.step("SO-1", "pay")
            self.node.step("SO-1", "ship", id="s", lines=lines(1))
            self.node.receive(1, id="once")
            self.node.reserve("greedy", "MUG", 99, expect=(409,))
            self.node.step("SO-1", "cancel", expect=(409,))
        self.expect("reservation.paid", "reservation.partly_shipped", "stock.adjusted")

    def test_stock_calls_show_their_fields(self):
        calls = [("adjustments", "adjusted", {"delta": -1, "reason": "broken", "warehouse": "main"}),
                 ("counts", "counted", {"on_hand": 7}),
                 ("transfers", "transferred", {"from": "main", "to": "east", "quantity": 2}),
                 ("policies", "policy_set", {"safety": 1}),
                 ("counts", "counted", {"on_hand": 5})]
        shown = []
        for route, kind, fields in calls:
            self.node.change_stock(route, "MUG", **fields)
            shown += self.expect(f"stock.{kind}")
            self.assertEqual(shown[-1], shown[-1] | fields | {"sku": "MUG"})
        self.assertEqual((shown[1]["delta"], shown[4]["delta"]), (-2, 0))

        self.node.change_stock("policies", "MUG", quotas={"web": {"units": 2}})
        self.node.change_stock("quota-moves", "MUG", to="web", quantity=1)
        policy, move = self.expect("stock.policy_set", "stock.quota_moved")
        self.assertEqual((list(policy["quotas"]), move["from"], move["to"]), (["web"], None, "web"))

    def test_sold_out_and_back_in_stock_count_all_warehouses(self):
        self.node.receive(2, warehouse="east")
        self.node.reserve("SO-1", "MUG", 10)
        self.expect("stock.adjusted", "reservation.ordered")
        self.node.reserve("SO-2", "MUG", 2)
        self.assertEqual(self.expect("reservation.ordered", "stock.sold_out")[1],
                         {"sku": "MUG", "warehouse": None, "available": 0, "shortfall": 0})
        self.node.step("SO-1", "pay")
        self.node.step("SO-2", "cancel")
        self.assertEqual(self.expect("reservation.paid", "reservation.cancelled", "stock.back_in_stock")[2],
                         {"sku": "MUG", "warehouse": None, "available": 2, "shortfall": 0})
        self.node.receive(1, "NEW")
        self.expect("stock.adjusted")

    def test_a_shortfall_is_told_as_it_changes_and_when_it_ends(self):
        self.node.reserve("SO-1", "MUG", 10)
        self.expect("reservation.ordered", "stock.sold_out")
        self.node.change_stock("counts", "MUG", on_hand=7)
        self.assertEqual(self.expect("stock.counted", "stock.shortfall")[1],
                         {"sku": "MUG", "warehouse": "main", "available": 0, "shortfall": 3})
        self.node.receive(1)
        self.assertEqual(self.expect("stock.adjusted", "stock.shortfall")[1]["shortfall"], 2)
        self.node.receive(2)
        self.assertEqual(self.expect("stock.adjusted", "stock.shortfall_cleared")[1]["shortfall"], 0)

    def test_a_sku_in_several_buckets_sells_out_once(self):
        self.node.change_stock("policies", "MUG", buckets=4)
        with ThreadPoolExecutor(8) as buyers:
            list(buyers.map(lambda number: self.node.reserve(number, "MUG", 1, (200, 201, 409)), range(30)))
        self.expect("stock.policy_set", *["reservation.ordered"] * 10, "stock.sold_out")


class ReadingTest(IntegrationCase):
    def begin_poll(self, node, after):
        connection = self.enterContext(node.http())
        connection.sock.settimeout(HALF_A_POLL_S)
        # The first answer shows that the node has taken the connection.
        connection.request("GET", "/healthz")
        connection.getresponse().read()
        connection.request("GET", f"/v1/events?after={after}&wait_ms=60000")
        node.call("GET", "/v1/stock")
        return connection

    def test_pages_of_any_size_give_the_same_events(self):
        node = self.start()
        empty = node.call("GET", "/v1/events")
        self.assertEqual(empty["items"], [])
        for sku in ("MUG", "CUP"):
            node.receive(1000, sku)
        for number in range(105):
            node.call("POST", "/v1/reservations", {"id": number, "lines": lines(1) + lines(1, "CUP")})

        events = node.events(empty["next"])
        self.assertEqual([event["subject"] for event in events], ["MUG", "CUP", *map(str, range(105))])
        self.assertEqual(node.call("GET", "/v1/events")["items"], events[:100])
        for limit in (1, 7, 107, 5000):
            self.assertEqual(node.events(limit=limit), events)
        self.assertEqual(node.events(events[49]["id"]), events[50:])

    def test_wrong_parameters_are_refused(self):
        node = self.start()
        for query in ("after=soon", "after=1-x", "after=-1", "limit=0", "wait_ms=-1", "wait_ms=x", "sku=MUG"):
            with self.subTest(query):
                self.assert_refused(node.request("GET", f"/v1/events?{query}"), 400, "invalid")

    def test_a_long_poll_that_runs_out_gives_an_empty_page(self):
        node = self.start()
        node.receive(1)
        self.assertEqual(node.call("GET", "/v1/events?after=now&wait_ms=50"),
                         {"items": [], "next": node.cursor()})

    def test_long_polls_wake_for_a_write_on_either_node(self):
        nodes = self.start_pair()
        for number in range(6):
            after = nodes[0].cursor()
            polls = [self.begin_poll(node, after) for node in nodes]
            nodes[number % 2].receive(1, f"SKU-{number}")
            for node, poll in zip(nodes, polls):
                response = poll.getresponse()
                page = json.load(response)
                events = node.events(after) if response.status == 503 else page["items"]
                self.assertEqual([event["subject"] for event in events], [f"SKU-{number}"])
        self.assertEqual(nodes[0].events(), nodes[1].events())

    def test_a_long_poll_does_not_hold_up_the_end(self):
        node = self.start()
        poll = self.begin_poll(node, "now")
        node.stop(HALF_A_POLL_S)
        response = poll.getresponse()
        if response.status != 503:
            self.assertEqual((response.status, json.load(response)["items"]), (200, []))

    def test_a_crash_loses_nothing_that_was_answered_or_announced(self):
        node = self.start()
        node.receive(1_000_000)
        answered = []

        def buy(buyer):
            with contextlib.suppress(OSError, http.client.HTTPException):
                for number in itertools.count():
                    answered.append(node.reserve(f"{buyer}-{number}", "MUG", 1)["id"])

        with ThreadPoolExecutor(4) as buyers:
            sales = buyers.map(buy, range(4))
            try:
                wait_for(lambda: len(answered) > 100, node.log)
                announced = node.call("GET", "/v1/events?limit=1000")
            finally:
                node.kill()
            list(sales)
        node.start()

        events = node.events()
        self.assertEqual(announced["items"] + node.events(announced["next"]), events)
        ordered = [event["subject"] for event in events[1:]]
        self.assertLessEqual(set(answered), set(ordered))
        self.assertEqual(len(ordered), node.call("GET", "/v1/stock?sku=MUG")["ordered"])

    def test_a_cursor_from_the_time_that_a_restore_lost_is_refused(self):
        node = self.start()
        node.receive(5)
        kept = node.cursor()
        (self.folder / "restored").mkdir()
        backup = holdfast("backup", self.folder / "restored/ledger.db", "--data", node.data)
        self.assertEqual(backup.returncode, 0, backup.stderr)
        node.reserve("lost", "MUG", 1)
        lost = node.cursor()
        node.stop()

        node = self.start(data="restored")
        for number in range(3):
            self.assert_refused(node.request("GET", f"/v1/events?after={lost}"), 410, "cursor_lost")
            node.reserve(number, "MUG", 1)
        self.assertEqual([event["subject"] for event in node.events(kept)], ["0", "1", "2"])
