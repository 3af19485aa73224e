"""The parts of a rule set, and the limits on its size."""

from typing import Literal

from msgspec import Struct

from yacht_solver.language import local_name, to_say

AT, DOT = "@", "·"  # These stand between a box and its column: as it is typed, and for players.

MAX_BOXES = 24
MAX_COLUMNS = 10
MAX_UPPER_BOXES = 10
MAX_ROLLS = 12
MAX_POINTS = 10_000
MAX_STATES = 150_000_000
MAX_VALUES = 1_000_000_000  # With spare rolls, a card has a value for each number of them.
MAX_SPARE = 250
MAX_TIERS = 50
MAX_TIMES = 100
MAX_SCORE = 1_000_000  # More than the limits above let the boxes of one column hold.

Order = Literal["free", "upper-first", "top-down", "bottom-up"]
ORDERS = {
    "free": to_say("free"),
    "upper-first": to_say("upper-first"),
    "top-down": to_say("top-down"),
    "bottom-up": to_say("bottom-up"),
}
Joker = Literal["none", "free", "forced", "best"]
Thrown = Literal["first", "whole"]


class Box(Struct, frozen=True, repr_omit_defaults=True):
    """One box of the scorecard, with the keys of a rule file as attributes.

    >>> box = Rules.load("yahtzee").box("fh")
    >>> box.name, box.label, box.groups, box.points
    ('full_house', 'Full House', (3, 2), 25)
    """

    name: str
    label: str
    face: int | None = None
    groups: tuple[int, ...] = ()
    same_face: bool = False
    run: int | None = None
    faces: tuple[int | tuple[int, ...], ...] = ()
    points: int | Literal["sum", "matched"] | None = None
    aliases: tuple[str, ...] = ()
    plus: int = 0
    served: int | tuple[int, ...] = 0
    total: int | tuple[int, int] | None = None
    needs: str | None = None
    times: int = 1
    same_color: bool = False

    @property
    def local_label(self) -> str:
        """This is the label in the `Language` that is spoken."""
        return local_name("box", self.name, self.label)

    @property
    def face_sets(self) -> tuple[tuple[int, ...], ...]:
        """These are the alternatives in `faces`, of which the roll must hold one."""
        alone = tuple(face for face in self.faces if isinstance(face, int))
        return (alone,) if alone else tuple(each for each in self.faces if isinstance(each, tuple))

    @property
    def served_by_roll(self) -> tuple[int, ...]:
        """These are the extra points on the first roll, the second and so on."""
        if isinstance(self.served, tuple):
            return self.served
        return (self.served,) if self.served else ()

    @property
    def totals(self) -> range:
        """These are the totals that the dice may have."""
        low, high = (self.total,) * 2 if isinstance(self.total, int) else self.total or (1, 36)
        return range(low, high + 1)

    @property
    def has_pattern(self) -> bool:
        """This is False for a box that any roll fits."""
        return any((self.face, self.groups, self.run, self.faces, self.total, self.same_color))

    @property
    def is_upper(self) -> bool:
        return self.face is not None


class Column(Struct, frozen=True, repr_omit_defaults=True):
    """One column of the scorecard, with the keys of a rule file as attributes.

    Its `order` is None where it is that of the rules.
    """

    name: str
    label: str
    aliases: tuple[str, ...] = ()
    times: int = 1
    order: Order | tuple[tuple[str, ...], ...] | None = None
    announce: bool = False
    thrown: Thrown | None = None

    @property
    def local_label(self) -> str:
        return local_name("column", self.name, self.label)

    @property
    def takes_any_hand(self) -> bool:
        """Say whether a turn may end here however it was played."""
        return not (self.announce or self.thrown)

    def takes_throw(self, roll: int, is_whole: bool) -> bool:
        """Say whether a hand was thrown as this column asks. It `is_whole` if no die was kept."""
        return not self.thrown or roll == 1 or (self.thrown == "whole" and is_whole)


ONLY_COLUMN = Column("1", "1")


class Cell(Box, frozen=True, kw_only=True):
    """A `box` in one `column` of several. It scores as that box does, under a name of its own."""

    box: str
    column: str

    @property
    def local_label(self) -> str:
        box, _, column = self.label.partition(f" {AT} ")
        column = f"#{column}" if column.isdecimal() else local_name("column", self.column, column)
        return f"{local_name('box', self.box, box)} {DOT} {column}"


class Difference(Struct, frozen=True):
    """Two boxes that count only as `plus` less `minus`, multiplied by what `times` holds."""

    plus: str
    minus: str
    times: str | None = None


class BonusTier(Struct, frozen=True):
    """The whole upper bonus from an upper total of `threshold` on."""

    threshold: int
    points: int


class UpperBonus(Struct, frozen=True, repr_omit_defaults=True):
    """The points for an upper total of at least `threshold`, and any higher `tiers`."""

    threshold: int
    points: int
    tiers: tuple[BonusTier, ...] = ()

    @property
    def all_tiers(self) -> tuple[BonusTier, ...]:
        """List the tiers, with the first threshold as the first of them."""
        return BonusTier(self.threshold, self.points), *self.tiers


class ExtraYahtzee(Struct, frozen=True):
    """What all dice alike earns once `box` is filled."""

    box: str
    bonus: int = 0
    joker: Joker = "none"


class SpareRolls(Struct, frozen=True):
    """Rolls beyond a turn's own: `start` with so many, `save` unused ones, and hold at `most`."""

    start: int = 0
    save: bool = False
    most: int | None = None
