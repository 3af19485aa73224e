"""What the app's pages say, where no browser is needed to see it."""

import html
import re
from urllib.parse import urlencode

import pytest

from games import TINY, played, played_on, solver_for
from serving import text_of
from yacht_solver import Exercise, Game, History, Rules, SavedGame, Scorecard, phrases
from yacht_solver.analysis.review import TurningPoint
from yacht_solver.scorekeeping.progress import Practice


def test_a_tap_that_is_sent_again_is_made_once(client):
    saved = SavedGame(Game("yahtzee", ["Ann"]).write("ones", 1).write("twos", 2))
    for _ in range(2):
        assert client.send(f"/games/{saved.id}", "action=undo&tap=7").status == 200
    assert Game.read(saved.path).card().filled == {"ones": 1}


def test_the_pad_never_waits_for_a_solve(client, monkeypatch):
    monkeypatch.setattr("yacht_web.games.Solvers.solver", lambda *_: pytest.fail("It solved."))
    started = client.send("/games", "name=Ann&kind=&rules=maxi-yatzy-saved&way=scores&hints=always")
    write = "action=write&player=Ann&box=sixes&points=24&spare=2&tap=1"
    assert "Ann scored 24 in Sixes" in text_of(client.send(started.headers["location"], write))


def test_the_outlook_waits_for_no_long_solve(client):
    game = Game(TINY, ["Ann", "Bo"]).write("twos", 4)
    outlook = client.ask(f"/api/games/{SavedGame(game).id}/outlook")
    assert outlook["expected"] == [solver_for(TINY).value(card) for card in game.cards]
    assert outlook["chances"] == solver_for(TINY).win_chances(game.cards)
    outlook = client.ask(f"/api/games/{SavedGame(Game('yatzy', ['Ann', 'Bo'])).id}/outlook")
    assert outlook["chances"] == pytest.approx([0.5, 0.5])  # The learned curves stand in.
    game = Game(Rules.load("yatzy").with_settings(["rolls=2"]), ["Ann", "Bo"])
    assert client.ask(f"/api/games/{SavedGame(game).id}/outlook")["chances"] is None


def test_a_finished_sheet_is_reviewed_as_its_card(client):
    card = Scorecard(TINY, played(TINY, ["Ann"], 1).card().filled)
    saved = SavedGame(Game(TINY, ["Ann"], starts={"Ann": card}))
    said = text_of(client.send(f"/games/{saved.id}/review"))
    assert "No turn of this game has been noted" in said
    assert f"Ann Total {card.total}" in said


def test_no_rolls_is_refused(client):
    reply = client.send("/rules", "rolls=0&threshold=63")
    assert reply.status == 400
    assert "Rolls in a turn can't be 0" in text_of(reply)


def test_the_headline_counts_a_robots_wins():
    game = Game(TINY, ["Ann", "Hal"], computers={"Hal": "optimal"}, seed=1)
    while not (game := played_on(game)).is_over:
        game = game.write(game.card().open_boxes[0], 0)
    SavedGame(game)
    assert phrases.headline(History.load().players).startswith("Hal has won most")


def test_a_turning_point_names_its_bonus_and_a_spare_roll_is_not_4_of_3():
    point = TurningPoint("Ann", 9, "fours", 20, 0.25, 0.75, bonus=135)
    assert "20 in Fours with a bonus of 135" in phrases.turning_point_text(Rules.load(), point)
    assert phrases.roll_text(Scorecard("yahtzee-bonus-roll"), 4) == "roll 4, spare 1 of 1"


def test_history_and_play_wait_for_no_solve_and_no_long_read(client, monkeypatch, empty_cache):
    won = played(TINY, ["Ann", "Bo"], 1, slips=0.5).with_settings(hints="ask", goal="win")
    SavedGame(won)
    maxi = Game("maxi-yatzy-saved", ["Cy"], keeping="scores")
    while not maxi.is_over:
        maxi = maxi.write(maxi.card().open_boxes[0], 0, spare=0)
    for _ in range(50):
        last = SavedGame(maxi)
    with monkeypatch.context() as patch:
        patch.setattr("yacht_solver.Solvers.solver", lambda *_: pytest.fail("It solved."))
        assert "11 older games will be added" in text_of(client.send("/play"))
        said = text_of(client.send("/history"))
    for part in ("51 saved games", "Download all", "still being worked out for 1 game", "Cy"):
        assert part in said
    while (reply := client.send("/history?reviewed=1")).status == 202:
        pass
    assert "points a game" in text_of(reply)
    review = client.send(f"/games/{last.id}/review")
    assert review.status == 200
    assert "Cy Total 0" in text_of(review)


def test_a_game_that_is_too_big_to_review_still_counts(yacht, empty_cache):
    game = Game("maxi-yatzy", ["Cy"], seed=1, hints="ask")
    while not game.is_over:
        game = game.play_turn(lambda game: game.legal_actions()[0])
    SavedGame(game)
    ran = yacht("history --json")
    assert ran.json["players"][0]["best"] == game.card().total
    assert ran.json["unreviewed"] == 1
    assert "add --wait" in ran.err


def test_a_mistake_that_is_opened_names_its_player_and_move(client):
    game = Game("yahtzee", ["Ann"], hints="ask").roll("11666").fill("ones")
    address = f"/games/{SavedGame(game).id}/review"
    while (review := client.send(address)).status == 202:
        pass
    opened = client.send(html.unescape(re.search('href="([^"]*played=[^"]*)"', review.text)[1]))
    assert "Ann played 2 in Ones here, in turn 1" in text_of(opened)


def test_errors_call_boxes_and_fields_by_their_labels(client):
    form = client.send("/rules", "bonus=35&threshold=63&tier0=50&from0=60")
    sheet = client.send("/upload", "Box,Ann\nOnes,3\nTwos,4\nSmall Straight,31\n")
    assert "The higher bonus is out of order" in text_of(form)
    assert "Small Straight can't hold 31" in text_of(sheet)


def test_an_error_page_keeps_house_rules_in_its_links(client):
    reply = client.send("/guide?" + urlencode({"rules": TINY.to_toml(), "lines": 0}))
    links = re.findall('<a [^>]*href="(/[^"]*)"', reply.text)
    assert reply.status == 400
    assert len(links) == 7
    assert all("Tiny" in link for link in links)


def test_practice_goes_on_with_whoever_practised_last(client):
    SavedGame(Game(TINY, ["Ann"]))
    missed = next(Exercise.from_play(solver_for("yahtzee"), 1))
    for player in ("", "Ann"):
        Practice(player, 1).note(missed, right=False)
    screen = client.send(client.send("/practice").headers["location"]).text
    assert 'value="Ann" selected' in screen
    assert missed.name in screen
    assert "player=" not in client.send("/practice?player=").headers["location"]


def test_a_folder_that_cannot_be_written_is_not_called_full(client, tmp_path):
    (tmp_path / "data").write_text("")
    assert "can be written to" in text_of(client.send("/games", "name=Ann&kind=&way=scores"))
