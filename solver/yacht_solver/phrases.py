"""Moves, chances, reviews and history in words, so that every front end says them alike.

They are in the `Language` that is spoken.

>>> solver = Solver.load("yahtzee")
>>> phrases.sentence(solver.rules, solver.advise("11666"))
'Keep 6 6 6 and reroll 1 1.'
>>> phrases.percent(0.5), phrases.counted(2, "game")
('50.00%', '2 games')
"""

from yacht_solver.analysis.advice_in_words import (
    bonus_prospects,
    chance_text,
    goal_note,
    goal_text,
    likely_endings,
    loss_text,
    price,
    prospects,
    roll_text,
    sentence,
    spare_note,
)
from yacht_solver.analysis.guide.in_words import GUIDE_PARTS, guide_deed, guide_score, guide_title
from yacht_solver.figures import (
    counted,
    day_text,
    games_text,
    percent,
    points_text,
    shown,
    wins_text,
)
from yacht_solver.game.move_words import move_text, step_text
from yacht_solver.language import capitalised, figure, local_title, plural, said, to_say
from yacht_solver.rules.dice import spaced
from yacht_solver.rules.in_words import box_needs, box_pays, rules_notes, turn_text
from yacht_solver.scorekeeping.results_in_words import (
    added_text,
    estimate_note,
    evening_text,
    goal_cost_text,
    goal_loss_text,
    headline,
    judged_text,
    league_text,
    likeness,
    outcome,
    result_text,
    trend_text,
    turning_point_text,
)
from yacht_solver.scorekeeping.spreadsheet import as_csv

__all__ = [
    "GUIDE_PARTS",
    "added_text",
    "as_csv",
    "bonus_prospects",
    "box_needs",
    "box_pays",
    "capitalised",
    "chance_text",
    "counted",
    "day_text",
    "estimate_note",
    "evening_text",
    "figure",
    "games_text",
    "goal_cost_text",
    "goal_loss_text",
    "goal_note",
    "goal_text",
    "guide_deed",
    "guide_score",
    "guide_title",
    "headline",
    "judged_text",
    "league_text",
    "likely_endings",
    "likeness",
    "local_title",
    "loss_text",
    "move_text",
    "outcome",
    "percent",
    "plural",
    "points_text",
    "price",
    "prospects",
    "result_text",
    "roll_text",
    "rules_notes",
    "said",
    "sentence",
    "shown",
    "spaced",
    "spare_note",
    "step_text",
    "to_say",
    "trend_text",
    "turn_text",
    "turning_point_text",
    "wins_text",
]
