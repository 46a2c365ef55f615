"""What the tests of the installed package share. `./dev test-python` runs them."""

import contextlib
import subprocess
import sys
import tempfile
import unittest
import warnings
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
COMMAND = Path(sys.executable).parent / "tallyho"


class PackageTest(unittest.TestCase):
    """Runs in a folder with the example logs, and takes a warning for a failure."""

    @classmethod
    def setUpClass(cls):
        cls.enterClassContext(contextlib.chdir(cls.enterClassContext(tempfile.TemporaryDirectory())))
        subprocess.run([sys.executable, ROOT / "examples/make_logs.py", "."], check=True)

    def setUp(self):
        self.enterContext(warnings.catch_warnings(action="error"))
