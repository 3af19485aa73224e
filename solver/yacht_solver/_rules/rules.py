"""`Rules`: a rule set that is known to make a playable game."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from yacht_solver._errors import InputError, located, of_type, quoted
from yacht_solver._files import FilePath
from yacht_solver._rules import rule_files
from yacht_solver._rules.checks import check_settings
from yacht_solver._rules.dice import Dice, DiceLike, parse_dice
from yacht_solver._rules.names import card_words, misspelt_boxes
from yacht_solver._rules.parts import BonusTier, Box, ExtraYahtzee, Order, SpareRolls, UpperBonus
from yacht_solver._rules.schema import Settings, merged
from yacht_solver._types import Frozen

if TYPE_CHECKING:
    from yacht_solver._model.model import Model

_UNNAMED = "House rules"


class Rules(Frozen):
    """A game of the Yacht family. The attributes are the keys of a rule file.

    `name` is what JSON and records call the rules; `title` is for people.

    >>> Rules.load("yahtzee").upper_bonus
    UpperBonus(threshold=63, points=35)
    >>> Rules({"extends": "yahtzee", "name": "Generous", "rolls": 4})
    <Rules Generous: 5 dice, 4 rolls, 13 boxes>
    """

    name: str
    title: str
    description: str
    dice: int
    rolls: int
    order: Order
    lower_opens_at: int | None
    wild: int | None
    colors: tuple[tuple[int, ...], ...]
    upper_bonus: UpperBonus | None
    extra_yahtzee: ExtraYahtzee | None
    spare_rolls: SpareRolls | None
    boxes: tuple[Box, ...]
    _settings: Settings
    _model: "Model"

    def __init__(self, settings: Mapping[str, Any], *, files: bool = True) -> None:
        """Rules from the keys of a rule file, given as a dict.

        Here and below, `files=False` is for what others send: it may name presets, but no file.
        """
        self._compile(rule_files.resolve(settings, Path() if files else None), _UNNAMED)

    @classmethod
    def load(
        cls, source: "FilePath | Rules | Mapping[str, Any]" = "yahtzee", *, files: bool = True
    ) -> "Rules":
        """A preset by its name, a rule file by its path, or a rule file's keys."""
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
        rules._set(name=rule_files.preset_name(source) or rules.title)
        return rules

    @classmethod
    def from_toml(cls, text: str, *, files: bool = True) -> Self:
        """Rules from the text of a rule file."""
        text = of_type(text, str, "text", "Give the content of a rule file")
        return cls(rule_files.parse(text), files=files)

    def to_toml(self) -> str:
        """A rule file that stands alone and gives these rules."""
        return rule_files.to_toml(self._settings)

    def changed(self, settings: Mapping[str, Any]) -> "Rules":
        """These rules with some keys changed, as a file that extends them would."""
        return Rules(merged(self._settings, rule_files.changes(settings)))

    def with_settings(self, lines: Sequence[str]) -> "Rules":
        """As `changed`, from lines like "upper_bonus.threshold=60". The name says what changed."""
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
        """The names of the built-in rule sets."""
        return rule_files.preset_names()

    @property
    def fingerprint(self) -> str:
        """A digest of how the game plays. Names and labels don't change it."""
        return self._model.fingerprint

    @property
    def is_preset(self) -> bool:
        """Whether `name` alone gives these rules."""
        return self.to_toml() == _preset_toml(self.name)

    @property
    def warnings(self) -> list[str]:
        """What is allowed in these rules, but was probably not meant."""
        return [
            f"boxes.{box.name} adds a new box{'' if box.has_pattern else ' that any roll fits'}. "
            f"To change {meant.label}, write boxes.{meant.name}."
            for box, meant in misspelt_boxes(self.boxes)
        ]

    def box(self, name: str) -> Box:
        """A box by any of its names, or a unique prefix of one."""
        return self.boxes[self._model.names.find(name)]

    def has_box(self, name: str) -> bool:
        """Whether this is the whole of one of a box's names."""
        return self._model.names.exactly(name) is not None

    def amounts(self, box: str) -> tuple[int, ...]:
        """All the points that a box can hold, from the least."""
        return tuple(self._model.amounts[self._model.names.find(box)])

    def par(self, box: str) -> float:
        """An upper box's share of the first bonus threshold, such as 9 in Threes; otherwise 0."""
        face, bonus = self.box(box).face, self.upper_bonus
        faces = sum(each.face or 0 for each in self.boxes)
        return bonus.threshold * face / faces if bonus and face else 0.0

    def parse_dice(self, dice: DiceLike) -> Dice:
        """A whole roll, in any of the usual forms, as a sorted tuple."""
        return parse_dice(dice, self.dice)

    def parse_roll(
        self,
        roll: int | None,
        rerolls: int | None,
        *,
        default: int = 1,
        prefix: str = "",
        spare: int = 0,
    ) -> int:
        """A roll's number, from itself or from the turn's own rerolls that are left.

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
        return [box.name for box in self.boxes] == [box.name for box in other.boxes]

    def __hash__(self) -> int:
        return hash(self.fingerprint)

    def __repr__(self) -> str:
        return f"<Rules {self.name}: {self.dice} dice, {self.rolls} rolls, {len(self.boxes)} boxes>"

    def __reduce__(self) -> tuple[Any, ...]:
        return Rules, (self._settings,), {"name": self.name}

    def _compile(self, given: Settings, default_name: str) -> None:
        from yacht_solver._model.model import Model  # It is made from these attributes.

        defaults: Settings = {"name": default_name, "dice": 5, "rolls": 3, "order": "free"}
        settings = defaults | given
        check_settings(settings)
        bonus, extra = settings.get("upper_bonus"), settings.get("extra_yahtzee")
        spare = SpareRolls(**settings.get("spare_rolls", {}))
        can_hold_one = spare.start or (spare.save and settings["rolls"] > 1 and spare.most != 0)
        self._set(
            _settings=settings,
            name=settings["name"],
            title=settings["name"],
            description=settings.get("description", ""),
            dice=settings["dice"],
            rolls=settings["rolls"],
            order=settings["order"],
            lower_opens_at=settings.get("lower_opens_at"),
            wild=settings.get("wild"),
            upper_bonus=_upper_bonus(**bonus) if bonus else None,
            colors=settings.get("colors", ()),
            extra_yahtzee=ExtraYahtzee(**{"box": "yahtzee"} | extra) if extra else None,
            spare_rolls=spare if can_hold_one else None,
            boxes=boxes_of(settings),
        )
        self._set(_model=Model(self))


def _upper_bonus(threshold: int, points: int, tiers: Sequence[Settings] = ()) -> UpperBonus:
    return UpperBonus(threshold, points, tuple(BonusTier(**tier) for tier in tiers))


def _keys_in(settings: Settings) -> list[tuple[str, ...]]:
    """The path to each value."""
    return [
        (key, *rest)
        for key, value in settings.items()
        for rest in (_keys_in(value) if value and isinstance(value, dict) else [()])
    ]


@lru_cache(32)
def _preset_toml(name: str) -> str | None:
    return Rules.load(name).to_toml() if rule_files.preset_name(name) == name else None


def model_of(rules: Rules) -> "Model":
    """For the library's own use: a model is no part of the public interface."""
    return rules._model


def boxes_of(settings: Settings) -> tuple[Box, ...]:
    return tuple(_box(name, keys) for name, keys in settings["boxes"].items())


def _box(name: str, keys: Settings) -> Box:
    aliases = (*keys.get("aliases", ()), *card_words(name, keys.get("groups", ())))
    defaults: Settings = {"label": name.replace("_", " ").title()}
    fields = defaults | keys
    fields["aliases"] = tuple(dict.fromkeys(aliases))
    return Box(name, **fields)
