import doctest
import os
import re
import time
from unittest import mock

from support import ROOT, PackageTest


class Docs(PackageTest):
    def test_examples_print_what_the_page_shows(self):
        self.addCleanup(time.tzset)
        self.enterContext(mock.patch.dict(os.environ, TZ="UTC", COLUMNS="80"))
        time.tzset()
        page = re.sub(r"(?m)^```$", "", (ROOT / "docs/python.md").read_text())
        examples = doctest.DocTestParser().get_doctest(page, {}, "python.md", None, 0)
        failed, attempted = doctest.DocTestRunner().run(examples)
        self.assertEqual(failed, 0)
        self.assertGreater(attempted, 10)
