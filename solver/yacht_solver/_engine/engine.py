"""`Engine`: a model, with the arrays and the threads that solve it."""

from functools import cached_property
from typing import TYPE_CHECKING

from yacht_solver._model.model import Model
from yacht_solver._reporter import Reporter

if TYPE_CHECKING:
    from yacht_solver._engine.choices import Choices
    from yacht_solver._engine.kernels.turn import CompiledTurn, Turn, Use
    from yacht_solver._engine.workers import Workers


class Engine:
    """Each part is imported and made when it is first needed, which a plain query never does."""

    def __init__(self, model: Model, threads: int | None, reporter: Reporter) -> None:
        self.model, self.threads, self.reporter = model, threads, reporter
        self._compiled: dict[Use, CompiledTurn] = {}

    def turn(self, use: "Use") -> "Turn":
        from yacht_solver._engine.kernels.turn import CompiledTurn

        compiled = self._compiled.get(use) or CompiledTurn(self.model, use)
        return self._compiled.setdefault(use, compiled).turn  # Of two threads' code, one is kept.

    @cached_property
    def choices(self) -> "Choices":
        from yacht_solver._engine.choices import list_choices

        return list_choices(self.model)

    def workers(self, task: str, total: int) -> "Workers":
        from yacht_solver._engine.workers import Workers

        return Workers(self.threads, self.reporter, task, total)
