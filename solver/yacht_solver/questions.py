"""Questions as JSON, and `Solvers`, which answers them under any rules."""

from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache, partial
from typing import Any

import msgspec
from msgspec import UNSET, Struct

from yacht_solver.analysis.answers import Answer, Refusal
from yacht_solver.errors import InputError, RefusedError, whole_number
from yacht_solver.files import FilePath
from yacht_solver.game.scorecard import Scorecard
from yacht_solver.reporter import Job, Reporter
from yacht_solver.rules.parts import MAX_SCORE
from yacht_solver.rules.rules import Rules
from yacht_solver.solver import Solver


class QuestionCard(Struct, forbid_unknown_fields=True, omit_defaults=True):
    """A card in a question: `filled`, or else `open` with the totals of `Scorecard.in_short`."""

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
    announced: str | None = None
    whole: bool = False

    @staticmethod
    def parse(document: object) -> "Question":
        """Read a question from decoded JSON."""
        try:
            return msgspec.convert(document, Question, strict=False)
        except msgspec.ValidationError as error:
            raise not_a_question(error) from None


def not_a_question(error: Exception) -> InputError:
    example = '{"dice": "11666", "roll": 1, "filled": {"ones": 3}}'
    return InputError(f"{error}. Give one object a line, like {example}")


MAX_LINE = 100_000

_RULES_KEPT = 8
_A_MOMENT = 0.3  # Seconds.


class _WithNoTables(Reporter):
    largest_table, is_on_a_phone = 0, True

    def __init__(self, reporter: Reporter) -> None:
        self._reporter = reporter

    def warn(self, message: str) -> None:
        self._reporter.warn(message)

    def plan(self, job: Job) -> None:
        if job.kind != "ending" and job.seconds + job.warm_up > _A_MOMENT:
            raise RefusedError(f"{job.task} would hold up the advice, so it is left out.")


class Solvers:
    """It answers questions under any rules, and keeps only a few solvers open to bound memory.

    >>> answer = Solvers().answer(Question(dice="33356", rules="yatzy"))
    >>> answer.rules, answer.options[0].dice
    ('yatzy', (3, 3, 3))
    """

    def __init__(
        self,
        default_rules: Rules | FilePath = "yahtzee",
        *,
        reporter: Reporter | None = None,
        files: bool = True,
    ) -> None:
        """With `files=False`, a question may name presets, but no rule file."""
        self.default_rules, self._files = Rules.load(default_rules), files
        self._named_rules = lru_cache(_RULES_KEPT)(partial(Rules.load, files=files))
        self._reporter = reporter or Reporter()
        self._solvers = lru_cache(_RULES_KEPT)(partial(Solver.load, reporter=reporter, lazy=True))

    def rules(self, source: str | dict[str, Any] | None) -> Rules:
        """Find the rules that a question's `rules` stands for."""
        if isinstance(source, dict):
            return Rules(source, files=self._files)
        return self._named_rules(source) if source else self.default_rules

    def solver(self, rules: Rules) -> Solver:
        return self._solvers(rules)

    @cached_property
    def stand_ins(self) -> "Solvers":
        """These answer at once, by learned values and short endings, while a table is built."""
        return Solvers(
            self.default_rules, reporter=_WithNoTables(self._reporter), files=self._files
        )

    def answer(self, question: Question) -> Answer:
        rules, rivals = self.rules(question.rules), question.opponents
        top = None if question.top is None else whole_number(question.top, "top", 1, MAX_SCORE)
        dice, card = rules.parse_dice(question.dice), question.card(rules)
        roll = rules.parse_roll(question.roll, question.rerolls, spare=card.rolls - rules.rolls)
        opponents = None if rivals is None else [rival.card(rules) for rival in rivals]
        advice = self.solver(rules).advise(
            dice,
            roll,
            card=card,
            target=question.target,
            opponents=opponents,
            seat=question.seat,
            explain=question.explain,
            exact=question.exact,
            announced=question.announced,
            whole=question.whole,
        )
        answer = Answer.of(advice, top=top)
        answer.id = question.id
        return answer

    def answer_lines(self, lines: Iterable[str]) -> Iterator[Answer | Refusal]:
        """Give an answer or a refusal for each line of JSON. Blank lines are passed over."""
        for number, line in enumerate(lines, 1):
            if not line.strip():
                continue
            document = None
            try:
                document = _decoded(line)
                yield self.answer(Question.parse(document))
            except InputError as error:
                refusal = Refusal.of(error)
                refusal.id = document.get("id", UNSET) if isinstance(document, dict) else UNSET
                refusal.line = number
                yield refusal


def _decoded(line: str) -> object:
    if len(line) > MAX_LINE:
        raise InputError(f"The line is over {MAX_LINE:,} characters. Give one position.")
    try:
        return msgspec.json.decode(line.removeprefix("\ufeff"))
    except (msgspec.DecodeError, RecursionError) as error:
        raise not_a_question(error) from None
