"""Tips, drills, a player's progress, and opponents who play like people."""

import re
import shutil
from collections import Counter
from itertools import islice
from pathlib import Path

import pytest
from playwright.sync_api import expect

from games import FIXTURES, TINY, first_quick, played, played_on, solver_for
from phones import cell, tap
from yacht_solver import (
    Exercise,
    Game,
    Guide,
    InputError,
    Rules,
    SavedGame,
    Solver,
    Solvers,
    phrases,
    solve,
)
from yacht_solver.analysis.mistakes_in_words import TIPS
from yacht_solver.analysis.players import player_for
from yacht_solver.analysis.tips import mistake_kind
from yacht_solver.game.strategy import Strategy
from yacht_solver.scorekeeping.progress import Practice
from yacht_solver.scorekeeping.store import saved_files

YAHTZEE = Rules.load("yahtzee")


def test_a_tip_speaks_of_its_own_position(yacht):
    SavedGame(Game("yahtzee", ["Ann"]).roll("12345").keep("none").roll("14456").keep("456"))
    first, second = yacht("review --json").json["players"][0]["decisions"]
    assert first["kind"] == "Rerolling a good roll"
    assert second["kind"] == "Chasing straights"
    assert second["tip"].startswith("Here, keeping 4 4 is better: it leaves a card that is worth")
    assert "scores in Fours" in second["tip"]
    assert "Here, keeping 4 4" in yacht("review").out


@pytest.mark.parametrize(
    ("rules", "goal"), [("yahtzee", None), ("yatzy", None), (TINY, "target:30"), (TINY, "win")]
)
def test_every_claim_of_a_tip_is_true_and_for_the_better_move(rules, goal):
    solver, claims = solver_for(rules), Counter()
    for seed in range(6):
        review = solver.review(played(rules, ["A", "B"], seed, slips=0.5), goal)[0]
        assert [bool(each.tip) for each in review.decisions] == [
            each.goal_loss > 0 for each in review.decisions
        ]
        for mistake in review.mistakes:
            at, tip = mistake.position, re.split(" The guide| That is worth", mistake.tip)[0]
            advice = solver.advise(
                at.dice,
                at.roll,
                card=at.card,
                goal=goal,
                opponents=mistake.cards[1:] if goal == "win" else None,
                seat=0,
                explain=99,
            )
            outlooks = {each.option.choice: each for each in advice.outlooks}
            good, bad = outlooks[mistake.better.choice], outlooks[mistake.played.choice]

            def chances(label, outlook, zeros=0):
                own = [e for e in outlook.endings if e.box == solver.rules.box(label).name]
                return sum(e.with_points + zeros * e.with_zero for e in own)

            subject = tip.partition(" is better: it ")[0].replace(
                "ing ", " ", mistake.better.action == "keep"
            )
            assert subject == f"Here, {phrases.move_text(solver.rules, good.option)}"
            gains = {
                "more this turn": good.this_turn - bad.this_turn,
                "leaves a card": good.later - bad.later,
                "upper bonus": good.final_bonus_chance - bad.final_bonus_chance,
                "chance": good.option.value - bad.option.value,
            }
            for label in re.findall(r"scores in (.*?) [<>]?\d+%", tip):
                gains["scores in"] = chances(label, good) - chances(label, bad)
            for label in re.findall(r"saves (.*?)(?: and brings|\.$)", tip):
                gains["saves"] = chances(label, bad, 1) - chances(label, good, 1)
            said = [words for words in gains if words in tip]
            assert said, tip
            assert all(gains[words] > 0 for words in said), tip
            claims.update(said)
    assert len(claims) >= (3 if goal else 5)


def test_a_review_quotes_a_stored_guide_only_where_it_is_right(monkeypatch):
    game, solver = played(TINY, ["Ann"], 2, slips=0.8), solve(TINY)
    solver.advise("123", explain=1)  # So that the chances of the bonus are solved.
    with monkeypatch.context() as patch:
        patch.delattr("yacht_solver.engine.engine.Engine.workers")
        patch.delattr("yacht_solver.engine.engine.Engine.working")
        assert not any("guide" in each.tip for each in solver.review(game)[0].mistakes)
    solver, quoted = solver_for(TINY), []
    guide = solver.guide()
    for seed in range(12):
        for mistake in solver.review(played(TINY, ["Ann"], seed, slips=0.8))[0].mistakes:
            action, line = guide.follow(mistake.position)
            quoted.append(action.choice == mistake.better.choice)
            assert ("The guide" in mistake.tip) == quoted[-1]
            assert (line.text in mistake.tip) == quoted[-1]
    assert set(quoted) == {True, False}


