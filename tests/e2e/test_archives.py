"""tar and zip archives, each read from a file and from a pipe."""

import bz2
import gzip
import io
import lzma
import os
import random
import re
import tarfile
import zipfile

from harness import CommandTest, release_only

PNG = b"\x89PNG\r\n\x1a\n"


class Pipe(io.BytesIO):
    """What is written to it cannot be amended, so a zip member's sizes follow its bytes."""

    def seek(self, *_):
        raise OSError


def tar_of(members, form=tarfile.PAX_FORMAT):
    """A member's value is its bytes, or the type of a link to `a`."""
    with tarfile.open(fileobj=(out := io.BytesIO()), mode="w", format=form) as archive:
        for name, value in members.items():
            info = tarfile.TarInfo(name)
            if isinstance(value, tuple):
                info.type, info.linkname = value[0], "a"
                archive.addfile(info)
            else:
                info.size = len(value)
                archive.addfile(info, io.BytesIO(value))
    return out.getvalue()


def zip_of(members, method=zipfile.ZIP_DEFLATED, file=io.BytesIO, zip64=False):
    with zipfile.ZipFile(out := file(), "w", method) as archive:
        archive.comment = b"a comment"
        for name, value in members.items():
            with archive.open(name, "w", force_zip64=zip64) as member:
                member.write(value)
    return out.getvalue()


PACKERS = {
    "pax": tar_of,
    "gnu": lambda members: tar_of(members, tarfile.GNU_FORMAT),
    "tar.gz": lambda members: gzip.compress(tar_of(members), 1),
    "tar.xz": lambda members: lzma.compress(tar_of(members), preset=0),
    "tar.bz2": lambda members: bz2.compress(tar_of(members), 1),
    "zip": zip_of,
    "stored zip": lambda members: zip_of(members, zipfile.ZIP_STORED),
    "piped zip": lambda members: zip_of(members, file=Pipe),
    "piped zip64": lambda members: zip_of(members, file=Pipe, zip64=True),
    "zip of bzip2": lambda members: zip_of(members, zipfile.ZIP_BZIP2),
}


