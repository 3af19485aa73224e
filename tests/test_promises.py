"""What was stored keeps opening, and a preset or a seed keeps its meaning."""

import json
import shutil
from pathlib import Path

import pytest

from games import FIXTURES, TINY, solver_for
from yacht_solver import Game, Reporter, Rules, SavedGame, Scorecard, Solver, StoredTable, solve
from yacht_solver.scorekeeping import store
from yacht_solver.scorekeeping.bests import personal_best
from yacht_solver.scorekeeping.drafts import Draft
from yacht_solver.scorekeeping.progress import Practice
from yacht_web.token import lasting_token

FINGERPRINTS = json.loads((FIXTURES / "fingerprints.json").read_text(encoding="utf-8"))
STORED_CARDS = {
    (path.stem, name): cards
    for path in sorted(FIXTURES.glob("data-*.json"))
    for name, cards in json.loads(path.read_text(encoding="utf-8")).items()
}


@pytest.mark.parametrize("preset", FINGERPRINTS)
def test_a_preset_never_changes_its_meaning(preset):
    assert Rules.load(preset).fingerprint == FINGERPRINTS[preset]


def test_the_dice_of_a_seed():
    game = Game("yahtzee", ["Ann", "Bo", "Cy"], seed=7)
    assert game.roll().dice == (1, 2, 4, 5, 6)
    assert game.roll().keep("none").roll().dice == (2, 2, 4, 5, 5)
    assert game.roll().fill("chance").roll().dice == (2, 2, 3, 4, 5)
    assert game.roll_off().players == ("Bo", "Cy", "Ann")
    assert Game("maxi-yatzy", ["Ann"], seed=2**64 - 1).roll().dice == (1, 2, 2, 4, 5, 5)


def test_the_games_of_a_seed():
    solver = solver_for("yahtzee")
    result = solver.simulate(1000, 5, "expected", ["greedy"])
    assert result.mean == 252.727
    assert result.win_share == 0.706
    assert solver.grade(lambda at: max(at.points, key=at.points.get), 10, 5).mean == 117.3


def test_a_half_played_game_goes_on_in_place_with_the_same_dice(yacht):
    shutil.copy(FIXTURES / "record-1-half-played.txt", "half.txt")
    yacht("play --resume half.txt", stdin="\n" * 400)
    assert Game.read("half.txt").ranking() == [(1, "Ann", 264), (2, "Bo", 204), (3, "Greedy", 176)]


@pytest.mark.parametrize(("folder", "name"), STORED_CARDS)
def test_what_a_release_saved_opens_whole(folder, name, tmp_path):
    """0.2.0 could not itself read most of its own."""
    shutil.copytree(FIXTURES / folder, tmp_path / "data")
    game = SavedGame.open(name).game
    cards = {
        player: {"filled": card.filled, "total": card.total, "spare": card.spare}
        for player, card in zip(game.players, game.cards, strict=True)
    }
    assert cards == STORED_CARDS[folder, name]
    assert Game.from_record(game.to_record()) == game


@pytest.mark.parametrize("folder", ["data-0.3.0", "data-0.4.0", "data-0.5.0"])
def test_a_game_in_an_earlier_format_is_known_when_it_is_added_again(folder, yacht, tmp_path):
    shutil.copytree(FIXTURES / folder, tmp_path / "data")
    before = {path: path.read_bytes() for path in store.saved_files()}
    for path in before:
        shutil.copy(path, "copy.txt")
        assert yacht("add copy.txt --json").json["unchanged"] == [path.stem]
        Path("copy.txt").write_text(Game.read(path).to_record(), encoding="utf-8")
        assert yacht("add copy.txt --json").json["unchanged"] == [path.stem]
    assert {path: path.read_bytes() for path in store.saved_files()} == before != {}


def test_the_rest_of_the_data_folder_of_0_3_0_opens(tmp_path):
    shutil.copytree(FIXTURES / "data-0.3.0", tmp_path / "data")
    mended = SavedGame.open("2026-12-01-190000")
    assert mended.last_step.before.card("Ann").filled == {"sixes": 24}
    assert "tap-2" in mended.taps
    assert SavedGame.restore("2026-11-30-180000").game.card().filled == {"ones": 3}
    assert Practice("Ann", 2).next(Rules.load(), iter([])).position.card.rules.name == "yahtzee"
    assert lasting_token(False, Reporter()) == "a-token-only-for-this-fixture"
    best = SavedGame.open("2026-12-02-200000").game.card().total
    store.path_of("2026-12-02-200000").unlink()
    assert personal_best(TINY, "Åsa") == best


