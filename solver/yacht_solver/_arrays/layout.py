"""All the arrays of one rule set, each made when it is first needed."""

from functools import cached_property
from typing import TYPE_CHECKING

from yacht_solver._arrays.moves import Moves
from yacht_solver._rules.rules import Rules

if TYPE_CHECKING:
    from yacht_solver._arrays.choices import Choices
    from yacht_solver._arrays.plan import Plan


class Layout:
    def __init__(self, rules: Rules) -> None:
        self.rules = rules

    @cached_property
    def moves(self) -> Moves:
        return Moves(self.rules)

    @cached_property
    def plan(self) -> "Plan":
        from yacht_solver._arrays.plan import plan_turn

        return plan_turn(self.moves)

    @cached_property
    def choices(self) -> "Choices":
        from yacht_solver._arrays.choices import list_choices

        return list_choices(self.moves)
