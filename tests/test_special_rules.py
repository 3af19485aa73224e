"""Served hands, needed boxes, the best joker and spare rolls, as their users meet them."""

import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest

from games import FIVE_DICE, FIXTURES, TINY, played, solver_for
from yacht_solver import Game, InputError, Rules, Scorecard, Solver, StoredTable
from yacht_solver.engine.cost import has_target_table

SAVED = TINY.with_settings(["spare_rolls.save=true"])
MAXI_LOWER = [box.name for box in Rules.load("maxi-yatzy").boxes if not box.is_upper]


def test_a_served_hand_and_a_needed_box(yacht):
    def paid(words):
        return yacht(f"score --rules generala --json {words}").json["points"]

    assert [paid(f"13456 --roll {n}")["straight"] for n in (1, 2)] == [25, 20]
    doubles = [paid(f"44444 --filled generala={n}")["double_generala"] for n in (0, 50)]
    assert doubles == [0, 100]
    assert "unless generala" in yacht("advise 44444 --rules generala --filled doble=100").err
    assert "Add --yahtzee" in yacht("advise 44444 --rules generala --open doble").err


def test_the_best_joker():
    card = Scorecard("kniffel-schmidt", {"yahtzee": 50}).fill("fives", "44444")
    assert card.filled["fives"] == 25
    assert card.total == 125
    assert Scorecard("kniffel-schmidt", {"yahtzee": 0}).points("44444")["fives"] == 0


def test_advice_says_when_to_spend_a_spare_roll_or_save_one(yacht):
    last = "advise --rules yahtzee-bonus-roll --open y"
    assert "spends your last spare roll" in yacht(f"{last} 66661 --roll 3 --spare 1").out
    assert "Add --spare" in yacht(f"{last} 66661").err
    assert "Give 1 to 3" in yacht(f"{last} 66661 --roll 4 --spare 0").err
    assert "from 0 to 1" in yacht(f"{last} 66661 --spare 2").err
    assert "no spare rolls" in yacht("advise 66661 --spare 1").err
    saving = yacht("advise 66666 --rules yacht-classic --set spare_rolls.save=true")
    assert "saves 2 rolls" in saving.out


def test_a_game_counts_spare_rolls_through_play_its_record_and_its_review(yacht):
    Path("saved.toml").write_text(SAVED.to_toml())
    typed = ["333 y", "112 none", "115 none", "116 none", "123 run", "twos 2", "twos 2 spare 3"]
    ran = yacht("play Ann --rules saved.toml --save g.txt", stdin="\n".join(typed))
    game = Game.read("g.txt")
    assert [turn.spare for turn in game.turns] == [2, 1, 3]
    assert "how many spare" in ran.out
    assert game.turns == Game.read(FIXTURES / "record-2-spare.txt").turns
    assert solver_for(SAVED).review(game)[0].left_out == 1
    whole = played(SAVED, ["Ann", "Bo"], 1, "win", slips=0.3)
    for review in solver_for(SAVED).review(Game.from_record(whole.to_record()), "win"):
        assert review.expected == pytest.approx(review.score)


def test_a_sheet_needs_its_spare_rolls(yacht):
    Path("saved.toml").write_text(SAVED.to_toml())
    Path("s.csv").write_text("box,Ann,Bo\ntwos,4,\nthrees,,6\nrun,,\nyahtzee,,\n")
    ask = "advise 112 --rules saved.toml --card s.csv --win"
    assert "--spare 1,0" in yacht(f"{ask} --spare 1").err
    typed = "advise 112 --rules saved.toml --filled twos=4 --spare 1 --opponent threes=6,spare=2"
    assert (
        yacht(f"{ask} --spare 1,2 --json").json["options"]
        == yacht(f"{typed} --json").json["options"]
    )


