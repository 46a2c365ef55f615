"""Measures each target and says whether it is met."""

import sys
from collections.abc import Iterable

import report
from inputs import MIB
from measure import Result, Run, RunError, Stopwatch
from targets import Case, Goal


def size_of(run: Run) -> int:
    return sum(file.path.stat().st_size for file in run.inputs)


def figure(case: Case, ours: Result, rival: Result | None) -> float | None:
    """The number that the case's bound limits, if what it needs was measured."""
    match case.goal, rival:
        case Goal.MEBIBYTES, _:
            return ours.memory / MIB
        case Goal.DISK, _:
            return ours.disk / size_of(case.ours)
        case Goal.SPEEDUP, Result():
            return rival.seconds / ours.seconds
        case Goal.TIME, Result():
            return ours.seconds / rival.seconds
        case Goal.TIME_PER_BYTE, Result():
            return ours.seconds / size_of(case.ours) / (rival.seconds / size_of(case.rivals[0]))
        case Goal.MEMORY, Result():
            return ours.memory / rival.memory
    return None


def judge(case: Case, stopwatch: Stopwatch) -> list[str]:
    fastest = stopwatch.fastest(case.rivals)
    ours, rival = stopwatch.duel(case.ours, fastest) if fastest else (stopwatch.measure(case.ours), None)
    for other in filter(stopwatch.wanted, case.rivals + case.witnesses):
        stopwatch.compare(case.ours, other)

    value = figure(case, ours, rival)

    cells = [report.duration(ours.seconds), report.mebibytes(ours.memory)]
    cells += (
        [fastest.tool, report.duration(rival.seconds), report.mebibytes(rival.memory)]
        if fastest and rival
        else [""] * 3
    )
    target = case.goal.value.format(case.bound)
    if value is None:
        return [*cells, "", target, ""]
    met = value >= case.bound if case.goal is Goal.SPEEDUP else value <= case.bound
    return [*cells, "" if case.goal is Goal.MEBIBYTES else f"{value:.2f}x", target, report.verdict(met)]


def race(cases: Iterable[Case], stopwatch: Stopwatch) -> bool:
    """Prints a row as each case ends. Returns whether every run succeeded and every answer agreed."""
    print(report.heading("case", "time", "peak memory", "against", "its time", "its memory", "ratio", "target", ""))
    sound = True
    for case in cases:
        try:
            cells = judge(case, stopwatch)
        except RunError as error:
            print(f"{case.name}: {error}", file=sys.stderr)
            cells, sound = [""] * 7 + ["**failed**"], False
        print(report.row([case.name, *cells]), flush=True)
    return sound
