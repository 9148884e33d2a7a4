"""A node without keys cannot be driven by a page in the operator's browser."""

from integration_case import IntegrationCase
from served_node import key_config


def adjust(node, headers):
    body = {"id": "A-1", "sku": "MUG", "delta": 1}
    return node.send("POST", "/v1/stock/adjustments", body, node.key, headers)


class WebPageTest(IntegrationCase):
    def test_a_foreign_host_or_origin_is_forbidden(self):
        node = self.start()
        hosts = ["shop.example", f"shop.example:{node.http_port}", "localhost.example", "127.0.0.1.example",
                 "shop.example@localhost", ""]
        origins = ["https://shop.example", "null", "http://127.0.0.1:1", "http://127.0.0.1",
                   f"{node.url}.example"]
        for headers in [{"Host": host} for host in hosts] + [{"Origin": origin} for origin in origins]:
            with self.subTest(headers):
                self.assert_refused(adjust(node, headers), 403, "forbidden")
                self.assert_refused(node.send("GET", "/v1/stock", headers=headers), 403, "forbidden")
                self.assert_refused(node.send("POST", "/v1/reservations/SO-1/cancel", headers=headers),
                                    403, "forbidden")
        self.assertEqual(node.events(), [])

    def test_the_nodes_own_names_are_served(self):
        node = self.start()
        for name in ("127.0.0.1", "localhost", "LOCALHOST", "[::1]"):
            host = f"{name}:{node.http_port}"
            self.assertEqual(adjust(node, {"Host": host, "Origin": f"http://{host}"})[0], 200)

    def test_with_a_key_any_host_is_served(self):
        node = self.start(key_config("office", "admin", "admin-key"), key="admin-key")
        self.assertEqual(adjust(node, {"Host": "shop.example", "Origin": "https://shop.example"})[0], 200)

    def test_a_body_must_be_called_json(self):
        node = self.start()
        for kind in (None, "text/plain", "application/x-www-form-urlencoded", "multipart/form-data",
                     "text/plain; application/json"):
            self.assert_refused(adjust(node, {"Content-Type": kind}), 415, "invalid")
        self.assertEqual(node.events(), [])
        self.assertEqual(adjust(node, {"Content-Type": "Application/JSON; charset=utf-8"})[0], 200)

    def test_the_redis_door_hangs_up_on_http(self):
        node = self.start()
        for method in (b"POST", b"GET", b"PUT"):
            with node.door() as door:
                door.socket.sendall(method + b" / HTTP/1.1\r\nHost: localhost\r\n\r\nHF.ADJUST A MUG 1\r\n")
                self.assertRegex(door.replies.read().decode(), r"\A(-.*\n)*\Z")
        self.assertEqual(node.events(), [])
