"""Secrets from files and variables, variables that are no setting, and listeners that are off."""

import re

import psutil

from integration_case import IntegrationCase, Node, holdfast, toml_entry
from receiver import Receiver
from served_node import key_config, wait_for
from signatures import SECRET, sign

# As echo, printf, Notepad and a careless paste leave a secret.
SAVED_AS = ("{}\n", "{}", "\ufeff{}\r\n", "\n  {} \n\n")
KEY_FROM = '[[keys]]\nname = "{}"\nrole = "admin"\nkey = {}\n'


class SecretsTest(IntegrationCase):
    def save(self, name, text, encoding="utf-8"):
        (self.folder / name).write_bytes(text.encode(encoding))
        return self.folder / name

    def refusal(self, config="", **settings):
        """What check-config says, which may never have the secret."""
        run = holdfast("check-config", "--settings-only", "--config", self.save("wrong.toml", config),
                       **settings)
        self.assertEqual((run.returncode, run.stdout), (1, ""), run.stderr)
        self.assertNotIn("hunter2", run.stderr)
        return run.stderr

    def test_a_key_may_be_in_a_file_however_that_was_saved(self):
        config = KEY_FROM.format("variable", '{ variable = "HOLDFAST_SHOPS_KEY" }')
        for number, layout in enumerate(SAVED_AS):
            self.save(f"key-{number}", layout.format(f"hf_{number}"))
            config += KEY_FROM.format(number, f'{{ file = "key-{number}" }}')
        node = self.start(config, key="hf_shop", variables={"HOLDFAST_SHOPS_KEY": "hf_shop\n"})
        self.assertEqual(node.call("GET", "/v1/key")["name"], "variable")
        self.assertNotIn("is no setting", node.log())
        for number in range(len(SAVED_AS)):
            self.assertEqual(node.send("GET", "/v1/key", key=f"hf_{number}")[1]["name"], str(number))
            run = holdfast("stock", "--url", node.url, KEY_FILE=self.folder / f"key-{number}")
            self.assertEqual(run.returncode, 0, run.stderr)

    def test_the_keys_of_a_variable_replace_those_of_the_file(self):
        node = self.start(key_config("old", "admin", "old-key"), key="new-key",
                          variables={"HOLDFAST_KEYS": key_config("new", "reader", "new-key")})
        self.assertEqual(node.call("GET", "/v1/key")["role"], "reader")
        self.assert_refused(node.send("GET", "/v1/key", key="old-key"), 401, "unauthorized")

    def test_sighup_reads_a_file_of_keys_again_but_keeps_the_keys_if_it_is_empty(self):
        keys = self.save("keys.toml", "\ufeff" + key_config("office", "admin", "first").replace("\n", "\r\n"))
        node = self.start(key="first", variables={"HOLDFAST_KEYS_FILE": str(keys)})
        keys.write_text("")
        self.assertIn("HOLDFAST_KEYS_FILE must hold [[keys]]", node.reload())
        self.assertEqual(node.call("GET", "/v1/key")["name"], "office")
        keys.write_text(key_config("depot", "admin", "second"))
        self.assertIn("reloaded 1 keys", node.reload())
        self.assertEqual([node.send("GET", "/v1/key", key=key)[0] for key in ("first", "second")], [401, 200])

    def test_a_webhook_and_a_callback_sign_with_secrets_from_elsewhere(self):
        receiver = self.enterContext(Receiver())
        self.save("secret", SECRET + "\n")
        hooks = self.save("hooks.toml", '[[webhooks]]\nname = "wms"\nurl = { variable = "WMS_URL" }\n'
                                        'secret = { file = "secret" }\n')
        node = self.start(variables={
            "HOLDFAST_WEBHOOKS_FILE": str(hooks), "WMS_URL": receiver.url, "PAYMENTS": SECRET,
            "HOLDFAST_CALLBACKS": 'callbacks = [{ name = "payments", secret = { variable = "PAYMENTS" } }]'})
        node.await_delivery("webhook:wms")
        node.receive(1)
        _, headers, body, _ = wait_for(lambda: receiver.posts, node.log)[0]
        self.assertEqual(headers["webhook-signature"],
                         sign(SECRET, headers["webhook-id"], headers["webhook-timestamp"], body))
        self.assertIn("1 callbacks", node.reload())

    def test_the_urls_of_the_ledger_and_of_redis_may_be_in_files(self):
        port = self.reserve_port()
        url = self.save("url", f"\ufeffpostgresql://shop:hunter2@127.0.0.1:{port}/shop\r\n")
        config = self.save("shop.toml", 'ledger = { file = "url" }')
        for run in (holdfast("audit", LEDGER_FILE=url), holdfast("audit", "--config", config)):
            self.assertIn(f"port {port} failed", run.stderr)
            self.assertNotIn("hunter2", run.stderr)
        self.assertIn("HOLDFAST_REDIS_FILE must be redis://", self.refusal(REDIS_FILE=url))

    def test_a_secret_that_cannot_be_had_is_refused_with_the_cause(self):
        causes = {self.folder / "missing": "No such file", self.folder: "Is a directory",
                  self.save("empty", "\r\n"): "is empty", self.save("two", "a\nhunter2\n"): "several lines",
                  self.save("wide", "hunter2", "utf-16"): "save it as UTF-8",
                  self.save("huge", "hunter2" * 200_000): "has over",
                  "postgresql://shop:hunter2@db": "cannot be read"}
        for file, cause in causes.items():
            with self.subTest(cause):
                self.assertRegex(self.refusal(LEDGER_FILE=file), f"HOLDFAST_LEDGER_FILE .*{cause}")
                self.assertRegex(self.refusal(KEY_FROM.format("a", f'{{ file = "{file}" }}')),
                                 f"line 4: keys.key .*{cause}")

    def test_a_secret_in_the_wrong_place_is_refused_and_not_repeated(self):
        causes = {'"hf_hunter2"': "only its sha256", '{ variable = "hf_hunter2" }': "is not set",
                  '{ env = "KEY" }': '{ variable = "NAME" }', '{ file = "a" }\nsha256 = ""': "both"}
        for value, cause in causes.items():
            self.assertIn(cause, self.refusal(KEY_FROM.format("a", value)))
        self.assertIn("HOLDFAST_KEYS, line 1: this must be TOML", self.refusal(KEYS="hf_hunter2"))
        self.assertIn("must hold [[keys]]", self.refusal(KEYS=toml_entry("callbacks", secret="hunter2")))
        self.assertIn("not both", self.refusal(LEDGER="postgresql://:hunter2@db", LEDGER_FILE="url"))


