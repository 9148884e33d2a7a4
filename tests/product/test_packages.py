"""What the scripts install, on a Debian that has nothing yet."""

import re
import subprocess
import tempfile
import unittest
from pathlib import Path

SCRIPT = Path(__file__).resolve().parents[2] / "scripts/packages.sh"


class PackageTest(unittest.TestCase):
    def setUp(self):
        self.lists = self.enterContext(tempfile.TemporaryDirectory())
        Path(self.lists, "status").touch()
        self.apt("update")

    def apt(self, words):
        """On a system without any package. The shell expands `words`."""
        script = f'source "$1"; apt_with_own_lists "$2" -o Dir::State::status="$2/status" {words}'
        run = subprocess.run(["bash", "-ec", script, "bash", SCRIPT, self.lists],
                             capture_output=True, text=True)
        self.assertEqual(run.returncode, 0, run.stdout + run.stderr)
        return run.stdout

    def installed_with(self, packages):
        plan = self.apt(f"install --simulate --no-install-recommends {packages}")
        return set(re.findall(r"^Inst (\S+)", plan, re.M))

    def test_the_packages_of_all_tasks_fit_together(self):
        # Asked for all at once, apt avoids conflicts that it runs into with one task after another.
        everything = set()
        for task in re.findall(r"^(\w+_packages)=", SCRIPT.read_text(), re.M):
            everything |= self.installed_with(f"${{{task}[@]}}")
        self.assertLessEqual({"libc6", "libboost1.81-dev", "shellcheck"},
                             self.installed_with(" ".join(sorted(everything))))
