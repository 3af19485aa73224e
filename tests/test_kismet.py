"""Bonuses in tiers and coloured dice, wherever a player meets them."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from games import played, solver_for
from naive import Naive, state_of
from phones import button, cell, faults_on, roll, write
from yacht_solver import Game, InputError, Rules, Scorecard, solve
from yacht_solver.rules.parts import BonusTier

KISMET = Rules.load("kismet")
AT_66 = {"sixes": 30, "fives": 20, "fours": 16}


@pytest.mark.parametrize(
    ("dice", "paid"),
    [
        ("11662", {"two_pairs_same_color": 16}),
        ("11226", {}),
        ("25555", {"two_pairs_same_color": 22, "flush": 35, "four_of_a_kind": 47}),
        ("33344", {"two_pairs_same_color": 17, "flush": 35, "full_house_same_color": 37}),
        ("33355", {}),
    ],
)
def test_what_colours_pay(dice, paid):
    boxes = ("two_pairs_same_color", "flush", "full_house_same_color", "four_of_a_kind")
    points = Scorecard(KISMET).points(dice)
    assert {box: points[box] for box in boxes if points[box]} == paid


def test_wild_dice_and_jokers_fit_a_colour():
    assert Scorecard(KISMET.changed({"wild": 1})).points("11255")["flush"] == 35
    flush = {"faces": [1, 6], "same_color": True, "points": 7, "times": 3, "plus": 1}
    rules = Rules({"extends": "yahtzee", "colors": [[1, 6]], "boxes": {"flush": flush}})
    assert Scorecard(rules, {"yahtzee": 0, "twos": 4}).points("22222")["flush"] == 22
    with pytest.raises(InputError, match="no dice of one colour"):
        KISMET.changed({"boxes": {"straight": {"same_color": True}}})


def test_a_card_climbs_the_tiers():
    card = Scorecard(KISMET, AT_66)
    assert card.upper_bonus == 35
    assert card.columns[0].upper_needed == 5
    assert card.columns[0].next_tier == BonusTier(71, 55)
    assert card.bonus("threes", "33125") == 20
    assert card.bonus("threes", "33335") == 40
    card = card.write("threes", 6).write("twos", 0)
    assert card.total == 72 + 55
    assert card.columns[0].next_tier is None
    with pytest.raises(InputError, match="upper total"):
        Scorecard.in_short(KISMET, "ones")


def test_tiers_are_replaced_whole_and_change_the_fingerprint():
    lists = (False, [{"threshold": 71, "points": 55}], [{"threshold": 71, "points": 56}])
    changed = [KISMET.changed({"upper_bonus": {"tiers": tiers}}) for tiers in lists]
    assert [len(rules.upper_bonus.tiers) for rules in changed] == [0, 1, 1]
    assert len({rules.fingerprint for rules in [KISMET, *changed]}) == 4
    assert Rules.from_toml(KISMET.to_toml()) == KISMET


def test_stats_give_the_first_tiers_rate_and_the_mean_of_all():
    tiers = [{"threshold": 5, "points": 1000}]
    bonus = {"threshold": 3, "points": 100, "tiers": tiers}
    boxes = {"ones": {"face": 1}, "twos": {"face": 2}}
    rules = Rules({"dice": 2, "upper_bonus": bonus, "boxes": boxes})
    stats = solve(rules).stats()
    first, second = stats.at_least(100), stats.at_least(1000)
    assert stats.upper_bonus_rate == pytest.approx(first)
    assert stats.upper_bonus == pytest.approx(100 * first + 900 * second)
    assert stats.mean == pytest.approx(Naive(rules).value(state_of(Scorecard(rules))))
    assert stats.mean == pytest.approx(stats.upper_bonus + sum(stats.boxes.values()))


def test_a_game_reads_back_and_its_review_adds_up():
    game = played("kismet", ["Ann", "Bo"], 3, slips=0.2)
    assert Game.from_record(game.to_record()).cards == game.cards
    for review in solver_for("kismet").review(game):
        assert review.start + review.luck - review.lost == pytest.approx(review.score)


def test_a_sheet_with_the_printed_words(yacht):
    rows = "Kismet,Ann|Aces,4|Treys,12|Fours,16|Fives,20|Sixes,24|Bonus,yes|2 Pair - Same Color,18"
    rows += "|Full House,33|Full House - Same Color,|Yarborough,21|Kismet,|Total,203"
    rows += "|Deuces,|3 of a Kind,|Straight,|Flush,|4 of a Kind,"
    Path("card.csv").write_text(rows.replace("|", "\n"))
    ran = yacht("advise 11166 --roll 3 --rules kismet --card card.csv --json")
    assert ran.err == ""
    assert ran.json["options"][0]["box"] == "full_house_same_color"


def test_the_app_shows_colours_and_the_next_tier(phone, client):
    game = client.ask("/api/games", {"players": ["Ann"], "rules": "kismet"})
    page = phone(f"{client.url}/games/{game['id']}")
    pips = [page.locator(f"#face-{face} path").first for face in range(1, 7)]
    for cue in ("fill", "d"):
        looks = [pip.get_attribute(cue) for pip in pips]
        assert len(set(looks)) == 3
        assert looks == looks[::-1]
    for box, points in AT_66.items():
        write(page, 0, box, points)
    expect(page.locator("#card .good")).to_have_text("+35")
    expect(page.locator("#card .next-tier")).to_have_text("5 to +55")
    assert faults_on(page) == []


def test_the_form_adds_and_drops_a_tier(phone, client):
    page = phone(f"{client.url}/rules?rules=kismet")
    page.locator("#tier0").fill("0")
    page.locator("#tier2").fill("90")
    page.locator("#from2").fill("85")
    button(page, "Use these rules").click()
    expect(page.locator("main")).to_contain_text("63 or more; 75 for 78 or more; 90 for 85")
    page.get_by_role("link", name="Get advice").click()
    roll(page, "16166")
    expect(cell(page, 1, "flush")).to_have_text("35")


@pytest.mark.parametrize("name", ["Kismet", "Yahtzee"])
def test_the_games_name_in_the_corner_makes_no_long_table(name):
    rows = f"{name},Ann,Remarks|Ones,4,checked|Twos,6,checked|Sixes,,checked|{name},0,checked"
    game = Game.from_bytes(rows.replace("|", "\n").encode(), default_rules=name)
    assert game.players == ("Ann",)
    assert game.card().total == 10
