"""The learned value: its kernels against plain twins, its training, and all that rests on it."""

import pickle
import subprocess
import sys
from random import Random

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from games import (
    FIXTURES,
    TINY,
    Phone,
    all_but,
    column_rules,
    first_quick,
    played_on,
    random_card,
    small_rules,
    solver_for,
)
from yacht_solver import Game, InputError, Reporter, Rules, Scorecard, Solver, StoredTable
from yacht_solver.values.ends import row_of
from yacht_solver.values.learned.self_play import SelfPlay, copied
from yacht_solver.values.noise import PlayStyle

SHIPPED = {"triple-yahtzee": 1725.7, "yamb": 1647.8, "maxi-yatzy": 383.3054 - 0.1}
SMALL = TINY.changed({"columns": {"a": {}, "b": {"times": 2, "announce": True}}})
TWO_DICE = {"dice": 2, "rolls": 1, "extra_yahtzee": {"bonus": 15, "joker": "forced"}}
BOXES = {"a": {"face": 1}, "b": {"face": 1}, "yahtzee": {"groups": [2], "points": 20}}
# Barely trained, its network would rather hold no spare roll. Keeping all the dice can't spend one.
SPARE_ROLL_THAT_SEEMS_A_BURDEN = Rules(
    TWO_DICE | {"order": "top-down", "spare_rolls": {"start": 1}, "boxes": BOXES}
)
# A joker pays more in the multiplier's box than any plain hand does.
JOKER_AS_MULTIPLIER = Rules(
    TWO_DICE
    | {
        "difference": {"plus": "high", "minus": "low", "times": "a_one"},
        "boxes": {
            "a_one": {"faces": [1], "points": "sum"},
            "c": {"face": 1},
            **BOXES,
            "high": {"points": "sum"},
            "low": {"points": "sum", "plus": 1},
        },
    }
)


def card_in(rules, row, games):
    """A card that the kernels' row stands for, among those that may follow the last of `games`."""
    from yacht_solver.values.ends import Ends

    ends = Ends(games[-1])
    return [
        (card, gain)
        for card, gain in zip(ends.cards(), ends.banked, strict=True)
        if row_of(card) == row
    ]


@pytest.mark.kernels
@given(small_rules() | column_rules(), st.integers(0, 99))
@example(SPARE_ROLL_THAT_SEEMS_A_BURDEN, 0)
@example(JOKER_AS_MULTIPLIER, 0)
@settings(max_examples=60)
def test_the_kernels_value_cards_and_turns_as_numpy_does(rules, seed):
    """NumPy's turn is itself checked against the naive solver."""
    solver = Solver.load(rules, lazy=True)
    solver.learn(games=200, seed=seed)
    solution, cache = solver.solution, solver.cache.learned
    features = solution.learning.features
    play = SelfPlay(solution.model, features)
    network = copied(solution.learning.value().network)
    paths = play.games(network, play.rollout(PlayStyle(), seed)._replace(slips=0.3), range(11))
    for game in (0, 10):
        cards, banked = [Scorecard(rules)], 0
        for turn in range(len(rules.cells)):
            assert banked + paths.guesses[game, turn] == pytest.approx(
                cache.worth(cards[-1]), abs=0.01
            ), rules.to_toml()
            wanted = cache.by_average(cards[-1]).by_score.before_rolling()
            assert banked + paths.turn_values[game, turn] == pytest.approx(wanted, abs=0.01), (
                rules.to_toml()
            )
            after = card_in(rules, paths.cards[game, turn + 1].tolist(), cards)
            cards.append(next(card for card, gain in after if gain == paths.gains[game, turn]))
            banked += paths.gains[game, turn]
        assert cards[-1].total == banked


@pytest.mark.parametrize("strategy", first_quick(["learned", "greedy", "random", "casual:8"]))
def test_simulated_games_are_like_the_robots(strategy):
    rules = SMALL.changed({"columns": {"c": {"thrown": "whole"}}})
    solver = Solver.load(rules)
    solver.learn(games=4000)
    scores = [
        played_on(Game(rules, ["Hal"], computers={"Hal": strategy}, seed=seed)).card().total
        for seed in range(120)
    ]
    result = solver.simulate(20_000, 1, strategy)
    assert abs(np.mean(scores) - result.mean) < 3.5 * result.sd / len(scores) ** 0.5
    assert result.exact == (strategy in ("greedy", "random"))
    if strategy in ("learned", "casual:8"):
        wanted = solver.learned.expected_score - 8 * (strategy != "learned")
        assert abs(result.mean - wanted) < (
            2.5 if "casual" in strategy else 4 * result.mean_standard_error
        )


