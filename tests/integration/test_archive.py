"""`holdfast archive`: what leaves the ledger, what stays, and what can go wrong on the way."""

import fcntl
import gzip
import json
import os
import shutil
import subprocess
import threading

from books_case import BooksCase, moment
from integration_case import A_DAY_MS, environment, from_now, holdfast, lines, pick, toml_entry
from receiver import Receiver
from served_node import wait_for
from signatures import SECRET


class ArchiveCase(BooksCase):
    def filed(self):
        return [json.loads(line) for file in sorted(self.files.glob("*.gz"))
                for line in gzip.decompress(file.read_bytes()).splitlines()]

    def assert_archived(self, node, *reservations):
        for each in reservations:
            self.assertEqual(node.refusal(each, "MUG", 1), "archived")
            self.assert_refused(node.request("GET", f"/v1/reservations/{each}"), 410, "archived")


class InSqlite(ArchiveCase):
    def test_an_archived_id_is_never_applied_again(self):
        node = self.open_shop()
        receipt = {"id": "PO-1", "sku": "MUG", "delta": 10}
        node.call("POST", "/v1/stock/adjustments", receipt)
        node.define("sales/drop", sku="MUG", id="v1")
        self.sell("shipped")
        node.step("given-up", "cancel")
        node.let_expire("lapsed", 1)
        self.archive()

        def check(node):
            self.assert_archived(node, "shipped", "given-up", "lapsed")
            self.assertEqual(node.step("lapsed", "pay", (410,))["code"], "archived")
            self.assert_refused(node.request("POST", "/v1/stock/adjustments", receipt), 410, "archived")
            self.assertEqual(node.define("sales/drop", (410,), sku="MUG", id="v1")["code"], "archived")
            with node.door() as door:
                self.assertRegex(door.say("HF.RESERVE shipped LINES MUG 1"), "^-ARCHIVED")
            self.assertEqual(pick(node.stock(), "on_hand", "available"), (9, 9))

        check(node)
        node.kill()
        for file in node.data.glob("index*"):
            file.unlink()
        node.start()
        check(node)
        node.stop()
        check(self.open_shop(name="b", data="other" if self.database else "data"))
        self.assert_one_history()

    def test_open_orders_queues_and_caps_stay(self):
        node = self.open_shop()
        node.receive(4)
        node.define("sales/drop", sku="MUG", per_customer=2)
        self.sell("first", 2, customer="regular")
        node.reserve("open", "MUG", 2, state="paid", customer="other")
        node.step("open", "ship", id="parcel", lines=lines(1))
        for name in ("next", "last"):
            node.join_wait_list(name, customer=name)
        node.expect_delivery("PO-9", 5, "TEE")
        node.reserve("early", "TEE", 3, preorder=True, ttl_ms=A_DAY_MS)

        def state():
            return [node.stock(), node.stock("TEE"), node.read("open"), node.history_of("open"),
                    node.read("last"), node.read("early")]

        before = state()
        self.archive()
        node.restart()
        self.assertEqual(state(), before)
        self.assertEqual([each["id"] for each in node.call("GET", "/v1/reservations")["items"]],
                         ["open", "next", "last", "early"])
        self.assertEqual(node.step("open", "ship", id="parcel", lines=lines(1)), before[2])
        node.receive(1)
        self.eventually(lambda: (node.state_of("next"), node.state_of("last")), ("ordered", "waiting"))
        node.receive(9)
        self.assertEqual(node.refusal("again", "MUG", 1, customer="regular"), "limit_reached")

        node.step("open", "ship")
        self.archive()
        self.assert_archived(node, "open")
        self.assert_one_history()

    def test_the_closed_time_takes_no_more_paperwork(self):
        node = self.open_shop()
        node.receive(5)
        early = node.cursor()
        node.reserve("open", "MUG", 1, state="paid")
        kept = node.cursor()
        self.archive()
        then = from_now(hours=-1)
        for path, body in (("stock/adjustments", {"id": "x", "sku": "MUG", "delta": 1, "at": then}),
                           ("stock/counts", {"id": "x", "sku": "MUG", "on_hand": 1, "as_of": then}),
                           ("reservations/open/ship", {"at": then})):
            self.assertIn("up to which the history is archived",
                          node.call("POST", f"/v1/{path}", body, (400,))["detail"])
        self.assert_refused(node.request("GET", f"/v1/events?after={early}"), 410, "cursor_lost")
        node.step("open", "ship")
        self.assertEqual([each["cause"] for each in node.events(kept)], ["ship"])
        self.assertEqual(node.events(), node.events(kept))
        self.assertEqual(
            self.sql("SELECT cause, source, target, quantity FROM movements ORDER BY position, 2"),
            ["brought_forward|free|paid|1", "brought_forward|outside|free|5", "ship|paid|outside|1"])

    def test_it_can_be_killed_and_run_again_while_buyers_come(self):
        node = self.open_shop()
        node.receive(100_000)
        orders = 9_000
        node.pipeline([f"HF.CANCEL old-{number}" for number in range(orders * 2)])
        command = self.archive_command()
        done = threading.Event()
        answers = []

        def buy():
            while not done.wait(0.01):
                answers.extend(node.pipeline([f"HF.RESERVE new-{len(answers)} LINES MUG 1"]))

        buyer = threading.Thread(target=buy)
        buyer.start()
        self.addCleanup(done.set)
        for has_come_so_far in (lambda state: state["closed"], lambda _: list(self.files.glob("*.gz")),
                                lambda state: state["archived"]):
            with subprocess.Popen([os.environ["HOLDFAST_PROGRAM"], *command], env=environment(),
                                  stdout=subprocess.DEVNULL) as archiver:
                wait_for(lambda: has_come_so_far(node.call("GET", "/v1/archive")), node.log)
                archiver.kill()
        self.run_well(*command)
        done.set()
        buyer.join()
        self.assertEqual(set(answers), {"+ordered"})
        self.assertEqual([each["position"] for each in self.filed()],
                         list(range(1, node.call("GET", "/v1/archive")["archived"] + 1)))
        self.assert_archived(node, "old-0", f"old-{orders}")
        self.assert_one_history()


