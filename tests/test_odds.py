"""Targets, wins and explanations."""

from pathlib import Path
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from games import DOCS, TINY, random_card, roll, small_rules, solver_for
from naive import Naive, by_name, state_of
from yacht_solver import InputError, Scorecard, Solver, StoredTable, solve

pytestmark = pytest.mark.kernels


def assert_options(advice, turn, rules, spare=0):
    wanted = turn[0](advice.dice, rules.rolls + spare - advice.roll)
    assert by_name(advice) == pytest.approx(wanted, abs=2e-5)
    assert advice.best.value == pytest.approx(max(wanted.values()), abs=4e-5)


@pytest.mark.usefixtures("either_form")
@settings(max_examples=40)
@given(small_rules(most_dice=2), st.integers(0, 99))
def test_targets_and_wins_match_the_naive_solver(rules, seed):
    solver, naive, random = solve(rules), Naive(rules), Random(seed)
    boxes = min(len(rules.boxes), 3)
    card = random_card(rules, random, boxes)
    dice = roll(rules, random)
    number = random.randint(1, rules.rolls)
    state = state_of(card)
    need = round(naive.value(state)) + random.randint(-4, 8)
    advice = solver.advise(dice, number, card=card, target=max(card.total + need, 0))
    assert_options(advice, naive.target_turn(state, need), rules, card.spare)

    card = random_card(rules, random, min(boxes, 2))
    rival = random_card(rules, random, len(card.open_boxes) - random.randint(0, 1))
    state, lead = state_of(card), card.total - rival.total
    advice = solver.advise(dice, number, card=card, opponents=[rival])
    assert advice.exact
    assert_options(advice, naive.duel_turn(state, state_of(rival), lead), rules, card.spare)


@pytest.mark.usefixtures("either_form")
@pytest.mark.slow
def test_a_duel_of_three_boxes_each():
    solver, naive = solve(TINY), Naive(TINY)
    card, rival = Scorecard(TINY, "yahtzee=12"), Scorecard(TINY, "run=8")
    advice = solver.advise("223", card=card, opponents=[rival])
    assert_options(advice, naive.duel_turn(state_of(card), state_of(rival), 4), TINY)


@pytest.mark.usefixtures("either_form")
def test_ties_with_finished_players_are_shared():
    done = Scorecard(TINY, "twos=4,threes=3,run=8,yahtzee=0")
    rivals = [done, done, Scorecard(TINY, "twos=0,threes=3,run=8,yahtzee=0")]
    advice = solve(TINY).advise("123", opponents=rivals)
    assert advice.exact
    assert_options(advice, Naive(TINY).lone_turn(state_of(Scorecard(TINY)), -15, 1 / 3), TINY)


def test_a_player_who_cannot_win_leaves_a_duel_a_duel():
    solver = solve(TINY)
    card, rival = Scorecard(TINY, "yahtzee=0"), Scorecard(TINY, "twos=2")
    bystander = Scorecard(TINY, "twos=0,threes=0,run=0,yahtzee=0")
    duel = solver.advise("123", card=card, opponents=[rival])
    assert solver.advise("123", card=card, opponents=[rival, bystander]) == duel
    first, second = solver.win_chances([card, rival])
    assert solver.cache.odds.standings((card, bystander, rival), None, at_a_glance=False) == (
        (first, 0, second),
        True,
    )


@pytest.mark.parametrize("players", [1, 5, 8])
def test_equal_cards_share_the_estimate_equally(players):
    shares = solve(TINY).win_chances([Scorecard(TINY, "run=8")] * players)
    assert shares == pytest.approx([1 / players] * players, abs=1e-12)


@pytest.mark.parametrize("target", [0, 999])
def test_a_safe_or_hopeless_target_plays_for_the_average(target):
    solver, card = solver_for("yahtzee"), Scorecard.in_short("yahtzee", "y,chance,ls", score=150)
    order = [str(option) for option in solver.advise("23366", card=card).options]
    assert [str(o) for o in solver.advise("23366", card=card, target=target).options] == order


