"""--follow, on files that grow, rotate and are truncated while it runs."""

import contextlib
import gzip
import lzma
import os
import shutil
import signal
import subprocess
import time
from collections import Counter
from pathlib import Path

from harness import ENVIRONMENT, TALLYHO, CommandTest, release_only

SMALLEST = ["prlimit", "--data=1048576", "--nofile=16"]


def rows(**counts):
    return "".join(f"{count}\t{key}\n" for key, count in sorted(counts.items(), key=lambda row: (-row[1], row[0])))


def access_line(path, age):
    when = time.strftime("%d/%b/%Y:%H:%M:%S +0000", time.gmtime(time.time() - age))
    return f'10.0.0.1 - - [{when}] "GET {path} HTTP/1.1" 200 5\n'


class Follow(CommandTest):
    def write(self, name, text, mode="ab"):
        with (self.folder / name).open(mode) as file:
            file.write(text.encode() if isinstance(text, str) else text)

    def rename(self, old, new):
        (self.folder / old).rename(self.folder / new)

    def copy_and_truncate(self, name, copy):
        shutil.copyfile(self.folder / name, self.folder / copy)
        os.truncate(self.folder / name, 0)

    @contextlib.contextmanager
    def between_two_looks(self):
        self.process.send_signal(signal.SIGSTOP)
        os.waitid(os.P_PID, self.process.pid, os.WSTOPPED)
        yield
        self.process.send_signal(signal.SIGCONT)

    def start(self, *arguments, under=()):
        (self.folder / "said").mkdir(exist_ok=True)
        self.out, self.err = self.folder / "said/out", self.folder / "said/err"
        command = [*under, TALLYHO, "-f", "--interval", "1s", *arguments]
        with self.out.open("wb") as out, self.err.open("wb") as err:
            self.process = self.enterContext(
                subprocess.Popen(
                    command, stdin=subprocess.PIPE, stdout=out, stderr=err, cwd=self.folder, env=ENVIRONMENT, bufsize=0
                )
            )
        self.addCleanup(self.process.kill)

    def wait_until(self, condition):
        deadline = time.monotonic() + 60
        while not condition():
            said = f"{self.out.read_text()[-500:]!r}, {self.err.read_text()!r}"
            self.assertIsNone(self.process.poll(), said)
            self.assertLess(time.monotonic(), deadline, said)
            time.sleep(0.02)

    def expect(self, result):
        """Waits until the latest result is this one."""
        self.wait_until(lambda: ("\n\n" + self.out.read_text()).endswith("\n\n" + result))

    def test_rotation_keeps_late_lines_and_doubles_none(self):
        self.write("log", "a\nb")
        self.write("log.1", "old\n")
        self.write("log.2.gz", gzip.compress(b"old\nold"))
        self.start("log", "log.1", "log.2.gz", "later")
        self.expect(rows(old=3, a=1))
        self.rename("log", "log.1")
        self.write("log", "new\n")
        self.write("log.1", "c\n")
        self.expect(rows(old=3, a=1, bc=1, new=1))
        self.rename("log", "elsewhere")
        self.write("log", "new\n")
        self.write("later", "a\n")
        self.expect(rows(old=3, a=2, bc=1, new=2))
        self.write("elsewhere", "late\n")
        self.expect(rows(old=3, a=2, bc=1, new=2, late=1))
        self.assertRegex(self.err.read_text(), r"\Atallyho: cannot open later: .*; waiting for it\n\Z")

    def test_a_folder_gains_and_loses_files(self):
        self.write("app.log", "a\n")
        self.write("old.gz", gzip.compress(b"old\n"))
        self.start(".")
        self.expect(rows(a=1, old=1))
        with self.between_two_looks():
            (self.folder / "pod").mkdir()
            self.write("pod/0.log", "b\n")
            self.write("upload.gz", gzip.compress(b"c\n"))
            self.rename("old.gz", "older.gz")
            self.write("app-1.log.gz", gzip.compress(b"a\n"))
            (self.folder / "app.log").unlink()
            self.write("app.log", "d\n")
        self.expect(rows(a=1, b=1, c=1, d=1, old=1))
        shutil.rmtree(self.folder / "pod")
        self.write("last.gz", gzip.compress(b"e\n"))
        self.expect(rows(a=1, b=1, c=1, d=1, e=1, old=1))
        self.assertRegex(
            self.err.read_text(), r"\A(tallyho: passed over ./said/..., to which this process writes\n){2}\Z"
        )

    def test_rotations_between_two_looks_lose_nothing(self):
        self.write("log", "a\n")
        self.start("log")
        self.expect(rows(a=1))
        with self.between_two_looks():
            for turn in range(1, 4):
                for older in range(turn - 1, 0, -1):
                    self.rename(f"log.{older}", f"log.{older + 1}")
                self.rename("log", "log.1")
                self.write("log", "b\n")
        self.expect(rows(b=3, a=1))
        self.assertEqual(self.err.read_text(), "")

    def test_truncation_is_seen_even_after_regrowth(self):
        self.write("log", "a\na\n")
        self.start("log")
        self.expect(rows(a=2))
        self.write("log", "b\n", "wb")
        self.expect(rows(a=2, b=1))
        self.write("log", "c\nc\nc\n", "r+b")
        self.expect(rows(c=3, a=2, b=1))
        self.write("log", bytes(100_000) + b"d\n", "r+b")  # As a writer leaves it that does not append.
        self.expect(rows(c=3, a=2, b=1, d=1))

    def test_regrowth_is_seen_though_the_lines_end_alike(self):
        ending = " " + "x" * 5000 + "\n"
        self.write("log", "a" + ending)
        self.start("-k", "1", "log")
        self.expect(rows(a=1))
        with self.between_two_looks():
            self.write("log", f"b{ending}c{ending}", "wb")
        self.expect(rows(a=1, b=1, c=1))

    def test_lines_that_were_truncated_unseen_are_read_from_the_copies(self):
        self.write("log", "a\nhal")
        self.start("log")
        self.expect(rows(a=1))
        with self.between_two_looks():
            self.write("log", "f\nb\n")
            self.copy_and_truncate("log", "log.2")
            self.write("log", "c\n")
            self.copy_and_truncate("log", "log.1")
            self.write("log", "d\n" * 9)
            self.write("log.err", "stranger\n")
        self.expect(rows(d=9, a=1, b=1, c=1, half=1))

    def test_an_empty_log_may_fill_and_be_truncated_unseen(self):
        self.write("log", "")
        self.write("clock", "tick\n")
        self.write("log.7", "rotated before the run\n")
        os.utime(self.folder / "log", (0, 0))
        os.utime(self.folder / "log.7", (1, 1))
        self.start("log", "clock")
        self.expect(rows(tick=1))
        for turn in (1, 2):
            with self.between_two_looks():
                self.write("log", f"line{turn}\n")
                self.copy_and_truncate("log", "log.1")
                self.write("log.err", "stranger\n")
            self.expect(rows(tick=1, **{f"line{each + 1}": 1 for each in range(turn)}))

    def test_a_copy_under_a_followed_name_is_not_counted_again(self):
        self.write("log", "a\n")
        self.write("log.1", "old\n")
        self.start("log.2", "log.1", "log", "clock")
        self.expect(rows(a=1, old=1))
        shutil.copyfile(self.folder / "log", self.folder / "log.1")
        self.write("log", "late\n")
        self.expect(rows(a=1, old=1, late=1))
        self.write("log", "b\n", "wb")
        self.expect(rows(a=1, old=1, late=1, b=1))
        with self.between_two_looks():
            self.write("log", "c\n")
            self.rename("log.1", "log.2")
            self.copy_and_truncate("log", "log.1")
        self.expect(rows(a=1, old=1, late=1, b=1, c=1))
        self.write("clock", "tick\n")
        self.expect(rows(a=1, old=1, late=1, b=1, c=1, tick=1))

    def tick(self, **counts):
        """Expects these counts, and still does after a copy would have been read."""
        for _ in range(3):
            self.ticks = getattr(self, "ticks", 0) + 1
            self.write("clock", "tick\n")
            self.expect(rows(tick=self.ticks, **counts))

    def compress(self, name, archive):
        """As gzip does it: the archive grows under its final name."""
        data = gzip.compress((self.folder / name).read_bytes())
        self.write(archive, data[:12], "wb")
        time.sleep(0.7)
        self.write(archive, data[12:])
        (self.folder / name).unlink()

    def test_a_rotated_file_is_not_counted_again_once_compressed(self):
        self.write("log", "a\n")
        self.write("log.1", "old\n")
        self.start("log", "log.1", "log.1.gz", "log.2.gz", "log.3.gz", "clock")
        self.expect(rows(a=1, old=1))
        self.compress("log.1", "log.2.gz")
        self.write("log", "b\n")
        self.rename("log", "log.1")
        self.compress("log.1", "log.1.gz")
        self.write("log.3.gz", gzip.compress(b"unseen\n"))
        self.tick(a=1, old=1, b=1, unseen=1)
        self.assertNotIn("missed", self.err.read_text())

    def test_copies_in_another_folder_are_not_counted_again(self):
        (self.folder / "old").mkdir()
        self.write("log", "a\n")
        self.start("log", "old/log-20240101", "old/log-20240102", "old/log-20240102.gz", "clock")
        self.expect(rows(a=1))
        self.rename("log", "log.tmp")
        self.write("log", "b\n")
        shutil.copyfile(self.folder / "log.tmp", self.folder / "old/log-20240101")
        (self.folder / "log.tmp").unlink()
        self.expect(rows(a=1, b=1))
        with self.between_two_looks():
            self.write("log", "c\n")
            self.copy_and_truncate("log", "old/log-20240102")
        self.expect(rows(a=1, b=1, c=1))
        self.compress("old/log-20240102", "old/log-20240102.gz")
        self.tick(a=1, b=1, c=1)

    def test_lines_that_only_an_archive_has_are_told(self):
        self.write("log", "a\n")
        self.start("log", "log.1.gz", "clock")
        self.expect(rows(a=1))
        self.write("log.1.gz", gzip.compress(b"a\nlate\n"))
        os.truncate(self.folder / "log", 0)
        self.tick(a=1)
        self.assertIn("log.1.gz: missed 5 bytes", self.err.read_text())

    def test_longer_new_contents_are_no_loss(self):
        self.write("log", "x\n")
        self.start("log", "clock")
        self.expect(rows(x=1))
        with self.between_two_looks():
            for i in "123":
                self.copy_and_truncate("log", f"log.{i}")
                self.write("log", f"y{i}\n")
        self.expect(rows(x=1, y1=1, y2=1, y3=1))
        self.tick(x=1, y1=1, y2=1, y3=1)
        self.assertNotIn("missed", self.err.read_text())

    def test_files_that_came_and_went_unseen_are_told(self):
        self.write("log", "a\n")
        self.start("log")
        self.expect(rows(a=1))
        with self.between_two_looks():
            for key in "bcde":
                self.rename("log", "log.1")
                self.write("log", f"{key}\n")
        self.expect(rows(a=1, d=1, e=1))
        self.wait_until(self.err.read_text)
        self.assertRegex(self.err.read_text(), r"\Atallyho: log: missed 2 files that were rotated away.*\n\Z")

    def test_a_closed_file_is_found_after_its_rotation(self):
        names = [f"log{i}" for i in range(20)]
        for name in names:
            self.write(name, "a\n")
        self.start(*names, under=["prlimit", "--nofile=16"])
        self.expect(rows(a=20))
        with self.between_two_looks():
            for name in names:
                self.write(name, "b\n")
                self.rename(name, f"{name}.1")
        self.expect(rows(a=20, b=20))

    def test_each_rotated_table_has_its_own_header(self):
        self.write("t.csv", 'name,size\nx,1\n"y\n')
        self.start("-k", "name", "--sum", "size", "t.csv")
        self.expect("1\t1\tx\n")
        self.write("t.csv", 'z",2\n')
        self.rename("t.csv", "t.old")
        self.write("t.csv", "size;name\n5;x\n")
        self.expect("2\t6\tx\n1\t2\ty\\nz\n")

    def test_half_a_character_is_waited_for(self):
        text = "\ufeffa\n東\n".encode("utf-16-le")
        self.write("log", text[:-3])
        self.start("log")
        self.expect(rows(a=1))
        self.write("log", text[-3:])
        self.expect(rows(a=1, 東=1))

    def test_window_dates_the_backlog(self):
        ages = {"day": 86400, "hour": 3700, "minute": 60, "slow": 3700, "now": 0}
        self.write("log", "".join(access_line(path, age) for path, age in ages.items()))
        self.write("stale", access_line("stale", 0))
        os.utime(self.folder / "stale", (0, 0))
        self.start("-k", "7", "--window", "1h", "log", "stale")
        self.expect(rows(minute=1, slow=1, now=1))
        self.write("log", access_line("late", 86400))
        self.expect(rows(minute=1, slow=1, now=1, late=1))

    def test_new_lines_of_a_long_quiet_log_take_their_year_from_the_clock(self):
        self.write("log", "when,k\n")
        self.write("log", time.strftime("%b %d %H:%M:%S,a\n", time.gmtime(time.time() - 7200)))
        os.utime(self.folder / "log", (0, 0))
        self.start("-k", "k", "--since", "1d", "log")
        self.expect(rows(a=1))
        self.write("log", time.strftime("%b %d %H:%M:%S,b\n", time.gmtime()))
        self.expect(rows(a=1, b=1))

    def test_records_leave_the_window_and_the_baseline_stays(self):
        self.write("before", "a\nb\n")
        self.start("--window", "4s", "--vs", "before")
        self.process.stdin.write(b"a\na\n")
        self.wait_until(lambda: "1\t2\t1\ta\n-1\t0\t1\tb\n" in self.out.read_text())
        self.expect("-1\t0\t1\ta\n-1\t0\t1\tb\n")

    def test_problems_are_told_once_and_do_not_end_the_run(self):
        self.start("-k", "user")
        self.process.stdin.write(b'{"a":1}\n{"a":\n')
        self.expect("1\t\n")
        self.process.stdin.write(b'{"a":\n{"a":\n{"user":"x"}\n')
        self.expect("1\t\n1\tx\n")
        self.assertEqual(self.err.read_text().count("skipped"), 1)
        self.process.stdin.close()
        self.assertEqual(self.process.wait(60), 0)
        self.assertRegex(
            self.err.read_text(),
            r"\A.*skipped 1 record; first at standard input:2.*\n.*so far, no record has a field named 'user'.*\n"
            r".*skipped 2 records; first at standard input:3.*\n\Z",
        )

    def test_inputs_that_end_give_what_a_plain_run_does(self):
        log = "".join(access_line(f"/{i * i % 997}", i) for i in range(5000)).encode()
        self.write("old.gz", gzip.compress(log[: log.index(b"\n", 9999) + 1]))
        for query in [
            "--all",
            "--ngrams 3",
            "-k path --percentile 50:bytes --distinct time --strategy sort",
            "--every 10m --max bytes",
            "-k path --per ip --vs old.gz --strategy partition",
        ]:
            with self.subTest(query):
                arguments = [*query.split(), "old.gz", "-"]
                followed = self.output("-f", "--interval", "1h", *arguments, stdin=log)
                self.assertEqual(followed, self.output(*arguments, stdin=log))

    def test_a_saved_result_is_only_a_baseline(self):
        self.output("--save", "saved", stdin=b"a\n")
        self.assertEqual(self.output("-f", "--interval", "1h", "--vs", "saved", stdin=b"a\na\n"), b"1\t2\t1\ta\n")
        self.output("-k", "2", "--save", "keyed", stdin=b"x a\n")
        self.assertEqual(self.output("-f", "--interval", "1h", "--vs", "keyed", stdin=b"y a\n"), b"0\t1\t1\ta\n")
        self.assertIn(b"cannot be followed", self.tallyho("-f", "saved").stderr)

    def test_a_pipe_may_be_compressed(self):
        self.assertEqual(self.output("-f", "--interval", "1h", "-m", "128M", stdin=lzma.compress(b"a\n")), b"1\ta\n")

    def test_every_step_of_a_window_fits_the_smallest_budget_without_disk(self):
        self.write("log", "".join(access_line(f"/{age % 3}", age) for age in range(35_400, 0, -100)))
        self.start("-k", "7", "-m", "1M", "--strategy", "hash", "--window", "10h", "log", "-")
        self.expect("118\t/0\n118\t/1\n118\t/2\n")

    def test_idling_costs_nothing(self):
        self.write("log", "".join(f"{i}\n" for i in range(500_000)))
        self.start("-n", "1", "log")
        self.expect("1\t0\n")

        def nanoseconds():
            return int(Path(f"/proc/{self.process.pid}/schedstat").read_text().split()[0])

        busy, results = nanoseconds(), self.out.read_text().count("\t")
        self.wait_until(lambda: self.out.read_text().count("\t") >= results + 2)
        self.assertLess(nanoseconds() - busy, busy / 5)

    @release_only
    def test_many_files_and_keys_in_the_smallest_budget(self):
        names = [f"log{i}" for i in range(30)]
        counts = Counter()

        def grow():
            for number, name in enumerate(names):
                keys = [f"key{i * i % 100_003}" for i in range(number * 3000, number * 3000 + 5000)]
                counts.update(keys)
                self.write(name, "\n".join(keys) + "\n")

        grow()
        self.start("-m", "1M", "--all", "--window", "1h", *names, under=SMALLEST)
        self.expect(rows(**counts))
        grow()
        self.expect(rows(**counts))
