"""A rule set."""

import hashlib
from collections.abc import Mapping
from functools import cached_property
from typing import Any, Self

import numpy as np

from yacht_solver._errors import located
from yacht_solver._files import FilePath
from yacht_solver._frozen import Frozen
from yacht_solver._rules import checks, files, legal
from yacht_solver._rules.dice import FACES, Dice, DiceLike, parse_dice
from yacht_solver._rules.lattice import Lattice
from yacht_solver._rules.lower import LowerSection
from yacht_solver._rules.names import BoxNames
from yacht_solver._rules.parts import Box, ExtraYahtzee, Order, UpperBonus
from yacht_solver._rules.schema import Settings
from yacht_solver._rules.scoring import Scoring
from yacht_solver._rules.upper import UpperSection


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
    upper_bonus: UpperBonus | None
    extra_yahtzee: ExtraYahtzee | None
    boxes: tuple[Box, ...]
    _settings: Settings

    def __init__(self, settings: Mapping[str, Any]) -> None:
        """Rules from the keys of a rule file, given as a dict."""
        self._adopt(files.resolve(settings), "House rules")

    @classmethod
    def load(cls, source: "FilePath | Rules" = "yahtzee") -> "Rules":
        """A preset by its name, or a rule file by its path."""
        if isinstance(source, Rules):
            return source
        path = files.find(source)
        settings = files.read(path)
        rules = cls.__new__(cls)
        with located(str(path)):
            stem = "".join(filter(str.isprintable, path.stem)).strip()[:200]
            rules._adopt(settings, stem or "House rules")
        rules._set(name=files.preset_name(source) or rules.title)
        return rules

    @classmethod
    def from_toml(cls, text: str) -> Self:
        """Rules from the text of a rule file."""
        return cls(files.parse(text))

    @staticmethod
    def presets() -> list[str]:
        """The names of the built-in rule sets."""
        return files.preset_names()

    def to_toml(self) -> str:
        """A rule file that stands alone and gives these rules."""
        return files.to_toml(self._settings)

    def box(self, name: str) -> Box:
        """A box by any of its names, or a unique prefix of one."""
        return self.boxes[self._names.find(name)]

    def parse_dice(self, dice: DiceLike) -> Dice:
        """A whole roll, in any of the usual forms, as a sorted tuple."""
        return parse_dice(dice, self.dice)

    @cached_property
    def fingerprint(self) -> str:
        """A digest of how the game plays. Names and labels don't change it."""
        # Tables and personal bests are stored under this, so it must never change.
        bonus = (self._threshold, self._upper_points, self._extra_bonus, self._joker)
        order = (self._order, self._opens_at, self._yahtzee_bit)
        faces = [box.face or 0 for box in self.boxes]
        numbers = [np.array([self.dice, self.rolls, *bonus, *order, len(faces), *faces])]
        numbers.append(self._scoring.points.ravel())
        if self._joker:
            numbers.append(self._scoring.joker_points.ravel())
        return hashlib.sha256(np.concatenate(numbers).astype("<i4").tobytes()).hexdigest()[:24]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Rules) and self._identity == other._identity

    def __hash__(self) -> int:
        return hash(self.fingerprint)

    def __repr__(self) -> str:
        return f"<Rules {self.name}: {self.dice} dice, {self.rolls} rolls, {len(self.boxes)} boxes>"

    def __reduce__(self) -> tuple[Any, ...]:
        return Rules, (self._settings,), {"name": self.name}

    @property
    def _identity(self) -> tuple[str, list[str]]:
        return self.fingerprint, [box.name for box in self.boxes]

    def _adopt(self, given: Settings, default_name: str) -> None:
        settings: Settings = {"name": default_name, "dice": 5, "rolls": 3, "order": "free"} | given
        checks.check_settings(settings)
        bonus, extra = settings.get("upper_bonus"), settings.get("extra_yahtzee")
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
            upper_bonus=UpperBonus(**bonus) if bonus else None,
            extra_yahtzee=ExtraYahtzee(**{"box": "yahtzee"} | extra) if extra else None,
            boxes=tuple(
                Box(name, **{"label": name.replace("_", " ").title()} | box)
                for name, box in settings["boxes"].items()
            ),
        )
        checks.check_yahtzee_box(self)
        checks.check_totals(self)
        self._derive()
        checks.check_size(self)

    # The rest is for this package: the rules as plain numbers, with 0 for "no such rule".

    _all_boxes: int
    _upper_boxes: int
    _own_boxes: list[int]  # By face - 1: the upper box of that face.
    _order: int
    _opens_at: int
    _threshold: int
    _upper_points: int
    _yahtzee_bit: int
    _extra_bonus: int
    _joker: int
    _upper: UpperSection
    _lower: LowerSection

    def _derive(self) -> None:
        numbers = range(len(self.boxes))
        upper = [n for n in numbers if self.boxes[n].is_upper]
        lower = [n for n in numbers if n not in upper]
        bonus = self.upper_bonus if self.upper_bonus and self.upper_bonus.points else None
        extra = self.extra_yahtzee or ExtraYahtzee("")
        joker = legal.JOKERS[extra.joker]
        yahtzee = self._names.find(extra.box) if extra.bonus or joker else None
        threshold, opens_at = bonus.threshold if bonus else 0, self.lower_opens_at or 0
        top_down = self.order == "top-down"
        self._set(
            _all_boxes=2 ** len(numbers) - 1,
            _upper_boxes=sum(1 << n for n in upper),
            _own_boxes=[sum(1 << n for n in upper if self.boxes[n].face == f) for f in FACES],
            _order=legal.FREE_ORDER if self.lower_opens_at == 0 else legal.ORDERS[self.order],
            _opens_at=opens_at,
            _threshold=threshold,
            _upper_points=bonus.points if bonus else 0,
            _yahtzee_bit=0 if yahtzee is None else 1 << yahtzee,
            _extra_bonus=extra.bonus,
            _joker=joker,
            _upper=UpperSection(upper, self._scoring.amounts, threshold, opens_at, top_down),
            _lower=LowerSection(lower, yahtzee if extra.bonus else None, top_down),
        )

    @cached_property
    def _lattice(self) -> Lattice:
        return Lattice(self.dice)

    @cached_property
    def _scoring(self) -> Scoring:
        return Scoring(self._lattice, self.boxes, self.wild)

    @cached_property
    def _names(self) -> BoxNames:
        return BoxNames(self.boxes)

    @cached_property
    def _amounts(self) -> list[list[int]]:
        """All that each box can hold, jokers included."""
        if not self._joker:
            return self._scoring.amounts
        columns = zip(self._scoring.amounts, self._scoring.joker_points.T.tolist(), strict=True)
        return [sorted({*plain, *as_joker}) for plain, as_joker in columns]

    def _allowed(self, filled: int, upper_total: int) -> int:
        unlocked = 0 < self._opens_at <= upper_total
        open_boxes = self._all_boxes & ~filled
        return legal.allowed_boxes(self._order, open_boxes, self._upper_boxes, unlocked)

    def _in_order(self, filled: Any, upper_total: Any) -> Any:
        """Whether the order of play can lead to these filled boxes. Takes ints or arrays."""
        if self._order == legal.TOP_DOWN:
            return filled & (filled + 1) == 0
        return (
            (self._order == legal.FREE_ORDER)
            | (filled & ~self._upper_boxes == 0)
            | (filled & self._upper_boxes == self._upper_boxes)
            | ((self._opens_at > 0) & (upper_total >= self._opens_at))
        )

    def _bonus_at(self, upper_total: Any) -> Any:
        """The upper bonus that a total has earned. Takes an int or an array."""
        return (upper_total >= self._threshold) * self._upper_points
