"""The keys of a rule file: what each may hold, and how `extends` merges them."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, NamedTuple

import msgspec
from msgspec import Meta

from yacht_solver.errors import InputError, Message, Name, listed, quoted, suggestion
from yacht_solver.rules.asked_for import TIERS_EXAMPLE, refuse_other_wording
from yacht_solver.rules.parts import (
    MAX_BOXES,
    MAX_COLUMNS,
    MAX_POINTS,
    MAX_ROLLS,
    MAX_SPARE,
    MAX_TIERS,
    MAX_TIMES,
    Joker,
    Order,
    Thrown,
)

FORMAT = 1

Settings = dict[str, Any]

PATTERNS = ("face", "groups", "run", "faces")
LOWER_ONLY = ("plus", "served", "total", "needs", "times", "same_color")


class _Key(NamedTuple):
    type: Any
    wanted: str | Message


def _number(low: int, high: int) -> _Key:
    wanted = Message("a whole number from {low} to {high}", low=low, high=high)
    return _Key(Annotated[int, Meta(ge=low, le=high)], wanted)


def _some(item: _Key, fewest: int, most: int, wanted: str) -> _Key:
    items = tuple[item.type, ...]  # type: ignore[name-defined]
    return _Key(Annotated[items, Meta(min_length=fewest, max_length=most)], wanted)


_TEXT = _Key(
    Annotated[str, Meta(max_length=200, pattern=r"\A(?=.*\S)[^\x00-\x1f\x7f-\x9f]+\Z")],
    "one line of text in quotes, of up to 200 characters",
)
_DIE = _number(1, 6)
_POINTS = _number(0, MAX_POINTS)
_TOTAL = _number(1, 36)
_SWITCH = _Key(bool, "true or false")
_ORDER = _Key(Order, '"free", "upper-first", "top-down" or "bottom-up"')
_ALIASES = _some(_TEXT, 0, 100, 'a list of up to 100 names in quotes, like ["pair", "1p"]')

_TIER = {"threshold": _number(1, MAX_POINTS), "points": _POINTS}
_TIERS = _some(_Key(Any, ""), 0, MAX_TIERS, f"a list of up to {MAX_TIERS}, like {TIERS_EXAMPLE}")

_BOX = {
    "face": _DIE,
    "groups": _some(_DIE, 1, 6, "a list of group sizes from 1 to 6, like [3, 2]"),
    "same_face": _SWITCH,
    "run": _DIE,
    "faces": _some(
        _Key(_DIE.type | _some(_DIE, 1, 6, "").type, ""),
        1,
        100,
        "a list of faces from 1 to 6, like [1, 2, 3]; or up to 100 such lists, of which one fits",
    ),
    "total": _Key(
        _TOTAL.type | _some(_TOTAL, 2, 2, "").type,
        f"{_TOTAL.wanted}, or the least and the most, like [5, 10]",
    ),
    "same_color": _SWITCH,
    "times": _number(1, MAX_TIMES),
    "plus": _POINTS,
    "served": _Key(
        _POINTS.type | _some(_POINTS, 1, MAX_ROLLS, "").type,
        f"{_POINTS.wanted}, or a list with one for each roll, like [20, 10]",
    ),
    "needs": _TEXT,
    "points": _Key(
        _POINTS.type | Literal["sum", "matched"],
        Message('{number}, "sum" or "matched"', number=_POINTS.wanted),
    ),
    "label": _TEXT,
    "aliases": _ALIASES,
}
_COLUMN = {
    "times": _number(1, MAX_TIMES),
    "order": _Key(
        Order | _some(_some(_TEXT, 1, MAX_BOXES, ""), 1, MAX_BOXES, "").type,
        f'{_ORDER.wanted}; or lists of boxes, like [["ones", "twos"], ["chance"]]',
    ),
    "announce": _SWITCH,
    "thrown": _Key(Thrown, '"first" or "whole"'),
    "label": _TEXT,
    "aliases": _ALIASES,
}
_COLUMN_COUNT = _Key(
    _number(1, MAX_COLUMNS).type,
    f"a number from 1 to {MAX_COLUMNS}, or a table for each, like columns.double = {{ times = 2 }}",
)
# Tables whose keys are names of the user's choosing: what each is, and its keys.
_NAMED = {"boxes": ("box", _BOX), "columns": ("column", _COLUMN)}

_RULES: dict[str, Any] = {
    "format": _Key(Literal[1], f"{FORMAT}; a later format needs a newer yacht-solver"),
    "extends": _Key(str, "a preset's name or a file's path, in quotes"),
    "name": _TEXT,
    "description": _TEXT,
    "dice": _DIE,
    "rolls": _number(1, MAX_ROLLS),
    "counted": _DIE,
    "order": _ORDER,
    "lower_opens_at": _POINTS,
    "wild": _DIE,
    "colors": _some(
        _some(_DIE, 1, 6, ""),
        1,
        6,
        "a list of faces for each colour, like [[1, 6], [2, 5], [3, 4]]",
    ),
    "upper_bonus": _TIER | {"tiers": _TIERS},
    "extra_yahtzee": {
        "bonus": _POINTS,
        "joker": _Key(Joker, '"none", "free", "forced" or "best"'),
        "box": _TEXT,
    },
    "spare_rolls": {
        "start": _number(0, MAX_SPARE),
        "save": _SWITCH,
        "most": _number(0, MAX_SPARE),
    },
    "difference": {"plus": _TEXT, "minus": _TEXT, "times": _TEXT},
    "columns": {},
    "boxes": {},
}
_REMOVABLE = (
    "counted",
    "difference",
    "columns",
    "thrown",
    "lower_opens_at",
    "wild",
    "colors",
    "tiers",
    "upper_bonus",
    "extra_yahtzee",
    "spare_rolls",
    "total",
    "needs",
    "most",
)
# At the top of a file, `order` has a default that is not "off".
_REMOVABLE_WITHIN = (
    *_REMOVABLE,
    *(*PATTERNS, "times", "plus", "served", "aliases", "order"),
    *("start", "bonus", "joker"),
)


def checked(table: object, keys: Mapping[str, Any] = _RULES, path: str = "") -> Settings:
    """Check that each of one file's settings is of the right type and within its range."""
    if not isinstance(table, Mapping):
        raise InputError(
            f"{path[:-1] or 'The rules'} can't be {quoted(table)}. "
            f"Give a table{f' with keys from {listed(keys)}' if keys else ' of boxes'}."
        )
    settings: Settings = {}
    kind, own_keys = _NAMED.get(path[:-1], ("", {}))
    for key, value in table.items():
        if kind:
            _convert(key, _TEXT, f"A {kind}'s name")
            settings[key] = value if value is False else checked(value, own_keys, f"{path}{key}.")
            continue
        try:
            settings[key] = _checked_value(key, value, keys, path)
        except InputError:
            refuse_other_wording(path, key, value, is_known=key in keys)
            raise
    return settings


