"""`holdfast check-config` says what `holdfast serve` would."""

import contextlib
import sqlite3

from integration_case import IntegrationCase, holdfast
from served_node import key_config

KEY = key_config("office", "admin", "admin-key")
PEERS = '[peers]\nca = "tls/ca.pem"\ncertificate = "tls/127.0.0.1.pem"\nkey = "tls/127.0.0.1.key"\n'


class CheckConfigTest(IntegrationCase):
    def run_with(self, command, config, *flags):
        (self.folder / "checked.toml").write_text('data = "data"\n' + config)
        return holdfast(command, "--config", self.folder / "checked.toml", *flags)

    def assert_refused_alike(self, config, cause):
        checked, served = (self.run_with(command, config, "--http", "127.0.0.1:0", "--resp", "127.0.0.1:0")
                           for command in ("check-config", "serve"))
        self.assertEqual((checked.returncode, checked.stdout, served.returncode), (1, "", 1))
        self.assertIn(cause, checked.stderr)
        self.assertEqual(checked.stderr.splitlines(), served.stderr.splitlines()[-1:])

    def test_good_settings_are_summed_up_and_nothing_is_made(self):
        run = self.run_with("check-config", 'resp = "off"\n' + KEY)
        self.assertEqual((run.returncode, run.stderr), (0, ""))
        self.assertIn("http: 127.0.0.1:7480, resp: off, cluster: off, TLS: off", run.stdout)
        self.assertIn("keys: 1,", run.stdout)
        self.assertFalse((self.folder / "data").exists())

    def test_it_runs_beside_the_node(self):
        node = self.start()
        run = self.run_with("check-config", f'http = "127.0.0.1:{node.http_port}"')
        self.assertEqual(run.returncode, 0, run.stderr)
        self.assertEqual(node.receive(1)["on_hand"], 1)

    def test_wrong_settings(self):
        self.make_certificates("tls")
        causes = {
            "[limits]\nwiat_ms = 1": "line 3: there is no setting",
            '[tls]\ncertificate = "tls/ca.pem"\nkey = "tls/127.0.0.1.key"': "tls.key",
            'cluster = "127.0.0.1:0"\n[peers]\nca = "tls/ca.pem"': "TLS needs peers.certificate",
            'cluster = "127.0.0.2:0"\n' + PEERS: "is not for 127.0.0.2",
            f'ledger = "postgresql://127.0.0.1:{self.reserve_port()}/shop"': "Connection refused"}
        for config, cause in causes.items():
            with self.subTest(cause):
                self.assert_refused_alike(config, cause)

    def test_a_ledger_that_cannot_be_used(self):
        self.start().stop()
        ledger = self.folder / "data/ledger.db"
        with contextlib.closing(sqlite3.connect(ledger)) as database:
            database.execute("PRAGMA user_version = 1000")
        self.assert_refused_alike("", "newer version")
        ledger.unlink()
        self.assert_refused_alike("", "it is missing")
        self.assertEqual(self.run_with("check-config", "", "--settings-only").returncode, 0)

    def test_each_part_that_is_wrong_is_told_at_once(self):
        (self.folder / "data").touch()
        run = self.run_with("check-config", 'http = "0.0.0.0:7479"\ncluster = "0.0.0.0:7481"')
        self.assertEqual(run.returncode, 1)
        for cause in ("without access keys", "links need mutual TLS", "http and resp have the same port",
                      "as the data folder: Not a directory"):
            self.assertIn(cause, run.stderr)
