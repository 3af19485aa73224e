"""The exact optimal-strategy solver for Yacht, Yahtzee and their relatives.

The names in `__all__` are the whole public interface.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.2.0"

__all__ = [
    "Advice",
    "Answer",
    "Box",
    "Change",
    "Decision",
    "DecisionAnswer",
    "DuelSize",
    "DuelTable",
    "Ending",
    "Exercise",
    "ExtraYahtzee",
    "Game",
    "GameEntry",
    "Goal",
    "Grade",
    "Habit",
    "HeadToHead",
    "History",
    "InputError",
    "Keep",
    "KeepAction",
    "OptionAnswer",
    "Outlook",
    "PlayerHistory",
    "Position",
    "Question",
    "QuestionCard",
    "Refusal",
    "Reporter",
    "Review",
    "ReviewAnswer",
    "Rules",
    "SavedGame",
    "Score",
    "ScoreAction",
    "Scorecard",
    "Simulation",
    "Solver",
    "Solvers",
    "SpareRolls",
    "Stats",
    "StoredTable",
    "Trend",
    "Turn",
    "TurningPoint",
    "UpperBonus",
    "Verdict",
    "Weakness",
    "atomic_write",
    "phrases",
    "same_name",
    "solve",
]

if TYPE_CHECKING:
    from yacht_solver import phrases
    from yacht_solver._analysis.advice import Advice, Ending, Outlook
    from yacht_solver._analysis.grade import Grade, Weakness
    from yacht_solver._analysis.review import Decision, Review, TurningPoint
    from yacht_solver._analysis.simulate import Simulation
    from yacht_solver._analysis.stats import Stats
    from yacht_solver._analysis.trend import Trend
    from yacht_solver._coach.history import Change, Habit, HeadToHead, History, PlayerHistory
    from yacht_solver._coach.practice import Exercise, Verdict
    from yacht_solver._duel.size import DuelSize
    from yacht_solver._duel.whole import DuelTable
    from yacht_solver._errors import InputError
    from yacht_solver._formats.answers import Answer, OptionAnswer, Refusal
    from yacht_solver._formats.public_game import Game
    from yacht_solver._formats.questions import Question, QuestionCard
    from yacht_solver._formats.review_answers import DecisionAnswer, ReviewAnswer
    from yacht_solver._model.rules import Rules
    from yacht_solver._play.actions import Keep, KeepAction, Score, ScoreAction
    from yacht_solver._play.goal import Goal
    from yacht_solver._play.players import same_name
    from yacht_solver._play.position import Position
    from yacht_solver._play.scorecard import Scorecard
    from yacht_solver._play.turn import Turn
    from yacht_solver._reporter import Reporter
    from yacht_solver._rules.parts import Box, ExtraYahtzee, SpareRolls, UpperBonus
    from yacht_solver._saving.listing import GameEntry
    from yacht_solver._saving.saved import SavedGame
    from yacht_solver._solver import Solver, solve
    from yacht_solver._solvers import Solvers
    from yacht_solver._tables.stored import StoredTable
    from yacht_tables import atomic_write
else:
    # Each name is imported when first used, so that a query loads only what it needs.
    _HOMES = {
        "._analysis.advice": ("Advice", "Ending", "Outlook"),
        "._analysis.grade": ("Grade", "Weakness"),
        "._analysis.review": ("Decision", "Review", "TurningPoint"),
        "._analysis.simulate": ("Simulation",),
        "._analysis.stats": ("Stats",),
        "._analysis.trend": ("Trend",),
        "._coach.history": ("Change", "Habit", "HeadToHead", "History", "PlayerHistory"),
        "._coach.practice": ("Exercise", "Verdict"),
        "._duel.size": ("DuelSize",),
        "._duel.whole": ("DuelTable",),
        "._errors": ("InputError",),
        "._formats.answers": ("Answer", "OptionAnswer", "Refusal"),
        "._saving.listing": ("GameEntry",),
        "._formats.public_game": ("Game",),
        "._formats.questions": ("Question", "QuestionCard"),
        "._formats.review_answers": ("DecisionAnswer", "ReviewAnswer"),
        "._saving.saved": ("SavedGame",),
        "._model.rules": ("Rules",),
        "._play.actions": ("Keep", "KeepAction", "Score", "ScoreAction"),
        "._play.goal": ("Goal",),
        "._play.players": ("same_name",),
        "._play.position": ("Position",),
        "._play.scorecard": ("Scorecard",),
        "._play.turn": ("Turn",),
        "._reporter": ("Reporter",),
        "._rules.parts": ("Box", "ExtraYahtzee", "SpareRolls", "UpperBonus"),
        "._solver": ("Solver", "solve"),
        "._solvers": ("Solvers",),
        "._tables.stored": ("StoredTable",),
        "yacht_tables": ("atomic_write",),
    }

    def __getattr__(name: str) -> object:
        if name == "phrases":
            return import_module(".phrases", __name__)
        for home, names in _HOMES.items():
            if name in names:
                globals()[name] = getattr(import_module(home, __name__), name)
                return globals()[name]
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
