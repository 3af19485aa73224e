"""Whole-game figures. Those for the free joker's average play are Tom Verhoeff's."""

import pytest

from games import solver_for
from yacht_solver import Scorecard

TARGETS = (200, 250, 300, 400, 500)


def test_the_distribution_of_yahtzee():
    stats = solver_for("yahtzee-free-joker").stats()
    assert stats.mean == pytest.approx(254.5896094820, abs=1e-9)
    assert round(stats.sd, 4) == 59.6117
    assert stats.median == 248
    assert round(stats.upper_bonus_rate, 4) == 0.6812
    means = [round(mean, 2) for mean in (*stats.boxes.values(), stats.yahtzee_bonus)]
    assert means[:6] == [1.88, 5.28, 8.57, 12.16, 15.69, 19.19]
    assert means[6:] == [21.66, 13.10, 22.59, 29.46, 32.71, 16.87, 22.01, 9.58]
    chances = [round(stats.at_least(score), 6) for score in TARGETS]
    assert chances == [0.863584, 0.483683, 0.143266, 0.038351, 0.007192]


def test_the_distribution_of_kniffel():
    stats = solver_for("kniffel").stats()
    assert round(stats.sd, 4) == 39.8208
    assert stats.median == 247


def test_the_chance_of_each_target():
    chances = [solver_for("yahtzee").chance(Scorecard("yahtzee"), target) for target in TARGETS]
    assert chances == pytest.approx([0.910763, 0.541862, 0.176019, 0.049258, 0.009955], abs=2e-5)
