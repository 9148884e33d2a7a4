"""The manual's examples, and the libraries that it names, against a node."""

import json
import re
import subprocess

from integration_case import ROOT, IntegrationCase, environment, toml_entry
from served_node import PATIENCE_S, wait_for
from signatures import SECRET

CLIENTS = ROOT / "tests/clients"
INTERPRETERS = {"sh": ["bash", "-e"], "python": ["/usr/bin/python3"], "js": ["node", "--input-type=module"],
                "php": ["php"]}
SOON_IDLE = "[limits]\nidle_ms = 2000\n"


class ClientTest(IntegrationCase):
    def run_example(self, node, client, *changes):
        """Runs the first example under that heading, with each (old, new) replaced. Returns its lines."""
        manual = (ROOT / "docs/clients.md").read_text(encoding="utf-8")
        language, code = re.search(rf"^## {client}$.*?^```(\w+)\n(.*?)^```", manual, re.M | re.S).groups()
        for old, new in [("7479", str(node.resp_port)), *changes]:
            self.assertIn(old, code)
            code = code.replace(old, new)
        run = subprocess.run(INTERPRETERS[language], input=code, cwd=CLIENTS, env=environment(), text=True,
                             capture_output=True, timeout=PATIENCE_S)
        self.assertEqual(run.returncode, 0, run.stdout + run.stderr)
        return run.stdout.splitlines()

    def test_each_example_sells_and_then_hears_sold_out(self):
        node = self.start()
        self.assertEqual(self.run_example(node, "redis-cli"), ["10", "ordered", "sold_out"])
        self.assertEqual(self.run_example(node, "redis-py"), ["b'paid'", "[b'ordered', b'ordered']"])
        for client, sold in (("ioredis", "ordered"), ("node-redis", "ordered"), ("phpredis", "sold")):
            self.assertEqual(self.run_example(node, client), [sold])
        node.reserve("the-rest", "MUG", 2)
        for client in ("ioredis", "node-redis", "phpredis"):
            self.assertIn("sold_out", self.run_example(node, client, ('-1"', '-2"'))[0])

    def test_phpredis_reads_words_only_when_told_to(self):
        node = self.start()
        node.receive(1)
        too_many = ('"MUG", 1', '"MUG", 2')
        no_option = ("$client->setOption", "// ")
        no_command = ('$client->rawCommand("CLIENT"', "// ")
        for changes, heard in (([no_option], "sold_out"), ([no_command], "sold_out"),
                               ([no_option, no_command], "1")):
            self.assertEqual(self.run_example(node, "phpredis", too_many, *changes), [f"not sold: {heard}"])

    def test_the_examples_outlive_an_idle_connection(self):
        node = self.start(SOON_IDLE)
        node.receive(2)
        reconnected = "await new Promise((resume) => client.once('ready', resume));\nconsole.log("
        self.assertEqual(self.run_example(node, "node-redis", ("console.log(", reconnected)), ["ordered"])
        self.assertEqual(self.run_example(node, "phpredis", ("$answer = ", "sleep(3); $answer = ")), ["sold"])

    def test_the_cloudevents_sdk_reads_the_webhooks(self):
        output = self.folder / "received"
        with output.open("wb") as lines:
            receiver = self.enterContext(
                subprocess.Popen(["node", CLIENTS / "cloudevents-receiver.js"], stdout=lines))
        self.addCleanup(receiver.kill)
        port = int(wait_for(output.read_text, lambda: "the receiver has not started"))
        node = self.start(toml_entry("webhooks", url=f"http://127.0.0.1:{port}", secret=SECRET, parallel=1,
                                     content_type="application/cloudevents+json"))
        node.receive(1)
        node.reserve("SO-1", "MUG", 1, customer="Zoë")
        self.eventually(lambda: [json.loads(line) for line in output.read_bytes().splitlines()[1:]],
                        node.events())
