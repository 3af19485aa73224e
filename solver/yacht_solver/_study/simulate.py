"""Many real games, all advanced a turn at a time."""

from collections.abc import Sequence
from math import sqrt

import numpy as np
from msgspec import Struct

from yacht_solver._arrays.curves import FIRST, LENGTH
from yacht_solver._errors import InputError, whole_number
from yacht_solver._games.players import MAX_PLAYERS, MAX_SEED, check_count
from yacht_solver._games.strategy import Strategy
from yacht_solver._rules.lattice import Floats, Ints
from yacht_solver._tables.tables import Tables
from yacht_solver._tables.workers import Workers

MAX_GAMES = 10**10

_CARDS_AT_ONCE = 2**21  # Over all threads, which bounds the memory.
_GROUPS = 512
_STATE, _TOTAL = range(2)


class Simulation(Struct, frozen=True):
    """How a strategy did. `win_share` counts a tie among k players as 1/k.

    `standard_error` is that of `win_share`; `target_rate` is for a strategy with a target.

    >>> result = Solver.load("yahtzee").simulate(10_000, seed=1, against=["greedy"])
    >>> abs(result.mean - 254.59) < 4 * result.mean_standard_error, result.win_share > 0.7
    (True, True)
    """

    rules: str
    strategy: str
    against: tuple[str, ...]
    seed: int
    games: int
    mean: float
    sd: float
    mean_standard_error: float
    win_share: float | None = None
    standard_error: float | None = None
    target_rate: float | None = None


