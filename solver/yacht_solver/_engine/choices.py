"""What each hand can do and what each keep can become, for kernels that make decisions."""

from typing import NamedTuple

import numpy as np

from yacht_solver._array_types import Ints
from yacht_solver._model.model import Model
from yacht_solver._model.ties import tie_orders


class Choices(NamedTuple):
    hand_move: Ints  # [served, hand, box]
    larger: Ints  # [keep, face - 1]
    tie_orders: Ints  # [hand, place]
    first_outcome: Ints  # [keep], with one more at the end
    outcomes: Ints  # The hand after each of a keep's equally likely rolls.
    face_codes: Ints
    by_code: Ints


def list_choices(model: Model) -> Choices:
    lattice = model.lattice
    rolls, outcomes, counts = np.zeros(1, int), [], []
    for size in reversed(lattice.sizes):
        outcomes.append(lattice.by_code[lattice.codes[size, None] + rolls].ravel())
        counts.append(np.full(size.stop - size.start, len(rolls)))
        rolls = (rolls[:, None] + lattice.face_codes).ravel()
    return Choices(
        hand_move=model.moves.hand_move.astype(np.uint16),
        larger=lattice.larger.astype(np.uint16),
        tie_orders=tie_orders(lattice).astype(np.uint16),
        first_outcome=np.concatenate([[0], *counts[::-1]]).cumsum().astype(np.uint32),
        outcomes=(np.concatenate(outcomes[::-1]) - lattice.first_hand).astype(np.uint16),
        face_codes=lattice.face_codes,
        by_code=lattice.by_code,
    )
