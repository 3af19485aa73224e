"""`Rules`: a rule set that is known to make a playable game."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, Self

from msgspec import structs

from yacht_solver.errors import InputError, located, of_type, quoted
from yacht_solver.files import FilePath
from yacht_solver.language import local_title
from yacht_solver.rules import abilities, rule_files
from yacht_solver.rules.checks import check_most_points, check_settings
from yacht_solver.rules.dice import Dice, DiceLike, parse_dice, split_dice
from yacht_solver.rules.model import Model
from yacht_solver.rules.names import BoxNames, card_words, misspelt_boxes
from yacht_solver.rules.parts import (
    AT,
    ONLY_COLUMN,
    BonusTier,
    Box,
    Cell,
    Column,
    Difference,
    ExtraYahtzee,
    Order,
    SpareRolls,
    UpperBonus,
)
from yacht_solver.rules.schema import Settings, merged
from yacht_solver.types import Frozen

_UNNAMED = "House rules"


class Rules(Frozen):
    """A game of the Yacht family. The attributes are the keys of a rule file.

    `name` is what JSON and records call the rules; `title` is for people. `cells` is all that a
    player fills, column by column; with one column, it is just the `boxes`.

    >>> Rules.load("yahtzee").upper_bonus
    UpperBonus(threshold=63, points=35)
    >>> Rules({"extends": "yahtzee", "name": "Generous", "rolls": 4})
    <Rules Generous: 5 dice, 4 rolls, 13 boxes>
    """

    name: str
    title: str
    description: str
    dice: int
    counted: int
    rolls: int
    order: Order
    lower_opens_at: int | None
    wild: int | None
    colors: tuple[tuple[int, ...], ...]
    upper_bonus: UpperBonus | None
    extra_yahtzee: ExtraYahtzee | None
    spare_rolls: SpareRolls | None
    difference: Difference | None
    boxes: tuple[Box, ...]
    columns: tuple[Column, ...]
    cells: tuple[Box, ...]
    model: Model
    _settings: Settings
    _slips: list[tuple[Box, Box]] | None  # Looking for them takes a while.

    def __init__(self, settings: Mapping[str, Any], *, files: bool = True) -> None:
        """Make rules from the keys of a rule file, given as a dict.

        Here and below, `files=False` is for what others send: it may name presets, but no file.
        """
        self._compile(rule_files.resolve(settings, Path() if files else None), _UNNAMED)

    @classmethod
    def load(
        cls, source: "FilePath | Rules | Mapping[str, Any]" = "yahtzee", *, files: bool = True
    ) -> "Rules":
        """Load a preset by its name, a rule file by its path, or a rule file's keys."""
        if isinstance(source, Rules):
            return source
        if isinstance(source, Mapping):
            return cls(source, files=files)
        path = rule_files.find(source, Path() if files else None)
        settings = rule_files.read(path)
        rules = cls.__new__(cls)
        with located(str(path)):
            stem = "".join(filter(str.isprintable, path.stem)).strip()[:200]
            rules._compile(settings, stem or _UNNAMED)
        if preset := rule_files.preset_name(source):
            vars(rules).update(name=preset, _slips=[])
        return rules

    @classmethod
    def from_toml(cls, text: str, *, files: bool = True, is_stored: bool = False) -> Self:
        """Read the text of a rule file, or of one that `is_stored` within a record."""
        text = of_type(text, str, "text", "Give the content of a rule file")
        settings = rule_files.resolve(rule_files.parse(text), Path() if files else None)
        rules = cls.__new__(cls)
        rules._compile(settings, _UNNAMED, is_stored)
        return rules

    def to_toml(self) -> str:
        """Write a rule file that stands alone and gives these rules."""
        return rule_files.to_toml(self._settings)

    def changed(self, settings: Mapping[str, Any]) -> "Rules":
        """Return these rules with some keys changed, as a file that extends them would."""
        return Rules(merged(self._settings, rule_files.changes(settings)))

    def with_settings(self, lines: Sequence[str]) -> "Rules":
        """Change keys by lines like "upper_bonus.threshold=60". The name then says what changed."""
        settings, applying = self._settings, dict[tuple[str, ...], str]()
        for line in lines:
            with located(quoted(line)):
                settings = merged(settings, change := rule_files.one_setting(line))
            for key in _keys_in(change):
                applying = {old: by for old, by in applying.items() if old[: len(key)] != key}
                applying[key] = line
        title = f"{self.title} with {', '.join(dict.fromkeys(applying.values()))}"
        return Rules({"name": " ".join(title.split())[:200]} | settings) if lines else self

    @staticmethod
    def presets() -> list[str]:
        """List the names of the built-in rule sets."""
        return rule_files.preset_names()

    @property
    def fingerprint(self) -> str:
        """This is a digest of how the game plays. Names and labels don't change it."""
        return self.model.fingerprint

    @property
    def local_title(self) -> str:
        """This is the title in the `Language` that is spoken."""
        return local_title(self.title)

    @property
    def is_preset(self) -> bool:
        """Say whether `name` alone gives these rules."""
        return self.to_toml() == _preset_toml(self.name)

    @property
    def warnings(self) -> list[str]:
        """List what is allowed in these rules, but was probably not meant."""
        if self._slips is None:
            vars(self).update(_slips=list(misspelt_boxes(self.boxes)))
        return [
            f"boxes.{box.name} adds a new box{'' if box.has_pattern else ' that any roll fits'}. "
            f"To change {meant.label}, write boxes.{meant.name}."
            for box, meant in self._slips or ()
        ]

    @property
    def has_table(self) -> bool:
        """Say whether every card can be valued exactly. If not, only those near the end can."""
        return abilities.can(self.model, "table")

    @property
    def has_odds(self) -> bool:
        """Say whether this kind of card has tables of chances, a guide and an environment."""
        return abilities.can(self.model, "odds")

    def box(self, name: str) -> Box:
        """Find a box by any of its names or a unique start of one, or a cell as BOX@COLUMN."""
        if self.model.names_a_cell(name):
            return self.cell(name)
        return self.boxes[self.model.names.find(name)]

    def cell(self, name: str) -> Box:
        """Find a cell as `box` does. With several columns, the name must say which."""
        return self.cells[self.model.find_cell(name)]

    def column(self, name: str) -> Column:
        """Find a column by its name, a start of that, its number from 1, or a weight like "x2"."""
        return self.columns[self.model.column_names.find(str(name))]

    def column_of(self, cell: str) -> Column:
        return self.columns[self.model.find_cell(cell) // len(self.boxes)]

    def has_box(self, name: str) -> bool:
        """Say whether this is the whole of one of the names of a box, or of a cell."""
        return self.model.is_exact_name(name)

    def amounts(self, box: str) -> tuple[int, ...]:
        """List all the points that a box or a cell can hold, from the least."""
        if self.model.names_a_cell(box):
            return tuple(self.model.amounts[self.model.find_cell(box) % len(self.boxes)])
        return tuple(self.model.amounts[self.model.names.find(box)])

    def par(self, box: str) -> float:
        """Find an upper box's share of the first bonus threshold, such as 9 in Threes, or 0."""
        face, bonus = self.box(box).face, self.upper_bonus
        faces = sum(each.face or 0 for each in self.boxes)
        return bonus.threshold * face / faces if bonus and face else 0.0

    def parse_dice(self, dice: DiceLike) -> Dice:
        """Read a whole roll, in any of the usual forms, as a sorted tuple."""
        return parse_dice(dice, self.dice)

    def split_dice(self, line: str, kept: int = 0) -> tuple[str, str]:
        """Split a line into the words at its start that give a roll, and the words after them.

        After dice were `kept`, the roll may be all the dice, or just those that were rerolled.

        >>> Rules.load("yahtzee").split_dice("3 3 3 4 5 3 of a kind")
        ('3 3 3 4 5', '3 of a kind')
        """
        return split_dice(line, self.dice, kept)

    def parse_roll(
        self,
        roll: int | None,
        rerolls: int | None,
        *,
        default: int = 1,
        prefix: str = "",
        spare: int = 0,
    ) -> int:
        """Read a roll's number, given as itself or as the turn's own rerolls that are left.

        `spare` rolls come after those. Errors put `prefix` before the two names.
        """
        for name, number, low, count in (
            ("roll", roll, 1, self.rolls + spare),
            ("rerolls", rerolls, 0, self.rolls),
        ):
            if number is not None and not low <= number < low + count:
                besides = f", and {spare} spare" if self.spare_rolls else ""
                raise InputError(
                    f"{prefix}{name} can't be {number}: a turn has {self.rolls} rolls{besides}. "
                    f"Give {low} to {low + count - 1}."
                )
        if rerolls is None:
            return roll or default
        if roll not in (None, self.rolls - rerolls):
            raise InputError(
                f"{prefix}roll {roll} and {prefix}rerolls {rerolls} disagree. Give one."
            )
        return self.rolls - rerolls

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Rules) or self.fingerprint != other.fingerprint:
            return False
        return self is other or self.model.cell_numbers == other.model.cell_numbers

    def __hash__(self) -> int:
        return hash(self.fingerprint)

    def __repr__(self) -> str:
        card = f"{len(self.boxes)} boxes"
        if len(self.columns) > 1:
            card += f" in {len(self.columns)} columns"
        return f"<Rules {self.name}: {self.dice} dice, {self.rolls} rolls, {card}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return Rules, (self._settings,), {"name": self.name}

    def _compile(self, given: Settings, default_name: str, is_stored: bool = False) -> None:
        defaults: Settings = {"name": default_name, "dice": 5, "rolls": 3, "order": "free"}
        settings = _with_boxes_by_name(defaults | given)
        check_settings(settings)
        if not is_stored:
            check_most_points(settings)
        bonus, extra = settings.get("upper_bonus"), settings.get("extra_yahtzee")
        spare = SpareRolls(**settings.get("spare_rolls", {}))
        can_hold_one = spare.start or (spare.save and settings["rolls"] > 1 and spare.most != 0)
        vars(self).update(
            _settings=settings,
            _slips=None,
            name=settings["name"],
            title=settings["name"],
            description=settings.get("description", ""),
            dice=settings["dice"],
            counted=settings.get("counted", settings["dice"]),
            rolls=settings["rolls"],
            order=settings["order"],
            lower_opens_at=settings.get("lower_opens_at"),
            wild=settings.get("wild"),
            upper_bonus=_upper_bonus(**bonus) if bonus else None,
            colors=settings.get("colors", ()),
            extra_yahtzee=ExtraYahtzee(**{"box": "yahtzee"} | extra) if extra else None,
            spare_rolls=spare if can_hold_one else None,
            difference=Difference(**settings["difference"]) if "difference" in settings else None,
            boxes=boxes_of(settings),
            columns=_columns_in(settings),
        )
        vars(self).update(cells=_cells_of(self.boxes, self.columns))
        vars(self).update(model=Model(self))


