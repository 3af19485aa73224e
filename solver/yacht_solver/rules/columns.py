"""A card's columns: which make sense, their cells, and finding one from what someone calls it."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from msgspec import structs

from yacht_solver.errors import InputError, Name, one_of, quoted, suggestion
from yacht_solver.language import local_names, to_say
from yacht_solver.rules.names import fold
from yacht_solver.rules.parts import MAX_COLUMNS, ONLY_COLUMN, Box, Cell, Column
from yacht_solver.rules.schema import Settings

AT = "@"  # Between a box and its column.

_WEIGHT = re.compile(r"\(?(?:[x×*] ?(\d{1,3})|(\d{1,3}) ?[x×*]|(\d)-?fach)\)?", re.IGNORECASE)


def columns_in(settings: Settings) -> tuple[Column, ...]:
    columns = [
        Column(name, **{"label": name.replace("_", " ").title()} | keys)
        for name, keys in settings.get("columns", {}).items()
    ]
    return tuple(columns) or (ONLY_COLUMN,)


def cells_of(boxes: Sequence[Box], columns: Sequence[Column]) -> tuple[Box, ...]:
    """Column by column. With one column, they are just its boxes."""

    def cell(box: Box, column: Column) -> Cell:
        names: Settings = {
            "name": f"{box.name}{AT}{column.name}",
            "label": f"{box.label} {AT} {column.label}",
        }
        return Cell(**structs.asdict(box) | names, box=box.name, column=column.name)

    if len(columns) == 1:
        return tuple(boxes)
    return tuple(cell(box, column) for column in columns for box in boxes)


def weight_written(text: str) -> int | None:
    """In a heading like "x2" or "2×"."""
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


def check_columns(settings: Settings) -> None:
    columns, boxes = settings.get("columns", {}), settings["boxes"]
    if len(columns) > MAX_COLUMNS:
        raise InputError(
            f"columns has {len(columns)} columns; the limit is {MAX_COLUMNS}. Remove some."
        )
    is_plain = len(columns) < 2 and not any(
        each.get("announce") or each.get("thrown") for each in columns.values()
    )
    if settings.get("spare_rolls") and not is_plain:
        raise InputError(
            "{columns} can't go with {spare_rolls}. Keep one or the other.",
            columns=Name("columns"),
            spare_rolls=Name("spare_rolls"),
        )
    if len(columns) > 1 and (name := next((name for name in boxes if AT in name), None)):
        raise InputError(f"boxes.{name} has an {AT} in its name, as only a cell may. Rename it.")
    seen: dict[str, str] = {}
    for name, column in columns.items():
        if not fold(name) or re.search(f"[{AT},;:=]", name):
            raise InputError(
                f"columns.{name} can't be typed in a cell. Give it a name of letters or digits, "
                f"with none of {AT} , ; : =."
            )
        if (twin := seen.setdefault(fold(name), name)) != name:
            raise InputError(f"columns.{name} reads the same as columns.{twin}. Use one spelling.")
        if isinstance(column.get("order"), tuple):
            _check_lists(f"columns.{name}.order", column["order"], boxes)


def _check_lists(key: str, lists: Sequence[Sequence[str]], boxes: Settings) -> None:
    times = Counter(name for each in lists for name in each)
    for name in [*times, *boxes]:
        if name not in boxes:
            fault = f"names {quoted(name)}, but there is no such box.{suggestion(name, boxes)}"
        elif times[name] != 1:
            fault = f"names {name} twice." if times[name] else f"leaves out {name}."
        else:
            continue
        raise InputError(f"{key} {fault} Its lists must name every box once.")
