"""Whatever the coach says is checked against figures that the naive solver works out."""

import re
from functools import cache
from itertools import islice
from random import Random

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from games import played, random_card, roll, small_rules, solver_for
from naive import Naive, state_of
from yacht_solver import (
    Exercise,
    Game,
    History,
    Position,
    Rules,
    SavedGame,
    Scorecard,
    Sitting,
    Solver,
    Solvers,
    phrases,
    solve,
)
from yacht_solver.analysis.tips import mistake_kind, tip

SMALL = {
    "dice": 3,
    "rolls": 3,
    "upper_bonus": {"threshold": 20, "points": 15},
    "boxes": {
        "twos": {"face": 2},
        "threes": {"face": 3},
        "fives": {"face": 5},
        "pair": {"groups": [2], "points": "sum"},
        "run": {"run": 3, "points": 12},
        "chance": {"points": "sum"},
        "yahtzee": {"groups": [3], "points": 25},
    },
}
RULES = [
    SMALL,
    SMALL | {"rolls": 2, "extra_yahtzee": {"bonus": 20, "joker": "forced"}},
    SMALL | {"rolls": 2, "spare_rolls": {"save": True, "most": 1}},
    SMALL
    | {"upper_bonus": {"threshold": 12, "points": 8, "tiers": [{"threshold": 22, "points": 20}]}},
]
FIGURE = r"([<>]?[\d.]+)"


class Truth:
    """What follows from each option of a position."""

    def __init__(self, naive, at):
        self.at, self.rules = at, at.card.rules
        self.labels = [box.label for box in self.rules.boxes]
        self.options = facts_of_turn(naive, state_of(at.card))(at.dice, at.rerolls)

    def of(self, option):
        now, later, wins_now, final, *by_box = self.options[option.choice]
        paid, used = (dict(zip(self.labels, by_box[n::2], strict=True)) for n in (0, 1))
        figures = {"now": now, "later": later, "wins_now": wins_now, "final": final}
        return figures | {"paid": paid, "used": used}


@cache
def facts_of_turn(naive, state):
    def facts(box, points, gain, after):
        wins_now = naive.upper_bonus(after[1]) > naive.upper_bonus(state[1])
        names = [each.name for each in naive.rules.boxes]
        by_box = [is_so for name in names for is_so in (name == box and points > 0, name == box)]
        return [gain, naive.value(after), wins_now, naive.bonus_ahead(after), *by_box]

    return naive.played_turn(state, naive.by_average, facts)[0]


def says(figure, value, scale=100):
    """Whether it is the value, to the digits shown. 0% and 100% must be just that."""
    if figure[0] in "<>":
        return 0 < value < 0.01 if figure[0] == "<" else 0.99 < value < 1
    digits = len(figure.partition(".")[2])
    slack = 1e-9 if scale == 100 and figure in ("0", "100") else 0.5001 * 10**-digits
    return abs(float(figure) - scale * value) <= slack


def check(text, claims):
    """Nothing may be said but these claims, and each must hold."""
    rest = text
    for pattern, holds in claims.items():
        for found in re.finditer(pattern, rest):
            assert holds(*found.groups()), (text, found[0])
        rest = re.sub(pattern, "", rest)
    assert not re.sub(r"\b(and|or|ends in)\b|[\s,.]", "", rest), (text, rest)


def check_prospects(text, truth, option):
    facts, has_bonus = truth.of(option), bool(truth.at.card.upper_bonus)
    paid = facts["paid"] | {"a 0": 1 - sum(facts["paid"].values())}
    boxes = "|".join(paid)
    check(
        text.partition(": ")[2],
        {
            rf"({boxes}) \({FIGURE}%\)": lambda box, n: says(n, round(paid[box], 12)),
            rf"About {FIGURE} points this turn": lambda n: says(n, facts["now"], 1),
            rf"{FIGURE} after it": lambda n: says(n, facts["later"], 1),
            rf"leaves boxes worth about {FIGURE} more points": lambda n: says(n, facts["later"], 1),
            rf"It (wins|raises) the upper bonus(?: this turn {FIGURE}% of the time)?": (
                lambda verb, n: (
                    says(n or "100", facts["wins_now"]) and has_bonus == (verb == "raises")
                )
            ),
            r"It leaves no chance of the upper bonus": lambda: facts["final"] == 0,
            rf"The chance of the upper bonus is then {FIGURE}%": lambda n: says(n, facts["final"]),
        },
    )


