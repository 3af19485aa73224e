"""The plan of a turn: every step of `TurnValues`, as rows to combine.

Each pass works in place, on one buffer whose rows are the processor's vectors:

    keeps | hands | entries | exits | results that several steps share
"""

from collections import defaultdict
from typing import Literal, NamedTuple

from yacht_solver.rules.lattice import Lattice
from yacht_solver.rules.model import Model

_UPPER_GROUP = 3  # Three faces have 56 distinct rows of counts, where six have 252.


class Step(NamedTuple):
    """Combine some rows from left to right, and perhaps `then` combine that with a number."""

    row: int
    combine: Literal["max", "fadd"]
    sources: tuple[int, ...]
    then: tuple[Literal["fadd", "fmul", "fdiv"], float] | None = None


class Pass(NamedTuple):
    steps: list[Step]
    results: range  # The rows that are wanted afterwards.


def average_keeps(lattice: Lattice) -> Pass:
    """Plan how each smaller keep's worth before the roll follows from the hands."""
    steps = [
        Step(keep, "fadd", tuple(lattice.terms[keep].tolist()), ("fmul", 1 / 6))
        for keep in reversed(lattice.by_face_counts.tolist())
        if keep < lattice.first_hand
    ]
    return Pass(steps, range(lattice.first_hand))


def best_keeps(lattice: Lattice) -> Pass:
    """Plan each hand's best of all that it holds, by way of the keeps with one die fewer."""
    steps, smaller = [], defaultdict[int, list[int]](list)
    for keep in lattice.by_face_counts.tolist():
        if smaller[keep]:
            steps.append(Step(keep, "max", (keep, *smaller[keep])))
        for larger in lattice.larger[keep].tolist() if keep < lattice.first_hand else ():
            smaller[larger].append(keep)
    return Pass(steps, range(lattice.first_hand, len(lattice.keeps)))


class Rows(NamedTuple):
    first_hand: int
    first_entry: int
    first_exit: int
    first_shared: int
    end: int

    @staticmethod
    def of(model: Model) -> "Rows":
        first_entry = len(model.lattice.keeps)
        first_exit = first_entry + len(model.entries)
        first_shared = first_exit + len(model.space.exits)
        groups = 2 + -(-len(model.upper_boxes) // _UPPER_GROUP)
        end = first_shared + groups * len(model.lattice.hands) + 8
        return Rows(model.lattice.first_hand, first_entry, first_exit, first_shared, end)


class _Steps(list[Step]):
    """Steps that start from the entries' rows, or `from_exits` and the points that they pay."""

    def __init__(self, model: Model, from_exits: bool) -> None:
        self._entries, self._rows, self._from_exits = model.entries, Rows.of(model), from_exits
        self._priced, self._shared = set[int](), dict[object, int]()

    def entry(self, entry: int) -> int:
        """Give the row that holds a usual entry's value."""
        row, points = self._rows.first_entry + entry, int(self._entries.points[0, entry])
        if not self._from_exits:
            return row
        way_out = self._rows.first_exit + int(self._entries.exit[0, entry])
        if points and entry not in self._priced:
            self._priced.add(entry)
            self.append(Step(row, "fadd", (way_out,), ("fadd", points)))
        return row if points else way_out

    def shared(self, step: Step) -> int:
        """Give the row that holds a step's result, which is worked out only once."""
        if len(step.sources) == 1 and not step.then:
            return step.sources[0]
        if step not in self._shared:
            self._shared[step] = self._rows.first_shared + len(self._shared)
            self.append(step._replace(row=self._shared[step]))
        return self._shared[step]

    def best(self, *sources: int) -> int:
        return self.shared(Step(0, "max", sources))


def best_boxes(model: Model, from_exits: bool) -> Pass:
    """Plan each hand's best of its usual entries.

    The best of a group of boxes is found once for all the hands that score alike there.
    """
    rows, upper, lower = Rows.of(model), model.upper_boxes, model.lower_boxes
    steps = _Steps(model, from_exits)
    # Points in a lower box always beat its worst, mostly a 0, so one row can stand for all those.
    zeros = [model.entries.worst_entries[box] for box in lower]
    groups = [upper[n : n + _UPPER_GROUP] for n in range(0, len(upper), _UPPER_GROUP)]
    usual_entries = model.entries.usual_entry[0].tolist()
    in_order = model.lattice.by_face_counts  # Neighbours then share their groups' rows.
    for hand in in_order[in_order >= rows.first_hand].tolist():
        by_box = usual_entries[hand - rows.first_hand]
        bests = [steps.best(*(steps.entry(by_box[box]) for box in group)) for group in groups]
        if lower:
            paying = [steps.entry(by_box[box]) for box in lower if by_box[box] not in zeros]
            bests.append(steps.best(steps.best(*map(steps.entry, zeros)), *paying))
        steps.append(Step(hand, "max", tuple(bests)))
    return Pass(steps, range(rows.first_hand, rows.first_entry))


def best_alike(model: Model) -> Pass:
    """Plan the all-alike hands again, from the entries that extra-Yahtzee rules give them."""
    rows, hands = Rows.of(model), model.scoring.alike_hands if model.params.yahtzee_bit else []
    own_entries = (rows.first_entry + model.entries.hand_entry[0]).tolist()
    steps = [Step(rows.first_hand + hand, "max", tuple(own_entries[hand])) for hand in hands]
    return Pass(steps, range(rows.first_hand, rows.first_entry))


def first_roll(model: Model, from_exits: bool) -> Pass:
    """Plan the mean of the hands, into row 0. Whole weights keep a chance of 1 exact.

    From exits, the first of an all-alike hand's served entries must hold the best of them.
    """
    rows, steps, bests = Rows.of(model), _Steps(model, from_exits), []
    for hand, (unserved, served) in enumerate(zip(*model.entries.hand_entry.tolist(), strict=True)):
        better = [entry for entry in served if entry not in unserved]
        if better and better[0] >= model.entries.usual_entries:
            sources = [rows.first_entry + entry for entry in better[: 1 if from_exits else None]]
        else:
            sources = list(map(steps.entry, better))
        bests.append(steps.best(rows.first_hand + hand, *sources))
    sums = [
        steps.shared(Step(0, "fadd", tuple(bests[hand] for hand in hands), ("fmul", ways)))
        for ways, hands in model.lattice.roll_groups
    ]
    return Pass([*steps, Step(0, "fadd", tuple(sums), ("fdiv", 6**model.dice))], range(1))
