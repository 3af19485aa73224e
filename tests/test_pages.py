"""What the app's pages say, where no browser is needed to see it."""

import html
import re
from random import Random
from urllib.parse import urlencode, urlsplit

import pytest

from games import TINY, played, solver_for
from yacht_solver import Game, History, Rules, SavedGame, Scorecard, TurningPoint, phrases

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


def test_the_outlook_leaves_out_chances_that_need_a_long_solve(client):
    game = Game(TINY, ["Ann", "Bo"]).write("twos", 4)
    outlook = client.ask(f"/api/games/{SavedGame(game).id}/outlook")
    assert outlook["expected"] == [solver_for(TINY).value(card) for card in game.cards]
    assert outlook["chances"] == solver_for(TINY).win_chances(game.cards)
    outlook = client.ask(f"/api/games/{SavedGame(Game('yatzy', ['Ann', 'Bo'])).id}/outlook")
    assert outlook["chances"] is None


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
    [path] = SavedGame.files()
    assert path.read_text().endswith("\n\nAnn: ... > 11666 full_house 25\n")


def test_a_finished_sheet_is_reviewed_as_its_card(client):
    card = Scorecard(TINY, played(TINY, ["Ann"], 1).card().filled)
    saved = SavedGame(Game(TINY, ["Ann"], starts={"Ann": card}))
    said = text_of(client.send(f"/games/{saved.id}/review"))
    assert "No turn of this game has been noted" in said
    assert f"Ann Total {card.total}" in said


def test_no_rolls_is_refused(client):
    reply = client.send("/rules", "rolls=0&threshold=63")
    assert (reply.status, "rolls can't be 0" in text_of(reply)) == (400, True)


def test_the_headline_counts_a_robots_wins():
    game = Game(TINY, ["Ann", "Hal"], computers={"Hal": "optimal"}, seed=1)
    while not (game := solver_for(TINY).play_on(game)).is_over:
        game = game.write(game.card().open_boxes[0], 0)
    SavedGame(game)
    assert phrases.headline(History.load().players).startswith("Hal has won most")


def test_a_turning_point_names_its_bonus_and_a_spare_roll_is_not_4_of_3():
    point = TurningPoint("Ann", 9, "fours", 20, 0.25, 0.75, bonus=135)
    assert "20 in Fours with a bonus of 135" in phrases.turning_point_text(Rules.load(), point)
    assert phrases.roll_text(Scorecard("yahtzee-bonus-roll"), 4) == "roll 4, spare 1 of 1"
