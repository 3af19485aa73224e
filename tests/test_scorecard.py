"""Dice, box names and cards as people give them."""

from random import Random

import numpy as np
import pytest

from games import FIVE_DICE, random_card, solver_for
from yacht_solver import InputError, Rules, Scorecard

YAHTZEE = Rules.load("yahtzee")


@pytest.mark.parametrize(
    "dice",
    [
        *["44126", "4 4 1 2 6", "4,4,1,2,6", "4-4-1-2-6", "4+4+1+2+6", "[4, 4, 1, 2, 6]", "⚃⚃⚀⚁⚅"],
        *["(44) {12} 6", 44126, [4, 4, 1, 2, 6], np.array([4, 4, 1, 2, 6], np.uint8)],
    ],
)
def test_forms_of_dice(dice):
    assert YAHTZEE.parse_dice(dice) == (1, 2, 4, 4, 6)


@pytest.mark.parametrize("dice", ["4412", "441266", "44120", "4412x", "", None, [4, 4, 1, 2, 6.5]])
def test_bad_dice(dice):
    with pytest.raises(InputError):
        YAHTZEE.parse_dice(dice)


@pytest.mark.parametrize(
    ("rules", "typed"),
    [
        (
            "yahtzee",
            "aces, 2s, Threes, FOURS, fiv, 6s, 3 of a kind, 4k, fh, sm. straight, lg straight, y,"
            " choice",
        ),
        (
            "kniffel",
            "Einser, Zweier, Dreier, Vierer, Fünfer, Sechser, Dreierpasch, Viererpasch, "
            "Full-House, Kleine Straße, GROSSE STRASSE, Kniffel, Chance",
        ),
        (
            "yatzy",
            "Ettor, Tvåor, Treor, Fyror, Femmor, Sexor, Ett par, Två par, Triss, Fyrtal, Liten "
            "stege, Stor stege, Kåk, Chans, Yahtzee",
        ),
        (
            "maxi-yatzy",
            "1s, 2s, 3s, 4s, 5s, 6s, Par, Två par, Tre par, Tretal, Fyrtal, Femtal, ss, ls, Full "
            "stege, Kåk, Hus, Torn, Chans, Maxi Yatzy",
        ),
        (
            "yacht-classic",
            "1s, 2s, 3s, 4s, 5s, 6s, fu, 4 of a kind, small straight, ls, chance, yatzy",
        ),
    ],
)
def test_box_names(rules, typed):
    rules = Rules.load(rules)
    assert tuple(map(rules.box, typed.split(", "))) == rules.boxes


@pytest.mark.parametrize(
    ("filled", "message"),
    [
        ("twos=7", "twos can't hold 7. It takes 0, 2, 4, 6, 8 or 10"),
        ("full_house=20", "0 or 25"),
        ("chance=3", "0 or 5 to 30"),
        ("ones=3,aces=2", "second time"),
        ("chnace=20", "Did you mean chance"),
        ("f=25", "fours, fives, four_of_a_kind or full_house"),
        ("ones", "box=points"),
        ("yahtzee=0,fours=20,yahtzee_bonus=100", "needs points in the Yahtzee box"),
        ("yahtzee=50,fours=20,yahtzee_bonus=1", "pays 100"),
        ("yahtzee=50,fours=20,yahtzee_bonus=200", "too few"),
    ],
)
def test_impossible_cards(filled, message):
    with pytest.raises(InputError, match=message):
        Scorecard(YAHTZEE, filled)


def test_forms_of_a_card():
    clean = Scorecard(YAHTZEE, {"ones": 3, "three_of_a_kind": 22, "chance": 0})
    for typed in ("1s=3, 3 of a kind = 22, Chance=-,", "ones:3; 3k:22.0; c=x", "1s=3 3k=22 ch=0"):
        assert Scorecard(YAHTZEE, typed) == clean


