"""The memory experiment: the number of lines is fixed, and only the number of distinct keys varies."""

import sys
from dataclasses import replace
from pathlib import Path

import chart
import report
import tools
from inputs import MIB, URL_LINES, Data, quote
from measure import Result, Run, Stopwatch
from tools import Task

CARDINALITIES = (1, 1000, 100_000, 1_000_000)
SETTINGS = ("--strategy auto", "--strategy hash", "--strategy partition -m 4M", "--strategy sort -m 4M", "-m 1M")


def runs(task: Task, program: Path) -> dict[str, Run]:
    script = f"{quote(Path(sys.executable))} {quote(tools.SCRIPTS / 'dict_top.py')} {task.input}"
    return {f"tallyho {options}": tools.tallyho(program, task, options) for options in SETTINGS} | {
        "Python dict": replace(task.run("Python dict", script), breaks_ties=False),
        "sort | uniq -c": tools.pipeline(task, 5),
    }


def experiment(data: Data, program: Path, stopwatch: Stopwatch, picture: Path) -> None:
    cardinalities = sorted({min(keys, data.scaled(CARDINALITIES[-1])) for keys in CARDINALITIES})
    results: dict[str, list[Result]] = {}
    for keys in cardinalities:
        contenders = runs(Task("lines", data.urls(f"urls-{keys}.txt", keys)), program)
        for name, run in contenders.items():
            if stopwatch.wanted(run):
                results.setdefault(name, []).append(stopwatch.measure(run))
                stopwatch.compare(next(iter(contenders.values())), run)

    labels = [f"{keys:,}" for keys in cardinalities]
    print(report.heading("distinct keys", *labels))
    for name, series in results.items():
        print(report.row([name, *(f"{report.mebibytes(r.memory)}, {report.duration(r.seconds)}" for r in series)]))
    title = f"Peak resident memory in MiB, on {data.scaled(URL_LINES):,} lines"
    peaks = {name: [result.memory / MIB for result in series] for name, series in results.items()}
    picture.write_text(chart.lines(title, "distinct keys", labels, peaks))
