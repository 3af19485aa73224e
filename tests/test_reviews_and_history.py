"""Rivals on the command line, reviews by goal, history and practice."""

import os
import shutil
import time
from itertools import islice
from pathlib import Path

import pytest

from games import DOCS, FIXTURES, TINY, played, solver_for
from yacht_solver import Exercise, Game, History, SavedGame, Scorecard, Solver, Solvers
from yacht_solver.analysis.mistakes import kind_of

GAMES = Path("data/games")


def saved(rules, players, seed, slips=0.3, hints="ask"):
    return SavedGame(played(rules, players, seed, slips=slips).with_settings(hints=hints))


def test_a_rival_on_the_command_line_is_the_rival_on_a_sheet(yacht):
    ann, bo = Game.read(DOCS / "sample-sheet.csv").cards

    def in_boxes(card):
        return ",".join(f"{box}={points}" for box, points in card.filled.items())

    from_sheet = yacht("advise 23356 --win --json --card", DOCS / "sample-sheet.csv").json
    typed = yacht("advise 23356 --json --filled", in_boxes(ann), "--opponent", in_boxes(bo)).json
    assert typed["objective"] == "win"
    assert typed["options"] == from_sheet["options"]


def test_rivals_in_short(yacht):
    mine = "advise 66661 --roll 2 --open y --score 200 --json"
    assert yacht(mine, "--opponent", "score=249").json["options"][0]["value"] == pytest.approx(
        1 / 6
    )
    two = yacht(mine, "--opponent", "score=250", "--opponent", "score=250").json
    assert two["options"][0]["value"] == pytest.approx(1 / 18)
    assert "score" in yacht(mine, "--opponent", "open=y").err


@pytest.mark.parametrize(
    ("goal", "players"),
    [("win", "AB"), pytest.param("win", "ABC", marks=pytest.mark.slow), ("target:300", "A")],
)
def test_following_the_hints_is_no_mistake(goal, players):
    game = played("yahtzee", list(players), 4, goal).with_settings(hints="always", goal=goal)
    solver = solver_for("yahtzee")
    reviews = solver.review(game)
    assert {(str(review.goal), len(review.mistakes)) for review in reviews} == {(goal, 0)}
    assert any(review.mistakes for review in solver.review(game, "expected"))
    if goal == "win":
        moments = list(zip(*(review.win_chances for review in reviews), strict=True))
        assert len(moments) == 1 + len(game.turns)
        assert [sum(chances) for chances in moments] == pytest.approx([1] * len(moments), abs=1e-3)
        winners = [name for place, name, _ in game.ranking() if place == 1]
        assert moments[-1] == pytest.approx([(name in winners) / len(winners) for name in players])


def test_review_finds_games_by_id_folder_or_nothing(yacht):
    first, second = saved(TINY, ["Ann"], 1), saved(TINY, ["Bo"], 2)

    def names(*words):
        return sorted(each["name"] for each in yacht("review --json", *words).json["players"])

    assert names() == ["Bo"]
    assert names(first.id) == ["Ann"]
    assert names(GAMES) == ["Ann", "Bo"]
    by_target = yacht("review --json --goal target:30", second.id).json["players"][0]
    assert by_target["goal"] == "target:30"
    assert by_target["goal_lost"] == pytest.approx(
        sum(d["goal_loss"] for d in by_target["decisions"])
    )
    assert "nobody to beat" in yacht("review --goal win").err


def test_history_adds_up_the_reviews(yacht):
    games = [saved(TINY, ["Ann", "Bo"], seed).game for seed in range(6)]
    unfinished = SavedGame(Game(TINY, ["ann"]).write("twos", 2))
    history = yacht("history --json").json
    [ann] = [player for player in history["players"] if player["name"] == "Ann"]
    reviews = [solver_for(TINY).review(game)[0] for game in games]
    margins = [game.cards[0].total - game.cards[1].total for game in games]
    assert ann["games"] == 6
    assert ann["wins"] == sum(margin >= 0 for margin in margins)
    assert ann["head_to_head"][0]["lost"] == sum(margin < 0 for margin in margins)
    assert ann["best"] == max(review.score for review in reviews)
    assert ann["mean_lost"] == pytest.approx(sum(review.lost for review in reviews) / 6)
    assert ann["mean_luck"] == pytest.approx(sum(review.luck for review in reviews) / 6)
    assert ann["decisions"] == sum(len(review.decisions) for review in reviews)
    assert [game["id"] for game in history["games"] if not game["finished"]] == [unfinished.id]
    assert yacht("play --json --resume", unfinished.id).json["ranking"][0]["score"] == 2


