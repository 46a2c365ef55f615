"""Races the Spark driver against Spark SQL, in one warm application on a cluster of two one-core workers."""

import shlex
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import report
from cluster import SETTINGS, Cluster
from inputs import CACHE, MIB
from measure import RunError, Stopwatch, prepare_cache
from pyspark import SparkConf, SparkContext
from pyspark.sql import SparkSession
from tallyho_job import Job
from tallyho_plan import Plan
from tallyho_spark import with_defaults
from targets import Goal, Targets
from tools import Programs, Task

PATIENCE = 25.0  # Seconds. A contestant that has used this much is not run again.
WARM_UP_SIZE = 40 * MIB  # Enough for a task on each worker.


@dataclass(frozen=True)
class Case:
    name: str
    task: Task
    key: str  # In SQL.
    top: int
    bound: float


def cases(targets: Targets) -> list[Case]:
    seventh = "substring_index(substring_index(value, ' ', 7), ' ', -1)"
    return [Case("log", targets.log, seventh, 5, 2), Case("words-zipf", targets.zipf, "value", 100, 4)]


class Track:
    def __init__(self, session: SparkSession, binary: Path, folder: Path, stopwatch: Stopwatch) -> None:
        self.session: Any = session
        self.binary, self.folder, self.stopwatch = str(binary), folder, stopwatch

    def ours(self, case: Case, file: Path) -> str:
        context, output = self.session.sparkContext, self.folder / "output"
        Job(context, context.getConf(), Plan.ask(self.binary, [*shlex.split(case.task.options), str(file)])).run(output)
        return output.read_text()

    def sql(self, case: Case, file: Path) -> str:
        counts = self.session.read.text(str(file)).selectExpr(f"{case.key} k").groupBy("k").count()
        rows = counts.orderBy(["count", "k"], ascending=[False, True]).limit(case.top).collect()
        return "".join(f"{count}\t{key}\n" for key, count in rows)

    def bytes_shuffled(self) -> int:
        context = self.session.sparkContext._jsc.sc()
        context.listenerBus().waitUntilEmpty()
        executors = context.statusStore().executorList(True)
        return sum(executors.apply(i).totalShuffleWrite() for i in range(executors.size()))

    def measure(self, contestant: Callable[[Case, Path], str], case: Case) -> tuple[float, float, str]:
        """The median time, the bytes that one run shuffles, and the answer."""
        file, sample = case.task.input.path, self.folder / "sample"
        with file.open("rb") as whole:
            sample.write_bytes(whole.read(WARM_UP_SIZE))
        contestant(case, sample)
        shuffled = self.bytes_shuffled()
        times: list[float] = []
        while len(times) < self.stopwatch.runs and sum(times) < PATIENCE:
            start = time.perf_counter()
            answer = contestant(case, file)
            times.append(time.perf_counter() - start)
        return statistics.median(times), (self.bytes_shuffled() - shuffled) / len(times), answer

    def distinct_keys(self, case: Case) -> int:
        command = f"{shlex.quote(self.binary)} {case.task.options} --strategy hash --stats {case.task.input}"
        stats = subprocess.run(command, shell=True, capture_output=True, text=True, check=True).stderr
        return int(dict(line.split(": ") for line in stats.splitlines())["distinct"])

    def judge(self, case: Case) -> list[str]:
        prepare_cache(case.task.run("", ""))
        keys = self.distinct_keys(case)
        seconds, shuffled, answer = self.measure(self.ours, case)
        cells = [case.name, f"{keys:,}", report.duration(seconds), f"{shuffled / keys:.1f}"]
        if self.stopwatch.only_ours:
            return cells + [""] * 5
        their_seconds, their_shuffled, their_answer = self.measure(self.sql, case)
        if answer != their_answer:
            raise RunError(f"tallyho and Spark SQL disagree on {case.name}")
        ratio = their_seconds / seconds
        cells += [report.duration(their_seconds), f"{their_shuffled / keys:.1f}", f"{ratio:.2f}x"]
        return [*cells, Goal.SPEEDUP.value.format(case.bound), report.verdict(ratio >= case.bound)]


def race(chosen: Iterable[Case], programs: Programs, stopwatch: Stopwatch) -> bool:
    with tempfile.TemporaryDirectory(dir=CACHE) as folder, Cluster(Path(folder)) as cluster:
        conf = with_defaults(SparkConf().setAll([*SETTINGS.items(), ("spark.executor.memory", "3g")]))
        with SparkContext(cluster.url, "race", conf=conf) as context:
            track = Track(SparkSession(context), programs.command, Path(folder), stopwatch)
            columns = "time", "shuffled bytes a key", "Spark SQL", "its bytes a key", "ratio", "target", ""
            print(report.heading("case", "distinct keys", *columns))
            for case in chosen:
                case.task.input.make()
                print(report.row(track.judge(case)), flush=True)
    return True
