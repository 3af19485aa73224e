"""The kinds of player. `player_for` is the one place that says what each `Goal` means."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from msgspec import structs

from yacht_solver.analysis.advice import Advice
from yacht_solver.analysis.adviser import Adviser
from yacht_solver.analysis.counsel import Counsel
from yacht_solver.analysis.objectives import Average, InBulk, MostNow, Target
from yacht_solver.game.move import Action, Option
from yacht_solver.game.position import Position
from yacht_solver.game.seating import Seating
from yacht_solver.game.strategy import Goal, Kind
from yacht_solver.values.noise import AT_RANDOM, GREEDY, Manner

if TYPE_CHECKING:
    from yacht_solver.analysis.action_by_action import ActionByAction
    from yacht_solver.analysis.self_played import SelfPlayed
    from yacht_solver.game.game import Game


class Player:
    """This one makes the best move for its `objective`, by which its advice is priced."""

    def __init__(self, counsel: Counsel, objective: Average) -> None:
        self.counsel, self.objective = counsel, objective

    def adviser_in(self, game: Game) -> Adviser:
        seating = self.objective.seating(game.card(), game.opponents(), game.seat)
        return self.counsel.adviser(seating, self.objective)

    def advise(self, adviser: Adviser, position: Position, lot: str = "") -> Advice:
        """With this player's move first. The same `lot` always falls the same way."""
        return self.counsel.advice(adviser, position)

    def move_in(self, game: Game) -> Option:
        return self.counsel.decision(self.adviser_in(game), game.position).best

    def in_bulk(self, players: int) -> InBulk | ActionByAction | SelfPlayed:
        if self.counsel.solution.goes_by_table:
            return self._by_table(players)
        return self._self_played()

    def _by_table(self, players: int) -> InBulk | ActionByAction | SelfPlayed:
        return self.objective.in_bulk(players)

    def _self_played(self) -> SelfPlayed:
        from yacht_solver.analysis.self_played import SelfPlayed

        return SelfPlayed(self.counsel.solution, self._manner)

    @property
    def _manner(self) -> Manner:
        return Manner()


class _Greedy(Player):
    _manner = GREEDY


class _Learned(Player):
    def __init__(self, counsel: Counsel) -> None:
        super().__init__(counsel.learned, counsel.average)
        counsel.solution.learning.value()

    def _by_table(self, players: int) -> SelfPlayed:
        return self._self_played()


class _LikeAPerson(Player):
    """Its moves are priced by the average, whatever it thinks of them."""

    def __init__(self, counsel: Counsel) -> None:
        super().__init__(counsel, counsel.average)

    def choose(self, position: Position, lot: str) -> Action:
        raise NotImplementedError

    def advise(self, adviser: Adviser, position: Position, lot: str = "") -> Advice:
        choice, advice = self.choose(position, lot).choice, adviser.advise(position)
        options = sorted(advice.options, key=lambda option: option.choice != choice)
        return structs.replace(advice, options=tuple(options))

    def move_in(self, game: Game) -> Option:
        return self.advise(self.adviser_in(game), game.position, lot_of(game)).best


class _Casual(_LikeAPerson):
    def __init__(self, counsel: Counsel, loss: int | None) -> None:
        from yacht_solver.analysis.casual import Careless

        super().__init__(counsel)
        self._belief = Careless.giving_away(counsel.solution, loss)

    def choose(self, position: Position, lot: str) -> Action:
        return self.counsel.adviser(Seating((position.card,)), self._belief).advise(position).best

    def _by_table(self, players: int) -> InBulk:
        return self._belief.in_bulk(players)

    @property
    def _manner(self) -> Manner:
        return self._belief.manner


class _ByTheGuide(_LikeAPerson):
    def __init__(self, counsel: Counsel) -> None:
        from yacht_solver.analysis.guide.guide import guide_of

        super().__init__(counsel)
        self._guide = guide_of(counsel.solution)

    def choose(self, position: Position, lot: str) -> Action:
        return self._guide.follow(position)[0]

    def _by_table(self, players: int) -> ActionByAction:
        from yacht_solver.analysis.action_by_action import ActionByAction

        return ActionByAction(self.counsel.solution, self._guide)


class _AtRandom(_LikeAPerson):
    _manner = AT_RANDOM

    def choose(self, position: Position, lot: str) -> Action:
        from random import Random  # It would add to the start of every query.

        return Random(f"{lot} {position.dice} {position.roll}").choice(position.legal_actions())

    def _by_table(self, players: int) -> ActionByAction:
        from yacht_solver.analysis.action_by_action import ActionByAction

        return ActionByAction(self.counsel.solution, None)


def lot_of(game: Game) -> str:
    return f"{game.seed} {len(game.turns)}"


def player_for(goal: Goal, counsel: Counsel) -> Player:
    """Making one finds its guide, tunes it or trains it, if that has never been done."""
    from yacht_solver.analysis.win import Win

    solution = counsel.solution
    players: dict[Kind, Callable[[], Player]] = {
        "expected": lambda: Player(counsel, counsel.average),
        "learned": lambda: _Learned(counsel),
        "greedy": lambda: _Greedy(counsel, MostNow(solution)),
        "target": lambda: Player(counsel, Target(solution, goal.target or 0)),
        "win": lambda: Player(counsel, Win(solution)),
        "estimate": lambda: Player(counsel, Win(solution, uses_duel_in_bulk=False)),
        "casual": lambda: _Casual(counsel, goal.loss),
        "guide": lambda: _ByTheGuide(counsel),
        "random": lambda: _AtRandom(counsel),
    }
    return players[goal.kind]()
