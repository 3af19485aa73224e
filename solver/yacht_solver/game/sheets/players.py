"""Deciding which columns are players. Any column of valid scores is, unless the sheet shows not."""

import re

from yacht_solver.errors import InputError, quoted
from yacht_solver.game.seating import MAX_PLAYERS, name_key
from yacht_solver.game.sheets.cells import is_number, score_in
from yacht_solver.game.sheets.labels import Kind, is_numbered_game, kind_of
from yacht_solver.game.sheets.lines import Frame
from yacht_solver.game.sheets.remarks import Remarks
from yacht_solver.language import capitalised, said
from yacht_solver.rules.model import Model
from yacht_solver.rules.names import fold

_TOTALS = (Kind.TOTAL, Kind.GRAND_TOTAL, Kind.RESULT)
_ABOUT_BOXES = (Kind.POINTS, Kind.NOTE, Kind.NUMBER, Kind.SECTION, Kind.BOX, *_TOTALS)
_SENTENCE = re.compile(r": |( \S+){3}")


def scoring_columns(frame: Frame, model: Model, remarks: Remarks) -> list[int]:
    columns = [column for column in frame.others if not is_margin(frame, column, remarks)]
    for is_aside in (_is_about_the_boxes, _is_unused):
        asides = {n for n in columns if is_aside(frame, model, n, columns)}
        if len(asides) < len(columns):
            columns = [column for column in columns if column not in asides]
    if not columns:
        raise InputError("The boxes have no player beside them. Add a column with a name on top.")
    return columns


def find_players(frame: Frame, columns: list[int], remarks: Remarks) -> dict[int, str]:
    """Find each player's name, by column."""
    _check_names(frame, columns)
    names = {n: frame.heading(n) or f"Player {seat}" for seat, n in enumerate(columns, 1)}
    return _latest_games(frame, names, remarks)


def is_margin(frame: Frame, column: int, remarks: Remarks) -> bool:
    """Recognise a column of text, row numbers or stray notes, whatever its heading says."""
    heading, cells = frame.heading(column), [cell for _, cell in frame.entries(column)]
    place, has_scores = frame.grid.columns[column].place, any(map(is_number, cells))
    if column < frame.label_column:
        if kind_of(heading) is Kind.PLAYER and not has_scores:
            raise InputError(
                "{place} lists players beside some of the boxes. "
                "Name the player on every line, or give each player a column of their own.",
                place=capitalised(place),
            )
        return heading == "#" or not has_scores or _counts_the_rows(frame, column)
    is_prose = frame.is_prose(column)
    is_a_note = heading and not cells and (_SENTENCE.search(heading) or not fold(heading))
    if is_a_note or (is_prose and heading and kind_of(heading) not in _ABOUT_BOXES):
        remarks.warning("{name} ({place}) is read as a note.", name=quoted(heading), place=place)
        remarks.accounted_for.add(column)
    if is_prose or is_a_note:
        return True
    return not heading and not has_scores and (frame.header is not None or bool(cells))


def _counts_the_rows(frame: Frame, column: int) -> bool:
    numbers = [score_in(cell) or 0 for _, cell in frame.entries(column)]
    counted = [n for n in map(score_in, frame.grid.columns[column].cells) if n is not None]
    is_counting = counted == list(range(1, len(counted) + 1))
    return is_counting and len(numbers) == len(frame.boxes)


def _is_about_the_boxes(frame: Frame, model: Model, column: int, columns: list[int]) -> bool:
    """A heading like "Total" or "Max" may be a player's name, so the cells must bear it out."""
    kind, entries = kind_of(frame.heading(column)), frame.entries(column)
    if kind not in _ABOUT_BOXES or not entries:
        return False
    scores = {box: score_in(cell) for box, cell in entries}
    valid = sum(score in model.amounts[box] for box, score in scores.items())
    if 2 * (len(scores) - valid) > valid:
        return True
    if kind in _TOTALS:
        return len(columns) < 2 * MAX_PLAYERS and _adds_up_the_others(frame, column, columns)
    most = {box: model.amounts[box][-1] for box in frame.boxes.values()}
    fixed = {box: points for box, points in most.items() if len(model.amounts[box]) == 2}
    is_long_enough = len(scores) > 2
    return is_long_enough and (scores in (most, fixed) or _counts_the_rows(frame, column))


def _adds_up_the_others(frame: Frame, column: int, columns: list[int]) -> bool:
    rows = [frame.grid.rows[row].cells for row in frame.boxes]
    scores = [[score_in(cells[n]) or 0 for n in columns if n != column] for cells in rows]
    if [sum(each) for each in scores] != [score_in(cells[column]) or 0 for cells in rows]:
        return False
    if sum(map(any, scores)) < 3 and all(sum(map(bool, each)) < 2 for each in scores):
        raise _player_or_not(frame, column)
    return True


def _is_unused(frame: Frame, model: Model, column: int, columns: list[int]) -> bool:
    """Recognise an empty column whose heading is no name, like "Notes" or "Game 2"."""
    kind = kind_of(heading := frame.heading(column))
    is_a_game = kind is Kind.GAME and any(map(str.isdigit, heading))
    if frame.entries(column) or not (kind in _ABOUT_BOXES or is_a_game):
        return False
    # Players take turns, so one with no score can't be sitting beside one with two.
    others = [n for n in columns[: 2 * MAX_PLAYERS] if n != column]
    could_be_playing = others and all(len(frame.entries(n)) < 2 for n in others)
    if could_be_playing and kind not in (Kind.NOTE, Kind.GAME):
        raise _player_or_not(frame, column)
    return True


def unplayed_games(frame: Frame) -> list[int]:
    return [n for n in frame.others if is_numbered_game(frame.heading(n)) and not frame.entries(n)]


def _player_or_not(frame: Frame, column: int) -> InputError:
    return InputError(
        "{heading} ({place}) could be a player or a heading, and there are too few scores to "
        "tell. Rename it, or delete it.",
        heading=quoted(frame.heading(column)),
        place=frame.grid.columns[column].place,
    )


def _check_names(frame: Frame, columns: list[int]) -> None:
    nameless = [column for column in columns if not frame.heading(column)]
    if nameless and len(nameless) < len(columns):
        raise InputError(
            "{place} holds scores but has no name. "
            "Name that player, or check for a stray separator.",
            place=capitalised(frame.grid.columns[nameless[0]].place),
        )
    rows = [frame.grid.rows[row].cells for row in frame.boxes]
    if len(nameless) > 1 and all(sum(bool(cells[n]) for n in nameless) < 2 for cells in rows):
        raise InputError(
            "No box has two scores, so these columns could be one card or several. "
            "Put the players' names above them."
        )


def _latest_games(frame: Frame, names: dict[int, str], remarks: Remarks) -> dict[int, str]:
    """In a log of many games, a name comes again and again."""
    latest = {name_key(name): column for column, name in names.items()}
    earlier = names.keys() - latest.values()
    has_a_line_a_game = frame.grid.is_turned
    are_finished = all(len(frame.entries(column)) == len(frame.boxes) for column in earlier)
    if not earlier or not (has_a_line_a_game or are_finished):
        return names
    kept = sorted(latest.values())[-MAX_PLAYERS:]
    places = ", ".join(
        said("{name} from {place}", name=quoted(names[n]), place=frame.grid.columns[n].place)
        for n in kept
    )
    remarks.warning(
        "This is a log of several games, so only the last lines are read: {places}.", places=places
    )
    remarks.accounted_for.update(names.keys() - kept)
    return {column: names[column] for column in kept}
