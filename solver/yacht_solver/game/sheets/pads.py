"""One player's pad, on which each column is a game."""

import re

from yacht_solver.errors import InputError, listed, quoted
from yacht_solver.game.scorecard import Scorecard
from yacht_solver.game.seating import name_key
from yacht_solver.game.sheets.cells import is_number
from yacht_solver.game.sheets.labels import Kind, is_game_name, is_numbered_game, kind_of
from yacht_solver.game.sheets.lines import Frame
from yacht_solver.game.sheets.remarks import Remarks

MAX_GAMES = 100

NAMELESS = "Player"


def owner_of(frame: Frame, columns: list[int]) -> str | None:
    """Find whose games these columns are. It is None if they are players."""
    headings = [frame.heading(column) for column in columns]
    if frame.header is None:
        return None
    if headings[1:] and headings[0] and len(set(map(name_key, headings))) == 1:
        return headings[0] if _are_played_in_turn(frame, columns) else None
    name = name_on(frame, frame.header)
    if all(map(is_numbered_game, headings)):
        if len(set(map(name_key, headings))) < len(headings):
            raise InputError(
                "The games are numbered more than once, so these are several players' pads. "
                "Keep one player's; or keep one game's columns, with the names on top."
            )
        return name or NAMELESS
    if headings[1:] and all(re.fullmatch(r"#?\d{1,3}\.?", heading) for heading in headings):
        counts = [len(frame.entries(column)) for column in columns]
        cannot_be_rivals = _are_played_in_turn(frame, columns) and counts[0] - counts[-1] > 1
        if name or cannot_be_rivals or frame.meanings[frame.header] is Kind.GAME:
            return name or NAMELESS
    return None


def game_in_hand(cards: dict[str, Scorecard], remarks: Remarks) -> str:
    """Pick the heading of the game under way, or else of the next, or else of the last."""
    begun = [heading for heading, card in cards.items() if card.filled]
    under_way = [heading for heading in begun if not cards[heading].is_full]
    if under_way[1:]:
        remarks.warning(
            "The games {games} are all unfinished.", games=listed(map(quoted, under_way))
        )
    to_come = [heading for heading in cards if heading not in begun]
    return (under_way[-1:] or to_come or begun[-1:])[0]


def _are_played_in_turn(frame: Frame, columns: list[int]) -> bool:
    """Say whether each game is finished before the next is begun."""
    counts = [len(frame.entries(column)) for column in columns]
    return all(count == len(frame.boxes) for count in [n for n in counts if n][:-1])


def name_on(frame: Frame, header: int | None) -> str | None:
    """Find a name after a word like "Name", or alone in the header's corner."""
    for line in frame.grid.rows[: min(frame.boxes, default=0)]:
        cells = [cell for cell in line.cells if cell]
        for cell, beside in zip(cells, [*cells[1:], ""], strict=True):
            word, _, rest = re.sub(r"[:_ ]+", " ", cell).partition(" ")
            name = rest.strip() or beside
            if kind_of(word) is Kind.PLAYER and _is_a_name(name):
                return name
    if header is None:
        return None
    corner = frame.labels[header]
    return corner if frame.meanings[header] is None and _is_a_name(corner) else None


def _is_a_name(text: str) -> bool:
    is_a_heading = kind_of(text) not in (None, Kind.POINTS) or is_game_name(text)  # Max is a name.
    return any(map(str.isalpha, text)) and not is_number(text) and not is_a_heading
