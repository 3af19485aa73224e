"""Bots from the command line, and nowhere else."""

import subprocess
import sys
from pathlib import Path

import pytest

from games import TINY, YACHT, solver_for
from yacht_solver import Game, InputError

BOT = """\
from dataclasses import dataclass

print("loaded")

@dataclass
class Taste:
    face: int = 3

def play(at):
    return max(at.points, key=at.points.get)

def crash(at):
    return divide(len(at.card.filled))

def divide(filled):
    return 1 / filled

def leave(at):
    raise SystemExit

def forget(at):
    pass
"""


@pytest.fixture(autouse=True)
def bot(monkeypatch):
    Path("r.toml").write_text(TINY.to_toml())
    Path("mybot.py").write_text(BOT)
    Path("OLD.PY").write_text(BOT, "utf-8-sig", newline="\r\n")
    monkeypatch.setenv("YACHT_RULES", "r.toml")
    monkeypatch.setattr("sys.path", sys.path.copy())
    monkeypatch.setattr("yacht_cli.bots._folders", [])
    yield
    for name in ("mybot", "taste"):
        sys.modules.pop(name, None)


@pytest.mark.parametrize("name", ["mybot.py:play", "mybot:play", "./mybot.py: play", "OLD.PY:play"])
def test_a_bot_plays_as_it_does_in_the_library(yacht, name):
    answer = yacht("simulate --seed 1 --games 99 --against greedy --json --strategy", name).json
    result = solver_for(TINY).simulate(
        99, 1, lambda at: max(at.points, key=at.points.get), ["greedy"]
    )
    assert [each["strategy"] for each in answer["players"]] == [name, "greedy"]
    assert answer["players"][0]["win_share"] == result.win_share
    assert answer["even_at"] == result.even_at
    assert answer["percentiles"]["50"] == result.percentiles[50]


def test_a_round_robin_is_a_table(yacht):
    words = (
        "simulate --seed 1 --games 200 --round-robin mybot.py:play,expected --round-robin random"
    )
    pairs, text = yacht(words, "--json").json["pairs"], yacht(words).out
    assert [pair["strategies"] for pair in pairs] == [
        ["mybot.py:play", "expected"],
        ["mybot.py:play", "random"],
        ["expected", "random"],
    ]
    assert "2.   mybot.py:play" in text
    assert f"{pairs[0]['win_share']:.2%}" in text


def test_a_head_start_below_0_is_told_as_the_rivals(yacht):
    words = "simulate --seed 1 --games 999 --against random --head-start 5"
    even_at, text = yacht(words, "--json").json["even_at"], " ".join(yacht(words).out.split())
    assert f"a head start of {-even_at} points for random" in text


def test_an_error_names_the_position_and_shows_the_bots_traceback(yacht):
    ran = yacht("simulate --against mybot.py:crash --json")
    assert ran.code == 2
    assert ran.out == ""
    assert ", roll 1, <Scorecard Tiny: empty>" in ran.err
    assert [line.split()[-1] for line in ran.err.splitlines() if "File" in line] == [
        "crash",
        "divide",
    ]
    assert ran.err.endswith("ZeroDivisionError: division by zero\n")


@pytest.mark.parametrize(
    ("words", "fault"),
    [
        ("--strategy mybot.py", "Choose mybot.py:play, mybot.py:crash"),
        ("--strategy mybot.py:", "needs a function's name"),
        ("--strategy mybot.py:paly", "has no function 'paly'"),
        ("--strategy mybot.py:Taste", "is not a function"),
        ("--strategy mybto.py:play", "There is no file 'mybto.py'"),
        ("--strategy mybto:play", "no module that can be imported"),
        ("--strategy bots/mybot:play", "For a file, end it in .py"),
        ("--strategy mybot.py:forget", "None is not a move"),
        ("--strategy mybot.py:leave", "SystemExit"),
        ("--strategy typo.py:play", "SyntaxError"),
        ("--strategy needy:play", "No module named 'nothing_so_called'"),
        ("--strategy target:many", "is not a strategy"),
        ("--round-robin greedy", "2 to 16"),
        ("--round-robin greedy,random --head-start 0", "--head-start doesn't go with"),
    ],
)
def test_a_slip_is_explained(yacht, words, fault):
    Path("typo.py").write_text("def play(at)\n")
    Path("needy.py").write_text("import nothing_so_called\n")
    ran = yacht(f"simulate {words}")
    assert ran.code == 2
    assert fault in ran.err


def test_files_of_one_name_stay_apart_and_find_their_neighbours(yacht):
    for folder, move in (("a", 0), ("b", -1)):
        Path(folder).mkdir()
        Path(folder, "taste.py").write_text(f"MOVE = {move}")
        Path(folder, "random.py").write_text(
            "from taste import MOVE\nplay = lambda at: at.legal_actions()[MOVE]"
        )
    answer = yacht(
        "simulate --games 40 --json --round-robin a/random.py:play,b/random.py:play"
    ).json
    assert answer["players"][0]["mean"] != answer["players"][1]["mean"]
    assert hasattr(sys.modules["random"], "Random")


def test_what_a_bot_wrote_is_not_lost_at_the_exit():
    Path("logger.py").write_text(
        "log = open('log.txt', 'w')\n"
        "def play(at):\n    log.write('x')\n    return at.legal_actions()[0]\n"
    )
    subprocess.run([*YACHT, "simulate", "--games=3", "--strategy=logger.py:play"], check=True)
    assert Path("log.txt").read_text() == "x" * 3 * len(TINY.boxes)


@pytest.mark.parametrize("name", ["trap.py:play", "trap:play"])
def test_nothing_else_loads_code(yacht, client, name):
    Path("trap.py").write_text("open('sprung', 'w').close()")
    sys.path.append(str(Path.cwd()))
    record = Game("crag", ["Ann", "Hal"], computers={"Hal": "greedy"}).to_record()
    record = record.replace("greedy", name)
    assert yacht("play Ann --computer", name).code == 2
    assert client.send("/api/games", {"players": ["Hal"], "computers": {"Hal": name}}).status == 400
    assert client.send("/api/review", {"record": record}).status == 400
    with pytest.raises(InputError, match="not a strategy"):
        Game.from_record(record)
    with pytest.raises(InputError, match="only the command line"):
        solver_for(TINY).round_robin(["greedy", name])
    assert not Path("sprung").exists()
