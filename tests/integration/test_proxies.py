"""What goes through an outgoing proxy, and what a reverse proxy needs of the answers."""

import os
import subprocess
import time
from email.utils import format_datetime, parsedate_to_datetime
from urllib.parse import urljoin

from integration_case import IntegrationCase, environment, toml_entry
from receiver import Receiver
from served_node import PATIENCE_S, key_config, wait_for
from signatures import SECRET

# This is 127.0.0.1 too, but not by a name that is exempt from the proxy anyway.
ALIAS = "::ffff:127.0.0.1"


class ProxyTest(IntegrationCase):
    def test_a_webhook_goes_to_the_proxy_unless_its_host_is_exempt(self):
        cases = [(f"[{ALIAS}]", {}, True), (f"[{ALIAS}]", {"no_proxy": f"wms.example, {ALIAS}"}, False),
                 (f"[{ALIAS}]", {"NO_PROXY": "*"}, False), ("127.0.0.1", {"no_proxy": "wms.example"}, False)]
        for number, (host, exempt, is_proxied) in enumerate(cases):
            with self.subTest(exempt), Receiver() as proxy, Receiver() as target:
                hook = toml_entry("webhooks", url=f"http://{host}:{target.server_port}", secret=SECRET)
                node = self.start(hook, data=f"data-{number}", variables={"http_proxy": proxy.url} | exempt)
                node.receive(1)
                wait_for(lambda: proxy.posts or target.posts, node.log)
                node.stop()
                self.assertEqual((bool(proxy.posts), bool(target.posts)), (is_proxied, not is_proxied))

    def test_a_command_keeps_its_key_from_the_proxy_for_an_exempt_host(self):
        node = self.start(key_config("office", "admin", "admin-key"), key="admin-key")
        node.receive(1)
        with Receiver() as proxy:
            listing = subprocess.check_output(
                [os.environ["HOLDFAST_PROGRAM"], "stock", "--url", f"http://[{ALIAS}]:{node.http_port}"],
                env=environment(KEY="admin-key") | {"http_proxy": proxy.url, "no_proxy": ALIAS},
                text=True, timeout=PATIENCE_S)
            self.assertEqual(proxy.posts, [])
        self.assertIn("MUG", listing)

    def test_every_answer_has_a_date(self):
        with self.start().http() as connection:
            for path in ("/healthz", "/v1/stock", "/missing"):
                connection.request("GET", path)
                with connection.getresponse() as response:
                    response.read()
                    date = parsedate_to_datetime(response.getheader("Date"))
                    self.assertEqual(response.getheader("Date"), format_datetime(date, usegmt=True))
                self.assertAlmostEqual(date.timestamp(), time.time(), delta=PATIENCE_S)

    def test_the_openapi_document_points_to_where_it_was_read(self):
        [server] = self.start().call("GET", "/openapi.json")["servers"]
        self.assertEqual(urljoin("https://shop.example/holdfast/openapi.json", server["url"]),
                         "https://shop.example/holdfast/")