def check_tip(text, truth, worse, best):
    theirs, ours = truth.of(worse), truth.of(best)
    boxes, amount = "|".join(truth.labels), rf"(?:{FIGURE} points|a little) more"

    def gains(key):
        gain = ours[key] - theirs[key]
        return lambda n: says(n, gain, 1) if n else 0 < gain < 0.05

    assert ours["now"] + ours["later"] > theirs["now"] + theirs["later"]
    if max(theirs[key] - ours[key] for key in ("now", "later")) > 1:
        assert "points less" in text
    check(
        text.partition(" is better: it ")[2],
        {
            rf"scores {amount} this turn(?: on average)?": gains("now"),
            rf"leaves a card that is worth {amount}(?: on average)?": gains("later"),
            rf"That is worth the {FIGURE} points less this turn": lambda n: says(
                n, theirs["now"] - ours["now"], 1
            ),
            rf"That is worth the {FIGURE} points less later on": lambda n: says(
                n, theirs["later"] - ours["later"], 1
            ),
            rf"(mostly )?saves ({boxes})": lambda mostly, box: (
                theirs["used"][box] == 1 and ours["used"][box] <= (0.5 if mostly else 0)
            ),
            rf"scores in ({boxes}) {FIGURE}% of the time, not {FIGURE}%": lambda box, n, m: (
                says(n, ours["paid"][box]) and says(m, theirs["paid"][box])
            ),
            rf"brings the upper bonus in {FIGURE}% of games, not {FIGURE}%": lambda n, m: (
                says(n, ours["final"])
                and says(m, theirs["final"])
                and ours["final"] > theirs["final"]
            ),
        },
    )


def check_kind(kind, truth, worse, best):
    theirs, ours = truth.of(worse), truth.of(best)
    box = truth.rules.box(worse.box) if worse.action == "score" else None
    helps_the_bonus = ours["final"] > theirs["final"] or ours["wins_now"] > theirs["wins_now"]
    fits = {
        "Stopping too early": lambda: box and best.action == "keep",
        "Rerolling a good roll": lambda: not box and best.points + best.bonus > 0,
        "Burning rolls": lambda: not box and best.box and truth.rules.spare_rolls,
        "Chasing straights": lambda: theirs["paid"]["Run"] > ours["paid"]["Run"],
        "Passing up straights": lambda: theirs["paid"]["Run"] < ours["paid"]["Run"],
        "Collecting the wrong number": lambda: len({*worse.dice}) == len({*best.dice}) == 1,
        "Keeping spare dice": lambda: len(worse.dice) > len(best.dice),
        "Rerolling useful dice": lambda: len(worse.dice) < len(best.dice),
        "Keeping the wrong dice": lambda: worse.dice != best.dice,
        "Spending the free box": lambda: box.name == "chance" and ours["later"] > theirs["later"],
        "Falling behind the bonus": lambda: box.face and helps_the_bonus,
        "Forgetting the upper boxes": lambda: (
            not box.face and truth.rules.box(best.box).face and helps_the_bonus
        ),
        "Crossing out the wrong box": lambda: worse.points == 0 and ours["later"] > theirs["later"],
        "Grabbing points": lambda: worse.points > best.points,
        "Leaving points behind": lambda: worse.points < best.points,
        "Wasting a better box": lambda: (
            worse.points <= best.points and ours["later"] + best.bonus > theirs["later"]
        ),
    }
    assert fits[kind](), (kind, truth.at, worse, best)


@pytest.mark.parametrize("keys", RULES)
def test_every_explanation_tip_and_puzzle_is_true(keys):
    rules, random = Rules(keys), Random(1)
    solver, naive, said = solve(rules), Naive(rules), 0
    for _ in range(120):
        card = random_card(rules, random, random.randint(1, 3))
        at = Position(card, roll(rules, random), random.randint(1, card.rolls))
        advice, truth = solver.advise(at.dice, at.roll, card=card, explain=99), Truth(naive, at)
        for outlook in advice.outlooks:
            check_prospects(phrases.prospects(card, outlook), truth, option := outlook.option)
            if advice.shortfall(option):
                check_tip(tip(solver.cache, at, advice, option), truth, option, advice.best)
                check_kind(mistake_kind(solver.cache, at, option), truth, option, advice.best)
                said += 3
    assert said > 1000

    puzzles = (
        each for each in Exercise.from_play(solver, 1) if len(each.position.card.open_boxes) < 4
    )
    for puzzle in islice(puzzles, 8):
        verdict, truth = puzzle.judge(solver, puzzle.tempting), Truth(naive, puzzle.position)
        for lesson, option in zip(
            verdict.lessons, (verdict.advice.best, verdict.played), strict=True
        ):
            check_prospects(lesson, truth, option)
        check_tip(verdict.tip, truth, verdict.played, verdict.advice.best)
        check_kind(puzzle.kind, truth, verdict.played, verdict.advice.best)


