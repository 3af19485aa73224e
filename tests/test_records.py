"""Games, their records and their reviews."""

import re
from pathlib import Path
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from games import DOCS, FIVE_DICE, FIXTURES, TINY, first_quick, played, small_rules, solver_for
from naive import Naive, state_of
from yacht_solver import Game, InputError, Move, Rules, Scorecard, solve

HEAD = "yacht record 1\nrules: yahtzee\nplayers: Ann, Bo\n\n"


@pytest.mark.parametrize("name", first_quick(sorted(FIVE_DICE, key="yahtzee".__ne__), 2))
def test_records_round_trip_and_reviews_add_up(name):
    solver = solver_for(name)
    for seed in range(200):
        slips = (0, 0.3)[seed % 2]
        game = played(name, ["Ann"], seed, slips=slips)
        record = game.to_record()
        again = Game.from_record(record)
        assert again == game
        assert again.to_record() == record
        [review] = solver.review(again)
        assert review.start == solver.expected_score
        assert review.score == pytest.approx(review.start + review.luck - review.lost, abs=1e-6)
        assert (review.lost > 0) == (slips > 0)


@pytest.mark.slow
@settings(max_examples=25)
@given(small_rules(most_dice=2), st.integers(0, 99))
def test_luck_and_loss_are_those_of_the_naive_solver(rules, seed):
    """`score = start + luck - lost` holds for any table, so each term is checked on its own."""
    naive, random, game = Naive(rules), Random(seed), Game(rules, ["Ann"], seed=seed)
    luck, lost, expected = 0, 0, naive.value(state_of(game.card()))
    while not game.is_over:
        game = game.roll()
        options = naive.average_turn(state_of(game.card()))[0]
        values = options(game.dice, game.position.rerolls)
        choice, total = random.choice(list(values)), game.card().total
        luck += total + max(values.values()) - expected
        lost += max(values.values()) - values[choice]
        expected = total + values[choice]
        game = game.fill(choice) if isinstance(choice, str) else game.keep(choice)
    [review] = solve(rules).review(game)
    assert review.luck == pytest.approx(luck, abs=1e-7)
    assert review.lost == pytest.approx(lost, abs=1e-7)


def test_a_format_1_record_opens_whole():
    game = Game.read(FIXTURES / "record-1.txt")
    assert game.rules == TINY
    assert game.players == ("Ann", "Bo, Jr.", "Bot")
    assert game.seed == 7
    assert game.settings.hints == "ask"
    assert game.settings.goal == "win"
    assert game.computers == {"Bot": "greedy"}
    assert [card.total for card in game.cards] == [56, 11, 20]
    assert game.player == "Bo, Jr."
    assert game.rolls == ((2, 2, 6),)
    assert game.keeps == ((2, 2),)
    assert Game.from_record(game.to_record()) == game


names = st.text(min_size=1, max_size=12).filter(str.strip) | st.sampled_from(
    [
        "start",
        "Rules",
        "players",
        "#1",
        "| x",
        'A "B": C, D',
        " x ",
        "a\nb",
        "\ufeff",
        "1 > 2",
        "\\",
    ]
)


@settings(max_examples=300)
@given(names)
def test_any_name_survives(name):
    starts = {name: Scorecard(TINY, "twos=2")}
    game = Game(TINY, [name, "Somebody else entirely"], starts=starts, computers={name: "greedy"})
    game = game.write("run", 0).roll("123").fill("run")
    Path("game.txt").write_bytes(game.to_record().encode())
    assert Game.read("game.txt") == game


@pytest.mark.parametrize("box", ["keep", "2 pairs", "a > b #1", "Två, par=", "lucky 7", "bonus"])
def test_any_box_name_survives(box):
    rules = Rules({"dice": 2, "boxes": {box: {"points": "sum"}, "other": {"points": 1}}})
    game = Game(rules, "ABC", starts={"ABC": Scorecard(rules, {box: 7})})
    assert Game.from_record(game.to_record()) == game
    game = Game(rules, ["A", "B"]).roll("12").fill(box).write(box, 4)
    assert Game.from_record(game.to_record()) == game


