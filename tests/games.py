"""Rule sets, cards and helpers that several test files share."""

import re
import sys
import tomllib
from functools import cache
from pathlib import Path
from random import Random

import pytest
from hypothesis import strategies as st

from yacht_solver import Game, Reporter, Rules, Scorecard, Sitting, Solver, Solvers

ROOT = Path(__file__).parent.parent
FIXTURES = ROOT / "tests" / "fixtures"
DOCS = ROOT / "docs"
YACHT = [sys.executable, "-m", "yacht_cli"]
WITH_TABLES = [name for name in Rules.presets() if Rules.load(name).has_odds]
FIVE_DICE = [name for name in WITH_TABLES if Rules.load(name).dice == 5]
YAMS = re.search(r'```toml\n(name = "Yam\'s"[^`]*)', (DOCS / "columns.md").read_text())[1]

TINY = Rules(
    {
        "name": "Tiny",
        "dice": 3,
        "upper_bonus": {"threshold": 9, "points": 7},
        "extra_yahtzee": {"bonus": 10, "joker": "forced"},
        "boxes": {
            "twos": {"face": 2},
            "threes": {"face": 3},
            "run": {"run": 3, "points": 8},
            "yahtzee": {"groups": [3], "points": 12},
        },
    }
)
SERVED_LATE = TINY.changed({"boxes": {"run": {"served": [6, 3]}}})


class Phone(Reporter):
    is_on_a_phone, largest_table = True, 40e6


_SOLVERS = Solvers()


@cache
def solver_for(name):
    return Solver.load(name)


def roll(rules, random):
    if random.random() < 0.25:
        return (random.randint(1, 6),) * rules.dice
    return tuple(sorted(random.choices(range(1, 7), k=rules.dice)))


def random_card(rules, random, open_boxes):
    card = Scorecard(rules)
    while len(card.open_boxes) > open_boxes:
        dice = roll(rules, random)
        number = random.randint(1, card.rolls) if rules.spare_rolls else None
        card = card.fill(random.choice(list(card.points(dice))), dice, number)
    return card


