"""python_top.py WAY FILE N: prints the top N of a Parquet file's keys, and ends standard error with the seconds.

Where the way starts from memory, loading the column is not timed.
"""

import collections
import sys
import time
from collections.abc import Callable, Iterable
from typing import Any

import duckdb
import polars as pl
import pyarrow.dataset
import tallyho

way, path, n = sys.argv[1], sys.argv[2], int(sys.argv[3])


def as_list() -> Any:
    return pl.read_parquet(path)["key"].to_list()


def as_frame() -> Any:
    return pl.read_parquet(path)


def most_common(counter: Any, keys: list[str]) -> Iterable[tuple[int, object]]:
    counter.update(keys)
    return [(count, key) for key, count in counter.most_common(n)]


def polars_top(frame: pl.DataFrame, engine: Any) -> Any:
    return frame.lazy().group_by("key").len().top_k(n, by="len").select("len", "key").collect(engine=engine).rows()


WAYS: dict[str, tuple[Callable[[], Any], Callable[[Any], Any]]] = {
    "tallyho.Counter": (as_list, lambda keys: most_common(tallyho.Counter(), keys)),
    "collections.Counter": (as_list, lambda keys: most_common(collections.Counter(), keys)),
    "frame": (as_frame, lambda frame: list(tallyho.top(frame, key="key", n=n))),
    "Polars": (as_frame, lambda frame: polars_top(frame, "in-memory")),
    "Polars streaming": (as_frame, lambda frame: polars_top(frame, "streaming")),
    "dataset": (lambda: path, lambda file: list(tallyho.top(pyarrow.dataset.dataset(file), key="key", n=n))),
    "DuckDB": (
        lambda: duckdb.read_parquet(path),
        lambda file: file.aggregate("count(*) n, key").order("n desc, key").limit(n).fetchall(),
    ),
}

load, count = WAYS[way]
source = load()
start = time.perf_counter()
rows = count(source)
print(time.perf_counter() - start, file=sys.stderr)
for row in sorted(rows, key=lambda row: -row[0]):
    print(*row, sep="\t")
