"""Times each feature through each interface and budget, on inputs that nothing was tuned to."""

import statistics
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import report
import tools
from inputs import Data
from measure import Run, RunError, Stopwatch
from sql import Layout, Term
from tools import ACCESS, CSV, JSON, TEXT, Feed, Programs, Task

ON_TEXT = ("lines", "lines-all", "tokens", "words")
ON_NAMES = ("url", "ignore-case", "replace", "all")
ON_REQUESTS = (*ON_NAMES, "agent", "two-keys", "where", "field-bigrams", "sum", "max", "distinct", "percentile", "per")
ON_RECORDS = (*ON_REQUESTS, "every", "since")
ON_LOG = (*ON_RECORDS, "route", "grep", "vs")
ON_ALL = (*ON_LOG, "field", "regex", *ON_TEXT)

WITHOUT_CR = {"line": Term("trimRight(line, '\\r')", "line")}
DEEP = Layout("json", {role: "in." * 8 + name for role, name in JSON.names.items()})
FASTLY = {"url": "request_path", "path": "request_path", "ip": "client_ip", "agent": "user_agent"}
FASTLY |= {"status": "response_status", "bytes": "response_bytes"}


class Kind(NamedTuple):
    layout: Layout = ACCESS
    questions: tuple[str, ...] = ON_ALL
    marker: str = ""  # In a real sample, the text to tag in each round. Other inputs are the generator's shapes.


INPUTS = {
    "one-key.log": Kind(),
    "distinct.log": Kind(),
    "sorted.log": Kind(),
    "long-keys.log": Kind(),
    "prefix.log": Kind(),
    "cyrillic.log": Kind(),
    "crlf.log": Kind(replace(ACCESS, terms=WITHOUT_CR)),
    "bad-lines.log": Kind(replace(ACCESS, parses="awk[9] <> ''"), ON_LOG),
    "wide-csv.csv": Kind(CSV, ON_RECORDS),
    "deep-json.jsonl": Kind(DEEP, ON_REQUESTS),
    "apache-combined.log": Kind(marker='"GET /'),
    "fastly.jsonl": Kind(Layout("json", FASTLY), ON_REQUESTS, '"request_path":"/'),
    "grafana.logfmt": Kind(Layout("logfmt", {"url": "logger"}), ON_NAMES, "logger="),
    "castle-solutions.csv": Kind(Layout("csv", {"url": "Castle 10"}), ON_NAMES, ",1"),
    "moby-dick.txt": Kind(replace(TEXT, terms=WITHOUT_CR), ON_TEXT, "ing"),
    "gogol-dead-souls.txt": Kind(TEXT, ON_TEXT, "ого"),
}
SAMPLES = [name for name, kind in INPUTS.items() if kind.marker]
BUDGETS = {"default": "", "64M": "-m 64M", "1M": "-m 1M"}
# Some of its lines pass 1/64 of 1M, and are refused.
PAST_THE_LIMIT = {("gogol-dead-souls/lines", "1M"), ("gogol-dead-souls/lines-all", "1M")}


@dataclass(frozen=True)
class Cell:
    name: str  # EXTENT/INPUT/QUESTION/INTERFACE/BUDGET
    ours: Run
    peers: tuple[Run, ...]


def tasks(data: Data, samples: Path | None) -> Iterator[tuple[str, Task]]:
    for name, (layout, questions, marker) in INPUTS.items():
        if not marker:
            file = data.generated(name, Path(name).stem)
        elif samples and (samples / name).exists():
            file = data.repeated(samples / name, marker)
        else:
            continue
        for question in questions:
            baseline = file.part(f"{file.path.name}.half", 1, 2) if question == "vs" else None
            yield f"{Path(name).stem}/{question}", Task(question, file, layout, baseline)


def cells(data: Data, samples: Path | None, programs: Programs) -> Iterator[Cell]:
    for extent, sized, files in (("small", data.cut_to(1000), 10), ("large", data, 4000)):
        for name, task in tasks(sized, samples):
            packed = task.input.filtered(f"{task.input.path.name}.gz", "gzip -1")
            parts = task.input.scattered(files)
            text = Feed(task.input)
            for budget, option in BUDGETS.items():
                if (name, budget) in PAST_THE_LIMIT:
                    continue
                for interface, ours, feed in (
                    ("file", tools.tallyho(programs.command, task, option), text),
                    ("files", tools.tallyho(programs.command, task, option, parts), Feed(parts)),
                    ("pipe", tools.piped(programs.command, task, option), Feed(task.input, piped=True)),
                    ("gzip", tools.tallyho(programs.command, task, option, packed), Feed(packed)),
                    ("library", tools.tallyho(programs.library, task, option), text),
                ):
                    peers = tools.clickhouse(task, feed), tools.duckdb(task, feed)
                    yield Cell(f"{extent}/{name}/{interface}/{budget}", ours, peers)


def print_summary(speedups: dict[str, float]) -> None:
    groups: dict[str, list[float]] = defaultdict(list)
    for name, speedup in speedups.items():
        extent, _, _, interface, budget = name.split("/")
        groups[f"{extent}/*/*/{interface}/{budget}"].append(speedup)
    print(report.heading("cells", "how many", "slower than a peer", "worst ratio", "median ratio"))
    for name, ratios in groups.items():
        counts = len(ratios), sum(ratio < 1 for ratio in ratios)
        print(report.row([f"`{name}`", *map(str, counts), f"{min(ratios):.2f}x", f"{statistics.median(ratios):.2f}x"]))


def corners(chosen: Sequence[Cell], stopwatch: Stopwatch) -> bool:
    """Prints the cells, furthest behind first. Returns whether every run succeeded and every answer agreed."""
    first_answers: dict[str, Run] = {}
    ranked: list[tuple[float, float, list[str]]] = []
    sound = True
    for number, cell in enumerate(chosen, 1):
        print(f"{number}/{len(chosen)} {cell.name}", file=sys.stderr)
        try:
            ours = stopwatch.measure(cell.ours)
            fastest = stopwatch.fastest(cell.peers)
            peers = filter(stopwatch.wanted, cell.peers)
            for other in (first_answers.setdefault(cell.ours.question, cell.ours), *peers):
                stopwatch.compare(cell.ours, other)
        except RunError as error:
            print(f"{cell.name}: {error}", file=sys.stderr)
            ranked.append((-1, 0, [cell.name, *[""] * 5, "**failed**"]))
            sound = False
            continue
        speedup, against = 0.0, [""] * 4
        if fastest:
            seconds = stopwatch.measure(fastest).seconds
            speedup = seconds / ours.seconds
            against = [fastest.tool, report.duration(seconds), f"{speedup:.2f}x", report.verdict(speedup >= 1)]
        texts = [cell.name, report.duration(ours.seconds), report.mebibytes(ours.memory), *against]
        ranked.append((speedup, -ours.seconds, texts))
    print(report.heading("cell", "time", "peak memory", "fastest peer", "its time", "ratio", "at least 1x"))
    for _, _, texts in sorted(ranked):
        print(report.row(texts))
    print()
    print_summary({texts[0]: speedup for speedup, _, texts in ranked if speedup > 0})
    return sound
