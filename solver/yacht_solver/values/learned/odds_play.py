"""Playing one turn of many games for a target or the win, in the compiled form."""

import threading

import numpy as np

from yacht_solver.engine.curves import LENGTH
from yacht_solver.rules.model import Model
from yacht_solver.types import Ints
from yacht_solver.values.learned.distribution import Distribution
from yacht_solver.values.learned.kernels.ending_curves import (
    EndingCurves,
    new_ending_curves,
    solve_endings,
)
from yacht_solver.values.learned.kernels.play_for_odds import Goals, new_lines, play_for_odds
from yacht_solver.values.learned.kernels.value_entries import Rollout
from yacht_solver.values.learned.kernels.workspace import L, Paths, Workspace, new_paths
from yacht_solver.values.learned.learning import Value
from yacht_solver.values.learned.self_play import SelfPlay, copied

_MOST_EXACT_TURNS = 5  # A phone solves about so many.
_MOST_STEPS = 3e8  # Of one ending, by a rough count.
_FIRST_ROOM = 2**16  # Cards. They take 50 MB.


class OddsPlay:
    """It goes by the learned curves, and by exact ones in the last turns. Threads can share it."""

    def __init__(self, model: Model, value: Value, distribution: Distribution) -> None:
        self.play, self._network = SelfPlay(model, value.features), copied(value.network)
        self._distribution = distribution._replace(network=copied(distribution.network))
        self.exact_turns, self._own = _exact_turns(model), threading.local()

    def turn(self, rollout: Rollout, games: range, number: int, cards: Ints, totals: Ints) -> Paths:
        """Play turn `number` of player 0, from `cards[game, player, field]`.

        `totals[game, player]` are the banked points. With no rivals, it plays to end on at least 0.
        """
        arrays, networks = self.play.arrays, (self._network, self._distribution)
        paths, (work, _, curves) = new_paths(arrays, len(games)), self.play.workspaces(*networks)
        paths.cards[:, number] = cards[:, 0]
        is_late = self.play.turns - number <= self.exact_turns
        known, numbers = self._solved(cards[: len(games) * is_late], work)
        fields = totals[:, 0], cards[:, 1:], totals[:, 1:], numbers
        goals = Goals(*(np.array(each, np.int32, order="C") for each in fields))
        shares = np.zeros(len(known.ends) + known.windows[numbers, LENGTH].max(initial=0) + 2)
        given = *networks, rollout, games.start, games.step, number, goals, paths
        play_for_odds(arrays, *given, work, curves, new_lines(), known, shares)
        return paths

    def _solved(self, cards: Ints, work: Workspace) -> tuple[EndingCurves, Ints]:
        """Solve what lies ahead of `cards[game, player]`, and give their numbers there."""
        arrays, numbers = self.play.arrays, np.zeros(cards.shape[:2], np.int32)
        rows = np.array(cards.reshape(-1, cards.shape[2]), np.int32, order="C")
        known: EndingCurves = vars(self._own).get("known") or new_ending_curves(arrays, _FIRST_ROOM)
        is_empty, paths = not known.used.any(), new_paths(arrays, L)
        while not solve_endings(arrays, rows, numbers.ravel(), known, paths, work):
            # It starts afresh, with more room only if these cards alone need that.
            known, is_empty = new_ending_curves(arrays, len(known.cards) * (1 + is_empty)), True
        self._own.known = known
        return known, numbers


def _exact_turns(model: Model) -> int:
    """Count the last turns whose every target can be solved in a few thousandths of a second."""
    spares, box = model.params.most_spare + 1, max(amounts[-1] for amounts in model.amounts)
    needs = (box + model.params.extra_bonus) * np.mean([own.times for own in model.columns])
    steps = len(model.lattice.keeps) * (model.rolls + spares / 2) * spares
    steps *= 1 + any(own.announce for own in model.columns)
    growth = 5 if model.params.difference.times else 3  # Of the cards ahead, with each turn.
    turns = range(_MOST_EXACT_TURNS + 1)
    return max(n for n in turns if growth**n * n * needs * steps <= _MOST_STEPS)
