"""`Solvers`: answers under any rules, from the few solvers that were used last."""

from collections.abc import Iterable, Iterator
from functools import lru_cache, partial
from typing import Any

import msgspec
from msgspec import UNSET

from yacht_solver._errors import InputError, whole_number
from yacht_solver._files import FilePath
from yacht_solver._formats.answers import Answer, Refusal
from yacht_solver._formats.questions import Question, not_a_question
from yacht_solver._model.rules import Rules
from yacht_solver._reporter import Reporter
from yacht_solver._rules.parts import MAX_SCORE
from yacht_solver._solver import Solver

MAX_LINE = 100_000

_RULES_KEPT = 8


class Solvers:
    """Keeps a few solvers open, so that memory is bounded however many rule sets are asked about.

    >>> answer = Solvers().answer(Question(dice="33356", rules="yatzy"))
    >>> answer.rules, answer.options[0].dice
    ('yatzy', (3, 3, 3))
    """

    max_line = MAX_LINE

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
        self._solvers = lru_cache(_RULES_KEPT)(partial(Solver.load, reporter=reporter))

    def rules(self, source: str | dict[str, Any] | None) -> Rules:
        """What a question's `rules` stands for."""
        if isinstance(source, dict):
            return Rules(source, files=self._files)
        return self._named_rules(source) if source else self.default_rules

    def solver(self, rules: Rules) -> Solver:
        return self._solvers(rules)

    def answer(self, question: Question) -> Answer:
        rules, rivals = self.rules(question.rules), question.opponents
        top = None if question.top is None else whole_number(question.top, "top", 1, MAX_SCORE)
        dice, card = rules.parse_dice(question.dice), question.card(rules)
        roll = rules.parse_roll(question.roll, question.rerolls, spare=card.rolls - rules.rolls)
        opponents = None if rivals is None else [rival.card(rules) for rival in rivals]
        if question.target is not None or opponents:
            Solver.check_reach(card)  # Before any wait for the value table.
        advice = self.solver(rules).advise(
            dice,
            roll,
            card=card,
            target=question.target,
            opponents=opponents,
            seat=question.seat,
            explain=question.explain,
            exact=question.exact,
        )
        answer = Answer.of(advice, top=top)
        answer.id = question.id
        return answer

    def answer_lines(self, lines: Iterable[str]) -> Iterator[Answer | Refusal]:
        """An answer or a refusal for each line of JSON. Blank lines are passed over."""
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
