"""Scripted games at the table."""

import shutil
import subprocess
from pathlib import Path

import pytest

from games import DOCS, FIXTURES, TINY, YACHT, played
from yacht_solver import Game, InputError, Move, Rules, SavedGame
from yacht_solver.scorekeeping import store
from yacht_solver.scorekeeping.bests import personal_best
from yacht_solver.scorekeeping.store import saved_files

ENTER = "\n" * 400


def last_game():
    return Game.read(max(Path("data/games").iterdir(), key=lambda p: (p.stat().st_mtime_ns, p)))


def lines(*typed):
    return "\n".join(typed) + "\n"


@pytest.fixture
def tiny():
    Path("tiny.toml").write_text(TINY.to_toml())
    return "--rules tiny.toml"


@pytest.mark.parametrize("count", [1, 3, pytest.param(8, marks=pytest.mark.slow)])
def test_enter_plays_a_seeded_game_perfectly(yacht, count):
    names = [f"Player_number_{n}" for n in range(count)]
    ran = yacht("play --seed 5 --save g.txt", *names, stdin=ENTER)
    assert Game.read("g.txt") == played("yahtzee", names, 5).with_settings(hints="always")
    assert ran.out.count("No mistakes") == count
    assert max(len(line) for line in ran.out.splitlines() if "g.txt" not in line) < 80


@pytest.mark.parametrize("count", [1, 3, pytest.param(8, marks=pytest.mark.slow)])
def test_a_whole_game_with_real_dice_typos_undo_and_an_extra_yahtzee(yacht, count):
    turns = [
        ["5555", "55512", "556", "555", "help", "12", "undo", "55", "yahtzee"],
        ["44444", "chance", "fours"],
        ["44444", "undo", "4 4 4 4 4", "large"],
        *([f"{box} 0"] for box in ("1s", "2s", "3s", "5s", "6s", "3k", "4k", "fh", "ss")),
        ["chance 9", "undo", "chance 20"],
    ]
    script = [line for turn in turns for _ in range(count) for line in turn]
    ran = yacht("play", *"ABCDEFGH"[:count], stdin=lines(*script, ""))
    assert [card.total for card in last_game().cards] == [50 + 120 + 140 + 20] * count
    for shown in ("is 4 dice", "Can't keep '556'", "forced joker rule", "As a joker", "left out"):
        assert shown in ran.out
    assert ("tie for first with 330" if count > 1 else "first personal best") in ran.out


@pytest.mark.parametrize("count", [1, 3, pytest.param(8, marks=pytest.mark.slow)])
def test_a_killed_game_resumes_where_it_was(yacht, count):
    names = list("ABCDEFGH"[:count])
    command = [*YACHT, "play", "--seed", "9", *names]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as game:
        game.stdin.write("\n" * 20 + "help\n")
        game.stdin.flush()
        assert any("take back the last step" in line for line in game.stdout)
        game.kill()
    assert sum(len(t.rolls) for t in last_game().turns) + len(last_game().keeps) == 20
    yacht("play --resume", stdin=ENTER)
    assert last_game() == played("yahtzee", names, 9).with_settings(hints="always")
    assert len(list(Path("data/games").iterdir())) == 1
    assert "no unfinished game" in yacht("play --resume").err


def test_when_hints_are_shown(yacht):
    script = lines("11666", "", "fh", "12345", "hint", "")
    asked = yacht("play --hints ask", stdin=script).out
    assert asked.count("Best:") == 1
    assert "loses" not in asked
    assert [turn.box for turn in last_game().turns] == ["full_house", "large_straight"]
    assert (
        "That loses 11.20 points; better: keep 6 6 6."
        in yacht("play --hints mistakes", stdin=script).out
    )
    assert "Best:" not in yacht("play --resume", stdin="11666\n").out


def test_undo_goes_back_past_computer_players(yacht):
    yacht(
        "play Ann --seed 1 --computer greedy --computer Hal=optimal",
        stdin=lines("chance", "undo", "undo"),
    )
    game = last_game()
    assert game.players == ("Ann", "Greedy", "Hal")
    assert game.turns == ()
    assert len(game.rolls) == 1