def _with_boxes_by_name(settings: Settings) -> Settings:
    """A key that names a box may do so by its label or an alias, as a player may."""

    def by_name(value: Any) -> Any:
        if isinstance(value, tuple):
            return tuple(map(by_name, value))
        if value in boxes or (number := BoxNames(boxes_of(settings)).exactly(value)) is None:
            return value
        return [*boxes][number]

    def changed(table: Settings, *keys: str) -> Settings:
        return table | {key: by_name(table[key]) for key in keys if key in table}

    boxes, found = settings.get("boxes", {}), dict(settings)
    if not boxes:
        return settings
    found["boxes"] = {name: changed(box, "needs") for name, box in boxes.items()}
    for key in settings.keys() & {"difference", "extra_yahtzee"}:
        found[key] = changed(settings[key], "plus", "minus", "times", "box")
    if "columns" in settings:
        found["columns"] = {
            name: changed(column, "order") if isinstance(column.get("order"), tuple) else column
            for name, column in settings["columns"].items()
        }
    return found


def _upper_bonus(threshold: int, points: int, tiers: Sequence[Settings] = ()) -> UpperBonus:
    return UpperBonus(threshold, points, tuple(BonusTier(**tier) for tier in tiers))


def _keys_in(settings: Settings) -> list[tuple[str, ...]]:
    """List the path of keys to each value."""
    return [
        (key, *rest)
        for key, value in settings.items()
        for rest in (_keys_in(value) if value and isinstance(value, dict) else [()])
    ]


