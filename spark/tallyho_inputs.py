"""From the inputs on a command line to files, and from files to the slices that each task reads."""

import glob
import itertools
import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import Any

from py4j.protocol import Py4JJavaError
from pyspark import SparkContext
from tallyho_tasks import JobError, Slice

MOST_FILES = 1000  # In one task, whose command line names them all.


def is_url(path: str) -> bool:
    return re.match(r"[a-zA-Z][\w+.-]*:/", path) is not None


def is_hidden(name: str) -> bool:
    """As in Spark, markers, checksums and unfinished files are not data, but a partition such as _day=1 is."""
    return name.startswith(".") or name.endswith("._COPYING_") or (name.startswith("_") and "=" not in name)


def alternatives(pattern: str) -> list[str]:
    """The patterns that Hadoop's {a,b} stands for, which may nest."""
    masked = re.sub(r"\\.|\[[^]]+]", lambda plain: " " * len(plain[0]), pattern)
    if not (group := re.search(r"\{[^{}]*}", masked)):
        return [pattern]
    marks = [at for at in range(*group.span()) if masked[at] in "{,}"]
    before, after = pattern[: group.start()], pattern[group.end() :]
    choices = (before + pattern[begin + 1 : end] + after for begin, end in itertools.pairwise(marks))
    return list(dict.fromkeys(each for choice in choices for each in alternatives(choice)))


def strays_into_hidden(pattern: str, path: str) -> bool:
    """Whether a wildcard matched a hidden name, at any depth. A name that is spelt out is wanted."""
    parts = zip(reversed(PurePosixPath(pattern).parts), reversed(PurePosixPath(path).parts), strict=False)
    return any(is_hidden(name) and re.search(r"(?<!\\)[*?[]", part) for part, name in parts)


def python_pattern(pattern: str) -> str:
    """Hadoop has escapes, and [^a] beside [!a]."""
    return re.sub(r"\\(.)|\[\^", lambda found: glob.escape(found[1]) if found[1] else "[!", pattern)


def files_below(folder: str, root: Path) -> Iterator[str]:
    """As in the command, a link counts only if it leads to a file that is not found otherwise."""
    for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
        if is_hidden(entry.name):
            continue
        if entry.is_dir(follow_symlinks=False):
            yield from files_below(entry.path, root)
        elif os.path.isfile(entry) and not (entry.is_symlink() and is_found_below(Path(entry).resolve(), root)):
            yield entry.path


def is_found_below(file: Path, root: Path) -> bool:
    return file.is_relative_to(root) and not any(map(is_hidden, file.relative_to(root).parts))


def shared_files(path: str) -> list[Slice]:
    is_folder = os.path.isdir(path)
    if not is_folder and not os.path.isfile(path):
        raise JobError.saying(f"cannot read {path}: it is neither a file nor a folder")
    files = files_below(path, Path(path).resolve()) if is_folder else [path]
    return [Slice(os.path.join(os.getcwd(), file), file, os.path.getsize(file), optional=is_folder) for file in files]


def hadoop_files(system: Any, statuses: Iterable[Any], optional: bool = False) -> Iterator[Slice]:
    for status in sorted(statuses, key=lambda status: str(status.getPath())):
        path = status.getPath()
        if status.isDirectory():
            children = (child for child in system.listStatus(path) if not is_hidden(child.getPath().getName()))
            yield from hadoop_files(system, children, optional=True)
        else:
            yield Slice(str(path), str(path), status.getLen(), remote=True, optional=optional)


def shared_matches(pattern: str) -> list[str]:
    if os.path.lexists(pattern):
        return [pattern]
    found = ((each, path) for each in alternatives(pattern) for path in glob.glob(python_pattern(each)))
    return sorted({path for each, path in found if not strays_into_hidden(each, path)})


def hadoop_matches(context: Any, pattern: str) -> list[Slice]:
    url_of = context._jvm.org.apache.hadoop.fs.Path
    system = url_of(pattern).getFileSystem(context._jsc.hadoopConfiguration())
    found = {
        str(status.getPath()): status
        for url in map(url_of, alternatives(pattern))
        for status in system.globStatus(url) or ()
        if not strays_into_hidden(str(url), str(status.getPath()))
    }
    return list(hadoop_files(system, found.values()))


def matches(context: Any, pattern: str) -> list[Slice]:
    if not is_url(pattern):
        return [file for path in shared_matches(pattern) for file in shared_files(path)]
    try:
        return hadoop_matches(context, pattern)
    except Py4JJavaError as error:
        raise JobError.saying(f"cannot open {pattern}: {error.java_exception.getMessage()}") from None


def list_files(context: SparkContext, inputs: Iterable[tuple[str, bool]]) -> Iterator[Slice]:
    for pattern, baseline in inputs:
        if not (files := matches(context, pattern)):
            raise JobError.saying(f"cannot open {pattern}: no file is there, or only hidden ones")
        yield from (replace(file, baseline=baseline) for file in files)


def cut(file: Slice, size: int) -> list[Slice]:
    """Equal slices of at most this size."""
    count = -(-file.size // size)
    return [file.between(file.size * i // count, file.size * (i + 1) // count) for i in range(count)]


def pack(slices: Iterable[Slice], size: int) -> list[list[Slice]]:
    """Tasks of about this many bytes. They keep the order of the inputs, and each is on one side of --vs."""
    tasks: list[list[Slice]] = []
    room = 0
    for each in slices:
        if not tasks or each.size > 2 * room or len(tasks[-1]) == MOST_FILES or each.baseline != tasks[-1][0].baseline:
            tasks.append([])
            room = size
        tasks[-1].append(each)
        room -= each.size
    return tasks