def test_decisions_with_a_hint_on_show_are_not_skill(yacht):
    saved(TINY, ["Ann"], 1, hints="always")
    assert [(each.decisions, each.mean_lost) for each in History.load().players] == [(0, None)]
    Path("tiny.toml").write_text(TINY.to_toml())
    typed = "122\nhint\ntwos\n333 y\nrun 0\nthrees 0\n\n"
    yacht("play Bo --rules tiny.toml --hints ask", stdin=typed)
    assert [each.decisions for each in History.load(player="bo").players] == [1]


def test_history_opens_old_games_names_a_damaged_one_and_sees_changes(yacht):
    game = saved(TINY, ["Cy"], 1)
    shutil.copy(FIXTURES / "record-1.txt", GAMES)
    (GAMES / "cut.txt").write_text("yacht record 1\nplayers: Ann\nAnn: 1166")
    for _ in range(2):
        ran = yacht("history --json")
        assert len(ran.json["games"]) == 2
        assert "cut.txt" in ran.err
    game.save(game.game.undo())
    assert "Cy" not in [player["name"] for player in yacht("history --json").json["players"]]


def test_a_game_is_reviewed_for_history_only_once(monkeypatch):
    saved(TINY, ["Ann"], 1)
    first = History.load()
    monkeypatch.delattr(Solver, "review")
    assert History.load() == first


@pytest.mark.parametrize("rules", ["yahtzee", "yacht-classic", "yatzy"])
def test_the_natural_move_in_an_exercise_is_wrong(rules):
    solver = solver_for(rules)
    exercises = list(islice(Exercise.from_play(solver, 1), 5))
    assert exercises == list(islice(Exercise.from_play(solver, 1), 5))
    for exercise in exercises:
        verdict = exercise.judge(solver, exercise.tempting)
        assert verdict.right is False
        assert verdict.points_lost > 0.5
        assert len(verdict.lessons) == 2
        assert exercise.judge(solver, verdict.advice.best).right


def test_train_scores_the_answers(yacht):
    solver = solver_for("yahtzee")
    first, second = islice(Exercise.from_play(solver, 3), 2)
    wrong = second.judge(solver, second.tempting)
    answers = [first.judge(solver, first.tempting).advice.best, wrong.played]
    typed = ["nonsense", *(str(each).rpartition(" in ")[2] for each in answers)]
    result = yacht("train --count 2 --seed 3 --json", stdin="\n".join(typed)).json
    assert result["positions"] == 2
    assert result["right"] == 1
    assert result["mean_loss"] == pytest.approx(wrong.points_lost / 2)


def test_train_asks_about_a_players_own_mistakes(yacht):
    assert "no mistakes" in yacht("train --mine").err
    SavedGame(Game("yahtzee", ["Ann", "Bo"]).roll("11666").fill("fh").roll("23456").fill("ones"))
    [exercise] = Exercise.from_mistakes(Solvers(), "ann")
    assert exercise.position.dice == (1, 1, 6, 6, 6)
    assert exercise.position.card == Scorecard("yahtzee")
    ran = yacht("train --mine --player Ann", stdin="666\n")
    assert "1 right in 1 position" in ran.out
    assert "upper bonus" in ran.out


