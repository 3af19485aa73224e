"""`Solver`: the one door to a solved game.

Whatever a plain query doesn't need is imported by the method that does, to keep queries instant.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import nullcontext
from functools import lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from msgspec import structs

from yacht_solver._analysis import asking
from yacht_solver._analysis.advice import Advice
from yacht_solver._analysis.adviser import Adviser, Advisers, valuer_for
from yacht_solver._engine.cost import check_reach
from yacht_solver._errors import InputError, whole_number
from yacht_solver._files import FilePath
from yacht_solver._goals.valuers import TargetValuer
from yacht_solver._play.entries import Entries
from yacht_solver._play.goal import AVERAGE, GUIDE_LINES, WIN, Goal
from yacht_solver._play.position import Position
from yacht_solver._play.scorecard import Scorecard, checked_card, state_of
from yacht_solver._play.seating import Seating, next_seat
from yacht_solver._reporter import Reporter
from yacht_solver._rules.dice import DiceLike
from yacht_solver._rules.parts import MAX_SCORE
from yacht_solver._rules.rules import Rules, model_of
from yacht_solver._tables.solution import Solution, open_store
from yacht_tables import Table

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray

    from yacht_solver._analysis.grade import Chooser, Grade
    from yacht_solver._analysis.opponents import Opponent
    from yacht_solver._analysis.policies import Policy
    from yacht_solver._analysis.review import Review
    from yacht_solver._analysis.simulate import Simulation
    from yacht_solver._analysis.stats import Stats
    from yacht_solver._duel.course import DuelSize
    from yacht_solver._duel.whole import DuelTable, WholeDuel
    from yacht_solver._guide.guide import Guide
    from yacht_solver._play.actions import Action
    from yacht_solver._play.game import AnyGame, Game

_TURNS_KEPT = 128  # The rolls of a turn share their work. Each turn takes some 40 kB.
_ESTIMATES_KEPT = 16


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
    solution.whole_values()
    return Solver(solution)


class Solver:
    """A solved game. Get one from `Solver.load` or `solve`; pickle it, or share it among threads.

    >>> solver = Solver.load("yahtzee")
    >>> print(solver.advise("33356", roll=1, filled={"ones": 3, "chance": 22}).best)
    keep 3 3 3
    """

    def __init__(self, solution: Solution) -> None:
        if not isinstance(solution, Solution):
            raise TypeError("Get a Solver from Solver.load(rules) or solve(rules).")
        self._solution = solution
        self._advisers = lru_cache(_TURNS_KEPT)(partial(Adviser, solution))
        # Correcting an estimate takes a moment, and every phone at a table asks for the same one.
        self._estimates = lru_cache(_ESTIMATES_KEPT)(partial(_corrected, solution))
        self._standings = lru_cache(_ESTIMATES_KEPT)(partial(_standings, solution, self._advisers))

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
    ) -> Solver:
        """Open the stored table of a preset, a rule file or a `Rules`, building it if need be.

        A large table is checked piece by piece as it is read; `verify` checks it all now.
        `force` builds it again in any case. With `lazy`, and for a huge game, nothing is built
        yet, and a question about a late card solves only what lies ahead of it.
        """
        reporter = reporter or Reporter()
        solution = Solution(Rules.load(rules), open_store(cache_dir, reporter), threads, reporter)
        if verify or force or not (lazy or solution.is_huge):
            solution.whole_values(verify, force)
        return cls(solution)

    @staticmethod
    def check_reach(card: Scorecard, *others: Scorecard) -> None:
        """Refuse, without solving anything, cards with too much ahead for odds or `stats`."""
        rules = checked_card(card).rules
        states = [state_of(asking.card_under(rules, each)) for each in (card, *others)]
        check_reach(model_of(rules), states)

    @staticmethod
    def check_game(game: Game) -> bool:
        """Refuse, without solving anything, a game that can't be played on as it is set up.

        Returns whether anyone in it plays for a target or the win.
        """
        if any(card.spare is None for card in game.cards):
            raise InputError(
                "A sheet doesn't show the spare rolls that each player holds.", "spare"
            )
        goals = {Goal.parse(each) for each in (game.goal, *game.computers.values()) if each}
        if WIN in goals and len(game.players) == 1:
            raise InputError("Playing to win needs opponents. Add a player, or choose a target.")
        if needs_chances := any(goal.is_chance for goal in goals):
            Solver.check_reach(*game.cards)
        return needs_chances

    @staticmethod
    def vectors() -> tuple[str, int]:
        """The name and the bits of the vectors that this machine solves with."""
        from yacht_solver._engine.kernels.machine import HOST

        return HOST.vectors[:2]

    @property
    def rules(self) -> Rules:
        return self._solution.rules

    @property
    def expected_score(self) -> float:
        """The mean final score of optimal play."""
        return self.value(Scorecard(self.rules))

    @property
    def states(self) -> int:
        """How many distinct states the table values."""
        values = self._solution.whole_values().all()
        return len(values) - int(np.count_nonzero(np.isnan(values)))

    @property
    def path(self) -> Path | None:
        """The table's file, or None if it is only in memory."""
        return self._solution.path

    def value(self, card: Scorecard) -> float:
        """A card's expected final score before rolling; the points to come if it has no total."""
        return asking.expected_score(self._solution, asking.card_under(self.rules, card))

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
        goal: Goal | str | None = None,
        seat: int | None = None,
        exact: bool = False,
    ) -> Advice:
        """Price every option after a roll, for the card given as `filled` or as `card`.

        Play for the best average; or for a final score of at least `target`; or to beat the
        `opponents`; or for any `goal`. The opponents play next, in the order given, and `seat`
        may say how many of them began the game first. The best `explain` options get an outlook.
        With `exact`, a two-player position is solved exactly even if that takes a while.
        """
        position = asking.position_of(self.rules, dice, roll, filled, card)
        chosen = asking.goal_of(goal, target, opponents is not None)
        seating = asking.seating_of(position.card, opponents, seat, chosen)
        return self._advice(position, seating, chosen, explain, exact)

    def hint(self, game: Game, strategy: Goal | str = "expected", explain: int = 0) -> Advice:
        """Advice on a game's dice, by any `Goal`. Its `best` is what that strategy does."""
        from yacht_solver._play.game import checked_game

        at, seat = checked_game(game).position, game.players.index(game.player)
        asking.position_of(self.rules, at.dice, at.roll, None, at.card)  # Are the rules these?
        goal = asking.goal_of(strategy, None, True)
        seating = asking.seating_of(at.card, game.opponents(), seat, goal)
        return self._advice(at, seating, goal, explain, lot=f"{game.seed} {len(game.turns)}")

    def play_on(
        self, game: AnyGame, roll: Callable[[AnyGame], DiceLike | None] | None = None
    ) -> AnyGame:
        """Take computer players' turns and roll virtual dice, until a person must act.

        `roll` may give the dice, as `SavedGame.computer_dice` does.
        """
        from yacht_solver._analysis.standings import decided

        while game.needs_nobody:
            if not game.dice:
                game = game.roll(roll(game) if roll else None)
            elif (goal := Goal.parse(game.computers[game.player])) != WIN:
                game = game.play(self.hint(game, goal).best)
            else:
                at, seat = game.position, game.players.index(game.player)
                seating = asking.seating_of(at.card, game.opponents(), seat, goal)
                game = game.play(decided(self._solution, self._advisers, seating, goal, at).best)
        return game

    def guide(self, lines: int = GUIDE_LINES) -> Guide:
        """A strategy of at most so many lines that a person can learn. It is found only once."""
        from yacht_solver._guide.guide import guide_of

        return guide_of(self._solution, lines)

    def opponents(self) -> list[Opponent]:
        """A few strategies by plain names, from easy to perfect."""
        from yacht_solver._analysis.opponents import opponents

        return opponents(self._solution)

    def prepare_strategy(self, strategy: Goal | str) -> None:
        """Find the guide or tune the robot that a strategy needs, or refuse it, before a game."""
        if (goal := Goal.parse(strategy)).kind == "guide":
            self.guide()
        valuer_for(goal, self._solution)

    def chance(self, card: Scorecard, target: int) -> float:
        """The best chance, before rolling, of a final score of at least `target`."""
        [card] = asking.cards_with_totals(self.rules, [card])
        return TargetValuer(self._solution, Goal.reaching(target)).chance(card)

    def win_chances(self, cards: Iterable[Scorecard]) -> list[float]:
        """Each card's share of the win, in seat order and before rolling.

        It is exact for two players where `advise` would be, and otherwise an estimate.
        """
        return list(self._standings(asking.cards_with_totals(self.rules, cards)))

    def prepare(self, cards: Iterable[Scorecard]) -> None:
        """Do now all the slow work that targets and wins will need from these cards on."""
        seating = Seating(asking.cards_with_totals(self.rules, cards))
        valuer_for(WIN, self._solution).prepare(seating)

    def precompute_targets(self, force: bool = False) -> Path | None:
        """Build and store the table that answers every target, and return its file."""
        return self._solution.whole_targets(verify=True, force=force).table.path

    @staticmethod
    def duel_size(rules: Rules | FilePath) -> DuelSize:
        """What `precompute_duel` would take, without solving anything."""
        from yacht_solver._duel.whole import whole_size

        return whole_size(model_of(Rules.load(rules)))

    @staticmethod
    def check_duel(rules: Rules | FilePath) -> None:
        """Refuse, without solving anything, a two-player table that the cache folder can't hold."""
        Solver(
            Solution(Rules.load(rules), open_store(None, Reporter()), None, Reporter())
        )._whole_duel()

    def precompute_duel(self, cluster: str | None = None, force: bool = False) -> DuelTable:
        """Build and store the whole two-player table, or go on with one that was begun.

        `cluster` is the address of a Dask scheduler whose workers share the cache folder.
        """
        from yacht_solver._duel.cluster import on_cluster

        whole = self._whole_duel()
        reporter = self._solution.engine.reporter
        elsewhere = cluster and on_cluster(cluster, self.rules, whole, force, reporter)
        with elsewhere or nullcontext() as run:
            table = whole.build(run, force)
        self._advisers.cache_clear()
        self._standings.cache_clear()
        return table

    def review(
        self, game: Game, goal: Goal | str | None = None, *, tips: bool = True
    ) -> list[Review]:
        """Each player's luck and mistakes, judged by `goal`, or else by what they played for."""
        from yacht_solver._analysis.reviewer import review_game
        from yacht_solver._play.game import checked_game

        def coach(
            adviser: Adviser, at: Position, advice: Advice, played: Action
        ) -> tuple[str, str | None]:
            from yacht_solver._analysis.explain import outlooks
            from yacht_solver._phrases.mistakes import habit_of

            kind, tip = habit_of(at.card, played, advice.best), None
            if tips:
                both = [
                    each
                    for each in advice.options
                    if each.choice in (advice.best.choice, played.choice)
                ]
                tip = self.tip(
                    at, structs.replace(advice, outlooks=outlooks(adviser, at, both)), played
                )
            return kind, tip

        asking.card_under(self.rules, checked_game(game).card())
        return review_game(self._solution, self._advisers, game, goal, coach)

    def tip(self, position: Position, advice: Advice, played: Action) -> str:
        """Why the best move beats one that was `played`. The advice must have explained both."""
        from yacht_solver._analysis.opponents import stored_guide
        from yacht_solver._phrases.mistakes import tip_for

        outlooks = {outlook.option.choice: outlook for outlook in advice.outlooks}
        if not {played.choice, advice.best.choice} <= outlooks.keys():
            raise InputError("That move has no outlook in this advice. Raise its explain.")
        tip = tip_for(position.card, advice, outlooks[played.choice], outlooks[advice.best.choice])
        if guide := stored_guide(self._solution):
            action, line = guide.follow(position)
            if action.choice == advice.best.choice:
                return f"{tip} The guide says: “{line.text}”"
        return tip

    def stats(self, card: Scorecard | None = None) -> Stats:
        """The exact distribution of the final score when playing for the best average."""
        from yacht_solver._analysis.stats import exact_stats

        card = Scorecard(self.rules) if card is None else asking.card_under(self.rules, card)
        return exact_stats(self._solution, card)

    def simulate(
        self,
        games: int,
        seed: int = 0,
        strategy: Goal | str = "expected",
        against: Sequence[Goal | str] = (),
    ) -> Simulation:
        """Roll whole games with a strategy as in `hint`, alone or against others."""
        from yacht_solver._analysis.simulate import simulate

        return simulate(self._solution, games, seed, strategy, against)

    def grade(self, strategy: Chooser, games: int = 1000, seed: int = 0) -> Grade:
        """Play games with a function of a `Position`, and price its every decision."""
        from yacht_solver._analysis.grade import grade

        def advise(position: Position) -> Advice:
            return self._advisers(Seating((position.card,)), AVERAGE).advise(position)

        return grade(self.rules, advise, strategy, games, seed)

    def grade_batch(self, policy: Policy, games: int = 100_000, seed: int = 0) -> Grade:
        """As `grade`, for a function from a dict of arrays to an array of actions.

        The dict has the arguments of `option_values`, and an "action_mask" over its columns.
        """
        from yacht_solver._analysis.policies import grade_batch

        return grade_batch(self._solution, policy, games, seed)

    def sample_moves(
        self, games: int, seed: int = 0, random_share: float = 0.0
    ) -> Iterator[dict[str, NDArray[Any]]]:
        """Positions from optimal play, or with a share of random moves, as pieces of a table."""
        from yacht_solver._analysis.policies import sample_moves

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
        from yacht_solver._bulk.values import option_values

        return option_values(self._solution, filled, upper, armed, dice, roll, spare)

    def value_table(self) -> dict[str, NDArray[Any]]:
        """Every state as columns: `filled`, `upper` and `armed` as above, and `points_to_come`."""
        from yacht_solver._bulk.values import value_table

        return value_table(self._solution)

    def opening_book(self) -> list[Advice]:
        """Advice for every hand on every roll of the first turn."""
        rolls, hands = range(1, Scorecard(self.rules).rolls + 1), self._solution.model.lattice.hands
        return [self.advise(hand, roll) for roll in rolls for hand in hands]

    def _advice(
        self,
        position: Position,
        seating: Seating,
        goal: Goal,
        explain: int,
        exact: bool = False,
        lot: str = "",
    ) -> Advice:
        if exact and goal == WIN:
            from yacht_solver._goals.win import WinValuer

            WinValuer(self._solution, WIN).exact_shares(seating, at_any_cost=True)
            adviser = Adviser(self._solution, seating, WIN)  # A remembered one may be an estimate.
        else:
            adviser = self._advisers(seating, AVERAGE if goal.is_like_a_person else goal)
        if goal.is_like_a_person:
            from yacht_solver._analysis.opponents import as_played_by

            advice = as_played_by(self._solution, self._advisers, goal, position, lot)
        elif adviser.exact:
            advice = adviser.advise(position)
        else:
            advice = self._estimates(adviser, seating, position)
        if explain:
            from yacht_solver._analysis.explain import outlooks

            best = advice.options[: whole_number(explain, "explain", 0, MAX_SCORE)]
            advice = structs.replace(advice, outlooks=outlooks(adviser, position, best))
        return advice

    def _whole_duel(self) -> WholeDuel:
        if (whole := self._solution.duels.whole) is None:
            raise InputError("A solver from solve() stores nothing. Get one from Solver.load.")
        whole.check_room()
        return whole

    def __repr__(self) -> str:
        return f"<Solver for {self.rules.name}>"

    def __reduce__(self) -> tuple[Any, ...]:
        solution = self._solution
        is_kept = solution.store and (self.path or solution.is_huge)
        folder = solution.store.folder if solution.store and is_kept else None
        values = None if folder else solution.whole_values().all()
        return _restore, (self.rules, solution.engine.threads, folder, values)


def _corrected(solution: Solution, adviser: Adviser, seating: Seating, at: Position) -> Advice:
    from yacht_solver._analysis.standings import corrected

    return corrected(solution, adviser, seating, at)


def _standings(solution: Solution, advisers: Advisers, cards: tuple[Scorecard, ...]) -> list[float]:
    from yacht_solver._analysis.standings import win_chances

    return win_chances(solution, advisers, cards, next_seat([len(c.open_boxes) for c in cards]))


def _restore(rules: Rules, threads: int | None, folder: Path | None, values: Any) -> Solver:
    """A stored table is opened again, not copied, so processes share its memory."""
    if folder:
        return Solver.load(rules, threads=threads, cache_dir=folder)
    solution = Solution(rules, None, threads, Reporter())
    solution.adopt(Table({"values": values}))
    return Solver(solution)