def test_fixing_an_entry_and_undoing_the_fix(yacht):
    script = ["ones 3", "ones 2", "fix ones 4", "fix Bo ones to twos 4", "fix Ann: 1s 1", "undo"]
    assert "Say who" in yacht("play Ann Bo", stdin=lines(*script)).out
    assert [card.filled for card in last_game().cards] == [{"ones": 3}, {"twos": 4}]


def test_rolling_for_who_starts(yacht):
    script = ["11111", "undo", "66661", "oops", "66652", "11111", "12345", "23456"]
    assert "Bo starts." in yacht("play Ann Bo Cy --roll-off", stdin=lines(*script)).out
    assert last_game().players == ("Bo", "Cy", "Ann")


def test_starting_from_a_sheet_and_playing_to_win(yacht):
    sheet = DOCS / "sample-sheet.csv"
    ran = yacht("play --seed 2 --win --computer Bo=win --json --card", sheet, stdin=ENTER)
    assert [player["left_out"] for player in ran.json["players"]] == [10, 10]
    for shown in ("Wins (estimate)", "Chance to win", "(exact)"):
        assert shown in ran.err


def test_computers_alone(yacht, tiny):
    result = yacht(f"play {tiny} --computer optimal --computer optimal --json").json
    assert [(p["name"], p["lost"]) for p in result["players"]] == [("Optimal", 0), ("Optimal 2", 0)]


def test_personal_bests(yacht, tiny):
    def solo(run, *more):
        script = lines("twos 2", "threes 3", f"run {run}", "y 0", *more)
        return yacht(f"play Ann {tiny} --beat-best", stdin=script).out

    assert "no personal best yet" in solo(8, "fix run 0")
    assert "13 is a new personal best, beating 5" in solo(8)
    assert "8 short of your personal best, 13" in solo(0)
    assert "Chance of at least 14" in yacht(f"play ann {tiny} --beat-best", stdin="123\n").out
    assert personal_best(Rules.load("yahtzee"), "Ann") is None


def test_format_1_bests_open_and_damaged_ones_are_kept():
    Path("data").mkdir()
    shutil.copy(FIXTURES / "bests-1.json", "data/bests.json")
    assert personal_best(Rules.load("yahtzee"), "Ann") == 287
    Path("data/bests.json").write_text("{cut")
    game = played("yahtzee", ["Ann"], 1)
    with pytest.warns(UserWarning, match="It is kept as"):
        SavedGame(game.undo()).save(game)
    assert [path.read_text() for path in Path("data").glob("bests-*.json")] == ["{cut"]
    assert personal_best(Rules.load("yahtzee"), "Ann") == game.card().total


def test_saving_never_overwrites_another_file(yacht):
    typed = "yacht record 1\nplayers: Ann\n# my notes\nAnn: ones 3\n"
    Path("mine.txt").write_text(typed)
    with pytest.raises(InputError, match="already exists"):
        SavedGame(Game("yahtzee", ["Ann"]), "mine.txt")
    yacht("play --resume mine.txt", stdin="twos 4\n")
    assert Path("mine.txt").read_text() == typed
    assert last_game().card().total == 7

    first, second = SavedGame.resume(), SavedGame.resume()
    first.save(first.game.write("threes", 3))
    with pytest.raises(InputError, match="Something else has changed"):
        second.save(second.game.write("threes", 9))
    assert Game.read(second.path).card().total == 10


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("a b c d e f g h i", "9 players"),
        ("Ann ann", "Two players"),
        ("Ann --win", "needs opponents"),
        ("Ann Bo --beat-best", "solo"),
        ("--computer clever", "not a strategy"),
        ("Ann --resume --seed 0", "just --resume"),
        ("--save nowhere/g.txt", "Can't save"),
    ],
)
def test_bad_ways_to_start(yacht, words, message):
    ran = yacht(f"play {words}")
    assert ran.code == 2
    assert not Path("data").exists()
    assert message in ran.err


def test_a_turn_on_one_line_and_a_turn_of_final_dice(yacht):
    ran = yacht("play Ann --json", stdin=lines("11666 fh", "final 11666 chance", "33345 keep 333"))
    first, second = last_game().turns
    assert first.final_only is False
    assert second.final_only is True
    assert last_game().keeps == ((3, 3, 3),)
    judged = [(each["turn"], each["roll"]) for each in ran.json["players"][0]["decisions"]]
    assert judged == [(1, 1), (2, 3), (3, 1)]


