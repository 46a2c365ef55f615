"""What occurs most? The exact top N of huge logs, text and tables, in any memory."""

import inspect
import warnings
from collections.abc import Mapping
from typing import TYPE_CHECKING, Unpack

from . import _keywords, _native, _sources
from ._counter import Counter
from ._errors import Error, Note, UsageError
from ._result import Result

if TYPE_CHECKING:
    from ._options import Options

__all__ = ["Counter", "Error", "Note", "Result", "UsageError", "save", "top"]
__version__ = _native.version().split()[-1]


def top(source: _keywords.Sources, /, **options: "Unpack[Options]") -> Result:
    """Ranks the keys of files, folders or tables, as the command does.

    `source` is a path, anything with __arrow_c_stream__, a pyarrow dataset, or a list of those. The keywords are the
    command's options. A switch takes True, and a list repeats an option.
    """
    return Result(*_run(source, options, []))


def save(source: _keywords.Sources, path: _keywords.Path, /, **options: "Unpack[Options]") -> None:
    """Writes the whole aggregate to `path`, which top() and the command merge with other inputs."""
    _run(source, options, [b"--save", _keywords.to_argument(path)])


def _run(source: object, options: Mapping[str, object], more: list[bytes]) -> tuple[_native.Rows, int, int, list[str]]:
    query = _keywords.command_line({**options, "vs": None})
    paths, tables = _sources.split(source, options.get("vs"), query)
    try:
        rows, records, skipped, notes = _native.run([*query, *more, *paths], tables)
    except Error as error:
        # Where Ctrl-C meets a table's own Python code, Arrow passes on only the text of the exception.
        if tables and str(error).startswith("cannot read") and "KeyboardInterrupt" in str(error):
            raise KeyboardInterrupt from None
        raise
    for note in notes:
        warnings.warn(note, Note, stacklevel=3)
    return rows, records, skipped, notes


def _list_keywords() -> None:
    """For help() and for completion in a notebook."""
    keywords = [inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None) for name in _keywords.FLAGS]
    source = inspect.Parameter("source", inspect.Parameter.POSITIONAL_ONLY)
    vars(top)["__signature__"] = inspect.Signature([source, *keywords], return_annotation=Result)
    top.__doc__ = f"{inspect.getdoc(top)}\n{_keywords.describe()}"


_list_keywords()
