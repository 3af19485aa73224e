"""What the app's pages say, where no browser is needed to see it."""

import html
import re
from random import Random
from urllib.parse import urlencode, urlsplit

import pytest

from games import TINY, played, played_on, solver_for
from yacht_solver import Exercise, Game, History, Rules, SavedGame, Scorecard, phrases
from yacht_solver.analysis.review import TurningPoint
from yacht_solver.scorekeeping.progress import Practice
from yacht_solver.scorekeeping.store import saved_files

ODD_BOXES = Rules(
    {"name": "Odd", "dice": 3, "boxes": {"Big: 6s, all": {"face": 6}, "a%41": {"points": "sum"}}}
)


def text_of(reply):
    return " ".join(html.unescape(re.sub("<[^>]*>", "", reply.text)).split())


def tapped(client, address, **fields):
    """The reply to a tap in the adviser, and the address that follows."""
    reply = client.send("/", f"{urlsplit(address).query}&{urlencode(fields)}")
    found = re.search('data-address="([^"]*)"', reply.text)
    return reply, html.unescape(found[1]) if found else address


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


@pytest.mark.parametrize(
    "rules", [TINY, ODD_BOXES, Rules.load("yahtzee-bonus-roll")], ids=lambda r: r.name
)
def test_any_taps_in_the_adviser_are_made_or_explained_and_can_be_undone(client, rules):
    random, address = Random(1), "/?" + urlencode({"rules": rules.to_toml(), "goal": "expected"})
    (_, address), made = tapped(client, address), set()
    for _ in range(120):
        box, other = (random.choice(rules.boxes).name for _ in range(2))
        points = random.choice(rules.amounts(box))
        fields = random.choice(
            [
                *[{"rolled": "".join(random.choices("2366", k=rules.dice))}] * 2,
                *({"keep": ""}, {"box": box}, {"at": random.randint(1, 4)}),
                {"action": "write", "box": box, "points": points, "spare": 0, "player": "You"},
                {"action": "fix", "box": box, "points": points, "player": "You"},
                {"action": "clear", "box": box, "player": "You"},
                {"action": "swap", "box": box, "to_box": other, "player": "You", "to": "You"},
            ]
        )
        reply, after = tapped(client, address, **fields)
        assert reply.status in (200, 400), reply.text
        if reply.status == 200:
            assert tapped(client, after, action="undo")[1] == address
            made.add(fields.get("action") or next(iter(fields)))
        address = after
    assert made >= {"rolled", "keep", "box", "at", "write", "fix", "clear"}


def test_a_turn_that_the_adviser_saw_only_the_end_of_is_saved_as_its_final_dice(client):
    client.send("/adviser/save", "steps=at:3,roll:11666,score:full_house,at:2&player=Ann")
    [path] = list(saved_files())
    assert path.read_text().endswith("\n\nAnn: ... > 11666 full_house 25\n")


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


def test_a_later_roll_keeps_the_kept_dice(client):
    _, address = tapped(client, "/?steps=roll:11666,keep:666", at=3)
    assert "Keep" not in text_of(tapped(client, address, rolled="66")[0]).partition("Every move")[2]
    assert "Score 50 in Yahtzee" in text_of(tapped(client, address, rolled="66")[0])


def test_a_rivals_card_is_asked_for_again_after_a_turn(client):
    fields = {"rules": TINY.to_toml(), "goal": "win", "dice": "123", "card": "2"}
    _, address = tapped(
        client, "/?" + urlencode(fields | {"rival": "4,4,,,run,yahtzee"}), box="run"
    )
    reply, address = tapped(client, address, rolled="333")
    assert "Rival 1 has had a turn since" in text_of(reply)
    rival = {"do": "set-rivals", "score0": 12, "open0": "yahtzee"}
    assert "Your chance to win" in text_of(tapped(client, address, **rival)[0])


def test_the_adviser_gives_a_target_with_columns_as_an_estimate(client):
    page = client.send("/?rules=triple-yahtzee&goal=target&target=1750")
    assert re.search(r"Your chance of 1750 or more is about \d\d%", text_of(page))
    assert "Beat rivals" not in text_of(page)


def test_a_mistake_that_is_opened_names_its_player_and_move(client):
    game = Game("yahtzee", ["Ann"], hints="ask").roll("11666").fill("ones")
    solver_for("yahtzee").review(game)  # Else the page would say that its tables are being built.
    review = client.send(f"/games/{SavedGame(game).id}/review").text
    opened = client.send(html.unescape(re.search('href="([^"]*played=[^"]*)"', review)[1]))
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
