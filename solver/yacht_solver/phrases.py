"""Moves, chances and prices in words, so that every front end says them alike.

>>> solver = Solver.load("yahtzee")
>>> phrases.sentence(solver.rules, solver.advise("11666"))
'Keep 6 6 6 and reroll 1 1.'
>>> phrases.percent(0.5), phrases.counted(2, "game")
('50.00%', '2 games')
"""

from collections import Counter

from yacht_solver._analysis.advice import Advice
from yacht_solver._model.rules import Rules
from yacht_solver._play.actions import Action, KeepAction, Option, ScoreAction
from yacht_solver._rules.dice import spaced

__all__ = [
    "counted",
    "goal_note",
    "loss_text",
    "move_text",
    "percent",
    "sentence",
    "shown",
    "spaced",
]

# Control characters and direction overrides, which could steer a terminal or reorder a page.
_UNSAFE = [*range(32), *range(127, 160), *range(0x2028, 0x202F), *range(0x2066, 0x206A)]
_HARMLESS = dict.fromkeys(_UNSAFE, "?") | dict.fromkeys([9, 10, 13, 0x2028, 0x2029], " ")


def move_text(rules: Rules, action: Action) -> str:
    if isinstance(action, KeepAction):
        return f"keep {spaced(action.dice)}" if action.dice else "reroll all"
    bonus = f" (+{action.bonus})" if action.bonus else ""
    return f"{action.points} in {rules.box(action.box).label}{bonus}"


def sentence(rules: Rules, advice: Advice) -> str:
    best = advice.best
    if isinstance(best, ScoreAction):
        bonus = f", and take {best.bonus} bonus points" if best.bonus else ""
        return f"Score {best.points} in {rules.box(best.box).label}{bonus}."
    if not best.dice:
        return "Reroll all the dice."
    rerolled = (Counter(advice.dice) - Counter(best.dice)).elements()
    return f"Keep {spaced(best.dice)} and reroll {spaced(rerolled)}."


def goal_note(advice: Advice) -> str | None:
    """The chance that the best move gives, and what it costs on average."""
    if advice.objective == "expected_score":
        return None
    goal = f"of at least {advice.target}" if advice.objective == "target" else "to win"
    label = "exact" if advice.exact else "an estimate"
    in_words = percent(advice.best.value).replace("<", "under ").replace(">", "over ")
    chance = f"Chance {goal}: {in_words} ({label})."
    price = f"{advice.average_cost:.2f} points" if advice.average_cost >= 0.005 else "nothing"
    return f"{chance} It costs {price} on average."


def loss_text(advice: Advice, option: Option) -> str:
    if advice.objective != "expected_score":
        return percent(option.loss)
    return f"{option.loss:.2f}" if option.loss >= 0.005 else "<0.01"


def percent(chance: float, digits: int = 2) -> str:
    """Never 0% or 100% unless it is so."""
    least = 10**-digits
    if 0 < 100 * chance < least:
        return f"<{least:.{digits}f}%"
    if 100 - least < 100 * chance < 100 - 1e-11:
        return f">{100 - least:.{digits}f}%"
    return f"{100 * chance:.{digits}f}%"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def shown(text: str) -> str:
    """A user's text on one line, and safe to show."""
    return text.translate(_HARMLESS)