class Archives(CommandTest):
    def results(self, archive, options=""):
        if archive is not None:
            (self.folder / "f").write_bytes(archive)
        return [self.shell(f"tallyho -m 1G {options} f"), self.shell(f"cat f | tallyho -m 1G {options} --name f")]

    def expect(self, archive, options, out, err=r"\A\Z"):
        for result in self.results(archive, options):
            self.assertRegex(result.stderr.decode(), err)
            self.assertEqual((result.returncode, result.stdout.decode()), (0, out))

    def expect_failure(self, archive, err, options=""):
        for result in self.results(archive, options):
            self.assertRegex(result.stderr.decode(), err)
            self.assertEqual((result.returncode, result.stdout), (1, b""))

    def test_each_member_is_recognised_by_itself(self):
        long = "é/" * 90 + "日本.log"
        members = {
            "./a.csv": b"k\nx\n",
            "b.gz": gzip.compress(b'{"k":"x"}\n'),
            "c": "k=x n=1\n".encode("utf-16"),
            "d.zip": zip_of({"e.tar.xz": lzma.compress(tar_of({"f": b'{"k":"x"}'}), preset=0)}),
            "empty": b"",
            long: b'{"k":"x"}',
            ".git/x": b'{"k":"x"}',
            "g/._x": b'{"k":"x"}',
            "__MACOSX/x": b'{"k":"x"}',
            "logo": PNG,
        }
        names = ["a.csv", "b.gz", "c", "d.zip/e.tar.xz/f", long]
        for kind, pack in PACKERS.items():
            with self.subTest(kind):
                rows = "".join(f"1\tf/{name}\tx\n" for name in names)
                self.expect(pack(members), "-k @file,k", rows, r"\Atallyho: passed over 1 file .*: f/logo\n\Z")

    def test_the_answer_is_that_of_the_files(self):
        draw = random.Random(1)
        sizes = [0, 1, 40_000, 3, 60_000, *(draw.randrange(50) for _ in range(200))]
        members = {
            f"d/{i}": b"\n".join(b"key%d" % draw.randrange(30_000) for _ in range(size)) for i, size in enumerate(sizes)
        }
        (self.folder / "d").mkdir()
        for name, text in members.items():
            (self.folder / name).write_bytes(text)
        for query in ("--all", "-n 5", "--all --words --ngrams 2 -j 1"):
            expected = self.shell(f"tallyho {query} d/*").stdout.decode()
            for kind in ("pax", "tar.gz", "zip"):
                with self.subTest(query=query, kind=kind):
                    self.expect(PACKERS[kind](members), query, expected)

    def test_archives_may_be_joined_or_empty(self):
        one = {"a": b"x\n"}
        self.expect(tar_of(one) + zip_of(one) + zip_of(one) + tar_of(one), "", "4\tx\n")
        for empty in (tar_of({}), zip_of({}), gzip.compress(tar_of({})), tar_of({".a": b"x\n"})):
            self.expect(empty, "", "", "archive that is empty")

    def test_old_and_sparse_tars(self):
        self.shell("echo x > a; tar --format=v7 -cf f a")
        self.expect(None, "", "1\tx\n")
        self.shell("seq 2000 > a; truncate -s 1M a; echo y >> a; truncate -s 2M a; truncate -s 100G lastlog")
        expected = self.shell("tallyho --all a").stdout.decode()
        for form in ("gnu", "pax"):
            self.shell(f"tar --format={form} -Scf f a lastlog")
            self.expect(None, "--all", expected, "not text: f/lastlog")

    def test_links_are_passed_over(self):
        links = {"a": b"x\n", "hard": (tarfile.LNKTYPE,), "soft": (tarfile.SYMTYPE,), "pipe": (tarfile.FIFOTYPE,)}
        self.expect(tar_of(links), "", "1\tx\n", "passed over 2 links in archives: f/hard, f/soft\n")
        link = zipfile.ZipInfo("soft")
        link.external_attr = 0o120777 << 16
        self.expect(zip_of({"a": b"x", link: b"a", "b": b"x\n"}), "", "2\tx\n", "1 link in an archive: f/soft\n")
        crowd = {str(i): b"x" for i in range(3000)}
        self.expect(zip_of(crowd), "", "3000\tx\n")
        self.expect_failure(zip_of(crowd | {link: b"a"}), "has links")

    def test_a_cut_is_an_error(self):
        members = {"a": b"x\n" * 300, "b": b"y\n" * 256}
        whole = tar_of(members)
        for size in (300, 512, 700, 1536, 1600, 2048, 2560, 2700):
            with self.subTest(size):
                self.expect_failure(whole[:size], "f: the tar archive is cut short")
        self.expect_failure(gzip.compress(whole)[:-3], "f: the gzip data is cut short")
        for whole in (zip_of(members), zip_of(members, file=Pipe)):
            marks = [found.start() for found in re.finditer(b"PK", whole)]
            for size in [*marks[1:], *range(4, len(whole), 23), len(whole) - 1]:
                with self.subTest(size):
                    self.expect_failure(whole[:size], "f: the zip archive is cut short")

    def test_damage_is_an_error(self):
        stored = zip_of({"a": b"x\n" * 900, "b": b"y\n"}, zipfile.ZIP_STORED)
        second = stored.rindex(b"PK\3\4")
        tar = tar_of({"a": b"x\n", "b": b"y\n"})
        for archive in (
            stored.replace(b"x\nx\n", b"z\nx\n", 1),
            stored.replace(b"x\n" * 100, b"\0" * 200, 1),
            stored[:second] + b"??" + stored[second + 2 :],
            stored + b"more\n",
            tar[:1024] + b"c" + tar[1025:],
            tar[:1024] + bytes(512) + tar[1536:],
        ):
            self.expect_failure(archive, "archive is corrupt")

    def test_what_cannot_be_read_says_why(self):
        self.shell("echo x > a; zip -qP secret z.zip a; mv z.zip f")
        self.expect_failure(None, "f is encrypted")
        self.expect_failure(zip_of({"META-INF/MANIFEST.MF": b"x\n"}), "f is a Java")
        self.expect_failure(zip_of({"[Content_Types].xml": b"x\n"}), "f is an Office")
        nest = b"x\n"
        for _ in range(5):
            nest = zip_of({"z": nest})
        self.expect_failure(nest, "more than 4 archives deep")
        self.expect_failure(tar_of({"a": b"x\n"}), "f is an archive, which cannot be followed", "-f")

    def test_only_archives_need_the_library(self):
        (self.folder / "libarchive.so.13").touch()
        (self.folder / "f").write_bytes(tar_of({"a": b"x\n"}))
        result = self.shell("export LD_LIBRARY_PATH=.; echo x | tallyho; tallyho f")
        self.assertEqual((result.returncode, result.stdout), (1, b"1\tx\n"))
        self.assertIn(b"f is an archive, and reading it takes libarchive", result.stderr)

    def test_the_first_range_has_all(self):
        archive = tar_of({"a": b"x\n" * 1000})
        self.expect(archive, "--range 0:1", "1000\tx\n")
        self.expect(archive, "--range 1:99999", "")

    def test_problems_name_the_member(self):
        members = {"a": b'{"k":1}\n' * 3 + b"{\n", "b": b'{"k":1}\n' * 2 + b"{\n"}
        self.expect(tar_of(members), "-k k", "5\t1\n", "skipped 2 records; first at f/a:4")

    def test_fields_are_listed_for_each_member(self):
        for result in self.results(zip_of({"a": b'{"k":1}\n', "b.csv": b"x,y\n1,2\n"}), "--fields"):
            self.assertRegex(result.stdout.decode(), r"(?s)\Afile: f/a\nformat: json.*file: f/b.csv\nformat: csv")

    @release_only
    def test_the_budget_that_the_error_names_will_do(self):
        text = os.urandom(300_000).hex("\n", 4).encode()
        many = {f"folder/{i}.log": b"x\n" for i in range(70_000)}
        for archive, top in (
            (gzip.compress(tar_of({"a": text, "b": b"x\nx\nx\n"})), b"3\tx\n"),
            (tar_of({"a.xz": lzma.compress(b"x\n")}), b"1\tx\n"),
            (zip_of(many, zipfile.ZIP_STORED), b"70000\tx\n"),
        ):
            (self.folder / "f").write_bytes(archive)
            for command in ("{} f", "cat f | {}"):
                budget = 1
                for _ in range(3):
                    result = self.shell(command.format(f"prlimit --data={budget << 20} tallyho -m {budget}M -n 1"))
                    if advice := re.search(rb"needs --memory (\d+)M", result.stderr):
                        budget = int(advice[1])
                self.assertEqual((result.stderr, result.stdout), (b"", top))
                self.assertLess(budget, 4 if top != b"1\tx\n" else 100)
