"""The table: the points to come in every state, and the evaluator that reads them.

This is the dynamic program. A full card has no points to come. Any other state is worth its turn,
in which each entry is worth its gain plus the value of the state that it leads to. So the states
are solved in layers, from those with one open box back to the empty card.
"""

from collections.abc import Iterable, Sequence
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from yacht_solver.engine.cost import values_job
from yacht_solver.engine.engine import Engine
from yacht_solver.game.scorecard import Scorecard
from yacht_solver.reporter import Job
from yacht_solver.rules.layers import BY_NUMBER, Places, place_of
from yacht_solver.rules.links import Listed
from yacht_solver.rules.model import Model
from yacht_solver.types import Floats, Ints
from yacht_solver.values.ends import Ends, pending_on
from yacht_solver.values.evaluator import Evaluator
from yacht_tables import Arrays, Table

if TYPE_CHECKING:
    from yacht_solver.values.solution import Solution

_CHUNK_STATES = 32_768
_FEW_STATES = 5_000_000  # Every preset of five dice has fewer.


class Values(NamedTuple):
    table: Table
    places: Places

    def at(self, states: Ints) -> Floats:
        return self.table.read("values", place_of(self.places, states))

    def all(self) -> Floats:
        return self.table.read("values")

    def of_entries(self, listed: Listed) -> Floats:
        """Return [state, entry]: the points gained and to come, or -inf. It is for bulk work."""
        from yacht_solver.engine.kernels.list_entries import expected_values

        return expected_values(listed, self.places, self.all())


def places_from(model: Model, start: int) -> Places:
    is_full = start == model.space.start
    return (
        BY_NUMBER if is_full and not model.params.most_spare else model.space.ahead(start).places()
    )


def solve_values(
    engine: Engine, start: int, job: Job | None = None, bonuses: Floats | None = None
) -> Arrays:
    """Solve all that lies ahead of a state. Places that no such state has are NaN.

    For another `job`, `bonuses[upper state, exit]` may take the place of the upper bonus.
    """
    from yacht_solver.engine.workers import Stage

    model, job = engine.model, job or values_job(engine.model, start)
    space = model.space.arrays
    space = space._replace(exit_bonus=space.exit_bonus * 1.0 if bonuses is None else bonuses)
    ahead, places = model.space.ahead(start), places_from(model, start)
    warning = (
        f"{model.title} has {ahead.size:,} states ahead. Solving them takes {{}}, "
        f"and their table {job.size / 1e6:,.0f} MB."
    )
    with engine.working(job, ahead.size, warning) as (form, workers):
        values = np.empty(model.space.size if places.is_by_number else ahead.size)

        def clear() -> None:
            values.fill(np.nan)
            values[place_of(places, ahead.layer(0))] = 0

        def load_kernel() -> None:
            form.solve_values(space, ahead.cards(0)[:0], 1, places, values)

        def prepare(chunk: slice) -> None:
            """Run the two side by side, since for a large table each takes half a second."""
            (clear, load_kernel)[chunk.start]()

        def solve_chunk(cards: Ints, spares: int, chunk: slice) -> None:
            form.solve_values(space, cards[chunk], spares, places, values)

        def layer(open_boxes: int) -> Stage:
            cards, spares = ahead.cards(open_boxes), ahead.spares(open_boxes)
            work = partial(solve_chunk, cards, spares)
            return Stage(work, len(cards), _CHUNK_STATES // spares, weight=spares)

        layers = map(layer, range(1, ahead.open_boxes + 1))
        workers.through(chain([Stage(prepare, 2, 1, weight=0)], layers))
    return {"values": values}


class TableEvaluator(Evaluator):
    def __init__(self, solution: "Solution") -> None:
        self._solution = solution

    def points_to_come(self, cards: Sequence[Scorecard]) -> list[float]:
        values_for = self._solution.values_for
        unbanked = [float(values_for(state).at(np.array([state]))[0]) for state in states_of(cards)]
        if not self._solution.model.params.difference.plus:
            return unbanked
        return [points + pending_on(card) for points, card in zip(unbanked, cards, strict=True)]

    def is_exact(self, card: Scorecard) -> bool:
        return True

    def is_cheap(self) -> bool:
        return self._solution.model.space.size <= _FEW_STATES

    def is_at_hand(self) -> bool:
        return self._solution.has_full_values

    def after(self, ends: Ends) -> Floats:
        state = state_of(ends.card)
        children = self._solution.model.space.children(state, ends.exits, ends.spares)
        return ends.to_come(self._solution.values_for(state).at(children))

    def bonus_after(self, ends: Ends) -> Floats | None:
        return self._solution.bonus_after(state_of(ends.card), children_of(ends))


def state_of(card: Scorecard) -> int:
    filled, upper, armed, _, _ = card.columns[0].state
    return int(card.rules.model.space.encode(filled, upper, armed, card.known_spare))


def states_of(cards: Iterable[Scorecard]) -> list[int]:
    return [state_of(card) for card in cards]


def children_of(ends: Ends) -> Ints:
    return ends.card.rules.model.space.children(state_of(ends.card), ends.exits, ends.spares)
