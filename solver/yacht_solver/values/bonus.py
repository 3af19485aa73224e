"""The chance that the upper bonus is still won, if play goes on for the best average.

It is the slope of a card's value against the bonus's points. So the game is solved a second time,
with a bonus that is larger by a sliver, and each value's rise is divided by that. Of two tied
moves, this takes the one that is likelier to bring the bonus. Rounding costs about a millionth.

A state whose bonus is settled has 0; only the card can say whether that means won or lost.
"""

import math

import numpy as np

from yacht_solver.engine.cost import bonus_job
from yacht_solver.engine.engine import Engine
from yacht_solver.rules.layers import place_of
from yacht_solver.rules.model import Model
from yacht_solver.types import Ints
from yacht_solver.values.table import Values, places_from, solve_values
from yacht_tables import Arrays

# As a share of the greatest value. A smaller one would drown in rounding, and a larger one would
# change some close moves.
_SLIVER = 2.0**-28
_ALL_BUT_LOST, _ALL_BUT_WON = 1e-9, np.nextafter(np.float32(1), np.float32(0))


def unsettled(model: Model, states: Ints) -> Ints:
    """Pick the states in which the first tier is not won, but can be."""
    filled, upper_total = model.space.upper_section_of(states)
    most = sum((~filled >> box & 1) * model.amounts[box][-1] for box in model.upper_boxes)
    needed = model.bonus.first.threshold - upper_total
    found: Ints = states[(needed > 0) & (needed <= most)]
    return found


def solve_bonus(engine: Engine, to_come: Values, start: int) -> Arrays:
    """Solve all that lies ahead of a state, in the places that its values would have."""
    model, space = engine.model, engine.model.space
    ahead, places = space.ahead(start), places_from(model, start)
    layers = [unsettled(model, ahead.layer(count)) for count in range(1, ahead.open_boxes + 1)]
    values = to_come.at(states := np.concatenate(layers))
    sliver = _SLIVER * 2 ** math.frexp(values.max(initial=1))[1]

    is_not_won = space.arrays.upper_total[:, None] < model.bonus.first.threshold
    raised = space.arrays.exit_bonus + sliver * (is_not_won & (space.arrays.exit_bonus > 0))
    higher = solve_values(engine, start, bonus_job(model, start), raised)["values"]
    chances, own = np.zeros(len(higher), np.float32), place_of(places, states)
    chances[own] = ((higher[own] - values) / sliver).clip(_ALL_BUT_LOST, _ALL_BUT_WON)
    return {"values": chances}
