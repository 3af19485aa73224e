"""The learned distribution: its kernels against plain twins, and the chances that rest on it."""

from random import Random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from games import (
    FIXTURES,
    Phone,
    all_but,
    column_rules,
    first_quick,
    played_on,
    random_card,
    small_rules,
    solver_for,
)
from yacht_solver import Game, Reporter, Rules, Scorecard, Solver
from yacht_solver.analysis.bulk_play.self_played import SelfPlayed
from yacht_solver.chances.contest import banked_on
from yacht_solver.chances.endings import EndingEstimator
from yacht_solver.chances.learned import LearnedEstimator
from yacht_solver.engine.curves import worth_against
from yacht_solver.engine.turn_values import TurnValues
from yacht_solver.values.ends import Ends, row_of, rows_of
from yacht_solver.values.learned.distribution import KNOTS, LAST_ROWS, learned_curves
from yacht_solver.values.learned.network import inputs_of
from yacht_solver.values.learned.odds_play import OddsPlay
from yacht_solver.values.learned.self_play import SelfPlay, copied
from yacht_solver.values.noise import PlayStyle

BIG = ["triple-yahtzee", "yamb", "maxi-yatzy"]
SHIPPED = ["yahtzee", "yahtzee-bonus-roll", "kniffel", "yatzy", "yacht-dice", "generala", *BIG]


def compiled(rules, seed):
    """A barely trained solver, with what its kernels take. Its curves are smooth, but differ."""
    solver = Solver.load(rules, lazy=True)
    solver.learn(games=200, seed=seed)
    value, distribution = solver.solution.learning.with_distribution()
    last = distribution.network.head[-LAST_ROWS:].reshape(-1, len(KNOTS))
    last[:] = np.random.default_rng(seed).uniform(-1, 1, (len(last), 1)) * np.tanh(KNOTS + 1)
    last[-1] = -2.5 * KNOTS
    distribution = distribution._replace(network=copied(distribution.network))
    return solver, SelfPlay(rules.model, value.features), copied(value.network), distribution


@pytest.mark.kernels
@given(small_rules() | column_rules(), st.integers(0, 99), st.booleans(), st.booleans())
@settings(max_examples=80)
def test_the_kernel_plays_for_the_chance_that_numpy_finds(rules, seed, has_rival, is_exact):
    solver, *_ = compiled(rules, seed)
    odds, random = (
        OddsPlay(rules.model, *solver.solution.learning.with_distribution()),
        Random(seed),
    )
    odds.exact_turns = 3 * is_exact
    card = random_card(rules, random, random.randint(1, odds.exact_turns or len(rules.cells)))
    cards = [card, random_card(rules, random, card.open_count - seed % 2)][: 1 + has_rival]
    target = 0 if has_rival else round(solver.cache.learned.worth(card))

    estimator = (
        EndingEstimator(Reporter(), 10**10) if is_exact else LearnedEstimator(solver.solution)
    )
    ends, worth = Ends(card), 1.0 * (np.arange(-500, 1500) >= target)
    if has_rival:  # Unlike advice, the kernel doesn't cut a curve off where scores are impossible.
        worth = worth_against(estimator.reaches(cards[1:], range(-500, 1501)))
    wanted = ends.turn(estimator.mean_worth(ends, range(-500, 1500), worth)).before_rolling()

    number, totals = len(card.filled), np.array([list(map(banked_on, cards))]) - target
    paths = odds.turn(
        odds.play.rollout(PlayStyle(), 0), range(1), number, rows_of(cards)[None], totals
    )
    assert paths.turn_values[0, number] / 1000 == pytest.approx(wanted, abs=0.001), rules.to_toml()


