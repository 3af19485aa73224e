"""Values in bulk, as NumPy arrays."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from yacht_solver._array_types import Floats, Ints
from yacht_solver._engine.workers import Workers
from yacht_solver._errors import InputError
from yacht_solver._model import legal
from yacht_solver._model.model import Model
from yacht_solver._model.states import NO_STATE, decode
from yacht_solver._tables.solution import Solution

_CHUNK = 1024


def option_values(
    solution: Solution,
    filled: ArrayLike,
    upper: ArrayLike,
    armed: ArrayLike,
    dice: ArrayLike,
    roll: ArrayLike,
) -> Floats:
    from yacht_solver._engine.kernels.list_moves import expected_values, moves_from
    from yacht_solver._engine.kernels.policy import scratch
    from yacht_solver._engine.kernels.price_options import price_options

    model, engine = solution.model, solution.engine
    hands = _whole_numbers(dice, "dice")
    if hands.ndim != 2 or hands.shape[1] != model.dice:
        raise InputError(f"dice has the shape {hands.shape}. Give it the shape (n, {model.dice}).")
    given = {"filled": filled, "upper": upper, "armed": armed, "roll": roll}
    columns = {name: _column(column, name, len(hands)) for name, column in given.items()}
    states = _checked_states(model, hands, **columns)
    rerolls, values = model.rolls - columns["roll"], solution.to_come()
    out = np.empty((len(hands), 2**model.dice + len(model.boxes)))

    def price(chunk: slice) -> None:
        move_values = expected_values(*moves_from(model.moves, states[chunk]), values)
        plan, choices = engine.plan, engine.choices
        price_options(
            plan, choices, move_values, hands[chunk], rerolls[chunk], out[chunk], scratch(plan)
        )

    if len(hands) <= _CHUNK:
        price(slice(None))
    else:
        with Workers(engine.threads) as workers:
            workers.over(price, len(hands), _CHUNK)
    return out


def _whole_numbers(given: ArrayLike, name: str) -> Ints:
    try:
        array = np.asarray(given)
    except ValueError:
        raise InputError(f"The rows of {name} differ in length. Give a regular array.") from None
    if array.dtype.kind not in "biuf":
        raise InputError(f"{name} holds {array.dtype}. Give whole numbers.")
    if array.dtype.kind == "f":
        whole = np.atleast_1d((abs(array) < 2**53) & (array == array.round()))
        if not whole.all():
            raise InputError(
                f"Row {np.argwhere(~whole)[0, 0]}: {name} is not a whole number. Correct it."
            )
    return array.astype(np.int64, order="C")


def _column(given: ArrayLike, name: str, rows: int) -> Ints:
    column = _whole_numbers(given, name)
    if column.shape not in ((), (rows,)):
        raise InputError(f"{name} has the shape {column.shape}. Give {rows} values, as dice has.")
    return np.broadcast_to(column, rows)


def _checked_states(
    model: Model, dice: Ints, filled: Ints, upper: Ints, armed: Ints, roll: Ints
) -> Ints:
    law = model.law
    can_arm = law.extra_bonus > 0
    states: Ints = model.space.encode(filled, np.maximum(upper, 0), (armed == 1) * can_arm)
    faults = {
        "A die is out of range. Faces run from 1 to 6": ((dice < 1) | (dice > 6)).any(axis=1),
        f"roll is out of range. Give 1 to {model.rolls}": (roll < 1) | (roll > model.rolls),
        f"filled must leave a box open. Give 0 to {law.all_boxes - 1}": (
            (filled < 0) | (filled >= law.all_boxes)
        ),
        "armed is out of range. Give 0 or 1": (armed < 0) | (armed > 1),
        "armed is set, but the Yahtzee box is open. Clear it": (
            (armed == 1) & (filled & law.yahtzee_bit == 0) & (law.yahtzee_bit > 0)
        ),
        f"The order is {model.order}, which these boxes break. Check filled": np.logical_not(
            legal.in_order(law, filled, upper)
        ),
        "The filled upper boxes can't make that total. Check upper": (upper < 0)
        | (states == NO_STATE),
    }
    faulty = np.logical_or.reduce(list(faults.values()))
    if faulty.any():
        row = faulty.argmax()
        fault = next(fault for fault, rows in faults.items() if rows[row])
        raise InputError(
            f"Row {row} (filled={filled[row]}, upper={upper[row]}, armed={armed[row]}, "
            f"dice={dice[row].tolist()}, roll={roll[row]}): {fault}."
        )
    return states


def value_table(solution: Solution) -> dict[str, np.ndarray]:
    names = ("filled", "upper", "armed", "points_to_come")
    pieces = zip(*_value_rows(solution), strict=True)
    return {name: np.concatenate(piece) for name, piece in zip(names, pieces, strict=True)}


def _value_rows(solution: Solution) -> Iterator[tuple[np.ndarray, ...]]:
    """Every reachable upper total gets a row, though the table merges those that play alike."""
    space = solution.model.space
    for states, upper_totals in space.unmerged():
        filled, _, armed, _ = decode(space.arrays, states)
        values = solution.to_come(states)
        columns = (filled.astype(np.uint32), upper_totals.astype(np.uint16), armed, values)
        yield tuple(column[~np.isnan(values)] for column in columns)
