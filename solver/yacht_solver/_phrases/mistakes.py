"""Kinds of mistake, and tips: for each kind, and for each position."""

import re
from collections import Counter
from collections.abc import Iterator

from yacht_solver._analysis.advice import Advice, Outlook
from yacht_solver._errors import InputError, listed, quoted
from yacht_solver._phrases.figures import percent
from yacht_solver._phrases.moves_in_words import chance_text, move_text
from yacht_solver._play.actions import Action, KeepAction, ScoreAction
from yacht_solver._play.scorecard import Scorecard
from yacht_solver._rules.dice import Dice
from yacht_solver._rules.rules import Rules

TIPS = {
    "Stopping too early": "Use your rerolls: you can keep the good dice and try for more.",
    "Rerolling a good roll": "When the dice already fit a hard box, take the points.",
    "Chasing straights": "A short run seldom fills; a pair whose box is open is often worth more.",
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


_WORTH_SAYING = 0.05  # Of a chance, or of a point.


def kind_named(text: str) -> str:
    """A key of `TIPS`, in any case and spacing, or from a part that only it has."""

    def letters(words: str) -> str:
        return "".join(filter(str.isalpha, words.casefold()))

    found = [kind for kind in TIPS if letters(text) in letters(kind)]
    if len(found) != 1:
        kinds = listed((f'"{kind}"' for kind in found or TIPS), "or")
        raise InputError(f"{quoted(text)} names no one kind of mistake. Choose {kinds}.")
    return found[0]


def tip_for(card: Scorecard, advice: Advice, played: Outlook, better: Outlook) -> str:
    """Why a move is better in this position. It names only what speaks for that move."""
    reasons = [*_ends_better(card, played, better)]
    if advice.objective != "expected_score":
        chances = (chance_text(advice, each.option.value) for each in (better, played))
        ours, theirs = chances
        reasons.insert(
            0,
            f"gives a chance of {ours}, not {theirs}"
            if ours != theirs
            else "gives a slightly better chance",
        )
    elif (sooner := better.this_turn - played.this_turn) > (later := better.later - played.later):
        reasons.insert(0, f"scores {_points(sooner)} more this turn{_on_average(played, better)}")
    else:
        reasons.insert(0, f"leaves a card that is worth {_points(later)} more")
    if card.upper_needed and (lead := better.upper_lead - played.upper_lead) >= 0.5:
        reasons.append(f"does {_points(lead)} better towards the upper bonus")
    move = re.sub("^(keep|reroll)", r"\1ing", move_text(card.rules, better.option))
    return f"Here, {move} is better: it {listed(reasons)}."


def _ends_better(card: Scorecard, played: Outlook, better: Outlook) -> Iterator[str]:
    """The box that the better move makes, or the one that it saves."""
    ours, theirs = ({each.box: each for each in it.endings} for it in (better, played))
    if isinstance(played.option, ScoreAction) and better.later > played.later:
        used = ours.get(played.option.box)
        if used is None or used.with_points + used.with_zero < 0.5:
            yield f"{'mostly ' * bool(used)}saves {card.rules.box(played.option.box).label}"
            return
    if isinstance(better.option, KeepAction):
        before = {box: theirs[box].with_points if box in theirs else 0.0 for box in ours}
        box = max(ours, key=lambda box: ours[box].with_points - before[box])
        if ours[box].with_points - before[box] >= _WORTH_SAYING:
            often = (
                f"{percent(ours[box].with_points, 0)} of the time, not {percent(before[box], 0)}"
            )
            yield f"scores in {card.rules.box(box).label} {often}"


def _points(points: float) -> str:
    return f"{points:.1f} points" if points >= _WORTH_SAYING else "a little"


def _on_average(*outlooks: Outlook) -> str:
    return " on average" * any(isinstance(each.option, KeepAction) for each in outlooks)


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
