"""A rival in the adviser: a total and the open boxes, as one sees them across a table."""

from typing import NamedTuple
from urllib.parse import quote, unquote

from yacht_solver import InputError, Rules, Scorecard
from yacht_solver.errors import Message
from yacht_solver.language import to_say
from yacht_solver.rules import abilities
from yacht_web.routes import number_in

_ASKED = {
    "upper": to_say("Give the upper total."),
    "yahtzee": to_say("Say which."),
    "spare": to_say("Say how many."),
}


class Rival(NamedTuple):
    """The figures are held as they were typed, so that a slip can be shown and mended."""

    score: int | None
    upper: int | None
    yahtzee: int | None  # What is in `arming_box`.
    spare: int | None
    open: tuple[str, ...]

    @staticmethod
    def of(card: Scorecard) -> "Rival":
        yahtzee = card.filled.get(arming_box(card.rules) or "")
        return Rival(card.total, card.upper_total, yahtzee, card.spare, card.open_boxes)

    @staticmethod
    def like(card: Scorecard) -> "Rival":
        """Make a start for someone who has had as many turns. No total is guessed."""
        return Rival(None, None, None, None, card.open_boxes) if card.filled else Rival.of(card)

    @staticmethod
    def read(text: str) -> "Rival":
        score, upper, yahtzee, spare, *boxes = [*text.split(","), "", "", ""]
        figures = map(number_in, (score, upper, yahtzee, spare))
        return Rival._make([*figures, tuple(map(unquote, filter(None, boxes)))])

    @property
    def text(self) -> str:
        return ",".join([*("" if n is None else str(n) for n in self[:-1]), *map(quote, self.open)])

    def card(self, rules: Rules) -> Scorecard:
        if self.score is None:
            raise InputError("Their total is missing. Type it in, and tick their open boxes.")
        upper_is_open = any(rules.box(name).is_upper for name in self.open)
        try:
            card = Scorecard.in_short(
                rules,
                self.open,
                score=self.score,
                upper=self.upper if rules.upper_bonus and upper_is_open else None,
                yahtzee=None if arming_box(rules) in self.open else self.yahtzee,
                spare=self.spare if rules.spare_rolls else None,
            )
            card.rolls  # noqa: B018 (refuses a card that doesn't know its spare rolls)
        except InputError as error:
            if error.missing not in _ASKED:
                raise
            remedy = Message(_ASKED[error.missing])
            raise InputError("{fault} {remedy}", fault=error.message, remedy=remedy) from None
        return card


def takes_rivals(rules: Rules) -> bool:
    """Say whether a total and the open boxes tell enough about a card."""
    return abilities.can(rules.model, "short cards")


def arming_box(rules: Rules) -> str | None:
    """Find the box whose points, or 0, decide what later turns can earn."""
    needed = [box.needs for box in rules.boxes if box.needs]
    return rules.extra_yahtzee.box if rules.extra_yahtzee else needed[0] if needed else None
