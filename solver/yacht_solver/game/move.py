"""What a player can do with the dice on the table, without a price and with one."""

from typing import ClassVar, Literal

from msgspec import Struct

from yacht_solver.rules.dice import Dice, spaced


class KeepAction(Struct, frozen=True, gc=False):
    """Keep these dice and reroll the rest.

    >>> Game("yahtzee", ["Ann"]).roll("11666").play(KeepAction((6, 6, 6))).keeps
    ((6, 6, 6),)
    """

    action: ClassVar[Literal["keep"]] = "keep"
    dice: Dice

    @property
    def choice(self) -> Dice:
        return self.dice

    def priced(self, value: float, loss: float, expected_score: float) -> "Keep":
        return Keep(self.dice, value, loss, expected_score)

    def __str__(self) -> str:
        return f"keep {spaced(self.dice) or 'none'}"


class ScoreAction(Struct, frozen=True, gc=False):
    """Write `points` in this box, and earn `bonus` besides.

    >>> Game("yahtzee", ["Ann"]).roll("11666").legal_actions()[0]
    ScoreAction(box='ones', points=2, bonus=0)
    """

    action: ClassVar[Literal["score"]] = "score"
    box: str
    points: int
    bonus: int

    @property
    def choice(self) -> str:
        return self.box

    def priced(self, value: float, loss: float, expected_score: float) -> "Score":
        return Score(self.box, self.points, self.bonus, value, loss, expected_score)

    def __str__(self) -> str:
        return f"score {self.points} in {self.box}"


class AnnounceAction(Struct, frozen=True, gc=False):
    """After a turn's first roll, say that it will end in this cell.

    >>> Game("yamb", ["Ann"]).roll("666612").play(AnnounceAction("yamb@announced")).announced
    'yamb@announced'
    """

    action: ClassVar[Literal["announce"]] = "announce"
    box: str

    @property
    def choice(self) -> str:
        """A cell is never both to be announced and to be filled, so its name will do."""
        return self.box

    def priced(self, value: float, loss: float, expected_score: float) -> "Announce":
        return Announce(self.box, value, loss, expected_score)

    def __str__(self) -> str:
        return f"announce {self.box}"


class Keep(KeepAction, frozen=True, gc=False):
    """A `KeepAction` with its price.

    `value` is in the advice's objective and `loss` is how far it falls short of the best.
    `expected_score` is the mean score when play goes on for the best average.

    >>> best = Solver.load("yahtzee").advise("11666").best
    >>> best.dice, round(best.value, 2), best.loss
    ((6, 6, 6), 265.11, 0.0)
    """

    value: float
    loss: float
    expected_score: float


class Score(ScoreAction, frozen=True, gc=False):
    """A `ScoreAction` with its price, as in `Keep`.

    >>> best = Solver.load("yahtzee").advise("23456").best
    >>> best.box, best.points, best.bonus
    ('large_straight', 40, 0)
    """

    value: float
    loss: float
    expected_score: float


class Announce(AnnounceAction, frozen=True, gc=False):
    """An `AnnounceAction` with its price, which is that of the best play after it.

    >>> said = {"said": {"announce": True}}
    >>> rules = Rules({"dice": 2, "boxes": {"sixes": {"face": 6}}, "columns": said})
    >>> best = Solver.load(rules).advise("66").best
    >>> str(best), best.value
    ('announce sixes', 12.0)
    """

    value: float
    loss: float
    expected_score: float


Action = KeepAction | ScoreAction | AnnounceAction
Option = Keep | Score | Announce
