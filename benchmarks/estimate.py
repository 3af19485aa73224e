"""The two-player estimate against exact duels, and the processor time that those take.

    uv run python benchmarks/estimate.py [RULES BOXES GAMES]

Each game is played for the best average. From so many open boxes each down to five, the best option
of one position a turn is valued plainly, with its correction, and exactly. So is the choice of
a box for those dice on a last roll: its cost is how much less it exactly wins than the best box.
"""

import sys
import time
from collections.abc import Iterator
from random import Random
from statistics import fmean, median

from yacht_solver import Game, Solver
from yacht_solver._duel import endgames

FEWEST_BOXES = 5


def late_positions(solver: Solver, seed: int, most_boxes: int) -> Iterator[Game]:
    game = Game(solver.rules, ["First", "Second"], seed=seed)
    while len(game.card().open_boxes) >= FEWEST_BOXES:
        game = game.roll()
        if len(game.card().open_boxes) <= most_boxes:
            yield game
        game = game.play_turn(lambda game: solver.hint(game).best)


def main(rules: str = "yahtzee", boxes: str = "7", games: str = "20") -> None:
    endgames.QUICK_SECONDS = 0  # So that a solver is exact only when it is asked to be.
    guesser, plain_errors, errors, waits = Solver.load(rules), [], [], []
    plain_costs, costs = [], []
    guesser.precompute_targets()
    # A third player who has no points changes nothing, except that the plain estimate is used.
    bystander = Game(rules, ["Bystander"])
    while not bystander.is_over:
        bystander = bystander.write(bystander.card().allowed_boxes[0], 0)

    for seed in range(int(games)):
        solver, random = Solver.load(rules), Random(seed)
        for number, game in enumerate(late_positions(solver, seed, int(boxes))):
            dice, roll = game.position.dice, random.randint(1, solver.rules.rolls)
            card, rivals, seat = game.card(), game.opponents(), game.players.index(game.player)
            start = time.process_time()
            exact = solver.advise(dice, roll, card=card, opponents=rivals, seat=seat, exact=True)
            waits += [time.process_time() - start] * (number == 0)
            shown = guesser.advise(dice, roll, card=card, opponents=rivals, seat=seat)
            plain = guesser.advise(dice, roll, card=card, opponents=[*rivals, bystander.card()])
            errors.append(100 * abs(shown.best.value - exact.best.value))
            plain_errors.append(100 * abs(plain.best.value - exact.best.value))

            exact = solver.advise(
                dice, card.rolls, card=card, opponents=rivals, seat=seat, exact=True
            )
            shown = guesser.advise(dice, card.rolls, card=card, opponents=rivals, seat=seat)
            plain = guesser.advise(
                dice, card.rolls, card=card, opponents=[*rivals, bystander.card()]
            )
            costs.append(100 * exact.shortfall(shown.best))
            plain_costs.append(100 * exact.shortfall(plain.best))

    print(f"{rules}, {len(errors)} positions; errors in percentage points")
    print(f"plain: mean {fmean(plain_errors):.2f}, worst {max(plain_errors):.2f}")
    print(f"corrected: mean {fmean(errors):.2f}, worst {max(errors):.2f}")
    for name, each in {"plain": plain_costs, "corrected": costs}.items():
        wrong = f"{name} box: wrong {sum(map(bool, each))} times"
        print(f"{wrong}, mean cost {fmean(each):.3f}, worst {max(each):.2f}")
    print(f"exact with {boxes} boxes each: median {median(waits):.1f} s, worst {max(waits):.1f} s")


if __name__ == "__main__":
    main(*sys.argv[1:])
