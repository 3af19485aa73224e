"""Saved games that can't be lost."""

import errno
import os
import shlex
import stat
import threading
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from games import TINY, played
from systems import needs_posix
from yacht_solver import Game, Move, Rules, SavedGame
from yacht_solver.files import atomic_write
from yacht_solver.game.seating import same_name
from yacht_solver.scorekeeping.bests import personal_best
from yacht_solver.scorekeeping.saved import ChangedError

GAMES = Path("data/games")
HEADER_WORDS = ["Seed", "goal", "Hints", "rules", "players", "start", "Computer", "yacht record"]
TYPED = ["", "", "", "", "undo", "none", "123", "333", "twos", "run 8", "y 12", "fix run 0"]
TYPED += ["hint", "123 run", "final 333 y", "final 122", "Seed: twos 2", "move to Seed", "keep 3"]
TYPED += ["rename Seed to Goal", "fix run to twos"]

names = st.sampled_from(HEADER_WORDS) | st.text(
    st.characters(exclude_categories=["Cs"]), min_size=1, max_size=8
).filter(str.strip)
FLAGS = ["--seed 7", "--hints ask", "--target 30", "--computer greedy"]
flags = st.lists(st.sampled_from(FLAGS), max_size=6)


@settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(names, names, flags, st.lists(st.sampled_from(TYPED), max_size=25))
def test_whatever_play_writes_it_reads_back(yacht, monkeypatch, first, second, flags, typed):
    saves, save = [], SavedGame.save

    def checked_save(saved, game, *move, **tap):
        save(saved, game, *move, **tap)
        saves.append(Game.read(saved.path) == game)

    Path("tiny.toml").write_text(TINY.to_toml())
    Path("g.txt").unlink(missing_ok=True)
    players = [first] if same_name(first, second) else [first, second]
    with monkeypatch.context() as patch:
        patch.setattr(SavedGame, "save", checked_save)
        words = f"play --rules tiny.toml --save g.txt {' '.join(flags)} --"
        assert yacht(words, *players, stdin="\n".join(typed)).code == 0
    assert all(saves)
    if "rename Seed to Goal" not in typed:
        assert Game.read("g.txt").players[: len(players)] == tuple(players)


def test_a_game_that_an_earlier_release_could_not_read_back_resumes():
    record = (
        "yacht record 1\nrules: yahtzee\n"
        'players: "Seed", "Goal", "Hints"\nseed: 7\nhints: ask\ngoal: win\n\n"Seed": 12456\n'
    )
    Path("g.txt").write_text(record)
    game = SavedGame.resume("g.txt").game
    assert game.seed == 7
    assert game.settings.hints == "ask"
    assert game.settings.goal == "win"
    assert game.to_record() == record.replace("record 1", "record 5")
    typed = Game.from_record("yacht record 1\nplayers: Seed\nSeed: 11666")
    assert typed.seed is None
    assert typed.dice == (1, 1, 6, 6, 6)


def test_of_two_writers_at_one_moment_one_saves_and_the_other_is_told():
    for _ in range(20):
        path = SavedGame(Game("yahtzee", ["Ann"]).write("ones", 3)).path
        writers, start = [SavedGame.resume(path) for _ in range(2)], threading.Barrier(2)
        refused = []

        def move(saved, points, start=start, refused=refused):
            game = saved.game.write("twos", points)
            start.wait()
            try:
                saved.save(game)
            except ChangedError:
                refused.append(saved)

        threads = [
            threading.Thread(target=move, args=pair) for pair in zip(writers, (2, 4), strict=True)
        ]
        for step in (threading.Thread.start, threading.Thread.join):
            list(map(step, threads))
        [late] = refused
        assert late.game.card().total == 3
        assert Game.read(path).card().total == (7 if late is writers[0] else 5)


@pytest.fixture
def full_disk(monkeypatch):
    """A list of the writes, counted from 1, that fail."""
    failing, writes, sync = [], [], os.fsync

    def fsync(file):
        if stat.S_ISDIR(os.fstat(file).st_mode):
            return
        writes.append(file)
        if len(writes) in failing:
            raise OSError(errno.ENOSPC, "No space left on device")
        sync(file)

    monkeypatch.setattr(os, "fsync", fsync)
    return failing


def test_a_full_disk_loses_no_move(yacht, full_disk):
    full_disk += [3, 4]
    ran = yacht("play Ann", stdin="ones 3\ntwos 4\nthrees 9\n")
    assert ran.code == 0
    assert ran.err.count("No space left") == 1
    [path] = GAMES.iterdir()
    assert Game.read(path).card().total == 16


def test_a_game_that_cannot_be_saved_is_printed(yacht, full_disk):
    full_disk += range(3, 99)
    ran = yacht("play Ann", stdin="ones 3\ntwos 4\n")
    assert ran.code == 1
    assert Game.from_record(ran.out[ran.out.index("yacht record") :]).card().total == 7
    assert [Game.read(path).card().total for path in GAMES.iterdir()] == [3]


