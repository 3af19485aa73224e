"""Advice as text and as JSON."""

from collections import Counter
from typing import Any

import msgspec

from yacht_cli.terminal import percent, spaced, table
from yacht_solver import Advice, Keep, Rules, Score


def move_text(rules: Rules, option: Keep | Score) -> str:
    if isinstance(option, Keep):
        return f"keep {spaced(option.dice)}" if option.dice else "reroll all"
    bonus = f" (+{option.bonus})" if option.bonus else ""
    return f"{option.points} in {rules.box(option.box).label}{bonus}"


def sentence(rules: Rules, advice: Advice) -> str:
    best = advice.best
    if isinstance(best, Score):
        bonus = f", and take {best.bonus} bonus points" if best.bonus else ""
        return f"Score {best.points} in {rules.box(best.box).label}{bonus}."
    if not best.dice:
        return "Reroll all the dice."
    rerolled = list((Counter(advice.dice) - Counter(best.dice)).elements())
    return f"Keep {spaced(best.dice)} and reroll {spaced(rerolled)}."


def goal_note(advice: Advice) -> str | None:
    """The chance that the best move gives, and what it costs on average."""
    if advice.objective == "expected_score":
        return None
    goal = f"of at least {advice.target}" if advice.objective == "target" else "to win"
    label = "exact" if advice.exact else "an estimate"
    chance = f"Chance {goal}: {percent(advice.best.value)} ({label})."
    cost = average_cost(advice)
    price = f"{cost:.2f} points" if cost >= 0.005 else "nothing"
    return f"{chance} It costs {price} on average."


def average_cost(advice: Advice) -> float:
    return max(option.expected_score for option in advice.options) - advice.best.expected_score


def loss_text(advice: Advice, option: Keep | Score) -> str:
    if advice.objective != "expected_score":
        return percent(option.loss)
    return f"{option.loss:.2f}" if option.loss >= 0.005 else "<0.01"


def options_table(rules: Rules, advice: Advice, top: int | None) -> str:
    by_average = advice.objective == "expected_score"
    score = "final score" if advice.basis == "final" else "points to come"
    rows = [["move", score, "loss"] if by_average else ["move", "chance", "loss", "average score"]]
    for rank, option in enumerate(advice.options[:top]):
        loss = loss_text(advice, option) if option.loss > advice.tolerance else "tied" * bool(rank)
        move, mean = f"{move_text(rules, option):<21}", f"{option.expected_score:.2f}"
        rows.append([move, mean, loss] if by_average else [move, percent(option.value), loss, mean])
    return table(rows)


def outlooks_text(rules: Rules, advice: Advice) -> str:
    parts = []
    for outlook in advice.outlooks:
        points = f"{outlook.this_turn:.2f} points this turn, {outlook.later:.2f} later"
        parts.append(f"\n{move_text(rules, outlook.option)}: {points}")
        if isinstance(outlook.option, Keep):
            rows = [["ends in", "with points", "with a 0"]]
            for ending in outlook.endings:
                chances = (percent(p) if p else "" for p in (ending.with_points, ending.with_zero))
                rows.append([f"{rules.box(ending.box).label:<21}", *chances])
            parts.append(table(rows))
    return "\n".join(parts)


def option_json(option: Keep | Score) -> dict[str, Any]:
    return {"action": option.action} | msgspec.structs.asdict(option)


def advice_json(advice: Advice) -> dict[str, Any]:
    document: dict[str, Any] = {
        "rules": advice.rules,
        "dice": advice.dice,
        "roll": advice.roll,
        "objective": advice.objective,
        "basis": advice.basis,
        "exact": advice.exact,
    }
    if advice.target is not None:
        document["target"] = advice.target
    if advice.objective != "expected_score":
        document["average_cost"] = average_cost(advice)
    options = [option_json(option) for option in advice.options]
    for option, outlook in zip(options, advice.outlooks, strict=False):
        option |= {
            "this_turn": outlook.this_turn,
            "later": outlook.later,
            "endings": outlook.endings,
        }
    return document | {"options": options}
