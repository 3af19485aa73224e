"""Finding a column from what someone calls it."""

import re
from collections.abc import Iterator, Sequence

from yacht_solver.errors import InputError, Name, one_of, quoted
from yacht_solver.language import local_names, to_say
from yacht_solver.rules.names import fold
from yacht_solver.rules.parts import Column

_WEIGHT = re.compile(r"\(?(?:[x×*] ?(\d{1,3})|(\d{1,3}) ?[x×*]|(\d)-?fach)\)?", re.IGNORECASE)


def weight_written(text: str) -> int | None:
    """Read the weight in a heading like "x2" or "2×"."""
    found = _WEIGHT.fullmatch(text.strip())
    return int(found[1] or found[2] or found[3]) if found else None


class ColumnNames:
    """Names beat labels and aliases, which beat weights and numbers, which beat starts of words."""

    def __init__(self, columns: Sequence[Column]) -> None:
        self._columns = columns

    def exactly(self, text: str) -> int | None:
        numbers = next(filter(None, self._exact(text)), None) or self._translated(_key(text))
        return numbers[0] if len(numbers) == 1 else None

    def starting(self, text: str) -> int | None:
        numbers = self._starting(_key(text))
        return numbers[0] if len(numbers) == 1 else None

    def find(self, text: str) -> int:
        numbers = next(filter(None, self._exact(text)), None) or self._starting(_key(text))
        numbers = numbers or self._translated(_key(text))
        if len(numbers) == 1:
            return numbers[0]
        names = one_of(Name(self._columns[n].name) for n in numbers or range(len(self._columns)))
        fault = to_say("No column is called {text}. Choose {names}.")
        if numbers:
            fault = to_say("The column {text} could be {names}. Type its name.")
        raise InputError(fault, text=quoted(text.strip()), names=names)

    def _exact(self, text: str) -> Iterator[list[int]]:
        key, weight, columns = _key(text), weight_written(text), list(enumerate(self._columns))
        if weight is not None and not text.strip()[0].isalnum():  # Folded, "×2" would be "2".
            key = f"x{weight}"
        yield [n for n, column in columns if _key(column.name) == key]
        yield [n for n, each in columns if key in map(_key, (each.label, *each.aliases))]
        yield [n for n, column in columns if column.times == weight]
        yield [n for n, _ in columns if key == str(n + 1)]

    def _translated(self, key: str) -> list[int]:
        shown = (local_names("column", each.name, each.label) for each in self._columns)
        return [n for n, labels in enumerate(shown) if key in map(_key, labels)]

    def _starting(self, key: str) -> list[int]:
        def with_start(words: list[tuple[str, ...]]) -> list[int]:
            return [n for n, own in enumerate(words) if any(_key(w).startswith(key) for w in own)]

        if not key or key.isdecimal():
            return []
        own = with_start([(column.name, column.label) for column in self._columns])
        return own or with_start([column.aliases for column in self._columns])


def _key(text: str) -> str:
    """An arrow, which has no letters, stands for itself."""
    return fold(text) or text.strip().replace("\ufe0f", "")
