"""The engine in NumPy: `TurnValues` with a lane for each card, or for each need of a curve."""

from collections.abc import Iterator

import numpy as np

from yacht_solver.engine.curves import (
    CERTAIN,
    FIRST,
    LENGTH,
    PADDING,
    POINTS_FOR_CERTAINTY,
    START,
    WHOLE_SHARE,
    Curves,
    Packed,
    Questions,
    StoredCurves,
    laid_out,
    shares_by,
)
from yacht_solver.engine.turn_values import TurnValues
from yacht_solver.rules import legal
from yacht_solver.rules.layers import Places, place_of
from yacht_solver.rules.links import ILLEGAL, Listed
from yacht_solver.rules.model import Model
from yacht_solver.rules.states import StateArrays
from yacht_solver.types import Floats, Ints
from yacht_tables import Table

# Of one row, and of a row for every keep. With more, a turn would outgrow the processor's cache.
_LANE_BYTES, _TURN_BYTES = 2048, 950_000
_NEVER = 2**30


class NumpyForm:
    def __init__(self, model: Model) -> None:
        self.model = model

    def list_entries(self, states: Ints) -> Listed:
        params, count = self.model.params, self.model.space.cards
        spares, cards = np.divmod(states.astype(np.int32), count)
        children, *gains = (
            each.T for each in self.model.links.from_cards(cards, self.model.space.arrays)
        )
        most_left = np.array(
            [legal.most_spare_after(params, n, 1) for n in range(spares.max() + 1)]
        )
        by_left = [
            np.where(
                (children == ILLEGAL) | (left > most_left[spares, None]),
                ILLEGAL,
                children + left * count,
            )
            for left in range(most_left[-1] + 1)
        ]
        return Listed(np.hstack(by_left), np.tile(sum(gains), len(by_left)), spares)

    def entry_values(self, listed: Listed, table: Table, places: Places) -> Floats:
        """Return [state, entry]: the points gained and to come, or -inf."""
        is_legal, values = listed.children != ILLEGAL, np.full(listed.children.shape, -np.inf)
        later = table.read("values", place_of(places, listed.children[is_legal]))
        values[is_legal] = later + listed.gains[is_legal]
        return values

    def solve_values(
        self, space: StateArrays, cards: Ints, spares: int, places: Places, values: Floats
    ) -> None:
        params = self.model.params
        for some in self._in_lanes(cards, values.itemsize):
            children, upper_bonus, points, yahtzee_bonus = self.model.links.from_cards(some, space)
            is_legal = children != ILLEGAL
            after = place_of(places, np.where(is_legal, children, some))
            by_left = [
                np.where(is_legal, values.take(after + left, mode="clip"), -np.inf)
                + upper_bonus
                + points
                + yahtzee_bonus
                for left in range(legal.most_spare_after(params, spares - 1, 1) + 1)
            ]
            entry_values = np.concatenate(by_left)
            boxes = self.model.entries.cells_of(is_legal.any(axis=1))
            # If unused rolls are saved, the longest turn holds all the others.
            for spare in range(spares - 1 if params.saves else 0, spares):
                turn = TurnValues(self.model, entry_values, spare, boxes)
                for held in range(0 if params.saves else spare, spare + 1):
                    values[place_of(places, some) + held] = turn.before_rolling(
                        params.rolls + held - 1
                    )

    def solve_curves(self, listed: Listed, asked: Questions, after: Curves, room: int) -> Curves:
        children, gains = listed.children[asked.states].T, listed.gains[asked.states].T
        is_legal = children != ILLEGAL
        windows = after.windows[np.where(is_legal, children + asked.offsets, 0)]
        start, length = windows[..., START], windows[..., LENGTH]
        first = windows[..., FIRST] + gains
        least = np.where(is_legal, first, _NEVER).min(axis=0).clip(asked.needs[:, 0])
        end = (
            np.where(is_legal, first + length, -_NEVER)
            .max(axis=0)
            .clip(None, asked.needs[:, 1] + 1)
        )
        counts = np.maximum(end - least, 0)

        # [entry, question]: where a need of 0 would lie, and the last 1 and the first 0 that do.
        # An illegal entry finds only the 0.
        bounds = np.stack(
            [start - first, np.where(is_legal, start - 1, start + length), start + length]
        )
        questions = np.arange(len(counts)).repeat(counts)
        needs = _runs(least, counts).astype(np.int32)
        chances, spares = np.empty(len(needs), np.float32), listed.spares[asked.states][questions]
        for spare in np.unique(spares).tolist():
            for lanes in self._in_lanes(np.flatnonzero(spares == spare), chances.itemsize):
                own = questions[lanes]
                near = slice(own[0], own[-1] + 1)
                is_used = is_legal[:, near].any(axis=1)
                origin, lowest, highest = bounds[:, is_used, near].take(own - own[0], axis=2)
                places = np.minimum(np.maximum(origin + needs[lanes], lowest), highest)
                entry_values = np.zeros((len(children), len(lanes)), np.float32)
                entry_values[is_used] = after.chances.take(places)
                if not self.model.is_plain:  # An announcement is then solved only where it can be.
                    entry_values[~is_legal.take(own, axis=1)] = -np.inf
                cells = self.model.entries.cells_of(is_used)
                turn = TurnValues(self.model, entry_values, spare, cells)
                chances[lanes] = turn.before_rolling()

        negligible = np.float64(asked.negligible)
        is_sure, is_hopeless = chances >= 1 - negligible, chances <= negligible
        windows = _narrowed(least, counts, is_sure, is_hopeless)
        return _padded(windows, chances[~(is_sure | is_hopeless)])

    def packed(self, curves: Curves) -> Packed:
        scaled = _inside(curves).astype(float) * CERTAIN
        is_sure, is_hopeless = scaled >= CERTAIN - 0.5, scaled < 0.5
        windows = _narrowed(
            curves.windows[:, FIRST], curves.windows[:, LENGTH], is_sure, is_hopeless
        )
        return Packed(windows, (scaled[~(is_sure | is_hopeless)] + 0.5).astype(np.uint16))

    def unpacked(self, curves: Packed) -> Curves:
        return _padded(curves.windows, _inside(curves) / np.float32(CERTAIN))

    def in_order(self, curves: Packed) -> Packed:
        return Packed(laid_out(curves.windows, 0), _inside(curves))

    def add_win_shares(
        self, targets: StoredCurves, listed: Listed, own: Ints, rivals: Ints, values: Floats
    ) -> None:
        for game, (_, total) in enumerate(own.tolist()):
            entries = np.flatnonzero(listed.children[game] != ILLEGAL)
            children, totals = listed.children[game, entries], total + listed.gains[game, entries]
            shares = targets.win_shares(children, totals, rivals[:, game].tolist(), WHOLE_SHARE)
            values[game, entries] += POINTS_FOR_CERTAINTY * shares

    def share_changes(
        self, targets: StoredCurves, listed: Listed, chances: Floats, cards: Ints, mover: int
    ) -> Floats:
        changes = np.empty((len(chances), len(cards)))
        for game, tallies in enumerate(cards.transpose(1, 0, 2).tolist()):
            [entries] = chances[game].nonzero()
            totals = tallies[mover][1] + listed.gains[game, entries]
            afters = zip(listed.children[game, entries].tolist(), totals.tolist(), strict=True)
            reaches = targets.reaches([*tallies, *afters])
            before, after = reaches[: len(cards)], reaches[: len(cards)].copy()
            after[mover] = chances[game, entries] @ reaches[len(cards) :]
            changes[game] = shares_by(after) - shares_by(before)
        return changes

    def entry_chances(self, entry_values: Floats, spares: Ints) -> Floats:
        chances = np.zeros(entry_values.shape)
        for spare in np.unique(spares).tolist():
            games = np.flatnonzero(spares == spare)
            chances[games] = TurnValues(self.model, entry_values[games].T, spare).entry_chances().T
        return chances

    def _in_lanes(self, items: Ints, itemsize: int) -> Iterator[Ints]:
        lanes = min(_TURN_BYTES // len(self.model.lattice.keeps), _LANE_BYTES) // itemsize
        return (items[start : start + lanes] for start in range(0, len(items), lanes))


def _runs(starts: Ints, lengths: Ints) -> Ints:
    """List so many numbers from each start, end to end."""
    runs: Ints = np.arange(lengths.sum()) + (starts + lengths - lengths.cumsum()).repeat(lengths)
    return runs


def _inside(curves: Curves | Packed) -> np.ndarray:
    return curves.chances[_runs(curves.windows[:, START], curves.windows[:, LENGTH])]


def _narrowed(first: Ints, lengths: Ints, is_sure: np.ndarray, is_hopeless: np.ndarray) -> Ints:
    """Make windows for chances that lie end to end, less those that are sure or hopeless."""
    curve = np.arange(len(lengths)).repeat(lengths)
    sure, hopeless = (
        np.bincount(curve[each], minlength=len(lengths)) for each in (is_sure, is_hopeless)
    )
    windows = np.zeros((len(lengths), 3), np.int32)
    windows[:, FIRST], windows[:, LENGTH] = first + sure, lengths - sure - hopeless
    return laid_out(windows, 0)


def _padded(windows: Ints, inside: Floats) -> Curves:
    windows, padding = laid_out(windows, PADDING), np.full(len(windows), PADDING)
    ones, zeros = padding, windows[:, LENGTH] + padding
    chances = np.tile(np.array([1, 0], np.float32), len(windows)).repeat(
        np.column_stack([ones, zeros]).ravel()
    )
    chances[_runs(windows[:, START], windows[:, LENGTH])] = inside
    return Curves(windows, chances)
