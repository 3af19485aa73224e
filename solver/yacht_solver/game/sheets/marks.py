"""A sheet is accepted only if every mark on it is accounted for.

A mark beside a box may change what the box's number means, so one that can't be read is refused.
Any other that is passed over is named in a notice.
"""

import re
from collections.abc import Set

from yacht_solver.errors import InputError, listed, quoted
from yacht_solver.game.given_cards import MINUS_SIGNS
from yacht_solver.game.sheets.cells import is_minus_zero, score_in
from yacht_solver.game.sheets.labels import Kind, Labels, kind_of
from yacht_solver.game.sheets.lines import Frame
from yacht_solver.game.sheets.remarks import Remarks
from yacht_solver.language import capitalised, said
from yacht_solver.rules.model import Model

_SEARCHED, _MOST_NAMED = 40, 20


def check_marks(frame: Frame, labels: Labels, model: Model) -> None:
    """Refuse marks that can't be read, before any column is taken for a player's."""
    cells = [(box, cell) for column in frame.others for box, cell in frame.entries(column)]
    if any(cell == "0" for _, cell in cells) and any(is_minus_zero(cell) for _, cell in cells):
        raise InputError(
            "The boxes hold both -0 and 0, so a 0 could be an open box or a scratched one. "
            "Leave open boxes blank, or write every scratch in one way."
        )
    signed = [(box, cell) for box, cell in cells if re.fullmatch(r"[-+−–][1-9]\d*", cell)]
    if signed and all(model.boxes[box].is_upper for box, _ in signed):
        raise InputError(
            "{cell} has a sign, so the upper boxes seem to hold a balance against three of a face. "
            "Write the points themselves.",
            cell=quoted(signed[0][1]),
        )
    for column in frame.others[:_SEARCHED]:
        place = capitalised(frame.grid.columns[column].place)
        marks = [cell for _, cell in frame.entries(column)]
        boxes = {labels.whole_name(cell[:400]) for cell in marks if len(cell) > 3}
        if len(boxes - {*frame.meanings, None}) > 1:
            raise InputError(
                "{place} names more boxes, so two sections stand side by side. "
                "Put one below the other.",
                place=place,
            )
        if _are_flags(frame, column, marks):
            raise InputError(
                "{place} marks boxes with {marks}, and what that says of their scores can't be "
                "told. Delete it, and leave each open box blank.",
                place=place,
                marks=listed(map(quoted, dict.fromkeys(marks))),
            )


def _are_flags(frame: Frame, column: int, marks: list[str]) -> bool:
    """Recognise flags such as y and n. Words that describe the boxes vary, or name sections."""
    kinds, is_a_remark = set(marks), len(marks) == 1 and len(marks[0]) > 1
    if not 0 < len(kinds) < 3 or is_a_remark or any(map(score_in, kinds)):
        return False
    if None not in map(score_in, kinds):  # No player scratches so much.
        scores = (score_in(cell) for other in frame.others for _, cell in frame.entries(other))
        return len(marks) > 4 and 0 < sum(map(bool, scores)) <= len(marks)
    is_the_same_for_all = len(kinds) == 1 and len(marks) == len(frame.boxes)
    is_described = kind_of(frame.heading(column)) in (Kind.NOTE, Kind.SECTION)
    return not (is_the_same_for_all or is_described or {*map(kind_of, kinds)} == {Kind.SECTION})


def check_zeros(frame: Frame, column: int, model: Model, remarks: Remarks) -> None:
    """Some sheets hold a 0 or a dash until a box is filled, and so seem to be finished."""
    cells = frame.entries(column)
    zeros = [model.boxes[box] for box, cell in cells if cell in ("0", *MINUS_SIGNS)]
    has_points = any(score_in(cell) for row in frame.boxes for cell in frame.cells_of(row))
    if len(cells) < len(model.boxes) or len(zeros) < 2 or not has_points:
        return
    doubt = InputError(
        "{place} has every box filled, but {count} with a 0 or a dash, which may mean open. "
        "Leave open boxes blank, and write x for a scratch.",
        place=capitalised(frame.grid.columns[column].place),
        count=len(zeros),
    )
    # Nobody scratches a box that pays for any roll, or scores one that isn't ticked.
    has_ticks = any(re.search(r"\[[ xX]]|[✓✔☑☐✅]", frame.labels[row]) for row in frame.boxes)
    if has_ticks or any(box.points == "sum" and not box.has_pattern for box in zeros):
        raise doubt
    if 3 * len(zeros) > len(cells) or len(zeros) < sum(not score_in(cell) for _, cell in cells):
        remarks.notice(str(doubt))


def name_the_rest(frame: Frame, rows: Set[int], read: Set[int], remarks: Remarks) -> None:
    """Name in a notice these rows, and the columns that were not `read`."""
    lines = [(frame.grid.rows[row].place, frame.labels[row]) for row in sorted(rows)]
    for column in frame.others:
        has_marks = frame.entries(column) or kind_of(frame.heading(column)) is not Kind.GAME
        if has_marks and column not in read | remarks.accounted_for:
            lines.append((frame.grid.columns[column].place, frame.heading(column)))
    places = [f"{place} ({quoted(name)})" if name else place for place, name in lines]
    if places[_MOST_NAMED:]:
        places[_MOST_NAMED:] = [said("{count} more", count=len(places) - _MOST_NAMED)]
    if places:
        remarks.notice("Nothing in {places} is read as a score.", places=listed(places))
