"""The chance that the upper bonus is still won, if play goes on for the best average.

It is found by the same pass back through the layers as the values, whose choices it follows.
A state whose bonus is settled has 0; only the card can say whether that means won or lost.
"""

from functools import partial

import numpy as np

from yacht_solver.engine.cost import bonus_job
from yacht_solver.engine.engine import Engine
from yacht_solver.rules.layers import place_of
from yacht_solver.rules.model import Model
from yacht_solver.types import Ints
from yacht_solver.values.table import Values, places_from
from yacht_tables import Arrays

_CHUNK_STATES = 1024
_NEARLY_SURE = np.nextafter(np.float32(1), np.float32(0))


def unsettled(model: Model, states: Ints) -> Ints:
    """Pick the states in which the first tier is not won, but can be."""
    filled, upper_total = model.space.upper_section_of(states)
    most = sum((~filled >> box & 1) * model.amounts[box][-1] for box in model.upper_boxes)
    needed = model.bonus.first.threshold - upper_total
    found: Ints = states[(needed > 0) & (needed <= most)]
    return found


def solve_bonus(engine: Engine, to_come: Values, start: int) -> Arrays:
    """Solve all that lies ahead of a state, in the places that its values would have."""
    from yacht_solver.engine.workers import Stage

    model, job = engine.model, bonus_job(engine.model, start)
    ahead, places = model.space.ahead(start), places_from(model, start)
    chances = np.zeros(model.space.size if places.is_by_number else ahead.size, np.float32)
    layers = [unsettled(model, ahead.layer(count)) for count in range(1, ahead.open_boxes + 1)]
    warning = "Working out the chance of the upper bonus takes {}."
    with engine.working(job, sum(map(len, layers)), warning) as (form, workers):

        def solve_chunk(layer: Ints, chunk: slice) -> None:
            states = layer[chunk]
            listed = form.list_entries(states)
            by_entry = form.entry_chances(form.entry_values(listed, *to_come), listed.spares)
            rows, entries = np.nonzero(by_entry)
            bonus_now, _ = model.links.bonuses(states[rows], entries % len(model.entries))
            later = chances[place_of(places, listed.children[rows, entries])]
            wins = by_entry[rows, entries] * np.where(bonus_now > 0, 1, later)
            chances[place_of(places, states)] = np.bincount(rows, wins).clip(0, _NEARLY_SURE)

        most = _CHUNK_STATES // (model.params.most_spare + 1) + 1
        workers.through(
            Stage(partial(solve_chunk, layer), len(layer), most) for layer in layers if len(layer)
        )
    return {"values": chances}