@pytest.mark.kernels
@given(small_rules() | column_rules(), st.integers(0, 99))
@settings(max_examples=30)
def test_a_curves_target_mixes_the_curves_that_follow_as_numpy_does(rules, seed):
    solver, play, network, distribution = compiled(rules, seed)
    random = Random(seed)
    card = random_card(rules, random, random.randint(1, len(rules.cells)))
    paths = play.games(network, play.rollout(PlayStyle(), 0), range(3), np.array(row_of(card)))
    paths.is_careless[:] = True  # So that no later turn adds to it.
    targets = np.zeros((3, card.open_count, len(KNOTS)), np.float32)
    play.curve_targets(network, distribution, paths, range(3), 0, targets)

    ends = Ends(card)
    scores = solver.cache.learned.evaluator.after(ends) + ends.gains
    by_entry = np.full((ends.count, 1), -np.inf)
    by_entry[ends.entries, 0] = scores
    turn = TurnValues(rules.model, by_entry, ends.spare, np.unique(ends.cells))
    chances = turn.entry_chances()[ends.entries, 0]
    rows, places = ends.distinct_rows
    curves = learned_curves(distribution, inputs_of(play.arrays.features, rows))
    needs = chances @ scores + KNOTS * distribution.spreads[card.open_count] + 0.5
    wanted = chances @ [
        curves.reaches(n, needs - each) for n, each in zip(places, scores, strict=True)
    ]
    # The kernel reads between two knots by their logits, which makes a little difference.
    assert targets[2, 0] == pytest.approx(wanted, abs=0.004), rules.to_toml()


@pytest.mark.parametrize("name", first_quick(SHIPPED))
def test_a_phone_has_every_goal_from_the_first_turn_and_solves_no_table_of_chances(name):
    jobs = []

    class Planner(Phone):
        def plan(self, job):
            jobs.append(job.kind)

    solver, card = Solver.load(name, reporter=Planner(), lazy=True), Scorecard(name)
    rolled = SelfPlayed(solver.solution, PlayStyle())
    median = int(
        np.median(rolled.paths_from(np.array(row_of(card)), slice(0, 500)).gains.sum(axis=1))
    )
    dice = (1, 2, 4, 4, 6, 6)[: card.rules.dice]
    answers = [solver.advise(dice, target=median)]
    answers += [solver.advise(dice, opponents=[card] * rivals) for rivals in (1, 7)]
    assert [each.best.value for each in answers] == pytest.approx([0.5, 0.5, 1 / 8], abs=0.12)
    assert not any(each.exact for each in answers[1:])
    assert solver.win_chances([card] * 3) == pytest.approx([1 / 3] * 3)
    assert set(jobs) <= {"values", "endgame"}


@pytest.mark.parametrize("name", first_quick(BIG))
def test_the_empty_cards_distribution_is_that_of_rolled_games(name):
    solver = Solver.load(name, lazy=True)
    stats, row = solver.stats(), np.array(row_of(Scorecard(name)))
    paths = SelfPlayed(solver.solution, PlayStyle()).paths_from(row, slice(0, 5000))
    scores = np.sort(paths.gains.sum(axis=1))
    errors = [stats.at_least(n) - 1 + scores.searchsorted(n) / 5000 for n in scores[::50]]
    assert not stats.exact
    assert stats.mean == pytest.approx(solver.learned.expected_score, abs=0.1)
    assert np.abs(errors).max() < 0.03


def test_a_late_cards_statistics_keep_their_steps():
    """With only Yahtzees and low boxes to fill, few games end between two of its steps."""
    rules, columns = Rules.load("triple-yahtzee"), ("single", "double", "triple")
    open_cells = [f"{box}@{each}" for box in ("ones", "twos", "threes") for each in columns]
    low = {f"{box}_at_{each}": 0 for box in ("fives", "sixes") for each in columns}
    card = all_but(rules, "yahtzee@triple", *open_cells, "yahtzee@double", **low)
    stats = solver_for("triple-yahtzee").stats(card)
    assert not stats.exact
    assert stats.distribution[card.total + 135 : card.total + 150].sum() < 0.002
    assert stats.distribution[card.total + 210 : card.total + 270].sum() > 0.2


@pytest.mark.slow
def test_learned_chances_seldom_blame_the_move_that_the_target_table_prefers():
    exact, random = solver_for("kniffel"), Random(1)
    phone, blamed, errors = Solver.load("kniffel", reporter=Phone()), 0, []
    for _ in range(150):
        card, dice = random_card(exact.rules, random, 10), random.choices(range(1, 7), k=5)
        target = round(exact.value(card)) + random.randint(-30, 30)
        truth, given = (each.advise(dice, card=card, target=target) for each in (exact, phone))
        blamed += given.shortfall(truth.best) > 0
        errors.append(given.best.value - truth.best.value)
    assert not given.exact
    assert blamed <= 6
    assert -0.07 < np.mean(errors) < 0  # Later turns are taken to be played for the average.


