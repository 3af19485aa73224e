"""Kinds of mistake, in words that a player can act on."""

from collections import Counter

from yacht_solver._play.actions import Action, KeepAction, ScoreAction
from yacht_solver._play.scorecard import Scorecard
from yacht_solver._rules.dice import Dice
from yacht_solver._rules.rules import Rules

TIPS = {
    "Stopping too early": "Use your rerolls: you can keep the good dice and try for more.",
    "Rerolling a good roll": "When the dice already fit a hard box, take the points.",
    "Chasing straights": "Keep dice that are alike, unless the straight is nearly there.",
    "Passing up straights": "With three or four in a row and a straight open, go for it.",
    "Chasing a full house": "Keep your best pair or three alone; a full house often comes anyway.",
    "Collecting the wrong number": "Collect a number whose box is still open, and the higher one.",
    "Keeping spare dice": "Reroll every die that doesn't help your plan, even a high one.",
    "Rerolling useful dice": "Before rolling, check which open boxes each die would help.",
    "Keeping the wrong dice": "Look at your open boxes first, and keep dice that suit several.",
    "Spending the free box": "Save the box that takes any roll for when nothing else fits.",
    "Falling behind the bonus": "Don't put too few dice in a high upper box; give up a low one.",
    "Forgetting the upper boxes": "Three or more alike usually belong up top, towards the bonus.",
    "Crossing out the wrong box": "Give up the box that you are least likely to score well in.",
    "Grabbing points": "A few points in a cheap box can beat using up a good box on a poor roll.",
    "Leaving points behind": "When a roll fits a box well, take it; it may not come again.",
}


def habit_of(card: Scorecard, played: Action, best: Action) -> str:
    """A key of `TIPS`."""
    if isinstance(played, KeepAction):
        if isinstance(best, KeepAction):
            return _wrong_keep(card, played.dice, best.dice)
        return "Rerolling a good roll"
    if isinstance(best, KeepAction):
        return "Stopping too early"
    return _wrong_box(card, played, best)


def _wrong_keep(card: Scorecard, kept: Dice, best: Dice) -> str:
    open_boxes = [card.rules.box(name) for name in card.open_boxes]
    if any(box.run or box.faces for box in open_boxes):
        if _is_towards_a_run(kept) and not _is_towards_a_run(best) and len(kept) > 2:
            return "Chasing straights"
        if _is_towards_a_run(best) and not _is_towards_a_run(kept) and len(best) > 2:
            return "Passing up straights"
    pairs = sum(count > 1 for count in Counter(kept).values())
    if pairs > 1 and len(set(best)) == 1 and any(box.groups == (3, 2) for box in open_boxes):
        return "Chasing a full house"
    if Counter(best) < Counter(kept):
        return "Keeping spare dice"
    if Counter(kept) < Counter(best):
        return "Rerolling useful dice"
    is_one_face = len(set(kept)) == len(set(best)) == 1
    return "Collecting the wrong number" if is_one_face else "Keeping the wrong dice"


def _is_towards_a_run(dice: Dice) -> bool:
    return len(set(dice)) == len(dice) > 1 and max(dice) - min(dice) < 5


def _wrong_box(card: Scorecard, played: ScoreAction, best: ScoreAction) -> str:
    rules = card.rules
    box = rules.box(played.box)
    if not box.has_pattern:
        return "Spending the free box"
    if card.upper_needed:
        if _lead(rules, best) > max(_lead(rules, played), -1e-9) and not box.face:
            return "Forgetting the upper boxes"
        if _lead(rules, played) < min(_lead(rules, best), 0):
            return "Falling behind the bonus"
    if not played.points:
        return "Crossing out the wrong box"
    return "Grabbing points" if played.points > best.points else "Leaving points behind"


def _lead(rules: Rules, action: ScoreAction) -> float:
    """On the pace for the upper bonus. A lower box counts as a hair behind it."""
    box = rules.box(action.box)
    return action.points - rules.par(box.name) if box.face else -1e-6