def _checked_value(key: str, value: object, keys: Mapping[str, Any], path: str) -> Any:
    if key not in keys:
        raise InputError(f"{quoted(f'{path}{key}')} is not a setting.{_remedy(key, keys)}")
    if value is False and key in (_REMOVABLE_WITHIN if path else _REMOVABLE):
        return False
    if key == "columns" and not isinstance(value, Mapping):
        return _convert(value, _COLUMN_COUNT, key)
    if keys[key] is _TIERS:
        tiers = _convert(value, _TIERS, path + key)
        return tuple(checked(tier, _TIER, f"{path}{key}.") for tier in tiers)
    if isinstance(keys[key], _Key):
        return _convert(value, keys[key], path + key)
    return checked(value, keys[key], f"{path}{key}.")


def _convert(value: object, key: _Key, path: str) -> Any:
    try:
        return msgspec.convert(value, key.type)
    except msgspec.ValidationError:
        shown = str(value).lower() if isinstance(value, bool) else quoted(value)
        raise InputError(
            "{key} can't be {value}. Give {wanted}.", key=Name(path), value=shown, wanted=key.wanted
        ) from None


def _remedy(key: str, keys: Mapping[str, Any]) -> str:
    if key in _RULES:
        return f" Move {key} above the first [section] of the file."
    return suggestion(str(key), keys) or f" The keys here are {listed(keys)}."


def merged(base: Settings, changes: Settings) -> Settings:
    """Lay `changes` over `base`, key by key. Neither is altered."""
    result = {key: value for key, value in base.items() if key not in ("name", "description")}
    if changes.get("order", "upper-first") != "upper-first":
        result.pop("lower_opens_at", None)
    for key, value in changes.items():
        if value is False:
            result.pop(key, None)
        elif key == "boxes":
            result[key] = _merged_boxes(base.get(key, {}), value)
        elif key == "columns":
            result[key] = _merged_columns(base.get(key, {}), value)
        else:
            result[key] = _laid_over(base.get(key, {}), value) if isinstance(value, dict) else value
    result.pop("extends", None)
    return result


def _merged_boxes(base: Settings, changes: Settings) -> Settings:
    boxes = dict(base)
    for name, box in changes.items():
        if box is False:
            _remove(boxes, "boxes", name)
            continue
        replaced = [*PATTERNS, "same_face"] if any(map(box.get, PATTERNS)) else []
        if box.get("face"):
            replaced += ["points", *LOWER_ONLY]
        kept = {key: value for key, value in boxes.get(name, {}).items() if key not in replaced}
        boxes[name] = _laid_over(kept, box)
    return boxes


def _merged_columns(base: Settings, changes: Settings | int) -> Settings:
    if isinstance(changes, int):
        return {str(number): {} for number in range(1, changes + 1)}
    columns = dict(base)
    for name, column in changes.items():
        if column is False:
            _remove(columns, "columns", name)
        else:
            columns[name] = _laid_over(columns.get(name, {}), column)
    return columns


def _remove(named: Settings, key: str, name: str) -> None:
    if named.pop(name, None) is None:
        remedy = suggestion(name, named) or " Delete that line."
        kind, _ = _NAMED[key]
        raise InputError(f"{key}.{name} = false removes a {kind} that isn't there.{remedy}")


def _laid_over(base: Settings, changes: Settings) -> Settings:
    removed = [key for key in _REMOVABLE_WITHIN if changes.get(key) is False]
    return {key: value for key, value in (base | changes).items() if key not in removed}
