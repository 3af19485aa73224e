"""What the product says about games, estimates and stored things is so."""

import csv
import io
import re
from pathlib import Path
from urllib.parse import urlencode

import pytest

from games import DOCS, TINY, played, solver_for
from yacht_solver import Game, Rules, SavedGame, Solver, StoredTable
from yacht_solver.scorekeeping import store

SAMPLE = DOCS / "sample-record.txt"
TWO_COLUMNS = "--rules crag --set columns=2"


def hinted(game):
    return [each.hinted for each in solver_for(game.rules).review(game)[0].decisions]


def test_a_game_with_no_word_on_hints_is_judged_in_full(yacht):
    yacht("add", SAMPLE)
    reviews = yacht("review --json").json["players"]
    judged = {each["name"]: each["decisions"] for each in yacht("history --json").json["players"]}
    assert judged == {each["name"]: len(each["decisions"]) for each in reviews}
    assert "without a hint" not in yacht("history").out


def test_a_programs_moves_are_judged(client):
    path = f"/api/games/{client.ask('/api/games', {'players': ['Bot'], 'seed': 1})['id']}"
    client.ask(f"{path}/moves", {"action": "score", "box": "chance"})
    assert hinted(Game.read(store.latest())) == [False]


def test_hints_that_the_terminal_showed_are_noted(yacht):
    yacht("play Ann", stdin="11666\nfh\n")
    assert hinted(Game.read(store.latest())) == [True]


def test_only_the_hints_that_were_shown_for_a_game_from_elsewhere_are_noted(yacht, client):
    saved = SavedGame(Game("yahtzee", ["Ann"]).roll("11666").fill("fh"))
    yacht("play --resume", stdin="12345\nls\n")
    for tap in ({"rolled": "22333"}, {"box": "threes"}):
        client.send(f"/games/{saved.id}", urlencode(tap))
    game = Game.read(saved.path)
    assert hinted(game) == [False, True, True]
    assert hinted(game.with_settings(hints="ask")) == [False, True, True]


def test_a_card_from_the_adviser_had_hints(client):
    client.send("/adviser/save", "draft=draft~1&from=card%3D3")
    assert Game.read(store.latest()).settings.hints == "always"


def test_a_game_that_awaits_its_review_is_not_said_to_lack_dice(yacht, empty_cache):
    game = Game("maxi-yatzy", ["Ann"], seed=1)
    while not game.is_over:
        game = game.play_turn(lambda game: game.legal_actions()[0])
    SavedGame(game)
    said = yacht("history").out
    assert "1 game is not reviewed yet" in said
    assert "No dice were noted" not in said


def test_a_record_score_is_shared(yacht):
    rules = Rules({"dice": 1, "boxes": {"chance": {"points": "sum"}}})
    SavedGame(
        Game(rules, ["Ann", "Bo", "Cy"]).write("chance", 5).write("chance", 2).write("chance", 5)
    )
    assert "The record is 5, shared by Ann and Cy." in " ".join(yacht("history").out.split())


def test_compare_marks_an_estimate(yacht):
    assert [each["exact"] for each in yacht("compare yamb crag --json").json["rules"]] == [
        False,
        True,
    ]
    assert re.search(r"mean +~1\d{3}\.\d\d +\d", yacht("compare yamb crag").out)


def test_a_book_marks_an_estimate(yacht):
    rows = list(csv.DictReader(io.StringIO(yacht("export book --rules triple-yahtzee").out)))
    assert {row["exact"] for row in rows} == {"false"}
    assert not yacht("export book b.md --rules triple-yahtzee --json").json["exact"]
    assert "are estimates" in Path("b.md").read_text(encoding="utf-8")
    assert "exact" not in yacht("export book --rules crag").out


@pytest.mark.parametrize(("rules", "is_exact"), [("triple-yahtzee", False), ("yahtzee", True)])
def test_practice_marks_an_estimate(yacht, rules, is_exact):
    answers = "none\n" + "".join(f"{cell.name}\n" for cell in Rules.load(rules).cells)
    found = yacht(f"train --rules {rules} --count 1 --seed 1 --json", stdin=answers).json
    assert found["positions"] == 1
    assert found["exact"] == is_exact


def test_with_one_kind_mastered_only_that_kind_is_said_to_be_gone(client):
    page = client.send("/practice?mine=&seed=1&kind=chasing-straights").text
    assert "No mistakes of this kind to practise" in page


@pytest.mark.parametrize("slips", [0.05, 0.1])
@pytest.mark.slow
def test_a_review_is_the_same_with_the_guide_stored(empty_cache, slips):
    games = [played(TINY, ["Ann"], seed, slips=slips) for seed in range(20)]

    def likenesses():
        return [Solver.load(TINY).review(game)[0].most_like for game in games]

    before = likenesses()
    Solver.load(TINY).guide()
    assert likenesses() == before


def test_a_review_of_a_sheet_is_the_same_with_the_table_stored(yacht, empty_cache):
    Path("late.csv").write_text(
        ",Ann\n" + "".join(f"{b.name},0\n" for b in Rules.load().boxes[:-1])
    )
    first = yacht("review late.csv --json").json
    yacht("precompute")
    assert yacht("review late.csv --json").json == first


def test_compare_gives_a_column_for_each_value_of_a_key(yacht):
    found = yacht("compare crag --json --set rolls=1 --set boxes.crag.points=60 --set rolls=3").json
    assert [each["name"] for each in found["rules"]] == [
        "crag",
        "Crag with rolls=1, boxes.crag.points=60",
        "Crag with rolls=3, boxes.crag.points=60",
    ]


@pytest.mark.parametrize("turn", ["ls 40", "final 12345 ls"])
def test_spare_rolls_that_are_not_mentioned_stay_as_they_were(yacht, turn):
    yacht("play Ann --rules yahtzee-bonus-roll --hints never", stdin=f"{turn}\n")
    card = Game.read(store.latest()).card()
    assert card.filled == {"large_straight": 40}
    assert card.spare == 1


def test_precompute_trains_nothing_that_a_shipped_value_would_beat(yacht, empty_cache):
    ran = yacht("precompute --rules yamb")
    assert "is shipped" in ran.err
    assert StoredTable.all() == []


@pytest.mark.slow
def test_a_weaker_value_replaces_a_stronger_only_by_force(yacht, empty_cache):
    def precompute(flags=""):
        return yacht(f"precompute {TWO_COLUMNS} --json {flags}").json

    assert precompute("--games 3000")["used"]
    assert not precompute("--games 16")["used"]
    assert precompute()["games"] == 3000
    assert precompute("--games 16 --force")["used"]
    assert precompute()["games"] == 16
    assert precompute("--games 3000")["used"]
    assert precompute()["games"] == 3000
