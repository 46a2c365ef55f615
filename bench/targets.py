"""Every target for speed and memory, as data."""

import shlex
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum

import tools
from inputs import Data, Input, quote
from measure import Run
from questions import COLUMNS
from sql import Layout
from tools import ACCESS, CSV, JSON, LOGFMT, Programs, Task, clickhouse, duckdb, pipeline, polars

COMBINED = (
    '$remote_addr - $remote_user [$time_local] "$request" $status $body_bytes_sent "$http_referer" "$http_user_agent"'
)

# The most that each question about the log may cost, as a multiple of the time of `-k 7`.
COSTS = {
    "url": 1.5, "agent": 2, "ignore-case": 2, "grep": 2, "all": 2, "where": 2, "route": 2.5, "sum": 2.5,
    "every": 2.5, "since": 2.5, "per": 3, "regex": 4, "distinct": 8, "percentile": 8,
}  # fmt: skip

# awk programs that make one array of JSON Lines.
JSON_ARRAYS = {
    "json-array": r'{ printf "%s%s", NR == 1 ? "[" : ",", $0 } END { print "]" }',
    "json-indented": (
        r'{ gsub(/,"/, ",\n    \""); gsub(/":/, "\": "); gsub(/\{"/, "{\n    \""); gsub(/\}/, "\n  }");'
        r' printf "%s\n  %s", NR == 1 ? "[" : ",", $0 } END { print "\n]" }'
    ),
}


class Goal(Enum):
    """What a case's bound limits. The value is how the target is written."""

    SPEEDUP = "at least {}x as fast"
    TIME = "at most {}x the time"
    TIME_PER_BYTE = "at most {}x the time for each byte"
    MEMORY = "at most {}x the memory"
    MEBIBYTES = "at most {} MiB"
    DISK = "disk at most {}x the input"


@dataclass(frozen=True)
class Case:
    name: str
    ours: Run
    goal: Goal
    bound: float
    rivals: tuple[Run, ...] = ()  # The fastest of these sets the ratio.
    witnesses: tuple[Run, ...] = ()  # These only confirm the answer.


def plain(tool: str, command: str, file: Input) -> Run:
    return Run(tool, f"{command} {file}", (file,))


def named(run: Run, tool: str) -> tuple[Run]:
    """Another run of tallyho, as a rival."""
    return (replace(run, tool=tool),)