def test_a_record_typed_by_hand():
    typed = (
        "# Friday\n  Yacht Record 1\nPlayers: Ann ,Bo\nRules: Yahtzee\n"
        "ann: 1 1 6 6 6 KEEP 6,6,6 -> [2, 5, 6, 6, 6] hold 666 → ⚂⚅⚅⚅⚅ 6s  # nice\n"
        "BO : 23445 keep - > 3 3 3 4 5 3 of a kind 18\n"
        "Ann: 4 of a kind 22\nBo: 12345 keep 2345 >"
    )
    clean = (
        "Ann: 11666 keep 666 > 25666 keep 666 > 36666 sixes 24\n"
        "Bo: 23445 keep none > 33345 three_of_a_kind 18\n"
        "Ann: four_of_a_kind 22\nBo: 12345 keep 2345\n"
    )
    assert Game.from_record(typed).to_record() == HEAD.replace("record 1", "record 5") + clean


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("Ann: 11666 keep 55 > 55666 sixes", "Can't keep '55'"),
        ("Ann: 11666 keep 666 > 12366 sixes", "can't follow keeping 6 6 6"),
        ("Ann: 11666 > 12666 sixes", "needs a keep"),
        ("Ann: 11666 keep 11666 > 11666 fh", "nothing to roll"),
        ("Ann: 12345 keep 1 > 12345 keep 1 > 12345 keep 1 > 12345 ls", "was the last"),
        ("Ann: 11666 sixes 24", "pays 18 in sixes, not 24"),
        ("Ann: 11666 sixes 18 bonus 35", "bonus of 0"),
        ("Ann: 1166 sixes", "is 4 dice"),
        ("Ann: 11666 sixxes", "Did you mean sixes"),
        ("Ann: sixes", "neither dice nor points"),
        ("Ann: twos 7", "can't hold 7"),
        ("Ann:", "0 dice"),
        ("Bo: 11666 sixes", "turn of 'Ann'"),
        ("Cy: 11666 sixes", "No player is called 'Cy'"),
        ("11666 sixes", "no name"),
        ("seed: x", "seed can't be 'x'"),
        ("computer: Ann: clever", "not a strategy"),
    ],
)
def test_a_bad_line_is_reported_with_its_number(line, message):
    with pytest.raises(InputError, match=f"^line 5: .*{message}"):
        Game.from_record(HEAD + line)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HEAD.replace("1", "6"), "line 1: .*Upgrade"),
        (HEAD.replace("yahtzee", "yahtze"), "line 2: .*mean yahtzee"),
        ("yacht record 1\nAnn: 12345 ls", "line 2: .*players:"),
        (HEAD + "Ann: 12345\nBo: 12345 ls", "line 6: .*unfinished"),
        (HEAD + "Ann: ls 40\nBo: ls 0\nAnn: 12345 ls", "line 7: .*already filled"),
    ],
)
def test_bad_records(text, message):
    with pytest.raises(InputError, match=message):
        Game.from_record(text)


@settings(max_examples=500)
@given(st.data())
def test_a_garbled_record_is_read_or_refused(data):
    text = (FIXTURES / "record-1.txt").read_text(encoding="utf-8")
    start = data.draw(st.integers(0, len(text)))
    noise = data.draw(st.text(' :,>"#|\n\\0159²=ak', max_size=3))
    try:
        game = Game.from_record(text[:start] + noise + text[start + data.draw(st.integers(0, 4)) :])
    except InputError:
        return
    assert Game.from_record(game.to_record()) == game


def test_a_records_rules_win_over_the_default_but_not_over_the_flag(yacht, monkeypatch):
    Path("g.txt").write_text(HEAD + "Ann: 11666 keep 666 > 25666")
    monkeypatch.setenv("YACHT_RULES", "yatzy")
    answer = yacht("advise --card g.txt --json").json
    assert answer["rules"] == "yahtzee"
    assert answer["dice"] == [2, 5, 6, 6, 6]
    assert answer["roll"] == 2
    assert yacht("advise 36666 --card g.txt --json").json["roll"] == 3
    assert "differ" in yacht("advise --card g.txt --rules yatzy").err
    assert "dice are missing" in yacht("advise --card g.txt --player Bo").err


def test_undo_retraces_a_whole_game():
    game = played("yahtzee", ["Ann", "Bo"], 3, slips=0.2)
    while game.turns or game.rolls:
        earlier = game.undo()
        assert Game.from_record(earlier.to_record()) == earlier != game
        assert game.dice is None or earlier.roll() == game
        game = earlier
    assert game == Game("yahtzee", ["Ann", "Bo"], seed=3)


