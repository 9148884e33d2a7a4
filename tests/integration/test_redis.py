"""The mirror and the stream in one Redis that goes away, is emptied, or is ahead of the ledger."""

from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta, timezone

from integration_case import holdfast, lines
from redis_case import STREAM, RedisCase
from served_node import wait_for


class RedisTest(RedisCase):
    def setUp(self):
        super().setUp()
        self.redis = self.start_redis()

    def serve(self, config="", **options):
        return self.start(config, "--redis", self.redis.url, **options)

    def test_the_mirror_and_the_stream_follow_the_ledger(self):
        node = self.serve()
        odd = "茶 {pot}*:1"
        node.receive(7, odd)
        node.receive(20)
        node.receive(10, warehouse="east")
        node.change_stock("policies", "MUG", safety=4)
        for quantity, state in enumerate(("cart", "ordered", "paid"), 1):
            node.reserve(state, "MUG", quantity, state=state)
        self.eventually(self.redis.figures, {"on_hand": 30, "available": 20, "safety": 4,
                                             "cart": 1, "ordered": 2, "paid": 3,
                                             "shortfall": 0, "shared": 20, "sellable": 20, "unsellable": 0,
                                             "incoming": 0, "backordered": 0, "waiting": 0})
        node.change_stock("counts", "MUG", on_hand=1)
        self.assert_mirrored(node, self.redis)
        self.assert_mirrored(node, self.redis, odd)
        self.eventually(self.redis.events, node.events())

    def test_each_channel_has_its_sellable_until_its_quota_ends(self):
        node = self.serve()
        node.receive(100)
        quotas = {"app": {"units": 30, "keep": 20}, "mall": {"units": 10, "borrow": False}}
        node.change_stock("policies", "MUG", quotas=quotas)
        node.reserve("SO-1", "MUG", 3, channel="mall")

        def channels():
            return {name: units for name, units in self.redis.figures().items()
                    if name.startswith(("sell", "quota"))}

        self.eventually(channels, {"sellable": 70, "sellable:app": 90, "sellable:mall": 7,
                                   "quota:app": 30, "quota:mall": 7})
        quotas["app"]["until"] = (datetime.now(timezone.utc) + timedelta(seconds=1)).isoformat()
        node.change_stock("policies", "MUG", quotas=quotas)
        self.eventually(channels, {"sellable": 87, "sellable:mall": 10, "quota:mall": 10})

    def test_the_mirror_follows_a_warehouses_definition(self):
        node = self.serve()
        node.receive(3)
        node.receive(10, warehouse="outlet")
        node.receive(1, "TEA", warehouse="outlet")

        def offered(sku="MUG"):
            return {name: units for name, units in self.redis.figures(sku).items() if "sellable" in name}

        self.eventually(offered, {"sellable": 13, "unsellable": 0})
        node.define("warehouses/outlet", sells=False, channels=["web"])
        self.eventually(offered, {"sellable": 3, "unsellable": 10})
        node.define("warehouses/outlet", channels=["web"])
        self.eventually(offered, {"sellable": 3, "sellable:web": 13, "unsellable": 0})
        self.eventually(lambda: offered("TEA"), {"sellable": 0, "sellable:web": 1, "unsellable": 0})
        node.call("DELETE", "/v1/warehouses/outlet")
        self.eventually(offered, {"sellable": 13, "unsellable": 0})
        self.assertEqual(node.call("POST", "/v1/reconciliation")["differences"], [])

    def test_the_mirror_follows_changes_that_move_nothing(self):
        node = self.serve()
        node.expect_delivery("PO-1", 5)
        node.define("kits/PAIR", components=lines(2))
        for change in (lambda: node.reserve("early", "PAIR", 1, preorder=True),
                       lambda: node.join_wait_list("next", quantity=3),
                       lambda: node.join_wait_list("last"),
                       lambda: node.step("next", "cancel"),
                       lambda: node.expect_delivery("PO-1", 1)):
            change()
            self.assert_mirrored(node, self.redis)
        self.assertEqual(self.redis.keys("holdfast:stock:*"), ["holdfast:stock:MUG"])
        self.eventually(self.redis.events, node.events())

    def test_selling_goes_on_while_redis_is_away(self):
        self.redis.kill()
        node = self.serve()
        node.receive(5, "IDLE")
        node.receive(10)
        self.redis.start()
        self.eventually(self.redis.events, delivered := node.events())
        node.await_delivery("redis:events")

        self.redis.kill()
        for number in range(5):
            node.reserve(number, "MUG", 1)
        node.await_failure("redis:stock")
        node.await_subscriber("redis:events", lambda found: found["failure"] and found["behind"] >= 5)
        node.call("GET", "/readyz")
        self.assertEqual(node.call("POST", "/v1/reconciliation")["differences"], [])

        self.redis.start()
        self.assert_mirrored(node, self.redis)
        self.assert_mirrored(node, self.redis, "IDLE")
        self.eventually(self.redis.events, node.events(delivered[-1]["id"]))

    def test_a_wrong_password_shows_and_stops_no_sale(self):
        node = self.start("", "--redis", f"redis://:not-the-password@127.0.0.1:{self.redis.port}")
        node.receive(1)
        node.reserve("SO-1", "MUG", 1)
        node.await_failure("redis:stock", "password")
        self.assertNotIn("not-the-password", node.log() + str(node.subscribers()))

    def test_the_manuals_user_and_a_database(self):
        node = self.start(f'redis = "{self.redis.add_user()}/3"')
        node.receive(1)
        for name in ("redis:stock", "redis:events"):
            node.await_delivery(name)
        self.assertEqual(node.call("POST", "/v1/reconciliation")["differences"], [])
        self.assertEqual(list(self.redis.info("keyspace")), ["db3"])
        self.assertEqual(self.redis.acl_log(), [])

    def test_what_the_user_may_not_do_is_reported(self):
        node = self.start("", "--redis", self.redis.add_user(without="~{holdfast:events}:cursor"))
        node.receive(1)
        node.await_failure("redis:events", "NOPERM")
        self.redis.add_user(without="+xadd")
        node.await_failure("redis:events", "ACL rules")
        self.redis.add_user()
        self.eventually(self.redis.events, node.events())

    def test_a_refusal_does_not_have_every_sku_copied_again(self):
        node = self.start()
        node.receive(1)
        node.stop()
        node = self.start("", "--redis", self.redis.add_user(without="+scan"))
        node.await_failure("redis:stock", "NOPERM")
        version = self.redis.hget("holdfast:stock:MUG", "version")
        refusals = self.redis.acl_log()[0]["count"]
        wait_for(lambda: self.redis.acl_log()[0]["count"] > refusals + 3, node.log)
        self.assertEqual(self.redis.hget("holdfast:stock:MUG", "version"), version)

    def test_one_server_needs_no_cluster_slots(self):
        node = self.start("", "--redis", self.redis.add_user(without="+cluster|slots"))
        node.receive(1)
        self.assert_mirrored(node, self.redis)

    def test_an_evicted_stream_is_filled_again_while_idle(self):
        self.redis.config_set("maxmemory-policy", "allkeys-lru")
        node = self.start("", "--redis", self.redis.add_user())
        node.receive(10)
        node.reserve("SO-1", "MUG", 1)
        self.eventually(self.redis.events, events := node.events())
        wait_for(lambda: "allkeys-lru" in node.log(), node.log)

        # A worker makes the stream again at once, empty.
        self.redis.pipeline().delete(STREAM).xgroup_create(STREAM, "orders", "0", mkstream=True).execute()
        self.eventually(self.redis.events, events)
        self.assertIn("evicted", node.log())
        node.await_delivery("redis:events")

        self.redis.delete(STREAM)
        wait_for(lambda: node.subscriber("redis:events")["failure"] or self.redis.xlen(STREAM), node.log)

    def test_a_stream_that_its_workers_have_trimmed_is_not_lost(self):
        node = self.start("", "--redis", self.redis.add_user())
        node.receive(10)
        self.eventually(self.redis.events, node.events())
        after = node.cursor()
        self.redis.xtrim(STREAM, 0, approximate=False)
        node.reserve("SO-1", "MUG", 1)
        self.eventually(self.redis.events, node.events(after))

    def test_an_emptied_redis_is_filled_again(self):
        node = self.serve()
        counts = [{"sku": f"SKU-{number}", "on_hand": 1} for number in range(1200)]
        wait_for(lambda: all("code" not in each for each in node.call(
            "POST", "/v1/stock/count-batches", {"id": "all", "counts": counts})["items"]), node.log)
        node.await_delivery("redis:events")
        after = node.cursor()

        self.redis.flushall()
        self.eventually(lambda: len(self.redis.keys("holdfast:stock:*")), 1200)
        node.receive(10)
        self.assert_mirrored(node, self.redis)
        self.eventually(self.redis.events, node.events(after))

    def test_the_stream_has_no_gap_and_no_repeat_across_cut_links_and_crashes(self):
        node = self.serve()
        node.receive(1000)
        for number in range(120):
            node.reserve(number, "MUG", 1)
            if number % 10 == 0:
                self.redis.client_kill_filter(_type="normal")
            if number % 40 == 25:
                wait_for(lambda: self.redis.xlen(STREAM) > number - 10, node.log)
                node.kill()
                node.start()
        self.eventually(self.redis.events, node.events())
        self.assert_mirrored(node, self.redis)

    def test_another_node_takes_over(self):
        nodes = self.start_pair("", "--redis", self.redis.url)
        nodes[0].receive(100)
        for number in range(20):
            nodes[number % 2].reserve(number, "MUG", 1)
        holder = wait_for(lambda: nodes[0].subscriber("redis:events").get("node"), nodes[0].log)
        victim, survivor = nodes if holder == "a" else reversed(nodes)
        victim.kill()
        survivor.reserve("afterwards", "MUG", 1)
        self.eventually(self.redis.events, survivor.events())
        self.assert_mirrored(survivor, self.redis)

    def test_the_mirror_never_goes_back(self):
        node = self.serve()
        node.receive(200)
        self.assert_mirrored(node, self.redis)
        seen = [200]
        with ThreadPoolExecutor(4) as buyers:
            sales = buyers.map(lambda number: node.reserve(number, "MUG", 1), range(200))
            wait_for(lambda: seen.append(self.redis.figures()["available"]) or seen[-1] == 0, node.log)
            list(sales)
        self.assertEqual(seen, sorted(seen, reverse=True))

    def test_a_redis_that_is_ahead_of_a_restored_ledger_is_put_right(self):
        node = self.serve()
        node.receive(50)
        node.await_delivery("redis:events")
        kept = node.cursor()
        (self.folder / "restored").mkdir()
        backup = holdfast("backup", self.folder / "restored/ledger.db", "--data", node.data)
        self.assertEqual(backup.returncode, 0, backup.stderr)
        node.receive(1, "LOST")
        for number in range(10):
            node.reserve(number, "MUG", 1)
        self.assert_mirrored(node, self.redis)
        self.assert_mirrored(node, self.redis, "LOST")
        self.eventually(self.redis.events, earlier := node.events())
        node.stop()

        node = self.serve(data="restored")
        self.assert_mirrored(node, self.redis)
        self.eventually(lambda: self.redis.figures("LOST"), {})
        node.reserve("afterwards", "MUG", 2)
        self.assert_mirrored(node, self.redis)
        self.eventually(self.redis.events, earlier + node.events(kept))

    def test_the_stream_keeps_about_its_length(self):
        node = self.serve("[stream]\nlength = 100\n")
        node.receive(1000)
        for number in range(400):
            node.reserve(number, "MUG", 1)
        self.eventually(lambda: self.redis.events()[-100:], node.events()[-100:])
        self.assertLessEqual(self.redis.xlen(STREAM), 200)

    def test_a_ledger_that_had_no_redis_gives_it_its_past(self):
        node = self.start()
        node.receive(10)
        node.reserve("SO-1", "MUG", 1)
        node.stop()
        node = self.serve()
        self.assert_mirrored(node, self.redis)
        self.eventually(self.redis.events, node.events())

    def test_the_reconciler_finds_and_repairs_tampered_hashes(self):
        node = self.serve()
        tampered = ["CHANGED", "DELETED", "FUTURE", "GROWN", "STRING"]
        for sku in ["MUG", *tampered]:
            node.receive(10, sku)
        node.await_delivery("redis:stock")
        self.assertEqual(node.call("POST", "/v1/reconciliation")["differences"], [])

        # A lost connection makes the feed repair them first, so this may take more than one round.
        def tamper_and_reconcile():
            self.redis.hset("holdfast:stock:CHANGED", "available", 99)
            self.redis.delete("holdfast:stock:DELETED")
            self.redis.hset("holdfast:stock:FUTURE", mapping={"paid": 1, "version": "9" * 20})
            self.redis.hset("holdfast:stock:GROWN", "sellable:web", 1)
            self.redis.set("holdfast:stock:STRING", "10")
            found = node.call("POST", "/v1/reconciliation")["differences"]
            return sorted((each["sku"], each["kind"], each["repaired"]) for each in found)

        self.eventually(tamper_and_reconcile, [(sku, "stale_mirror", True) for sku in tampered])
        for sku in tampered:
            self.assert_mirrored(node, self.redis, sku)