class Targets:
    """The cases, in groups that give them the first part of their names."""

    def __init__(self, data: Data, programs: Programs) -> None:
        self.data, self.program, self.counter = data, programs.command, programs.counter
        self.tenfold = replace(data, size=10 * data.size)
        self.log = Task("field", data.generated("log.log", "log"), ACCESS)
        self.prose = Task("spaced-tokens", data.generated("prose.txt", "prose", 200_000))
        self.zipf = Task("lines-100", data.generated("words-zipf.txt", "zipf", data.scaled(30_000_000)))
        self.flat = self.flat_words(data)
        self.urls = Task("lines", data.urls("urls-1M.txt", data.scaled(1_000_000)))
        self.words = {"words-zipf": self.zipf, "words-flat": self.flat}

    @staticmethod
    def flat_words(data: Data) -> Task:
        return Task("lines-100", data.generated("words-flat.txt", "flat", data.scaled(30_000_000)))

    @staticmethod
    def peers(task: Task, source: str = "lines", top: int = 100) -> tuple[Run, ...]:
        return clickhouse(task), duckdb(task), polars(task, source, top)

    def ours(self, task: Task, options: str = "", *inputs: Input, before: str = "") -> Run:
        return tools.tallyho(self.program, task, options, *inputs, before=before)

    def about_log(self, question: str) -> Task:
        return replace(self.log, question=question)

    def cases(self) -> Iterator[Case]:
        groups = self.counting, self.budgets, self.formats, self.blocks, self.app, self.measures, self.costs
        for group in (*groups, self.surveys, self.reuse, self.scaling):
            yield from (replace(case, name=f"{group.__name__}/{case.name}") for case in group())

    def counting(self) -> Iterator[Case]:
        for name, task, bound, peers in (
            ("log", self.log, 3, self.peers(self.log, "field", 5)),
            ("prose", self.prose, 4, self.peers(self.prose, "tokens")),
            ("words-zipf", self.zipf, 4, self.peers(self.zipf)),
            ("words-flat", self.flat, 3, self.peers(self.flat)),
            ("urls-1M", self.urls, 2.5, self.peers(self.urls, top=5)),
        ):
            yield Case(name, self.ours(task), Goal.SPEEDUP, bound, peers)
            yield Case(f"{name}/avx2", self.ours(task, before="TALLYHO_SIMD=avx2"), Goal.SPEEDUP, 2.5, peers)
        for name, task in self.words.items():
            yield Case(f"{name}/memory", self.ours(task), Goal.MEMORY, 0.5, (duckdb(task),))
        count = Run("cat | wc -l", f"cat {self.log.input} | wc -l", (self.log.input,))
        yield Case("pipe", tools.piped(self.program, self.log), Goal.TIME, 1, (count,), (duckdb(self.log),))
        few = replace(self.log, input=self.data.cut_to(1000).generated("log.log", "log"))
        yield Case("1000-lines", self.ours(few), Goal.TIME, 1, (pipeline(few, 5),))

    def budgets(self) -> Iterator[Case]:
        for (name, task), bound in zip(self.words.items(), (2, 1), strict=True):
            tiny = self.ours(task, "-m 1M", before=tools.IN_ONE_MIB)
            yield Case(f"{name}/1M", tiny, Goal.SPEEDUP, bound, self.peers(task))
            sort = self.ours(task, "--strategy sort -m 64M")
            yield Case(f"{name}/sort", sort, Goal.SPEEDUP, 5, (pipeline(task, 100, "64M"),))
        for name, task, bound in (("words-zipf", self.zipf, 450), ("urls-1M", self.urls, 75)):
            yield Case(f"{name}/hash", self.ours(task, "--strategy hash"), Goal.MEBIBYTES, bound, (), (duckdb(task),))
        sort = self.ours(self.urls, "--strategy sort -m 4M")
        yield Case("urls-1M/sort", sort, Goal.MEBIBYTES, 10, (), (duckdb(self.urls),))
        tenfold = replace(self.ours(self.flat_words(self.tenfold), "-m 64M"), watch_disk=True)
        tenth = named(self.ours(self.flat, "-m 64M"), "a tenth of it")
        yield Case("tenfold/time", tenfold, Goal.TIME, 13, tenth)
        yield Case("tenfold/disk", tenfold, Goal.DISK, 1.5)

    def formats(self) -> Iterator[Case]:
        by_name = self.about_log("url")
        yield Case("access", self.ours(by_name), Goal.SPEEDUP, 2.5, self.peers(by_name, "field", 5))
        for name, file, layout, bound in (("csv", "table.csv", CSV, 3), ("json", "events.jsonl", JSON, 2.5)):
            task = Task("url", self.data.generated(file, name), layout)
            yield Case(name, self.ours(task), Goal.SPEEDUP, bound, self.peers(task, name, 5))
        lines = Task("url", self.data.generated("events.jsonl", "json"), JSON)
        for name, script in JSON_ARRAYS.items():
            array = self.ours(lines, "", lines.input.filtered(f"{name}.json", f"awk {shlex.quote(script)}"))
            yield Case(name, array, Goal.TIME_PER_BYTE, 1.5, named(self.ours(lines), "JSON Lines"))
        usual = named(self.ours(by_name), "-k url")
        logfmt = Task("url", self.data.generated("events.logfmt", "logfmt"), LOGFMT)
        yield Case("logfmt", self.ours(logfmt), Goal.TIME, 2, usual, (duckdb(logfmt),))
        yield Case("log-format", self.ours(by_name, f"--log-format '{COMBINED}'"), Goal.TIME, 2, usual)

        log, witness = self.log.input, (duckdb(self.log),)
        gzip, zstd = log.filtered("log.gz", "gzip"), log.filtered("log.zst", "zstd")
        for name, packed, check in (("gzip", gzip, "igzip -t"), ("zstd", zstd, "zstd -t")):
            yield Case(name, self.ours(self.log, "", packed), Goal.TIME, 1.1, (plain(check, check, packed),), witness)
        rotated = self.ours(self.log, "", *(log.part(f"log.{n}.gz", n, 8, "gzip") for n in range(1, 9)))
        yield Case("rotated", rotated, Goal.SPEEDUP, 1.3, named(self.ours(self.log, "", gzip), "one .gz file"))

    def blocks(self) -> Iterator[Case]:
        """Compressed files whose parts are independent."""
        log, witness = self.log.input, (duckdb(self.log),)
        for name, packed, check, bound in (
            ("bzip2", log.filtered("log.bz2", "lbzip2"), "lbzip2 -t", 1.15),
            ("xz", log.filtered("log.xz", "xz -1 -T2 --block-size=8M"), "xz -T0 -t", 1.2),
        ):
            yield Case(name, self.ours(self.log, "", packed), Goal.TIME, bound, (plain(check, check, packed),), witness)
        for name, suffix, whole, in_parts, bound in (
            ("zstd", "zst", "zstd", "pzstd -q", 0.75),
            ("gzip", "gz", "gzip", "split -b 4MB --filter=gzip", 0.8),
        ):
            one = named(self.ours(self.log, "", log.filtered(f"log.{suffix}", whole)), "one member")
            many = self.ours(self.log, "", log.filtered(f"log-members.{suffix}", in_parts))
            yield Case(name, many, Goal.TIME, bound, one)

    def app(self) -> Iterator[Case]:
        """An application's log, whose lines all differ but come from few print statements."""
        log = self.data.generated("app.log", "app", 870)
        for question, bound in (("level", 2.5), ("tokens", 4)):
            task = Task(question, log)
            yield Case(question, self.ours(task), Goal.SPEEDUP, bound, (clickhouse(task), duckdb(task)))
        task = Task("patterns", log)
        masking = tuple(replace(peer(task), question=f"masked {log}") for peer in (clickhouse, duckdb))
        yield Case("patterns", self.ours(task), Goal.SPEEDUP, 6, masking)

    def measures(self) -> Iterator[Case]:
        before, after = (self.log.input.part(f"log-half-{n}.log", n, 2) for n in (1, 2))
        for task, bound in (
            *((self.about_log(question), 2.5) for question in ("sum", "every")),
            *((self.about_log(question), 2) for question in ("distinct", "percentile", "per")),
            (Task("vs", after, ACCESS, before), 2),
            (replace(self.prose, question="bigrams"), 2),
        ):
            yield Case(task.question, self.ours(task), Goal.SPEEDUP, bound, (clickhouse(task), duckdb(task)))

    def costs(self) -> Iterator[Case]:
        for question, bound in COSTS.items():
            task = self.about_log(question)
            yield Case(question, self.ours(task), Goal.TIME, bound, named(self.ours(self.log), "-k 7"), (duckdb(task),))

    def surveys(self) -> Iterator[Case]:
        """Many rankings from one pass."""
        columns = Layout("csv", {name: name for name in COLUMNS})
        each = Task("each", self.data.generated("table.csv", "csv"), columns)
        yield Case("each", self.ours(each), Goal.SPEEDUP, 2.5, (clickhouse(each), duckdb(each)))
        log = self.log.input
        overview = replace(plain("tallyho", f"{quote(self.program)} --overview", log), ours=True)
        yield Case("overview", overview, Goal.TIME, 6, named(self.ours(self.about_log("url")), "-k url"))
        goaccess = plain("GoAccess", "goaccess --log-format=COMBINED --no-progress -o report.json", log)
        yield Case("overview/goaccess", overview, Goal.SPEEDUP, 10, (goaccess,))

    def reuse(self) -> Iterator[Case]:
        """Results that other programs take further."""
        everything = replace(self.flat, question="lines-all")
        yield Case("all", self.ours(everything), Goal.SPEEDUP, 2, (duckdb(everything),))
        save = f"{quote(self.program)} --save -"
        for name, task in self.words.items():
            merge = self.ours(task, "", *(task.input.part(f"{name}-{n}.th", n, 2, save, self.program) for n in (1, 2)))
            yield Case(f"merge/{name}", merge, Goal.SPEEDUP, 2, named(self.ours(task), "counting the text"))
        counter, boost = (
            replace(self.zipf.run(tool, f"{quote(self.counter)} {tool} {self.zipf.input}"), times_itself=True)
            for tool in ("tallyho", "boost")
        )
        yield Case("counter", replace(counter, ours=True), Goal.SPEEDUP, 2, (boost,))

    def scaling(self) -> Iterator[Case]:
        for name, task in {"log": self.log, "prose": self.prose, **self.words}.items():
            two = self.ours(task, "-j 2")
            yield Case(f"{name}/2-threads", two, Goal.SPEEDUP, 1.7, named(self.ours(task, "-j 1"), "-j 1"))
        many = self.ours(self.zipf, "-j 64")
        yield Case("64-threads/memory", many, Goal.MEMORY, 2, named(self.ours(self.zipf, "-j 2"), "-j 2"))
        capped = self.ours(self.flat, "-j 64 -m 64M", before="prlimit --data=67108864")
        yield Case("64-threads/budget", capped, Goal.MEBIBYTES, 70, (), named(self.ours(self.flat, "-j 2"), "-j 2"))
        read = replace(plain("reading it", "cat >/dev/null", self.log.input), cold=True)
        yield Case("cold", replace(self.ours(self.log), cold=True), Goal.TIME, 1.15, (read,), (duckdb(self.log),))
        large = replace(self.log, input=self.tenfold.generated("log.log", "log"))
        tenth = named(self.ours(self.log), "a tenth of it")
        yield Case("tenfold/time", self.ours(large), Goal.TIME, 11, tenth, (clickhouse(large),))
        yield Case("tenfold/memory", self.ours(large), Goal.MEMORY, 1.5, tenth)
