"""A file is added once, however it has grown or been corrected, and never in another's place."""

import html
import os
import re
from pathlib import Path
from random import Random
from urllib.parse import urlencode

import pytest

from games import DOCS, solver_for
from yacht_solver import Game, Move, SavedGame
from yacht_solver.scorekeeping.backup import GameFile
from yacht_solver.scorekeeping.intake import Intake
from yacht_solver.scorekeeping.listing import GameEntry
from yacht_solver.scorekeeping.store import saved_files

RECORD = (DOCS / "sample-record.txt").read_text(encoding="utf-8")
GAME = Game.from_record(RECORD)
CARDS = {name: dict(GAME.card(name).filled) for name in GAME.players}


def after(turns):
    return Game.from_record("".join(RECORD.splitlines(keepends=True)[: 4 + turns]))


def sheet_of(cards):
    """From filled boxes by heading."""
    rows = [["Name: Oma" if "Game 1" in cards else "", *cards]]
    rows += [
        [box.name, *(card.get(box.name, "") for card in cards.values())] for box in GAME.rules.boxes
    ]
    return "".join(",".join(map(str, row)) + "\n" for row in rows)


def sheet_after(turns):
    return sheet_of({name: after(turns).card(name).filled for name in GAME.players})


def perfect_cards(count, seed=0):
    """Good players' cards are more alike than others'."""
    for number in range(count):
        game = Game("yahtzee", ["Ann"], seed=1000 * seed + number)
        while not game.is_over:
            game = game.play_turn(lambda game: solver_for("yahtzee").hint(game).best)
        yield {turn.box: turn.points for turn in game.turns}


def long_ago():
    for path in list(saved_files()):
        os.utime(path, (1_600_000_000, 1_600_000_000))


@pytest.fixture
def add(yacht):
    def run(text, flags=""):
        Path("game.txt").write_text(text, encoding="utf-8")
        return yacht(f"add game.txt --json {flags}").json

    return run


@pytest.mark.parametrize("second", [RECORD, sheet_after(26)], ids=["record", "sheet"])
@pytest.mark.parametrize("first", [after(12).to_record(), sheet_after(12)], ids=["record", "sheet"])
def test_a_file_that_continues_a_game_replaces_it(add, first, second):
    [game_id] = add(first)["added"]
    long_ago()
    assert add(second)["updated"] == [game_id]
    assert add(first)["unchanged"] == [game_id]
    assert add(second)["unchanged"] == [game_id]
    game = SavedGame.open(game_id).game
    assert game.ranking() == GAME.ranking()
    dice_given = max(each.count("\nAnn: ") + each.count("\nBo: ") for each in (first, second))
    assert sum(bool(turn.rolls) for turn in game.turns) == dice_given


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (sheet_of(CARDS), sheet_of(CARDS | {"Bo": CARDS["Bo"] | {"ones": 2}})),
        (sheet_after(14), sheet_after(14).replace("chance,19", "chance,20")),
        (sheet_after(14), sheet_after(26).replace("chance,19", "chance,20")),
        (RECORD, RECORD.replace("22456 chance 19", "23456 chance 20")),
    ],
    ids=["finished", "half", "played on", "record"],
)
def test_a_correction_replaces_the_game_says_so_and_can_be_undone(add, first, second):
    [game_id] = add(first)["added"]
    before = SavedGame.open(game_id).game
    added = add(second)
    assert added["updated"] == [game_id]
    assert f"corrects {game_id}" in added["notices"][0]
    assert add(first)["unchanged"] == [game_id]
    saved = SavedGame.open(game_id)
    assert saved.game.cards == Game.from_bytes(second.encode()).cards
    assert saved.last_step.before.cards == before.cards


