"""The opponent's side of many duels."""

from collections import deque
from collections.abc import Callable, Iterator

import numpy as np

from yacht_solver.analysis.bulk_play.cards import empty_card
from yacht_solver.analysis.bulk_play.ways import DiceStream, TurnByTurn, Way
from yacht_solver.analysis.simulation.entrants import Entrant, sees_rivals
from yacht_solver.engine.workers import IN_LINE, Workers, thread_count
from yacht_solver.rules.rules import Rules
from yacht_solver.types import Ints

_FEWEST_FOR_A_THREAD, _MOST_FOR_A_THREAD = 2**12, 2**16  # Games.
_AHEAD = 32  # At first, so many games are played for each one that is needed.

Generators = np.random.Generator | list[np.random.Generator]  # For all the games, or for each.


class _Supply:
    """The rival's luck for one generator of the agent's dice, from which it takes no number."""

    def __init__(self, source: np.random.Generator) -> None:
        self.source, self._random = source, source.spawn(1)[0]
        self._dice, self._made = self.new_dice(), 0
        self._ahead = deque[Ints]()  # These pieces are [turn, game, field], and not yet taken.

    def new_dice(self) -> DiceStream:
        return DiceStream(int(self._random.integers(2**63)), 0, dealt=True)

    def games(self, way: Way, count: int) -> Ints:
        """Take the next whole games, as [turn, game, field]."""
        taken = []
        while count:
            if not self._ahead:
                self._play_ahead(way, count)
            piece = self._ahead.popleft()
            taken.append(piece[:, :count])
            if piece.shape[1] > count:
                self._ahead.appendleft(piece[:, count:])
            count -= taken[-1].shape[1]
        return np.concatenate(taken, axis=1) if taken[1:] else taken[0]

    def _play_ahead(self, way: Way, needed: int) -> None:
        """Games are far quicker in large batches, unless a bot plays them."""
        threads = 1 if way.is_python else thread_count(None)
        most = min(way.games_at_once // threads, _MOST_FOR_A_THREAD)
        wanted = needed if way.is_python else max(_AHEAD * needed, self._made)
        new = range(self._made, self._made + min(wanted, most * threads))
        size = min(most, max(-(-len(new) // threads), _FEWEST_FOR_A_THREAD))
        pieces = [new[first : first + size] for first in range(0, len(new), size)]
        with Workers(threads if pieces[1:] else IN_LINE) as workers:
            self._ahead += workers.map(lambda games: way.play(self._dice, games, workers), pieces)
        self._made = new.stop


class Rivals:
    """Each game has a rival, whose `cards[game, field]` is a simulated card with its row."""

    def __init__(self, rules: Rules, count: int, strategy: Entrant, moves_first: bool) -> None:
        self.strategy, self._moves_first = strategy, moves_first
        self._turns, self._sees_agent = len(rules.boxes), sees_rivals(strategy)
        self._by_turn = np.tile(empty_card(rules), (count, self._turns + 1, 1))
        self._taken = np.zeros(count, int)  # These are the turns that each rival has taken.
        self._supplies: dict[int, _Supply] = {}
        self.cards = self._by_turn[:, 0].copy()

    def restart(self, games: Ints, way: Way, random: Generators) -> None:
        self._taken[games] = 0
        if not self._sees_agent:
            for some, supply in self._by_supply(games, random):
                self._by_turn[some, 1:] = supply.games(way, len(some)).swapaxes(0, 1)

    def keep_up(
        self, filled: Ints, agent_cards: Callable[[Ints], Ints], way: Way, random: Generators
    ) -> None:
        """Take the turns that are due before the agents' next, given the boxes that they filled."""
        due = np.minimum(np.bitwise_count(filled) + self._moves_first, self._turns)
        while self._sees_agent and len(behind := np.flatnonzero(self._taken < due)):
            assert isinstance(way, TurnByTurn), "Only such a way can see another card."
            turn = self._taken[behind].min()
            for some, supply in self._by_supply(behind[self._taken[behind] == turn], random):
                cards = np.stack([self._by_turn[some, turn], agent_cards(some)])
                dice = supply.new_dice()
                way.take_turn(cards, 0, int(turn), dice, range(len(some)), Workers(IN_LINE))
                self._by_turn[some, turn + 1], self._taken[some] = cards[0], turn + 1
        places = np.arange(len(due)) * (self._turns + 1) + due
        self.cards = self._by_turn.reshape(-1, self._by_turn.shape[-1]).take(places, axis=0)

    def _by_supply(self, games: Ints, random: Generators) -> Iterator[tuple[Ints, _Supply]]:
        """The games share one, unless each has a generator of its own."""
        if isinstance(random, list):
            for game in games.tolist():
                yield np.array([game]), self._supply(game, random[game])
        elif len(games):
            yield games, self._supply(-1, random)

    def _supply(self, number: int, source: np.random.Generator) -> _Supply:
        if number not in self._supplies or self._supplies[number].source is not source:
            self._supplies[number] = _Supply(source)
        return self._supplies[number]
