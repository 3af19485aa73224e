"""The exact optimal-strategy solver for Yacht, Yahtzee and their relatives.

The names in `__all__` are the whole public interface.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.1.0"

__all__ = [
    "Advice",
    "Box",
    "InputError",
    "Keep",
    "Reporter",
    "Rules",
    "Score",
    "Scorecard",
    "Solver",
    "StoredTable",
    "solve",
]

if TYPE_CHECKING:
    from yacht_solver._advice.options import Advice, Keep, Score
    from yacht_solver._errors import InputError
    from yacht_solver._reporter import Reporter
    from yacht_solver._rules.parts import Box
    from yacht_solver._rules.rules import Rules
    from yacht_solver._rules.scorecard import Scorecard
    from yacht_solver._solver import Solver, solve
    from yacht_solver._tables.stored import StoredTable
else:
    # Each name is imported when first used, so that a query loads only what it needs.
    _HOMES = {
        "_advice.options": ("Advice", "Keep", "Score"),
        "_errors": ("InputError",),
        "_reporter": ("Reporter",),
        "_rules.parts": ("Box",),
        "_rules.rules": ("Rules",),
        "_rules.scorecard": ("Scorecard",),
        "_solver": ("Solver", "solve"),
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
