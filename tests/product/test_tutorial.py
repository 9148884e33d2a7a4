"""Runs the commands of docs/tutorial.md as a reader would, and compares what they print with the page."""

import os
import re
import subprocess
from pathlib import Path

from integration_case import PATIENT, ROOT, IntegrationCase, environment
from served_node import PATIENCE_S, ServedNode, wait_for

PAGE = (ROOT / "docs/tutorial.md").read_text(encoding="utf-8")
# A block of commands, and the block of their output if one follows.
STEP = re.compile(r"^```sh\n(.*?)^```\n(?:\n```text\n(.*?)^```\n)?", re.M | re.S)
TIME = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z")
END_OF_STEP = "-- end of step --\n"


def without_times(text):
    return TIME.sub("TIME", text)


class FirstTerminal(ServedNode):
    """The node that the page's own command starts. Only its ports are the test's choice."""

    def __init__(self, command, checkout):
        self.key = None
        self._log = checkout / "log"
        with self._log.open("wb") as log:
            self._process = subprocess.Popen(
                ["bash", "-c", f"exec {command}"], cwd=checkout, stdin=subprocess.DEVNULL, stdout=log,
                stderr=log, env=environment(HTTP="127.0.0.1:0", RESP="127.0.0.1:0", **PATIENT))

    def await_readiness(self):
        self.http_port, self.resp_port = map(int, wait_for(self._find_ports, self.log).groups())
        self.url = f"http://127.0.0.1:{self.http_port}"
        self.call("GET", "/readyz")

    def with_own_ports(self, text):
        ports = {"7480": self.http_port, "7479": self.resp_port}
        return re.sub(r"(?<=:)(7480|7479)\b", lambda found: str(ports[found[0]]), text)


class TutorialTest(IntegrationCase):
    def setUp(self):
        """Lays out a checkout in which the program is already built."""
        super().setUp()
        for name in ("scripts/run", "build/holdfast"):
            (self.folder / name).parent.mkdir()
            (self.folder / name).symlink_to(Path(os.environ["HOLDFAST_PROGRAM"]).resolve())

    def follow(self, page):
        (serve, greeting), *steps = STEP.findall(page)
        node = FirstTerminal(serve, self.folder)
        self.addCleanup(node.kill)
        node.await_readiness()
        self.assertIn(without_times(node.with_own_ports(greeting)), without_times(node.log()))

        # One shell runs them all, since later steps use the variables and functions of earlier ones.
        script = "".join(f"{commands}printf %s '{END_OF_STEP}'\n" for commands, _ in steps)
        shell = subprocess.run(
            ["bash", "-e", "-o", "pipefail", "-c", node.with_own_ports(script)], cwd=self.folder,
            env=environment(URL=node.url), stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT, text=True, timeout=10 * PATIENCE_S)
        for (commands, shown), printed in zip(steps, shell.stdout.split(END_OF_STEP)):
            self.assertEqual(without_times(printed), without_times(shown), f"\nafter:\n{commands}")
        self.assertEqual(shell.returncode, 0, shell.stdout)

    def assert_caught(self, right, wrong):
        self.assertIn(right, PAGE)
        with self.assertRaisesRegex(AssertionError, re.escape(wrong)):
            self.follow(PAGE.replace(right, wrong))

    def test_each_command_prints_what_the_page_shows(self):
        self.follow(PAGE)

    def test_no_block_of_the_page_is_left_out(self):
        self.assertNotIn("```", STEP.sub("", PAGE))

    def test_a_wrong_output_is_caught(self):
        self.assert_caught("17 sold_out", "16 sold_out")

    def test_a_wrong_command_is_caught(self):
        self.assert_caught("holdfast audit --data", "holdfast audit --folder")
