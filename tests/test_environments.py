"""The Gymnasium environments, grading in batches, and data sets."""

import json
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from hypothesis import given, settings
from pyarrow import parquet

from games import FIVE_DICE, TINY, WITH_TABLES, small_rules, solver_for
from yacht_solver import Game, InputError, Rules

ID = "yacht_solver.gym:Yacht-v0"
FACTS = ("filled", "upper", "armed", "dice", "roll", "spare")


def values_of(solver, seen):
    return solver.option_values(**{fact: seen[fact] for fact in FACTS})


@pytest.mark.parametrize("name", FIVE_DICE)
def test_gymnasium_accepts_it(name):
    check_env(gymnasium.make(ID, rules=name).unwrapped)


def assert_agrees_with_game(rules, seed):
    env, random = gymnasium.make(ID, rules=rules), np.random.default_rng(seed)
    (seen, info), game, keeps = env.reset(seed=seed), Game(rules, ["Bot"]), 2**rules.dice
    while not game.is_over:
        game = game.roll(seen["dice"].tolist())
        choices = [tuple(d for n, d in enumerate(game.dice) if k >> n & 1) for k in range(keeps)]
        choices += [box.name for box in rules.boxes]
        legal = {action.choice: action for action in game.legal_actions()}
        assert info["action_mask"].tolist() == [choice in legal for choice in choices]
        assert seen["roll"] == game.position.roll
        assert seen["upper"] == game.card().upper_total
        assert seen["spare"] == game.card().spare
        action, before = random.choice(np.flatnonzero(info["action_mask"])), game.card().total
        seen, reward, is_over, _, info = env.step(action)
        game = game.play(legal[choices[action]])
        assert reward == game.card().total - before
        assert is_over == game.is_over


@pytest.mark.parametrize("name", WITH_TABLES)
def test_it_agrees_with_game_and_solves_nothing(name, empty_cache):
    assert_agrees_with_game(Rules.load(name), 1)
    assert not empty_cache.exists()


@pytest.mark.kernels
@settings(max_examples=60)
@given(small_rules())
def test_it_agrees_with_game_under_any_rules(rules):
    for seed in range(4):
        assert_agrees_with_game(rules, seed)


def test_an_illegal_action_fills_the_first_legal_box():
    env, solver = gymnasium.make(ID, regret=True, render_mode="ansi"), solver_for("yahtzee")
    seen, _ = env.reset(seed=1)
    _, reward, _, _, info = env.step(31)
    ones = solver.advise(seen["dice"].tolist()).find("ones")
    assert reward == ones.points
    assert info["illegal"] is True
    assert info["regret"] == pytest.approx(ones.loss)
    assert "Open: Twos" in env.render()
    with pytest.raises(InputError, match="no action 45"):
        env.step(45)


@pytest.mark.parametrize("name", ["yahtzee", "yahtzee-bonus-roll", "generala"])
def test_optimal_play_has_no_regret_and_the_exact_mean(name):
    envs, solver = gymnasium.make_vec(ID, num_envs=3000, rules=name, regret=True), solver_for(name)
    (seen, _), ended, scores = envs.reset(seed=1), np.zeros(3000, bool), np.zeros(3000)
    is_over = ended.copy()
    while not ended.all():
        actions = np.zeros(3000, int)
        going = {fact: column[~is_over] for fact, column in seen.items()}
        actions[~is_over] = np.nanargmax(values_of(solver, going), axis=1)
        seen, rewards, now_over, _, info = envs.step(actions)
        assert info["regret"].max() == 0
        assert seen in envs.observation_space
        assert seen["filled"][is_over].sum() == 0
        assert rewards[is_over].sum() == 0
        scores += rewards * ~ended
        ended, is_over = ended | now_over, now_over
    assert abs(scores.mean() - solver.expected_score) < 4 * scores.std() / 3000**0.5


def test_a_batch_is_graded_as_single_positions_are():
    solver = solver_for(TINY)
    one_by_one = solver.grade(lambda at: next(iter(at.points)), games=600, seed=1)
    batched = solver.grade_batch(lambda seen: 8 + seen["action_mask"][:, 8:].argmax(axis=1), 20_000)
    assert batched.loss == pytest.approx(one_by_one.loss, abs=4 * one_by_one.standard_error)
    assert batched.mean + batched.loss == pytest.approx(solver.expected_score, abs=0.3)
    assert batched.weaknesses[0].kind == one_by_one.weaknesses[0].kind
    assert sum(each.loss for each in batched.weaknesses) == pytest.approx(batched.loss)
    with pytest.raises(InputError, match=r"action 0 for .*roll=3.*not legal"):
        solver.grade_batch(lambda seen: 0 * seen["roll"], 10)


def test_every_form_of_the_data_set_has_the_same_priced_moves(yacht):
    for form in ("npz", "jsonl", "parquet"):
        made = yacht(
            f"export moves m.{form} --games 30 --seed 2 --random 0.3 --rules crag --json"
        ).json
    arrays, table = dict(np.load("m.npz")), parquet.read_table("m.parquet").to_pydict()
    lines = [json.loads(line) for line in Path("m.jsonl").read_text().splitlines()]
    for name, column in arrays.items():
        np.testing.assert_array_equal(column, table[name])
        np.testing.assert_array_equal(column, np.array([line[name] for line in lines], float))
    np.testing.assert_array_equal(arrays["values"], values_of(solver_for("crag"), arrays))
    assert made["rows"] == len(lines)
    assert (arrays["action"] >= 8).sum() == 30 * 13
    assert 0.15 < (arrays["action"] != arrays["best"]).mean() < 0.35
