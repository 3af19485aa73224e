"""Measure how well the strategy `win` plays Yahtzee.

uv run python benchmarks/strength.py
"""

from math import sqrt
from statistics import fmean, stdev

from measure import agree, report
from yacht_solver import Game, Scorecard, Solver

GAMES = 200_000
ENDGAMES = 1000


def win_shares(solver: Solver) -> None:
    for players in (2, 3, 8):
        result = solver.simulate(GAMES, 1, "win", ["expected"] * (players - 1))
        share = f"{result.win_share:.2%} ± {result.standard_error:.2%}"
        report(f"`win` among {players} players", share, f"{1 / players:.2%} is an even share")


def endgame_loss(solver: Solver) -> None:
    """Both sides follow the estimate; in the last three rounds, exact play prices each choice."""
    judge = Solver.load(solver.rules)
    # A third player who has finished on 0 changes nothing, except that advice is then estimated.
    bystander = Scorecard(solver.rules, {box.name: 0 for box in solver.rules.boxes})
    losses, wrong, decisions = [], 0, 0
    for seed in range(ENDGAMES):
        game, lost = Game(solver.rules, ["first", "second"], seed=seed), 0.0
        while not game.is_over:
            game = game if game.dice else game.roll()
            rivals = [*game.opponents(), bystander]
            move = solver.advise(
                game.rolls[-1], len(game.rolls), card=game.card(), opponents=rivals
            ).best
            if len(game.card().open_boxes) <= 3:
                exact = judge.hint(game, "win")
                loss = next(option.loss for option in exact.options if option.choice == move.choice)
                lost, wrong, decisions = (
                    lost + loss,
                    wrong + (loss > exact.tolerance),
                    decisions + 1,
                )
            game = game.play(move)
        losses.append(lost / 2)
    figure = f"{fmean(losses):.4%} ± {stdev(losses) / sqrt(ENDGAMES):.4%} of a win"
    report(
        "the estimate's loss in an endgame", figure, f"{wrong / decisions:.1%} of choices differ"
    )


def published_targets() -> None:
    """The tests hold the default rules to their figures; a second whole table is too slow there."""
    solver = Solver.load("yahtzee-free-joker")
    figures = {200: 0.910807, 250: 0.541889, 300: 0.176031, 400: 0.049327, 500: 0.009978}
    for target, chance in figures.items():
        agree(f"Target {target}", solver.chance(Scorecard(solver.rules), target), chance, 2e-5)


if __name__ == "__main__":
    published_targets()
    print("| what | figure | comparison |\n| --- | --- | --- |")
    win_shares(Solver.load("yahtzee"))
    endgame_loss(Solver.load("yahtzee"))
