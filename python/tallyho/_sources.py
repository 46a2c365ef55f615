"""Sorts sources into paths and tables, and has each table export only the columns in use.

Nothing here imports a library of tables: whoever passes one of its objects has done that.
"""

import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from . import _native
from ._keywords import to_argument

# Gives the places of the columns in use, among those of these names.
Chooser = Callable[[Iterable[object]], list[int]]


def is_instance(source: object, module: str, name: str) -> bool:
    return isinstance(source, getattr(sys.modules.get(module), name, ()))


def from_pandas(frame: Any, choose: Chooser) -> Any:
    """A named index counts as columns, and any other as none."""
    levels = [name for name in frame.index.names if name is not None and name not in frame.columns]
    frame = frame.reset_index(level=levels) if levels else frame
    return frame.iloc[:, choose(frame.columns)].reset_index(drop=True)


def from_dataset(dataset: Any, choose: Chooser) -> Any:
    names = dataset.schema.names
    return dataset.scanner(columns=[names[place] for place in choose(names)]).to_reader()


def from_polars(frame: Any, choose: Chooser) -> Any:
    return frame.select(sys.modules["polars"].nth(choose(frame.collect_schema().names())))


def from_duckdb(relation: Any, choose: Chooser) -> Any:
    return relation.project(", ".join(f"#{place + 1}" for place in choose(relation.columns)))


ADAPTERS: list[tuple[str, str, Callable[[Any, Chooser], Any]]] = [
    ("pandas", "DataFrame", from_pandas),
    # A frame's own export would first copy its chunks into one.
    ("polars", "DataFrame", lambda frame, choose: from_polars(frame, choose).to_struct()),
    ("polars", "LazyFrame", lambda frame, choose: from_polars(frame, choose).collect_batches()),
    ("duckdb", "DuckDBPyRelation", from_duckdb),
    ("pyarrow.dataset", "Dataset", from_dataset),
    ("pyarrow.dataset", "Scanner", lambda scanner, _: scanner.to_reader()),
    ("pyarrow", "Array", lambda array, _: sys.modules["pyarrow"].chunked_array([array])),
]


def is_path(source: object) -> bool:
    return isinstance(source, str | bytes | os.PathLike)


def is_table(source: object) -> bool:
    return hasattr(source, "__arrow_c_stream__") or any(is_instance(source, *kind) for *kind, _ in ADAPTERS)


def each_source(sources: object) -> Iterator[object]:
    is_many = not (is_path(sources) or is_table(sources) or hasattr(sources, "read"))
    for source in sources if is_many and isinstance(sources, Iterable) else [sources]:
        if not (is_path(source) or is_table(source)):
            raise TypeError(
                f"expected a path or a table with __arrow_c_stream__, not {type(source).__name__}; "
                "to count a program's own keys, use tallyho.Counter"
            )
        yield source


def export(table: Any, choose: Chooser) -> object:
    for module, name, adapt in ADAPTERS:
        if is_instance(table, module, name):
            return adapt(table, choose).__arrow_c_stream__()
    return table.__arrow_c_stream__()


def split(
    sources: object, baselines: object, options: Sequence[bytes]
) -> tuple[list[bytes], list[tuple[object, bool, str]]]:
    """The arguments that name the files, and the tables as _native.run takes them."""
    current = list(each_source(sources))
    before = [] if baselines is None else list(each_source(baselines))
    if not current or (baselines is not None and not before):
        raise ValueError("the list of sources is empty")
    paths = [part for source in filter(is_path, before) for part in (b"--vs", to_argument(source))]
    paths += [b"--", *map(to_argument, filter(is_path, current))]

    def choose(columns: Iterable[object]) -> list[int]:
        names = list(map(str, columns))
        return _native.columns_in_use(list(options), names)

    tables = []
    for is_baseline, noun, side in (False, "table", current), (True, "baseline", before):
        for number, source in enumerate(side, 1):
            if not is_path(source):
                name = f"the {noun}" if len(side) == 1 else f"{noun} {number}"
                tables.append((export(source, choose), is_baseline, name))
    return paths, tables
