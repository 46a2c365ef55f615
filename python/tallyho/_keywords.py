"""Turns keywords into a command line, so that the command's own table of flags reads them."""

import datetime
import difflib
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, Protocol, TypeAlias

from . import _native


class ArrowStream(Protocol):
    @property
    def __arrow_c_stream__(self) -> object: ...


class Dataset(Protocol):
    @property
    def scanner(self) -> object: ...


class LazyFrame(Protocol):
    @property
    def collect_batches(self) -> object: ...


Path: TypeAlias = str | bytes | os.PathLike[str] | os.PathLike[bytes]
Source: TypeAlias = Path | ArrowStream | Dataset | LazyFrame
Sources: TypeAlias = Source | Iterable[Source]
Fields: TypeAlias = str | int | Sequence[str | int]
Texts: TypeAlias = str | Sequence[str]
Pairs: TypeAlias = tuple[str, str] | Sequence[tuple[str, str]]
Span: TypeAlias = str | datetime.timedelta
Time: TypeAlias = Span | datetime.date


class Flag(NamedTuple):
    name: str
    argument: str  # A word for each, such as FIELD.
    summary: str


FLAGS = {keyword: Flag(*flag) for keyword, flag in _native.keywords().items()}


def to_argument(value: object) -> bytes:
    match value:
        case datetime.timedelta():
            value = f"{value.total_seconds():f}".removesuffix(".000000") + "s"
        case datetime.date():
            value = value.isoformat()
        case int() | float() if not isinstance(value, bool):
            value = str(value)
        case _ if hasattr(value, "__index__") and not isinstance(value, bool):
            value = str(value.__index__())
    if not isinstance(value, str | bytes | os.PathLike):
        raise TypeError(f"expected a string or a number, not {type(value).__name__}")
    argument: bytes = os.fsencode(value)
    if b"\0" in argument:
        raise ValueError(f"{value!r} holds a NUL; in a pattern, write \\x00")
    return argument


def as_one_field(field: object) -> object:
    """The command would cut a name at its commas."""
    return f'"{field}"' if isinstance(field, str) and "," in field and not field.startswith('"') else field


def flag_arguments(flag: Flag, value: Any) -> Iterator[bytes]:
    arity = len(flag.argument.split())
    if arity == 0:
        if value not in (True, False):
            raise TypeError(f"expected True or False, not {value!r}")
        yield from [flag.name.encode()] * bool(value)
        return
    is_many = isinstance(value, Iterable) and not isinstance(value, str | bytes)
    items = list(value) if is_many else [value]
    if arity == 2 and items and all(isinstance(item, str) for item in items):
        items = [items]
    for item in items:
        if arity == 2 and not (isinstance(item, tuple | list) and len(item) == 2):
            raise TypeError(f"expected a pair ({', '.join(flag.argument.split())}), not {value!r}")
        parts = item if arity == 2 else [as_one_field(item) if is_many and flag.argument == "FIELDS" else item]
        yield from map(to_argument, [flag.name, *parts])


def command_line(options: Mapping[str, object]) -> list[bytes]:
    arguments: list[bytes] = []
    for keyword, value in options.items():
        if keyword not in FLAGS:
            advice = "".join(f"; did you mean '{near}'?" for near in difflib.get_close_matches(keyword, FLAGS, n=1))
            raise TypeError(f"unexpected keyword argument '{keyword}'{advice}")
        if value is not None:
            try:
                arguments += flag_arguments(FLAGS[keyword], value)
            except TypeError as error:
                raise TypeError(f"{keyword}: {error}") from None
    return arguments


def describe() -> str:
    """The keywords, for a docstring."""
    return "".join(f"\n    {f'{keyword} {flag.argument}':22}{flag.summary}" for keyword, flag in FLAGS.items())
