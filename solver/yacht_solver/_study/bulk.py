"""Values in bulk, as NumPy arrays."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from yacht_solver._arrays.states import states_of
from yacht_solver._errors import InputError
from yacht_solver._rules.lattice import Floats, Ints
from yacht_solver._rules.rules import Rules
from yacht_solver._tables.tables import Tables
from yacht_solver._tables.workers import Workers

_CHUNK = 1024


def option_values(
    tables: Tables,
    filled: ArrayLike,
    upper: ArrayLike,
    armed: ArrayLike,
    dice: ArrayLike,
    roll: ArrayLike,
) -> Floats:
    from yacht_solver._kernels.moves import expected_values, moves_from
    from yacht_solver._kernels.options import price_options
    from yacht_solver._kernels.policy import scratch

    rules, layout = tables.rules, tables.layout
    hands = _whole_numbers(dice, "dice")
    if hands.ndim != 2 or hands.shape[1] != rules.dice:
        raise InputError(f"dice has the shape {hands.shape}. Give it the shape (n, {rules.dice}).")
    given = {"filled": filled, "upper": upper, "armed": armed, "roll": roll}
    columns = {name: _column(column, name, len(hands)) for name, column in given.items()}
    states = _checked_states(rules, hands, **columns)
    rerolls, values = rules.rolls - columns["roll"], tables.to_come()
    out = np.empty((len(hands), 2**rules.dice + len(rules.boxes)))

    def price(chunk: slice) -> None:
        move_values = expected_values(*moves_from(layout.moves, states[chunk]), values)
        plan, choices = layout.plan, layout.choices
        price_options(
            plan, choices, move_values, hands[chunk], rerolls[chunk], out[chunk], scratch(plan)
        )

    if len(hands) <= _CHUNK:
        price(slice(None))
    else:
        with Workers(tables.threads) as workers:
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
    rules: Rules, dice: Ints, filled: Ints, upper: Ints, armed: Ints, roll: Ints
) -> Ints:
    can_arm = rules._extra_bonus > 0
    states = states_of(rules, filled, np.maximum(upper, 0), (armed == 1) * can_arm)
    faults = {
        "A die is out of range. Faces run from 1 to 6": ((dice < 1) | (dice > 6)).any(axis=1),
        f"roll is out of range. Give 1 to {rules.rolls}": (roll < 1) | (roll > rules.rolls),
        f"filled must leave a box open. Give 0 to {rules._all_boxes - 1}": (
            (filled < 0) | (filled >= rules._all_boxes)
        ),
        "armed is out of range. Give 0 or 1": (armed < 0) | (armed > 1),
        "armed is set, but the Yahtzee box is open. Clear it": (
            (armed == 1) & (filled & rules._yahtzee_bit == 0) & (rules._yahtzee_bit > 0)
        ),
        f"The order is {rules.order}, which these boxes break. Check filled": np.logical_not(
            rules._in_order(filled, upper)
        ),
        "The filled upper boxes can't make that total. Check upper": (upper < 0) | (states < 0),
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


def value_table(tables: Tables) -> dict[str, np.ndarray]:
    names = ("filled", "upper", "armed", "points_to_come")
    pieces = zip(*_value_rows(tables), strict=True)
    return {name: np.concatenate(piece) for name, piece in zip(names, pieces, strict=True)}


def _value_rows(tables: Tables) -> Iterator[tuple[np.ndarray, ...]]:
    """Every reachable upper total gets a row, though the table merges those that play alike."""
    rules = tables.rules
    section_masks, totals = np.nonzero(rules._upper.state >= 0)
    uppers = rules._upper.state[section_masks, totals]
    step = 1 + 2**20 // len(uppers)
    for start in range(0, rules._lower.size, step):
        lowers = np.arange(start, min(start + step, rules._lower.size))[:, None]
        values = tables.to_come(
            slice(start * len(rules._upper), (start + step) * len(rules._upper))
        )
        columns = np.broadcast_arrays(
            (rules._lower.filled[lowers] | rules._upper.filled[uppers]).astype(np.uint32),
            totals.astype(np.uint16),
            lowers >= rules._lower.first_armed,
            values.reshape(len(lowers), -1)[:, uppers],
        )
        yield tuple(column[~np.isnan(columns[-1])] for column in columns)