@pytest.mark.parametrize(
    ("dice", "played", "best", "kind"),
    [
        ("11666", "full_house", "666", "Stopping too early"),
        ("23456", "2345", "large_straight", "Rerolling a good roll"),
        ("23446", "234", "44", "Chasing straights"),
        ("23345", "33", "2345", "Passing up straights"),
        ("11556", "1155", "55", "Chasing a full house"),
        ("11556", "11", "55", "Collecting the wrong number"),
        ("12556", "556", "55", "Keeping spare dice"),
        ("12555", "55", "555", "Rerolling useful dice"),
        ("12556", "16", "55", "Keeping the wrong dice"),
        ("11236", "chance", "ones", "Spending the free box"),
        ("11236", "sixes", "ones", "Falling behind the bonus"),
        ("25555", "four_of_a_kind", "fives", "Forgetting the upper boxes"),
        ("22346", "large_straight", "ones", "Crossing out the wrong box"),
        ("55566", "three_of_a_kind", "full_house", "Grabbing points"),
        ("23456", "small_straight", "large_straight", "Leaving points behind"),
    ],
)
def test_each_kind_of_mistake(dice, played, best, kind):
    position = Game("yahtzee", ["Ann"]).roll(dice).position
    adviser = solver_for("yahtzee").cache.by_average(position.card)
    options = (
        adviser.advise(position).find(position.action(each).choice) for each in (played, best)
    )
    assert kind_of(adviser, position, *options) == kind


def test_turning_points_are_a_players_own_greatest_swings():
    game = played(TINY, ["Ann", "Bo"], 3, slips=0.3)
    for review in solver_for(TINY).review(game, "win"):
        own = [(n, turn) for n, turn in enumerate(game.turns) if turn.player == review.name]
        every = [
            (number, turn.box, turn.points, *review.win_chances[n : n + 2])
            for number, (n, turn) in enumerate(own, 1)
        ]
        great = [each for each in every if abs(each[4] - each[3]) >= 0.1]
        found = [(p.turn, p.box, p.points, p.before, p.after) for p in review.turning_points]
        assert found == sorted(great, key=lambda each: -abs(each[4] - each[3])) != []


def test_undo_does_not_forget_that_a_hint_was_seen(yacht, client):
    yacht("play Ann --hints mistakes", stdin="11666\nones\nundo\n")
    assert SavedGame.resume().game.so_far.hinted == (1,)
    for hints, first in (("mistakes", []), ("ask", [{"action": "hint"}])):
        saved = SavedGame(Game("yahtzee", ["Ann"], hints=hints).roll("11666"))
        for move in (*first, {"action": "score", "box": "ones"}, {"action": "undo"}):
            client.ask(f"/api/games/{saved.id}/moves", move)
        assert Game.read(saved.path).so_far.hinted == (1,)


@pytest.mark.slow
def test_own_mistakes_among_many_games_are_looked_up_in_the_background(client):
    mine = SavedGame(Game("yahtzee", ["Zed"]).roll("11666").fill("ones")).path
    os.utime(mine, (1, 1))
    for number in range(120):
        mine.with_name(f"{number}.txt").write_text("yacht record 1\nplayers: Ann\nAnn: ones 3\n")
    assert client.send("/practice?mine=Nobody&seed=1").status == 202
    while client.send("/practice?mine=Nobody&seed=1").status == 202:
        time.sleep(0.05)
    for seed in range(3):
        assert "Zed, turn 1" in client.send(f"/practice?mine=Zed&seed={seed}").text


def test_the_estimate_weighs_close_boxes_each_by_its_own_error():
    rules, solver = "yahtzee", solver_for("yahtzee")
    card = Scorecard(rules, "ones=1,twos=4,fours=12,sixes=24,3k=25,ss=30,yahtzee=50")
    rival = Scorecard(rules, "twos=4,threes=9,fours=12,3k=27,fh=25,ss=30,ls=40")
    advice = solver.advise("14455", 3, card=card, opponents=[rival])
    assert advice.exact is False
    assert advice.best.box == "chance"
    assert advice.best.value == pytest.approx(0.6279, abs=0.003)
    game = Game(rules, ["A", "B"], starts={"A": card, "B": rival}, goal="win")
    assert not solver.review(game.roll("14455", final=True).fill("chance"))[0].mistakes
