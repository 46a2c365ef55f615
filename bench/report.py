"""Markdown tables, and the choice of what goes in them."""

import fnmatch
from collections.abc import Iterable, Sequence

from inputs import MIB


def selected(name: str, patterns: Sequence[str]) -> bool:
    """A pattern such as `log` or `*/flat` selects what it matches, and everything below that."""
    return not patterns or any(
        fnmatch.fnmatch(name, glob) for pattern in patterns for glob in (pattern, f"{pattern}/*")
    )


def duration(seconds: float) -> str:
    return f"{seconds * 1000:.1f} ms" if seconds < 0.1 else f"{seconds:.3g} s"


def mebibytes(size: float) -> str:
    return f"{size / MIB:,.{1 if size < 100 * MIB else 0}f} MiB"


def verdict(met: bool) -> str:
    return "met" if met else "**missed**"


def row(cells: Iterable[str]) -> str:
    return "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |"


def heading(*names: str) -> str:
    return row(names) + "\n" + row("---" for _ in names)
