"""Playing a bot's games, and pricing its decisions.

The bot always runs in the caller's thread. Pricing is many small NumPy calls, which threads can't
share, so a long grade hands the games' moves to other processes. They replay the same dice.
"""

import multiprocessing
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future
from contextlib import contextmanager
from functools import cache, partial
from math import inf
from pathlib import Path
from random import Random
from time import perf_counter
from typing import NamedTuple

from yacht_solver.analysis.adviser import AdviceCache
from yacht_solver.analysis.bots import Bot, cards_of_a_game, move_of
from yacht_solver.engine.workers import thread_count
from yacht_solver.game.move import Move
from yacht_solver.game.position import Position
from yacht_solver.game.scorecard import Scorecard
from yacht_solver.reporter import Reporter
from yacht_solver.rules.rules import Rules
from yacht_solver.values.solution import Solution, open_store

_FOR_A_PROCESS = 0.4  # Each must have so many seconds of pricing ahead, to repay its start.
_IN_A_PIECE = 0.03  # Seconds. So much work is handed over at once.


class Mistake(NamedTuple):
    """Each move is given as how many dice it keeps, or as its box."""

    played: int | str
    best: int | str
    roll: int
    loss: float


class PricedGame(NamedTuple):
    score: int
    mistakes: list[Mistake]


class _PlayedGame(NamedTuple):
    score: int
    decisions: list[tuple[Position, Move]]


def priced_games(cache: AdviceCache, bot: Bot, games: int, seed: int) -> Iterator[PricedGame]:
    """Yield the games in order. Where each is priced makes no difference to it."""
    rules, choose = cache.solution.rules, partial(move_of, bot)
    cache.by_average(Scorecard(rules))  # Any solve comes first, and isn't timed.
    seconds, number, helpers = 0.0, 0, 0
    while number < games and not helpers:
        game, start = _played(rules, f"{seed}.{number}", choose), perf_counter()
        yield _priced(cache, game)
        seconds, number = seconds + perf_counter() - start, number + 1
        if seconds >= _IN_A_PIECE:
            helpers = _helpers_for(cache, seconds / number * (games - number))
    if not helpers:
        return

    store = cache.solution.store
    assert store, "Helpers are started only for a stored solution."
    size, waiting = max(int(_IN_A_PIECE * number / seconds), 1), deque[Future[list[PricedGame]]]()
    with _processes(helpers) as pool:
        for first in range(number, games, size):
            seeds = [f"{seed}.{each}" for each in range(first, min(first + size, games))]
            moves = [[move for _, move in _played(rules, each, choose).decisions] for each in seeds]
            waiting.append(pool.submit(_replayed, rules, store.folder, seeds, moves))
            if len(waiting) > 4 * helpers:
                yield from waiting.popleft().result()
        for each in waiting:
            yield from each.result()


def _played(rules: Rules, seed: str, choose: Callable[[Position], Move]) -> _PlayedGame:
    random, decisions = Random(seed), []

    def noted(position: Position) -> Move:
        decisions.append((position, move := choose(position)))
        return move

    def roller(turn: int, roll: int, count: int) -> list[int]:
        return [1 + int(6 * random.random()) for _ in range(count)]

    return _PlayedGame(cards_of_a_game(Scorecard(rules), noted, roller)[-1].total or 0, decisions)


def _priced(cache: AdviceCache, game: _PlayedGame) -> PricedGame:
    mistakes = []
    for position, move in game.decisions:
        options, choice = cache.by_average(position.card).options(position), move.choice
        if loss := next(option.loss for option in options if option.choice == choice):
            mistakes.append(Mistake(_deed(move), _deed(options[0]), position.roll, loss))
    return PricedGame(game.score, mistakes)


def _deed(move: Move) -> int | str:
    if move.action == "announce":
        return str(move)
    return len(move.dice) if move.action == "keep" else move.named_box


def _helpers_for(cache: AdviceCache, seconds: float) -> int:
    """Count the processes to start for so much work. They must find all that they need stored."""
    if seconds < 2 * _FOR_A_PROCESS or multiprocessing.current_process().daemon:
        return 0
    solution = cache.solution
    is_usual = not cache.given_evaluator and solution.engine.reporter.largest_table == inf
    if not (is_usual and solution.store and solution.path):
        return 0
    count = min(thread_count(solution.engine.threads), int(seconds / _FOR_A_PROCESS))
    return count if count > 1 else 0


@contextmanager
def _processes(count: int) -> Iterator[Executor]:
    from loky import ProcessPoolExecutor  # Unlike the standard one, it never runs the main script.

    pool = ProcessPoolExecutor(count, env={"OPENBLAS_NUM_THREADS": "1", "PYTHONWARNINGS": "ignore"})
    try:
        yield pool
    finally:
        pool.shutdown(kill_workers=True)


def _replayed(
    rules: Rules, folder: Path, seeds: list[str], moves: list[list[Move]]
) -> list[PricedGame]:
    """This runs in a helper."""
    own = _cache_for(rules, folder)
    return [
        _priced(own, _played(own.solution.rules, seed, partial(_next_of, iter(each))))
        for seed, each in zip(seeds, moves, strict=True)
    ]


def _next_of(moves: Iterator[Move], _: Position) -> Move:
    return next(moves)


@cache
def _cache_for(rules: Rules, folder: Path) -> AdviceCache:
    return AdviceCache(Solution(rules, open_store(folder, Reporter()), 1, Reporter()))
