"""The two-player estimate against exact duels: check its correction, or fit that again.

    uv run python benchmarks/estimate.py check
    uv run python benchmarks/estimate.py fit

The fit needs `yacht precompute --duel --rules yacht-classic`. No game that it sees is checked.
"""

import sys
import time
from collections.abc import Iterator
from random import Random
from statistics import median
from typing import NamedTuple

import numpy as np

from yacht_solver import Game, Solver
from yacht_solver._array_types import Floats
from yacht_solver._goals import correction
from yacht_solver._play.seating import Seating

# Rules, seeds, and the open boxes from which a game is solved exactly.
FITTED = [
    ("yacht-classic", range(1000, 1040), 12),
    ("yahtzee", range(1000, 1030), 5),
    ("kniffel", range(1000, 1012), 6),
]
CHECKED = [("yahtzee", range(20), 7), ("yatzy", range(12), 6), ("generala", range(12), 8)]
FEWEST_BOXES = {"fit": 3, "check": 5}


class Sample(NamedTuple):
    """The best option of one position."""

    features: Floats
    plain: float
    exact: float
    seconds: float


def games_at(solver: Solver, seed: int, boxes: range) -> Iterator[Game]:
    """The first roll of each turn with so many boxes open, in a game for the best average."""
    game = Game(solver.rules, ["First", "Second"], seed=seed)
    while len(game.card().open_boxes) >= boxes.start:
        game = game.roll()
        if len(game.card().open_boxes) in boxes:
            yield game
        game = game.play_turn(lambda game: solver.hint(game).best)


def samples(rules: str, seed: int, boxes: range) -> Iterator[Sample]:
    solver, random = Solver.load(rules), Random(seed)
    finished = Game(rules, ["Bystander"])
    while not finished.is_over:
        finished = finished.write(finished.card().allowed_boxes[0], 0)
    for game in games_at(solver, seed, boxes):
        seat, dice, roll = game.players.index(game.player), game.position.dice, random.randint(1, 3)
        card, rivals, start = game.card(), game.opponents(), time.perf_counter()
        exact = solver.advise(dice, roll, card=card, opponents=rivals, seat=seat, exact=True).best
        seconds = time.perf_counter() - start
        # A third player who has no points changes nothing, except that the plain estimate is used.
        plain = solver.advise(dice, roll, card=card, opponents=[*rivals, finished.card()]).best
        features = correction.features(solver._solution, Seating(game.cards, seat))  # noqa: SLF001
        yield Sample(features, plain.value, exact.value, seconds)


def errors(found: list[Sample], weights: Floats) -> Floats:
    """In percentage points."""
    shown = [correction.corrected(s.features @ weights, np.array([s.plain]))[0] for s in found]
    return np.asarray(100 * abs(np.array(shown) - [s.exact for s in found]))


def fitted(found: list[Sample]) -> Floats:
    """Least squares in log-odds, weighted so that it is nearly least squares in shares."""
    found = [s for s in found if min(s.plain, s.exact) > 0.002 and max(s.plain, s.exact) < 0.998]
    features, plain, exact, _ = map(np.array, zip(*found, strict=True))
    odds, exact_odds = (np.log(shares / (1 - shares)) for shares in (plain, exact))
    columns = np.stack([features, features * odds[:, None]], axis=2).reshape(len(found), -1)
    weight = exact * (1 - exact)
    weights = np.linalg.lstsq(columns * weight[:, None], (exact_odds - odds) * weight)[0]
    return np.asarray(weights.reshape(-1, 2).round(2))


def main(job: str) -> None:
    everything = []
    for rules, seeds, most in FITTED if job == "fit" else CHECKED:
        games = [list(samples(rules, seed, range(FEWEST_BOXES[job], most + 1))) for seed in seeds]
        found = [sample for game in games for sample in game]
        seconds = median(game[0].seconds for game in games)
        before, after = errors(found, 0 * correction.WEIGHTS), errors(found, correction.WEIGHTS)
        print(
            f"{rules}, {len(found)} positions: mean error {before.mean():.2f} points plain and "
            f"{after.mean():.2f} corrected, at worst {before.max():.2f} and {after.max():.2f}. "
            f"With {most} boxes each, exact in a median of {seconds:.1f} s.",
            flush=True,
        )
        everything += found
    if job == "fit":
        print(f"WEIGHTS = np.array({fitted(everything).tolist()})")


if __name__ == "__main__":
    main(sys.argv[1] if sys.argv[1:] else "check")