def test_a_name_can_be_corrected_and_players_reseated(add):
    [game_id] = add(sheet_of(CARDS))["added"]
    assert add(sheet_of({"Anna": CARDS["Ann"], "Bo": CARDS["Bo"]}))["updated"] == [game_id]
    add(sheet_of({"Bo": CARDS["Bo"], "Anna": CARDS["Ann"]}))
    assert [entry.scores.keys() for entry in GameEntry.all()] == [{"Anna", "Bo"}]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (sheet_after(1), sheet_after(26)),
        (RECORD, sheet_of(CARDS | {"Bo": CARDS["Bo"] | {"ones": 2}})),
        (
            sheet_after(14),
            sheet_after(14).replace("ones,1,1", "ones,,1").replace("twos,,4", "twos,2,4"),
        ),
    ],
    ids=["too little to tell", "the dice say otherwise", "a score is gone"],
)
def test_a_game_that_only_may_be_the_same_is_added_and_the_other_named(add, first, second):
    [game_id] = add(first)["added"]
    long_ago()
    stored = SavedGame.open(game_id).stored
    added = add(second)
    assert len(added["added"]) == 1
    assert f"may be the same game as {game_id}" in added["notices"][0]
    assert SavedGame.open(game_id).stored == stored


@pytest.mark.parametrize(("name", "boxes"), [("Ann", 1), ("Cy", 4)])
def test_a_game_under_way_is_not_overwritten_for_a_chance_likeness(add, name, boxes):
    game = Game("yahtzee", [name])
    for box, points in [*CARDS["Ann"].items()][:boxes]:
        game = game.write(box, points)
    saved = SavedGame(game)
    assert len(add(sheet_of({"Ann": CARDS["Ann"]}))["added"]) == 1
    assert SavedGame.open(saved.id).game == game


def test_a_game_that_was_just_begun_is_continued(add):
    [game_id] = add(after(1).to_record())["added"]
    assert add(RECORD)["updated"] == [game_id]


def test_an_old_sheet_never_takes_back_a_correction(add):
    [game_id] = add(sheet_after(14))["added"]
    saved = SavedGame.open(game_id)
    saved.save(saved.game.play(Move("fix", player="Ann", box="chance", points=20)))
    assert "may be the same" in add(sheet_after(26))["notices"][0]
    assert SavedGame.open(game_id).game.card("Ann").filled["chance"] == 20


@pytest.mark.slow
def test_other_games_of_one_player_are_never_taken_for_one():
    random, cards = Random(1), list(perfect_cards(120))
    begun = [dict([*card.items()][: random.randint(5, 13)]) for card in cards[60:]]
    for card in [*cards[:60], *begun]:
        game = Game.from_bytes(sheet_of({"Ann": card}).encode())
        assert len(Intake([GameFile.of(game)]).take().added) == 1


@pytest.fixture
def pads():
    cards = {f"Game {number}": card for number, card in enumerate(perfect_cards(6), 1)}
    return sheet_of(dict([*cards.items()][:3])), sheet_of(cards)


def dates():
    return [entry.date for entry in sorted(GameEntry.all(), key=lambda entry: entry.id)]


def test_a_pads_earlier_games_keep_their_date(add, pads):
    add(pads[0], "--date 2026-11-07")
    added = add(pads[1], "--date 2026-12-05")
    assert dates() == ["2026-11-07"] * 3 + ["2026-12-05"] * 3
    assert "3 games that you already had keep their dates" in added["notices"][0]


def test_a_pad_with_nothing_new_mends_its_dates_and_says_so(add, pads):
    add(pads[0], "--date 2026-11-07")
    added = add(pads[0], "--date 2026-11-08")
    assert dates() == ["2026-11-08"] * 3
    assert all("The date of" in notice for notice in added["notices"])
    assert len(added["updated"]) == len(added["notices"]) == 3


def test_the_app_keeps_a_pads_dates_too_and_says_so(client, pads):
    for pad, date in zip(pads, ["2026-11-07", "2026-12-05"], strict=True):
        form = re.findall(
            r'name="(record|earlier)" value="([^"]*)"', client.send("/upload", pad).text
        )
        fields = [(name, html.unescape(value)) for name, value in form]
        reply = client.send("/upload/save", urlencode([*fields, ("date", date)]))
    assert dates() == ["2026-11-07"] * 3 + ["2026-12-05"] * 3
    assert "keep their dates" in client.send(reply.headers["location"]).text


def test_the_api_names_a_game_that_may_be_the_same(client):
    first = client.ask("/api/games/import", {"record": RECORD})
    other = sheet_of(CARDS | {"Bo": CARDS["Bo"] | {"ones": 2}})
    assert first["id"] in client.ask("/api/games/import", {"record": other})["notices"][0]
