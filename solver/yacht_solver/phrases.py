"""Moves, chances, reviews and history in words, so that every front end says them alike.

>>> solver = Solver.load("yahtzee")
>>> phrases.sentence(solver.rules, solver.advise("11666"))
'Keep 6 6 6 and reroll 1 1.'
>>> phrases.percent(0.5), phrases.counted(2, "game")
('50.00%', '2 games')
"""

from yacht_solver._phrases.figures import counted, percent, shown
from yacht_solver._phrases.guides import GUIDE_PARTS, guide_score
from yacht_solver._phrases.moves_in_words import (
    bonus_prospects,
    chance_text,
    goal_note,
    goal_text,
    likely_endings,
    loss_text,
    move_text,
    price,
    prospects,
    roll_text,
    sentence,
    spare_note,
)
from yacht_solver._phrases.results import (
    goal_loss_text,
    headline,
    likeness,
    outcome,
    trend_text,
    turning_point_text,
)
from yacht_solver._phrases.rules_in_words import box_needs, box_pays, rules_notes, turn_text
from yacht_solver._phrases.steps import step_text
from yacht_solver._rules.dice import spaced

__all__ = [
    "GUIDE_PARTS",
    "bonus_prospects",
    "box_needs",
    "box_pays",
    "chance_text",
    "counted",
    "goal_loss_text",
    "goal_note",
    "goal_text",
    "guide_score",
    "headline",
    "likely_endings",
    "likeness",
    "loss_text",
    "move_text",
    "outcome",
    "percent",
    "price",
    "prospects",
    "roll_text",
    "rules_notes",
    "sentence",
    "shown",
    "spaced",
    "spare_note",
    "step_text",
    "trend_text",
    "turn_text",
    "turning_point_text",
]
