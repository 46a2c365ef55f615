import ast
import contextlib
import operator
import threading
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Generic, SupportsIndex, TypeVar

from . import _native
from ._errors import Error
from ._keywords import Path, command_line

Key = TypeVar("Key", bound=str | bytes | int | tuple[Any, ...] | None)

# A string is its UTF-8. Other keys start with a byte that UTF-8 lacks, and then one that tells how they are spelt.
BYTES, LITERAL = b"\xffb", b"\xffl"
MOST = 2**64 - 1


def plain(key: object) -> object:
    """The key in built-in types, so that equal keys have one repr()."""
    match key:
        case None:
            return None
        case str():
            return str.__str__(key)
        case bytes():
            return bytes(key)
        case tuple():
            return tuple(map(plain, key))
        case SupportsIndex():
            return int(operator.index(key))
    raise TypeError(f"a key is a str, bytes, an int, None or a tuple of those, not {type(key).__name__}")


def encode(key: object) -> bytes:
    if isinstance(key, str):
        return key.encode(errors="surrogatepass")
    return BYTES + key if isinstance(key, bytes) else LITERAL + repr(plain(key)).encode()


def decode(key: bytes) -> Any:
    return key[len(BYTES) :] if key.startswith(BYTES) else ast.literal_eval(key[len(LITERAL) :].decode())


class Counter(Generic[Key]):
    """As collections.Counter, but within `memory`: counts that do not fit go to a temporary file.

    Equal counts rank by key. Counts only go up.
    """

    __module__ = "tallyho"
    __iter__ = None  # Or Python would iterate with __getitem__, for ever.

    def __init__(
        self,
        keys: "Iterable[Key] | Mapping[Key, int] | Counter[Key] | None" = None,
        /,
        *,
        memory: int | str | None = None,
        temp_dir: Path | None = None,
    ) -> None:
        self._options = command_line({"memory": memory, "temp_dir": temp_dir})
        self._lock = threading.RLock()
        self._native: _native.Counter | None = _native.Counter(self._options)
        self.update(keys)

    @contextlib.contextmanager
    def _counts(self) -> Iterator[_native.Counter]:
        with self._lock:
            if (counts := self._native) is None:
                raise Error("an earlier error has lost the counts; clear() starts afresh")
            total = counts.total()
            try:
                yield counts
            finally:
                if counts.total() < total:
                    self._native = None

    def update(self, keys: "Iterable[Key] | Mapping[Key, int] | Counter[Key] | None" = None, /) -> None:
        """Counts each key once, or adds the counts of a mapping. After an exception, the keys before it count."""
        pairs = keys.items() if isinstance(keys, Mapping | Counter) else None
        with self._counts() as counts:
            if pairs is not None:
                for key, count in pairs:
                    if not 0 <= operator.index(count) <= MOST:
                        raise ValueError(f"the count of {key!r} is {count}, and counts only go up, to 2**55")
                    counts.add(encode(key), operator.index(count))
            elif isinstance(keys, Iterable):
                counts.add_all(keys, encode)
            elif keys is not None:
                raise TypeError(f"expected an iterable or a mapping, not {type(keys).__name__}")

    def most_common(self, n: int | None = None) -> list[tuple[Key, int]]:
        """The n most frequent keys with their counts, or all. Counting may go on afterwards."""
        with self._counts() as counts:
            return counts.most_common(MOST if n is None else min(max(n, 0), MOST), decode)

    def items(self) -> list[tuple[Key, int]]:
        return self.most_common()

    def total(self) -> int:
        with self._counts() as counts:
            return counts.total()

    def clear(self) -> None:
        with self._lock:
            self._native = _native.Counter(self._options)

    def __getitem__(self, key: Key) -> int:
        """It looks through all keys, so it suits a few questions and not a loop."""
        with self._counts() as counts:
            return counts.count(encode(key))

    def __contains__(self, key: Key) -> bool:
        return self[key] != 0

    def __len__(self) -> int:
        with self._counts() as counts:
            return counts.size()

    def __bool__(self) -> bool:
        return self.total() != 0

    def __repr__(self) -> str:
        return f"<tallyho.Counter, total {'lost' if self._native is None else format(self.total(), ',')}>"