@pytest.mark.parametrize("kind", first_quick(TIPS, 6))
def test_a_drill_tempts_its_kind(kind):
    in_columns = "announc" in kind.lower() or "column" in kind
    rules = "yahtzee-bonus-roll" if kind == "Burning rolls" else "yahtzee"
    solver = solver_for("yamb" if in_columns else rules)
    exercise = next(Exercise.from_play(solver, 1, kind.lower().replace(" ", "-")))
    verdict = exercise.judge(solver, exercise.tempting)
    assert mistake_kind(solver.cache, exercise.position, exercise.tempting) == kind
    assert verdict.right is False
    assert verdict.tip[:5] == "Here,"


def test_history_leads_to_own_examples_of_a_weakness(yacht):
    SavedGame(played("yahtzee", ["Ann"], 1, slips=0.4).with_settings(hints="ask"))
    [worst, *_] = yacht("history --json").json["players"][0]["weaknesses"]
    own = list(Exercise.from_mistakes(Solvers(), "Ann", kind=worst["kind"]))
    assert len(own) == worst["mistakes"]
    assert {each.kind for each in own} == {worst["kind"]}
    command = re.search("yacht (train .*)", yacht("history").out)[1]
    assert own[0].source in yacht(f"{command} --mine").out
    assert "Chasing straights" in yacht("train --kind straights").err
    assert "Choose another kind" in yacht("train --kind free-box --rules crag").err


def test_a_missed_puzzle_comes_back_until_it_is_mastered():
    missed, *others = islice(Exercise.from_play(solver_for("yahtzee"), 1), 3)

    def asked(sitting, player="ann", rules=YAHTZEE):
        return Practice(player, sitting).next(rules, iter(others)).name

    Practice("Ann", 1).note(missed, right=False)
    Practice("Ann", 1).note(missed, right=True)  # Having seen the answer.
    assert [asked(1), asked(2), asked(2, "Bo"), asked(2, rules=TINY)] == [
        others[0].name,
        missed.name,
        others[0].name,
        others[0].name,
    ]
    Practice("Ann", 2).note(missed, right=True)
    assert asked(3) == others[0].name
    for sitting in range(10):
        Practice("Ann", sitting).note(others[1], right=True)
    assert asked(20) == missed.name
    Practice("Ann", 20).note(missed, right=True)
    assert Practice("Ann", 21).next(YAHTZEE, iter([missed])) is None


def test_train_keeps_progress_unless_it_has_a_seed(yacht):
    SavedGame(Game("yatzy", ["Ann"]).roll("11666").fill("ones"))
    for answer in ("ones", "666", "666"):
        assert yacht("train --mine --json", stdin=f"{answer}\n").json["positions"] == 1
    assert "left to practise" in yacht("train --mine").err
    assert yacht("train --mine --seed 1 --json", stdin="666\n").json["right"] == 1


def test_progress_of_format_1_opens_and_a_damaged_file_is_kept(yacht):
    Path("data").mkdir()
    shutil.copy(FIXTURES / "practice-1.json", "data/practice.json")
    assert "Roll 1 of 3: 1 1 6 6 6" in yacht("train --player Ann --count 1").out
    Path("data/practice.json").write_text('{"format": 2, "players": {}}')
    assert (
        "It is kept as"
        in yacht("train --count 1", stdin="\n".join(b.name for b in YAHTZEE.boxes)).err
    )
    assert len(list(Path("data").glob("practice-*.json"))) == 1


@pytest.mark.parametrize(
    ("sound", "damaged"), [("dice = 5", "dice 5"), ('"expected"', '"best"'), ("50,", "")]
)
def test_a_damaged_puzzle_is_blamed_on_its_file(sound, damaged):
    Path("data").mkdir()
    text = (FIXTURES / "practice-1.json").read_text()
    Path("data/practice.json").write_text(text.replace(sound, damaged))
    with pytest.raises(InputError, match=r"practice\.json is damaged"):
        Practice("Ann", 2).next(None, iter([]))


