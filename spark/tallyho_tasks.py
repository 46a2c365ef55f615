"""What runs on the workers. Each task starts the binary, and only carries bytes to it and from it."""

import contextlib
import ctypes
import itertools
import json
import os
import re
import shutil
import signal
import subprocess
import tempfile
import uuid
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO, NamedTuple

from pyspark import SparkFiles

PIECE_SIZE = 128 << 10
HEAD_SIZE = 1 << 20  # Ample for the binary to recognise a file by.
PR_SET_PDEATHSIG = 1
ONE_SHARD_NOTE = re.compile(r"(?m)^tallyho: the inputs hold only 1 of \d+ shards.*\n")  # True of every part.


class JobError(Exception):
    """A failure that has a message for the user. Only its text survives the way from a worker, so that holds all."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(f"tallyho-failure {json.dumps([status, message])}")
        self.status, self.message = status, message

    @staticmethod
    def saying(problem: str, status: int = 1) -> "JobError":
        return JobError(status, f"tallyho: {json.dumps(problem, ensure_ascii=False)[1:-1]}\n")

    @staticmethod
    def behind(error: Exception) -> "JobError | None":
        if isinstance(error, OSError):
            return JobError.saying(str(error))
        found = re.search(r"tallyho-failure (\[\d.*\])", str(error))
        return JobError(*json.loads(found[1])) if found else None


def execute(
    command: Sequence[str | Path], stdout: IO[bytes] | None = None, environment: Mapping[str, str] | None = None
) -> subprocess.CompletedProcess[bytes]:
    prctl = ctypes.CDLL(None).prctl
    result = subprocess.run(
        command,
        stdin=subprocess.DEVNULL,
        stdout=stdout or subprocess.PIPE,
        stderr=subprocess.PIPE,
        env=environment,
        preexec_fn=lambda: prctl(PR_SET_PDEATHSIG, signal.SIGKILL),  # Spark cancels a task by killing us.
    )
    if result.returncode < 0:
        raise JobError.saying(f"a task was ended by {signal.Signals(-result.returncode).name}")
    if result.returncode > 0:
        raise JobError(result.returncode, result.stderr.decode(errors="replace"))
    return result


@dataclass(frozen=True)
class Slice:
    """A file, or the lines that start in a range of its bytes."""

    path: str
    name: str
    size: int
    remote: bool = False  # `path` is a URL, until Fetcher.java puts that of a copy in its place.
    baseline: bool = False
    begin: int | None = None
    optional: bool = False  # It was found in a folder.

    def between(self, begin: int, end: int) -> "Slice":
        return replace(self, begin=begin, size=end - begin)

    def arguments(self) -> list[str]:
        extent = [] if self.begin is None else [f"--range={self.begin}:{self.begin + self.size}"]
        return [
            *extent,
            *(["--optional"] if self.optional else []),
            f"--name={self.name}",
            *operand(self.path, self.baseline),
        ]


def operand(path: str, baseline: bool) -> list[str]:
    return ["--vs", path] if baseline else [path]


class Piece(NamedTuple):
    """Files travel in these, so that no process holds one whole. They may arrive in any order."""

    file: int
    baseline: bool
    size: int  # Of the file.
    offset: int
    data: bytes


def pieces_of(path: Path, number: int, baseline: bool = False) -> Iterator[Piece]:
    size = path.stat().st_size
    with path.open("rb") as file:
        for offset in range(0, size or 1, PIECE_SIZE):
            yield Piece(number, baseline, size, offset, file.read(PIECE_SIZE))
    path.unlink()


def assemble(pieces: Iterable[Piece], folder: Path) -> list[str]:
    """Rebuilds saved results, and returns them as operands: in order, with neighbours of one side joined."""
    sides = {}
    for piece in pieces:
        sides[piece.file] = piece.baseline
        with open(os.open(folder / str(piece.file), os.O_WRONLY | os.O_CREAT, 0o600), "wb") as file:
            file.seek(piece.offset)
            file.write(piece.data)
    operands = []
    for baseline, numbers in itertools.groupby(sorted(sides), sides.__getitem__):
        first, *others = (folder / str(number) for number in numbers)
        with first.open("ab") as joined:
            for other in others:
                with other.open("rb") as file:
                    shutil.copyfileobj(file, joined)
                other.unlink()
        operands += operand(str(first), baseline)
    return operands


def local_zone() -> bytes | str:
    """This machine's time zone, as its file or else as a rule: another machine may not know it by name."""
    setting = os.environ.get("TZ", "/etc/localtime")
    file = Path(os.environ.get("TZDIR", "/usr/share/zoneinfo"), setting.removeprefix(":"))
    return file.read_bytes() if file.is_file() else os.environ.get("TZ", "")


