"""Moves, chances, reviews and history in words, so that every front end says them alike.

They are in the `Language` that is spoken.

>>> solver = Solver.load("yahtzee")
>>> phrases.sentence(solver.rules, solver.advise("11666"))
'Keep 6 6 6 and reroll 1 1.'
>>> phrases.percent(0.5), phrases.counted(2, "game")
('50.00%', '2 games')
"""

from yacht_solver.analysis.advice_in_words import bonus_prospects as bonus_prospects
from yacht_solver.analysis.advice_in_words import chance_text as chance_text
from yacht_solver.analysis.advice_in_words import goal_note as goal_note
from yacht_solver.analysis.advice_in_words import goal_text as goal_text
from yacht_solver.analysis.advice_in_words import likely_endings as likely_endings
from yacht_solver.analysis.advice_in_words import loss_text as loss_text
from yacht_solver.analysis.advice_in_words import price as price
from yacht_solver.analysis.advice_in_words import prospects as prospects
from yacht_solver.analysis.advice_in_words import roll_text as roll_text
from yacht_solver.analysis.advice_in_words import sentence as sentence
from yacht_solver.analysis.advice_in_words import spare_note as spare_note
from yacht_solver.analysis.advice_in_words import stand_in_note as stand_in_note
from yacht_solver.analysis.guide.in_words import GUIDE_PARTS as GUIDE_PARTS
from yacht_solver.analysis.guide.in_words import guide_deed as guide_deed
from yacht_solver.analysis.guide.in_words import guide_score as guide_score
from yacht_solver.analysis.guide.in_words import guide_title as guide_title
from yacht_solver.figures import counted as counted
from yacht_solver.figures import day_text as day_text
from yacht_solver.figures import games_text as games_text
from yacht_solver.figures import percent as percent
from yacht_solver.figures import points_text as points_text
from yacht_solver.figures import shown as shown
from yacht_solver.figures import wins_text as wins_text
from yacht_solver.game.move_words import move_text as move_text
from yacht_solver.language import capitalised as capitalised
from yacht_solver.language import figure as figure
from yacht_solver.language import local_title as local_title
from yacht_solver.language import plural as plural
from yacht_solver.language import said as said
from yacht_solver.rules.dice import spaced as spaced
from yacht_solver.rules.in_words import box_needs as box_needs
from yacht_solver.rules.in_words import box_pays as box_pays
from yacht_solver.rules.in_words import column_marks as column_marks
from yacht_solver.rules.in_words import pad_notes as pad_notes
from yacht_solver.rules.in_words import rules_notes as rules_notes
from yacht_solver.rules.in_words import turn_text as turn_text
from yacht_solver.scorekeeping.results_in_words import added_text as added_text
from yacht_solver.scorekeeping.results_in_words import estimate_note as estimate_note
from yacht_solver.scorekeeping.results_in_words import evening_text as evening_text
from yacht_solver.scorekeeping.results_in_words import goal_cost_text as goal_cost_text
from yacht_solver.scorekeeping.results_in_words import goal_loss_text as goal_loss_text
from yacht_solver.scorekeeping.results_in_words import headline as headline
from yacht_solver.scorekeeping.results_in_words import judged_text as judged_text
from yacht_solver.scorekeeping.results_in_words import league_text as league_text
from yacht_solver.scorekeeping.results_in_words import likeness as likeness
from yacht_solver.scorekeeping.results_in_words import outcome as outcome
from yacht_solver.scorekeeping.results_in_words import result_text as result_text
from yacht_solver.scorekeeping.results_in_words import trend_text as trend_text
from yacht_solver.scorekeeping.results_in_words import turning_point_text as turning_point_text
