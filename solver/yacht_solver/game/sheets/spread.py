"""Whose columns are whose, on a sheet of cards that have several."""

from typing import NamedTuple

from yacht_solver.errors import InputError, listed, quoted
from yacht_solver.game.seating import same_name
from yacht_solver.game.sheets.cells import is_number
from yacht_solver.game.sheets.headings import Heading, heading_in
from yacht_solver.game.sheets.labels import Kind, is_game_name, kind_of
from yacht_solver.game.sheets.lines import Frame
from yacht_solver.game.sheets.pads import NAMELESS, name_on
from yacht_solver.game.sheets.players import is_margin
from yacht_solver.game.sheets.remarks import Remarks
from yacht_solver.language import capitalised, local_title
from yacht_solver.rules.model import Model

_ASIDES = (Kind.TOTAL, Kind.GRAND_TOTAL, Kind.RESULT, Kind.POINTS, Kind.NOTE, Kind.NUMBER)


class Spread(NamedTuple):
    """A player, and the card's column that each of some of the sheet's is."""

    player: str
    columns: dict[int, int]


def spreads_in(frame: Frame, model: Model, remarks: Remarks) -> list[Spread]:
    """A name may stand above any one of its columns, as that of a merged cell does."""
    spreads = [Spread("", {})]
    has_names = frame.header is not None and frame.meanings[frame.header] is not Kind.ABOUT
    for place, (column, player) in _headings(frame, model, remarks).items():
        last, player = spreads[-1], player or (frame.heading(place) if has_names else "")
        is_another = player and last.player and not same_name(player, last.player)
        if is_another or column in last.columns.values():
            spreads.append(last := Spread("", {}))
        spreads[-1] = Spread(last.player or player, last.columns | {place: column})

    owner = name_on(frame, frame.header if frame.column_row is None else frame.column_row)
    are_named = any(each.player and not is_game_name(each.player) for each in spreads)
    if not are_named:
        spreads = [each._replace(player=f"{NAMELESS} {n}") for n, each in enumerate(spreads, 1)]
    if not (are_named or spreads[1:]):
        spreads = [spreads[0]._replace(player=owner or NAMELESS)]
    if owner and not any(same_name(owner, each.player) for each in spreads):
        raise InputError(
            "{name} may be a player or a title. Delete it, or put it above its columns.",
            name=quoted(owner),
        )
    for player, columns in spreads:
        # A few columns with no name of their own may be more than the rules have, and no player's.
        must_be_complete = frame.column_row is None or (spreads[1:] and not are_named)
        if not player or (must_be_complete and len(columns) < len(model.columns)):
            raise _unclear(model)
        if absent := [
            c.local_label for n, c in enumerate(model.columns) if n not in columns.values()
        ]:
            remarks.warning(
                "{player} has no column for {columns}; it counts as open.",
                player=quoted(player),
                columns=listed(absent),
            )
    return spreads


def _headings(frame: Frame, model: Model, remarks: Remarks) -> dict[int, Heading]:
    """Give each of the sheet's columns its heading, or with none, take the card's order."""
    places = [n for n in frame.others if not frame.is_prose(n)]
    margins = {n for n in places if n < frame.label_column and is_margin(frame, n, remarks)}
    if frame.column_row is None:
        places = [
            n for n in places if n not in margins and kind_of(frame.heading(n)) not in _ASIDES[:3]
        ]
        # Before the labels, an empty column can't be told from a margin, so none can be counted.
        if not places or places[0] < frame.label_column or len(places) % len(model.columns):
            raise _unclear(model)
        return {place: Heading(n % len(model.columns)) for n, place in enumerate(places)}
    headings = {}
    for place in places:
        text = frame.grid.columns[place].cells[frame.column_row]
        has_scores = place not in margins and any(
            is_number(cell) for _, cell in frame.entries(place)
        )
        if text and (heading := heading_in(text, model)):
            headings[place] = heading
        elif has_scores and kind_of(text or frame.heading(place)) not in _ASIDES:
            raise InputError(
                "{place} holds scores, but its heading {text} names no column of {title}. "
                "Head it with one of {names}.",
                place=capitalised(frame.grid.columns[place].place),
                text=quoted(text),
                title=local_title(model.title),
                names=listed((each.local_label for each in model.columns), "or"),
            )
    return headings


def _unclear(model: Model) -> InputError:
    return InputError(
        "A card of {title} has {count} columns, and this sheet doesn't show which is which, or "
        "whose. Head them {names}, with each player's name in a row above.",
        title=local_title(model.title),
        count=len(model.columns),
        names=listed(each.local_label for each in model.columns),
    )
