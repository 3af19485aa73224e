"""Statistics, simulation and grading."""

from collections import Counter
from functools import cache
from pathlib import Path
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from games import TINY, random_card, small_rules, solver_for
from naive import outcomes
from yacht_cli.plots import save_plot
from yacht_solver import InputError, Scorecard, Solver, solve
from yacht_solver.analysis.stats import _estimated

pytestmark = pytest.mark.kernels


def distribution_by_advice(solver, card, result=lambda card: card.total):
    """Follow the advice through every roll, to some result of the full card."""

    def mixed(parts):
        scores = Counter()
        for chance, part in parts:
            scores.update({score: chance * p for score, p in part.items()})
        return scores

    @cache
    def after_keep(card, keep, roll):
        if card.is_full:
            return {result(card): 1}
        return mixed(
            (p, after_roll(card, hand, roll)) for hand, p in outcomes(keep, card.rules.dice)
        )

    @cache
    def after_roll(card, hand, roll):
        best = solver.advise(hand, roll, card=card).best
        if best.action == "keep":
            return after_keep(card, best.dice, roll + 1)
        return after_keep(card.fill(best.box, hand, roll), (), 1)

    return after_keep(card, (), 1)


@settings(max_examples=30)
@given(small_rules(most_dice=2), st.integers(0, 99))
def test_stats_are_those_of_following_the_advice(rules, seed):
    solver, card = solve(rules), random_card(rules, Random(seed), min(len(rules.boxes), 3))
    stats = solver.stats(card)
    found = {score: chance for score, chance in enumerate(stats.distribution) if chance}
    assert found == pytest.approx(dict(distribution_by_advice(solver, card)), abs=1e-12)
    bonuses = stats.upper_bonus + stats.yahtzee_bonus
    assert sum(stats.boxes.values()) + bonuses == pytest.approx(stats.mean)
    if rules.upper_bonus and not rules.upper_bonus.tiers:
        assert stats.upper_bonus == pytest.approx(stats.upper_bonus_rate * rules.upper_bonus.points)


def test_the_stats_command(yacht):
    answer = yacht("stats --open y --json").json
    assert answer["basis"] == "to_come"
    assert answer["median"] == 0
    assert answer["upper_bonus_rate"] is None
    assert answer["distribution"][50] == pytest.approx(347897 / 7558272)
    assert yacht("stats --open y --upper 70 --json").json["upper_bonus_rate"] == 1
    assert "###" in yacht("stats --rules yacht-classic --plot p.png").out
    assert Path("p.png").read_bytes().startswith(b"\x89PNG")
    assert "doesn't exist" in yacht("stats --plot nowhere/p.png").err
    assert ".svg" in yacht("stats --plot p.doc").err


@settings(max_examples=25)
@given(small_rules())
def test_simulated_means_match_the_exact_ones(rules):
    solver = solve(rules)
    result = solver.simulate(20_000, seed=1)
    assert abs(result.mean - solver.expected_score) <= 4.5 * result.mean_standard_error + 1e-9


def test_simulated_yahtzee():
    result = solver_for("yahtzee").simulate(200_000, seed=2)
    assert abs(result.mean - 254.5877) < 4 * result.mean_standard_error
    assert result.sd == pytest.approx(59.61, abs=0.7)


@pytest.mark.parametrize(
    ("strategy", "against"), [("expected", []), ("win", ["greedy", "target:30"])]
)
def test_a_seed_repeats_on_any_number_of_threads(strategy, against):
    results = [solve(TINY, threads).simulate(30_001, 7, strategy, against) for threads in (1, 2, 5)]
    assert results[0] == results[1] == results[2]
    assert solve(TINY).simulate(30_001, 8, strategy, against).mean != results[0].mean


def test_each_strategy_does_what_it_says():
    solver = solve(TINY)
    aimed = solver.simulate(200_000, 1, "target:35")
    chance = solver.chance(Scorecard(TINY), 35)
    assert abs(aimed.target_rate - chance) < 4 * (chance * (1 - chance) / 200_000) ** 0.5
    even = solver.simulate(200_000, 1, against=["expected"] * 2)
    assert abs(even.win_share - 1 / 3) < 4 * even.standard_error
    keen = solver.simulate(200_000, 1, "win", ["expected"] * 2)
    assert keen.win_share > 1 / 3 + 4 * keen.standard_error
    assert solver.simulate(200_000, 1, "greedy").mean < even.mean - 1


def test_the_simulate_command(yacht):
    answer = yacht("simulate --games 3 --seed 1 --against greedy,expected --json").json
    assert answer["games"] == 3
    assert answer["against"] == ["greedy", "expected"]
    assert {"mean", "sd", "win_share", "standard_error"} <= answer.keys()
    assert "1 game, seed" in yacht("simulate --games 1").out
    for words in ("--games 0", "--seed -1", "--strategy best", "--strategy win"):
        assert yacht(f"simulate {words}").code == 2


def test_optimal_play_grades_perfectly():
    solver = Solver.load(TINY)
    grade = solver.grade(lambda at: solver.advise(at.dice, at.roll, card=at.card).best, games=50)
    assert grade.loss == 0
    assert grade.standard_error == 0
    assert grade.weaknesses == ()


def test_a_grades_loss_is_what_the_mean_falls_short_by():
    def keep_threes(at):
        keep = [face for face in at.dice if face == 3]
        return keep if at.rerolls and len(keep) < 3 else max(at.points, key=at.points.get)

    solver = Solver.load(TINY)
    grade = solver.grade(keep_threes, games=1500, seed=3)
    error = grade.mean_standard_error + grade.standard_error
    assert abs(grade.mean + grade.loss - solver.expected_score) < 4 * error < grade.loss
    assert sum(weakness.loss for weakness in grade.weaknesses) == pytest.approx(grade.loss)


