#!/usr/bin/env python3
"""tallyho's benchmarks. docs/performance.md describes the method."""

import argparse
import re
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Protocol, TypeVar

import corners
import log_targets
import memory
import race
import report
import tools
from inputs import CACHE, GIB, Data
from measure import RunError, Stopwatch
from targets import Targets

ROOT = Path(__file__).resolve().parent.parent


class HasName(Protocol):
    @property
    def name(self) -> str: ...


Named = TypeVar("Named", bound=HasName)


def size(text: str) -> int:
    if not (match := re.fullmatch(r"([1-9]\d*)([KMG])", text.upper())):
        raise argparse.ArgumentTypeError(f"expected a size such as 16M or 1G, not '{text}'")
    return int(match[1]) << 10 * " KMG".index(match[2])


def count(text: str) -> int:
    if not text.isdecimal() or int(text) == 0:
        raise argparse.ArgumentTypeError(f"expected a whole number above 0, not '{text}'")
    return int(text)


def folder(text: str) -> Path:
    if not Path(text).is_dir():
        raise argparse.ArgumentTypeError(f"'{text}' is not a folder")
    return Path(text).resolve()


def parser() -> argparse.ArgumentParser:
    common = argparse.ArgumentParser(add_help=False)
    common.add_argument("--build", type=folder, default=str(ROOT / "build/release"), help="CMake's build folder")
    common.add_argument("--size", type=size, default=GIB, help="of each input (default: 1G)")
    common.add_argument("--seed", type=count, default=1, help="of the inputs (default: 1)")
    common.add_argument("--runs", type=count, default=5, help="take the median of at most this many (default: 5)")
    common.add_argument("--only-tallyho", action="store_true", help="run no peer")
    common.add_argument("--without", action="append", default=[], metavar="PEER", help="leave out one, such as DuckDB")
    common.add_argument("--reuse-peers", action="store_true", help="take a peer's stored result where there is one")
    choice = argparse.ArgumentParser(add_help=False, parents=[common])
    choice.add_argument("names", nargs="*", metavar="NAME", help="a case, the start of one, or a shell pattern")
    choice.add_argument("--list", action="store_true", help="print the names of the cases, and run nothing")

    top = argparse.ArgumentParser(description=__doc__)
    commands = top.add_subparsers(dest="command", required=True)
    commands.add_parser("race", parents=[choice], help=race.__doc__)
    experiment = commands.add_parser("memory", parents=[common], help=memory.__doc__)
    experiment.add_argument("--chart", type=Path, default=CACHE / "memory.svg", help="where to write the chart")
    matrix = commands.add_parser("corners", parents=[choice], help=corners.__doc__)
    matrix.add_argument("--samples", type=folder, help=f"real files to add: {', '.join(corners.SAMPLES)}")
    commands.add_parser("spark", parents=[choice], help="Races the Spark driver against Spark SQL on one cluster.")
    commands.add_parser("python", parents=[choice], help="Races the Python package against Polars and others.")
    return top


def choose(cases: Iterable[Named], arguments: argparse.Namespace) -> list[Named]:
    chosen = [case for case in cases if report.selected(case.name, arguments.names)]
    for name in arguments.names:
        if not any(report.selected(case.name, [name]) for case in chosen):
            raise RunError(f"no case matches '{name}'; --list prints their names")
    if arguments.list:
        print(*(case.name for case in chosen), sep="\n")
        sys.exit()
    return chosen


def main(arguments: argparse.Namespace) -> bool:
    programs = tools.Programs.built_in(arguments.build)
    data = Data(programs.generator, arguments.size, arguments.seed)
    CACHE.mkdir(parents=True, exist_ok=True)
    stopwatch = Stopwatch(arguments.runs, arguments.only_tallyho, arguments.reuse_peers, arguments.without)
    if arguments.command == "memory":
        memory.experiment(data, programs.command, stopwatch, arguments.chart)
        return True
    if arguments.command == "spark":
        import spark_race  # Only this command has pyspark to import.

        return spark_race.race(choose(spark_race.cases(Targets(data, programs)), arguments), programs, stopwatch)
    if not (arguments.only_tallyho or arguments.list):
        tools.install_peers()
    if arguments.command == "python":
        import python_race  # Only this command has Polars to import.

        return race.race(choose(python_race.cases(data), arguments), stopwatch)
    if arguments.command == "race":
        targets = Targets(data, programs)
        return race.race(choose([*targets.cases(), *log_targets.cases(targets)], arguments), stopwatch)
    return corners.corners(choose(corners.cells(data, arguments.samples, programs), arguments), stopwatch)


if __name__ == "__main__":
    try:
        sys.exit(0 if main(parser().parse_args()) else 1)
    except (RunError, OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"bench: {error}")
