"""Simulated cards, as arrays whose last axis is the field.

A card is its state and its banked points, and then its row, as `rules/transition.py` lays that
out. Where rules have no table, the state is 0. Where they have one, the row may be left out.
"""

import numpy as np

from yacht_solver.chances.evaluator import STATE, TOTAL
from yacht_solver.game.scorecard import Scorecard
from yacht_solver.rules import abilities
from yacht_solver.rules.model import Model
from yacht_solver.rules.rules import Rules
from yacht_solver.rules.states import decode
from yacht_solver.rules.transition import ARMED, FILLED, SPARE, UPPER
from yacht_solver.types import Ints
from yacht_solver.values.ends import rows_of

ROW = TOTAL + 1  # This is the field where the row starts.


def empty_card(rules: Rules) -> Ints:
    """Return [field]."""
    return cards_of(rules.model, rows_of([Scorecard(rules)]), np.zeros(1, int)).ravel()


def cards_of(model: Model, rows: Ints, totals: Ints) -> Ints:
    """Make cards from `rows[..., field]` and `totals[...]`."""
    cards = np.zeros((*totals.shape, ROW + rows.shape[-1]), np.int32)
    cards[..., TOTAL], cards[..., ROW:] = totals, rows
    if abilities.can(model, "table"):
        fields = (rows[..., field] for field in (FILLED, UPPER, ARMED, SPARE))
        cards[..., STATE] = model.space.encode(*fields)
    return cards


def rows_in(model: Model, cards: Ints) -> Ints:
    return cards[..., ROW:] if cards.shape[-1] > ROW else rows_of_states(model, cards[..., STATE])


def rows_of_states(model: Model, states: Ints) -> Ints:
    """Each row has the lowest upper total that plays like the true one."""
    filled, upper, armed, _ = decode(model.space.arrays, states)
    carry = sum(model.params.difference) & ~filled != 0  # With a table, it has no multiplier.
    return np.stack([model.space.spare_of(states), filled, upper, armed, carry], axis=-1)
