"""Tips: for each kind of mistake, and for each position."""

from collections.abc import Iterator

from yacht_solver.analysis.advice import Advice, Outlook
from yacht_solver.analysis.advice_in_words import chance_text
from yacht_solver.analysis.mistakes import Mistake
from yacht_solver.errors import listed
from yacht_solver.figures import percent
from yacht_solver.game.move_words import doing_text
from yacht_solver.game.scorecard import Scorecard
from yacht_solver.language import said, to_say

TIPS = {
    Mistake.STOPPING_EARLY: to_say(
        "Use your rerolls: you can keep the good dice and try for more."
    ),
    Mistake.REROLLING_A_GOOD_ROLL: to_say("When the dice already fit a box well, take the points."),
    Mistake.CHASING_STRAIGHTS: to_say(
        "Count the numbers that would complete your straight; other dice may promise more."
    ),
    Mistake.PASSING_UP_STRAIGHTS: to_say(
        "With three or four dice of an open straight, try for it."
    ),
    Mistake.CHASING_A_FULL_HOUSE: to_say(
        "Two pairs lead only to a few boxes. One number alone may promise more."
    ),
    Mistake.WRONG_NUMBER: to_say("Collect the number that your open boxes need most."),
    Mistake.SPARE_DICE: to_say("Reroll every die that doesn't help your plan, even a high one."),
    Mistake.REROLLING_USEFUL_DICE: to_say(
        "Before rolling, check which open boxes each die would help."
    ),
    Mistake.WRONG_DICE: to_say("Look at your open boxes first, and keep dice that suit several."),
    Mistake.SPENDING_THE_FREE_BOX: to_say(
        "Save the box that takes any roll for when nothing else fits."
    ),
    Mistake.BEHIND_THE_BONUS: to_say(
        "Before filling an upper box, see what the bonus will still need."
    ),
    Mistake.FORGETTING_THE_UPPER_BOXES: to_say(
        "Three alike, or dice that win the bonus, often belong in their upper box."
    ),
    Mistake.WRONG_ZERO: to_say("Give up the box that you are least likely to score well in."),
    Mistake.GRABBING_POINTS: to_say(
        "A few points in a cheap box can beat using up a good box on a poor roll."
    ),
    Mistake.LEAVING_POINTS: to_say("When a roll fits a box well, take it; it may not come again."),
    Mistake.WASTING_A_BOX: to_say(
        "Of two boxes that suit the dice, fill the one that you will miss less."
    ),
    Mistake.WASTING_ROLLS: to_say(
        "A roll that you keep in hand can be worth more later than it is now."
    ),
    Mistake.NOT_ANNOUNCING: to_say("After a good first roll, look at the announced column first."),
    Mistake.WRONG_ANNOUNCEMENT: to_say(
        "An announcement shuts out every other cell, so it must suit the first roll well."
    ),
    Mistake.WRONG_COLUMN: to_say("Put a good score where it counts most, or is hardest to get."),
}


_WORTH_SAYING = 0.05  # Of a chance, or of a point.
_BONUS_WORTH_SAYING = 0.02


def tip_for(card: Scorecard, advice: Advice, played: Outlook, better: Outlook) -> str:
    """Say why a move is better in this position, naming only what speaks for that move."""
    reasons = [_main_reason(advice, played, better), *_ends_better(card, played, better)]
    if advice.objective == "expected_score":
        reasons += _helps_the_bonus(played, better)
    move = doing_text(card.rules, better.option)
    tip = said("Here, {move} is better: it {reasons}.", move=move, reasons=listed(reasons))
    return " ".join([tip, *_what_it_costs(advice, played, better)])


def _what_it_costs(advice: Advice, played: Outlook, better: Outlook) -> Iterator[str]:
    """Without the other side, the gain would seem larger than the mistake's price."""
    sooner, later = played.this_turn - better.this_turn, played.later - better.later
    if advice.objective != "expected_score":
        return
    if sooner >= _WORTH_SAYING:
        yield said("That is worth the {points:.1f} points less this turn.", points=sooner)
    elif later >= _WORTH_SAYING:
        yield said("That is worth the {points:.1f} points less later on.", points=later)


def _main_reason(advice: Advice, played: Outlook, better: Outlook) -> str:
    if advice.objective != "expected_score":
        ours, theirs = (chance_text(advice, each.option.value) for each in (better, played))
        if ours == theirs:
            return said("gives a slightly better chance")
        return said("gives a chance of {ours}, not {theirs}", ours=ours, theirs=theirs)
    sooner, later = better.this_turn - played.this_turn, better.later - played.later
    gain = max(sooner, later)
    points = said("{points:.1f} points", points=gain) if gain >= _WORTH_SAYING else said("a little")
    is_sure = all(each.option.action == "score" for each in (played, better))
    if sooner > later and is_sure:
        return said("scores {points} more this turn", points=points)
    if sooner > later:
        return said("scores {points} more this turn on average", points=points)
    if is_sure:
        return said("leaves a card that is worth {points} more", points=points)
    return said("leaves a card that is worth {points} more on average", points=points)


def _ends_better(card: Scorecard, played: Outlook, better: Outlook) -> Iterator[str]:
    """Name the box that the better move makes, or the one that it saves."""
    ours, theirs = ({each.box: each for each in it.endings} for it in (better, played))
    if played.option.action == "score" and better.later > played.later:
        used = ours.get(played.option.named_box)
        if used is None or used.with_points + used.with_zero < 0.5:
            label = card.rules.box(played.option.named_box).local_label
            yield said("mostly saves {box}", box=label) if used else said("saves {box}", box=label)
            return
    if better.option.action != "score":
        before = {box: theirs[box].with_points if box in theirs else 0.0 for box in ours}
        box = max(ours, key=lambda box: ours[box].with_points - before[box])
        if ours[box].with_points - before[box] >= _WORTH_SAYING:
            yield said(
                "scores in {box} {ours} of the time, not {theirs}",
                box=card.rules.box(box).local_label,
                ours=percent(ours[box].with_points, 0),
                theirs=percent(before[box], 0),
            )


def _helps_the_bonus(played: Outlook, better: Outlook) -> Iterator[str]:
    ours, theirs = better.final_bonus_chance, played.final_bonus_chance
    if ours is not None and theirs is not None and ours - theirs >= _BONUS_WORTH_SAYING:
        yield said(
            "brings the upper bonus in {ours} of games, not {theirs}",
            ours=percent(ours, 0),
            theirs=percent(theirs, 0),
        )
