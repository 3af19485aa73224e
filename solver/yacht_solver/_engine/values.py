"""`Values`: the expected points to come, by state."""

from typing import TYPE_CHECKING, NamedTuple

from yacht_solver._array_types import Floats, Ints
from yacht_solver._model.places import Places, place_of
from yacht_tables import Table

if TYPE_CHECKING:
    from yacht_solver._engine.kernels.list_moves import Listed


class Values(NamedTuple):
    table: Table
    places: Places

    def at(self, states: Ints) -> Floats:
        return self.table.read("values", place_of(self.places, states))

    def all(self) -> Floats:
        return self.table.read("values")

    def of_moves(self, listed: "Listed") -> Floats:
        """[state, move]: the points gained and to come, or -inf."""
        from yacht_solver._engine.kernels.list_moves import expected_values

        return expected_values(listed, self.places, self.all())
