"""The console behind a reverse proxy that serves the node under a path."""

import http.client
import threading
from contextlib import closing, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from console_case import ConsoleCase

PREFIX = "/shop/holdfast"


class Forwarder(BaseHTTPRequestHandler):
    def do_GET(self):
        if not self.path.startswith(f"{PREFIX}/"):
            self.server.strays.append(self.path)
            return self.send_error(404)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        # The browser drops its requests when it leaves a page.
        with suppress(ConnectionError), closing(http.client.HTTPConnection(*self.server.node)) as node:
            node.request(self.command, self.path.removeprefix(PREFIX), body, self.headers)
            answer = node.getresponse()
            self.send_response(answer.status)
            self.send_header("Content-Type", answer.getheader("Content-Type"))
            self.end_headers()
            self.wfile.write(answer.read())

    do_POST = do_GET

    def log_message(self, *_):
        pass


class PrefixTest(ConsoleCase):
    def test_it_reads_and_writes_under_the_prefix(self):
        proxy = self.enterContext(ThreadingHTTPServer(("127.0.0.1", 0), Forwarder))
        proxy.node, proxy.strays = ("127.0.0.1", self.node.http_port), []
        threading.Thread(target=proxy.serve_forever, daemon=True).start()
        self.addCleanup(proxy.shutdown)
        self.node.change_stock("adjustments", "MUG", delta=1)

        for page in ("console/index.html", ""):
            self.browser.get(f"http://127.0.0.1:{proxy.server_port}{PREFIX}/{page}")
            self.see("MUG", within="tbody")
        self.submit("Receive", sku="MUG")
        self.confirm(units="4")
        self.eventually(lambda: self.stock("MUG")["on_hand"], 5)
        self.assertEqual(proxy.strays, [])
