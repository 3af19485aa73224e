"""Targets, wins and statistics at the end of a game, under rules that have no table for them."""

from itertools import combinations
from random import Random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from games import TINY, all_but, column_rules, random_card, roll, small_rules, solver_for
from naive import NaiveColumnOdds, by_move
from yacht_solver import InputError, Rules, Scorecard, Solver
from yacht_solver.analysis.forward import play_out
from yacht_solver.analysis.forward_ending import play_out_ending
from yacht_solver.chances.contest import Contest, final_scores
from yacht_solver.chances.endings import MOST_STEPS, Side, plan_of, target_steps
from yacht_solver.values.table import state_of

YAMB, TRIPLE = Rules.load("yamb"), Rules.load("triple-yahtzee")
STORED = 1e-4  # Each turn's chances are rounded to 16 bits.


@given(column_rules(), st.integers(0, 10**6))
@settings(max_examples=25)
def test_a_target_matches_the_naive_solver(rules, seed):
    random, naive, solver = Random(seed), NaiveColumnOdds(rules), Solver.load(rules, lazy=True)
    card, dice = random_card(rules, random, 3), roll(rules, random)
    target = max(round(solver.value(card)) + random.randint(-3, 6), 0)
    advice = solver.advise(dice, card=card, target=target)
    options, before = naive.turn(naive.cards.card_of(card), target)
    assert advice.exact
    assert by_move(advice) == pytest.approx(options(dice, 1), abs=STORED)
    assert solver.chance(card, target) == pytest.approx(before(), abs=STORED)


@given(column_rules(), st.integers(0, 10**6))
@settings(max_examples=20)
def test_a_duel_matches_the_naive_solver(rules, seed):
    random, naive, solver = Random(seed), NaiveColumnOdds(rules), Solver.load(rules, lazy=True)
    card, dice = random_card(rules, random, 2), roll(rules, random)
    rivals = [random_card(rules, random, min(card.open_count, 1 + seed % 2)) for _ in range(9)]
    rival = min(rivals, key=lambda each: abs(solver.value(each) - solver.value(card)))
    advice = solver.advise(dice, card=card, opponents=[rival], goal="learned-win")
    options, _ = naive.turn(*map(naive.cards.card_of, (card, rival)))
    assert advice.exact
    assert by_move(advice) == pytest.approx(options(dice, 1), abs=STORED)


@given(column_rules(), st.integers(0, 10**6))
@settings(max_examples=40)
def test_no_game_ends_outside_the_bounds_of_any_of_its_cards(rules, seed):
    random, cards = Random(seed), [Scorecard(rules)]
    while not cards[-1].is_full:
        dice = roll(rules, random)
        cards.append(cards[-1].fill(random.choice(list(cards[-1].points(dice, 1))), dice, 1))
    least, most = final_scores(cards)
    assert least.max() == cards[-1].total == most.min()


@given(column_rules(), st.integers(0, 10**6))
@settings(max_examples=20)
def test_the_distribution_has_the_mean_of_the_best_play(rules, seed):
    solver, card = Solver.load(rules, lazy=True), random_card(rules, Random(seed), 3)
    stats, [[least], _] = solver.stats(card), final_scores([card])
    assert stats.exact
    assert stats.distribution.sum() == pytest.approx(1)
    if least >= 0:
        assert stats.mean == pytest.approx(solver.value(card))


@given(small_rules(), st.integers(0, 10**6))
@settings(max_examples=15)
def test_the_distribution_is_that_of_the_table_where_there_is_one(rules, seed):
    solution, card = Solver.load(rules).solution, random_card(rules, Random(seed), 3)
    wanted = play_out(solution.engine, solution.full_values(), state_of(card), card.total)
    distribution, means = play_out_ending(Side.of(card, MOST_STEPS).ending, card)
    assert distribution == pytest.approx(np.trim_zeros(wanted[0], "b"))
    assert means == pytest.approx(wanted[1])


def test_a_score_below_0_counts_at_0():
    boxes = {"high": {"points": "sum"}, "low": {"points": "sum"}}
    rules = Rules(
        {"dice": 1, "rolls": 1, "boxes": boxes, "difference": {"plus": "high", "minus": "low"}}
    )
    stats = Solver.load(rules).stats(Scorecard(rules, {"low": 4}))
    assert stats.distribution == pytest.approx([4 / 6, 1 / 6, 1 / 6])


def test_a_tie_with_two_who_have_finished_counts_a_third():
    card = all_but(TRIPLE, "yahtzee@single")
    level = card.write("yahtzee@single", 50)
    advice = solver_for("triple-yahtzee").advise("66666", 3, card=card, opponents=[level, level])
    assert advice.best.value == pytest.approx(1 / 3, abs=STORED)


def test_three_players_late_are_estimated_from_exact_curves_with_nothing_learned(empty_cache):
    rules = TINY.changed({"columns": 2})
    cards = [all_but(rules, f"{box}@1") for box in ("twos", "run", "threes")]
    solver = Solver.load(rules)
    shares, advice = (
        solver.win_chances(cards),
        solver.advise("222", card=cards[0], opponents=cards[1:]),
    )
    assert sum(shares) == pytest.approx(1)
    assert not advice.exact
    assert not empty_cache.exists()


def test_the_estimate_from_exact_curves_is_the_one_that_the_target_table_gives():
    solver, random = solver_for("kniffel"), Random(3)
    cards = [random_card(solver.rules, random, 4) for _ in range(40)]
    contest = Contest(tuple(sorted(cards, key=solver.value)[18:22]))
    light, usual = (
        solver.cache.odds_of(each).standings(contest.cards, 0, at_a_glance=True)
        for each in (True, False)
    )
    assert not light.exact
    assert light.chances == pytest.approx(usual.chances, abs=1e-3)


def test_insisting_on_an_exact_answer_too_early_is_refused():
    card = Scorecard(TRIPLE)
    with pytest.raises(InputError, match="too big to solve exactly"):
        solver_for("triple-yahtzee").advise("12345", card=card, opponents=[card], exact=True)


def test_insisting_solves_an_ending_that_would_be_estimated(monkeypatch):
    card = all_but(TRIPLE, "ones@single", "chance@triple")
    question = {"card": card, "opponents": [card]}
    wanted = Solver.load(TRIPLE).advise("11566", **question)
    monkeypatch.setattr("yacht_solver.chances.odds.MOST_STEPS", 1)
    solver = Solver.load(TRIPLE)
    assert not solver.advise("11566", **question).exact
    assert solver.advise("11566", **question, exact=True) == wanted


def hardest(rules, boxes, columns, count):
    """Cards on which the bonus is at stake, with the cells that have the most states open."""
    cells = [f"{box}@{column}" for column in columns for box in boxes]
    return [all_but(rules, *some) for some in combinations(cells, count)]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rules", "boxes", "columns", "count"),
    [
        (TRIPLE, ["threes", "fours", "fives", "sixes", "yahtzee"], ["double", "triple"], 4),
        (YAMB, ["ones", "sixes", "maximum", "minimum", "yamb"], ["free", "announced"], 3),
    ],
)
def test_the_promised_endings_are_within_reach(rules, boxes, columns, count):
    assert all(target_steps(card, MOST_STEPS) for card in hardest(rules, boxes, columns, count))
    pairs = combinations(hardest(rules, boxes, columns, 2), 2)
    assert all(plan_of(Contest(pair), MOST_STEPS) for pair in pairs)
