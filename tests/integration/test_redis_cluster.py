"""A Redis Cluster of real processes that loses a primary, or moves a slot, during a sale."""

import itertools

from redis_case import PASSWORD, STREAM, RedisCase
from served_node import wait_for

SLOTS = 16384
SKUS = [f"SKU-{number}" for number in range(12)]

# No replica takes over until a test lets it, since a loaded machine can make any server look dead.
FLAGS = {"cluster-enabled": "yes", "cluster-replica-no-failover": "yes",
         "cluster-replica-validity-factor": "0", "cluster-allow-replica-migration": "no",
         "cluster-allow-reads-when-down": "yes", "repl-diskless-sync-delay": "0", "masterauth": PASSWORD}


def cluster(server, *words):
    """Without the client's parsing of the answer, which differs between its versions."""
    server.response_callbacks.pop("CLUSTER", None)
    return server.execute_command("CLUSTER", *words)


class RedisClusterTest(RedisCase):
    def form(self, size, silence_ms):
        """Three primaries, and replicas of them up to `size` servers. A node begins a sale on them."""
        flags = [word for name, value in FLAGS.items() for word in (f"--{name}", value)]
        flags += ["--cluster-node-timeout", str(silence_ms)]
        buses = [self.reserve_port() for _ in range(size)]
        servers = [self.start_redis(*flags, "--cluster-port", str(bus)) for bus in buses]
        self.primaries, self.replicas = servers[:3], servers[3:]
        self.owners = [self.primaries[slot * 3 // SLOTS] for slot in range(SLOTS)]
        for epoch, server in enumerate(servers, 1):
            cluster(server, "SET-CONFIG-EPOCH", epoch)
        for server in self.primaries:
            cluster(server, "ADDSLOTS", *(slot for slot, owner in enumerate(self.owners) if owner is server))
        for (server, _), (other, bus) in itertools.permutations(zip(servers, buses), 2):
            cluster(server, "MEET", "127.0.0.1", other.port, bus)
        for server, other in itertools.permutations(servers, 2):
            self.eventually(lambda: cluster(other, "MYID") in cluster(server, "NODES"), True)
        for replica, primary in zip(self.replicas, self.primaries):
            cluster(replica, "REPLICATE", cluster(primary, "MYID"))
        for server in servers:
            self.eventually(lambda: cluster(server, "NODES").count("slave"), len(self.replicas))
            self.eventually(lambda: "cluster_state:ok" in cluster(server, "INFO"), True)

        self.stream_slot = cluster(servers[0], "KEYSLOT", STREAM)
        self.slots = {sku: cluster(servers[0], "KEYSLOT", f"holdfast:stock:{sku}") for sku in SKUS}
        self.assertEqual(len({self.owners[slot].port for slot in self.slots.values()}), 3)
        self.orders = itertools.count()
        for server in servers:
            server.add_user()
        self.node = self.start("", "--redis", self.owners[self.stream_slot].add_user())
        for sku in SKUS:
            self.node.receive(1_000_000, sku)
        self.sell()
        self.assert_in_step()

    def sell(self):
        for sku in SKUS:
            self.node.reserve(next(self.orders), sku, 1)

    def assert_in_step(self):
        self.eventually(self.owners[self.stream_slot].events, self.node.events())
        for sku, slot in self.slots.items():
            self.assert_mirrored(self.node, self.owners[slot], sku)

    def test_the_streams_primary_dies_while_its_replica_is_behind(self):
        self.form(6, silence_ms=1500)
        victim = self.owners[self.stream_slot]
        heir = self.replicas[[each.port for each in self.primaries].index(victim.port)]
        written = victim.info("replication")["master_repl_offset"]
        self.eventually(lambda: heir.info("replication")["master_link_status"], "up")
        wait_for(lambda: heir.info("replication")["slave_repl_offset"] >= written, heir.info)
        heir.config_set("masterauth", "cut off")
        victim.client_kill_filter(_type="slave")
        self.sell()
        self.assert_in_step()

        self.node.reserve("under way", SKUS[0], 1)
        victim.kill()
        self.sell()
        self.node.await_failure("redis:events")
        heir.config_set("cluster-replica-no-failover", "no")
        wait_for(lambda: self.node.reserve(next(self.orders), SKUS[0], 1) and heir.info()["role"] == "master",
                 heir.info)
        self.owners = [heir if owner is victim else owner for owner in self.owners]
        self.sell()
        self.assert_in_step()
        self.assertEqual(self.node.call("POST", "/v1/reconciliation")["differences"], [])

    def test_slots_move_during_a_sale(self):
        self.form(3, silence_ms=60_000)
        for slot, key in ((self.stream_slot, STREAM), (self.slots[SKUS[0]], f"holdfast:stock:{SKUS[0]}")):
            source = self.owners[slot]
            target = next(each for each in self.primaries if each is not source)
            source.config_resetstat()
            cluster(target, "SETSLOT", slot, "IMPORTING", cluster(source, "MYID"))
            cluster(source, "SETSLOT", slot, "MIGRATING", cluster(target, "MYID"))
            self.sell()
            self.await_deliveries()

            keys = cluster(source, "GETKEYSINSLOT", slot, 10)
            self.assertIn(key, keys, self.node.log())
            source.migrate("127.0.0.1", target.port, keys, 0, 60_000, auth=PASSWORD)
            self.sell()
            self.await_deliveries()
            self.assertIn("errorstat_ASK", source.info("errorstats"))

            for server in (target, source):
                cluster(server, "SETSLOT", slot, "NODE", cluster(target, "MYID"))
            self.owners[slot] = target
            self.sell()
            self.assert_in_step()

    def await_deliveries(self):
        for name in ("redis:stock", "redis:events"):
            self.node.await_delivery(name)

    def test_a_user_who_may_not_ask_for_the_slots_is_told_so(self):
        server = self.start_redis("--cluster-enabled", "yes", "--cluster-port", str(self.reserve_port()))
        node = self.start("", "--redis", server.add_user(without="+cluster|slots"))
        wait_for(lambda: "NOPERM" in node.log(), node.log)
        for name in ("redis:stock", "redis:events"):
            node.await_failure(name, "cluster|slots")
