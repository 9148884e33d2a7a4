"""An HTTP server that keeps what is posted to it, and answers as a test tells it to."""

import contextlib
import json
import threading
from collections import namedtuple
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

Post = namedtuple("Post", "path headers body status")


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def handle(self):
        # Tests kill the sender.
        with contextlib.suppress(ConnectionError):
            super().handle()

    def do_POST(self):
        receiver = self.server
        length = int(self.headers.get("Content-Length", 0))
        body = self.rfile.read(length)
        if len(body) < length:
            return
        status = receiver.answer(json.loads(body or "{}"))
        receiver.posts.append(Post(self.path, self.headers, body, status))
        if status is None:
            receiver.closing.wait()
            return
        self.send_response(status)
        for name, value in receiver.headers.get(status, {}).items():
            self.send_header(name, value)
        self.send_header("Content-Length", "0")
        self.end_headers()

    do_GET = do_POST

    def log_message(self, *_):
        pass


class Receiver(ThreadingHTTPServer):
    """`answer` gives the status for a body, or None to leave it hanging. `headers` go by status."""

    request_queue_size = 128

    def __init__(self, port=0, answer=lambda body: 200, headers=None, tls=None):
        super().__init__(("127.0.0.1", port), Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.server_port}"
        self.headers = headers or {}
        self.answer = answer
        self.posts = []
        self.closing = threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def accepted(self):
        """The events that got a 2xx, without repeats, in the order in which they first did."""
        events = [json.loads(post.body) for post in list(self.posts) if post.status in range(200, 300)]
        return list({event["id"]: event for event in events}.values())
