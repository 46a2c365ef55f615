"""From the inputs on a command line to files, and from files to the slices that each task reads."""

import glob
import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from py4j.protocol import Py4JJavaError
from pyspark import SparkContext
from tallyho_tasks import JobError, Slice

MOST_FILES = 1000  # In one task, whose command line names them all.


def is_url(path: str) -> bool:
    return re.match(r"[a-zA-Z][\w+.-]*:/", path) is not None


def is_hidden(name: str) -> bool:
    """As in Hadoop, a folder's markers and checksums are not data."""
    return name.startswith((".", "_"))


def shared_files(path: str) -> Iterator[Slice]:
    if os.path.isdir(path):
        for name in sorted(os.listdir(path)):
            if not is_hidden(name):
                yield from shared_files(os.path.join(path, name))
    elif os.path.isfile(path):
        yield Slice(os.path.join(os.getcwd(), path), path, os.path.getsize(path))
    else:
        raise JobError.saying(f"cannot read {path}: it is neither a file nor a folder")


def hadoop_files(system: Any, statuses: Iterable[Any]) -> Iterator[Slice]:
    for status in sorted(statuses, key=lambda status: str(status.getPath())):
        path = status.getPath()
        if status.isDirectory():
            children = (child for child in system.listStatus(path) if not is_hidden(child.getPath().getName()))
            yield from hadoop_files(system, children)
        else:
            yield Slice(str(path), str(path), status.getLen(), remote=True)


def matches(context: Any, pattern: str) -> list[Slice]:
    if not is_url(pattern):
        paths = [pattern] if os.path.lexists(pattern) else sorted(glob.glob(pattern))
        return [file for path in paths for file in shared_files(path)]
    try:
        url = context._jvm.org.apache.hadoop.fs.Path(pattern)
        system = url.getFileSystem(context._jsc.hadoopConfiguration())
        return list(hadoop_files(system, system.globStatus(url) or ()))
    except Py4JJavaError as error:
        raise JobError.saying(f"cannot open {pattern}: {error.java_exception.getMessage()}") from None


def list_files(context: SparkContext, inputs: Iterable[tuple[str, bool]]) -> Iterator[Slice]:
    for pattern, baseline in inputs:
        if not (files := matches(context, pattern)):
            raise JobError.saying(f"cannot open {pattern}: no file is there")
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