@pytest.mark.parametrize(
    ("target", "chance"),
    [(135, "100.00%"), (136, "over 99.99%"), (465, "under 0.01%"), (466, "0.00%")],
)
def test_a_slim_chance_is_told_from_none(yacht, target, chance):
    """Three Yahtzees would make 300 in bonuses, 5, 30 and 30. A straight and Chance make 35."""
    card = "--open chance,ss,ones --upper 0 --yahtzee 50 --score 100"
    assert f": {chance} (exact)" in yacht(f"advise 12346 {card} --target {target}").out


def test_a_late_question_stores_nothing_and_agrees_with_the_whole_table(empty_cache):
    solver = Solver.load("yacht-classic")
    card = random_card(solver.rules, Random(1), 5)
    question = {"card": card, "target": round(solver.value(card))}
    late = solver.advise("23366", **question)
    assert [table.kind for table in StoredTable.all()] == ["values"]
    path = solver.precompute_targets()
    assert Solver.load("yacht-classic").advise("23366", **question) == late
    path.write_bytes(path.read_bytes()[:-2])
    with pytest.warns(UserWarning, match="damaged"):
        assert Solver.load("yacht-classic").advise("23366", **question) == late


def test_too_big_a_target_table_is_refused_at_once(yacht, empty_cache):
    ran = yacht("precompute --targets --rules maxi-yatzy")
    assert ran.code == 2
    assert "an estimate takes its place" in " ".join(ran.err.split())
    assert not empty_cache.exists()


def test_goals_on_the_command_line(yacht):
    sheet = DOCS / "sample-sheet.csv"
    answer = yacht("advise 23356 --win --json --card", sheet).json
    assert answer["objective"] == "win"
    assert answer["exact"] is True
    assert "Chance of at least 200: " in yacht("advise 23356 --target 200 --card", sheet).out
    assert "Add --score" in yacht("advise 23356 --target 200 --open y").err
    assert "needs opponents" in yacht("advise 23356 --win").err
    thirds = [f"{line},{line.split(',')[1]}" for line in sheet.read_text().splitlines()[1:]]
    Path("three.csv").write_text("\n".join(["box,Ann,Bo,Cy", *thirds]))
    assert "(an estimate)" in yacht("advise 23356 --win --card three.csv").out
    with pytest.raises(InputError, match="nobody to beat"):
        solver_for("yahtzee").advise("23356", opponents=[])


@settings(max_examples=40)
@given(small_rules(), st.integers(0, 99))
def test_an_outlook_accounts_for_the_whole_value(rules, seed):
    random = Random(seed)
    card = random_card(rules, random, random.randint(1, len(rules.boxes)))
    advice = solve(rules).advise(roll(rules, random), card=card, explain=99)
    assert [outlook.option for outlook in advice.outlooks] == list(advice.options)
    for outlook in advice.outlooks:
        assert sum(e.with_points + e.with_zero for e in outlook.endings) == pytest.approx(1)
        assert card.total + outlook.this_turn + outlook.later == pytest.approx(outlook.option.value)


def test_the_chance_of_each_ending(yacht):
    best = yacht("advise 23456 --open y --explain --json").json["options"][0]
    assert best["endings"][0]["with_points"] == pytest.approx(best["value"] / 50)
    [ending] = yacht("advise 66661 --open y --explain --json").json["options"][0]["endings"]
    assert ending["with_points"] == pytest.approx(11 / 36)
    assert ending["with_zero"] == pytest.approx(25 / 36)
    assert "30.56%" in yacht("advise 66661 --open y --explain").out


def test_an_outlook_follows_the_goal():
    card = Scorecard.in_short("kniffel", "chance", score=100)
    [outlook] = solver_for("kniffel").advise("11111", card=card, target=130, explain=1).outlooks
    assert outlook.this_turn < outlook.option.expected_score - 100  # It holds out for five sixes.
