"""What happens at a table between a person's steps, in a terminal and in the app alike."""

from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from typing import Generic, NamedTuple, TypeVar

from yacht_solver.analysis.advice import Advice
from yacht_solver.analysis.adviser import AdviceCache
from yacht_solver.analysis.players import player_for
from yacht_solver.errors import InputError, PendingError, RefusedError
from yacht_solver.game.game import Game, Step
from yacht_solver.game.move import CHOICES, Option
from yacht_solver.game.strategy import AVERAGE, Strategy
from yacht_solver.questions import Solvers
from yacht_solver.rules.dice import DiceLike

Roller = Callable[[Game], DiceLike | None]
Found = TypeVar("Found")

_POSITIONS_KEPT = 32


class Slip(NamedTuple):
    """A choice that fell short of the advice on its dice."""

    player: str
    advice: Advice
    played: Option


class Quick(NamedTuple, Generic[Found]):
    """An answer with no wait. While a table is `pending`, it is a stand-in's, or else None."""

    answer: Found | None
    pending: PendingError | None = None
    stands_in: bool = False


class _Positions:
    """A few games' positions, whatever was noted about their hints. Threads can share it."""

    def __init__(self) -> None:
        self._keys: tuple[object, ...] = ()

    def __contains__(self, game: Game) -> bool:
        return bool(self._keys) and (game.position, game.cards) in self._keys

    def add(self, game: Game) -> None:
        if game not in self:
            self._keys = ((game.position, game.cards), *self._keys[:_POSITIONS_KEPT])

    def discard(self, game: Game) -> None:
        self._keys = tuple(each for each in self._keys if each != (game.position, game.cards))


class Sitting:
    """It keeps no game of its own, and solves nothing for a game that only keeps the score.

    >>> game = Game("yahtzee", ["Hal", "Ann"], computers={"Hal": "optimal"}, seed=1)
    >>> Sitting(Solvers()).played_on(game).player
    'Ann'
    """

    def __init__(self, solvers: Solvers, stands_in_for: "Sitting | None" = None) -> None:
        self.solvers, self._stands_in_for = solvers, stands_in_for
        self.stood_in = _Positions()  # Those whose latest hint was the stand-in's.

    def at_once(self, game: Game, question: Callable[["Sitting"], Found]) -> Quick[Found]:
        """Ask something that only a hint rests on, so that a game needn't wait for a table.

        If the reporter puts a solve off, a learned value stands in, provided that there is one.
        No robot's move and no review may come from here.
        """
        try:
            return Quick(question(self))
        except PendingError as pending:
            solution = self.solvers.solver(game.rules).solution
            if solution.goes_by_table and solution.learning.is_at_hand:
                with suppress(RefusedError):
                    return Quick(question(self.stand_in), pending, stands_in=True)
            return Quick(None, pending)

    @cached_property
    def stand_in(self) -> "Sitting":
        return Sitting(self.solvers.stand_ins, stands_in_for=self)

    def prepare(self, game: Game) -> None:
        """Do now what its computer players will need, so that none can get stuck; or refuse it."""
        check_game(game)
        for name, strategy in game.computers.items():
            self._prepare_strategy(game, strategy)
            self._cache(game).worth(game.card(name))

    def prepare_hints(self, game: Game) -> None:
        """Do now what advice will need, or say why there can be none."""
        if Strategy.parse(goal := game.settings.goal or "expected").is_chance:
            self._prepare_strategy(game, goal)
        for card in game.cards:
            if not self._cache(game).must_learn(card):  # That waits for the first question.
                self._cache(game).worth(card)

    def step_alone(self, game: Game, roll: Roller | None = None) -> Game:
        """Take a computer player's turn, or roll a person's virtual dice."""
        if game.player not in game.computers:
            return game.roll()
        player = player_for(_as_things_stand(game, game.computers[game.player]), self._cache(game))
        return game.play_turn(player.move_in, roll)

    def played_on(self, game: Game, roll: Roller | None = None) -> Game:
        """Play on until a person must act."""
        check_game(game)
        while game.needs_nobody:
            game = self.step_alone(game, roll)
        return game

    def advice(self, game: Game, explain: int = 0) -> Advice:
        """Advise by the goal that the game's hints play for."""
        goal = _as_things_stand(game, game.settings.goal or "expected")
        advice = self.solvers.solver(game.rules).hint(game, goal, explain=explain)
        if self._stands_in_for:
            self._stands_in_for.stood_in.add(game)
        else:
            self.stood_in.discard(game)
        return advice

    def as_shown(self, game: Game) -> Game:
        """Note that a screen showed a hint, as it does for a game with no word on hints."""
        return game.with_hint_seen() if game.settings.hints is None and game.dice else game

    def slip(self, step: Step) -> Slip | None:
        """Judge a step's move. It is None unless that was a choice, and a mistake."""
        before, move, after = step
        if before.dice is None or move.action not in CHOICES:
            return None
        # Whoever followed a stand-in's hint must not be told by the table that it was a slip.
        advice = (self.stand_in if before in self.stood_in else self).advice(before)
        for turn in after.turns[len(before.turns) :][:1]:
            if turn.final_roll:
                return None  # The advice was for a later roll, which pays less.
            advice = advice.among_boxes() if after.was_marked_served(turn) else advice
        played = advice.find(move.choice)
        return Slip(before.player, advice, played) if played and advice.shortfall(played) else None

    def revealed(self, game: Game) -> Slip | None:
        """Find the last thing that a person did, if it was a mistake and hints are to say so."""
        if game.settings.hints in ("ask", "never"):
            return None
        try:
            step = game.last_step()
        except InputError:
            return None
        return self.slip(step)

    def taken_back(self, game: Game, before: Game) -> Game:
        """Return what Undo leaves. If the better move was shown, choosing again is no skill."""
        if game.settings.hints == "mistakes" and before.dice:
            with suppress(InputError):  # With no advice, nothing was given away.
                if game.last_step().before == before and self.revealed(game):
                    return before.with_hint_seen()
        return before

    def _prepare_strategy(self, game: Game, text: str) -> None:
        strategy, cache = Strategy.parse(text), self._cache(game)
        player_for(strategy, cache).objective.prepare(game.cards_in_play)
        if strategy.needs_rivals and len(game.players) == 2:
            cache.odds.warm_up()

    def _cache(self, game: Game) -> AdviceCache:
        return self.solvers.solver(game.rules).cache


def _as_things_stand(game: Game, text: str) -> Strategy:
    """Once every rival has left, only the points are there to play for."""
    strategy = Strategy.parse(text)
    return AVERAGE if strategy.needs_rivals and not game.opponents() else strategy


def check_game(game: Game) -> None:
    """Refuse, without solving anything, a game that can't be played on as it is set up."""
    if any(card.spare is None for card in game.cards):
        raise InputError("A sheet doesn't show the spare rolls that each player holds.", "spare")
    named = filter(None, (game.settings.goal, *game.computers.values()))
    strategies = set(map(Strategy.parse, named))
    if len(game.players) == 1 and any(each.needs_rivals for each in strategies):
        raise InputError("Playing to win needs opponents. Add a player, or choose a target.")