def test_a_spanish_generala_sheet():
    rows = [
        "Unos",
        "Doses",
        "Treses",
        "Cuatros",
        "Cincos",
        "Seises",
        "Escalera",
        "Full",
        "Póker",
        "Generala",
    ]
    points = [2, 4, 9, "", "", "", 25, 30, 45, 50, 100]
    lines = map("{};{}".format, ["", *rows, "Generala doble"], ["Inés", *points])
    Path("s.csv").write_text("\n".join(lines), encoding="cp1252")
    assert Game.read("s.csv", "generala").card("Inés").total == 265


def test_a_huge_game_is_solved_only_from_the_card_on(empty_cache):
    solver = Solver.load("maxi-yatzy-saved")
    card = Scorecard.in_short(solver.rules, MAXI_LOWER, spare=0)
    assert solver.value(card) == pytest.approx(302.3964254320, abs=1e-9)
    assert solver.path is None
    assert StoredTable.all() == []


def test_a_disk_that_is_too_small_is_noticed_first(yacht, empty_cache, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=10**9))
    ran = yacht("advise 123456 --rules maxi-yatzy-saved")
    assert ran.code == 2
    assert "1.0 GB is free" in ran.err


def test_compare_shows_the_rules_before_and_after(yacht):
    change = "--set boxes.crag.points=60 --set order=top-down"
    before, after = yacht(f"compare crag {change} --json --plot p.svg").json["rules"]
    rules = Rules({"extends": "crag", "order": "top-down", "boxes": {"crag": {"points": 60}}})
    means = [solver_for(each).expected_score for each in ("crag", rules)]
    assert [before["mean"], after["mean"]] == means
    assert sum(after["boxes"].values()) == pytest.approx(after["mean"])
    assert f"{means[1] - means[0]:+.2f}" in yacht(f"compare --rules crag {change}").out
    assert Path("p.svg").stat().st_size


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("cards=3", "columns = 3"),
        ("boxes.chance.multiplier=2", "boxes.NAME.times = 2"),
        ("boxes.chance.double=true", "boxes.NAME.times = 2"),
        ("boxes.ones.times=2", "only for lower"),
        ("boxes.yahtzee.times=0", "from 1 to 100"),
        ("boxes.yahtzee={points=5000,times=3}", "over 10000"),
        ("upper_bonus.tiers=[{threshold=63,points=50}]", "out of order"),
        ("upper_bonus.tiers=[{threshold=78,points=75},{threshold=71,points=55}]", "71 follows 78"),
        ("upper_bonus.tiers=[{threshold=71,points=20}]", "whole bonus"),
        ("upper_bonus.tiers=[{threshold=71}]", "points is missing"),
        ("upper_bonus.tiers=[{threshold=106,points=99}]", "at most 105"),
        ("upper_bonus.tiers=[71,55]", "Give a table"),
        ("boxes.chance.same_color=true", "no colors"),
        ("colors=[[1,6],[6,2]]", "6 twice"),
        ("colours=[[1,6]]", "colors"),
        ("boxes.chance.points=-5", "difference = "),
        ("boxes.chance.subtract=true", "difference = "),
        ("upper_bonus.threshold=[63,71]", "tiers"),
        ("upper_bonuses=2", "tiers"),
        ("sides=8", "six faces"),
        ("boxes.sevens.face=7", "six faces"),
        ("boxes.ones.plus=5", "only for lower"),
        ("boxes.chance.total=4", "can't be made"),
        ("boxes.chance.total=[9,8]", "can't be made"),
        ("boxes.chance.faces=[1,[2]]", "mix"),
        ("boxes.chance.needs=full_house", "only one box"),
        ("boxes.chance.needs=chance", "another box"),
        ("spare_rolls={start=2,most=1}", "more than"),
        ("extends=yatzy", "can't be changed"),
        ("rolls", "KEY=VALUE"),
    ],
)
def test_rules_that_cannot_be(setting, message):
    with pytest.raises(InputError, match=message):
        Rules.load("yahtzee").with_settings([setting])


@pytest.mark.parametrize("name", FIVE_DICE)
def test_odds_are_within_reach_from_the_first_turn(name):
    assert has_target_table(Rules.load(name).model)
