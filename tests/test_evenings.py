"""Evenings, the league, dates, and taking results along."""

import csv
import io
import os
import shutil
import time
from pathlib import Path

import pytest
from playwright.sync_api import expect

from games import DOCS, FIXTURES
from phones import MARKUP, button, faults_on, settled, tap, write
from yacht_solver import Evening, Game, History, InputError, Move, Rules, SavedGame
from yacht_solver.scorekeeping import backup, store
from yacht_solver.scorekeeping.intake import Intake
from yacht_solver.scorekeeping.store import games_folder, saved_files

ONE = Rules({"name": "One", "dice": 1, "boxes": {"chance": {"points": "sum"}}})


def keep(game_id, rules=ONE, **scores):
    """A game as it would be saved at that time. A score of None is still to come."""
    game = Game(rules, scores)
    for name, points in scores.items():
        game = game.write("chance", points, player=name) if points else game
    games_folder().mkdir(parents=True, exist_ok=True)
    (games_folder() / f"{game_id}.txt").write_text(game.to_record())
    return game_id


def tables(**narrowing):
    return [(each.games, each.points, each.wins) for each in History.load(**narrowing).evenings]


def test_an_evening_runs_past_midnight_and_through_changes_and_a_backup(tmp_path):
    earlier = keep("2026-03-01-130000", Ann=6, Bo=1)
    first = keep("2026-03-01-190001", Ann=5, Bo=2)
    keep("2026-03-01-200000", Cy=6, Di=6)
    keep("2026-03-01-203000", ONE.changed({"rolls": 2}), Ann=6, Bo=None)
    SavedGame.open(keep("2026-03-01-210000", Bo=6, Ann=1)).delete()
    keep("2026-03-01-233000", Bo=6, Ann=None)
    second = keep("2026-03-02-053000", BO=4, ann=3)
    third = keep("2026-03-02-053000_2", Ann=2, Bo=2)
    wanted = ([first, second, third], {"Ann": 10, "Bo": 8}, {"Ann": 2, "Bo": 2})
    assert tables()[::2] == [wanted, ([earlier], {"Ann": 6, "Bo": 1}, {"Ann": 1, "Bo": 0})]
    assert tables(period="evening") == [wanted]
    assert Evening.up_to(SavedGame.open(second)).points == {"ann": 8, "BO": 6}
    assert Evening.up_to(SavedGame.open(first)) is None

    before, zipped = tables(), backup.pack()
    shutil.rmtree(tmp_path / "data")
    Intake(backup.unpack(zipped)).take()
    assert tables() == before


def test_the_league_goes_by_dates_and_by_what_is_asked(yacht):
    keep("2025-12-31-200000", Ann=1, Bo=6)
    for day in ("01-01", "01-15"):
        keep(f"2026-{day}-200000", Ann=2, Bo=1)
    keep("2026-01-31-235959", Bo=6, Ann=1)
    keep("2026-01-20-200000", Cy=4)
    keep(time.strftime("%Y-%m-%d-000000"), Di=1)

    def league(words):
        return [(p["name"], p["points"]) for p in yacht(f"history --json {words}").json["players"]]

    january = "--since 2026-01-01 --until 2026-01-31"
    assert league(january) == [("Ann", 5), ("Bo", 8), ("Cy", 4)]
    assert [name for name, _ in league(f"{january} --rank points")] == ["Bo", "Ann", "Cy"]
    assert [name for name, _ in league(f"{january} --rank mean")] == ["Cy", "Bo", "Ann"]
    assert league("--this month") == league("--this evening") == [("Di", 1)]
    assert "Scores over time" in yacht("history").out
    assert "Swap the dates" in yacht("history --since 2026-02-01 --until 2026-01-01").err
    assert "is not a date" in yacht("history --since 2026-02-30").err


def test_the_csv_has_a_line_for_each_game_and_player_and_names_stay_text(yacht, client):
    game = keep("2026-03-01-190000", **{"=1+1": 2, "Åsa, Jr.": 5})
    text = yacht("history --csv").out
    rows = list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"))))
    found = [(row["game"], row["player"], row["score"], row["place"]) for row in rows]
    assert found == [(game, "'=1+1", "2", "2"), (game, "Åsa, Jr.", "5", "1")]
    assert client.send("/history/csv").text.splitlines()[1:] == text.splitlines()[1:]


@pytest.mark.parametrize(
    ("language", "separator"),
    [("en", ","), *((code, ";") for code in ("de", "sv", "fr", "es", "hr"))],
)
def test_the_apps_csv_is_split_as_the_languages_spreadsheets_expect(client, language, separator):
    names = ["a;=1+1", "b,=1+1"]
    keep("2026-03-01-190000", **dict.fromkeys(names, 2))
    text = client.send("/history/csv", accept_language=language).text
    rows = csv.DictReader(io.StringIO(text), delimiter=separator)
    assert [row["player"] for row in rows] == names
    assert all(f'"{name}"' in text for name in names)