def test_a_full_disk_leaves_no_empty_file(yacht, full_disk):
    full_disk.append(1)
    assert yacht("play Ann").code == 1
    assert list(GAMES.iterdir()) == []


def test_a_best_that_cannot_be_noted_is_found_in_the_saved_game(yacht):
    Path("data/bests.json").mkdir(parents=True)
    ran = yacht("play Ann --seed 5", stdin="\n" * 100)
    assert ran.code == 0
    assert "Can't note the personal best" in ran.err
    assert "first personal best" in ran.out
    assert personal_best(Rules.load("yahtzee"), "ann") == played("yahtzee", ["Ann"], 5).card().total


@pytest.mark.parametrize("dice", ["", "--virtual"])
def test_an_empty_game_does_not_hide_an_unfinished_one(yacht, dice):
    yacht("play Ann Bo", stdin="ones 3\n")
    [unfinished] = GAMES.iterdir()
    assert unfinished.stem in yacht(f"play bo ann {dice}", stdin="quit\n").err
    assert SavedGame.resume().path == unfinished.resolve()
    assert len(list(GAMES.iterdir())) == 1 + bool(dice)


def test_what_a_crash_left_is_tidied_or_passed_over():
    path = SavedGame(Game("yahtzee", ["Ann"]).write("ones", 3)).path
    (GAMES / "empty.txt").touch()
    (GAMES / "gone.txt").symlink_to("nowhere")
    stray = GAMES / "old.txt.1234.partial"
    stray.touch()
    os.utime(stray, (0, 0))
    assert SavedGame.resume().path == path
    assert not stray.exists()


def test_a_file_that_is_held_for_a_moment_is_replaced_after_all(monkeypatch):
    refusals, replace = [PermissionError()] * 2, os.replace

    def held(*arguments):
        if refusals:
            raise refusals.pop()
        replace(*arguments)

    monkeypatch.setattr(os, "replace", held)
    with atomic_write(Path("g.txt")) as file:
        file.write(b"new")
    assert Path("g.txt").read_text() == "new"
    assert refusals == []


def test_resume_and_advise_take_the_same_default_rules(yacht, monkeypatch):
    Path("g.txt").write_text("yacht record 1\nplayers: Ann\nAnn: ones 3\n")
    monkeypatch.setenv("YACHT_RULES", "yacht-dice")
    assert yacht("advise 12345 --card g.txt --json").json["rules"] == "yacht-dice"
    assert yacht("play --resume g.txt --json").json["rules"] == "yacht-dice"


def test_the_resume_hint_can_be_pasted_into_a_shell(yacht):
    name = "Ann's $game (1).txt"
    hint = yacht("play Ann --save", name, stdin="ones 3\n").out.splitlines()[-1]
    assert shlex.split(hint) == ["yacht", "play", "--resume", str(Path(name).resolve())]


def test_names_cannot_steer_a_terminal_or_a_book(yacht):
    name = "A\nB\u202eC"
    ran = yacht("play --seed 1 --save g.txt --json --roll-off", name, "Bo", stdin="\n" * 200)
    Path("r.toml").write_text(
        Rules({"name": "R\u202e", "dice": 1, "boxes": {"b\u202e": {"points": 1}}}).to_toml(),
        encoding="utf-8",
    )
    shown = ran.out + ran.err + yacht("review g.txt").out
    shown += yacht("export book --format md --rules r.toml").out + yacht("rules r.toml --toml").out
    assert "A B?C" in shown
    assert "A\nB" not in shown
    assert "\u202e" not in shown
    assert name in [row["name"] for row in ran.json["ranking"]]


@needs_posix
def test_a_save_syncs_its_folder_after_the_rename(monkeypatch):
    saved, synced = SavedGame(Game("yahtzee", ["Ann"])), []
    monkeypatch.setattr(
        os,
        "fsync",
        lambda file: synced.append((os.fstat(file).st_ino, "ones" in saved.path.read_text())),
    )
    saved.save(saved.game.write("ones", 3))
    assert (saved.path.parent.stat().st_ino, True) in synced


def test_correcting_a_finished_game_corrects_the_personal_best():
    game = Game("yahtzee", ["Ann"]).write("large_straight", 40)
    while not game.is_over:
        game = game.write(game.card().open_boxes[0], 0)
    first = SavedGame(game.undo())
    first.save(game)
    first.path.write_text(first.path.read_text().replace("straight 40", "straight 0"))
    assert personal_best(Rules.load("yahtzee"), "Ann") == 0
    later = SavedGame.open(first.id)
    later.save(later.game.play(Move("fix", player="Ann", box="ones", points=1)))
    later.path.unlink()
    assert personal_best(Rules.load("yahtzee"), "Ann") == 1
