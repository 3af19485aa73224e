"""Advice as text."""

from yacht_cli.terminal import table
from yacht_solver import Advice, Keep, Rules
from yacht_solver.phrases import loss_text, move_text, percent


def options_table(rules: Rules, advice: Advice, top: int | None) -> str:
    by_average = advice.objective == "expected_score"
    score = "final score" if advice.basis == "final" else "points to come"
    rows = [["move", score, "loss"] if by_average else ["move", "chance", "loss", "average score"]]
    for rank, option in enumerate(advice.options[:top]):
        loss = loss_text(advice, option) if option.loss > advice.tolerance else "tied" * bool(rank)
        move, mean = f"{move_text(rules, option):<21}", f"{option.expected_score:.2f}"
        chance = percent(option.value, 2 if advice.exact else 0)
        rows.append([move, mean, loss] if by_average else [move, chance, loss, mean])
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
