"""TLS on both doors, and changing the certificate."""

import contextlib
import re
import shutil
import socket
import ssl
import subprocess

import redis

from integration_case import RETRIED, IntegrationCase, holdfast
from served_node import PATIENCE_S, key_config

KEY = key_config("office", "admin", "admin-key")
TLS = '[tls]\ncertificate = "first/127.0.0.1.pem"\nkey = "first/127.0.0.1.key"\n'


class TlsTest(IntegrationCase):
    def setUp(self):
        super().setUp()
        self.first = self.make_certificates("first")
        self.node = self.start(KEY + TLS, key="admin-key", ca=shutil.copy(self.first / "ca.pem", self.folder))
        self.node.receive(100_000)

    def assert_serving(self):
        self.assertEqual(self.node.call("GET", "/v1/stock?sku=MUG")["on_hand"], 100_000)
        with self.node.door() as door:
            self.assertEqual((door.say("AUTH admin-key"), door.say("PING")), ("+OK", "+PONG"))

    def test_a_redis_client_sells(self):
        with redis.Redis("127.0.0.1", self.node.resp_port, password="admin-key", ssl=True,
                         ssl_ca_certs=self.node.ca, socket_timeout=PATIENCE_S) as client:
            self.assertEqual(client.execute_command("HF.RESERVE", "SO-1", "LINES", "MUG", 2), b"ordered")
        self.assertEqual(self.node.state_of("SO-1"), "ordered")

    def test_large_requests_and_answers(self):
        counts = [{"sku": f"{number:0128}", "on_hand": 1} for number in range(2000)]
        batch = {"id": "all", "dry_run": True, "counts": counts}
        self.assertEqual(len(self.node.call("POST", "/v1/stock/count-batches", batch)["items"]), 2000)
        self.assert_refused(self.node.send("POST", "/v1/reservations", None, "admin-key",
                                           {"Content-Length": str(3 << 20)}), 413, "too_large")
        with self.node.door() as door:
            door.say("AUTH admin-key")
            self.assertEqual(door.say("HF.RESERVE SO-1 LINES" + " MUG 1" * 5000), "+ordered")
            message = "".join(map(str, range(200_000)))
            self.assertTrue(door.say(f"ECHO {message}") == message)

    def test_a_pipeline_is_answered_in_order(self):
        commands = [command for number in range(3000)
                    for command in (f"HF.RESERVE {number} LINES MUG 1", f"ECHO {number}")]
        with self.node.door() as door:
            door.say("AUTH admin-key")
            door.socket.sendall("".join(f"{command}\r\n" for command in commands).encode())
            replies = [door.read() for _ in commands]
            replies = [door.say(command) if reply.startswith(RETRIED) else reply
                       for command, reply in zip(commands, replies)]
        self.assertEqual(replies, [reply for number in range(3000) for reply in ("+ordered", str(number))])

    def test_pipelined_http_is_answered_in_order(self):
        request = "GET /page-{} HTTP/1.1\r\nAuthorization: Bearer admin-key\r\nConnection: {}\r\n\r\n"
        with self.node.connect(self.node.http_port) as connection, connection.makefile("rb") as answers:
            connection.sendall("".join(request.format(number, "close" if number == 199 else "keep-alive")
                                       for number in range(200)).encode())
            self.assertEqual(list(map(int, re.findall(rb"page-(\d+)", answers.read()))), list(range(200)))

    def test_plain_and_silent_clients_get_nothing_and_disturb_nobody(self):
        attempts = {self.node.http_port: b"GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n",
                    self.node.resp_port: b"AUTH admin-key\r\nHF.ADJUST A-1 MUG 1\r\n"}
        for port, attempt in attempts.items():
            self.enterContext(socket.create_connection(("127.0.0.1", port)))
            with socket.create_connection(("127.0.0.1", port), PATIENCE_S) as plain:
                plain.sendall(attempt)
                with contextlib.suppress(ConnectionResetError):
                    self.assertNotRegex(plain.recv(1000), rb"200|\+OK")
        self.assert_serving()
        # With handshakes that have not begun, and a connection that is idle.
        self.enterContext(self.node.door())
        self.node.stop(PATIENCE_S / 2)

    def test_versions_before_1_2_are_refused(self):
        for port in (self.node.http_port, self.node.resp_port):
            for version, is_accepted in (("-tls1_1", False), ("-tls1_2", True), ("-tls1_3", True)):
                client = subprocess.run(["openssl", "s_client", "-connect", f"127.0.0.1:{port}", version,
                                         "-cipher", "DEFAULT@SECLEVEL=0"],
                                        stdin=subprocess.DEVNULL, capture_output=True, timeout=PATIENCE_S)
                self.assertEqual(client.returncode == 0, is_accepted, client.stderr)

    def test_the_programs_commands_check_the_certificate_and_its_name(self):
        def stock(**settings):
            return holdfast("stock", "MUG", "--json", "--url", self.node.url, KEY="admin-key", **settings)

        self.assertRegex(stock(CA=self.node.ca).stdout, r'"on_hand": ?100000')
        untrusting = [stock(), stock(CA=self.make_certificates("second") / "ca.pem")]
        self.make_certificates("first", "shop.example")
        self.assertIn("reloaded", self.node.reload(KEY + TLS.replace("127.0.0.1", "shop.example")))
        for refused in (*untrusting, stock(CA=self.node.ca)):
            self.assertEqual((refused.returncode, refused.stdout), (1, ""))
            self.assertIn("certificate", refused.stderr)

    def test_sighup_takes_up_a_new_certificate_and_closes_no_connection(self):
        with self.node.door() as door:
            door.say("AUTH admin-key")
            shutil.copytree(self.make_certificates("second"), self.first, dirs_exist_ok=True)
            self.assertIn("reloaded", self.node.reload())
            self.assertEqual(door.say("PING"), "+PONG")
        for port in (self.node.http_port, self.node.resp_port):
            self.assertRaises(ssl.SSLCertVerificationError, self.node.connect, port)
        self.node.ca = self.first / "ca.pem"
        self.assert_serving()

    def test_a_broken_certificate_at_sighup_changes_nothing(self):
        self.make_certificates("second")
        (self.first / "torn.pem").write_text((self.first / "127.0.0.1.pem").read_text()[:200])
        for broken in ("", TLS.replace("first", "second", 1), TLS.replace("127.0.0.1.pem", "torn.pem"),
                       TLS.replace("127.0.0.1.key", "missing.key")):
            with self.subTest(broken):
                self.assertIn("cannot reload", self.node.reload(key_config("x", "admin", "x-key") + broken))
                self.assert_serving()
