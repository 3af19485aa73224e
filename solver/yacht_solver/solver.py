"""`Solver`: the one door to a solved game. It checks a question, and hands it on.

Most methods import what they need when they are called, so that a plain query stays instant.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from msgspec import structs

from yacht_solver.analysis.advice import Advice
from yacht_solver.analysis.adviser import AdviceCache, Adviser
from yacht_solver.analysis.players import player_for, seed_of
from yacht_solver.errors import InputError, of_type, whole_number
from yacht_solver.files import FilePath
from yacht_solver.game.given_cards import CardLike
from yacht_solver.game.position import Position
from yacht_solver.game.scorecard import Scorecard, card_under, cards_with_totals
from yacht_solver.game.strategy import AVERAGE, GUIDE_LINES, WIN, Strategy
from yacht_solver.reporter import Reporter
from yacht_solver.rules import abilities
from yacht_solver.rules.dice import DiceLike
from yacht_solver.rules.parts import MAX_SCORE
from yacht_solver.rules.rules import Rules
from yacht_solver.values.evaluator import Evaluator
from yacht_solver.values.solution import Solution, open_store
from yacht_tables import Table

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray

    from yacht_solver.analysis.bots import Bot
    from yacht_solver.analysis.grade import Grade
    from yacht_solver.analysis.guide.guide import Guide
    from yacht_solver.analysis.policies import Policy
    from yacht_solver.analysis.review import Review
    from yacht_solver.analysis.simulation.entrants import EntrantLike
    from yacht_solver.analysis.simulation.round_robin import RoundRobin
    from yacht_solver.analysis.simulation.simulate import Simulation
    from yacht_solver.analysis.stats import Stats
    from yacht_solver.chances.stored_duel import DuelTable
    from yacht_solver.game.game import Game
    from yacht_solver.values.learned.learning import Learned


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
    solution = Solution(Rules.load(rules), None, threads, reporter or Reporter())
    solution.full_values()
    return Solver(solution)


class Solver:
    """A solved game. Get one from `Solver.load` or `solve`; pickle it, or share it among threads.

    >>> solver = Solver.load("yahtzee")
    >>> print(solver.advise("33356", roll=1, filled={"ones": 3, "chance": 22}).best)
    keep 3 3 3
    """

    def __init__(self, solution: Solution, evaluator: Evaluator | None = None) -> None:
        if not isinstance(solution, Solution):
            raise TypeError("Get a Solver from Solver.load(rules) or solve(rules).")
        self.solution, self.cache = solution, AdviceCache(solution, evaluator)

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
        lazy: bool = False,
        evaluator: Evaluator | None = None,
    ) -> Solver:
        """Open the stored table of a preset, a rule file or a `Rules`, building it if need be.

        A large table is checked piece by piece as it is read; `verify` checks it all now.
        `force` builds it again in any case. With `lazy`, and for a huge game, nothing is built
        yet, and a question about a late card solves only what lies ahead of it. Rules that have
        no table go by their `learned` value, which the first question trains if there is none.

        An `evaluator` takes the table's place in advice, games and reviews. Odds, statistics,
        simulations and guides still need the tables.
        """
        reporter = reporter or Reporter()
        solution = Solution(Rules.load(rules), open_store(cache_dir, reporter), threads, reporter)
        if evaluator is not None:
            of_type(evaluator, Evaluator, "an evaluator", "Subclass Evaluator")
        is_put_off = lazy or evaluator or not solution.goes_by_table or solution.model.is_huge
        if (verify or force or not is_put_off) and solution.goes_by_table:
            solution.full_values(verify, force)
        return cls(solution, evaluator)

    @property
    def rules(self) -> Rules:
        return self.solution.rules

    @property
    def expected_score(self) -> float:
        """This is the mean final score of optimal play. With no table, it is an estimate."""
        return self.value(Scorecard(self.rules))

    @property
    def states(self) -> int:
        """This counts the distinct states that the table values."""
        values = self.solution.full_values().all()
        return len(values) - int(np.count_nonzero(np.isnan(values)))

    @property
    def path(self) -> Path | None:
        """This is the table's file, or else the learned value's. It is None if only in memory."""
        return self.solution.path

    @property
    def learned(self) -> Learned:
        """This describes the value that is used where no table is.

        If need be, it is trained now.
        """
        return self.solution.learning.value().about

    def learn(
        self, games: int | None = None, seed: int | None = None, force: bool = False
    ) -> Learned:
        """Train a value and its distribution, unless they are stored and nothing is given here.

        By default it takes about a minute of one core, with the seed 0. A stronger one that is
        shipped goes on being used, and so does one that is stored, unless you `force` it out.
        """
        trained = self.solution.learning.train(games, seed, force)
        self.cache = AdviceCache(self.solution, self.cache.given_evaluator)
        return trained

    def value(self, card: Scorecard) -> float:
        """Find a card's expected final score before rolling.

        For a card with no total, it is the points to come.
        """
        return self.cache.worth(card_under(self.rules, card))

    def advise(
        self,
        dice: DiceLike | Position,
        roll: int | None = None,
        *,
        filled: CardLike | None = None,
        card: Scorecard | None = None,
        target: int | None = None,
        opponents: Iterable[Scorecard] | None = None,
        explain: int = 0,
        goal: Strategy | str | None = None,
        seat: int | None = None,
        exact: bool = False,
        announced: str | None = None,
        whole: bool = False,
    ) -> Advice:
        """Price every option after a roll, for the card given as `filled` or as `card`.

        The roll is the first unless given. A `Position` can stand for the dice, roll and card.

        Play for the best average; or for a final score of at least `target`; or to beat the
        `opponents`; or for any `goal`. The opponents play next, in the order given, and `seat`
        may say how many of them began the game first. The best `explain` options get an outlook.
        With `exact`, a position against opponents is solved exactly even if that takes a while.
        Where columns ask, say which cell was `announced`, and if the hand was just rolled `whole`.
        """
        position = self._position(dice, roll, filled, card, announced, whole)
        card = position.card
        player = player_for(_strategy_for(goal, target, opponents is not None), self.cache)
        objective = player.objective.against(card, opponents or (), seat)
        if exact and objective.insist_on_exact(card):
            self.cache.forget()
        adviser = player.cache.adviser(card, objective)
        return _explained(player.advise(adviser, position), adviser, position, explain)

    def hint(self, game: Game, strategy: Strategy | str = "expected", explain: int = 0) -> Advice:
        """Advise on a game's dice by any strategy. The `best` option is what that strategy does."""
        position = self._own(game).position
        player = player_for(Strategy.parse(strategy), self.cache)
        adviser = player.adviser_in(game)
        advice = player.advise(adviser, position, seed_of(game))
        return _explained(advice, adviser, position, explain)

    def guide(self, lines: int = GUIDE_LINES) -> Guide:
        """Find a strategy of at most so many lines that a person can learn. It is then stored."""
        from yacht_solver.analysis.guide.guide import guide_of

        return guide_of(self.solution, lines)

    def chance(self, card: Scorecard, target: int) -> float:
        """Find the best chance, before rolling, of a final score of at least `target`.

        It is exact where `advise` would be.
        """
        [card] = cards_with_totals(self.rules, [card])
        target = whole_number(target, "The target", 0, MAX_SCORE)
        return self.cache.odds.of_target(card, target).chances[0]

    def win_chances(self, cards: Iterable[Scorecard]) -> list[float]:
        """Find each card's share of the win between turns. It is exact where `advise` would be."""
        cards = cards_with_totals(self.rules, cards)
        # At the start, a glance would give all of three or more the same share.
        at_a_glance = len(cards) < 3 or any(card.filled_count for card in cards)
        return list(self.cache.odds.standings(cards, None, at_a_glance).chances)

    def precompute_targets(self, force: bool = False) -> Path | None:
        """Build and store the table that answers every target, and return its file."""
        return self.cache.odds.targets.full_table(verify=True, force=force).table.path

    def precompute_duel(self, cluster: str | None = None, force: bool = False) -> DuelTable:
        """Build and store the full two-player table, or go on with one that was begun.

        `cluster` is the address of a Dask scheduler whose workers share the cache folder.
        """
        from yacht_solver.chances.cluster import on_cluster

        if (duel := self.cache.odds.duels.stored) is None:
            raise InputError("A solver from solve() stores nothing. Get one from Solver.load.")
        duel.check_room()
        reporter = self.solution.engine.reporter
        with (
            on_cluster(cluster, self.rules, duel, force, reporter)
            if cluster
            else nullcontext() as run
        ):
            table = duel.build(run, force)
        self.cache.forget()
        return table

    def review(
        self, game: Game, goal: Strategy | str | None = None, *, tips: bool = True
    ) -> list[Review]:
        """Find each player's luck and mistakes, judged by `goal` or by what they played for."""
        from yacht_solver.analysis.reviewer import review_game

        return review_game(self.cache, self._own(game), goal, tips)

    def stats(self, card: Scorecard | None = None) -> Stats:
        """Find the distribution of the final score when playing for the best average."""
        from yacht_solver.analysis.stats import stats_of

        card = Scorecard(self.rules) if card is None else card_under(self.rules, card)
        return stats_of(self.solution, card)

    def simulate(
        self,
        games: int,
        seed: int = 0,
        strategy: EntrantLike = "expected",
        against: Iterable[EntrantLike] = (),
        head_start: int = 0,
    ) -> Simulation:
        """Roll whole games with a strategy, alone or against others.

        Each strategy is one as in `hint`, or a function as in `grade`. The first begins with
        `head_start` points, and those who play to win know it.
        """
        from yacht_solver.analysis.simulation.simulate import simulate

        return simulate(self.cache, games, seed, strategy, against, head_start)

    def round_robin(
        self, strategies: Iterable[EntrantLike], games: int = 1000, seed: int = 0
    ) -> RoundRobin:
        """Let each pair of strategies play so many games, with the same dice from both seats.

        An odd number of games is rounded up.
        """
        from yacht_solver.analysis.simulation.round_robin import round_robin

        return round_robin(self.cache, strategies, games, seed)

    def grade(self, strategy: Bot, games: int = 1000, seed: int = 0) -> Grade:
        """Play games with a function of a `Position`, and price its every decision."""
        from yacht_solver.analysis.grade import grade

        return grade(self.cache, strategy, games, seed)

    def grade_batch(self, policy: Policy, games: int = 100_000, seed: int = 0) -> Grade:
        """Grade a function from a dict of arrays to an array of actions, as `grade` does.

        The dict has the arguments of `option_values`, and an "action_mask" over its columns.
        """
        from yacht_solver.analysis.policies import grade_batch

        return grade_batch(self.solution, policy, games, seed)

    def sample_moves(
        self, games: int, seed: int = 0, random_share: float = 0.0
    ) -> Iterator[dict[str, NDArray[Any]]]:
        """Yield pieces of a table of positions, from optimal play or with some random moves."""
        from yacht_solver.analysis.policies import sample_moves

        return sample_moves(self.solution, games, seed, random_share)

    def option_values(
        self,
        filled: ArrayLike,
        upper: ArrayLike,
        armed: ArrayLike,
        dice: ArrayLike,
        roll: ArrayLike,
        spare: ArrayLike | None = None,
    ) -> NDArray[np.floating]:
        """Find the points to come for every option of n positions, as (n, 2**dice + boxes).

        `filled` is a bit mask in box order, `upper` the upper total (the last threshold stands
        for that or more), and `armed` says that the Yahtzee box holds its points. Column k keeps
        the dice whose places are the set bits of k, and the boxes follow. Illegal options are NaN.
        Rules with spare rolls need `spare`: those held at the start of the turn.
        """
        from yacht_solver.analysis.bulk_values import option_values

        return option_values(self.solution, filled, upper, armed, dice, roll, spare)

    def value_table(self) -> dict[str, NDArray[Any]]:
        """List every state, in the columns `filled`, `upper`, `armed` and `points_to_come`."""
        from yacht_solver.analysis.bulk_values import value_table

        return value_table(self.solution)

    def opening_book(self) -> list[Advice]:
        """Advise on every hand at every roll of the first turn."""
        rolls, hands = range(1, Scorecard(self.rules).rolls + 1), self.solution.model.lattice.hands
        return [self.advise(hand, roll) for roll in rolls for hand in hands]

    def _position(
        self,
        dice: DiceLike | Position,
        roll: int | None,
        filled: CardLike | None,
        card: Scorecard | None,
        announced: str | None,
        whole: bool,
    ) -> Position:
        if isinstance(dice, Position):
            if whole or any(each is not None for each in (roll, filled, card, announced)):
                raise InputError("A position has its own roll and card. Give it without them.")
            card_under(self.rules, dice.card)
            return dice.checked()
        hand = self.rules.parse_dice(dice)
        if card is not None and filled is not None:
            raise InputError("Both filled and card are given. Give the card one way.")
        card = Scorecard(self.rules, filled) if card is None else card_under(self.rules, card)
        return Position(card, hand, 1 if roll is None else roll, False, announced, whole).checked()

    def _own(self, game: Game) -> Game:
        from yacht_solver.game.game import checked_game

        card_under(self.rules, checked_game(game).card())
        return game

    def __repr__(self) -> str:
        return f"<Solver for {self.rules.name}>"

    def __reduce__(self) -> tuple[Any, ...]:
        solution, evaluator = self.solution, self.cache.given_evaluator
        threads, folder = solution.engine.threads, solution.store and solution.store.folder
        if evaluator or not abilities.can(solution.model, "table"):
            return _restore, (self.rules, threads, folder, None, evaluator)
        if folder and (self.path or solution.model.is_huge):
            return _restore, (self.rules, threads, folder, None)
        return _restore, (self.rules, threads, None, solution.full_values().all())


def _strategy_for(goal: Strategy | str | None, target: int | None, has_opponents: bool) -> Strategy:
    if target is None:
        return Strategy.parse(goal) if goal is not None else WIN if has_opponents else AVERAGE
    if has_opponents or goal is not None:
        other = "opponents" if has_opponents else "a goal"
        raise InputError(f"Both a target and {other} are given. Play for one or the other.")
    return Strategy.reaching(target)


def _explained(advice: Advice, adviser: Adviser, position: Position, count: int) -> Advice:
    if not count:
        return advice
    from yacht_solver.analysis.explain import outlooks

    best = advice.options[: whole_number(count, "explain", 0, MAX_SCORE)]
    return structs.replace(advice, outlooks=outlooks(adviser, position, best))


def _restore(
    rules: Rules,
    threads: int | None,
    folder: Path | None,
    values: Any,
    evaluator: Evaluator | None = None,
) -> Solver:
    """A stored table is opened again, not copied, so processes share its memory."""
    if folder:
        return Solver.load(rules, threads=threads, cache_dir=folder, evaluator=evaluator)
    solution = Solution(rules, None, threads, Reporter())
    solution.adopt(Table({"values": values}))
    return Solver(solution)
