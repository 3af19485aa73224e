"""The Gymnasium environments, grading in batches, and data sets."""

import copy
import json
import pickle
from collections import Counter
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from hypothesis import given, settings
from pyarrow import parquet

from games import FIVE_DICE, SERVED_LATE, TINY, WITH_TABLES, small_rules, solver_for
from yacht_solver import Game, InputError, Rules, Scorecard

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


def test_a_vector_takes_actions_and_moves_in_one_list():
    envs = gymnasium.make_vec(ID, 4)
    dice = envs.reset(seed=1)[0]["dice"][3].tolist()
    seen, *_ = envs.step([32, np.array(33), "threes", dice[1:]])
    assert seen["filled"].tolist() == [1, 2, 4, 0]
    assert Counter(dice[1:]) <= Counter(envs.unwrapped.position(3).dice)


def test_a_later_roll_that_is_served_pays_for_that():
    for seed in range(60):
        assert_agrees_with_game(SERVED_LATE, seed)


def duels(envs, choose, **reset):
    """Yield what each step gives, until every game has ended once."""
    (seen, info), ended = envs.reset(seed=1, **reset), np.zeros(envs.num_envs, bool)
    while not ended.all():
        seen, rewards, is_over, _, info = envs.step(choose(seen, info["action_mask"]))
        yield seen, rewards, is_over & ~ended
        ended |= is_over


def best_of(solver):
    def choose(seen, mask):
        going, actions = mask[:, 2**solver.rules.dice :].any(axis=1), np.zeros(len(mask), int)
        values = values_of(solver, {fact: column[going] for fact, column in seen.items()})
        actions[going] = np.nanargmax(values, axis=1)
        return actions

    return choose


def last_action(seen, mask):
    return mask.shape[-1] - 1 - mask[..., ::-1].argmax(axis=-1)


@pytest.mark.parametrize("opponent", ["expected", "win", "random"])
def test_gymnasium_accepts_a_duel(opponent):
    check_env(gymnasium.make(ID, rules=TINY, opponent=opponent, filled_bits=True).unwrapped)


@pytest.mark.parametrize("is_first", [False, True])
@pytest.mark.parametrize("opponent", ["greedy", "win", "random", "target:35"])
def test_the_only_reward_is_the_share_that_a_match_gives(opponent, is_first):
    solver, count = solver_for(TINY), 20_000
    envs = gymnasium.make_vec(ID, count, rules=TINY, opponent=opponent, opponent_first=is_first)
    shares, totals = [], []
    for seen, rewards, ends in duels(envs, best_of(solver)):
        is_over = seen["filled"] == 15
        turns = np.minimum(np.bitwise_count(seen["filled"]) + is_first, 4)
        assert (np.bitwise_count(seen["rival_filled"]) == turns).all()
        assert (rewards == is_over * (1 + np.sign(seen["lead"])) / 2).all()
        shares += rewards[ends].tolist()
        totals += seen["lead"][ends].tolist()
    assert seen in envs.observation_space
    match = solver.simulate(100_000, 1, "expected", [opponent])
    assert np.mean(shares) == pytest.approx(match.win_share_by_seat[is_first], abs=0.016)
    assert np.mean(totals) == pytest.approx(match.mean - match.players[1].mean, abs=0.7)


@pytest.mark.parametrize("rules", ["yahtzee", "yahtzee-bonus-roll", TINY], ids=str)
def test_the_rivals_card_is_the_one_that_a_bot_would_hold(rules):
    def rivals(opponent):
        envs = gymnasium.make_vec(ID, 12, rules=rules, opponent=opponent)
        return [seen for seen, _, _ in duels(envs, last_action)]

    by_bot = rivals(lambda at: solver_for(rules).advise(at).best)
    np.testing.assert_equal(rivals("expected"), by_bot)
    assert by_bot[-1]["rival_upper"].max() > Rules.load(rules).upper_bonus.threshold


@pytest.mark.parametrize("opponent", ["expected", "win"])
def test_with_a_seed_for_each_a_duel_is_that_of_a_single_environment(opponent):
    envs = gymnasium.make_vec(ID, 3, rules=TINY, opponent=opponent)
    env = pickle.loads(pickle.dumps(gymnasium.make(ID, rules=TINY, opponent=opponent).unwrapped))
    (_, infos), (_, info) = envs.reset(seed=[5, 6, 7]), env.reset(seed=6)
    for _ in TINY.boxes:
        many, _, _, _, infos = envs.step(last_action(None, infos["action_mask"]))
        one, _, _, _, info = (env := copy.deepcopy(env)).step(
            last_action(None, info["action_mask"])
        )
        np.testing.assert_equal({fact: column[1] for fact, column in many.items()}, one)


@pytest.mark.parametrize(
    "card",
    [
        Scorecard("yahtzee", {"sixes": 24, "yahtzee": 50}),
        {"sixes": 24, "yahtzee": 50},
        "open=1s,2s,3s,4s,5s,3k,4k,fh,ss,ls,chance upper=24 score=74 yahtzee=50",
    ],
    ids=["card", "dict", "text"],
)
def test_a_game_starts_from_a_card(card):
    env = gymnasium.make(ID)
    seen, info = env.reset(seed=1, options={"card": card})
    assert [seen[fact] for fact in FACTS[:3]] == [2**5 + 2**11, 24, 1]
    assert info["score"] == 74
    assert env.reset()[0]["filled"] == 0


def test_rewards_from_a_card_add_up_to_its_points_to_come():
    solver, card = solver_for(TINY), Scorecard(TINY, {"threes": 6, "yahtzee": 12})
    envs = gymnasium.make_vec(ID, 20_000, rules=TINY)
    points, going = 0, np.ones(20_000, bool)
    for _, rewards, ends in duels(envs, best_of(solver), options={"card": card}):
        points, going = points + rewards[going].sum(), going & ~ends
    assert points / 20_000 == pytest.approx(solver.value(card) - card.total, abs=0.3)


@pytest.mark.parametrize("opponent", ["expected", "win"])
def test_each_game_starts_again_from_its_own_card_and_its_rival_catches_up(opponent):
    cards = [Scorecard(TINY, "twos=2,threes=3,run=8"), Scorecard(TINY)]
    envs = gymnasium.make_vec(ID, 2, rules=TINY, opponent=opponent)
    seen, info = envs.reset(seed=1, options={"card": cards})
    assert np.bitwise_count(seen["rival_filled"]).tolist() == [3, 0]
    for _ in range(2):
        seen, _, _, _, info = envs.step(last_action(seen, info["action_mask"]))
    assert np.bitwise_count(seen["filled"]).tolist() == [3, 2]
    seen, _ = envs.reset(options={"card": "run=8", "reset_mask": np.array([False, True])})
    assert seen["filled"].tolist() == [7, 4]


@pytest.mark.parametrize(
    ("options", "fault"),
    [
        ({"crad": None}, "no option 'crad'"),
        ({"card": Scorecard("crag")}, "The card is for crag"),
        ({"card": "twos=2,threes=3,run=8,yahtzee=0"}, "No box is open"),
        ({"card": ["", "", ""]}, "There are 3 cards"),
        ({"card": "open=run upper=0 yahtzee=0"}, "score so far"),
    ],
    ids=str,
)
def test_a_wrong_option_is_an_error(options, fault):
    settings = {"rules": TINY, "opponent": "greedy"}
    for env in (gymnasium.make(ID, **settings), gymnasium.make_vec(ID, 2, **settings)):
        with pytest.raises(InputError, match=fault):
            env.reset(options=options)
