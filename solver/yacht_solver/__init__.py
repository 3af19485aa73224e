"""The exact optimal-strategy solver for Yacht, Yahtzee and their relatives.

The names in `__all__` are the whole public interface.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.1.0"

__all__ = [
    "Advice",
    "Box",
    "Game",
    "Grade",
    "InputError",
    "Keep",
    "Position",
    "Reporter",
    "Review",
    "Rules",
    "SavedGame",
    "Score",
    "Scorecard",
    "Simulation",
    "Solver",
    "Stats",
    "StoredTable",
    "solve",
]

if TYPE_CHECKING:
    from yacht_solver._advice.options import Advice, Keep, Score
    from yacht_solver._errors import InputError
    from yacht_solver._games.game import Game
    from yacht_solver._games.review import Review
    from yacht_solver._games.saved import SavedGame
    from yacht_solver._reporter import Reporter
    from yacht_solver._rules.parts import Box
    from yacht_solver._rules.rules import Rules
    from yacht_solver._rules.scorecard import Scorecard
    from yacht_solver._solver import Solver, solve
    from yacht_solver._study.grade import Grade, Position
    from yacht_solver._study.simulate import Simulation
    from yacht_solver._study.stats import Stats
    from yacht_solver._tables.stored import StoredTable
else:
    # Each name is imported when first used, so that a query loads only what it needs.
    _HOMES = {
        "_advice.options": ("Advice", "Keep", "Score"),
        "_errors": ("InputError",),
        "_games.game": ("Game",),
        "_games.review": ("Review",),
        "_games.saved": ("SavedGame",),
        "_reporter": ("Reporter",),
        "_rules.parts": ("Box",),
        "_rules.rules": ("Rules",),
        "_rules.scorecard": ("Scorecard",),
        "_solver": ("Solver", "solve"),
        "_study.grade": ("Grade", "Position"),
        "_study.simulate": ("Simulation",),
        "_study.stats": ("Stats",),
        "_tables.stored": ("StoredTable",),
    }

    def __getattr__(name: str) -> object:
        for home, names in _HOMES.items():
            if name in names:
                globals()[name] = getattr(import_module(f"{__name__}.{home}"), name)
                return globals()[name]
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
