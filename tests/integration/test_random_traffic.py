"""After random traffic on two nodes, the events and the mirror tell what the nodes themselves answer."""

import random
from concurrent.futures import ThreadPoolExecutor

from integration_case import lines
from redis_case import FIGURES, RedisCase

SKUS = ("MUG", "CUP")
WAREHOUSES = ("main", "east")
CHANNELS = ("web", "app")


def random_call(dice, name):
    pick, units = dice.choice, dice.randint(1, 4)
    sku, hold = pick(SKUS), f"SO-{dice.randrange(60)}"
    stock = {"id": name, "sku": sku, "warehouse": pick(WAREHOUSES)}
    part = {"id": name, "lines": lines(dice.randint(1, 2), sku)}
    return pick([
        *[("reservations", {"id": hold, "lines": lines(units, sku) + lines(1, pick(SKUS)),
                            "channel": pick((*CHANNELS, None))}
           | pick([{"state": "cart"}, {"ttl_ms": 20}, {}, {"state": "paid", "already_sold": True}]))] * 4,
        *((f"reservations/{hold}/{step}", body) for step, body in (
            ("order", {}), ("pay", {}), ("ship", {}), ("ship", part), ("return", part), ("edit", part),
            ("cancel", part | {"refund": True, "restock": pick((True, False))}))),
        ("stock/adjustments", stock | {"delta": pick((-units, units, 3 * units))}),
        ("stock/counts", stock | {"on_hand": 6 * (units - 1)}),
        ("stock/policies", stock | pick([{"safety": units - 1}, {"buckets": units},
                                         {"quotas": {pick(CHANNELS): {"units": units, "keep": 1}}}])),
        ("stock/transfers", {"id": name, "sku": sku, "quantity": units}
         | dict(zip(("from", "to"), dice.sample(WAREHOUSES, 2))))])


def disagreements(node, redis):
    events = node.events()
    if redis.events() != events:
        yield "the stream"

    def told(subject, *endings):
        return [event for event in events if event["subject"] == subject and event["type"].endswith(endings)]

    for hold in node.call("GET", "/v1/reservations?limit=1000")["items"]:
        if told(hold["id"], "")[-1]["data"] != hold:
            yield hold
    for sku in SKUS:
        stock = node.call("GET", f"/v1/stock?sku={sku}")
        figures = {name: stock[name] for name in FIGURES}
        for channel, units in stock["quotas"].items():
            sellable = node.call("GET", f"/v1/stock?sku={sku}&channel={channel}")["sellable"]
            figures |= {f"quota:{channel}": units, f"sellable:{channel}": sellable}
        if redis.figures(sku) != figures:
            yield redis.figures(sku), figures

        # The two take turns, and the last is true.
        turns = [event["type"].endswith("sold_out") for event in told(sku, "sold_out", "back_in_stock")]
        if turns != [True, False] * (len(turns) // 2) + [True] * (stock["available"] == 0):
            yield turns, stock
        shortfalls = {event["data"]["warehouse"]: event["data"]["shortfall"]
                      for event in told(sku, "shortfall", "shortfall_cleared")}
        if any(each["shortfall"] != shortfalls.get(each["warehouse"], 0) for each in stock["warehouses"]):
            yield shortfalls, stock


class RandomTrafficTest(RedisCase):
    def test_the_events_and_the_mirror_end_where_the_ledger_does(self):
        redis = self.start_redis()
        nodes = self.start_pair("", "--redis", redis.url)
        for sku in SKUS:
            nodes[0].receive(20, sku)

        def trade(seed):
            dice = random.Random(seed)
            for number in range(150):
                path, body = random_call(dice, f"{seed}-{number}")
                dice.choice(nodes).call("POST", f"/v1/{path}", body, (200, 201, 404, 409, 422))

        with ThreadPoolExecutor(4) as clients:
            list(clients.map(trade, range(4)))
        # A short hold may still expire under a comparison.
        self.eventually(lambda: list(disagreements(nodes[0], redis)), [])
