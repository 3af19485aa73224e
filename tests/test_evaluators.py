"""Advice rests on an evaluator, and a game needs none."""

import pickle
import re
import tomllib

import numpy as np
import pytest

from games import solver_for
from yacht_solver import Evaluator, Game, InputError, Rules, SavedGame, Scorecard, Solver, solve
from yacht_solver.chances.evaluator import ChanceEvaluator
from yacht_solver.game.strategy import Strategy
from yacht_solver.scorekeeping import store

TOO_BIG = 'extends = "maxi-yatzy"\nname = "Big"\nspare_rolls.save = true\n' + "".join(
    f"boxes.extra{number}.points = 'sum'\n" for number in range(4)
)


class TenABox(Evaluator):
    def points_to_come(self, cards):
        return [10 * len(card.open_boxes) for card in cards]


@pytest.mark.parametrize("rules", [Rules.load("yahtzee"), Rules.from_toml(TOO_BIG)], ids=str)
def test_a_toy_evaluator_advises_plays_and_reviews(rules, empty_cache):
    solver = Solver.load(rules, evaluator=TenABox())
    advice = solver.advise("6" * rules.dice, explain=2)
    assert advice.exact is False
    assert len(advice.outlooks) == 2
    assert advice.find("chance").value == 6 * rules.dice + 10 * (len(rules.boxes) - 1)

    game = Game(rules, ["Hal"], computers={"Hal": "optimal"}, seed=1)
    while not game.is_over:
        game = game.play_turn(lambda game: solver.hint(game).best)
    [review] = solver.review(game)
    assert review.exact is False
    assert review.lost == 0
    assert review.start == 10 * len(rules.boxes)
    assert review.start + review.luck + review.error == pytest.approx(game.card("Hal").total)
    assert not list(empty_cache.glob("*.*"))  # Nothing was solved, and nothing was trained.


def test_an_evaluator_that_knows_the_table_gives_the_tables_advice():
    table = solver_for("yahtzee")

    class ByTheTable(Evaluator):
        def points_to_come(self, cards):
            return [table.value(card) - card.total for card in cards]

    other = Solver.load("yahtzee", evaluator=ByTheTable())
    card = Scorecard(table.rules, {"sixes": 30, "fives": 25, "yahtzee": 50})
    for dice in ("44444", "12344", "66666"):
        ours, theirs = (each.advise(dice, 2, card=card).options for each in (other, table))
        assert [each.choice for each in ours] == [each.choice for each in theirs]
        assert [each.value for each in ours] == pytest.approx([each.value for each in theirs])


class ByTheLead(ChanceEvaluator):
    """Each point ahead of the best rival is worth one percent."""

    is_exact = False

    def after(self, contest, ends, at_any_cost=False):
        if contest.target is not None:
            return None
        lead = contest.card.total - max(rival.total for rival in contest.rivals)
        return np.clip(0.5 + (lead + ends.gains) / 100, 0.01, 0.99)


def test_a_toy_chance_evaluator_answers_where_no_exact_one_can(monkeypatch):
    monkeypatch.setattr("yacht_solver.chances.odds.EstimateEvaluator", lambda *_: ByTheLead())
    solver = Solver.load("yahtzee")
    card, rival = Scorecard(solver.rules), Scorecard(solver.rules, {"ones": 3})
    advice = solver.advise("23456", 3, card=card, opponents=[rival])
    assert advice.exact is False
    assert advice.best.choice == "large_straight"
    assert advice.best.value == pytest.approx(0.87)

    filled = {box.name: 0 for box in solver.rules.boxes if box.name != "chance"}
    late = Scorecard(solver.rules, filled)
    assert solver.advise("23456", card=late, opponents=[late]).exact is True


def test_a_pickled_solver_keeps_its_evaluator():
    solver = pickle.loads(pickle.dumps(Solver.load("yahtzee", evaluator=TenABox())))
    assert solver.expected_score == 130


def test_an_evaluator_that_skips_a_card_is_refused():
    class Lazy(Evaluator):
        def points_to_come(self, cards):
            return [0]

    with pytest.raises(InputError, match=r"Lazy\.points_to_come did not value"):
        Solver.load("yahtzee", evaluator=Lazy()).advise("12345")


def test_the_terminal_keeps_the_score_of_a_game_too_big_to_solve(yacht, tmp_path):
    (path := tmp_path / "big.toml").write_text(TOO_BIG)
    ran = yacht("play --rules", path, stdin="123456 full straight\n111112\nextra1\nquit\n")
    assert ran.code == 0
    assert re.search("no hints.*too big to solve", " ".join((ran.out + ran.err).split()))
    [card] = SavedGame.open(store.latest().stem).game.cards
    assert dict(card.filled) == {"full_straight": 21, "extra1": 7}
    assert card.spare == 4


def test_the_app_keeps_the_score_of_a_game_too_big_to_solve(client):
    asked = {"rules": tomllib.loads(TOO_BIG), "players": ["Ann"], "hints": "never"}
    game = client.ask("/api/games", asked)
    client.ask(f"/api/games/{game['id']}/moves", {"action": "roll", "dice": "123456"})
    assert "Extra3" in client.send(f"/games/{game['id']}").text


def test_rules_too_big_to_solve_are_learned_and_refused_only_by_the_solver(empty_cache):
    with pytest.raises(InputError, match="states; the limit"):
        solve(rules := Rules.from_toml(TOO_BIG))
    (solver := Solver.load(rules)).learn(games=200)
    assert solver.advise("123456").exact is False
    assert solver.advise("123456").spare_after == 2


@pytest.mark.parametrize(
    "goal", [Strategy("estimate"), Strategy.reaching(9), Strategy("casual", loss=20)]
)
def test_a_goal_is_read_from_its_own_text(goal):
    assert Strategy.parse(str(goal)) == goal
