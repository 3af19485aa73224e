"""The adviser's drafts, where no browser is needed."""

import html
import re
from itertools import count
from random import Random
from urllib.parse import urlencode

import pytest

from games import TINY, solver_for
from serving import text_of
from yacht_solver import Game, Rules, Scorecard
from yacht_solver.scorekeeping.store import saved_files

ODD_BOXES = Rules(
    {"name": "Odd", "dice": 3, "boxes": {"Big: 6s, all": {"face": 6}, "a%41": {"points": "sum"}}}
)
SPARE = TINY.changed({"name": "Spare", "spare_rolls": {"start": 1}})
_numbers = count()


class Adviser:
    """Taps on a draft, as the scripts send them."""

    def __init__(self, client, **snapshot):
        self.client = client
        self.fields = {"draft": f"draft~{next(_numbers)}", "from": urlencode(snapshot, True)}
        self.tap(action="go")

    def tap(self, **fields):
        self.reply = self.client.send("/", urlencode(self.fields | fields, True))
        while "data-pending" in self.reply.text:
            self.reply = self.client.send(f"/?draft={self.fields['draft']}")
        if found := re.search('data-address="([^"]*)"', self.reply.text):
            self.address = html.unescape(found[1])
        return text_of(self.reply)

    def write(self, seat, box, points):
        return self.tap(action="write", seat=seat, box=box, points=points)

    def save(self, name):
        return self.client.send("/adviser/save", urlencode(self.fields | {"player": name}))


def duel(client, **snapshot):
    return Adviser(client, rules=TINY.to_toml(), goal="win", **snapshot)


@pytest.mark.slow
@pytest.mark.parametrize("rules", [TINY, ODD_BOXES, SPARE], ids=lambda r: r.name)
def test_any_taps_are_made_or_explained_and_can_be_undone(client, rules):
    random, adviser, made = Random(1), Adviser(client, rules=rules.to_toml(), goal="win"), set()
    for _ in range(160):
        box, other = (random.choice(rules.boxes).name for _ in range(2))
        points, seat = random.choice(rules.amounts(box)), random.randrange(2)
        fields = random.choice(
            [
                *[{"rolled": "".join(random.choices("2366", k=rules.dice))}] * 2,
                *({"keep": ""}, {"box": box}, {"at": random.randint(1, 4)}, {"action": "erase"}),
                {"action": "write", "box": box, "points": points, "spare": 0, "seat": seat},
                {"action": "fix", "box": box, "points": points, "seat": seat},
                {"action": "clear", "box": box, "seat": seat},
                {"action": "swap", "box": box, "to_box": other, "seat": seat, "to_seat": 0},
            ]
        )
        before = adviser.address
        adviser.tap(**fields)
        assert adviser.reply.status in (200, 400), adviser.reply.text
        if (after := adviser.address) != before:
            assert f'data-address="{html.escape(after)}"' in client.send(after).text
            adviser.tap(action="undo")
            assert adviser.address == before
            adviser.tap(**fields)
            made.add(fields.get("action") or next(iter(fields)))
    assert made >= {"rolled", "keep", "box", "at", "write", "fix", "clear", "erase"}


def test_a_score_of_a_rival_in_short_counts_towards_their_bonus(client):
    own = [3, 6, 9, 12, 15, 18, 20, 20, 25, 30, 0, 0]
    adviser = Adviser(client, card=",".join(map(str, own)), goal="win")
    adviser.tap(do="card", seat=1, score=190, upper=30, yahtzee=0, open=["fives", "sixes"])
    said = adviser.write(1, "sixes", 24)
    mine = Scorecard(
        "yahtzee",
        dict(zip(Scorecard("yahtzee").open_boxes, own, strict=False)),
    )
    rival = Scorecard.in_short(mine.rules, ["fives"], score=214, upper=54, yahtzee=0)
    chance = solver_for("yahtzee").win_chances([mine, rival])[0]
    assert 0.1 < chance < 0.9
    assert f"Your chance to win is {chance:.1%}" in said


@pytest.mark.parametrize(
    "taps",
    [
        [{"action": "write", "seat": 0, "box": "run", "points": 8}],
        [{"rolled": "123"}, {"box": "run"}],
        [{"action": "clear", "seat": 1, "box": "twos"}],
        [{"rolled": "123"}, {"box": "run"}, {"do": "clear-card"}, {"action": "undo"}],
    ],
)
def test_no_chance_is_given_against_a_card_that_is_behind(client, taps):
    adviser = duel(client, card=["2", "4"], seat=0)
    assert "Your chance to win" in text_of(adviser.reply)
    for fields in taps:
        adviser.tap(**fields)
    said = adviser.tap(rolled="333")
    assert "Rival's card is behind. So this move is for points" in said
    assert "chance to win" not in said
    assert "Your chance to win" in adviser.write(1, "yahtzee", 0)


def test_a_card_that_is_filled_in_after_the_goal_is_chosen_leaves_the_rival_behind(client):
    adviser = duel(client)
    adviser.write(0, "twos", 2)
    assert "Rival's card is behind" in adviser.write(0, "threes", 3)


def test_a_turn_that_was_seen_only_at_its_end_is_saved_as_its_final_dice(client):
    adviser = Adviser(client)
    for fields in ({"at": 3}, {"rolled": "11666"}, {"box": "full_house"}):
        adviser.tap(**fields)
    adviser.save("Ann")
    [path] = saved_files()
    assert path.read_text().endswith("\n\nAnn: ... > 11666 full_house 25\n")


def test_saving_keeps_the_turn_and_saving_again_makes_no_second_game(client):
    adviser = Adviser(client, card=3)
    for fields in ({"rolled": "11666"}, {"keep": "666"}, {"rolled": "26"}):
        adviser.tap(**fields)
    places = {adviser.save(name).headers["location"] for name in ("Ann", "Anne")}
    [game] = map(Game.read, saved_files())
    assert (len(places), game.players, game.dice) == (1, ("Ann",), (2, 6, 6, 6, 6))
    assert game.position.roll == 2
    assert "saved as a game" in adviser.tap(box="sixes")


def test_a_draft_is_not_in_history(client):
    Adviser(client).write(0, "ones", 3)
    assert list(saved_files()) == []


def test_a_later_roll_keeps_the_kept_dice(client):
    adviser = Adviser(client, dice="666", roll=2)
    adviser.tap(at=3)
    said = adviser.tap(rolled="66")
    assert "Keep" not in said.partition("Every move")[2]
    assert "Score 50 in Yahtzee" in said


def test_a_target_with_columns_is_an_estimate(client):
    page = client.send("/?rules=triple-yahtzee&goal=target&target=1750")
    assert re.search(r"Your chance of 1750 or more is about \d\d%", text_of(page))


def test_an_address_that_0_4_0_made_has_its_steps_and_rivals(client):
    old = {"card": "2", "steps": "roll:123,score:run,roll:333", "rival": "4,4,,,run,yahtzee"}
    adviser = duel(client, seat=0, **old)
    mine, rival = (
        {"twos": 2, "run": 8},
        Scorecard.in_short(TINY, ["run", "yahtzee"], score=4, upper=4),
    )
    advice = solver_for(TINY).advise("333", filled=mine, opponents=[rival], seat=0)
    assert f"to win is {advice.best.value:.1%}" in text_of(adviser.reply)
    adviser.tap(action="undo")
    assert "Undo your 8 in Run" in adviser.tap(action="undo")
