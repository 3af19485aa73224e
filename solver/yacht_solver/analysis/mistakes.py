"""The kinds of mistake, and which one a move was."""

from collections import Counter
from collections.abc import Callable
from enum import StrEnum

import numpy as np

from yacht_solver.analysis.advice import Outlook
from yacht_solver.analysis.adviser import Adviser
from yacht_solver.analysis.explain import outlooks
from yacht_solver.errors import InputError, listed, quoted
from yacht_solver.game.move import Option
from yacht_solver.game.position import Position
from yacht_solver.language import to_say
from yacht_solver.rules.dice import Dice
from yacht_solver.rules.parts import Box, Cell
from yacht_solver.rules.rules import Rules

_CLEARLY = 0.02  # The least difference between two chances that a kind may rest on.


class Mistake(StrEnum):
    """Each value is the released name, which JSON gives and files keep, so it never changes."""

    STOPPING_EARLY = to_say("Stopping too early")
    REROLLING_A_GOOD_ROLL = to_say("Rerolling a good roll")
    CHASING_STRAIGHTS = to_say("Chasing straights")
    PASSING_UP_STRAIGHTS = to_say("Passing up straights")
    CHASING_A_FULL_HOUSE = to_say("Chasing a full house")
    WRONG_NUMBER = to_say("Collecting the wrong number")
    SPARE_DICE = to_say("Keeping spare dice")
    REROLLING_USEFUL_DICE = to_say("Rerolling useful dice")
    WRONG_DICE = to_say("Keeping the wrong dice")
    SPENDING_THE_FREE_BOX = to_say("Spending the free box")
    BEHIND_THE_BONUS = to_say("Falling behind the bonus")
    FORGETTING_THE_UPPER_BOXES = to_say("Forgetting the upper boxes")
    WRONG_ZERO = to_say("Crossing out the wrong box")
    GRABBING_POINTS = to_say("Grabbing points")
    LEAVING_POINTS = to_say("Leaving points behind")
    WASTING_A_BOX = to_say("Wasting a better box")
    WASTING_ROLLS = to_say("Burning rolls")
    NOT_ANNOUNCING = to_say("Missing an announcement")
    WRONG_ANNOUNCEMENT = to_say("Announcing unwisely")
    WRONG_COLUMN = to_say("Choosing the wrong column")


def kind_named(text: str) -> Mistake:
    """Find a kind by its name in any case and spacing, or by a part that only it has."""

    def letters(words: str) -> str:
        return "".join(filter(str.isalpha, words.casefold()))

    found = [kind for kind in Mistake if letters(text) in letters(kind)]
    if len(found) != 1:
        kinds = listed((f'"{kind}"' for kind in found or Mistake), "or")
        raise InputError(f"{quoted(text)} names no one kind of mistake. Choose {kinds}.")
    return found[0]


def kind_of(adviser: Adviser, at: Position, played: Option, best: Option) -> Mistake:
    """A kind that speaks of where a move leads is given only if the figures bear it out."""
    if played.action == "announce":
        return Mistake.WRONG_ANNOUNCEMENT
    if best.action == "announce":
        return Mistake.NOT_ANNOUNCING
    if played.action == "score":
        if best.action == "keep":
            return Mistake.STOPPING_EARLY
        ours, better = map(at.card.rules.box, (played.named_box, best.named_box))
        if isinstance(ours, Cell) and isinstance(better, Cell) and ours.box == better.box:
            return Mistake.WRONG_COLUMN
        return _wrong_box(at, played, best, *outlooks(adviser, at, (played, best)))
    if best.action == "score":
        box = at.card.rules.box(best.named_box)
        is_made = best.points and box.has_pattern and not box.is_upper
        saves_rolls = at.card.rules.spare_rolls and not is_made
        return Mistake.WASTING_ROLLS if saves_rolls else Mistake.REROLLING_A_GOOD_ROLL
    return _wrong_keep(adviser, at, played, best)


def _wrong_keep(adviser: Adviser, at: Position, played: Option, better: Option) -> Mistake:
    def more_often_in(is_wanted: Callable[[Box], object]) -> float:
        """Find how much more often the played keep scores in such boxes."""
        ends, boxes = adviser.ends, at.card.rules.cells
        scores_there = np.array([bool(is_wanted(box)) for box in boxes])[ends.cells] & (
            ends.points > 0
        )
        if not scores_there.any():
            return 0.0
        chance_after = adviser.averager(at, scores_there[:, None] * 1.0)
        return float((chance_after(played) - chance_after(better))[0])

    kept, best = played.dice, better.dice
    if _is_towards_a_run(kept) != _is_towards_a_run(best):
        run, sign = (kept, 1) if _is_towards_a_run(kept) else (best, -1)
        if len(run) > 2 and sign * more_often_in(lambda box: box.run or box.faces) >= _CLEARLY:
            return Mistake.CHASING_STRAIGHTS if run is kept else Mistake.PASSING_UP_STRAIGHTS
    keeps_two_pairs = sum(count > 1 for count in Counter(kept).values()) > 1
    splits_them = keeps_two_pairs and len(set(best)) == 1
    if splits_them and more_often_in(lambda box: box.groups == (3, 2)) >= _CLEARLY:
        return Mistake.CHASING_A_FULL_HOUSE
    if Counter(best) < Counter(kept):
        return Mistake.SPARE_DICE
    if Counter(kept) < Counter(best):
        return Mistake.REROLLING_USEFUL_DICE
    is_one_face = len(set(kept)) == len(set(best)) == 1
    return Mistake.WRONG_NUMBER if is_one_face else Mistake.WRONG_DICE


def _is_towards_a_run(dice: Dice) -> bool:
    return len(set(dice)) == len(dice) > 1 and max(dice) - min(dice) < 5


def _wrong_box(
    at: Position, played: Option, best: Option, ours: Outlook, better: Outlook
) -> Mistake:
    rules = at.card.rules
    box, best_box = rules.box(played.named_box), rules.box(best.named_box)
    sooner, later = better.this_turn - ours.this_turn, better.later - ours.later
    if _costs_the_bonus(rules, ours, better):
        if box.is_upper:
            return Mistake.BEHIND_THE_BONUS
        if best_box.face and (at.dice.count(best_box.face) > 2 or better.bonus_chance):
            return Mistake.FORGETTING_THE_UPPER_BOXES
    points_more = (best.points or 0) - (played.points or 0)
    if points_more > 0 and sooner >= later:
        return Mistake.LEAVING_POINTS
    if not (box.has_pattern or rules.difference):
        return Mistake.SPENDING_THE_FREE_BOX
    if not played.points:
        return Mistake.WRONG_ZERO
    return Mistake.GRABBING_POINTS if points_more < 0 else Mistake.WASTING_A_BOX


def _costs_the_bonus(rules: Rules, ours: Outlook, better: Outlook) -> bool:
    """Say whether a good part of the loss is in the chance of the upper bonus."""
    if (
        not rules.upper_bonus
        or ours.final_bonus_chance is None
        or better.final_bonus_chance is None
    ):
        return better.bonus_chance > ours.bonus_chance
    if rules.upper_bonus.tiers and better.bonus_chance > ours.bonus_chance:
        return True  # The final chance says nothing of the higher tiers.
    drop = better.final_bonus_chance - ours.final_bonus_chance
    loss = better.option.expected_score - ours.option.expected_score
    return drop >= _CLEARLY and 3 * drop * rules.upper_bonus.points >= loss