def test_the_rest_of_the_data_folder_of_0_4_0_opens(tmp_path):
    shutil.copytree(FIXTURES / "data-0.4.0", tmp_path / "data")
    yamb = SavedGame.open("2026-12-20-190000")
    assert yamb.game.announced == "fives@announced"
    assert "tap-8" in yamb.taps
    before_the_correction = list(yamb.steps())[2].before
    assert before_the_correction.card("Bo").filled == {"ones@down": 3}
    assert SavedGame.restore("2026-12-19-190000").date == "2026-12-01"
    assert SavedGame.open("2026-12-22-190000").date == "2072-12-22"
    assert lasting_token(False, Reporter()) == "a-token-only-for-this-fixture"
    store.path_of("2026-12-22-190000").unlink()
    assert (
        personal_best(TINY, "Åsa")
        == STORED_CARDS["data-0.4.0", "2026-12-22-190000"]["Åsa"]["total"]
    )


def test_a_correction_that_0_5_0_saved_is_named_and_undone(tmp_path, yacht):
    shutil.copytree(FIXTURES / "data-0.5.0", tmp_path / "data")
    ran = yacht("play --resume 2027-01-01-190000", stdin="undo\nundo\n")
    assert "Taken back: changing Ann's Sixes from 24 to 18." in ran.out
    assert SavedGame.open("2027-01-01-190000").game.in_play == ("Ann", "Bo", "Åsa")


def test_format_1_tables_open_without_a_rebuild(empty_cache):
    def answers(solver):
        chances = [solver.chance(Scorecard(TINY), target) for target in range(80)]
        return solver.value_table()["points_to_come"], [round(65535 * each) for each in chances]

    shutil.copytree(FIXTURES / "tables-1", empty_cache)
    written = [table.path.stat().st_mtime_ns for table in StoredTable.all()]
    (values, chances), fresh = answers(Solver.load(TINY)), answers(solve(TINY))
    assert values == pytest.approx(fresh[0], abs=1e-12)
    assert chances == pytest.approx(fresh[1], abs=1)  # Another order of adding rounds some apart.
    assert [table.path.stat().st_mtime_ns for table in StoredTable.all()] == written
    assert [table.kind for table in StoredTable.all()] == ["targets", "values"]


def test_format_1_duel_and_spare_roll_tables_open_without_a_rebuild(empty_cache, monkeypatch):
    boxes = {"sixes": {"face": 6}, "chance": {"points": "sum"}}
    rules = Rules({"dice": 1, "rolls": 2, "spare_rolls": {"save": True}, "boxes": boxes})
    question = {"dice": "4", "opponents": [Scorecard(rules)], "seat": 0}
    fresh = solve(rules).advise(**question)
    shutil.copytree(FIXTURES / "tables-1-duel", empty_cache)
    monkeypatch.delattr("yacht_solver.engine.engine.Engine.working")
    stored = Solver.load(rules).advise(**question)
    for key, tolerance in (("value", 2e-5), ("expected_score", 1e-12)):
        found, wanted = ([getattr(o, key) for o in each.options] for each in (stored, fresh))
        assert found == pytest.approx(wanted, abs=tolerance)


def test_a_record_of_format_5_opens():
    game = Game.read(FIXTURES / "record-5.txt")
    assert (game.in_play, game.player, game.position.roll) == (("Ann", "Cy"), "Cy", 2)
    assert [card.total for card in game.cards] == [21, 22, 9]


def test_stored_drafts_open(client, tmp_path):
    shutil.copytree(FIXTURES / "drafts-1", tmp_path / "data" / "drafts")
    game = Draft.open("draft~duel").game
    assert (game.card("Rival").total, game.card("Rival").upper_total) == (214, 54)
    assert "&amp;seat=1" in client.send("/?draft=draft~duel").text
    assert client.send("/?draft=draft~old").headers["location"] == "/games/2026-12-01-190000"