@pytest.mark.parametrize(
    ("answer", "message"),
    [("none", "roll 3.*not legal"), ("run", "not legal"), (None, "chose None")],
)
def test_an_illegal_choice_is_named(answer, message):
    with pytest.raises(InputError, match=message):
        Solver.load(TINY).grade(lambda _: answer)


def test_a_simulation_says_when_it_plays_by_the_estimate(yacht):
    Path("r.toml").write_text(TINY.to_toml())
    words = "simulate --rules r.toml --games 4000 --seed 1 --against greedy --strategy"
    assert "by the estimate" in yacht(words, "win").out
    keen, plain = (yacht(words, goal, "--json").json for goal in ("win", "expected"))
    assert keen["exact"] is False
    assert plain["exact"] is True
    assert keen["standard_error_by_seat"] == pytest.approx(
        [keen["standard_error"] * 2**0.5] * 2, rel=0.05
    )


@settings(max_examples=20)
@given(small_rules(most_dice=2) | st.just(TINY.changed({"columns": 2})), st.integers(0, 99))
def test_zero_rates_are_those_of_following_the_advice(rules, seed):
    solver = Solver.load(rules) if rules.columns[1:] else solve(rules)
    card = random_card(rules, Random(seed), min(len(rules.boxes), 2))
    cards = distribution_by_advice(solver, card, lambda full: full)
    rates = {
        cell.name: sum(chance for full, chance in cards.items() if full.filled[cell.name] == 0)
        for cell in rules.cells
    }
    assert solver.stats(card).zero_rates == pytest.approx(rates, abs=1e-12)


def test_estimated_boxes_are_close_to_the_exact_ones():
    solver = solver_for("kniffel")
    exact, rolled = solver.stats(), _estimated(solver.solution, Scorecard("kniffel"))
    assert rolled.zero_rates == pytest.approx(exact.zero_rates, abs=0.04)
    assert rolled.boxes == pytest.approx(exact.boxes, abs=2)


def test_an_estimate_never_says_that_a_box_cannot_get_a_0(yacht):
    rows = [line.split() for line in yacht("stats --rules yamb").out.splitlines() if "@" in line]
    certain = {row[0] for row in rows if row[-1] == "0%"}
    assert certain == {"Maximum", "Minimum"}


def test_the_chance_of_a_target_needs_no_dice(yacht):
    solver, words = solver_for("yacht-classic"), "stats --rules yacht-classic --target 200"
    answer = yacht(words, "--json").json
    assert answer["chance"] == solver.chance(Scorecard(solver.rules), 200)
    assert answer["chance_by_average"] == pytest.approx(sum(answer["distribution"][200:]))
    assert answer["chance"] > answer["chance_by_average"] + 0.01
    assert f"{answer['chance']:.2%}" in yacht(words).out


@pytest.mark.parametrize(("target", "chance"), [(0, 1), (2000, 0)])
def test_a_certain_target_is_certain_either_way(yacht, target, chance):
    answer = yacht(f"stats --rules yacht-classic --json --target {target}").json
    assert answer["chance"] == answer["chance_by_average"] == chance


def test_an_estimated_target_says_that_it_is_low(yacht):
    words = "stats --rules triple-yahtzee --target 1800"
    answer = yacht(words, "--json").json
    assert answer["exact"] is False
    assert 0.2 < answer["chance_by_average"] <= answer["chance"] < 0.4
    assert "too low" in yacht(words).out


def test_each_seats_share_from_empty_cards(yacht):
    """The two-player table gives the first of two exactly 49.386%."""
    two, four = (
        yacht(f"stats --rules yacht-classic --win --json --players {n}").json for n in (2, 4)
    )
    assert two["win_chances"] == pytest.approx({"1": 0.49386, "2": 0.50614}, abs=0.001)
    shares = list(four["win_chances"].values())
    assert shares == sorted(set(shares))
    assert shares == solver_for("yacht-classic").win_chances([Scorecard("yacht-classic")] * 4)
    assert "can't see what a later seat gains" in yacht("stats --rules yamb --win --players 3").out


@pytest.mark.parametrize(
    ("words", "fault"),
    [
        ("--players 3", "only goes with --win"),
        ("--win", "--players N"),
        ("--win --players 1", "1 is not in the range"),
        ("--win --players 2 --filled ones=3", "Drop it, or the card"),
        ("--win --players 2 --target 200", "doesn't go with --win"),
        ("--target 200 --open y", "Add --score"),
    ],
)
def test_flags_of_stats_that_do_not_fit_are_refused(yacht, words, fault):
    assert fault in yacht(f"stats {words}").err


def test_compare_takes_several_numbers_for_one_key(yacht):
    at_once = yacht("compare crag --set rolls=1,3 --json").json
    assert at_once == yacht("compare crag --set rolls=1 --set rolls=3 --json").json
    assert len({each["mean"] for each in at_once["rules"]}) == 3


def test_a_plots_legend_is_whole_and_clear_of_the_data(tmp_path, monkeypatch):
    figures = []
    monkeypatch.setattr(
        "matplotlib.figure.Figure.savefig", lambda self, *_, **__: figures.append(self)
    )
    stats = solver_for(TINY).stats()
    save_plot({f"{n}. $a^ {'Wide words ' * n}": stats for n in range(12)}, tmp_path / "p.png")
    [figure] = figures
    figure.draw_without_rendering()
    legend = figure.legends[0].get_window_extent()
    assert all(legend.y1 <= axes.get_tightbbox().y0 for axes in figure.axes)
    assert figure.bbox.contains(legend.x0, legend.y0)
    assert figure.bbox.contains(legend.x1, legend.y1)