class VariablesTest(IntegrationCase):
    def test_only_a_variable_that_nothing_reads_is_warned_of(self):
        variables = {"HOLDFAST_LEGDER": "hunter2", "HOLDFAST_KEY": "a-client's", "HOLDFAST_NODE": "beaten"}
        node = self.start("", "--log-format", "json", variables=variables)
        self.assertEqual(re.findall(r'"warning".*(HOLDFAST_\w+).* is no setting', node.log()),
                         ["HOLDFAST_LEGDER"])
        self.assertNotIn("hunter2", node.log())
        self.assertIn("HOLDFAST_LEGDER", holdfast("audit", "--data", node.data, LEGDER="x").stderr)
        self.assertIn('"HOLDFAST_KEYS" is empty', holdfast("check-config", "--settings-only", KEYS="").stderr)


class ListenersTest(IntegrationCase):
    def serve(self, *flags):
        """Returns the node, what it announced, and the ports that it listens on."""
        node = Node(self.folder, "a", "", flags, key=None, ca=None, data="data")
        self.addCleanup(node.stop)
        process = psutil.Process(node.launch().pid)
        log = wait_for(lambda: re.search(r"serving .*\n", node.log()), node.log)[0]
        return node, log, [each.laddr.port for each in process.connections() if each.status == "LISTEN"]

    def test_the_redis_protocol_alone(self):
        node, log, (port,) = self.serve("--http", "off", "--resp", "127.0.0.1:0")
        self.assertIn(f"HTTP off, Redis protocol on 127.0.0.1:{port}", log)
        node.resp_port = port
        with node.door() as door:
            self.assertEqual(door.say("PING"), "+PONG")

    def test_http_alone(self):
        node, log, (port,) = self.serve("--http", "127.0.0.1:0", "--resp", "off")
        self.assertIn(f"HTTP on 127.0.0.1:{port}, Redis protocol off", log)
        node.http_port = port
        self.assertEqual(node.receive(2)["on_hand"], 2)

    def test_neither_is_only_for_a_node_of_a_cluster(self):
        run = holdfast("serve", "--data", self.folder / "data", HTTP="off", RESP="off")
        self.assertEqual(run.returncode, 1)
        self.assertIn("nothing could call the node", run.stderr)
        node, _, ports = self.serve("--http", "off", "--resp", "off", "--cluster", "127.0.0.1:0")
        self.assertEqual(len(ports), 1)
        self.assertIn("reloaded", node.reload())
