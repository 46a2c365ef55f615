"""Runs a command in fresh processes, and keeps its time, its memory and its answer."""

import contextlib
import hashlib
import json
import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Collection, Iterable
from dataclasses import asdict, dataclass, replace
from itertools import islice, zip_longest
from pathlib import Path

from inputs import CACHE, KIB, Input

RESULTS = CACHE / "results.jsonl"
PATIENCE = 5.0  # Seconds. A command that has used this much is not run again.
KEPT_ROWS = 101


class RunError(Exception):
    pass


@dataclass(frozen=True)
class Run:
    tool: str
    command: str  # For sh, in a scratch folder.
    inputs: tuple[Input, ...]
    question: str = ""  # Runs with the same question must give the same answer.
    breaks_ties: bool = True  # Whether equal counts go by key, as they do in tallyho.
    times_itself: bool = False  # Its standard error ends with the seconds that count.
    cold: bool = False
    watch_disk: bool = False
    ours: bool = False


@dataclass(frozen=True)
class Result:
    times: list[float]
    memory: int  # Peak resident bytes of the largest process.
    disk: int  # Peak bytes in files that have no name.
    digest: str
    rows: list[str]  # The first ones.

    @property
    def seconds(self) -> float:
        return statistics.median(self.times)


def same_but_for_ties(one: Result, other: Result) -> bool:
    """Whether two short rankings differ only in the order of equal counts, and in who got the last places."""

    def certain(result: Result) -> list[list[str]]:
        rows = [row.split(maxsplit=1) for row in result.rows]
        return sorted(row if row[0] != rows[-1][0] else row[:1] for row in rows)

    return len(one.rows) < KEPT_ROWS and certain(one) == certain(other)


def prepare_cache(run: Run) -> None:
    buffer = bytearray(256 * KIB)
    for path in (path for source in run.inputs for path in source.files()):
        with path.open("rb") as file:
            os.fsync(file.fileno())  # Or writing it back would disturb the run, and pin its pages.
            if run.cold:
                os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
            else:
                # The bytes are really copied, since a virtual machine's host may have taken idle pages back.
                while file.readinto(buffer):
                    pass


def unnamed_bytes(pid_file: Path) -> int:
    with contextlib.suppress(OSError, ValueError):  # The process is starting, ending or closing a file.
        files = [link.stat() for link in Path(f"/proc/{int(pid_file.read_text())}/fd").iterdir()]
        return sum(512 * file.st_blocks for file in files if file.st_nlink == 0)
    return 0


def run_once(run: Run, scratch: Path) -> Result:
    output, errors, memory, pid = (scratch / name for name in ("output", "errors", "memory", "pid"))
    command = f"echo $$ >pid; exec {run.command}" if run.watch_disk else run.command
    # GNU time stands between, because a child of this process would inherit its peak memory.
    argv = ["time", "-f", "%M", "-o", str(memory), "sh", "-c", command]
    environment = os.environ | {"LC_ALL": "C", "TZ": "UTC", "TMPDIR": str(scratch)}
    disk = 0
    with output.open("wb") as out, errors.open("wb") as err:
        start = time.perf_counter()
        process = subprocess.Popen(argv, cwd=scratch, env=environment, stdin=subprocess.DEVNULL, stdout=out, stderr=err)
        while run.watch_disk and process.poll() is None:
            disk = max(disk, unnamed_bytes(pid))
            time.sleep(0.01)
        status = process.wait()
        seconds = time.perf_counter() - start
    messages = errors.read_text(errors="replace").strip()
    if status != 0:
        raise RunError(f"{run.tool} exited with {status}: {messages[:400]}\n  {run.command}")
    with output.open("rb") as out:
        rows = [row.decode(errors="backslashreplace").removesuffix("\n") for row in islice(out, KEPT_ROWS)]
        out.seek(0)
        digest = hashlib.file_digest(out, "sha256").hexdigest()
    seconds = float(messages.split()[-1]) if run.times_itself else seconds
    return Result([seconds], int(memory.read_text()) * KIB, disk, digest, rows)


def summarize(run: Run, results: list[Result]) -> Result:
    if run.question and run.breaks_ties and len({result.digest for result in results}) > 1:
        raise RunError(f"{run.tool} changed its answer between runs\n  {run.command}")
    summary = replace(
        results[0],
        times=[result.seconds for result in results],
        memory=statistics.median_high(result.memory for result in results),
        disk=max(result.disk for result in results),
    )
    entry = {"at": time.time(), "tool": run.tool, "ours": run.ours, "command": run.command, "cold": run.cold}
    with RESULTS.open("a") as file:
        print(json.dumps(entry | {"result": asdict(summary)}), file=file)
    return summary


def in_turn(runs: list[Run], rounds: int) -> list[Result]:
    """Takes turns among the commands, so that a drift in the machine's speed falls on all alike."""
    series: list[list[Result]] = [[] for _ in runs]
    for source in (source for run in runs for source in run.inputs):
        source.make()
    for _ in range(rounds):
        for run, results in zip(runs, series, strict=True):
            if sum(result.seconds for result in results) >= PATIENCE:
                continue
            if run.cold or not results:
                prepare_cache(run)
            with tempfile.TemporaryDirectory(dir=CACHE) as scratch:
                results.append(run_once(run, Path(scratch)))
    return list(map(summarize, runs, series))


class Stopwatch:
    """Measures commands, and remembers their answers for the sitting."""

    def __init__(self, runs: int, only_ours: bool, reuse_peers: bool, left_out: Collection[str]) -> None:
        self.runs = runs
        self.only_ours = only_ours
        self.reuse_peers = reuse_peers
        self.left_out = left_out
        self.results: dict[tuple[str, bool], Result] = {}
        if reuse_peers and RESULTS.exists():
            for entry in map(json.loads, RESULTS.read_text().splitlines()):
                if not entry["ours"]:
                    self.results[entry["command"], entry["cold"]] = Result(**entry["result"])

    def wanted(self, run: Run) -> bool:
        excluded = self.only_ours or run.tool in self.left_out
        return run.ours or not excluded or (run.command, run.cold) in self.results

    def measure(self, run: Run, once: bool = False) -> Result:
        key = (run.command, run.cold)
        if key not in self.results:
            (self.results[key],) = in_turn([run], 1 if once else self.runs)
        return self.results[key]

    def fastest(self, runs: Iterable[Run]) -> Run | None:
        return min(filter(self.wanted, runs), key=lambda run: self.measure(run, once=True).seconds, default=None)

    def duel(self, ours: Run, rival: Run) -> list[Result]:
        """Times both afresh and in turn, unless the rival is too slow for that or is not to be run."""
        is_stored = self.reuse_peers and not rival.ours
        if is_stored or self.runs == 1 or self.measure(rival, once=True).seconds > PATIENCE:
            return [self.measure(ours), self.measure(rival)]
        results = in_turn([ours, rival], self.runs)
        self.results.setdefault((ours.command, ours.cold), results[0])
        return results

    def compare(self, one: Run, other: Run) -> None:
        """Raises RunError if the two answer the same question differently. Time them first, or they run only once."""
        if not one.question or one.question != other.question:
            return
        first, second = self.measure(one, once=True), self.measure(other, once=True)
        ties_may_differ = not (one.breaks_ties and other.breaks_ties)
        if first.digest != second.digest and not (ties_may_differ and same_but_for_ties(first, second)):
            rows = next((pair for pair in zip_longest(first.rows, second.rows) if pair[0] != pair[1]), "further down")
            raise RunError(f"{one.tool} and {other.tool} disagree: {rows}\n  {one.command}\n  {other.command}")
