"""Input files, each made on first use and then kept in the cache folder."""

import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

KIB, MIB, GIB = 1 << 10, 1 << 20, 1 << 30
UNLIMITED = 1 << 62
URL_LINES = 2_000_000  # At full size.
CACHE = Path(os.environ.get("TALLYHO_BENCH_DIR", "/var/tmp/tallyho-bench")).resolve()


def quote(path: Path) -> str:
    return shlex.quote(str(path))


def shell(command: str) -> None:
    subprocess.run(command, shell=True, check=True)


@dataclass(frozen=True)
class Input:
    """A file, or a folder of files that are read together."""

    path: Path
    write: Callable[[Path], None]
    sources: tuple["Input", ...] = ()
    writer: Path | None = None  # A program whose rebuilding makes the file stale.

    def __str__(self) -> str:
        return quote(self.path)

    def make(self) -> None:
        if self.path.exists() and not (self.writer and self.writer.stat().st_mtime > self.path.stat().st_mtime):
            return
        for source in self.sources:
            source.make()
        print(f"making {self.path}", file=sys.stderr)
        self.path.parent.mkdir(parents=True, exist_ok=True)
        partial = self.path.with_name(f"{self.path.name}.partial")
        shutil.rmtree(partial, ignore_errors=True)
        self.write(partial)
        partial.rename(self.path)

    def files(self) -> list[Path]:
        return sorted(self.path.iterdir()) if self.path.is_dir() else [self.path]

    def filtered(self, name: str, command: str, writer: Path | None = None) -> "Input":
        """What a shell command makes of this file on its standard input."""
        return Input(
            self.path.with_name(name), lambda out: shell(f"({command}) <{self} >{quote(out)}"), (self,), writer
        )

    def part(self, name: str, number: int, parts: int, command: str = "cat", writer: Path | None = None) -> "Input":
        return self.filtered(name, f"split -n l/{number}/{parts} | {command}", writer)

    def scattered(self, parts: int) -> "Input":
        """The same records in a folder of about this many files. Each CSV file has the header."""

        def write(folder: Path) -> None:
            folder.mkdir()
            records = records_of(self.path)
            header = next(records) if self.path.suffix == ".csv" else b""
            share = self.path.stat().st_size // parts
            for number, first in enumerate(records):
                with (folder / f"{number}{self.path.suffix}").open("wb") as file:
                    size = file.write(header + first)
                    while size < share and (record := next(records, b"")):
                        size += file.write(record)

        return Input(self.path.with_name(f"{self.path.name}.parts"), write, (self,))


def records_of(path: Path) -> Iterator[bytes]:
    """Lines, or the rows of a CSV file, whose quoted cells may span lines."""
    quoted = path.suffix == ".csv"
    with path.open("rb") as file:
        for record in file:
            while quoted and record.count(b'"') % 2 and (more := file.readline()):
                record += more
            yield record


@dataclass(frozen=True)
class Data:
    """The inputs of one size and seed."""

    generator: Path
    size: int
    seed: int
    lines: int = UNLIMITED

    @property
    def folder(self) -> Path:
        if (self.size, self.seed, self.lines) == (GIB, 1, UNLIMITED):
            return CACHE / "data"
        extent = f"{self.size // KIB}K" if self.lines == UNLIMITED else f"{self.lines}-lines"
        return CACHE / "data" / f"{extent}-seed-{self.seed}"

    def cut_to(self, lines: int) -> "Data":
        return replace(self, size=UNLIMITED, lines=lines)

    def scaled(self, count: int) -> int:
        """What `count` for a GiB comes to at this size."""
        return max(1, count * self.size // GIB)

    def generated(self, name: str, shape: str, keys: int = 100_000) -> Input:
        command = f"{quote(self.generator)} {shape} {self.seed} {keys} {self.size} {self.lines}"
        return Input(self.folder / name, lambda out: shell(f"{command} >{quote(out)}"))

    def urls(self, name: str, keys: int) -> Input:
        """Lines among which exactly `keys` differ."""
        by_lines = self.cut_to(self.scaled(URL_LINES))
        return replace(by_lines.generated(name, "urls", keys), path=self.folder / name)

    def repeated(self, sample: Path, marker: str) -> Input:
        """A real file over and over, with the round's number behind each `marker` to make fresh keys."""

        def write(out: Path) -> None:
            records = list(records_of(sample))[: self.lines]
            header = records.pop(0) if sample.suffix == ".csv" else b""
            body = b"".join(records).decode("utf-8-sig").removesuffix("\n") + "\n"
            with out.open("wb") as file:
                file.write(header)
                for number in range(1 + (self.size // len(body.encode()) if self.lines == UNLIMITED else 0)):
                    file.write(body.replace(marker, f"{marker}{number}").encode())

        return Input(self.folder / f"sample-{sample.name}", write)