@lru_cache(32)
def _preset_toml(name: str) -> str | None:
    return Rules.load(name).to_toml() if rule_files.preset_name(name) == name else None


def boxes_of(settings: Settings) -> tuple[Box, ...]:
    return tuple(_box(name, keys) for name, keys in settings["boxes"].items())


def _box(name: str, keys: Settings) -> Box:
    aliases = (*keys.get("aliases", ()), *card_words(name, keys.get("groups", ())))
    defaults: Settings = {"label": name.replace("_", " ").title()}
    fields = defaults | keys
    fields["aliases"] = tuple(dict.fromkeys(aliases))
    return Box(name, **fields)


def _columns_in(settings: Settings) -> tuple[Column, ...]:
    columns = [
        Column(name, **{"label": name.replace("_", " ").title()} | keys)
        for name, keys in settings.get("columns", {}).items()
    ]
    return tuple(columns) or (ONLY_COLUMN,)


def _cells_of(boxes: Sequence[Box], columns: Sequence[Column]) -> tuple[Box, ...]:
    """List the cells column by column. With one column, they are just its boxes."""

    def cell(box: Box, column: Column) -> Cell:
        names: Settings = {
            "name": f"{box.name}{AT}{column.name}",
            "label": f"{box.label} {AT} {column.label}",
        }
        return Cell(**structs.asdict(box) | names, box=box.name, column=column.name)

    if len(columns) == 1:
        return tuple(boxes)
    return tuple(cell(box, column) for column in columns for box in boxes)
