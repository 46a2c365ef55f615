"""Checks the overview against the commands that it shows."""

import json
import random
import sys
import tarfile
from typing import Any

from harness import ROOT, CommandTest, release_only

Item = dict[str, Any]


def program_log(lines: int) -> str:
    draw = random.Random(1)
    messages = [
        "INFO user {} logged in",
        "WARN slow query took {}ms",
        "ERROR lost block {}\n  at Reader.read(R.java:1)",
    ]
    return "".join(
        f"2024-05-02 10:{line // 60 % 60:02}:{line % 60:02},001 {draw.choice(messages).format(line)}\n"
        for line in range(lines)
    )


class Overview(CommandTest):
    def setUp(self) -> None:
        super().setUp()
        self.run_program(sys.executable, ROOT / "examples/make_logs.py")
        self.write("it's a.csv", 'day,"a, b",7,,$x\n2024-01-31,1,é,x,\n2024-03-01,1,\x1b[2J,y,"2,5"\n,-3.5,é,y,\n')
        self.write("java.log", program_log(900))
        self.write(
            "syslog", "".join(f"May  2 10:00:0{n} web sshd[{n}]: {'Failed' if n % 3 else 'ok'} {n}\n" for n in range(9))
        )
        self.write(
            "pino.json",
            "".join(f'{{"level":{30 + n % 4 * 10},"time":17146440000{n:02},"msg":"job {n}"}}\n' for n in range(30)),
        )
        self.write(
            "rows.json", json.dumps([{"id": n, "tags": ["a"], "user": {"city": "Oslo"}} for n in range(9)], indent=1)
        )
        self.write("trail.json", json.dumps({"Records": [{"at": f"2024-05-0{n + 1}", "op": "Get"} for n in range(9)]}))
        self.write("poem.txt", "the rain\nthe rain\nin Spain\n")

    def write(self, name: str, text: str) -> None:
        (self.folder / name).write_text(text)

    def items(self, *arguments: str) -> list[Item]:
        result = self.tallyho("--overview", "-o", "json", *arguments)
        self.assertEqual(result.returncode, 0, result.stderr)
        return [json.loads(line) for line in result.stdout.splitlines()]

    def check_commands(self, *arguments: str) -> list[str]:
        """Returns the titles of the parts."""
        items = self.items(*arguments)
        commands = [item for item in items if item["item"] == "command"]
        for command in commands:
            with self.subTest(command["value"]):
                part = [
                    item for item in items if (item["section"], item["part"]) == (command["section"], command["part"])
                ]
                shown = [(item["count"], item["bytes"], item["value"]) for item in part if item["item"] == "row"]
                result = self.shell(command["value"] + " -n 5 -o json")
                self.assertEqual(result.returncode, 0, result.stderr)
                rows = [list(json.loads(line).values()) for line in result.stdout.splitlines()]
                self.assertTrue(shown)
                self.assertEqual(shown, [(row[0], row[1] if len(row) == 3 else None, row[-1]) for row in rows])
        return [command["part"] for command in commands]

    def test_requests(self) -> None:
        ranked = ["status", "route", "bytes", "routes with most errors", "client", "agent"]
        self.assertEqual(self.check_commands("access.log"), ["every 1h", *ranked])
        self.assertEqual(self.check_commands("access.log", "access.log.1"), ["every 2h", *ranked])
        self.assertEqual(
            self.check_commands("app.jsonl"), ["every 1h", "status", "route", "routes with most errors", "client"]
        )

    def test_other_logs(self) -> None:
        patterns = ["patterns", "patterns of errors"]
        self.assertEqual(self.check_commands("java.log"), ["every 1m", "level", *patterns])
        self.assertEqual(self.check_commands("syslog"), ["every 1s", "program", *patterns])
        self.assertEqual(self.check_commands("pino.json"), ["every 1s", "level", *patterns])

    def test_logs_in_wrappers(self) -> None:
        self.write("compose", "db-1   | 2024-05-02 10:00:00 INFO ready\nweb-1  | Listening\n" * 9)
        self.assertIn("program", self.check_commands("compose"))
        requests = (self.folder / "access.log").read_text().splitlines()[:9]
        self.write("nginx", "".join(f"May  2 10:00:00 web nginx[1]: {line}\n" for line in ["started", *requests]))
        self.assertIn("status", self.check_commands("nginx"))

    def test_tables_and_text(self) -> None:
        self.assertEqual(self.check_commands("it's a.csv"), ["every 2d", "day", "a, b", "7", "field 4", "$x"])
        self.assertEqual(self.check_commands("rows.json"), ["id", "tags", "user.city"])
        self.assertEqual(self.check_commands("trail.json"), ["every 12h", "Records[].at", "Records[].op"])
        self.assertEqual(self.check_commands("poem.txt"), ["lines", "words"])

    def test_facts_of_fields(self) -> None:
        facts = {(item["part"], item["item"]): item["value"] for item in self.items("it's a.csv")}
        expected = {
            "day": ["2", "1", "2024-01-31T00:00:00+00:00", "2024-03-01T00:00:00+00:00"],
            "a, b": ["2", "0", "-3.5", "1"],
        }
        for part, values in expected.items():
            self.assertEqual([facts[part, name] for name in ("distinct", "missing", "min", "max")], values)
        self.assertNotIn(("7", "min"), facts)

    def test_filters_apply_and_are_in_the_commands(self) -> None:
        filters = [
            "-w",
            "url~^/(api|products)/",
            "-v",
            "it's\t$HOME",
            "-g",
            "IPHONE",
            "-i",
            "--since",
            "2024-05-02T13:30",
        ]
        self.assertIn("every 30m", self.check_commands(*filters, "access.log"))
        self.assertIn("patterns of errors", self.check_commands("-g", "Reader", "java.log"))

    def test_files_of_several_formats(self) -> None:
        with tarfile.open(self.folder / "some.tar", "w") as archive:
            for name in ("syslog", "it's a.csv", "poem.txt"):
                archive.add(self.folder / name, name)
        self.assertEqual(len(self.check_commands("some.tar")), 12)
        (self.folder / "some.tar").unlink()
        self.write("empty", "")
        self.write("more.json", '{"id":1,"late":true}\n')
        self.check_commands(".")
        items = self.items(".")
        self.assertEqual(
            [item["value"] for item in items if (item["section"], item["item"]) == ("1", "file")],
            ["./access.log", "./access.log.1"],
        )
        self.assertEqual(items, self.items("-j", "1", "."))

    def test_a_pipe_gives_the_same_page(self) -> None:
        for name in ("access.log", "app.jsonl", "java.log"):
            page = (
                self.output("--overview", name)
                .replace(f" {name}\n".encode(), b"\n")
                .replace(name.encode(), b"standard input")
            )
            self.assertEqual(self.shell(f"gzip < {name} | tallyho --overview").stdout, page)

    @release_only
    def test_the_budget_changes_nothing(self) -> None:
        draw = random.Random(1)
        self.write(
            "big.csv", "id,n,text\n" + "".join(f"{n},{draw.randrange(99999)},{draw.random()}\n" for n in range(200_000))
        )
        self.write(
            "big.log",
            "".join(f"2024-05-02 10:00:00 ERROR {''.join(draw.choices('abcdefgh ', k=40))}\n" for _ in range(100_000)),
        )
        for name in ("big.csv", "big.log"):
            small = self.shell(f"prlimit --data={16 << 20} tallyho --overview -m 16M --stats {name}")
            self.assertEqual(small.stdout, self.output("--overview", name))
            self.assertNotIn(b"spilled_bytes: 0", small.stderr)
