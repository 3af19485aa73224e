"""Among very many games, few files are looked at, and the answers are still the same."""

import os
from pathlib import Path

import pytest

from games import played
from test_evenings import ONE, keep
from yacht_solver import Evening, Game, Move, SavedGame
from yacht_solver.scorekeeping import game_index, overview
from yacht_solver.scorekeeping.bests import personal_best
from yacht_solver.scorekeeping.listing import GameEntry
from yacht_solver.scorekeeping.store import games_folder, saved_files


@pytest.fixture(autouse=True)
def looked_at(monkeypatch, empty_cache):
    """Any number of games is very many. It gives how many files each listing looked at."""
    counts, records_by_name = [], game_index.records_by_name

    def counted(names):
        counts.append(len(names))
        return records_by_name(names=names)

    monkeypatch.setattr(overview, "_MANY", 0)
    monkeypatch.setattr(game_index, "_RECENT", 1)
    monkeypatch.setattr(game_index, "records_by_name", counted)
    return counts


def dated(date, **scores):
    saved = SavedGame.open(keep(f"paper-{date}", **scores))
    saved.save(saved.game.play(Move("date", date=date)))
    return saved


def as_if_later():
    """A folder's time has only a few milliseconds' precision."""
    later = games_folder().stat().st_mtime_ns + 10**9
    os.utime(games_folder(), ns=(later, later))


def test_a_dated_game_joins_an_evening_that_went_on_overnight_and_no_other():
    keep("2026-02-28-230000", Ann=6, Bo=6)
    keep("2026-03-01-010000", Ann=6, Bo=6)  # This one belongs to the night before.
    first, second = keep("2026-03-01-220000", Ann=1, Bo=2), keep("2026-03-02-020000", Ann=3, Bo=4)
    saved = dated("2026-03-01", Ann=1, Bo=1)
    assert Evening.up_to(saved).games == [first, second, saved.id]


def test_a_night_that_began_the_day_before_is_not_a_dated_games_evening():
    keep("2026-02-28-230000", Ann=6, Bo=6)
    keep("2026-03-01-010000", Ann=6, Bo=6)
    assert Evening.up_to(dated("2026-03-01", Ann=1, Bo=1)) is None


def test_taps_list_the_games_once_and_still_see_each_other(looked_at):
    other = SavedGame.open(keep("2026-03-01-220000", Ann=1, Bo=None))
    saved = dated("2026-03-01", Ann=1, Bo=None)
    assert Evening.up_to(saved) is None
    other.save(other.game.write("chance", 5))
    saved.save(saved.game.write("chance", 2))
    assert Evening.up_to(saved).points == {"Bo": 7, "Ann": 2}
    assert len(looked_at) == 1


def test_a_game_from_another_program_is_noticed():
    saved = dated("2026-03-01", Ann=1, Bo=1)
    assert Evening.up_to(saved) is None
    keep("2026-03-01-220000", Ann=1, Bo=2)
    as_if_later()
    assert Evening.up_to(saved).points == {"Bo": 3, "Ann": 2}


def test_the_personal_best_follows_a_correction():
    keep("a", Ann=3)
    best = SavedGame.open(keep("b", Ann=6))
    assert personal_best(ONE, "ann") == 6
    assert personal_best(ONE, "Ann", besides="b") == 3
    best.save(best.game.play(Move("fix", box="chance", points=2, player="Ann")))
    assert personal_best(ONE, "Ann") == 3


def test_adding_finds_an_old_game_among_like_ones_and_looks_at_few(yacht, looked_at):
    games = [played("generala", ["Ann", "Bo"], seed) for seed in range(8)]
    for game in games:
        SavedGame(game)
    GameEntry.all()
    for name, game in ("old", games[2]), ("new", played("generala", ["Ann", "Bo"], 99)):
        Path(name).write_text(game.to_record())
    added = yacht("add old new --json").json
    assert Game.read(games_folder() / f"{added['unchanged'][0]}.txt") == games[2]
    assert len(added["added"]) == 1
    assert len(saved_files()) == 9
    assert looked_at[1:] == [2]  # They are the latest game and the lock.
