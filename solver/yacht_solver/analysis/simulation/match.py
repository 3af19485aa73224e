"""Playing a batch of games among some players, all advanced a turn at a time."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, TypeVar

import numpy as np

from yacht_solver.analysis.bulk_play.cards import ROW, empty_card
from yacht_solver.analysis.bulk_play.ways import DiceStream, TurnByTurn, Way
from yacht_solver.analysis.simulation.tallies import Tally
from yacht_solver.chances.evaluator import TOTAL
from yacht_solver.engine.engine import Engine
from yacht_solver.engine.workers import IN_LINE, Workers
from yacht_solver.game.seating import turns_to_come
from yacht_solver.rules import abilities
from yacht_solver.types import Ints

Key = TypeVar("Key")


class Side(NamedTuple):
    way: Way
    dice: DiceStream
    head_start: int = 0


class Match:
    """Some numbered games. They can be played again with other sides, as a round-robin does."""

    def __init__(self, games: range, workers: Workers) -> None:
        self.games, self._workers = games, workers
        self._played: dict[Side, Ints] = {}

    def play(self, sides: Sequence[Side], seat: int = 0) -> Ints:
        """Return [player, game]: the final score. Player 0 sits in `seat`, and the rest follow."""
        rules, count = sides[0].way.rules, len(sides)
        start = empty_card(rules)[: ROW if abilities.can(rules.model, "table") else None]
        cards = np.tile(start, (count, len(self.games), 1))
        for player, side in enumerate(sides):
            if side.head_start:
                cards[player, :, TOTAL] = side.head_start
        for number, mover in enumerate(turns_to_come([len(rules.cells)] * count)):
            player, turn = (mover - seat) % count, number // count
            way, dice, _ = side = sides[player]
            if isinstance(way, TurnByTurn):
                way.take_turn(cards, player, turn, dice, self.games, self._workers)
            else:
                cards[player] = self._whole_games(side)[turn, :, : len(start)]
        return cards[:, :, TOTAL].astype(int)

    def _whole_games(self, side: Side) -> Ints:
        """A side that takes no notice of the others plays beforehand, and only once."""
        if side not in self._played:
            self._played[side] = side.way.play(side.dice, self.games, self._workers)
            self._played[side][..., TOTAL] += side.head_start
        return self._played[side]


def tallied(
    engine: Engine,
    ways: Sequence[Way],
    batches: Callable[[int], Iterable[range]],
    play: Callable[[Match], dict[Key, Tally]],
    games: int,
    plays_each: int = 1,
) -> dict[Key, Tally]:
    """Play the `batches` that suit a number of threads, and add up what `play` finds in each.

    Each of the `games` is played so many times by each way. A bot needn't be safe for threads, so
    its games are played in the calling one, and it reports their progress itself.
    """
    bots, tallies = sum(way.is_python for way in ways), defaultdict[Key, Tally](Tally)
    threads, units = IN_LINE if bots else engine.threads, games * plays_each * (bots or 1)
    with Workers(threads, engine.reporter, "Playing", units) as workers:

        def play_batch(batch: range) -> tuple[range, dict[Key, Tally]]:
            return batch, play(Match(batch, workers))

        for batch, found in workers.map(play_batch, batches(workers.threads)):
            for key, tally in found.items():
                tallies[key] += tally
            if not bots:
                workers.advance(len(batch) * plays_each)
    return dict(tallies)
