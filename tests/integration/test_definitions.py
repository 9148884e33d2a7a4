"""What warehouses, kits and sales have in common: retries, events, lists, and outlasting a crash."""

from integration_case import ShopCase, kinds, lines, pick

# For each kind: a definition, and another.
VERSIONS = {"warehouse": ({"priority": 1}, {"sells": False, "channels": ["web"]}),
            "kit": ({"components": lines(2)}, {"components": lines(3)}),
            "sale": ({"sku": "MUG", "per_customer": 1}, {"skus": ["MUG"], "per_customer": 2})}


class DefinitionTest(ShopCase):
    def setUp(self):
        super().setUp()
        self.node.receive(10)

    def test_a_late_repeat_changes_nothing_even_after_a_crash(self):
        node = self.node
        for kind, (first, second) in VERSIONS.items():
            with self.subTest(kind):
                path, after = f"{kind}s/x", node.cursor()
                node.define(path, id="v1", **first)
                node.call("DELETE", f"/v1/{path}?id=gone")
                current = node.define(path, id="v2", **second)
                node.restart()

                node.define(path, id="v1", **first)
                node.call("DELETE", f"/v1/{path}?id=gone")
                self.assertEqual(node.define(path, (422,), id="v1", **second)["code"], "id_reused")
                self.assertEqual(node.call("GET", f"/v1/{path}"), current)
                events = node.events(after)
                self.assertEqual(kinds(events), [f"{kind}.set", f"{kind}.deleted", f"{kind}.set"])
                self.assertEqual(pick(events[-1], "subject", "data"), ("x", current | {"id": "v2"}))

    def test_the_id_may_come_as_a_header_and_is_unique_only_for_its_name(self):
        for kind, (first, second) in VERSIONS.items():
            with self.subTest(kind):
                headers = {"Idempotency-Key": "k"}
                replies = [self.node.send("PUT", f"/v1/{kind}s/{name}", body, headers=headers)
                           for name, body in (("x", first), ("y", second), ("x", second))]
                self.assertEqual([status for status, _ in replies], [200, 200, 422])

    def test_a_list_is_paged_by_name(self):
        for kind, (first, _) in VERSIONS.items():
            with self.subTest(kind):
                for name in "cadbe":
                    self.node.define(f"{kind}s/{name}", **first)
                self.node.call("DELETE", f"/v1/{kind}s/d")
                names, after = [], ""
                while after is not None:
                    page = self.node.call("GET", f"/v1/{kind}s?limit=3" + (after and f"&after={after}"))
                    names += [each["name"] for each in page["items"]]
                    after = page["next"]
                self.assertEqual(names, list("abce"))

    def test_a_bad_one_is_refused_with_the_field_at_fault_and_changes_nothing(self):
        def many(count):
            return [f"n{number}" for number in range(count)]

        early, late = "2030-01-01T00:00:00Z", "2031-01-01T00:00:00Z"
        after = self.node.cursor()
        for kind, body, status, word in (
                ("warehouse", {"sells": "no"}, 400, "sells"),
                ("warehouse", {"channels": "web"}, 400, "channels"),
                ("warehouse", {"channels": [""]}, 400, "channel"),
                ("warehouse", {"channels": many(257)}, 413, "256"),
                ("warehouse", {"priority": 1.5}, 400, "priority"),
                ("warehouse", {"sell": False}, 400, "sell"),
                ("kit", {}, 400, "component"),
                ("kit", {"components": []}, 400, "component"),
                ("kit", {"components": lines(0)}, 400, "quantity"),
                ("kit", {"components": [lines(1)[0] | {"warehouse": "main"}]}, 400, "warehouse"),
                ("kit", {"components": [{"sku": sku, "quantity": 1} for sku in many(101)]}, 413, "100"),
                ("kit", {"components": lines(1) + lines(1, "MGU")}, 404, "MGU"),
                ("sale", {}, 400, "sku"),
                ("sale", {"skus": []}, 400, "sku"),
                ("sale", {"sku": "MUG", "skus": ["MUG"]}, 400, "sku"),
                ("sale", {"skus": ["MUG", "MGU"]}, 404, "MGU"),
                ("sale", {"skus": many(1001)}, 413, "1"),
                ("sale", {"sku": "MUG", "opens_at": early, "windows": [{"opens_at": late}]}, 400, "windows"),
                ("sale", {"sku": "MUG", "windows": [{"opens_at": late, "closes_at": early}]}, 400, "closes"),
                ("sale", {"sku": "MUG", "windows": [{"opens_at": early}] * 257}, 413, "256")):
            with self.subTest(f"{kind}: {body!s:.80}"):
                self.assertIn(word, self.node.define(f"{kind}s/x", (status,), **body)["detail"])
        self.assertEqual(self.node.events(after), [])