@pytest.mark.usefixtures("either_form")
@settings(max_examples=30)
@given(small_rules(most_dice=2), st.integers(0, 99))
def test_the_chance_of_the_bonus_matches_the_naive_solver(rules, seed):
    assume(rules.upper_bonus)
    random = Random(seed)
    card = random_card(rules, random, random.randint(1, 4))
    at = Position(card, roll(rules, random), 1)
    truth = Truth(Naive(rules), at)
    for target in (None, card.total + 9):
        for outlook in solve(rules).advise(at.dice, card=card, explain=99, target=target).outlooks:
            expected = truth.of(outlook.option)["final"]
            assert outlook.final_bonus_chance == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize(
    ("rules", "open_boxes"), [("yahtzee", 12), ("kismet", 6), ("maxi-yatzy-saved", 3)]
)
def test_the_chance_of_the_bonus_is_that_of_the_card_that_follows(rules, open_boxes):
    solver, random = Solver.load(rules, lazy=open_boxes < 12), Random(2)
    card = Scorecard(solver.rules)
    for box in solver.rules.boxes[: -open_boxes or None][::-1] if open_boxes == 12 else ():
        card = card.write(box.name, 3)
    while len(card.open_boxes) > open_boxes:
        name = card.open_boxes[-1 if len(card.open_boxes) > 6 else 0]
        card = card.write(name, 4 * (solver.rules.box(name).face or 0), spare=0)
    dice = roll(solver.rules, random)
    for outlook in solver.advise(dice, card.rolls, card=card, explain=3).outlooks:
        after = solver.stats(card.fill(outlook.option.box, dice, card.rolls))
        assert outlook.final_bonus_chance == pytest.approx(after.upper_bonus_rate, abs=1e-6)


def test_a_move_that_loses_the_bonus_says_so(yacht):
    asked = "advise 16666 --roll 3 --filled ones=2,twos=4,threes=6,fours=12,fives=10 --explain"
    assert re.search(r"24 in Sixes: .*\n  It leaves no chance of the upper bonus", yacht(asked).out)
    chances = {
        each["box"]: each.get("final_bonus_chance")
        for each in yacht(f"{asked} --json").json["options"]
    }
    assert chances["sixes"] == 0
    assert chances["four_of_a_kind"] > 0
    assert chances["yahtzee"] is None


def test_the_chance_is_left_out_where_it_would_take_a_long_solve(monkeypatch, empty_cache):
    monkeypatch.setattr("yacht_solver.engine.cost._VALUE_STEPS_A_SECOND", 1e3)
    card = Scorecard(Rules(SMALL))
    [outlook] = solve(card.rules).advise("225", explain=1).outlooks
    assert outlook.final_bonus_chance is None
    assert phrases.bonus_prospects(card, outlook) == ""


def test_the_same_points_in_the_wrong_box_leave_none_behind():
    card = Scorecard.in_short("yahtzee", "3k,4k,ls", yahtzee=0)
    at = Position(card, (3, 3, 3, 3, 6), 3)
    assert mistake_kind(solver_for("yahtzee").cache, at, at.action("3k")) == "Wasting a better box"


def test_last_dice_that_were_served_are_judged_by_their_box():
    game = Game("generala", ["Ann"], keeping="last-dice", hints="mistakes")
    advised = solver_for("generala").hint(game.roll("33355", final=True)).best.box
    game = game.roll("33355").fill(advised)
    [review] = solver_for("generala").review(game)
    assert advised == "full_house"
    assert review.lost == 0
    assert review.final_only == 1
    assert Sitting(Solvers()).revealed(game) is None


def replayed(game, name, by_last_dice):
    """One player's turns, with every roll or with just the last."""
    again = Game(game.rules, [name], hints="ask")
    for turn in game.turns:
        for dice, kept in [] if by_last_dice else zip(turn.rolls, turn.keeps, strict=False):
            again = again.roll(dice).keep(kept)
        again = again.roll(turn.rolls[-1], final=by_last_dice).fill(turn.box)
    return again


def test_history_compares_like_with_like():
    game = played("yahtzee", ["Player"], 1, slips=0.3)
    for name, by_last_dice in (("Ann", True), ("Bo", False)):
        SavedGame(replayed(game, name, by_last_dice))
    players = sorted(History.load().players, key=lambda each: each.name)
    ann, bo = players
    assert ann.judged_on == "last-dice"
    assert bo.judged_on == "every-roll"
    assert ann.mean_lost < bo.mean_lost
    assert "Ann and Bo choose boxes best" in phrases.headline(players)


def test_history_says_why_nothing_is_judged_and_keeps_the_usual_name(yacht):
    for name in ("Ann", "Ann", "ann"):
        game = Game("yacht-classic", [name])
        while not game.is_over:
            game = game.write(game.card().open_boxes[0], 0)
        SavedGame(game)
    said = yacht("history --player ANN").out
    assert "No dice were noted" in said
    assert "Ann, at" in said