def simulate(
    tables: Tables, games: int, seed: int, strategy: str, against: Sequence[str]
) -> Simulation:
    games = whole_number(games, "games", 1, MAX_GAMES)
    seed = whole_number(seed, "The seed", 0, MAX_SEED)
    others = against.split(",") if isinstance(against, str) else against
    players = [Strategy.parse(name) for name in (strategy, *others)]
    check_count(len(players))
    if players[0].kind == "win" and not others:
        raise InputError("The strategy win needs opponents.", missing="against")

    table = _Table(tables, players, seed)
    sums, ties = np.zeros(3, object), np.zeros(MAX_PLAYERS + 1, int)
    with Workers(tables.threads, tables.reporter, "Playing", games) as workers:
        # Game g has player 0 in seat g % players, and the games of a batch share that seat.
        cards = _CARDS_AT_ONCE if table.targets is None else _CARDS_AT_ONCE // 256
        size = max(1, min(cards // len(players), -(-games // len(players))) // workers.threads)
        batches = [
            range(seat, games, len(players))[start : start + size + 1]
            for start in range(0, -(-games // len(players)), size + 1)
            for seat in range(len(players))
        ]

        def play(batch: range) -> tuple[list[int], Ints]:
            totals = table.play(batch, workers)
            mine, best = totals[0], totals.max(axis=0)
            level = (totals == best).sum(axis=0)[mine == best]
            reached = np.count_nonzero(mine >= (players[0].target or 0))
            return [int(mine.sum()), int(mine @ mine), int(reached)], np.bincount(
                level, None, len(ties)
            )

        for batch, (batch_sums, batch_ties) in zip(
            batches, workers.map(play, batches), strict=True
        ):
            sums, ties = sums + batch_sums, ties + batch_ties
            workers.advance(len(batch))

    mean, sd = _mean_and_sd(games, sums[0], sums[1])
    shares = 1 / np.arange(1, len(ties))
    share, share_sd = _mean_and_sd(games, float(ties[1:] @ shares), float(ties[1:] @ shares**2))
    return Simulation(
        tables.rules.name,
        str(players[0]),
        tuple(map(str, players[1:])),
        seed,
        games,
        mean,
        sd,
        sd / sqrt(games),
        win_share=share if others else None,
        standard_error=share_sd / sqrt(games) if others else None,
        target_rate=sums[2] / games if players[0].kind == "target" else None,
    )


def _mean_and_sd(count: int, total: float, squares: float) -> tuple[float, float]:
    return total / count, sqrt(max(count * squares - total**2, 0) / count / max(count - 1, 1))


class _Table:
    """The players of a simulation, and how each takes a turn."""

    def __init__(self, tables: Tables, players: list[Strategy], seed: int) -> None:
        self._layout, self._players, self._seed = tables.layout, players, seed
        self.targets: tuple[Ints, Ints] | None = None
        if any(player.kind in ("win", "target") for player in players):
            table = tables.whole_targets().table
            self.targets = table.read("windows"), table.read("chances")
            windows = self.targets[0]
            self._widest = int((windows[:, FIRST] + windows[:, LENGTH]).max()) + 4
        self._values = tables.to_come()

    def play(self, games: range, workers: Workers) -> Ints:
        """[player, game]: the final scores."""
        count = len(self._players)
        cards = np.zeros((count, len(games), 2), np.int32)
        for turn in range(len(self._layout.rules.boxes)):
            for seat in range(count):
                self._take_turn(cards, (seat - games.start) % count, turn, games, workers)
        return cards[:, :, _TOTAL].astype(int)

    def _take_turn(
        self, cards: Ints, player: int, turn: int, games: range, workers: Workers
    ) -> None:
        from yacht_solver._kernels.games import Stream, Turns, roll_turns
        from yacht_solver._kernels.moves import moves_from
        from yacht_solver._kernels.policy import scratch

        layout, plan = self._layout, self._layout.plan
        key = np.random.SeedSequence(self._seed, spawn_key=(player, turn)).generate_state(
            1, np.uint64
        )
        stream = Stream(key[0], games.start, games.step)
        order, bounds, states = self._groups(cards[player], self._players[player])
        decided = np.empty(plan.first_move - plan.first_hand, np.int16)
        picks = np.empty(len(games), np.uint16)
        buffers = scratch(plan)
        for start in range(0, len(states), _GROUPS):
            if workers.stopped:
                raise InterruptedError
            chunk = slice(start, start + _GROUPS)
            children, gains = moves_from(layout.moves, states[chunk])
            values = self._move_values(children, gains, cards[:, chunk], player)
            turns = Turns(
                order, picks, bounds[start : start + _GROUPS + 1], children, gains, values
            )
            roll_turns(plan, layout.choices, turns, stream, cards[player], decided, buffers)

    def _groups(self, cards: Ints, strategy: Strategy) -> tuple[Ints, Ints, Ints]:
        """Games in one state share a turn's solution, unless the strategy looks at the score."""
        from yacht_solver._kernels.games import group_games

        if strategy.kind in ("win", "target"):
            bounds = np.arange(len(cards) + 1, dtype=np.int32)
            return bounds[:-1], bounds, cards[:, _STATE].copy()
        games, bounds, states = np.empty((3, len(cards) + 1), np.int32)
        places = np.zeros(min(2 ** len(self._values).bit_length(), 2**20), np.int32)
        groups = group_games(cards, places, games, bounds, states)
        return games, bounds[: groups + 1], states[:groups]

    def _move_values(self, children: Ints, gains: Ints, cards: Ints, player: int) -> Floats:
        from yacht_solver._kernels.moves import expected_values

        strategy = self._players[player]
        if strategy.kind == "greedy":
            return np.where(children < 0, -np.inf, gains)
        values = expected_values(children, gains, self._values)
        if self.targets is None or strategy.kind == "expected":
            return values

        from yacht_solver._kernels.goals import add_target_chances, add_win_shares

        totals = cards[player, :, _TOTAL]
        if strategy.target is not None:
            add_target_chances(self.targets, children, gains, strategy.target - totals, values)
        else:
            rivals = np.delete(cards, player, axis=0).swapaxes(0, 1).copy()
            rivals[:, :, _TOTAL] -= totals[:, None]
            steps = np.empty((2, self._widest), np.uint32)
            add_win_shares(self.targets, children, gains, rivals, steps, values)
        return values
