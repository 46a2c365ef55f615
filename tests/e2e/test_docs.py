"""Runs each `$ command` in the docs' console blocks on a terminal, among the example logs, and compares its output."""

import re
import sys

from harness import ROOT, CommandTest

PAGES = ["README.md", "docs/guide.md", "docs/reference.md"]


def examples(page):
    for block in re.findall(r"(?ms)^```console\n(.*?)^```", (ROOT / page).read_text()):
        for example in re.split(r"(?m)^\$ ", block)[1:]:
            yield example.split("\n", 1)


class Docs(CommandTest):
    def setUp(self):
        super().setUp()
        self.run_program(sys.executable, ROOT / "examples/make_logs.py")

    def on_terminal(self, command):
        session = f"stty rows 24 cols 80; NO_COLOR=1; export NO_COLOR; {command}"
        return self.run_program("env", "SHELL=/bin/bash", "script", "-qec", session, "/dev/null")

    def test_examples_print_what_the_docs_show(self):
        for page in PAGES:
            for command, shown in examples(page):
                with self.subTest(page=page, command=command):
                    result = self.on_terminal(command)
                    self.assertEqual(result.stdout.decode().replace("\r\n", "\n").expandtabs(), shown)

    def test_replacements_print_what_the_pipelines_do(self):
        rows = re.findall(r"(?m)^\| `(.*\| sort.*)` \| `(tallyho .*)` \|$", (ROOT / "docs/guide.md").read_text())
        self.assertGreater(len(rows), 4)
        self.shell("gzip -k access.log")
        for pipeline, ours in rows:
            with self.subTest(ours):
                results = [self.shell(command.replace(r"\|", "|")).stdout for command in (pipeline, ours + " -o uniq")]
                theirs, mine = ([line.split() for line in result.splitlines()] for result in results)
                self.assertTrue(mine)
                self.assertEqual(mine, theirs)
