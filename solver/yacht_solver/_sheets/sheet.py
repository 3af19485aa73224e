"""Reading a score sheet: try each way that it may be laid out, and take the one that fits."""

from collections.abc import Iterable
from typing import NamedTuple

from yacht_solver._errors import InputError, listed, quoted
from yacht_solver._play.scorecard import Scorecard
from yacht_solver._play.seating import check_count
from yacht_solver._reporter import Reporter
from yacht_solver._rules import rule_files
from yacht_solver._rules.names import BoxNames, names_some_box
from yacht_solver._rules.rules import Rules, boxes_of, model_of
from yacht_solver._sheets import splitting
from yacht_solver._sheets.cards import CardReader
from yacht_solver._sheets.cells import is_number
from yacht_solver._sheets.columns import find_players
from yacht_solver._sheets.grids import Grid
from yacht_solver._sheets.labels import Labels
from yacht_solver._sheets.lines import Frame, Labelled, labelled
from yacht_solver._sheets.remarks import Remarks

Cards = list[tuple[str, Scorecard]]

_MOST_READINGS = 4


class _Reading(NamedTuple):
    cards: Cards
    remarks: Remarks


def read_sheet(content: str | bytes, rules: Rules, reporter: Reporter) -> Cards:
    """`content` is the text of a file, or the bytes of a workbook."""
    labels = Labels(rules.boxes, model_of(rules).names)
    if isinstance(content, str):
        layouts = _text_layouts(content, labels)
    else:
        layouts = _workbook_layouts(content, labels, reporter)
    if not layouts:
        raise InputError(
            f"This is neither a game record nor a score sheet that names boxes of {rules.title}. "
            f"Put boxes such as {rules.boxes[0].label} down the side, and the players on top."
        )

    readings, errors = [], []
    for layout in layouts[:_MOST_READINGS]:
        try:
            readings.append(_read(layout, labels, rules))
        except InputError as error:
            errors.append(f"{error}{_better_preset(layout, labels, rules)}")
    if not readings:
        raise InputError(errors[0])
    first, *others = readings
    if other := next((each for each in others if each.cards != first.cards), None):
        players = [listed(quoted(name) for name, _ in each.cards) for each in (first, other)]
        raise InputError(
            f"This sheet can be read in two ways: for {players[0]}, or differently for "
            f"{players[1]}. Save it as CSV, with every box down the side and the names on top."
        )
    first.remarks.tell(reporter)
    return first.cards


def _best_layouts(grids: Iterable[Grid], labels: Labels) -> list[Labelled]:
    """Those that name the most boxes, and the most by their whole names."""
    grids = list(dict.fromkeys(grids))
    for loosely in (False, True):
        if found := [each for grid in grids for each in labelled(grid, labels, loosely)]:
            best = max(each.rank for each in found)
            return [each for each in found if each.rank == best]
    return []


def _text_layouts(text: str, labels: Labels) -> list[Labelled]:
    splits = list(splitting.separated_grids(text))
    separated = _best_layouts((each for each in splits if isinstance(each, Grid)), labels)
    # With the wrong separator, a label's scores would pass for a hint within it.
    fewest = min(map(_separators_in_labels, separated), default=0)
    separated = [each for each in separated if _separators_in_labels(each) == fewest]
    is_plain = separated and separated[0].rank[0] == separated[0].rank[1] > 2
    if is_plain and not splitting.has_ragged_tabs(text):
        return separated

    by_pattern = (splitting.spaced_grids(text, pattern) for pattern in splitting.CELL_PATTERNS)
    candidates = [_best_layouts(grids, labels) for grids in by_pattern]
    spaced = max(candidates, key=lambda layouts: layouts[0].rank if layouts else (0, 0))
    spaced = [each for each in spaced if not _separators_in_labels(each)]
    if not separated and (error := next((e for e in splits if isinstance(e, InputError)), None)):
        raise error
    if not separated or (spaced and spaced[0].rank > separated[0].rank):
        return spaced
    is_tie = spaced and spaced[0].rank == separated[0].rank and splitting.has_ragged_tabs(text)
    return separated + spaced if is_tie else separated


def _separators_in_labels(layout: Labelled) -> int:
    labels = layout.grid.columns[layout.labels].cells
    tails = (label.replace(";", ",").replace("|", ",").rpartition(",") for label in labels)
    return sum(bool(comma) and (not tail or is_number(tail.strip())) for _, comma, tail in tails)


def _workbook_layouts(data: bytes, labels: Labels, reporter: Reporter) -> list[Labelled]:
    from yacht_solver._sheets.workbook import workbook_grids

    def has_scores(layout: Labelled) -> bool:
        rows = (row.cells for row in layout.grid.rows)
        box_rows = [row for row in rows if isinstance(labels.meaning(row[layout.labels]), int)]
        return any(is_number(cell) for row in box_rows for cell in row)

    sheets = [found for grid in workbook_grids(data) if (found := _best_layouts([grid], labels))]
    most = max((sheet[0].rank[0] for sheet in sheets), default=0)
    sheets = [sheet for sheet in sheets if sheet[0].rank[0] * 2 > most]
    first, *others = [sheet for sheet in sheets if has_scores(sheet[0])] or sheets[:1] or [[]]
    if others:
        reporter.warn(
            f"Several sheets hold scores; this is from the first, {quoted(first[0].grid.name)}. "
            "To use another, move it to the front."
        )
    return first


def _read(layout: Labelled, labels: Labels, rules: Rules) -> _Reading:
    frame, remarks = Frame(layout, labels, model_of(rules)), Remarks()
    names = find_players(frame, model_of(rules), remarks)
    check_count(len(names))
    frame.check_repeated_headers(names)
    cards = CardReader(frame, names, rules, remarks).cards()
    if missing := [box.name for n, box in enumerate(rules.boxes) if n not in frame.boxes.values()]:
        # A list of a few boxes plainly means to leave the rest open.
        tell = remarks.warn if 3 * len(missing) <= len(rules.boxes) else remarks.note
        tell(
            f"The sheet has no line for {listed(missing)}, so "
            f"{'that box counts' if len(missing) == 1 else 'those boxes count'} as open."
            f"{_better_preset(layout, labels, rules)}"
        )
    return _Reading(cards, remarks)


def _better_preset(layout: Labelled, labels: Labels, rules: Rules) -> str:
    """A sentence naming the presets that have just this sheet's boxes, if these rules don't."""
    texts = set(layout.grid.columns[layout.labels].cells)
    named = [t for t in texts if labels.whole_name(t[:400]) is not None or names_some_box(t[:400])]
    found = {labels.whole_name(text) for text in named}
    if len(named) < 10 or found == set(range(len(rules.boxes))):
        return ""
    fitting = []
    for preset in rule_files.preset_names():
        boxes = boxes_of(rule_files.read(rule_files.find(preset)))
        if set(map(BoxNames(boxes).exactly, named)) == set(range(len(boxes))):
            fitting.append(preset)
    return f" Its boxes are those of the rules {listed(fitting, 'or')}." if fitting else ""
