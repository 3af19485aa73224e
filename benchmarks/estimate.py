"""The estimate against exact endings, and the processor time that those take.

    uv run python benchmarks/estimate.py [RULES PLAYERS GAMES]

Each game is played for the best average. In each turn of a few late rounds, the best option of one
position is valued plainly, with its correction, and exactly. So is the choice of a box for those
dice on a last roll: its cost is how much less it exactly wins than the best box. Positions that
are too big to solve, or in which fewer players can still win, are left out.
"""

import sys
import time
from collections.abc import Iterator
from random import Random
from statistics import fmean, median

from yacht_solver import Advice, Game, InputError, Position, Solver
from yacht_solver.analysis.players import player_for
from yacht_solver.chances import duels, multiplayer
from yacht_solver.chances.contest import contenders
from yacht_solver.game.strategy import WIN

OPEN_BOXES = {2: (5, 6, 7), 3: (2, 3, 4), 4: (2, 3)}  # By the number of players.


def late_positions(solver: Solver, players: int, seed: int) -> Iterator[Game]:
    game = Game(solver.rules, [f"Player {seat}" for seat in range(players)], seed=seed)
    while not game.is_over:
        game = game.roll()
        is_open = len(contenders(game.cards)) == players
        if is_open and len(game.card().open_boxes) in OPEN_BOXES[players]:
            yield game
        game = game.play_turn(lambda game: solver.hint(game).best)


def estimates(guesser: Solver, game: Game, roll: int) -> tuple[Advice, Advice]:
    """Without the correction, and with it."""
    adviser = player_for(WIN, guesser.cache).adviser_in(game)
    plain = adviser.advise(Position(adviser.card, game.position.dice, roll))
    return plain, advice(guesser, game, roll, exact=False)


def advice(solver: Solver, game: Game, roll: int, exact: bool) -> Advice:
    at, rivals = game.position, game.opponents()
    return solver.advise(at.dice, roll, card=at.card, opponents=rivals, seat=game.seat, exact=exact)


def main(rules: str = "yahtzee", players: str = "2", games: str = "20") -> None:
    duels.QUICK_SECONDS = 0  # So that a solver is exact only when it is asked to be.
    multiplayer.MAX_MOMENTS = 500_000
    guesser, plain_errors, errors, waits = Solver.load(rules), [], [], []
    plain_costs, costs = [], []
    guesser.precompute_targets()

    for seed in range(int(games)):
        solver, random, times = Solver.load(rules), Random(seed), []
        for game in late_positions(solver, int(players), seed):
            roll, last_roll = random.randint(1, solver.rules.rolls), game.card().rolls
            start = time.process_time()
            try:
                exact = advice(solver, game, roll, exact=True)
            except InputError:
                continue
            times.append(time.process_time() - start)
            plain, shown = estimates(guesser, game, roll)
            errors.append(100 * abs(shown.best.value - exact.best.value))
            plain_errors.append(100 * abs(plain.best.value - exact.best.value))

            exact = advice(solver, game, last_roll, exact=True)
            plain, shown = estimates(guesser, game, last_roll)
            costs.append(100 * exact.shortfall(shown.best))
            plain_costs.append(100 * exact.shortfall(plain.best))
        waits += times[:1]

    print(f"{rules}, {len(errors)} positions; errors in percentage points")
    print(f"plain: mean {fmean(plain_errors):.2f}, worst {max(plain_errors):.2f}")
    print(f"corrected: mean {fmean(errors):.2f}, worst {max(errors):.2f}")
    for name, each in {"plain": plain_costs, "corrected": costs}.items():
        wrong = f"{name} box: wrong {sum(map(bool, each))} times"
        print(f"{wrong}, mean cost {fmean(each):.3f}, worst {max(each):.2f}")
    print(f"the first exact answer: median {median(waits):.1f} s, worst {max(waits):.1f} s")


if __name__ == "__main__":
    main(*sys.argv[1:])
