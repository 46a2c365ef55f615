"""Runs the shell scripts in cases/*.toml.

Each has `run`, and may have `out` (with " | " for a tab), `exit`, and `err`, a pattern for standard error.
"""

import re
import tomllib
from pathlib import Path

from harness import CommandTest, release_only

CASES = Path(__file__).resolve().parent / "cases"
# A kernel limit on memory, or 400,000 lines and more.
TOO_MUCH_FOR_SANITIZERS = re.compile(r"in_1m|prlimit|(keys|seq|seq -f \S+) ([4-9]\d{5}|\d{7})")


class Cases(CommandTest):
    def check(self, case):
        result = self.shell(f"source '{CASES}/functions.sh'\n{case['run']}")
        errors = result.stderr.decode(errors="replace")
        self.assertEqual(result.returncode, case.get("exit", 0), errors)
        self.assertEqual(result.stdout.decode().replace("\t", " | "), case.get("out", ""))
        self.assertRegex(errors, re.compile(case.get("err", r"\A\Z"), re.DOTALL))


def add_test(name, case):
    def test(self):
        self.check(case)

    setattr(Cases, name, release_only(test) if TOO_MUCH_FOR_SANITIZERS.search(case["run"]) else test)


for file in sorted(CASES.glob("*.toml")):
    for title, body in tomllib.loads(file.read_text()).items():
        add_test(f"test_{file.stem}_{title.replace('-', '_')}", body)
