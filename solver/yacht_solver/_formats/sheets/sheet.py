"""From a score sheet to each player's card."""

from collections.abc import Callable

from yacht_solver._errors import InputError, located, quoted
from yacht_solver._formats.sheets.columns import Labelled, SheetLayout, labelled
from yacht_solver._formats.sheets.grids import Grid, text_grids
from yacht_solver._formats.sheets.labels import Kind, is_number, score_in
from yacht_solver._model.rules import Rules, model_of
from yacht_solver._play.entries import checked_points
from yacht_solver._play.scorecard import Scorecard
from yacht_solver._reporter import Reporter
from yacht_solver._rules.names import fold

Warn = Callable[[str], None]

_TICKS = set("✓✔√")


def read_sheet(
    content: str | bytes, rules: Rules, reporter: Reporter
) -> list[tuple[str, Scorecard]]:
    """`content` is the text of a CSV or TSV file, or the bytes of a workbook."""
    if isinstance(content, str):
        sheet = _best_split(content, rules)
    else:
        sheet = _first_in_use(content, rules, reporter.warn)
    layout = SheetLayout(sheet, rules, reporter.warn)
    cards = [
        (name, _card(sheet.grid, layout, name, column, rules, reporter.warn))
        for name, column in layout.players
    ]
    if not cards:
        raise InputError("The boxes have no player beside them. Add a column with a name on top.")
    return cards


def _no_boxes(rules: Rules) -> InputError:
    return InputError(
        f"This is neither a game record nor a score sheet that names boxes of {rules.title}. "
        f"Put boxes such as {rules.boxes[0].label} down the side, and the players across the top."
    )


def _best_split(text: str, rules: Rules) -> Labelled:
    splits = list(text_grids(text))
    sheets = [labelled(grid, rules) for grid in splits if isinstance(grid, Grid)]

    def whole_names(sheet: Labelled) -> int:
        cells = sheet.grid.columns[sheet.labels].cells
        return sum(model_of(rules).names.exactly(cell) is not None for cell in cells)

    # With the wrong separator, a label's scores would pass for a hint within it.
    sheets = [sheet for sheet in sheets if sheet.boxes and len(sheet.grid.columns) > 1]
    if not sheets:
        raise next((error for error in splits if isinstance(error, InputError)), _no_boxes(rules))
    return max(sheets, key=lambda sheet: (whole_names(sheet), sheet.boxes, sheet.scores > 0))


def _first_in_use(data: bytes, rules: Rules, warn: Warn) -> Labelled:
    from yacht_solver._formats.sheets.workbook import workbook_grids

    sheets = [labelled(grid, rules) for grid in workbook_grids(data)]
    most = max((sheet.boxes for sheet in sheets), default=0)
    if not most:
        raise _no_boxes(rules)
    sheets = [sheet for sheet in sheets if sheet.boxes * 2 > most]
    first, *others = [sheet for sheet in sheets if sheet.scores] or sheets[:1]
    if others:
        warn(
            f"Several sheets hold scores; this is from the first, {quoted(first.grid.name)}. "
            "To use another, move it to the front."
        )
    return first


def _card(
    grid: Grid, layout: SheetLayout, name: str, column: int, rules: Rules, warn: Warn
) -> Scorecard:
    entries: dict[str, int] = {}
    bonuses: list[int] = []
    sums = []
    for row in layout.body:
        label, meaning, cell = (
            layout.labels[row],
            layout.meanings[row],
            grid.rows[row].cells[column],
        )
        if not cell:
            continue
        place = f"{grid.rows[row].place}, {quoted(name)}"
        with located(place):
            if isinstance(meaning, int):
                if cell == name and not is_number(cell):
                    continue  # The header again, under a title like "Yahtzee".
                box = rules.boxes[meaning].name
                if box in entries:
                    raise InputError(f"{quoted(label)} gives {box} a second time. Keep one.")
                entries[box] = checked_points(model_of(rules), meaning, _score(cell, box))
            elif meaning is Kind.YAHTZEE_BONUS or _is_bare_yahtzee_bonus(label, cell, rules):
                ticks = len(cell.replace(" ", "")) if set(cell) <= _TICKS | {" "} else 0
                bonuses.append(
                    ticks * max(model_of(rules).law.extra_bonus, 1) or _score(cell, "the bonus")
                )
            elif meaning is None and is_number(cell):
                raise InputError(
                    f"{quoted(label) if label else 'A line with no label'} holds scores but names "
                    f"no box of {rules.title}. {model_of(rules).names.remedy(label)}"
                )
            elif meaning not in (None, Kind.ABOUT) and (written := score_in(cell)):
                sums.append((place, label, meaning, written))

    # Printed cards have a row of ticks, and a row for the points that those ticks make.
    bonus = (
        bonuses[0] if len(set(bonuses)) == 1 and _has_ticks(grid, layout, column) else sum(bonuses)
    )
    with located(quoted(name)):
        card = Scorecard(rules, [*entries.items(), ("yahtzee_bonus", bonus)])
    for place, label, meaning, written in sums:
        if written not in (fair := _fair_sums(card, meaning)):
            warn(f"{place}: {quoted(label)} says {written}, but the boxes make {fair[0]}.")
    return card


def _score(cell: str, what: str) -> int:
    if (score := score_in(cell)) is None:
        raise InputError(
            f"{quoted(cell)} is not a score for {what}. "
            "Write a whole number, x for a scratch, or nothing if it is open."
        )
    return score


def _has_ticks(grid: Grid, layout: SheetLayout, column: int) -> bool:
    return any(set(grid.rows[row].cells[column]) & _TICKS for row in layout.body)


def _is_bare_yahtzee_bonus(label: str, cell: str, rules: Rules) -> bool:
    """A row called just "Bonus" is the Yahtzee bonus if its points can be nothing else."""
    points, each = score_in(cell), model_of(rules).law.extra_bonus
    return (
        bool(fold(label) == "bonus" and points and each and points % each == 0)
        and points != model_of(rules).law.upper_points
    )


def _fair_sums(card: Scorecard, meaning: Kind | None) -> list[int]:
    """What a line of this kind may say, the likeliest first."""
    total, upper = card.total or 0, card.upper_total
    if meaning is Kind.UPPER_BONUS:
        return [card.upper_bonus]
    if meaning is Kind.GRAND_TOTAL:
        return [total]
    lower = total - upper - card.upper_bonus
    return [total, upper, upper + card.upper_bonus, lower, lower - card.yahtzee_bonus]
