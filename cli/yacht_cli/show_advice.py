"""Advice as text and as JSON."""

from collections import Counter
from typing import Any

from yacht_cli.terminal import spaced, table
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


def options_table(rules: Rules, advice: Advice, top: int | None) -> str:
    rows = [["move", "final score" if advice.basis == "final" else "points to come", "loss"]]
    for rank, option in enumerate(advice.options[:top]):
        loss = f"{option.loss:.2f}" if option.loss >= 0.005 else "<0.01"
        if option.loss <= advice.tolerance:
            loss = "tied" if rank else ""
        rows.append([f"{move_text(rules, option):<21}", f"{option.value:.2f}", loss])
    return table(rows)


def option_json(option: Keep | Score) -> dict[str, Any]:
    fields = {name: getattr(option, name) for name in option.__struct_fields__}
    return {"action": option.action} | fields


def advice_json(advice: Advice) -> dict[str, Any]:
    return {
        "rules": advice.rules,
        "dice": advice.dice,
        "roll": advice.roll,
        "objective": advice.objective,
        "basis": advice.basis,
        "exact": advice.exact,
        "options": [option_json(option) for option in advice.options],
    }
