"""`Solver`: the one door to a solved game.

Whatever a plain query doesn't need is imported by the method that does, to keep queries instant.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from msgspec import structs

from yacht_solver._advice.advise import Adviser
from yacht_solver._advice.options import Advice
from yacht_solver._errors import InputError, quoted, whole_number
from yacht_solver._files import FilePath
from yacht_solver._reporter import Reporter
from yacht_solver._rules.dice import DiceLike
from yacht_solver._rules.entries import Entries
from yacht_solver._rules.parts import MAX_SCORE
from yacht_solver._rules.rules import Rules
from yacht_solver._rules.scorecard import Scorecard
from yacht_solver._tables.tables import Tables, open_store
from yacht_tables import Table

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray

    from yacht_solver._games.game import Game
    from yacht_solver._games.review import Review
    from yacht_solver._study.grade import Chooser, Grade, Position
    from yacht_solver._study.simulate import Simulation
    from yacht_solver._study.stats import Stats


def solve(
    rules: Rules | FilePath = "yahtzee",
    threads: int | None = None,
    *,
    reporter: Reporter | None = None,
) -> Solver:
    """Solve a game now, on all cores or on `threads`. No table is read or stored.

    >>> round(solve(Rules.load("yahtzee"), threads=2).expected_score, 4)
    254.5877
    """
    tables = Tables(Rules.load(rules), None, threads, reporter or Reporter())
    tables.load_values()
    return Solver(tables)


class Solver:
    """A solved game. Get one from `Solver.load` or `solve`; pickle it, or share it among threads.

    >>> solver = Solver.load("yahtzee")
    >>> print(solver.advise("33356", roll=1, filled={"ones": 3, "chance": 22}).best)
    keep 3 3 3
    """

    def __init__(self, tables: Tables) -> None:
        if not isinstance(tables, Tables):
            raise TypeError("Get a Solver from Solver.load(rules) or solve(rules).")
        self._tables = tables
        self._last: tuple[object, Adviser] | None = None

    @classmethod
    def load(
        cls,
        rules: Rules | FilePath = "yahtzee",
        *,
        threads: int | None = None,
        cache_dir: FilePath | None = None,
        reporter: Reporter | None = None,
        verify: bool = False,
        force: bool = False,
    ) -> Solver:
        """Open the stored table of a preset, a rule file or a `Rules`, building it if need be.

        A large table is checked piece by piece as it is read; `verify` checks it all now.
        `force` builds it again in any case.
        """
        reporter = reporter or Reporter()
        tables = Tables(Rules.load(rules), open_store(cache_dir, reporter), threads, reporter)
        tables.load_values(verify, force)
        return cls(tables)

    @staticmethod
    def check_reach(card: Scorecard) -> None:
        """Refuse, without solving anything, a card with too much ahead for odds or `stats`."""
        from yacht_solver._arrays.layout import Layout
        from yacht_solver._tables.reach import check_reach

        check_reach(Layout(card.rules), card)

    @property
    def rules(self) -> Rules:
        return self._tables.rules

    @property
    def expected_score(self) -> float:
        """The mean final score of optimal play."""
        return self.value(Scorecard(self.rules))

    @property
    def states(self) -> int:
        """How many distinct states the table values."""
        return int(np.count_nonzero(~np.isnan(self._tables.to_come())))

    @property
    def path(self) -> Path | None:
        """The table's file, or None if it is only in memory."""
        return self._tables.values.path

    def value(self, card: Scorecard) -> float:
        """A card's expected final score before rolling; the points to come if it has no total."""
        return self._tables.value(self._own(card))

    def advise(
        self,
        dice: DiceLike,
        roll: int = 1,
        *,
        filled: Entries | None = None,
        card: Scorecard | None = None,
        target: int | None = None,
        opponents: Iterable[Scorecard] | None = None,
        explain: int = 0,
    ) -> Advice:
        """Price every option after a roll, for the card given as `filled` or as `card`.

        Play for the best average; or for a final score of at least `target`; or to beat the
        `opponents`. The best `explain` options get an outlook.
        """
        hand = self.rules.parse_dice(dice)
        roll = whole_number(roll, "The roll", 1, self.rules.rolls)
        if card is not None and filled is not None:
            raise InputError("Both filled and card are given. Give the card one way.")
        card = Scorecard(self.rules, filled) if card is None else self._own(card)
        if card.is_full:
            raise InputError("No box is open, so the game is over. Leave a box open to get advice.")
        adviser = self._adviser(card, target, opponents)
        advice = adviser.advise(hand, roll)
        if explain:
            from yacht_solver._advice.explain import outlooks

            count = whole_number(explain, "explain", 0, MAX_SCORE)
            advice = structs.replace(advice, outlooks=outlooks(adviser, advice, count))
        return advice

    def hint(self, game: Game, strategy: str = "expected") -> Advice:
        """Advice on a game's dice, by "expected", "greedy", "win" or a target like "target:300"."""
        from yacht_solver._games.strategy import Strategy

        dice, roll, card = game._rolled(), len(game.rolls), self._own(game.card())
        chosen = Strategy.parse(strategy)
        if chosen.kind == "greedy":
            return Adviser(self._tables, card, greedy=True).advise(dice, roll)
        opponents = game.opponents() if chosen.kind == "win" else None
        return self.advise(dice, roll, card=card, target=chosen.target, opponents=opponents)

    def chance(self, card: Scorecard, target: int) -> float:
        """The best chance, before rolling, of a final score of at least `target`."""
        from yacht_solver._advice.goals import target_chance

        target = whole_number(target, "The target", 0, MAX_SCORE)
        return target_chance(self._tables, self._with_totals([card])[0], target)

    def win_chances(self, cards: Iterable[Scorecard]) -> list[float]:
        """An estimate, before rolling, of each card's share of the win."""
        from yacht_solver._advice.goals import win_chances

        return win_chances(self._tables, self._with_totals(cards))

    def prepare(self, cards: Iterable[Scorecard]) -> None:
        """Do now all the slow work that targets and wins will need from these cards on."""
        from yacht_solver._advice.goals import prepare

        prepare(self._tables, self._with_totals(cards))

    def precompute_targets(self, force: bool = False) -> Path | None:
        """Build and store the table that answers every target, and return its file."""
        return self._tables.whole_targets(verify=True, force=force).table.path

    def review(self, game: Game) -> list[Review]:
        """Each player's luck and mistakes, measured against playing for the best average."""
        from yacht_solver._games.review import review_player

        self._own(game.card())
        return [review_player(self._tables, game, name) for name in game.players]

    def stats(self, card: Scorecard | None = None) -> Stats:
        """The exact distribution of the final score when playing for the best average."""
        from yacht_solver._study.stats import exact_stats

        return exact_stats(self._tables, Scorecard(self.rules) if card is None else self._own(card))

    def simulate(
        self, games: int, seed: int = 0, strategy: str = "expected", against: Sequence[str] = ()
    ) -> Simulation:
        """Roll whole games with a strategy as in `hint`, alone or against others."""
        from yacht_solver._study.simulate import simulate

        return simulate(self._tables, games, seed, strategy, against)

    def grade(self, strategy: Chooser, games: int = 1000, seed: int = 0) -> Grade:
        """Play games with a function of a `Position`, and price its every decision."""
        from yacht_solver._study.grade import grade

        def advise(position: Position) -> Advice:
            return self._adviser(position.card).advise(position.dice, position.roll)

        return grade(self.rules, advise, strategy, games, seed)

    def option_values(
        self,
        filled: ArrayLike,
        upper: ArrayLike,
        armed: ArrayLike,
        dice: ArrayLike,
        roll: ArrayLike,
    ) -> NDArray[np.floating]:
        """The points to come for every option of n positions, as (n, 2**dice + boxes).

        `filled` is a bit mask in box order, `upper` the upper total (the bonus threshold stands
        for that or more), and `armed` says that the Yahtzee box holds its points. Column k keeps
        the dice whose places are the set bits of k, and the boxes follow. Illegal options are NaN.
        """
        from yacht_solver._study.bulk import option_values

        return option_values(self._tables, filled, upper, armed, dice, roll)

    def value_table(self) -> dict[str, NDArray[Any]]:
        """Every state as columns: `filled`, `upper` and `armed` as above, and `points_to_come`."""
        from yacht_solver._study.bulk import value_table

        return value_table(self._tables)

    def opening_book(self) -> list[Advice]:
        """Advice for every hand on every roll of the first turn."""
        rolls, hands = range(1, self.rules.rolls + 1), self.rules._lattice.hands
        return [self.advise(hand, roll) for roll in rolls for hand in hands]

    def __repr__(self) -> str:
        return f"<Solver for {self.rules.name}>"

    def __reduce__(self) -> tuple[Any, ...]:
        tables = self._tables
        folder = tables.store.folder if tables.store and self.path else None
        return _restore, (self.rules, tables.threads, folder, None if folder else tables.to_come())

    def _adviser(
        self,
        card: Scorecard,
        target: int | None = None,
        opponents: Iterable[Scorecard] | None = None,
    ) -> Adviser:
        if target is not None and opponents is not None:
            raise InputError("Both a target and opponents are given. Play for one or the other.")
        rivals = None if opponents is None else self._with_totals([card, *opponents])[1:]
        question, last = (card._standing, target, rivals), self._last
        if last and last[0] == question:  # The rolls of one turn share all their work.
            return last[1]
        goal = None
        if target is not None or rivals is not None:
            from yacht_solver._advice.goals import target_goal, win_goal

            if rivals is not None:
                goal = win_goal(self._tables, card, rivals)
            else:
                target = whole_number(target, "The target", 0, MAX_SCORE)
                goal = target_goal(self._tables, self._with_totals([card])[0], target)
        adviser = Adviser(self._tables, card, goal)
        self._last = question, adviser
        return adviser

    def _with_totals(self, cards: Iterable[Scorecard]) -> list[Scorecard]:
        from yacht_solver._games.players import check_count

        owned = [self._own(card) for card in cards]
        check_count(len(owned))
        if any(card.total is None for card in owned):
            raise InputError("The chances depend on the score so far.", missing="score")
        return owned

    def _own(self, card: Scorecard) -> Scorecard:
        """The card, under this solver's own `Rules` object."""
        if not isinstance(card, Scorecard):
            raise InputError(f"{quoted(card)} is not a card. Make one with Scorecard(rules, ...).")
        if card.rules is self.rules:
            return card
        if card.rules.fingerprint != self.rules.fingerprint:
            raise InputError(
                f"The card is for {card.rules.name}, but this solver plays {self.rules.name}. "
                "Use Solver.load(card.rules)."
            )
        return Scorecard._of(self.rules, card._standing)


def _restore(rules: Rules, threads: int | None, folder: Path | None, values: Any) -> Solver:
    """A stored table is opened again, not copied, so processes share its memory."""
    if folder:
        return Solver.load(rules, threads=threads, cache_dir=folder)
    tables = Tables(rules, None, threads, Reporter())
    tables.values = Table({"values": values})
    return Solver(tables)