@contextlib.contextmanager
def scratch() -> Iterator[Path]:
    """A folder on one of the executor's disks."""
    disks = os.environ["SPARK_LOCAL_DIRS"].split(",")
    with tempfile.TemporaryDirectory(prefix="tallyho-", dir=disks[os.getpid() % len(disks)]) as folder:
        yield Path(folder).absolute()


@dataclass(frozen=True)
class Steps:
    """The runs of the binary that make up a job. All but the writing of a part are free of side effects."""

    binary: str  # Its name among the application's files.
    options: Sequence[str]
    zone: bytes | str
    query: bytes = b""  # A saved result without keys, where that is what says what to count.

    def run(self, folder: Path, *arguments: str, stdout: IO[bytes] | None = None) -> subprocess.CompletedProcess[bytes]:
        files = os.path.abspath(SparkFiles.getRootDirectory())
        libraries = os.pathsep.join(filter(None, [files, os.environ.get("LD_LIBRARY_PATH")]))
        zone = self.zone
        if isinstance(zone, bytes):
            (folder / "zone").write_bytes(zone)
            zone = f":{folder}/zone"
        environment = os.environ | {"TZ": zone, "TMPDIR": str(folder), "LD_LIBRARY_PATH": libraries}
        return execute([Path(files, self.binary), *self.options, *arguments], stdout, environment)

    def read(self, folder: Path, slices: Iterable[Slice], *arguments: str) -> subprocess.CompletedProcess[bytes]:
        operands = [argument for each in slices for argument in each.arguments()]
        if self.query:
            (folder / "query").write_bytes(self.query)
            operands.insert(0, str(folder / "query"))
        return self.run(folder, "--part", *arguments, *operands)

    def find_query(self, slices: Iterable[Slice]) -> bytes:
        """The query of the first saved result among these empty slices, if there is one."""
        with scratch() as folder:
            found, plain = (self.read(folder, each, "--sort=count", "--save=-").stdout for each in (slices, ()))
        return b"" if found == plain else found

    def is_splittable(self, head: Slice) -> bool:
        """A file that is not yields no records to a slice that begins past 0, as `head` does."""
        with scratch() as folder, contextlib.suppress(JobError):  # The count will meet the same fault, and name it.
            return (
                re.search(rb"(?m)^records: [1-9]", self.read(folder, [head], "--save=/dev/null", "--stats").stderr)
                is not None
            )
        return False

    def count(self, task: int, slices: Sequence[Slice], shards: int) -> Iterator[tuple[int, Piece]]:
        with scratch() as folder:
            self.read(folder, slices, f"--shards={shards}", f"--save={folder}/shard")
            for shard in range(shards):
                for piece in pieces_of(folder / f"shard.{shard}", task, slices[0].baseline):
                    yield shard, piece

    def merge(self, shard: int, pieces: Iterable[Piece], whole: bool) -> Iterator[Piece]:
        with scratch() as folder:
            keeping = [] if whole else ["--leaders"]
            self.run(folder, "--part", *keeping, f"--save={folder}/merged", *assemble(pieces, folder))
            yield from pieces_of(folder / "merged", shard)

    def write_part(self, shard: int, pieces: Iterable[Piece], destination: Path) -> str:
        """Returns the binary's notes. Two attempts write the same bytes, so either may be the last to rename."""
        attempt = destination / f".attempt-{uuid.uuid4()}"
        with scratch() as folder, attempt.open("xb") as file:
            notes = self.run(folder, *assemble(pieces, folder), stdout=file).stderr
        attempt.rename(destination / f"part-{shard:05}")
        return ONE_SHARD_NOTE.sub("", notes.decode(), count=1)
