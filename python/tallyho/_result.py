import collections
import functools
import html
import keyword
import re
import shutil
import sys
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, overload

from . import _native
from ._keywords import to_argument

SHOWN_ROWS = 60

if TYPE_CHECKING:

    class Row(tuple[Any, ...]):
        """A named tuple, whose names the query decides."""

        count: int  # type: ignore[assignment]
        _fields: tuple[str, ...]

        def _asdict(self) -> dict[str, Any]: ...
        def __getattr__(self, name: str) -> Any: ...


def unique(names: Iterable[str]) -> list[str]:
    """A repeat gets a number, as in the command's JSON: count, count_2."""
    taken: list[str] = []
    for name in names:
        candidates = (name if repeat == 1 else f"{name}_{repeat}" for repeat in range(1, sys.maxsize))
        taken.append(next(candidate for candidate in candidates if candidate not in taken))
    return taken


def identifier(column: str) -> str:
    name = "".join(letter if f"_{letter}".isidentifier() else "_" for letter in column)
    name = re.sub("_+", "_", name).strip("_")
    return f"{name}_" if keyword.iskeyword(name) else name if name.isidentifier() else f"field_{name}"


def make_row(fields: tuple[str, ...], values: tuple[Any, ...]) -> Any:
    return row_type(fields)(*values)


@functools.cache
def row_type(fields: tuple[str, ...]) -> Any:
    def reduce(row: tuple[Any, ...]) -> tuple[Any, ...]:
        """Pickle cannot find the class by its name."""
        return make_row, (fields, tuple(row))

    base = collections.namedtuple("base", fields, rename=True)  # type: ignore[misc]
    return type("Row", (base,), {"__slots__": (), "__reduce__": reduce})


class Result(Sequence["Row"]):
    """The ranked rows of a query, as named tuples: the count, the measures, then the key.

    pandas, Polars, DuckDB and pyarrow take it as a table.
    """

    __module__ = "tallyho"

    def __init__(self, rows: _native.Rows, records: int, skipped: int, notes: list[str]) -> None:
        self._native = rows
        self.columns = tuple(unique(rows.names()))
        """The names of the columns. A row's attributes are these, made into identifiers."""
        self.units = {column: unit for column, unit in zip(self.columns, rows.units(), strict=True) if unit}
        """Of the measures whose values had one: s, B, % or a currency."""
        self.total = rows.total()
        """The sum of the counts of all keys, shown or not."""
        self.records = records
        self.skipped = skipped
        self.notes = tuple(notes)

    @functools.cached_property
    def _rows(self) -> list["Row"]:
        row = row_type(tuple(unique(map(identifier, self.columns))))
        return list(map(row, *map(self._native.values, range(len(self.columns)))))

    def __len__(self) -> int:
        return len(self._native)

    @overload
    def __getitem__(self, index: int) -> "Row": ...
    @overload
    def __getitem__(self, index: slice) -> list["Row"]: ...
    def __getitem__(self, index: int | slice) -> "Row | list[Row]":
        return self._rows[index]

    def __iter__(self) -> Iterator["Row"]:
        return iter(self._rows)

    def __eq__(self, other: object) -> bool:
        return self._rows == list(other) if isinstance(other, Result | list | tuple) else NotImplemented

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self._native.export([column.encode(errors="backslashreplace").decode() for column in self.columns])

    def format(self, form: str) -> str:
        """What the command writes to a file with -o FORM, such as csv, json or markdown."""
        return self._native.print([b"--output", to_argument(form)], len(self), 0)

    def _hidden(self) -> str:
        return f"and {len(self) - SHOWN_ROWS:,} more" if len(self) > SHOWN_ROWS else ""

    def __repr__(self) -> str:
        table = self._native.print([b"--output=table"], SHOWN_ROWS, shutil.get_terminal_size().columns)
        return (table + self._hidden()).rstrip("\n") or "no rows"

    def _repr_html_(self) -> str:
        def cell(tag: str, value: object) -> str:
            text = value if isinstance(value, str) else "" if value is None else f"{value:,}"
            text = text.encode(errors="surrogateescape").decode(errors="backslashreplace")
            side = "left" if isinstance(value, str) and tag == "td" else "right"
            return f'<{tag} style="text-align:{side}">{html.escape(text)}</{tag}>'

        def line(tag: str, values: Iterable[object]) -> str:
            return f"<tr>{''.join(cell(tag, value) for value in values)}</tr>"

        heading = line("th", [f"{name} ({self.units[name]})" if name in self.units else name for name in self.columns])
        body = "".join(line("td", row) for row in self[:SHOWN_ROWS])
        # The classes keep a notebook from setting text between dollar signs as mathematics.
        table = f'<table class="tex2jax_ignore mathjax_ignore"><thead>{heading}</thead><tbody>{body}</tbody></table>'
        return table + self._hidden()