class InPostgres(InSqlite):
    def setUp(self):
        super().setUp()
        self.use_postgres()


class TheFiles(ArchiveCase):
    def setUp(self):
        super().setUp()
        self.open_shop().receive(50)
        self.node.define("sales/drop", sku="MUG", per_customer=2)
        self.sell("SO-1", 2, customer="customer-4711")
        self.node.call("DELETE", "/v1/sales/drop")

    def test_they_have_the_customer_and_the_ledger_does_not(self):
        self.archive()
        sold = self.filed()[2]
        self.assertEqual(pick(sold, "reservation", "source", "target", "quantity"),
                         ("SO-1", "free", "paid", 2))
        self.assertEqual(sold["event"]["data"]["customer"], "customer-4711")
        self.assertEqual(self.node.call("GET", "/v1/reservations?customer=customer-4711")["items"], [])
        self.node.stop()
        for file in self.node.data.iterdir():
            self.assertNotIn(b"customer-4711", file.read_bytes(), file)

    def test_explain_begins_with_what_is_left_of_the_archived_history(self):
        self.archive()
        self.assertRegex(self.run_well("explain", "MUG", "--url", self.node.url), r"\(archived\).* 48 ")
        self.assert_fails(("explain", "--reservation", "SO-1", "--url", self.node.url), "has been archived")

    def test_the_audit_names_what_is_wrong_with_them(self):
        self.archive()
        self.sell("SO-2")
        self.archive()
        first = min(self.files.glob("*.gz"))
        packed = first.read_bytes()
        text = gzip.decompress(packed)
        for content, cause in ((packed[:-9], "unexpected end of file"),
                               (gzip.compress(text.replace(b'"quantity":50', b'"quantity":60')), "checksum"),
                               (gzip.compress(text.splitlines(keepends=True)[0]), "cut short"),
                               (b"", "no file in .* has the entries 1 to")):
            first.write_bytes(content)
            self.assert_fails(self.audit_command(), cause)
        first.unlink()
        self.assert_fails(self.audit_command(), "no file in .* has the entries 1 to")
        first.with_suffix("").write_bytes(text.replace(b"\n", b"\r\n"))
        self.assert_one_history()

    def test_a_folder_that_will_not_do_closes_nothing(self):
        (self.folder / "file").touch()
        self.assert_fails(self.archive_command(to=self.folder / "file"), "cannot write to")
        self.files.mkdir()
        lock = os.open(self.files, os.O_RDONLY)
        fcntl.flock(lock, fcntl.LOCK_EX)
        self.assert_fails(self.archive_command(), "another archive is under way")
        os.close(lock)
        self.assert_fails(self.archive_command(from_now(days=1)), "in the future")
        self.assertIsNone(self.node.call("GET", "/v1/archive")["closed_before"])

        self.archive()
        self.open_shop(name="b", data="other").receive(7)
        self.assert_fails(self.archive_command(), "archive of another ledger")
        self.assertIsNone(self.node.call("GET", "/v1/archive")["closed_before"])

    def test_those_of_another_ledger_are_not_reported_from(self):
        self.archive()
        self.open_shop(name="b", data="other").receive(7)
        self.node.define("sales/drop", sku="MUG")
        self.sell("SO-1")
        self.node.call("DELETE", "/v1/sales/drop")
        self.run_well(*self.archive_command(to=self.folder / "own"))
        self.assert_fails(("export", "movements", "--url", self.node.url, "--archive", self.files),
                          "archive of another ledger")
        self.assertIn("archived elsewhere", holdfast(*self.archive_command(to=self.folder / "new")).stderr)

    def test_a_restored_ledger_goes_on_with_the_same_files(self):
        cut = moment()
        self.run_well("backup", self.folder / "copy.db", "--data", self.node.data)
        self.archive(cut)
        files = list(self.files.iterdir())
        (self.folder / "restored").mkdir()
        shutil.move(self.folder / "copy.db", self.folder / "restored/ledger.db")
        self.open_shop(name="b", data="restored")
        self.archive(cut)
        self.assertEqual(list(self.files.iterdir()), files)
        self.assert_one_history()

    def test_an_archived_ledger_moves_to_postgres(self):
        self.node.reserve("open", "MUG", 1, state="paid")
        self.archive()
        self.node.stop()
        self.use_postgres()
        self.run_well("migrate", "--data", self.node.data, "--to", self.database.url)
        self.assert_archived(self.open_shop(name="b", data="other"), "SO-1")
        self.assertEqual(self.node.step("open", "ship")["state"], "shipped")
        self.assert_one_history()


