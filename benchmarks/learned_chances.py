"""How good learned advice and chances are, where the truth is known or can be rolled.

uv run python benchmarks/learned_chances.py [advice] [curves] [wins]
"""

import sys
from random import Random
from statistics import mean

import numpy as np

from yacht_solver import Game, Scorecard, Solver
from yacht_solver.analysis.bulk_play.self_played import SelfPlayed
from yacht_solver.chances.contest import banked_on
from yacht_solver.chances.learned import LearnedEstimator
from yacht_solver.values.ends import row_of
from yacht_solver.values.noise import PlayStyle

BIG = "triple-yahtzee", "yamb", "maxi-yatzy"


def ordinary_card(solver: Solver, turns: int, seed: int) -> Scorecard:
    """Play so many turns, by turns as greedy and as casual would."""
    game, strategy = Game(solver.rules, ["Ann"], seed=seed), ("greedy", "casual")[seed % 2]
    while len(game.turns) < turns:
        game = game if game.dice else game.roll()
        game = game.play(solver.hint(game, strategy).best)
    return game.card()


def in_one_column(card: Scorecard, column: int) -> Scorecard:
    """Make a card of Triple Yahtzee that is this one of Kniffel, beside two full columns."""
    rules = Solver.load("triple-yahtzee").rules
    own = rules.columns[column].name
    full = {cell.name: rules.amounts(cell.name)[1] for cell in rules.cells}
    others = {name: points for name, points in full.items() if not name.endswith(f"@{own}")}
    return Scorecard(rules, others | {f"{box}@{own}": n for box, n in card.filled.items()})


def advice() -> None:
    print("cards                                blamed   loses   mean error")
    kniffel, triple = Solver.load("kniffel"), Solver.load("triple-yahtzee")
    for name in ("kniffel", "yahtzee", "maxi-yatzy", "two columns full"):
        solver = kniffel if name == "two columns full" else Solver.load(name)
        random, rows = Random(1), []
        for seed in range(300):
            is_triple, cells = name == "two columns full", len(solver.rules.cells)
            card = ordinary_card(solver, random.randrange(cells // (1 + is_triple)), seed)
            times = 1 + seed % 3 * is_triple
            asked = in_one_column(card, times - 1) if is_triple else card
            for roll in (1, 2, 3):
                dice = random.choices(range(1, 7), k=solver.rules.dice)
                given = (triple if is_triple else solver).advise(
                    dice, roll, card=asked, goal="learned"
                )
                truth = {
                    each.choice: each.loss for each in solver.advise(dice, roll, card=card).options
                }
                losses = [
                    truth[each.box.partition("@")[0] if each.box else each.dice] * times
                    for each in given.options
                ]
                shown = given.options[losses.index(0)].loss
                rows.append((shown > given.error, losses[0], given.error))
        blamed, loses, error = np.mean(rows, axis=0)
        print(f"{name:36} {blamed:6.1%} {loses:7.3f} {error:8.2f}")


def curve_errors(solver: Solver, card: Scorecard, games: int) -> tuple[float, float]:
    """Give the worst error at any score, in percentage points: the network's, and that of stats."""
    player, row = SelfPlayed(solver.solution, PlayStyle()), np.array(row_of(card))
    with solver.solution.engine.workers() as workers:
        # These games come after those that stats may roll.
        points = workers.over(
            lambda some: player.paths_from(
                row, slice(some.start + 10**6, some.stop + 10**6)
            ).gains.sum(axis=1),
            games,
            most=512,
        )
    scores = np.sort(banked_on(card) + np.concatenate(points))
    asked = range(max(scores[0], 0), scores[-1] + 1)
    rolled, stats = 1 - scores.searchsorted(asked) / games, solver.stats(card)
    [learned] = LearnedEstimator(solver.solution).reaches([card], asked)
    by_stats = np.array([stats.at_least(score) for score in asked])
    return 100 * np.abs(learned - rolled).max(), 100 * np.abs(by_stats - rolled).max()


def curves() -> None:
    print("rules            filled   the network, mean and worst   stats")
    for name in BIG:
        solver = Solver.load(name, lazy=True)
        cells = len(solver.rules.cells)
        # Later cards of Maxi Yatzy have exact statistics, which take long.
        for turns in (0, cells // 3, cells // 2, 2 * cells // 3)[
            : 1 if solver.rules.has_odds else 4
        ]:
            cards = [ordinary_card(solver, turns, seed) for seed in range(6 if turns else 1)]
            errors = [curve_errors(solver, card, 20_000 if turns else 50_000) for card in cards]
            figures = (f"{mean(each):5.1f} {max(each):5.1f}" for each in zip(*errors, strict=True))
            print(f"{name:16} {turns:6}", *figures, sep="          ", flush=True)


def wins() -> None:
    for name, games in zip((*BIG, "kniffel"), (100_000, 64_000, 100_000, 200_000), strict=True):
        strategy = "win" if name in BIG else "learned-win"
        result = Solver.load(name, lazy=True).simulate(games, 1, strategy, ["expected"])
        print(f"{name:16} {strategy:12} {result.win_share:.2%} ± {result.standard_error:.2%}")


if __name__ == "__main__":
    parts = {"advice": advice, "curves": curves, "wins": wins}
    for part in sys.argv[1:] or parts:
        parts[part]()
