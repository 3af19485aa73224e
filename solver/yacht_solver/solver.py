"""`Solver`: the one door to a solved game. It checks a question, and hands it on.

A part that is named through its package, as in `_analysis.stats`, is imported when it is first
used, so that a plain query stays instant.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from msgspec import structs

from yacht_solver.analysis import asking
from yacht_solver.analysis.advice import Advice
from yacht_solver.analysis.adviser import Adviser
from yacht_solver.analysis.counsel import AdviceCache
from yacht_solver.analysis.objectives import Target
from yacht_solver.analysis.players import player_for, seed_of
from yacht_solver.engine.cost import check_reach
from yacht_solver.errors import InputError, of_type, whole_number
from yacht_solver.files import FilePath
from yacht_solver.game.given_cards import CardLike
from yacht_solver.game.position import Position
from yacht_solver.game.scorecard import Scorecard, checked_card
from yacht_solver.game.seating import Seating, Standings
from yacht_solver.game.strategy import GUIDE_LINES, Strategy
from yacht_solver.reporter import Reporter
from yacht_solver.rules import abilities
from yacht_solver.rules.dice import DiceLike
from yacht_solver.rules.parts import MAX_SCORE
from yacht_solver.rules.rules import Rules
from yacht_solver.values.evaluator import Evaluator
from yacht_solver.values.solution import Solution, open_store
from yacht_solver.values.table_evaluator import states_of
from yacht_tables import Table

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray

    from yacht_solver.analysis.grade import Chooser, Grade
    from yacht_solver.analysis.guide.guide import Guide
    from yacht_solver.analysis.opponents import Opponent
    from yacht_solver.analysis.policies import Policy
    from yacht_solver.analysis.review import Review
    from yacht_solver.analysis.simulate import Simulation
    from yacht_solver.analysis.stats import Stats
    from yacht_solver.chances.schedule import DuelSize
    from yacht_solver.chances.stored_duel import DuelTable
    from yacht_solver.game.game import Game
    from yacht_solver.game.move import Move, Option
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
        self._solution, self._cache = solution, AdviceCache(solution, evaluator)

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

    @staticmethod
    def check_reach(card: Scorecard, *others: Scorecard) -> None:
        """Refuse, without solving anything, cards with too much ahead for odds or `stats`."""
        rules = checked_card(card).rules
        states = states_of(asking.card_under(rules, each) for each in (card, *others))
        check_reach(rules.model, states)

    @staticmethod
    def check_game(game: Game) -> bool:
        """Refuse, without solving anything, a game that can't be played on as it is set up.

        Returns whether anyone in it plays for a target or the win.
        """
        if any(card.spare is None for card in game.cards):
            raise InputError(
                "A sheet doesn't show the spare rolls that each player holds.", "spare"
            )
        goals = {
            Strategy.parse(each) for each in (game.settings.goal, *game.computers.values()) if each
        }
        if len(game.players) == 1 and any(goal.needs_rivals for goal in goals):
            raise InputError("Playing to win needs opponents. Add a player, or choose a target.")
        if needs_chances := any(goal.is_chance for goal in goals):
            Solver.check_reach(*game.cards)
        return needs_chances

    @staticmethod
    def vectors() -> tuple[str, int]:
        """The name and the bits of the vectors that this machine solves with."""
        from yacht_solver.engine.kernels.machine import HOST

        return HOST.vectors[:2]

    @property
    def rules(self) -> Rules:
        return self._solution.rules

    @property
    def expected_score(self) -> float:
        """The mean final score of optimal play; with no table, an estimate."""
        return self.value(Scorecard(self.rules))

    @property
    def states(self) -> int:
        """How many distinct states the table values."""
        values = self._solution.full_values().all()
        return len(values) - int(np.count_nonzero(np.isnan(values)))

    @property
    def path(self) -> Path | None:
        """The table's file, or else the learned value's; None if it is only in memory."""
        return self._solution.path

    @property
    def learned(self) -> Learned:
        """The value that these rules go by where no table does. If need be, it is trained now."""
        return self._solution.learning.value().about

    @property
    def has_learned(self) -> bool:
        """Whether `learned` is stored or shipped, and so needs no training."""
        return self._solution.learning.is_at_hand

    def learn(
        self, games: int | None = None, seed: int | None = None, force: bool = False
    ) -> Learned:
        """Train a value from nothing and store it, unless one is stored and nothing is given here.

        By default it takes about a minute of one core, with the seed 0. A stronger one that is
        shipped goes on being used, and so does one that is stored, unless you `force` it out.
        """
        trained = self._solution.learning.train(games, seed, force)
        self._cache = AdviceCache(self._solution, self._cache.given_evaluator)
        return trained

    def is_exact(self, card: Scorecard) -> bool:
        """Whether this card's value is the true one, and rests on no learned value."""
        return self._cache.evaluator.is_exact(asking.card_under(self.rules, card))

    def must_learn(self, card: Scorecard) -> bool:
        """Whether a question about this card would first have to train a value."""
        is_ready = self._solution.goes_by_table or self._cache.evaluator.is_at_hand()
        return not (is_ready or self.is_exact(card))

    def value(self, card: Scorecard) -> float:
        """A card's expected final score before rolling; the points to come if it has no total."""
        return self._cache.worth(asking.card_under(self.rules, card))

    def advise(
        self,
        dice: DiceLike,
        roll: int = 1,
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

        Play for the best average; or for a final score of at least `target`; or to beat the
        `opponents`; or for any `goal`. The opponents play next, in the order given, and `seat`
        may say how many of them began the game first. The best `explain` options get an outlook.
        With `exact`, a position against opponents is solved exactly even if that takes a while.
        Where columns ask, say which cell was `announced`, and if the hand was just rolled `whole`.
        """
        position = asking.position_of(self.rules, dice, roll, filled, card, announced, whole)
        player = player_for(asking.goal_of(goal, target, opponents is not None), self._cache)
        objective = player.objective
        seating = objective.seating(position.card, opponents, seat)
        if exact and objective.insist_on_exact(seating):
            self._cache.forget()
        adviser = player.cache.adviser(seating, objective)
        return _explained(player.advise(adviser, position), adviser, position, explain)

    def hint(self, game: Game, strategy: Strategy | str = "expected", explain: int = 0) -> Advice:
        """Advice on a game's dice, by any `Strategy`. Its `best` is what that strategy does."""
        from yacht_solver.game.game import checked_game

        position = checked_game(game).position
        asking.card_under(self.rules, position.card)
        player = player_for(asking.goal_of(strategy, None, True), self._cache)
        adviser = player.adviser_in(game)
        advice = player.advise(adviser, position, seed_of(game))
        return _explained(advice, adviser, position, explain)

    def computer_move(self, game: Game) -> Option:
        """What the computer player whose turn it is does with its dice."""
        from yacht_solver.game.game import checked_game

        if game.player not in checked_game(game).computers:
            raise InputError("It is a person's turn. For advice on it, ask for a hint.")
        asking.card_under(self.rules, game.card())
        return player_for(Strategy.parse(game.computers[game.player]), self._cache).move_in(game)

    def guide(self, lines: int = GUIDE_LINES) -> Guide:
        """A strategy of at most so many lines that a person can learn. It is found only once."""
        from yacht_solver.analysis.guide.guide import guide_of

        return guide_of(self._solution, lines)

    def opponents(self) -> list[Opponent]:
        """A few strategies by plain names, from easy to perfect."""
        from yacht_solver.analysis.opponents import opponents

        return opponents(self._cache)

    def prepare_strategy(self, strategy: Strategy | str) -> None:
        """Find the guide or tune the robot that a strategy needs, or refuse it, before a game."""
        player_for(Strategy.parse(strategy), self._cache)

    def chance(self, card: Scorecard, target: int) -> float:
        """The best chance, before rolling, of a final score of at least `target`."""
        [card] = asking.cards_with_totals(self.rules, [card])
        return Target(self._solution, whole_number(target, "The target", 0, MAX_SCORE)).chance(card)

    def win_chances(self, cards: Iterable[Scorecard]) -> list[float]:
        """The chances of `standings`; among three or more, an estimate is left uncorrected."""
        cards = asking.cards_with_totals(self.rules, cards)
        return list(self._cache.standings(cards, None, at_a_glance=True).chances)

    def standings(self, cards: Iterable[Scorecard], seat: int | None = None) -> Standings:
        """Who is winning, before `seat` rolls. It is exact where `advise` would be."""
        cards = asking.cards_with_totals(self.rules, cards)
        seat = None if seat is None else whole_number(seat, "The seat", 0, len(cards) - 1)
        return self._cache.standings(cards, seat, at_a_glance=False)

    def prepare(self, cards: Iterable[Scorecard]) -> None:
        """Do now all the slow work that targets and wins will need from these cards on."""
        from yacht_solver.analysis.win import Win

        seating = Seating(asking.cards_with_totals(self.rules, cards))
        Win(self._solution).prepare(seating)

    def precompute_targets(self, force: bool = False) -> Path | None:
        """Build and store the table that answers every target, and return its file."""
        return self._solution.full_targets(verify=True, force=force).table.path

    @staticmethod
    def duel_size(rules: Rules | FilePath) -> DuelSize:
        """What `precompute_duel` would take, without solving anything."""
        from yacht_solver.chances.stored_duel import full_duel_size

        return full_duel_size(Rules.load(rules).model)

    @staticmethod
    def check_duel(rules: Rules | FilePath) -> None:
        """Refuse, without solving anything, a two-player table that the cache folder can't hold."""
        Solution(Rules.load(rules), open_store(None, Reporter()), None, Reporter()).stored_duel()

    def precompute_duel(self, cluster: str | None = None, force: bool = False) -> DuelTable:
        """Build and store the whole two-player table, or go on with one that was begun.

        `cluster` is the address of a Dask scheduler whose workers share the cache folder.
        """
        from yacht_solver.chances.cluster import on_cluster

        whole, reporter = self._solution.stored_duel(), self._solution.engine.reporter
        if cluster:
            with on_cluster(cluster, self.rules, whole, force, reporter) as run:
                table = whole.build(run, force)
        else:
            table = whole.build(None, force)
        self._cache.forget()
        return table

    def review(
        self, game: Game, goal: Strategy | str | None = None, *, tips: bool = True
    ) -> list[Review]:
        """Each player's luck and mistakes, judged by `goal`, or else by what they played for."""
        from yacht_solver.analysis.reviewer import review_game
        from yacht_solver.analysis.tips import coach
        from yacht_solver.game.game import checked_game

        asking.card_under(self.rules, checked_game(game).card())
        return review_game(self._cache, game, goal, coach(self._cache, tips))

    def tip(self, position: Position, advice: Advice, played: Move) -> str:
        """Why the best move beats one that was `played`. The advice must have explained both."""
        from yacht_solver.analysis.tips import tip

        return tip(self._cache, position, advice, played)

    def mistake_kind(self, position: Position, played: Move) -> str | None:
        """The kind of mistake that a move is by the average, as in `Habit`; None if it is none."""
        from yacht_solver.analysis.tips import coach

        adviser = self._cache.by_average(asking.card_under(self.rules, position.card))
        advice, action = adviser.advise(position), position.action(played)
        if not advice.shortfall(action):
            return None
        return coach(self._cache, gives_tips=False)(adviser, position, advice, action)[0]

    def stats(self, card: Scorecard | None = None) -> Stats:
        """The exact distribution of the final score when playing for the best average."""
        from yacht_solver.analysis.stats import exact_stats

        card = Scorecard(self.rules) if card is None else asking.card_under(self.rules, card)
        return exact_stats(self._solution, card)

    def simulate(
        self,
        games: int,
        seed: int = 0,
        strategy: Strategy | str = "expected",
        against: Sequence[Strategy | str] = (),
    ) -> Simulation:
        """Roll whole games with a strategy as in `hint`, alone or against others."""
        from yacht_solver.analysis.simulate import simulate

        return simulate(self._cache, games, seed, strategy, against)

    def grade(self, strategy: Chooser, games: int = 1000, seed: int = 0) -> Grade:
        """Play games with a function of a `Position`, and price its every decision."""

        from yacht_solver.analysis.grade import grade

        def advise(position: Position) -> Advice:
            return self._cache.by_average(position.card).advise(position)

        return grade(self.rules, advise, strategy, games, seed)

    def grade_batch(self, policy: Policy, games: int = 100_000, seed: int = 0) -> Grade:
        """As `grade`, for a function from a dict of arrays to an array of actions.

        The dict has the arguments of `option_values`, and an "action_mask" over its columns.
        """
        from yacht_solver.analysis.policies import grade_batch

        return grade_batch(self._solution, policy, games, seed)

    def sample_moves(
        self, games: int, seed: int = 0, random_share: float = 0.0
    ) -> Iterator[dict[str, NDArray[Any]]]:
        """Positions from optimal play, or with a share of random moves, as pieces of a table."""
        from yacht_solver.analysis.policies import sample_moves

        return sample_moves(self._solution, games, seed, random_share)

    def option_values(
        self,
        filled: ArrayLike,
        upper: ArrayLike,
        armed: ArrayLike,
        dice: ArrayLike,
        roll: ArrayLike,
        spare: ArrayLike | None = None,
    ) -> NDArray[np.floating]:
        """The points to come for every option of n positions, as (n, 2**dice + boxes).

        `filled` is a bit mask in box order, `upper` the upper total (the last threshold stands
        for that or more), and `armed` says that the Yahtzee box holds its points. Column k keeps
        the dice whose places are the set bits of k, and the boxes follow. Illegal options are NaN.
        Rules with spare rolls need `spare`: those held at the start of the turn.
        """
        from yacht_solver.analysis.bulk_values import option_values

        return option_values(self._solution, filled, upper, armed, dice, roll, spare)

    def value_table(self) -> dict[str, NDArray[Any]]:
        """Every state as columns: `filled`, `upper` and `armed` as above, and `points_to_come`."""
        from yacht_solver.analysis.bulk_values import value_table

        return value_table(self._solution)

    def opening_book(self) -> list[Advice]:
        """Advice for every hand on every roll of the first turn."""
        rolls, hands = range(1, Scorecard(self.rules).rolls + 1), self._solution.model.lattice.hands
        return [self.advise(hand, roll) for roll in rolls for hand in hands]

    def __repr__(self) -> str:
        return f"<Solver for {self.rules.name}>"

    def __reduce__(self) -> tuple[Any, ...]:
        solution, evaluator = self._solution, self._cache.given_evaluator
        threads, folder = solution.engine.threads, solution.store and solution.store.folder
        if evaluator or not abilities.can(solution.model, "table"):
            return _restore, (self.rules, threads, folder, None, evaluator)
        if folder and (self.path or solution.model.is_huge):
            return _restore, (self.rules, threads, folder, None)
        return _restore, (self.rules, threads, None, solution.full_values().all())


def _explained(advice: Advice, adviser: Adviser, position: Position, count: int) -> Advice:
    from yacht_solver.analysis.explain import outlooks

    if not count:
        return advice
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
