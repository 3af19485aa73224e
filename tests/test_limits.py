"""Limits that hold, and arguments that are refused by name."""

import gc
import json
import os
import subprocess
import weakref
from pathlib import Path
from random import Random

import pytest

from games import TINY, YACHT, random_card, solver_for
from yacht_solver import (
    Game,
    InputError,
    Move,
    Question,
    Rules,
    SavedGame,
    Scorecard,
    Solver,
    Solvers,
)
from yacht_solver.chances.contest import Contest
from yacht_solver.chances.targets import is_covered
from yacht_solver.engine import workers

ROLLED = Game("yahtzee", ["Ann"]).roll("11666")


@pytest.mark.parametrize(
    "call",
    [
        "ROLLED.play('2')",
        "ROLLED.keep({6: 3})",
        "ROLLED.fill([3])",
        "ROLLED.card(3)",
        "ROLLED.play(Move('fix', player=None, box=None))",
        "ROLLED.play(Move('score'))",
        "ROLLED.position.play(Move('score'), '12345')",
        "ROLLED.position.play(Move('clear', player='Ann', box='ones'))",
        "Solver.load(None)",
        "Solver.load(cache_dir=3)",
        "Rules.from_toml(None)",
        "Scorecard('yahtzee', 5)",
        "Scorecard('yahtzee', ['ones'])",
        "Scorecard.in_short('yahtzee', None)",
        "Game('yahtzee', None)",
        "Game('yahtzee', ['Ann'], starts={'Ann': 'ones=3'})",
        "Game('yahtzee', ['Ann'], computers=['Ann'])",
        "Game.read(None)",
        "Game.from_record(b'yacht record 1')",
        "SavedGame(None)",
        "solver.hint(None)",
        "solver.review('game.txt')",
        "solver.advise('11666', opponents=ROLLED.card())",
        "solver.win_chances(None)",
        "solver.simulate(9, against=None)",
        "solver.grade('greedy')",
    ],
)
def test_an_argument_of_the_wrong_type_is_bad_input(call):
    names = {"Move": Move, "SavedGame": SavedGame, "solver": solver_for("yahtzee")}
    with pytest.raises(InputError):
        eval(call, globals() | names)


def test_rules_load_takes_a_rule_files_keys():
    assert Rules.load({"extends": "yatzy"}) == Rules.load("yatzy")


def test_a_tilde_in_the_cache_folder_is_the_home_folder(tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path / "home"))
    assert Solver.load(TINY, cache_dir="~/c").path.parent == tmp_path / "home" / "c"


def test_stdin_is_utf_8_in_any_locale():
    line = '{"id": "Åsa ⚀", "dice": "⚃⚃⚀⚁⚅", "filled": {"Fünfer": 5}}'.encode()
    env = os.environ | {"PYTHONIOENCODING": "cp1252"}
    answer = json.loads(subprocess.check_output([*YACHT, "advise", "--stdin"], input=line, env=env))
    assert answer["id"] == "Åsa ⚀"
    assert answer["dice"] == [1, 2, 4, 4, 6]


def test_a_lone_question_waits_for_a_table_that_a_game_would_not():
    rules = Rules.load("maxi-yatzy")
    early, middle, late = (random_card(rules, Random(1), boxes) for boxes in (18, 14, 6))
    asked = [Contest((card,), target=400, can_wait=True) for card in (early, middle, late)]
    assert list(map(is_covered, asked)) == [False, True, True]
    assert [is_covered(each.in_a_game()) for each in asked] == [False, False, True]


def test_solvers_for_many_rule_files_are_let_go():
    solvers, seen = Solvers(TINY), []
    gc.disable()  # The command collects garbage only rarely.
    try:
        for points in range(1, 30):
            Path(f"{points}.toml").write_text(f"dice = 1\nboxes.any.points = {points}")
            solvers.answer(Question(dice=1, rules=f"{points}.toml"))
            seen.append(weakref.ref(solvers.solver(Rules.load(f"{points}.toml")).solution))
        assert sum(each() is not None for each in seen) == 8
    finally:
        gc.enable()


@pytest.mark.parametrize("words", ["--games 99999999999", "--seed -1", "--strategy win"])
def test_a_simulation_is_refused_before_a_table_is_built(yacht, empty_cache, words):
    assert yacht(f"simulate {words}").code == 2
    assert not empty_cache.exists()


def test_threads_follow_the_cores_that_may_be_used(monkeypatch):
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "1")  # Loky treats this as it does a CPU quota.
    assert workers._usable_cores.__wrapped__() == 1


def test_lower_boxes_that_open_at_0_are_not_said_to_wait(yacht):
    Path("r.toml").write_text('extends = "yacht-max-score"\nlower_opens_at = 0')
    assert "come first" not in yacht("rules r.toml").out
    assert "come first" in yacht("rules yacht-max-score").out


def test_a_card_need_not_show_how_its_yahtzee_bonus_was_earned():
    assert Scorecard("yahtzee", "yahtzee=50,chance=17,yahtzee_bonus=100").total == 167
