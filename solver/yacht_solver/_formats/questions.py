"""Questions as JSON."""

from typing import Any

import msgspec
from msgspec import UNSET, Struct

from yacht_solver._errors import InputError
from yacht_solver._model.rules import Rules
from yacht_solver._play.scorecard import Scorecard


class QuestionCard(Struct, forbid_unknown_fields=True, omit_defaults=True):
    """A card in a question: `filled`, or else `open` with the totals of `Scorecard.in_short`.

    >>> QuestionCard(filled={"ones": 3, "twos": None}).card(Rules.load("yahtzee"))
    <Scorecard yahtzee: ones=3>
    """

    filled: dict[str, int | None] | str | None = None
    open: list[str] | str | None = None
    upper: int | None = None
    score: int | None = None
    yahtzee: int | None = None
    spare: int | None = None

    def card(self, rules: Rules) -> Scorecard:
        totals = {"upper": self.upper, "score": self.score, "yahtzee": self.yahtzee}
        if self.open is not None and self.filled is None:
            return Scorecard.in_short(rules, self.open, **totals, spare=self.spare)
        if any(value is not None for value in (self.open, *totals.values())):
            raise InputError('Give either "filled", or "open" with its totals.')
        return Scorecard(rules, self.filled, spare=self.spare)


class Question(QuestionCard, kw_only=True):
    """What `Solver.advise` takes, as JSON. `top` keeps only so many options in the answer.

    >>> Question.parse({"dice": "11666", "roll": "2"}).roll
    2
    """

    dice: list[int] | str | int
    id: Any = UNSET
    rules: str | dict[str, Any] | None = None
    roll: int | None = None
    rerolls: int | None = None
    target: int | None = None
    opponents: list[QuestionCard] | None = None
    seat: int | None = None
    explain: int = 0
    top: int | None = None
    exact: bool = False

    @staticmethod
    def parse(document: object) -> "Question":
        """From decoded JSON."""
        try:
            return msgspec.convert(document, Question, strict=False)
        except msgspec.ValidationError as error:
            raise not_a_question(error) from None


def not_a_question(error: Exception) -> InputError:
    example = '{"dice": "11666", "roll": 1, "filled": {"ones": 3}}'
    return InputError(f"{error}. Give one object a line, like {example}")
