"""A target or the win as an objective, and taking an estimate's error out of advice."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Self

import numpy as np
from msgspec import structs

from yacht_solver.analysis.advice import Advice
from yacht_solver.analysis.objectives import InBulk, Objective, ObjectiveName, Valuation
from yacht_solver.chances.contest import Contest
from yacht_solver.chances.estimate import shifted
from yacht_solver.chances.odds import Odds
from yacht_solver.engine.curves import CERTAIN
from yacht_solver.errors import InputError, of_type, whole_number
from yacht_solver.game.move import Option
from yacht_solver.game.position import Position
from yacht_solver.game.scorecard import Scorecard, cards_with_totals
from yacht_solver.rules.links import Listed
from yacht_solver.rules.ties import ranked
from yacht_solver.types import Floats, Ints
from yacht_solver.values.ends import Ends

if TYPE_CHECKING:
    from yacht_solver.analysis.adviser import Adviser

_CLOSE, _MOST_CLOSE_BOXES = 0.015, 3


class Chance(Objective, frozen=True):
    """The chance of a `target`, or with none the share of the win."""

    tolerance = 1 / CERTAIN
    is_chance = True

    odds: Odds
    target: int | None = None
    estimates_in_bulk: bool = False  # It does so even where a two-player table is stored.
    contest: Contest = Contest(())  # `against` sets this.

    @property
    def name(self) -> ObjectiveName:
        return "win" if self.target is None else "target"

    @property
    def score_to_reach(self) -> int | None:
        return self.target

    def against(self, card: Scorecard, rivals: Iterable[Scorecard], seat: int | None) -> Self:
        of_type(rivals, Iterable, "a list of cards", "Put the opponents in a list")
        _, *rivals = cards = cards_with_totals(
            card.rules, [card, *(rivals if self.target is None else ())]
        )
        if self.target is not None:
            return structs.replace(self, contest=Contest(cards, target=self.target, can_wait=True))
        if not rivals:
            raise InputError("There is nobody to beat. Give another player's card, or a target.")
        seat = None if seat is None else whole_number(seat, "The seat", 0, len(rivals))
        return structs.replace(self, contest=Contest.around(card, rivals, seat))

    def in_a_game(self) -> Self:
        return structs.replace(self, contest=self.contest.in_a_game())

    def prepare(self, cards: tuple[Scorecard, ...]) -> None:
        self.odds.prepare(Contest(cards, target=self.target))

    def insist_on_exact(self, card: Scorecard) -> bool:
        self.odds.after(self.contest, Ends(card), at_any_cost=True)
        return True

    def value(self, ends: Ends, later: Floats) -> Valuation:
        chances, estimator = self.odds.after(self.contest, ends)
        live = self.contest.among_contenders()
        return Valuation(chances, estimator, estimator.tolerance(live) if estimator and live else 0)

    def in_bulk(self, players: int) -> InBulk:
        averages = self.solution.full_values()
        add_chances, exact = self.odds.in_bulk(players, self.target, self.estimates_in_bulk)

        def value(listed: Listed, cards: Ints, player: int) -> Floats:
            add_chances(listed, cards, player, values := averages.of_entries(listed))
            return values

        return InBulk(value, sees_score=True, exact=exact)


def corrected(adviser: "Adviser", position: Position, only_the_best: bool) -> Advice:
    """Advise by an estimate, less its error. It is quicker to get `only_the_best` move right.

    The error is measured after the best option, and taken to be alike after most others. But it
    depends on which boxes stay open, so for two players each box that is a close rival gets its
    own. For more, that would take long and gain next to nothing.
    """
    advice, ends, objective = adviser.advise(position), adviser.ends, adviser.objective
    assert isinstance(objective, Chance), "Only a chance is estimated."
    values, estimator, _ = adviser.valuation
    best, contest = advice.best, objective.contest.among_contenders()
    assert estimator, "An exact answer needs no correction."
    assert contest, "A contest that is lost needs no estimate."
    is_open_duel = len(contest.cards) == 2 and _CLOSE < best.value < 1 - _CLOSE
    boxes = [each for each in advice.options[1:] if each.box and each.loss < _CLOSE]
    close = boxes[:_MOST_CLOSE_BOXES] if is_open_duel and best.box else []
    if only_the_best and not close:
        return advice

    odds_after = adviser.averager(position, np.eye(len(ends.entries)))
    uncorrected = np.array([each.value for each in advice.options])

    def as_measured_after(option: Option) -> Floats:
        error = estimator.error_after(contest, ends, values, odds_after(option))
        return shifted(uncorrected, option.value, error)

    prices = as_measured_after(best)
    for option in close:
        place = advice.options.index(option)
        prices[place] = as_measured_after(option)[place]
    most = float(prices.max())
    options = [
        structs.replace(option, value=price, loss=most - price)
        if close or advice.shortfall(option)
        else structs.replace(option, value=price)
        for option, price in zip(advice.options, prices.tolist(), strict=True)
    ]
    if close:
        averages = np.array([each.expected_score for each in options])
        options = [options[place] for place in ranked(prices, advice.tolerance, averages)]
    return structs.replace(advice, options=tuple(options))