def test_the_app_leads_from_a_weakness_and_brings_a_miss_back(client, phone):
    SavedGame(played("yahtzee", ["Ann"], 1, slips=0.4).with_settings(hints="ask"))
    page = phone(f"{client.url}/history")
    page.get_by_role("link", name="My own examples").first.click()
    expect(page.locator(".brief")).to_contain_text("Ann, turn")
    page.go_back()
    page.get_by_role("link", name="A drill").first.click()
    expect(page.locator(".brief")).to_contain_text("A drill")
    card, dice = page.locator("#card").inner_text(), page.locator(".dice-row").inner_html()
    worst = min(
        page.locator("button.offer").all(), key=lambda each: int(each.inner_text().split()[0])
    )
    tap(cell(page, 0, worst.get_attribute("data-box")))
    expect(page.locator("#lessons")).to_contain_text("Here,")
    page.reload()
    expect(page.locator(".note")).to_contain_text("That loses")
    page.goto(f"{client.url}/practice?player=Ann")
    assert page.locator("#card").inner_text() == card
    assert page.locator(".dice-row").inner_html() == dice


@pytest.mark.parametrize("loss", [5, 25, 60])
def test_casual_gives_away_what_it_is_asked_to(loss):
    solver = solver_for("yahtzee")
    mean = solver.simulate(100_000, 1, f"casual:{loss}").mean
    assert solver.expected_score - mean == pytest.approx(loss, abs=1)


@pytest.mark.parametrize("strategy", ["casual", "casual:4", "guide", "random"])
def test_an_opponent_plays_alike_at_the_table_and_in_simulation(strategy):
    solver = solver_for(TINY)
    games = [played_on(Game(TINY, ["A"], computers={"A": strategy}, seed=n)) for n in range(250)]
    simulated = solver.simulate(20_000, 1, strategy, ["win"])
    mean = sum(game.card().total for game in games) / len(games)
    assert mean == pytest.approx(simulated.mean, abs=3.5 * simulated.sd / len(games) ** 0.5)
    assert Solver.load(TINY, threads=1).simulate(20_000, 1, strategy, ["win"]) == simulated
    assert Game.from_record(games[0].to_record()) == games[0]
    assert played_on(games[0].restarted()) == games[0]


def test_the_studious_robot_follows_the_guide_even_where_that_is_wrong(monkeypatch):
    solver, game = solver_for(TINY), Game(TINY, ["A"], seed=1).roll()
    worst = solver.hint(game).options[-1]
    monkeypatch.setattr(Guide, "follow", lambda guide, position: (worst, None))
    assert solver.hint(game, "guide").best.choice == worst.choice


def test_the_random_robot_makes_every_move_sometimes():
    solver = solver_for(TINY)
    games = (Game(TINY, ["A"], seed=seed).roll() for seed in range(6000))
    alike = [game for game in games if sorted(game.dice) == [1, 2, 3]]
    made = {solver.hint(game, "random").best.choice for game in alike}
    assert made == {option.choice for option in solver.hint(alike[0]).options}


def test_random_takes_each_action_evenly():
    rules = Rules({"dice": 2, "rolls": 2, "boxes": {"pair": {"groups": [2], "points": 60}}})
    # A pair has three actions and another roll has four. Of each, one is to stop.
    wanted = 60 * (1 / 6 * (1 / 3 + 2 / 3 / 6) + 5 / 6 * 3 / 4 / 6)
    assert solve(rules).simulate(400_000, 1, "random").mean == pytest.approx(wanted, abs=0.12)


def test_casual_is_tuned_alike_without_numba(monkeypatch):
    found = []
    for engine in ("numba", "numpy"):
        monkeypatch.setenv("YACHT_ENGINE", engine)
        player_for(Strategy.parse("casual:3"), (solver := solve(TINY)).cache)
        found.append(solver.solution._findings["casual3"])
    assert found[0] == pytest.approx(found[1], rel=0.02)


def test_a_loss_that_is_out_of_reach_is_refused_before_the_game(yacht):
    assert "give away at most" in yacht("play Ann --rules crag --computer casual:140").err
    assert not list(saved_files())
    with pytest.raises(InputError, match="1 to"):
        Game("crag", ["A"], computers={"A": "casual:0"})


def test_a_review_names_the_likest_opponent(yacht):
    solver = solver_for("yahtzee")
    for slips, name in ((0, "Perfect"), (0.5, "Beginner")):
        assert solver.review(played("yahtzee", ["Ann"], 1, slips=slips))[0].most_like == name
    assert solver.review(Game("yahtzee", ["Ann"]).roll("11666").fill("ones"))[0].most_like is None