def all_but(rules, *open_cells, **held):
    """A card with a middling score in every other cell."""
    amounts = {cell.name: rules.amounts(cell.name) for cell in rules.cells}
    filled = {
        name: each[len(each) // 2] for name, each in amounts.items() if name not in open_cells
    }
    return Scorecard(rules, filled | {key.replace("_at_", "@"): n for key, n in held.items()})


def maxi_without(*boxes):
    return Rules(
        {"extends": "maxi-yatzy", "upper_bonus": False, "boxes": dict.fromkeys(boxes, False)}
    )


@st.composite
def small_rules(draw, most_dice=3):
    """Every rule key, mixed."""
    dice = draw(st.integers(1, most_dice))
    face, size = st.integers(1, 6), st.integers(1, dice)
    points = st.sampled_from(["sum", "matched", 0, 5, 11])
    groups = st.sampled_from([g for g in ([1], [2], [1, 1], [2, 1], [2, 2]) if sum(g) <= dice])
    held = st.lists(face, min_size=1, max_size=dice)
    lower = st.one_of(
        st.fixed_dictionaries({"groups": groups, "same_face": st.booleans(), "points": points}),
        st.fixed_dictionaries({"run": size, "points": points}),
        st.fixed_dictionaries(
            {"faces": held | st.lists(held, min_size=1, max_size=3), "points": points}
        ),
        st.fixed_dictionaries(
            {"total": st.sampled_from([3 * dice, [dice, 2 * dice]]), "points": st.just(9)}
        ),
        st.just({"points": "sum"}),
        st.just({"same_color": True, "points": 8}),
        st.fixed_dictionaries({"groups": groups, "same_color": st.just(True), "points": points}),
    )
    extras = {"plus": st.just(3), "served": st.just(4), "needs": st.just("yahtzee")}
    extras["times"] = st.just(2)
    lower = st.builds(dict.__or__, lower, st.fixed_dictionaries({}, optional=extras))
    faces = draw(st.lists(face, max_size=3))
    boxes = [{"face": each} for each in faces] + draw(st.lists(lower, max_size=2))
    named = [(f"box_{n}", box) for n, box in enumerate(boxes)]
    named.append(("yahtzee", {"groups": [dice], "points": draw(st.sampled_from([20, "sum"]))}))
    settings = {
        "dice": dice,
        "rolls": draw(st.integers(1, 4)),
        "order": draw(st.sampled_from(["free", "upper-first", "top-down", "bottom-up"])),
        "colors": draw(st.sampled_from([[[1, 6], [2, 5], [3, 4]], [[1, 2, 4]]])),
        "wild": draw(st.just(False) | face),
        "extra_yahtzee": {
            "bonus": draw(st.sampled_from([15, 0])),
            "joker": draw(st.sampled_from(["forced", "free", "none", "best"])),
        },
        "boxes": dict(draw(st.permutations(named))),
    }
    if draw(st.booleans()):
        spare = {"start": st.integers(0, 1), "save": st.booleans()}
        settings["spare_rolls"] = draw(st.fixed_dictionaries(spare, optional={"most": st.just(2)}))
        settings["rolls"] = min(settings["rolls"], 2)
    total = st.integers(1, max(1, sum(faces) * dice))
    if faces and draw(st.booleans()):
        thresholds = sorted(draw(st.sets(total, min_size=1, max_size=3)))
        first, *tiers = ({"threshold": t, "points": 9 + 4 * n} for n, t in enumerate(thresholds))
        settings["upper_bonus"] = first | {"tiers": tiers}
    if faces and settings["order"] == "upper-first" and draw(st.booleans()):
        settings["lower_opens_at"] = draw(total)
    return Rules(settings)


@st.composite
def column_rules(draw):
    """`small_rules`, with the keys for columns, the difference and counted dice mixed in."""
    settings = tomllib.loads(draw(small_rules(most_dice=2)).to_toml())
    boxes = settings["boxes"]
    if draw(st.booleans()):
        settings |= {"counted": settings["dice"], "dice": settings["dice"] + 1}
    if draw(st.booleans()):
        times = draw(st.sampled_from([False, *boxes]))
        boxes |= {"high": {"points": "sum"}, "low": {"points": "sum", "plus": 1}}
        settings["difference"] = {"plus": "high", "minus": "low", "times": times}
    if settings.get("spare_rolls") and draw(st.booleans()):
        return Rules(settings)
    settings["spare_rolls"] = False
    if settings["rolls"] > 1 and draw(st.booleans()):
        boxes["yahtzee"]["served"] = [6, 2]
    names = draw(st.permutations(list(boxes)))
    lists = [each for each in (names[:2], names[2:]) if each]
    keys = {
        "times": st.integers(2, 3),
        "order": st.sampled_from(["free", "upper-first", "top-down", "bottom-up", lists]),
        "announce": st.just(True),
        "thrown": st.sampled_from(["first", "whole"]),
    }
    columns = draw(st.lists(st.fixed_dictionaries({}, optional=keys), min_size=1, max_size=3))
    return Rules(settings | {"columns": dict(zip(["a", "B b", "3"], columns, strict=False))})


def played(rules, players, seed, strategy="expected", slips=0.0):
    """A whole game; `slips` is the share of decisions that are made at random."""
    solver, random = solver_for(rules), Random(seed)
    game = Game(solver.rules, players, seed=seed)
    while not game.is_over:
        game = game if game.dice else game.roll()
        options = solver.hint(game, strategy).options
        game = game.play(random.choice(options) if random.random() < slips else options[0])
    return game


def first_quick(cases, count=1):
    """The rest are left to the slow tests."""
    cases = list(cases)
    return [*cases[:count], *(pytest.param(each, marks=pytest.mark.slow) for each in cases[count:])]


def played_on(game):
    """Let robots play and virtual dice roll, until a person must act."""
    return Sitting(_SOLVERS).played_on(game)
