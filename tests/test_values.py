"""The value table against published figures, the naive solver and its own laws."""

from random import Random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from games import FIVE_DICE, first_quick, maxi_without, random_card, roll, small_rules, solver_for
from naive import Naive, by_name, state_of
from yacht_solver import Rules, Scorecard, solve

pytestmark = pytest.mark.kernels

EXPECTED_SCORES = {
    "yahtzee": 254.5877287345,
    "yahtzee-free-joker": 254.5896094820,
    "yacht": 253.9702411898,
    "yacht-max-score": 238.7529877108,
    "yacht-wild": 378.6254672474,
    "kniffel": 245.8707745141,
    "yacht-classic": 166.9550677046,
    "yacht-dice": 191.7743691883,
    "yatzy": 248.4399893779,
    "kniffel-schmidt": 250.7651092009,
    "yahtzee-bonus-roll": 265.6071143289,
    "generala": 162.4694683999,
    "kismet": 315.1799959055,
    "crag": 149.8475932316,
}
UPPER = ["ones", "twos", "threes", "fours", "fives", "sixes"]


@pytest.mark.parametrize("name", [*FIVE_DICE, "crag"])
def test_expected_score(name):
    assert solver_for(name).expected_score == pytest.approx(EXPECTED_SCORES[name], abs=1e-9)


@pytest.mark.parametrize(
    ("preset", "change", "figure"),
    [
        ("yahtzee-free-joker", "extra_yahtzee.bonus = 0", "246.0873"),
        ("yatzy", "boxes.full_house.same_face = true", "248.4680909"),
        ("yatzy", "boxes.two_pairs.same_face = true", "248.6440589"),
        ("yacht-dice", "boxes.full_house.same_face = false", "191.7608797522"),
        ("kniffel", 'order = "bottom-up"\nboxes.chance.times = 2', "153.5144295937"),
        ("yacht-classic", "spare_rolls.save = true", "194.6693750600"),
    ],
)
def test_published_variants(preset, change, figure):
    score = solve(Rules.from_toml(f'extends = "{preset}"\n{change}')).expected_score
    assert f"{score:.{len(figure) - 4}f}" == figure


def test_lower_boxes_of_maxi_yatzy():
    assert round(solve(maxi_without(*UPPER)).expected_score, 4) == 242.4359


@pytest.mark.parametrize(("box", "value"), [("chance", 70 / 3), ("yahtzee", 50 * 347897 / 7558272)])
def test_one_open_box(box, value):
    card = Scorecard.in_short("kniffel", box)
    assert solver_for("kniffel").value(card) == pytest.approx(value, abs=1e-12)


@pytest.mark.parametrize(
    ("dice", "number", "move", "value"),
    [
        ("11666", 1, "keep 6 6 6", 265.12),
        ("11236", 1, "keep 6", 249.83),
        ("11346", 2, "keep 3 4", 245.17),
        ("23446", 3, "score 19 in chance", 238.96),
    ],
)
def test_verhoeffs_first_turns(dice, number, move, value):
    best = solver_for("yahtzee-free-joker").advise(dice, number).best
    assert str(best) == move
    assert round(best.value, 2) == value


def assert_matches_naive(solver, naive, card, random):
    state, rules = state_of(card), solver.rules
    assert solver.value(card) - card.total == pytest.approx(naive.value(state), abs=1e-9)
    options, _ = naive.average_turn(state)
    for number in list(range(1, card.rolls + 1)) * 3:
        dice = roll(rules, random)
        wanted = {move: card.total + v for move, v in options(dice, card.rolls - number).items()}
        assert by_name(solver.advise(dice, number, card=card)) == pytest.approx(wanted, abs=1e-9)
        for box, (points, gain, after) in naive.moves(state, dice, card.rolls - number).items():
            assert card.points(dice, number)[box] == points
            filled = card.fill(box, dice, number)
            assert filled.total == card.total + gain
            assert state_of(filled) == after


@pytest.mark.parametrize("name", FIVE_DICE)
def test_endgames_match_the_naive_solver(name):
    solver, random = solver_for(name), Random(name)
    naive = Naive(solver.rules)
    for _ in range(3):
        assert_matches_naive(solver, naive, random_card(solver.rules, random, 2), random)


@pytest.mark.usefixtures("either_form")
@pytest.mark.parametrize("count", first_quick([15, 70]))
def test_random_rules_match_the_naive_solver(count):
    @settings(max_examples=count)
    @given(small_rules(), st.integers(0, 99))
    def check(rules, seed):
        solver, naive, random = solve(rules), Naive(rules), Random(seed)
        for open_boxes in range(1, len(rules.boxes) + 1):
            assert_matches_naive(solver, naive, random_card(rules, random, open_boxes), random)

    check()


@pytest.mark.usefixtures("either_form")
def test_six_dice_match_the_naive_solver():
    boxes = {
        "fours": {"face": 4},
        "villa": {"groups": [3, 3], "points": "matched"},
        "yahtzee": {"groups": [6], "points": 100},
    }
    rules = Rules({"dice": 6, "wild": 2, "boxes": boxes, "extra_yahtzee": {"joker": "forced"}})
    assert_matches_naive(solve(rules), Naive(rules), Scorecard(rules), Random(6))


@pytest.mark.parametrize("name", Rules.presets())
def test_every_hand_scores_as_the_naive_solver_says(name):
    rules = Rules.load(name)
    naive = Naive(rules)
    wanted = [
        [naive.points(box, hand) for box in rules.boxes] for hand in rules.model.lattice.hands
    ]
    assert rules.model.scoring.points[0].tolist() == wanted


@pytest.mark.parametrize("name", FIVE_DICE)
def test_a_stored_table_has_the_bits_of_a_fresh_one_on_any_threads(name):
    fresh = solve(name, threads=1 if name == "yahtzee" else 3).solution.full_values().all()
    assert fresh.tobytes() == solver_for(name).solution.full_values().all().tobytes()


def test_more_upper_points_never_lower_the_points_to_come():
    solver = solver_for("yahtzee")
    cards = [Scorecard("yahtzee", {"ones": n % 6, "sixes": n // 6 * 6}) for n in range(36)]
    to_come = [solver.value(card) - card.total for card in cards]
    assert np.all(np.diff(to_come) >= 0)
    assert to_come[-1] - to_come[0] > 25  # Most of the bonus: hopeless at 0, near certain at 35.


def test_ties_put_scoring_first_then_the_fewest_dice():
    card = Scorecard.in_short("kniffel", "small_straight")
    tied = [str(o) for o in solver_for("kniffel").advise("12345", card=card).options if not o.loss]
    assert tied == ["score 30 in small_straight", "keep 1 2 3 4", "keep 2 3 4 5"]


def test_solve_stores_nothing(empty_cache):
    assert solve("yacht-classic").path is None
    assert not empty_cache.exists()