def test_a_paper_game_gets_its_date_and_a_date_can_be_mended(yacht, tmp_path):
    sheet = DOCS / "sample-sheet.csv"
    [game] = yacht("add --json --date 2026-02-03", sheet).json["added"]
    assert yacht("add --json", sheet).json["unchanged"] == [game]
    old = backup.pack()
    assert yacht("add --json --date 2026-2-4", sheet).json["updated"] == [game]
    assert yacht(f"add --json --date 2026-02-05 {game}").json["updated"] == [game]
    time_of = (path := store.path_of(game)).stat().st_mtime
    os.utime(path, (time_of + 10,) * 2)  # A zip has times to two seconds.
    new = backup.pack()
    for backups in ([old], [old, new], [new, old]):
        Intake(backup.unpack(backups[0])).take()
        Intake(backup.unpack(backups[-1])).take()
        assert [(each.id, each.date) for each in History.load().games] == [(game, "2026-02-05")]
        shutil.rmtree(tmp_path / "data")
    assert "is not a date" in yacht("add --date 3.2.2026", sheet).err


@pytest.mark.parametrize("date", ["2972-01-02", "0026-12-24"])
def test_a_date_that_can_only_be_a_slip_is_refused(yacht, client, date):
    game = keep("2026-03-01-190000", Ann=5, Bo=2)
    assert "Check the year" in yacht(f"add {game} --date {date}").err
    reply = client.send(f"/api/games/{game}/moves", {"action": "date", "date": date})
    assert "Check the year" in reply.json["error"]
    assert SavedGame.open(game).date == "2026-03-01"


def test_a_stored_date_that_is_still_to_come_is_not_this_evening(yacht):
    game = keep("2026-03-01-190000", Ann=5, Bo=2)
    Path("slip.txt").write_text(
        Game(ONE, ["Cy"]).write("chance", 1).with_settings(date="2972-01-02").to_record()
    )
    assert "still to come" in yacht("add slip.txt").err
    assert [each.id for each in History.load(period="evening").games] == [game]


@pytest.mark.parametrize("date", [None, "2026-02-02"])
def test_playing_again_after_a_game_of_another_day_gives_every_phone_one_game(client, date):
    saved = SavedGame.open(keep("2026-03-01-190000", Ann=5, Bo=2))
    saved.save(saved.game.with_settings(date=date))
    first, second = (client.ask(f"/api/games/{saved.id}/again", b"")["id"] for _ in range(2))
    assert first == second != saved.id


def test_games_of_which_only_the_day_is_known_join_that_days_evening():
    live = keep("2026-03-01-190000", Ann=5, Bo=2)
    paper = [keep(f"2026-04-0{day}-120000", Ann=1, Bo=3) for day in (1, 5)]
    for saved in map(SavedGame.open, paper):
        saved.save(saved.game.play(Move("date", date="2026-03-01")))
    assert tables() == [([live, *paper], {"Bo": 8, "Ann": 7}, {"Bo": 2, "Ann": 1})]


def test_a_format_4_record_opens_whole():
    game = Game.read(FIXTURES / "record-4.txt")
    assert game.settings.date == "2026-12-24"
    assert game.players == ("Ann", "date")
    assert game.announced == "ones@announced"
    assert [card.total for card in game.cards] == [136 + 3, 82]
    assert game.to_record() == (FIXTURES / "record-4.txt").read_text().replace("d 4", "d 5", 1)
    with pytest.raises(InputError, match="needs format 4"):
        Game.from_record("yacht record 3\nplayers: Ann\ndate: 2026-12-24\n")


def test_playing_again_in_the_terminal(yacht):
    Path("one.toml").write_text(ONE.to_toml())
    first = yacht("play Ann Bo --rules one.toml", stdin="chance 5\nchance 2\n\n").out
    second = yacht("play --again", stdin="chance 4\nchance 3\n\n").out
    assert "evening" not in first
    assert "This evening: Bo 6 (0 wins), Ann 5 (1 win)" in second
    assert "after 2 games: Ann 8 (1 win), Bo 6 (1 win)" in second


@pytest.mark.slow
def test_three_games_in_a_row_on_two_phones(client, phone):
    first = SavedGame(Game(ONE, ["Ann", MARKUP], keeping="scores"))
    page, other = (phone(f"{client.url}/games/{first.id}") for _ in range(2))
    for number, scores in enumerate([(5, 2), (6, 1), (3, 3)]):
        expect(page.locator(".evening")).to_have_count(min(number, 1))
        write(page, 0, "chance", scores[0])
        write(page, 1, "chance", scores[1])
        expect(page.locator("#ending")).to_be_visible()
        expect(page.locator("#evening")).to_have_count(min(number, 1))
        if number < 2:
            tap(button(page, "Play again"))
            tap(other.get_by_role("link", name="Join the next game"))
            for each in (page, other):
                expect(each.locator("#ending")).to_have_count(0)
        assert page.url == other.url
    assert settled(page).players[0] == "Ann"
    assert len(list(saved_files())) == 3
    expect(page.locator("#evening tbody tr").first).to_have_text(f"{MARKUP}112")
    tap(button(page, "Share this table"))
    assert f"{MARKUP}: 11 points, 2 wins\nAnn: 9" in page.locator("#evening textarea").input_value()
    assert faults_on(page) == []

    page.goto(f"{client.url}/games/{first.id}/review")
    page.get_by_label("Played on").fill("2025-05-05")
    tap(button(page, "Change the date"))
    expect(page.get_by_text("now dated").first).to_be_visible()
    page.goto(f"{client.url}/history")
    expect(page.locator(".graph circle")).to_have_count(6)
    assert faults_on(page) == []
    page.get_by_label("Games of").select_option("dates")
    page.get_by_label("To", exact=True).fill("2025-05-05")
    tap(button(page, "Show"))
    expect(page.get_by_text("1 saved game")).to_be_visible()