def test_correcting_an_entry():
    game = (
        Game("yahtzee", ["Ann"]).roll("55555").fill("y").roll("44444").fill("fours").roll("11666")
    )
    assert game.play(Move("fix", player="ann", box="y", points=0)).card().total == 20
    assert game.play(Move("fix", player="Ann", box="y", points=25, new_box="chance")).turns[
        0
    ].rolls == ((5,) * 5,)
    assert game.play(Move("fix", player="Ann", box="4s", points=16)).turns[1].rolls == ()
    assert game.play(Move("fix", player="Ann", box="4s", points=16)).dice == game.dice
    with pytest.raises(InputError, match="can't hold 7"):
        game.play(Move("fix", player="Ann", box="4s", points=7))


def test_a_zero_in_the_yahtzee_box_takes_back_the_bonuses_that_followed():
    game = (
        Game("yahtzee", ["A"])
        .write("y", 50)
        .write("sixes", 30)
        .play(Move("fix", player="A", box="y", points=0))
    )
    assert game.card().total == 30
    assert Game.from_record(game.to_record()) == game
    start = Scorecard("yahtzee", "y=50,sixes=30,yahtzee_bonus=100")
    assert (
        Game("yahtzee", ["A"], starts={"A": start})
        .play(Move("fix", player="A", box="y", points=0))
        .card()
        .total
        == 30
    )


def test_means_are_those_of_what_each_review_shows(yacht):
    lucks = []
    for seed in range(2):
        game = Game("yahtzee", ["Ann", "Bo"], seed=seed).write("y", 50)
        while not game.is_over:
            if game.player == "Bo":
                game = game.write(game.card().open_boxes[0], 0)
            else:
                game = game.play_turn(lambda game: game.legal_actions()[0])
        Path(f"{seed}.txt").write_text(game.to_record())
        lucks += re.findall(r"(\S+) by luck", yacht(f"review {seed}.txt").out)
    ann, bo = yacht("review 0.txt 1.txt --json").json["trend"]
    assert ann["mean_luck"] == pytest.approx(sum(map(float, lucks)) / 2, abs=0.01)
    assert len(lucks) == 2
    assert ann["decisions"] == 24
    assert bo["decisions"] == 0
    assert bo["mean_lost"] is None


def test_a_review_says_what_it_left_out(yacht):
    Path("g.txt").write_text(HEAD + "Ann: 11666 fh\nBo: sixes 24\nAnn: chance 9")
    ann, bo = yacht("review g.txt --json").json["players"]
    [decision] = ann["decisions"]
    assert decision["turn"] == 1
    assert decision["roll"] == 1
    assert decision["best"]["dice"] == [6, 6, 6]
    assert ann["lost"] == decision["loss"] == pytest.approx(11.2042, abs=1e-4)
    assert bo["left_out"] == 1
    assert bo["luck"] == bo["unjudged"]
    assert ann["expected"] == pytest.approx(
        solver_for("yahtzee").value(Game.read("g.txt").card("Ann"))
    )
    assert "1 turn with no dice noted, left out" in yacht("review g.txt").out


def test_the_trend_over_several_games(yacht):
    for number, slips in enumerate((0.6, 0.3, 0)):
        Path(f"{number}.txt").write_text(
            played("yahtzee", ["Ann"], number, slips=slips).to_record()
        )
    [trend] = yacht("review 0.txt 1.txt 2.txt --json").json["trend"]
    assert trend["lost_slope"] == pytest.approx(-trend["lost"][0] / 2)
    assert "a game" in yacht("review 0.txt 1.txt 2.txt", DOCS / "sample-record.txt").out


def test_a_record_of_format_2_opens_whole():
    game = Game.read(FIXTURES / "record-2.txt")
    noted = [(turn.player, turn.points, turn.final_only, turn.hinted) for turn in game.turns]
    assert noted == [("Bo", 18, False, (1,)), ("Ann", 9, True, ()), ("Ann", 22, False, ())]
    assert game.player == "Bo"
    assert game.dice == (1, 2, 3, 4, 5)
    assert game.so_far.hinted == (2,)
    assert game.to_record() == (FIXTURES / "record-2.txt").read_text().replace(
        "record 2", "record 5"
    )


def test_a_record_that_is_read_again_after_a_change_is_read_anew():
    start = "yacht record 5\nrules: yahtzee\nplayers: Ann\n\n"
    turns = ["Ann: ones 3", "Ann: twos 6", "Ann: threes 9", "Ann: fours 12"]
    for count, total in (3, 18), (4, 30), (2, 9), (3, 18):
        assert Game.from_record(start + "\n".join(turns[:count])).card().total == total
    changed = start + "\n".join(turns).replace("ones 3", "ones 1")
    assert Game.from_record(changed).card().total == 28
    assert Game.from_record(changed.replace("yahtzee", "kniffel")).rules.name == "kniffel"