@pytest.mark.parametrize(
    ("typed", "cards"),
    [
        (["33345 threes", "fix threes to 3k"], {"Ann": {"three_of_a_kind": 18}, "Bo": {}}),
        (["33345 threes", "move to Bo"], {"Ann": {}, "Bo": {"threes": 9}}),
        (["33345 threes", "move to Bo", "undo"], {"Ann": {"threes": 9}, "Bo": {}}),
        (["Bo: ones 2", "twos 4"], {"Ann": {"twos": 4}, "Bo": {"ones": 2}}),
        (["ones 2", "rename Ann to Anna"], {"Anna": {"ones": 2}, "Bo": {}}),
        (["ones 2", "ones 3", "move Ann: ones to Bo"], {"Ann": {"ones": 2}, "Bo": {"ones": 3}}),
        (["ones 2", "rename Ann to bo", "fix ones to twos"], {"Ann": {"ones": 2}, "Bo": {}}),
    ],
)
def test_slips_are_mended_or_refused(yacht, typed, cards):
    assert yacht("play Ann Bo", stdin=lines(*typed)).code == 0
    assert {name: last_game().card(name).filled for name in last_game().players} == cards


def test_a_slip_points_to_the_way_out(yacht):
    def said(*typed):
        return " ".join(yacht("play Ann", stdin=lines(*typed)).out.split())

    assert "can type, type help" in said("what")
    assert "type undo" in said("11666", "keep 55")


@pytest.mark.parametrize("count", [1, 2, 4, 8])
def test_the_end_screen_fits_a_terminal(yacht, count):
    game = played("yahtzee", [f"A rather long name, number {n}" for n in range(count)], 3, slips=1)
    Path("g.txt").write_text(game.undo().to_record())
    screen = yacht("play --resume g.txt", stdin="\n\n").out.rpartition("or fix> ")[2].splitlines()
    assert len(screen) <= 23
    assert max(len(line) for line in screen[:-1]) < 80


def typed_around(monkeypatch, *lines):
    """Lines for the prompt. A function among them is run there, as a phone's move would be."""
    lines = iter(lines)

    def next_line(_):
        while callable(line := next(lines, "quit")):
            saved = SavedGame.open(store.latest().stem)
            saved.save(line(saved.game))
        return line

    monkeypatch.setattr("builtins.input", next_line)


def test_an_open_terminal_follows_a_phone(yacht, monkeypatch):
    typed_around(
        monkeypatch,
        "ones 3",
        lambda game: game.write("fours", 12),
        "fours 12",
        "twos 4",
        lambda game: game.play(Move("fix", player="Ann", box="ones", points=2)),
        "ones 1",
        lambda game: game.write("chance", 30),
    )
    out = yacht("play Ann Bo").out
    [path] = list(saved_files())
    assert [card.filled for card in Game.read(path).cards] == [
        {"ones": 2, "twos": 4, "chance": 30},
        {"ones": 1, "fours": 12},
    ]
    assert out.count("That line was not used") == 1


def test_a_fix_keeps_its_bonus_and_is_undone_after_a_restart(yacht):
    out = yacht("play Ann", stdin="yahtzee 50\nfours 12\nls 40 bonus\nfix ls to ss 30\n").out
    assert "to Ann's 30 with its bonus in Small Straight" in " ".join(out.split())
    assert SavedGame.resume().game.card().total == 192
    out = yacht("play --resume", stdin="fix ss 30 no bonus\nclear fours\nundo\nundo\nundo\n").out
    assert "Taken back: clearing Ann's 12 in Fours." in out
    assert SavedGame.resume().game.card().filled["large_straight"] == 40


def test_a_computer_keeps_its_dice_after_an_undo(yacht):
    out = yacht("play Ann --computer greedy", stdin="ones 3\nundo\ntwos 4\n").out
    first, second = (line for line in out.splitlines() if line.strip().startswith("Greedy: "))
    assert first == second


def test_hints_can_be_off(yacht):
    out = yacht("play Ann --hints never", stdin="11666\nhint\nones\n").out
    assert "Hints are off" in out
    assert "6 6 6 and" not in out
    assert "That loses" not in out
