"""Positions, actions, goals and questions."""

import subprocess
import sys
from random import Random

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from games import TINY, random_card, roll, small_rules, solver_for
from naive import Naive, keeps_of, state_of
from yacht_solver import (
    Game,
    InputError,
    Move,
    Position,
    Question,
    Rules,
    Scorecard,
    Solvers,
    solve,
)
from yacht_solver.game.strategy import Strategy


@settings(max_examples=60)
@given(small_rules(), st.integers(0, 99))
def test_legal_actions_are_the_naive_solvers_in_tie_order(rules, seed):
    random = Random(seed)
    card = random_card(rules, random, random.randint(1, len(rules.boxes)))
    at = Position(card, roll(rules, random), random.randint(1, rules.rolls))
    moves = Naive(rules).moves(state_of(card), at.dice, at.rerolls)
    scores = [
        Move("score", box=box, points=points, bonus=gain - points)
        for box, (points, gain, _) in moves.items()
    ]
    keeps = [Move("keep", keep) for keep in sorted(keeps_of(at.dice), key=len) if at.rerolls]
    assert at.legal_actions() == scores + keeps
    for action in scores:
        assert at.play(action).total == card.total + action.points + action.bonus


def test_a_whole_game_needs_no_solver():
    code = (
        "import sys, yacht_solver\n"
        "game = yacht_solver.Game('yahtzee', ['Ann', 'Bo'], seed=1)\n"
        "while not game.is_over:\n"
        "    game = game.play_turn(lambda game: game.legal_actions()[-1])\n"
        "print(len(game.turns), [name for name in sys.modules if '_engine' in name])"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "26 []\n"


def test_a_game_lists_no_actions_until_the_dice_are_rolled():
    game = Game(TINY, ["Ann"])
    assert game.legal_actions() == []
    assert len(game.roll("123").legal_actions()) == 4 + 7


def test_an_exact_endgame_follows_the_games_own_order_of_turns():
    rules = Rules({"dice": 2, "boxes": {name: {"points": "sum"} for name in "abc"}})
    starts = {"Ann": Scorecard(rules, "a=7"), "Bo": Scorecard(rules, "a=8,b=8")}

    def chance(*players):
        game = Game(rules, players, starts=starts)
        game = game.roll("11").keep("none").roll("11").keep("none").roll("45")
        return round(solve(rules).hint(game, "win").best.value, 4)

    assert chance("Ann", "Bo") == 0.4714
    assert chance("Bo", "Ann") == 0.5286


@pytest.mark.parametrize("text", ["expected", "greedy", "win", "target:30"])
def test_a_goal_or_its_text_serves_everywhere(text):
    solver, goal = solve(TINY), Strategy.parse(text)
    game = Game(TINY, ["Ann", "Bo"], computers={"Bo": goal}, goal=goal).roll("223")
    assert game.settings.goal == text
    assert game.computers == {"Bo": text}
    advice = solver.advise("223", goal=goal, opponents=game.opponents())
    assert solver.hint(game, goal) == solver.hint(game, text) == advice
    assert solver.simulate(9, 1, goal, [goal]) == solver.simulate(9, 1, text, [text])


@pytest.mark.parametrize("fields", [("target",), ("win", 3), ("best",)])
def test_a_goal_that_makes_no_sense_is_refused(fields):
    with pytest.raises(InputError, match="not a strategy"):
        Strategy(*fields)


def test_a_greedy_hint_gives_the_true_expected_score():
    advice = solver_for("yahtzee").hint(Game("yahtzee", ["Ann"]).roll("11666"), "greedy")
    assert round(advice.find((6, 6, 6)).expected_score, 2) == 265.11
    assert round(advice.best.value, 2) == 28.12


def test_a_hint_uses_the_games_own_names():
    renamed = Rules.from_toml(TINY.to_toml().replace("run = { run", "stairs = { run"))
    game = Game(renamed, ["Ann"]).roll("123")
    advice = solve(TINY).hint(game)
    assert game.play(advice.best).card().filled == {"stairs": 8}


def test_askers_who_take_turns_share_a_bounded_cache():
    solver = solve(TINY)
    for _ in range(3):
        for target in range(5):
            solver.advise("123", target=target)
    assert solver.cache.adviser.cache_info().misses == 5
    for target in range(500):
        solver.advise("123", target=target)
    assert solver.cache.adviser.cache_info().currsize < 200


def test_a_typed_question_gets_the_commands_answer(yacht):
    question = Question(dice="33355", roll=2, rules="yatzy", filled={"ones": 3, "twos": None})
    answer = msgspec.json.decode(msgspec.json.encode(Solvers().answer(question)))
    assert answer == yacht("advise 33355 --roll 2 --rules yatzy --filled ones=3 --json").json
    inline = Question(dice=123, top=2, rules={"dice": 3, "boxes": {"any": {"points": "sum"}}})
    assert [option.dice for option in Solvers().answer(inline).options] == [(), (1,)]
