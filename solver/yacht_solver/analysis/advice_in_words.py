"""Moves and their prices in words."""

from collections import Counter

from yacht_solver.analysis.advice import Advice, Outlook
from yacht_solver.errors import PendingError, listed
from yacht_solver.figures import percent, percentage
from yacht_solver.game.move import Option
from yacht_solver.game.move_words import move_text
from yacht_solver.game.scorecard import Scorecard
from yacht_solver.game.strategy import Strategy
from yacht_solver.language import capitalised, figure, plural, said, to_say
from yacht_solver.rules.dice import spaced
from yacht_solver.rules.rules import Rules

_SURE = 1 - 1e-12
_GOALS = {
    "win": to_say("the win"),
    "estimate": to_say("the win"),
    "learned-win": to_say("the win"),
    "greedy": to_say("the most points now"),
    "expected": to_say("the best average"),
    "learned": to_say("the best average, by a learned value"),
}


def sentence(rules: Rules, advice: Advice) -> str:
    best = advice.best
    if best.action == "score":
        words = to_say("Score {points} in {box}.")
        if best.bonus:
            words = to_say("Score {points} in {box}, and take {bonus} bonus points.")
        words = said(
            words, points=best.points, box=rules.box(best.named_box).local_label, bonus=best.bonus
        )
    elif best.action == "announce":
        words = said("Announce {box}.", box=rules.box(best.named_box).local_label)
    elif best.dice:
        rerolled = (Counter(advice.dice) - Counter(best.dice)).elements()
        words = said(
            "Keep {kept} and reroll {rest}.", kept=spaced(best.dice), rest=spaced(rerolled)
        )
    else:
        words = said("Reroll all the dice.")
    return f"{words} {spare_note(rules, advice)}".strip()


def spare_note(rules: Rules, advice: Advice) -> str:
    """Say what the best move does to the spare rolls, if anything."""
    if (spare := advice.spare) is None:
        return ""
    if advice.best.action == "keep":
        if advice.roll < rules.rolls:
            return ""
        if spare == 1:
            return said("That spends your last spare roll.")
        return said("That spends 1 of {count} spare rolls.", count=spare)
    if saved := advice.spare_after - spare:
        return plural(
            "Stopping now saves {count} roll, making {spare} spare.",
            "Stopping now saves {count} rolls, making {spare} spare.",
            saved,
            spare=advice.spare_after,
        )
    if not spare:
        return ""
    return plural(
        "Hold on to your {count} spare roll.", "Hold on to your {count} spare rolls.", spare
    )


def roll_text(card: Scorecard, roll: int) -> str:
    """Write "roll 2 of 3", "roll 3 of 3 + 1 spare", or "roll 4, spare 1 of 1"."""
    rolls, spare = card.rules.rolls, card.spare
    if roll > rolls:
        return said(
            "roll {roll}, spare {used} of {spare}", roll=roll, used=roll - rolls, spare=spare
        )
    if spare:
        return said("roll {roll} of {rolls} + {spare} spare", roll=roll, rolls=rolls, spare=spare)
    return said("roll {roll} of {rolls}", roll=roll, rolls=rolls)


def goal_note(advice: Advice) -> str | None:
    """Say what chance the best move gives, and what it costs on average."""
    if advice.objective == "expected_score":
        return None if advice.exact else _estimate_note(advice.error)
    # Only the terminal says the rest.
    goal = f"of at least {advice.target}" if advice.objective == "target" else "to win"
    label = "exact" if advice.exact else "an estimate"
    share = percent(advice.best.value, 2 if advice.exact else 0)
    about = "about " if share[0].isdigit() and not advice.exact else ""
    in_words = about + share.replace("<", "under ").replace(">", "over ")
    chance = f"Chance {goal}: {in_words} ({label})."
    price = f"{advice.average_cost:.2f} points" if advice.average_cost >= 0.005 else "nothing"
    return f"{chance} It costs {price} on average."


