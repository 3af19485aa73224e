"""Advice as text."""

from yacht_cli.terminal import text_table, wrapped
from yacht_solver import Advice, Rules, Scorecard
from yacht_solver.analysis.advice_in_words import bonus_prospects, loss_text
from yacht_solver.figures import percent
from yacht_solver.game.move_words import move_text


def options_table(rules: Rules, advice: Advice, top: int | None) -> str:
    by_average = advice.objective == "expected_score"
    score = "final score" if advice.basis == "final" else "points to come"
    rows = [["move", score, "loss"] if by_average else ["move", "chance", "loss", "average score"]]
    for rank, option in enumerate(advice.options[:top]):
        loss = "tied" if rank else ""
        if option.loss > (0 if advice.error else advice.tolerance):
            loss = loss_text(advice, option)
        move, mean = f"{move_text(rules, option):<21}", f"{option.expected_score:.2f}"
        chance = percent(option.value, 2 if advice.exact else 0)
        rows.append([move, mean, loss] if by_average else [move, chance, loss, mean])
    return text_table(rows)


def outlooks_text(card: Scorecard, advice: Advice) -> str:
    rules, parts = card.rules, []
    for outlook in advice.outlooks:
        points = f"{outlook.this_turn:.2f} points this turn, {outlook.later:.2f} later"
        parts.append(f"\n{move_text(rules, outlook.option)}: {points}")
        if bonus := bonus_prospects(card, outlook, advice):
            parts.append(wrapped(bonus))
        if outlook.option.action != "score":
            rows = [["ends in", "with points", "with a 0"]]
            for ending in outlook.endings:
                chances = (percent(p) if p else "" for p in (ending.with_points, ending.with_zero))
                rows.append([f"{rules.box(ending.box).label:<21}", *chances])
            parts.append(text_table(rows))
    return "\n".join(parts)