class Subscribers(ArchiveCase):
    def test_one_that_is_behind_is_named_and_not_passed(self):
        receiver = self.enterContext(Receiver(answer=lambda _: 500))
        node = self.open_shop(toml_entry("webhooks", name="erp", url=receiver.url, secret=SECRET))
        node.await_delivery("webhook:erp")
        node.receive(5)
        node.await_failure("webhook:erp")
        cut = moment()
        # For a moment after a restart, no node serves it.
        node.stop()
        node.start()
        self.assert_fails(self.archive_command(cut), "the subscriber 'webhook:erp' has yet to get")
        self.assertIsNone(node.call("GET", "/v1/archive")["closed_before"])

        receiver.answer = lambda _: 200
        node.await_delivery("webhook:erp")
        self.archive(cut)
        node.receive(1)
        self.eventually(lambda: [each["data"]["delta"] for each in receiver.accepted()
                                 if each["cause"] == "adjust"], [5, 1])

    def test_one_that_comes_back_too_late_is_warned_of(self):
        receiver = self.enterContext(Receiver())
        config = toml_entry("webhooks", name="erp", url=receiver.url, secret=SECRET)
        self.open_shop(config).stop()
        self.open_shop().receive(5)
        self.archive()
        self.node.stop()
        node = self.open_shop(config)
        wait_for(lambda: '"webhook:erp" will never get the entries 1 to' in node.log(), node.log)
