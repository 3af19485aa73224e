"""Values in bulk, as NumPy arrays."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from yacht_solver.errors import InputError
from yacht_solver.rules import abilities, legal
from yacht_solver.rules.model import Model
from yacht_solver.rules.states import NO_STATE, decode
from yacht_solver.types import Floats, Ints
from yacht_solver.values.solution import Solution

_CHUNK, _FOR_ONE_THREAD = 2**13, 5000  # Positions.


def option_values(
    solution: Solution,
    filled: ArrayLike,
    upper: ArrayLike,
    armed: ArrayLike,
    dice: ArrayLike,
    roll: ArrayLike,
    spare: ArrayLike | None,
) -> Floats:
    model = solution.model
    abilities.require(model, "odds")
    hands = _whole_numbers(dice, "dice")
    if hands.ndim != 2 or hands.shape[1] != model.dice:
        raise InputError(f"dice has the shape {hands.shape}. Give it the shape (n, {model.dice}).")
    if spare is None and model.params.most_spare:
        raise InputError("The values depend on the spare rolls held. Give spare too.", "spare")
    given = {"filled": filled, "upper": upper, "armed": armed, "roll": roll}
    given["spare"] = 0 if spare is None else spare
    columns = {name: _one_for_each_row(column, name, len(hands)) for name, column in given.items()}
    states = _checked_states(model, hands, **columns)
    return priced(solution, states, hands, model.rolls + columns["spare"] - columns["roll"])


def priced(solution: Solution, states: Ints, dice: Ints, rerolls: Ints) -> Floats:
    """Find the `option_values` of positions that are known to be possible."""
    model, form, values = solution.model, solution.engine.compiled, solution.full_values()
    out = np.empty((len(dice), 2**model.dice + len(model.boxes)))

    def price(chunk: slice) -> None:
        positions = states[chunk], dice[chunk].copy(), rerolls[chunk]
        form.price_options(*positions, values.places, values.all(), out[chunk])

    if len(dice) <= _FOR_ONE_THREAD // (model.params.most_spare + 1):
        price(slice(None))
    else:
        with solution.engine.workers() as workers:
            workers.over(price, len(dice), _CHUNK // (model.params.most_spare + 1))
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
    return np.asarray(array, np.int64, order="C")


def _one_for_each_row(given: ArrayLike, name: str, rows: int) -> Ints:
    column = _whole_numbers(given, name)
    if column.shape not in ((), (rows,)):
        raise InputError(f"{name} has the shape {column.shape}. Give {rows} values, as dice has.")
    return np.broadcast_to(column, rows)


def _checked_states(
    model: Model, dice: Ints, filled: Ints, upper: Ints, armed: Ints, roll: Ints, spare: Ints
) -> Ints:
    params, order = model.params, model.columns[0].order_name
    can_arm, its_box = params.arming_bit > 0, params.arming_bit or params.yahtzee_bit
    states: Ints = model.space.encode(filled, np.maximum(upper, 0), (armed == 1) * can_arm, spare)
    last_roll = f"{model.rolls}, plus spare" if params.most_spare else model.rolls
    faults = {
        "A die is out of range. Faces run from 1 to 6": _has_no_face(dice),
        "spare is more than so many turns can leave, or below 0. Check it": (
            (spare < 0) | (spare > _most_spare(model, filled))
        ),
        f"roll is out of range. Give 1 to {last_roll}": ((roll < 1) | (roll > model.rolls + spare)),
        f"filled must leave a box open. Give 0 to {params.all_boxes - 1}": (
            (filled < 0) | (filled >= params.all_boxes)
        ),
        "armed is out of range. Give 0 or 1": (armed < 0) | (armed > 1),
        "armed is set, but the Yahtzee box is open. Clear it": (
            (armed == 1) & (filled & its_box == 0) & (its_box > 0)
        ),
        f"The order is {order}, which these boxes break. Check filled": np.logical_not(
            legal.in_order(params, filled, upper)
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


def _has_no_face(dice: Ints) -> np.ndarray:
    is_wrong = (dice < 1) | (dice > 6)
    return np.asarray(is_wrong.any(axis=1) if is_wrong.any() else is_wrong[:, 0])


def _most_spare(model: Model, filled: Ints) -> Ints:
    by_turns = [legal.most_spare_after(model.params, model.start_spare, n) for n in range(65)]
    most: Ints = np.array(by_turns)[np.bitwise_count(filled)]
    return most


def value_table(solution: Solution) -> dict[str, np.ndarray]:
    abilities.require(solution.model, "listing")
    names = ["filled", "upper", "armed", "points_to_come"]
    if solution.rules.spare_rolls:
        names.append("spare")
    pieces = zip(*_value_rows(solution), strict=True)
    return {name: np.concatenate(piece) for name, piece in zip(names, pieces, strict=False)}


def _value_rows(solution: Solution) -> Iterator[tuple[np.ndarray, ...]]:
    """Every reachable upper total gets a row, though the table merges those that play alike."""
    model, space = solution.model, solution.model.space
    for cards, upper_totals in space.unmerged():
        filled, _, armed, _ = decode(space.arrays, cards)
        facts = filled.astype(np.uint32), upper_totals.astype(np.uint16), armed
        for spare in range(model.params.most_spare + 1):
            rows = np.flatnonzero(spare <= _most_spare(model, filled))
            values = solution.full_values().at(cards[rows] + spare * space.cards)
            columns = *(each[rows] for each in facts), values, np.full(len(rows), spare, np.uint16)
            yield tuple(column[~np.isnan(values)] for column in columns)
