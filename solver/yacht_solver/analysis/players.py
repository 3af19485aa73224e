"""The kinds of player. `player_for` is the one place that says what each `Strategy` means."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from msgspec import structs

from yacht_solver.analysis.advice import Advice
from yacht_solver.analysis.adviser import AdviceCache, Adviser
from yacht_solver.analysis.objectives import MostNow, Objective
from yacht_solver.engine.cost import has_target_table
from yacht_solver.game.move import Move, Option
from yacht_solver.game.position import Position
from yacht_solver.game.strategy import Strategy
from yacht_solver.rules import abilities
from yacht_solver.values.noise import AT_RANDOM, GREEDY, PlayStyle

if TYPE_CHECKING:
    from yacht_solver.analysis.bulk_play.ways import Way
    from yacht_solver.analysis.guide.guide import Guide
    from yacht_solver.analysis.playing_for_odds import Chance
    from yacht_solver.game.game import Game


class Player:
    """This one makes the best move for its `objective`, by which its advice is priced."""

    def __init__(self, cache: AdviceCache, objective: Objective) -> None:
        self.cache, self.objective = cache, objective

    def adviser_in(self, game: Game) -> Adviser:
        card = game.card()
        objective = self.objective.against(card, game.opponents(), game.seat_in_play)
        return self.cache.adviser(card, objective.in_a_game())

    def advise(self, adviser: Adviser, position: Position, seed: str = "") -> Advice:
        """Advise with this player's own move first. The same `seed` always gives the same one."""
        return self.cache.advice(adviser, position)

    def move_in(self, game: Game) -> Option:
        return self.cache.advice(self.adviser_in(game), game.position, only_the_best=True).best

    def in_bulk(self, players: int) -> Way:
        """Say how to play many games among so many players."""
        if self.cache.solution.goes_by_table:
            return self._by_table(players)
        return self._self_played()

    def _by_table(self, players: int) -> Way:
        return self._by_value(self.objective, players)

    def _by_value(self, objective: Objective, players: int) -> Way:
        solution = self.cache.solution
        if not abilities.can(solution.model, "kernels"):
            from yacht_solver.analysis.bulk_play.by_function import ByFunction

            return ByFunction(solution.rules, partial(_best_move, self.cache, objective))
        from yacht_solver.analysis.bulk_play.by_value import ByValue

        return ByValue(solution, objective.in_bulk(players))

    def _action_by_action(self, guide: Guide | None) -> Way:
        from yacht_solver.analysis.bulk_play.action_by_action import ActionByAction

        return ActionByAction(self.cache.solution.rules, guide)

    def _self_played(self) -> Way:
        from yacht_solver.analysis.bulk_play.self_played import SelfPlayed

        return SelfPlayed(self.cache.solution, self._style)

    @property
    def _style(self) -> PlayStyle:
        return PlayStyle()


class _ForOdds(Player):
    objective: Chance

    def in_bulk(self, players: int) -> Way:
        from yacht_solver.analysis.bulk_play.self_played import ByCurves

        solution, objective = self.cache.solution, self.objective
        has_table = has_target_table(solution.model) and abilities.can(solution.model, "kernels")
        if has_table and not objective.odds.is_light:
            return self._by_table(players)
        return ByCurves(solution, objective.target)


class _Greedy(Player):
    _style = GREEDY


class _Learned(Player):
    def __init__(self, cache: AdviceCache) -> None:
        super().__init__(cache.learned, cache.average)
        cache.solution.learning.value()

    def _by_table(self, players: int) -> Way:
        return self._self_played()


class _LikeAPerson(Player):
    """Its moves are priced by the average, whatever it thinks of them."""

    def __init__(self, cache: AdviceCache) -> None:
        super().__init__(cache, cache.average)

    def choose(self, position: Position, seed: str) -> Move:
        raise NotImplementedError

    def advise(self, adviser: Adviser, position: Position, seed: str = "") -> Advice:
        choice, advice = self.choose(position, seed).choice, adviser.advise(position)
        options = sorted(advice.options, key=lambda option: option.choice != choice)
        return structs.replace(advice, options=tuple(options))

    def move_in(self, game: Game) -> Option:
        return self.advise(self.adviser_in(game), game.position, seed_of(game)).best


class _Casual(_LikeAPerson):
    def __init__(self, cache: AdviceCache, loss: int | None) -> None:
        from yacht_solver.analysis.casual import Careless

        super().__init__(cache)
        self._belief = Careless.giving_away(cache.solution, loss)

    def choose(self, position: Position, seed: str) -> Move:
        return _best_move(self.cache, self._belief, position)

    def _by_table(self, players: int) -> Way:
        return self._by_value(self._belief, players)

    @property
    def _style(self) -> PlayStyle:
        return self._belief.style


class _ByTheGuide(_LikeAPerson):
    def __init__(self, cache: AdviceCache) -> None:
        from yacht_solver.analysis.guide.guide import guide_of

        super().__init__(cache)
        self._guide = guide_of(cache.solution)

    def choose(self, position: Position, seed: str) -> Move:
        return self._guide.follow(position)[0]

    def _by_table(self, players: int) -> Way:
        return self._action_by_action(self._guide)


class _AtRandom(_LikeAPerson):
    _style = AT_RANDOM

    def choose(self, position: Position, seed: str) -> Move:
        from random import Random  # It would add to the start of every query.

        return Random(f"{seed} {position.dice} {position.roll}").choice(position.legal_actions())

    def _by_table(self, players: int) -> Way:
        return self._action_by_action(None)


def _best_move(cache: AdviceCache, objective: Objective, position: Position) -> Move:
    return cache.adviser(position.card, objective).advise(position).best


def seed_of(game: Game) -> str:
    return f"{game.seed} {len(game.turns)}"


def player_for(strategy: Strategy, cache: AdviceCache) -> Player:
    """Making a player finds its guide, tunes it or trains it, if that has never been done."""
    if strategy.is_chance:
        from yacht_solver.analysis.playing_for_odds import Chance

        odds = cache.odds_of(light=True) if strategy.kind == "learned-win" else cache.odds
        estimates = strategy.kind == "estimate"
        return _ForOdds(cache, Chance(cache.solution, odds, strategy.target, estimates))
    match strategy.kind:
        case "learned":
            return _Learned(cache)
        case "greedy":
            return _Greedy(cache, MostNow(cache.solution))
        case "casual":
            return _Casual(cache, strategy.loss)
        case "guide":
            return _ByTheGuide(cache)
        case "random":
            return _AtRandom(cache)
    return Player(cache, cache.average)