def test_a_card_must_follow_the_order():
    assert Scorecard("yacht-max-score", "sixes=30,chance=20").total == 50
    with pytest.raises(InputError, match="upper-first until the upper total reaches 30"):
        Scorecard("yacht-max-score", "sixes=24,chance=20")
    with pytest.raises(InputError, match="can't be filled yet"):
        Scorecard("yacht-max-score").fill("chance", "12345")


@pytest.mark.parametrize(
    ("rules", "boxes", "facts", "missing"),
    [
        ("yahtzee", "sixes", {"yahtzee": 0}, "upper"),
        ("yahtzee", "chance", {}, "yahtzee"),
        ("yahtzee", "chance", {"yahtzee": 0}, None),
        ("yahtzee", "chance yahtzee", {}, None),
        ("yahtzee", "1s,2s,3s,4s,5s,6s,y", {}, None),
        ("kniffel", "chance", {}, None),
        ("yacht-classic", "sixes", {}, None),
    ],
)
def test_a_short_card_asks_only_for_what_matters(rules, boxes, facts, missing):
    if missing is None:
        assert Scorecard.in_short(rules, boxes, **facts).total is None
    else:
        with pytest.raises(InputError) as refusal:
            Scorecard.in_short(rules, boxes, **facts)
        assert refusal.value.missing == missing


@pytest.mark.parametrize(
    ("boxes", "facts", "message"),
    [
        ("2s,3s,4s,5s,6s,y", {"upper": 9}, "can't make a total of 9"),
        ("sixes,y", {"upper": 40, "score": 30}, "score of 30"),
        ("sixes,y", {"upper": 40, "yahtzee": 50}, "listed as open"),
        ("chance", {"yahtzee": 25}, "0 or 50"),
        ("chance,choice", {}, "repeats"),
    ],
)
def test_impossible_short_cards(boxes, facts, message):
    with pytest.raises(InputError, match=message):
        Scorecard.in_short(YAHTZEE, boxes, **facts)


@pytest.mark.parametrize("name", FIVE_DICE)
def test_every_way_to_give_a_card_agrees(name):
    solver, random = solver_for(name), Random(name)
    for _ in range(100):
        card = random_card(solver.rules, random, random.randint(1, 11))
        facts = {
            "upper": card.upper_total,
            "score": card.total,
            "yahtzee": card.filled.get("generala" if name == "generala" else "yahtzee"),
            "spare": card.spare,
        }
        short = Scorecard.in_short(solver.rules, card.open_boxes, **facts)
        assert solver.value(short) == solver.value(card)
        entries = {**card.filled, "yahtzee_bonus": card.yahtzee_bonus}
        assert Scorecard(solver.rules, entries, spare=card.spare) == card


def test_the_forced_joker():
    card = Scorecard(YAHTZEE, "yahtzee=50")
    assert card.points("44444") == {"fours": 20}
    with pytest.raises(InputError, match="forced joker rule puts it in Fours"):
        card.fill("chance", "44444")
    card = card.fill("fours", "44444")
    assert card.points("44444")["large_straight"] == 40
    assert card.bonus("ls", "44444") == 100
    assert "ones" not in card.points("44444")


def test_a_turn_without_dice():
    card = Scorecard(YAHTZEE, "yahtzee=50")
    assert card.write("sixes", 30).yahtzee_bonus == 100
    card = card.write("sixes", 18)
    assert card.write("ls", 40).yahtzee_bonus == 0
    assert card.write("ls", 40, extra_yahtzee=True).yahtzee_bonus == 100
    with pytest.raises(InputError, match="can't earn"):
        card.write("chance", 17, extra_yahtzee=True)


def test_cards_and_rules_cannot_change():
    with pytest.raises(AttributeError):
        Scorecard(YAHTZEE).rules = None
    with pytest.raises(AttributeError):
        YAHTZEE.dice = 6


def test_a_card_of_other_rules_is_refused():
    with pytest.raises(InputError, match="card is for yatzy"):
        solver_for("yahtzee").advise("12345", card=Scorecard("yatzy"))