def stand_in_note(pending: PendingError) -> str:
    return said(
        "{task}... Until that is done, hints are estimates, by a learned value.",
        task=pending.task,
    )


def _estimate_note(error: float | None) -> str:
    note = said("What later turns will bring is an estimate.")
    if not error:
        return note
    return f"{note} " + said("Moves within {error:.1f} points are too close to call.", error=error)


def chance_text(advice: Advice, chance: float) -> str:
    """Write a chance for a glance. An estimate is only as precise as it is known."""
    return percent(chance, 1 if advice.exact else 0)


def loss_text(advice: Advice, option: Option) -> str:
    if advice.objective != "expected_score":
        return percent(option.loss, 2 if advice.exact else 1)
    return figure(option.loss, ".2f") if option.loss >= 0.005 else f"<{figure(0.01, '.2f')}"


def price(advice: Advice, option: Option) -> str:
    """Write `loss_text` with its unit."""
    if advice.objective != "expected_score":
        loss = percentage(option.loss, 2 if advice.exact else 1)
        return said("{loss} percentage points of your chance", loss=loss)
    if advice.exact:
        return said("{loss} points", loss=loss_text(advice, option))
    return said("about {loss:.1f} points", loss=option.loss)


def goal_text(goal: Strategy) -> str:
    """Name what is played for, as in "playing for the win"."""
    if goal.kind == "target":
        return said("at least {target}", target=goal.target)
    return said(_GOALS.get(goal.kind, str(goal)))


def prospects(card: Scorecard, outlook: Outlook, advice: Advice | None = None) -> str:
    """Say where a move leads, and what it does to the upper bonus."""
    move = capitalised(move_text(card.rules, outlook.option))
    if outlook.option.action == "score":
        words = said(
            "{move}: leaves boxes worth about {later:.1f} more points.",
            move=move,
            later=outlook.later,
        )
    else:
        likely = likely_endings(card.rules, outlook)
        words = said(
            "{move}: ends in {endings}. "
            "About {now:.1f} points this turn, and {later:.1f} after it.",
            move=move,
            endings=listed((f"{box} ({percent(chance, 0)})" for box, chance in likely), "or"),
            now=outlook.this_turn,
            later=outlook.later,
        )
    return f"{words} {bonus_prospects(card, outlook, advice)}".strip()


def likely_endings(rules: Rules, outlook: Outlook) -> list[tuple[str, float]]:
    """List the three boxes where a turn most often scores, and "a 0", with their chances."""
    likeliest = sorted(outlook.endings, key=lambda ending: -ending.with_points)[:3]
    endings = [(rules.box(ending.box).local_label, ending.with_points) for ending in likeliest]
    endings.append((said("a {face}", face=0), sum(each.with_zero for each in outlook.endings)))
    return [(label, chance) for label, chance in endings if chance >= 0.005]


def bonus_prospects(card: Scorecard, outlook: Outlook, advice: Advice | None = None) -> str:
    """Say what a move does to the upper bonus. Give its `advice` if that has another goal."""
    if card.columns[1:] or not card.columns[0].upper_needed:
        return ""
    now, final = outlook.bonus_chance, outlook.final_bonus_chance
    if now >= _SURE:
        return (
            said("It raises the upper bonus.")
            if card.upper_bonus
            else said("It wins the upper bonus.")
        )
    if card.upper_bonus or final is None:
        words = to_say("It wins the upper bonus this turn {chance} of the time.")
        if card.upper_bonus:
            words = to_say("It raises the upper bonus this turn {chance} of the time.")
        return said(words, chance=percent(now, 0)) if now else ""
    if advice and advice.objective != "expected_score":
        return said(
            "If you then play for the best average, the chance of the upper bonus is {chance}.",
            chance=percent(final, 0),
        )
    if not final:
        return said("It leaves no chance of the upper bonus.")
    return said("The chance of the upper bonus is then {chance}.", chance=percent(final, 0))
