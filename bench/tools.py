"""The command that each tool runs for a task."""

import shlex
from dataclasses import dataclass, replace
from pathlib import Path
from string import Template
from typing import NamedTuple

from inputs import CACHE, Input, quote, shell
from measure import Run
from questions import QUESTIONS
from sql import Dialect, Layout, to_sql

SCRIPTS = Path(__file__).resolve().parent / "peers"
PEERS = CACHE / "peers"
IN_ONE_MIB = "prlimit --data=1048576 --stack=262144"

TEXT = Layout("text")
FIELDS = {name: name for name in ("time", "ip", "url", "status", "bytes", "agent")} | {"path": "url"}
ACCESS = Layout("access", FIELDS | {"seventh": "7", "path": "path", "route": "route"})
CSV = Layout("csv", FIELDS)
LOGFMT = Layout("logfmt", FIELDS)
JSON = Layout(
    "json",
    FIELDS | {"time": "ts", "ip": "request.ip", "url": "request.uri", "path": "request.uri", "agent": "request.agent"},
)


def install_peers() -> None:
    PEERS.mkdir(exist_ok=True)
    if not (PEERS / "node_modules/chdb").exists():
        shell(f"npm install --prefix {quote(PEERS)} chdb >&2")
    if not (PEERS / "conda/bin/duckdb").exists():
        shell(f"micromamba create -y -p {quote(PEERS / 'conda')} -c conda-forge duckdb-cli polars >&2")


class Programs(NamedTuple):
    command: Path
    generator: Path
    counter: Path
    library: Path

    @staticmethod
    def built_in(build: Path) -> "Programs":
        return Programs(build / "tallyho", *(build / f"bench/tallyho-{name}" for name in Programs._fields[1:]))


@dataclass(frozen=True)
class Task:
    """A question about an input."""

    question: str
    input: Input
    layout: Layout = TEXT
    baseline: Input | None = None

    @property
    def options(self) -> str:
        names = {role: shlex.quote(name) for role, name in self.layout.names.items()}
        return Template(QUESTIONS[self.question].options).substitute(names, baseline=self.baseline)

    def run(self, tool: str, command: str, *inputs: Input) -> Run:
        """`inputs` hold the same records in another form, and are read instead."""
        inputs = (inputs or (self.input,)) + ((self.baseline,) if self.baseline else ())
        return Run(tool, command, inputs, f"{self.question} {self.input}")

    def sql(self, dialect: Dialect, path: Path) -> str:
        question = QUESTIONS[self.question]
        template = question.clickhouse if dialect == "clickhouse" and question.clickhouse else question.sql
        return to_sql(template, dialect, self.layout, path, self.baseline.path if self.baseline else None)


def tallyho(program: Path, task: Task, options: str = "", *inputs: Input, before: str = "") -> Run:
    operands = [f"{file}/*" if file.path.suffix == ".parts" else str(file) for file in inputs or (task.input,)]
    command = " ".join(filter(None, [before, quote(program), task.options, options, *operands]))
    return replace(task.run("tallyho", command, *inputs), ours=True)


def piped(program: Path, task: Task, options: str = "") -> Run:
    known = "--format csv" if task.layout.format == "csv" else ""  # A pipe has no name to tell it by.
    command = " ".join(filter(None, [f"cat {task.input} |", quote(program), task.options, options, known]))
    return replace(task.run("tallyho", command), ours=True)


class Feed(NamedTuple):
    """How a peer gets a task's records."""

    input: Input
    piped: bool = False

    @property
    def path(self) -> Path:
        if self.piped:
            return Path("/dev/stdin")
        return self.input.path / "*" if self.input.path.suffix == ".parts" else self.input.path

    def run(self, task: Task, tool: str, command: str) -> Run:
        return task.run(tool, f"cat {self.input} | {command}" if self.piped else command, self.input)


def clickhouse_command(sql: str) -> str:
    return f"NODE_PATH={quote(PEERS / 'node_modules')} node {quote(SCRIPTS / 'clickhouse.js')} {shlex.quote(sql)}"


def clickhouse(task: Task, feed: Feed | None = None) -> Run:
    feed = feed or Feed(task.input)
    sql = task.sql("clickhouse", feed.path)
    if feed.path.suffix != ".gz" and task.layout.format != "csv":
        sql += " settings input_format_parallel_parsing=0, max_block_size=4096"
    return replace(feed.run(task, "ClickHouse", clickhouse_command(sql)), times_itself=True)


def duckdb(task: Task, feed: Feed | None = None) -> Run:
    feed = feed or Feed(task.input)
    sql = (
        f"set preserve_insertion_order=false; copy ({task.sql('duckdb', feed.path)})"
        r" to '/dev/stdout' (header false, delimiter '\t', quote '', escape '')"
    )
    return feed.run(task, "DuckDB", f"{quote(PEERS / 'conda/bin/duckdb')} -c {shlex.quote(sql)}")


def polars(task: Task, source: str, top: int) -> Run:
    command = f"{quote(PEERS / 'conda/bin/python')} {quote(SCRIPTS / 'polars_top.py')} {task.input} {source} {top}"
    return replace(task.run("Polars", command), times_itself=True, breaks_ties=False)


def pipeline(task: Task, top: int, buffer: str = "") -> Run:
    sort = f"sort -S {buffer}" if buffer else "sort"
    keys = f"mawk '{{print $7}}' {task.input} | {sort}" if task.question == "field" else f"{sort} {task.input}"
    run = task.run(f"{sort} pipeline", f"{keys} | uniq -c | {sort} -rn | head -n {top}")
    return replace(run, breaks_ties=False)
