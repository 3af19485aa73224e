"""Finding the cell that someone means, and suggesting only cells that they could choose."""

from collections.abc import Sequence

from yacht_solver.errors import InputError, Message, Name, one_of, quoted
from yacht_solver.language import to_say
from yacht_solver.rules.rules import Rules


def cell_among(rules: Rules, text: str, choices: Sequence[str]) -> str | None:
    """Find a cell. Its column may be left out if only one of that box's cells is a choice.

    It is None for a box of which no cell is.
    """
    if not rules.columns[1:] or rules.model.names_a_cell(text):
        return rules.cell(text).name
    found = _of_the_box(rules, text, choices)
    if found[1:]:
        raise InputError(
            "{text} could be {names}. Type more of the name.",
            text=quoted(text),
            names=one_of(map(Name, found)),
        )
    return found[0] if found else None


def no_cell_of(rules: Rules, box: str, remedy: Message) -> InputError:
    return InputError(
        "No column can take {box} now. {remedy}.", box=Name(rules.box(box).name), remedy=remedy
    )


def nearest_to(rules: Rules, wanted: str, choices: Sequence[str]) -> Sequence[str]:
    """Pick the choices in the same column as a cell, or else those of its box, or else all."""
    if not rules.model.names_a_cell(wanted):
        return choices
    in_column = [each for each in choices if rules.column_of(each) == rules.column_of(wanted)]
    return in_column or _of_the_box(rules, wanted, choices) or choices


def way_on(choices: Sequence[str], announce: bool = False) -> Message:
    if not choices:
        return Message("The card is full")
    remedy = to_say("Announce {cells}") if announce else to_say("Fill {cells}")
    return Message(remedy, cells=one_of(map(Name, choices)))


def _of_the_box(rules: Rules, text: str, choices: Sequence[str]) -> list[str]:
    model, boxes = rules.model, len(rules.boxes)
    row = model.find_cell(text) % boxes if model.names_a_cell(text) else model.names.find(text)
    return [cell.name for cell in rules.cells[row::boxes] if cell.name in choices]