def test_it_comes_close_to_the_table(yacht, empty_cache):
    found = yacht("precompute --learned --rules kniffel --games 20000 --json").json
    assert found["exact"] is False
    assert found["games"] == 20_000
    assert -4 * found["standard_error"] < 245.8708 - found["expected_score"] < 0.3
    match = yacht(
        "simulate --rules kniffel --strategy learned --against optimal --games 4000 --json"
    ).json
    assert abs(match["win_share"] - 0.5) < 4 * match["standard_error"]


def test_a_seed_repeats_a_run_on_any_number_of_threads(empty_cache):
    def stored(seed, threads):
        return Solver.load(SMALL, threads=threads).learn(1000, seed, force=True).path.read_bytes()

    assert stored(1, 1) == stored(1, 3) != stored(2, 3)


def test_the_first_question_trains_after_saying_so_and_only_once(empty_cache, monkeypatch):
    monkeypatch.setattr("yacht_solver.engine.cost.usual_games", lambda _: 500)
    jobs = []

    class Planner(Reporter):
        def plan(self, job):
            jobs.append(job.kind)

    rules = Rules({"extends": "kniffel", "columns": 2})
    for _ in range(2):
        solver = Solver.load(rules, reporter=Planner())
        assert solver.cache.must_learn(Scorecard(rules)) == (not jobs)
        assert not solver.advise("11666").exact
    assert jobs == ["learned"]
    [stored] = StoredTable.all()
    assert stored.kind == "learned2"
    assert stored.fault() is None
    assert stored.path == solver.path
    assert pickle.loads(pickle.dumps(solver)).advise("11666") == solver.advise("11666")

    stored.path.write_bytes(stored.path.read_bytes()[:-9] + b"different")
    with pytest.warns(UserWarning, match="damaged"):
        assert Solver.load(rules).advise("11666") == solver.advise("11666")


def test_ctrl_c_leaves_nothing(empty_cache):
    class Impatient(Reporter):
        def progress(self, task, fraction):
            if fraction > 0:
                raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        Solver.load(SMALL, reporter=Impatient()).learn(10**7)
    assert [path for path in empty_cache.iterdir() if path.suffix != ".lock"] == []


def test_a_format_1_value_opens(empty_cache):
    empty_cache.mkdir()
    [fixture] = FIXTURES.glob("learned1-*")
    (empty_cache / fixture.name).write_bytes(fixture.read_bytes())
    rules = Rules.load(FIXTURES / "learned.toml")
    solver = Solver.load(rules)
    assert solver.learned.games == 3000
    assert solver.learned.seconds == 0
    assert solver.expected_score == pytest.approx(solver.learned.expected_score, abs=1)


@pytest.mark.parametrize("name", SHIPPED)
def test_the_shipped_values_are_small_and_as_strong_as_they_say(name):
    solver = Solver.load(name, lazy=True)
    learned, played = solver.learned, solver.simulate(3000, 1, "learned")
    assert learned.is_shipped
    assert solver.solution.learning.value().table.read("first").nbytes < 0.7 * 10**6
    assert learned.path.stat().st_size < 1.1 * 10**6  # It holds the distribution too.
    assert learned.expected_score - 3 * learned.standard_error > SHIPPED[name]
    assert abs(played.mean - learned.expected_score) < 4 * played.mean_standard_error


def test_the_stronger_of_a_stored_and_a_shipped_value_is_used(yacht, empty_cache):
    assert "shipped value scores" in yacht("precompute --rules triple-yahtzee --games 100").out
    assert Solver.load("triple-yahtzee").learned.is_shipped


