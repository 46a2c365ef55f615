"""The command line: its errors, its help, and how the process ends."""

import re
import unittest

from harness import ROOT, SANITIZED, CommandTest

WRONG_USAGE = [
    (["--wrods"], "unknown option '--wrods'; did you mean --words?"),
    (["--precentile=95:x"], "unknown option '--precentile'; did you mean --percentile?"),
    (["--st"], "did you mean --stop, --strict, --stats, --strategy or --started?"),
    (["--zzz"], "unknown option '--zzz'; see tallyho --help"),
    (["-x"], "unknown option '-x'"),
    (["-5"], "the number of rows is -n N"),
    (["--all=yes"], "--all takes no value"),
    (["-k"], "-k needs FIELDS"),
    (["--replace", "a"], "--replace needs RE TEXT"),
    (["-k", "1,,2"], "-k: expected numbers or names between commas, such as 1,7 or ip,url, not '1,,2'"),
    (["-k", '"open'], "not '\"open'"),
    (["--top", "ten"], "--top: expected a whole number, not 'ten'"),
    (["-n", "-1"], "not '-1'"),
    (["-j", "0"], "-j: expected at least 1, not '0'"),
    (["-j", "4294967296"], "expected at most 4294967295"),
    (["-d", "::"], "expected one character"),
    (["-m", "1023K"], "-m: expected at least 1M, not '1023K'"),
    (["-m", "lots"], "'lots'"),
    (["--every", "soon"], "'soon'"),
    (["--percentile", "95"], "expected PERCENT:FIELD"),
    (["-o", "xml"], "expected table, tsv, csv, json, markdown, uniq or html, not 'xml'"),
    (["-o", "\033[2J\u202e"], r"not '\x1B[2J\u202E'"),
    (["--since", ""], "--since: the value is empty"),
    (["--range", "9:1"], "two ascending offsets"),
    (["-e", "a", "-e", "b"], "-e can be given only once"),
    (["--words", "--tokens"], "choose one of --tokens and --words"),
    (["--window", "1m"], "need --follow"),
    (["--shards", "2"], "need --save"),
    (["-f", "--save", "x"], "choose one of"),
    (["--vs", "-"], "standard input cannot be both sides"),
]


class Usage(CommandTest):
    def test_a_wrong_command_line_gets_one_line_and_exit_2(self):
        for arguments, message in WRONG_USAGE:
            with self.subTest(arguments):
                result = self.tallyho(*arguments)
                self.assertEqual((result.returncode, result.stdout), (2, b""))
                self.assertRegex(result.stderr.decode(), rf"\Atallyho: .*{re.escape(message)}.*\n\Z")

    def test_flags_may_follow_files_until_two_dashes(self):
        (self.folder / "a").write_text("x 1\n")
        (self.folder / "-n").write_text("y 1\n")
        self.assertEqual(self.output("a", "-k2", "--output=uniq", "--", "-n"), b"      2 1\n")

    def test_a_quoted_name_may_hold_a_comma(self):
        self.assertEqual(self.output("-k", '"a,b",c', stdin=b'{"a,b":"x","c":"y"}\n'), b"1\tx\ty\n")

    def test_a_range_and_a_name_apply_to_their_file(self):
        (self.folder / "f").write_text("a\nb\nc\n")
        self.assertEqual(self.output("--range", "0:2", "f", "f", "--range", "4:6"), b"1\ta\n1\tc\n")
        self.assertEqual(self.output("--name", "x.csv", "-k", "b", stdin=b"a,b\n1,2\n"), b"1\t2\n")


class Ending(CommandTest):
    def test_a_message_shows_control_bytes_as_text(self):
        result = self.tallyho(b"no\033[2J\xffsuch")
        self.assertEqual(result.returncode, 1)
        self.assertIn(rb"no\x1B[2J\xFFsuch", result.stderr)

    def test_a_failed_write_is_reported(self):
        for script in [
            "tallyho --help > /dev/full",
            "seq 9999 > f; ulimit -f 1; tallyho --all f > out",
            "seq 99999 > f; tallyho -m 1M --all < f >&-",
        ]:
            result = self.shell(script)
            self.assertEqual(result.returncode, 1, script)
            self.assertIn(b"cannot write standard output", result.stderr)

    def test_a_closed_standard_error_does_not_hide_a_failure(self):
        self.assertEqual(self.shell("exec 2> >(:); wait $!; tallyho absent").returncode, 1)


class Documents(CommandTest):
    def flags(self):
        return re.findall(r"(?m)^  (?:-., |    )(--[a-z-]+)", self.output("--help").decode())

    def test_short_help_fits_a_small_screen(self):
        lines = self.output("-h").decode().splitlines()
        self.assertLess(len(lines), 24)
        self.assertLessEqual(max(map(len, lines)), 80)

    def test_version(self):
        self.assertRegex(self.output("--version"), rb"\Atallyho \d+\.\d+\.\d+\n\Z")

    def test_the_man_page_and_the_reference_have_every_flag(self):
        page = self.shell("tallyho --generate man | groff -man -ww -Tascii -P-cbou")
        self.assertEqual(page.stderr, b"")
        self.assertIn("--percentile", self.flags())
        for text in [page.stdout.decode(), (ROOT / "docs/reference.md").read_text()]:
            self.assertEqual([flag for flag in self.flags() if not re.search(flag + r"(?![\w-])", text)], [])

    def test_bash_completes_flags_and_choices(self):
        script = """source <(tallyho --generate bash)
            _tallyho tallyho --perc tallyho; echo "${COMPREPLY[*]}"
            _tallyho tallyho t -o; echo "${COMPREPLY[*]}" """
        self.assertEqual(self.shell(script).stdout, b"--percentile\ntable tsv\n")

    def test_fish_completes_choices(self):
        script = "tallyho --generate fish | source; complete -C 'tallyho --strategy pa'"
        result = self.run_program("env", f"HOME={self.folder}", "fish", "--no-config", "-c", script)
        self.assertRegex(result.stdout, rb"\Apartition\t")


@unittest.skipIf(SANITIZED, "sanitizers need /proc")
class WithoutProc(CommandTest):
    def test_results_are_saved(self):
        def without_proc(script):
            return self.run_program("unshare", "-rm", "sh", "-ec", f"mount -t tmpfs none /proc; {script}")

        if without_proc("true").returncode != 0:
            self.skipTest("it needs a mount namespace")
        result = without_proc("""echo a > f; tallyho --save all f; tallyho --save all all f
            tallyho --shards 2 --save o f
            tallyho --save /dev/stdout f >> all; tallyho --save /dev/fd/3 f 3>> all; tallyho all o.*; ls -A""")
        self.assertEqual((result.stdout, result.stderr), (b"5\ta\nall\nf\no.0\no.1\n", b""))