@pytest.mark.slow
def test_playing_to_win_beats_the_average_under_maxi_yatzy():
    result = Solver.load("maxi-yatzy", lazy=True).simulate(40_000, 1, "win", ["learned"])
    assert result.win_share - 2 * result.standard_error > 0.505
    assert not result.exact


@pytest.mark.slow
def test_playing_for_a_high_target_reaches_it_more_often_than_the_average_does():
    solver = solver_for("triple-yahtzee")
    result = solver.simulate(12_000, 1, "target:1900")
    assert result.target_rate > solver.stats().at_least(1900) + 0.005


def test_learned_win_plays_in_bulk_beside_the_tables():
    result = solver_for("generala").simulate(20_000, 1, "learned-win", ["win"])
    assert result.win_share == pytest.approx(0.5, abs=0.01)
    assert not result.exact


@pytest.mark.slow
@pytest.mark.parametrize("name", BIG)
def test_robots_play_to_win_and_a_review_blames_them_for_nothing(name):
    robots = {"Hal": "win", "Sal": "win"}
    game = played_on(Game(name, list(robots), computers=robots, seed=1))
    reviews = Solver.load(name, lazy=True).review(game)
    assert [review.mistakes for review in reviews] == [[], []]
    assert not reviews[0].chances_exact
    assert reviews[0].win_chances[0] == pytest.approx(0.5, abs=0.02)
    assert reviews[0].win_chances[-1] == (game.card("Hal").total > game.card("Sal").total)


def test_what_is_certain_is_exact_and_needs_nothing_learned(empty_cache):
    solver = Solver.load(Rules({"extends": "kniffel", "columns": 2}))
    card = Scorecard(solver.rules)
    assert [solver.chance(card, target) for target in (0, 5000)] == [1, 0]
    assert not empty_cache.exists()


def test_every_command_says_that_it_is_an_estimate(yacht):
    for words in ("advise 11666 --target 1750", "advise 11666 --opponent ones@single=3", "stats"):
        assert "an estimate" in yacht(f"{words} --rules triple-yahtzee").out
        assert yacht(f"{words} --rules triple-yahtzee --json").json["exact"] is False
    [compared] = yacht("compare triple-yahtzee --json").json["rules"]
    assert compared["exact"] is False
    assert compared["sd"] == pytest.approx(120, abs=8)


def test_a_card_with_columns_shows_who_is_winning(yacht):
    ran = yacht("play Ann Bo --rules triple-yahtzee --win --seed 3", stdin="quit\n")
    assert "Wins (estimate): Ann 50%, Bo 50%" in ran.out


@pytest.mark.slow
def test_bench_times_what_applies_where_no_table_is(yacht, monkeypatch):
    monkeypatch.setattr("yacht_cli.commands.bench.usual_games", lambda _: 2000)
    first, second = (yacht("bench --rules yamb --json").json for _ in range(2))
    assert first["exact"] is False
    assert first["learning_games_per_second"] > 0
    assert first["signature"] == second["signature"]


def with_stored(version, folder):
    folder.mkdir()
    [fixture] = FIXTURES.glob(f"learned{version}-*")
    (folder / fixture.name).write_bytes(fixture.read_bytes())
    return Solver.load(FIXTURES / "learned.toml")


def test_a_format_2_value_opens_with_its_distribution(empty_cache):
    solver = with_stored(2, empty_cache)
    assert solver.stats().sd == pytest.approx(solver.simulate(5000).sd, rel=0.1)
    assert solver.learned.games == 3000
    assert solver.learned.seconds == 0


def test_a_format_1_value_serves_the_average_until_a_chance_is_asked_for(empty_cache, monkeypatch):
    monkeypatch.setattr("yacht_solver.engine.cost.usual_games", lambda _: 100)
    solver = with_stored(1, empty_cache)
    before = solver.advise("123")
    assert not list(empty_cache.glob("learned2*"))
    assert not solver.advise("123", target=round(before.best.value)).exact
    assert Solver.load(solver.rules).advise("123") == before  # It is the stronger of the two.
    solver.learn(force=True)
    assert [path.name[:8] for path in empty_cache.glob("*.safetensors")] == ["learned2"]
