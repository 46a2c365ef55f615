"""What the end-to-end tests share. $TALLYHO names the command under test."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
TALLYHO = Path(os.environ.get("TALLYHO", ROOT / "build/release/tallyho")).resolve()
SANITIZED = bool(os.environ.get("TALLYHO_SANITIZE"))
ENVIRONMENT = {**os.environ, "PATH": f"{TALLYHO.parent}:{os.environ['PATH']}", "TZ": "UTC"}

release_only = unittest.skipIf(SANITIZED, "sanitizers need more memory and time than this test allows")


class CommandTest(unittest.TestCase):
    """Gives each test an empty folder, in which its commands run."""

    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def run_program(self, *command, stdin=b""):
        return subprocess.run(
            command, input=stdin, capture_output=True, cwd=self.folder, env=ENVIRONMENT, timeout=120, check=False
        )

    def tallyho(self, *arguments, stdin=b""):
        return self.run_program(TALLYHO, *arguments, stdin=stdin)

    def shell(self, script):
        """Runs a bash script that has `tallyho` on its PATH."""
        return self.run_program("bash", "-o", "pipefail", "-c", script)

    def output(self, *arguments, stdin=b""):
        """The standard output of a run that must succeed and have nothing to report."""
        result = self.tallyho(*arguments, stdin=stdin)
        self.assertEqual((result.returncode, result.stderr), (0, b""))
        return result.stdout
