"""Moves and their prices in words."""

from collections import Counter

from yacht_solver._analysis.advice import Advice, Outlook
from yacht_solver._errors import listed
from yacht_solver._phrases.figures import counted, percent
from yacht_solver._play.actions import Action, KeepAction, Option, ScoreAction
from yacht_solver._play.goal import Goal
from yacht_solver._play.scorecard import Scorecard
from yacht_solver._rules.dice import spaced
from yacht_solver._rules.rules import Rules


def move_text(rules: Rules, action: Action) -> str:
    if isinstance(action, KeepAction):
        return f"keep {spaced(action.dice)}" if action.dice else "reroll all"
    bonus = f" (+{action.bonus})" if action.bonus else ""
    return f"{action.points} in {rules.box(action.box).label}{bonus}"


def sentence(rules: Rules, advice: Advice) -> str:
    best = advice.best
    if isinstance(best, ScoreAction):
        bonus = f", and take {best.bonus} bonus points" if best.bonus else ""
        words = f"Score {best.points} in {rules.box(best.box).label}{bonus}."
    elif best.dice:
        rerolled = (Counter(advice.dice) - Counter(best.dice)).elements()
        words = f"Keep {spaced(best.dice)} and reroll {spaced(rerolled)}."
    else:
        words = "Reroll all the dice."
    return f"{words} {spare_note(rules, advice)}".strip()


def spare_note(rules: Rules, advice: Advice) -> str:
    """What the best move does to the spare rolls, if anything."""
    if advice.spare is None:
        return ""
    if isinstance(advice.best, KeepAction):
        held = "your last spare roll" if advice.spare == 1 else f"1 of {advice.spare} spare rolls"
        return f"That spends {held}." if advice.roll >= rules.rolls else ""
    if saved := advice.spare_after - advice.spare:
        return f"Stopping now saves {counted(saved, 'roll')}, making {advice.spare_after} spare."
    return f"Hold on to your {counted(advice.spare, 'spare roll')}." if advice.spare else ""


def roll_text(card: Scorecard, roll: int) -> str:
    """Such as "roll 2 of 3", "roll 3 of 3 + 1 spare", or "roll 4, spare 1 of 1"."""
    if roll > card.rules.rolls:
        return f"roll {roll}, spare {roll - card.rules.rolls} of {card.spare}"
    return f"roll {roll} of {card.rules.rolls}{f' + {card.spare} spare' * bool(card.spare)}"


def goal_note(advice: Advice) -> str | None:
    """The chance that the best move gives, and what it costs on average."""
    if advice.objective == "expected_score":
        return None
    goal = f"of at least {advice.target}" if advice.objective == "target" else "to win"
    label = "exact" if advice.exact else "an estimate"
    figure = percent(advice.best.value, 2 if advice.exact else 0)
    about = "about " if figure[0].isdigit() and not advice.exact else ""
    in_words = about + figure.replace("<", "under ").replace(">", "over ")
    chance = f"Chance {goal}: {in_words} ({label})."
    price = f"{advice.average_cost:.2f} points" if advice.average_cost >= 0.005 else "nothing"
    return f"{chance} It costs {price} on average."


def chance_text(advice: Advice, chance: float) -> str:
    """For a glance: an estimate is given only as precisely as it is known."""
    return percent(chance, 1 if advice.exact else 0)


def loss_text(advice: Advice, option: Option) -> str:
    if advice.objective != "expected_score":
        return percent(option.loss, 2 if advice.exact else 1)
    return f"{option.loss:.2f}" if option.loss >= 0.005 else "<0.01"


def price(advice: Advice, option: Option) -> str:
    """`loss_text` with its unit."""
    unit = "points" if advice.objective == "expected_score" else "of your chance"
    return f"{loss_text(advice, option)} {unit}"


def goal_text(goal: Goal) -> str:
    """What is played for, as in "playing for the win"."""
    texts = {"win": "the win", "greedy": "the most points now", "expected": "the best average"}
    return f"at least {goal.target}" if goal.kind == "target" else texts.get(goal.kind, str(goal))


def prospects(card: Scorecard, outlook: Outlook) -> str:
    """Where a move leads, and what it does to the upper bonus."""
    move = move_text(card.rules, outlook.option)
    parts = [f"{move[0].upper()}{move[1:]}:"]
    if isinstance(outlook.option, KeepAction):
        parts.append(f"{_endings(card.rules, outlook)}. About {outlook.this_turn:.1f} points this")
        parts.append(f"turn, and {outlook.later:.1f} after it.")
    else:
        parts.append(f"leaves boxes worth about {outlook.later:.1f} more points.")
    return " ".join([*parts, bonus_prospects(card, outlook)]).strip()


def likely_endings(rules: Rules, outlook: Outlook) -> list[tuple[str, float]]:
    """The three boxes where a turn most often scores, and then "a 0", each with its chance."""
    likeliest = sorted(outlook.endings, key=lambda ending: -ending.with_points)[:3]
    endings = [(rules.box(ending.box).label, ending.with_points) for ending in likeliest]
    endings.append(("a 0", sum(ending.with_zero for ending in outlook.endings)))
    return [(label, chance) for label, chance in endings if chance >= 0.005]


def _endings(rules: Rules, outlook: Outlook) -> str:
    endings = [f"{box} ({percent(chance, 0)})" for box, chance in likely_endings(rules, outlook)]
    return f"ends in {listed(endings, 'or')}"


def bonus_prospects(card: Scorecard, outlook: Outlook) -> str:
    if not card.upper_needed:
        return ""
    verb = "raises" if card.upper_bonus else "wins"
    if outlook.bonus_chance >= 0.995:
        return f"It {verb} the upper bonus."
    if outlook.bonus_chance >= 0.005:
        return (
            f"It {verb} the upper bonus this turn {percent(outlook.bonus_chance, 0)} of the time."
        )
    if abs(outlook.upper_lead) < 0.05:
        return "It makes no difference to the upper bonus."
    verb = "helps" if outlook.upper_lead > 0 else "sets back"
    return f"It {verb} the upper bonus by {abs(outlook.upper_lead):.1f} points."
