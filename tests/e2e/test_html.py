"""Loads pages in Chromium, from local files, and asks what it made of them."""

import html
import os
import re
import shutil
import unittest

from harness import CommandTest

CHROMIUM = shutil.which("chromium")
QUIET = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking"
QUIET += " --disable-component-update --disable-sync"
HOSTILE = [
    b"<script>document.title='run'</script>",
    b'"><img src=x onerror="document.title=\'run\'">',
    b"</style></title></td></table><!--",
    b"&lt;b&gt; ]]>",
]


@unittest.skipUnless(CHROMIUM, "needs Chromium on the PATH")
class Html(CommandTest):
    def document(self, page: bytes) -> str:
        """The page as the browser has parsed it."""
        file = self.folder / "page.html"
        file.write_bytes(page)
        flags = [*QUIET.split(), f"--user-data-dir={self.folder}/profile", *(["--no-sandbox"] * (os.geteuid() == 0))]
        result = self.run_program(CHROMIUM, *flags, "--dump-dom", file.as_uri())
        self.assertEqual(result.returncode, 0, result.stderr)
        return result.stdout.decode()

    def keys(self, document: str) -> list[str]:
        return [html.unescape(key) for key in re.findall(r'<td class="k"><span>([^<]*)</span></td>', document)]

    def test_keys_stay_text(self) -> None:
        lines = b"\n".join([*HOSTILE, b"a\x1b[2J\xff\xe2\x80\xaeb\x00"])
        document = self.document(self.output("--format", "fields", "-o", "html", stdin=lines))
        self.assertCountEqual(self.keys(document), [*map(bytes.decode, HOSTILE), r"a\x1B[2J\xFF\u202Eb\x00"])
        self.assertNotRegex(document, r"<(script|img)")

    def test_names_in_an_overview_stay_text(self) -> None:
        name = "<img src=x>.tsv"
        (self.folder / name).write_bytes(b"\t".join(HOSTILE[2:]) + b"\n" + b"\t".join(HOSTILE[:2]) + b"\n")
        document = self.document(self.output("--overview", "-o", "html", name))
        self.assertEqual(self.keys(document), [key.decode() for key in HOSTILE[:2]])
        headings = [html.unescape(text) for text in re.findall(r"<h[12]>([^<]*)</h", document)]
        self.assertEqual(headings, [name, *map(bytes.decode, HOSTILE[2:])])
        self.assertNotRegex(document, r"<(script|img)")

    def test_the_policy_stops_a_script(self) -> None:
        page = self.output("-o", "html", stdin=b"a\n").replace(b"</body>", b"<script>document.title='run'</script>")
        self.assertIn("<title>count by key</title>", self.document(page))
