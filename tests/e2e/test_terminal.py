"""The command in a real terminal: a tmux server of the test's own."""

import re
import time

from harness import CommandTest

WIDTH = 70
PROMPT = "ready>"


class Terminal(CommandTest):
    def setUp(self):
        super().setUp()
        shell = f"env -u NO_COLOR HOME='{self.folder}' LC_ALL=C.UTF-8 HISTFILE= PS1='{PROMPT} ' bash --norc"
        self.tmux("new-session", "-d", "-x", str(WIDTH), "-y", "16", shell)
        self.addCleanup(self.tmux, "kill-server")
        self.wait_for(PROMPT)

    def tmux(self, *arguments):
        result = self.run_program("tmux", "-u", "-f", "/dev/null", "-S", self.folder / "tmux", *arguments)
        self.assertEqual(result.returncode, 0, result.stderr)
        return result.stdout.decode()

    def enter(self, line):
        self.tmux("send-keys", line, "Enter")

    def wait_for(self, pattern):
        deadline = time.monotonic() + 30
        while not re.search(pattern, screen := self.tmux("capture-pane", "-p").rstrip()):
            self.assertLess(time.monotonic(), deadline, f"no {pattern!r} in:\n{screen}")
            time.sleep(0.02)
        return screen

    def append(self, text):
        with (self.folder / "log").open("a") as log:
            log.write(text)

    def test_the_table_fits_and_shows_keys_as_text(self):
        self.append(("/start" + "x" * 200 + "end\n") * 3 + "東京" * 40 + "\n\n\033[2J\n")
        self.enter("tallyho log")
        lines = self.wait_for("6 in all, 0 not shown").splitlines()
        self.assertRegex(lines[2], r"^    3   50.0%  █+  /startx+…x+end$")
        self.assertEqual(len(lines[2]), WIDTH)
        self.assertEqual([line.split()[-1][:8] for line in lines[3:6]], ["(empty)", r"\x1B[2J", "東京" * 4])
        self.assertIn("in all", lines[6])

    def test_colour_unless_no_color(self):
        self.append("a\n")
        for setting, coloured in [("NO_COLOR=1", False), ("NO_COLOR=", True)]:
            self.enter(f"clear; {setting} tallyho log; echo done-{coloured}")
            self.wait_for(f"not shown\ndone-{coloured}")
            self.assertEqual("\033[36m" in self.tmux("capture-pane", "-p", "-e"), coloured)

    def test_no_input_is_explained(self):
        self.enter("tallyho -k 1; echo status $?")
        self.wait_for(r"(?s)tallyho: no input.*status 2")

    def test_progress_shows_and_an_interrupt_erases_it(self):
        self.enter("while seq 99999; do sleep 0.1; done | tallyho")
        self.wait_for(r"reading [\d.]+ .iB, [\d.]+ .iB/s")
        self.tmux("send-keys", "C-c")
        self.assertNotIn("reading", self.wait_for(PROMPT + r"\Z"))

    def test_follow_redraws_in_place(self):
        self.append("first\n")
        self.enter("tallyho -f --all log")
        self.wait_for("1 in all")
        self.append("second\n" * 2)
        screen = self.wait_for(r"2 .* second\n +1 .* first\n3 in all")
        self.assertEqual(screen.count("share"), 1)
        self.append("".join(f"{number}\n" for number in range(100)))
        self.assertEqual(self.wait_for("90 more lines").count("share"), 1)
        self.tmux("send-keys", "C-c")
        self.wait_for(f"more lines\n+{PROMPT}")
        self.assertEqual(self.tmux("display", "-p", "#{wrap_flag} #{cursor_flag} #{alternate_on}"), "1 1 0\n")

    def test_zsh_completes_flags_and_choices(self):
        (self.folder / "_tallyho").write_bytes(self.output("--generate", "zsh"))
        (self.folder / ".zshrc").write_text("fpath+=(~); autoload compinit; compinit -u -D; PS1='zsh> '\n")
        self.enter("exec zsh -d")
        self.wait_for("zsh>")
        self.tmux("send-keys", "tallyho --perc", "Tab", "95:x -o mark", "Tab")
        self.wait_for("--percentile=95:x -o markdown")