def test_a_shipped_value_needs_no_numba_and_says_that_it_is_an_estimate(empty_cache):
    program = "import sys, yacht_cli.main as m; sys.modules['numba'] = None; m.main(sys.argv[1:])"
    words = ["advise", "666612", "--rules", "yamb", "--explain"]
    ran = subprocess.run([sys.executable, "-c", program, *words], capture_output=True, text=True)
    assert "is an estimate" in ran.stdout
    assert ran.stderr == ""
    assert not empty_cache.exists()


def test_on_a_small_device_it_stands_in_for_a_large_table(empty_cache):
    late = random_card(Rules.load("maxi-yatzy"), Random(1), 3)
    phone, computer = (
        Solver.load("maxi-yatzy", reporter=each, lazy=True) for each in (Phone(), None)
    )
    assert phone.advise("123456").exact is False
    assert computer.cache.evaluator.is_exact(Scorecard("maxi-yatzy"))
    assert phone.value(late) == pytest.approx(computer.value(late))


def test_a_review_keeps_the_error_apart_and_calls_no_close_move_a_mistake():
    solver, random = solver_for("yamb"), Random(1)
    game, close_calls = Game("yamb", ["Ann"], seed=1), 0
    while not game.is_over:
        game = game if game.dice else game.roll()
        advice = solver.hint(game)
        close = [option for option in advice.options if option.loss <= advice.tolerance]
        close_calls += close[-1].loss > 0
        game = game.play(random.choice(advice.options) if len(game.turns) == 9 else close[-1])
    [review] = solver.review(Game.from_record(game.to_record()))
    assert review.exact is False
    assert close_calls > 5
    assert {mistake.turn for mistake in review.mistakes} == {10}
    assert review.lost == pytest.approx(sum(mistake.loss for mistake in review.mistakes))
    assert review.score == pytest.approx(review.start + review.luck - review.lost + review.error)

    luck = 0.0
    for decision in review.decisions:
        adviser = solver.cache.by_average(decision.position.card)
        if decision.roll == 1 and not decision.position.announced:
            before = adviser.by_score.before_rolling()
        luck, before = luck + decision.best.value - before, decision.played.value
    assert review.luck == pytest.approx(luck)


def test_advice_holds_with_two_columns_full_where_kniffels_table_is_the_truth():
    kniffel, triple, random = solver_for("kniffel"), solver_for("triple-yahtzee"), Random(1)
    blamed, losses, errors = [], [], []
    for number in range(150):
        name, times = ("single", "double", "triple")[number % 3], 1 + number % 3
        alone = random_card(kniffel.rules, random, random.randint(9, 13))
        held = {f"{box}_at_{name}": points for box, points in alone.filled.items()}
        card = all_but(triple.rules, *(f"{box}@{name}" for box in alone.open_boxes), **held)
        dice, roll = random.choices(range(1, 7), k=5), random.randint(1, 3)
        truth = kniffel.advise(dice, roll, card=alone)
        given = triple.advise(dice, roll, card=card, goal="learned")
        best = f"{truth.best.box}@{name}" if truth.best.box else truth.best.dice
        blamed.append(given.find(best).loss > given.error)
        losses.append(
            times * truth.find((given.best.box or "").partition("@")[0] or given.best.dice).loss
        )
        errors.append(given.error)
    assert np.mean(blamed) <= 0.02
    assert np.mean(losses) <= 0.08
    assert np.mean(errors) <= 2
    assert len(set(errors)) > 100


def test_a_barely_trained_value_gives_the_empty_card_the_mean_that_it_plays_to(empty_cache):
    solver = Solver.load(Rules({"extends": "kniffel", "columns": 5}))
    learned = solver.learn(games=64)
    assert solver.expected_score == pytest.approx(learned.expected_score, abs=0.05)


@pytest.mark.slow
def test_robots_practice_and_history_under_a_shipped_preset(yacht):
    robots = "--computer optimal --computer casual:200 --computer greedy --computer random"
    ranking = yacht(f"play --rules triple-yahtzee --seed 1 --json {robots}").json["ranking"]
    assert ranking[-1]["name"] == "Random"
    assert not any(player["exact"] for player in yacht("history --json").json["players"])
    assert "estimates" in yacht("review").out
    assert "Best:" in yacht("train --rules yamb --seed 1", stdin="none\nstraight@up\nquit\n").out
    with pytest.raises(InputError, match="several columns"):
        solver_for("yamb").guide()
