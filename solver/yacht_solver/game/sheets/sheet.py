"""Reading a score sheet: try each way that it may be laid out, and take the one that fits."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from yacht_solver.errors import InputError, Message, listed, quoted
from yacht_solver.game.scorecard import Scorecard
from yacht_solver.game.seating import check_count
from yacht_solver.game.sheets import splitting
from yacht_solver.game.sheets.cards import CardReader
from yacht_solver.game.sheets.cells import is_number
from yacht_solver.game.sheets.grids import Grid, TooBigError
from yacht_solver.game.sheets.labels import Labels, how_to_name
from yacht_solver.game.sheets.lines import Frame, Labelled, labelled
from yacht_solver.game.sheets.marks import check_marks
from yacht_solver.game.sheets.other_files import refuse_other_files
from yacht_solver.game.sheets.pads import MAX_GAMES, game_in_hand, owner_of
from yacht_solver.game.sheets.pivot import pivoted
from yacht_solver.game.sheets.players import find_players, scoring_columns, unplayed_games
from yacht_solver.game.sheets.remarks import Remarks
from yacht_solver.game.sheets.spread import Spread, spreads_in
from yacht_solver.language import ENGLISH, Language, plural, said, to_say
from yacht_solver.reporter import Reporter
from yacht_solver.rules import rule_files
from yacht_solver.rules.names import BoxNames, fold, names_some_box
from yacht_solver.rules.rules import Rules, boxes_of

Cards = list[tuple[str, Scorecard]]

_MOST_READINGS = 4


class Reading(NamedTuple):
    """Each game's cards, by its heading on a pad of several, and else under ""."""

    games: dict[str, Cards]
    in_hand: str
    remarks: Remarks
    presets: tuple[str, ...]  # Other rules that it seems to be printed for.


def read_sheet(
    content: str | bytes, rules: Rules, reporter: Reporter, given: Mapping[str, str | None]
) -> Reading:
    """Read the text of a file, or the bytes of a workbook. `given` maps labels to boxes."""
    labels = Labels(rules, given)
    if isinstance(content, str):
        refuse_other_files(content[:2000].encode(errors="replace"))
        grids: Iterable[Grid] = _text_grids(content)
        layouts = _text_layouts(content, labels)
    else:
        from yacht_solver.game.sheets.workbook import workbook_grids

        grids = workbook_grids(content)
        layouts = _workbook_layouts(grids, labels, reporter)
    if not layouts:
        raise _names_no_box(content, grids, rules)

    readings, errors = [], []
    for layout in layouts[:_MOST_READINGS]:
        try:
            readings.append(_read(layout, labels, rules))
        except InputError as error:
            errors.append(_with_presets(error, _better_presets(layout, labels, rules)))
    if not readings:
        raise errors[0]
    first, *others = readings
    if other := next((each for each in others if each.games != first.games), None):
        players = [
            listed(quoted(name) for name, _ in each.games[each.in_hand]) for each in (first, other)
        ]
        raise InputError(
            "This sheet can be read in two ways: for {first}, or differently for {second}. "
            "Save it as CSV, with every box down the side and the names on top.",
            first=players[0],
            second=players[1],
        )
    first.remarks.tell(reporter)
    return first


def _text_grids(text: str) -> Iterator[Grid]:
    yield from (each for each in splitting.separated_grids(text) if isinstance(each, Grid))
    for pattern in splitting.CELL_PATTERNS:
        yield from splitting.spaced_grids(text, pattern)


def _names_no_box(content: str | bytes, grids: Iterable[Grid], rules: Rules) -> InputError:
    """Say why no box was found. If it has a sheet's shape, its words may be new to us."""
    found = (_beside_numbers(each) for grid in grids for each in (grid, grid.transposed()))
    unknown, first_box = max(found, key=len, default=[])[:100], rules.boxes[0]
    limit = isinstance(content, str) and splitting.too_long_to_align(content)
    if len(unknown) > 1:
        remedy = f"Its first label is {quoted(unknown[0])}. {how_to_name(unknown[0], first_box)}"
        remedy += f" The same goes for {listed(map(quoted, unknown[1:30]))}."
    elif limit:
        remedy = said(
            "The limit for text in aligned columns is {limit}. Save the scores on their own.",
            limit=limit,
        )
    else:
        remedy = said(
            "Put boxes such as {box} down the side, and the players on top.",
            box=first_box.local_label,
        )
    return InputError(
        "This is neither a game record nor a score sheet that names boxes of {title}. {remedy}",
        title=rules.local_title,
        remedy=remedy,
        labels=unknown if len(unknown) > 1 else (),
    )


def _beside_numbers(grid: Grid) -> list[str]:
    """List the texts that start lines of numbers."""
    lines = [(row.cells[0], [cell for cell in row.cells[1:] if cell]) for row in grid.rows]
    scored = [label for label, cells in lines if cells and all(map(is_number, cells))]
    return list(dict.fromkeys(label for label in scored if label and not is_number(label)))


def _best_layouts(grids: Iterable[Grid], labels: Labels) -> list[Labelled]:
    """Pick the layouts that name the most boxes, and the most by their whole names."""
    grids = [pivoted(grid, labels) for grid in dict.fromkeys(grids)]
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
    is_clear = separated and separated[0].rank[0] == separated[0].rank[1] > 2
    # With no score to show that a comma is the separator, it may be part of a name.
    scored = [each for each in separated if _has_scores(each, labels)]
    separated = scored or separated
    may_be_aligned = ("  " in text and not scored) or splitting.has_ragged_tabs(text)
    if is_clear and not may_be_aligned:
        return separated

    by_pattern = (splitting.spaced_grids(text, pattern) for pattern in splitting.CELL_PATTERNS)
    candidates = [_best_layouts(grids, labels) for grids in by_pattern]
    spaced = max(candidates, key=lambda layouts: layouts[0].rank if layouts else (0, 0))
    spaced = [each for each in spaced if not _separators_in_labels(each)]
    if not separated and (error := next((e for e in splits if isinstance(e, InputError)), None)):
        raise error
    if not separated or (spaced and spaced[0].rank > separated[0].rank):
        return spaced
    is_tie = spaced and spaced[0].rank == separated[0].rank and may_be_aligned
    return separated + spaced if is_tie else separated


def _has_scores(layout: Labelled, labels: Labels) -> bool:
    rows = (row.cells for row in layout.grid.rows)
    box_rows = [row for row in rows if isinstance(labels.meaning(row[layout.labels]), int)]
    return any(is_number(cell) for row in box_rows for cell in row)


def _separators_in_labels(layout: Labelled) -> int:
    labels = layout.grid.columns[layout.labels].cells
    tails = (label.replace(";", ",").replace("|", ",").rpartition(",") for label in labels)
    return sum(bool(comma) and (not tail or is_number(tail.strip())) for _, comma, tail in tails)


def _workbook_layouts(grids: Iterable[Grid], labels: Labels, reporter: Reporter) -> list[Labelled]:
    sheets = [found for grid in grids if (found := _best_layouts([grid], labels))]
    most = max((sheet[0].rank[0] for sheet in sheets), default=0)
    sheets = [sheet for sheet in sheets if sheet[0].rank[0] * 2 > most]
    first, *others = (
        [sheet for sheet in sheets if _has_scores(sheet[0], labels)] or sheets[:1] or [[]]
    )
    if others:
        reporter.warn(
            said(
                "Several sheets hold scores; this is from the first, {name}. "
                "To use another, move it to the front.",
                name=quoted(first[0].grid.name),
            )
        )
    return first


def _read(layout: Labelled, labels: Labels, rules: Rules) -> Reading:
    frame, remarks = Frame(layout, labels, rules.model), Remarks()
    check_marks(frame, labels, rules.model)
    if layout.grid.caution:
        remarks.warning(layout.grid.caution)
    if rules.columns[1:]:
        spreads = spreads_in(frame, rules.model, remarks)
        check_count(len(spreads))
        games, in_hand = {"": CardReader(frame, spreads, rules, remarks).cards()}, ""
    else:
        games, in_hand = _games_in(frame, rules, remarks)
    presets = _better_presets(layout, labels, rules, by_name=not rules.columns[1:])
    if missing := [box for n, box in enumerate(rules.boxes) if n not in frame.boxes.values()]:
        # A list of a few boxes plainly means to leave the rest open.
        tell = remarks.warning if 3 * len(missing) <= len(rules.boxes) else remarks.notice
        lack = plural(
            "The sheet has no line for {boxes}, so that box counts as open.",
            "The sheet has no line for {boxes}, so those boxes count as open.",
            len(missing),
            boxes=listed(
                box.name if Language.now() is ENGLISH else box.local_label for box in missing
            ),
        )
        tell(lack + _fits(presets))
    elif presets:
        remarks.notice(_fits(presets).strip())
    return Reading(games, in_hand, remarks, tuple(presets))


def _games_in(frame: Frame, rules: Rules, remarks: Remarks) -> tuple[dict[str, Cards], str]:
    """Read a sheet on which each column is a whole card, and name the game in hand."""

    def cards_of(names: dict[int, str]) -> Cards:
        spreads = [Spread(name, {column: 0}) for column, name in names.items()]
        return CardReader(frame, spreads, rules, remarks).cards()

    columns = scoring_columns(frame, rules.model, remarks)
    if (owner := owner_of(frame, columns)) is None:
        names = find_players(frame, columns, remarks)
        check_count(len(names))
        frame.check_repeated_headers(names)
        return {"": cards_of(names)}, ""
    cards = dict(cards_of(_games_by_column(frame, columns)))
    in_hand = game_in_hand(cards, remarks)
    if len(cards) > 1:
        remarks.notice(
            "Each column is a game of {player}. The one in hand is {game}.",
            player=quoted(owner),
            game=quoted(in_hand),
        )
    return {heading: [(owner, card)] for heading, card in cards.items()}, in_hand


def _games_by_column(frame: Frame, columns: list[int]) -> dict[int, str]:
    columns = sorted({*columns, *unplayed_games(frame)})
    if len(columns) > MAX_GAMES:
        raise TooBigError("has over {limit:,} games", limit=MAX_GAMES)
    headings = {column: frame.heading(column) for column in columns}
    are_distinct = len(set(headings.values())) == len(columns)
    return headings if are_distinct else {n: f"Game {k}" for k, n in enumerate(columns, 1)}


def _with_presets(error: InputError, presets: list[str]) -> InputError:
    """If the sheet is of another game, that matters more than whatever that led to."""
    if presets:
        words = to_say("This seems to be a sheet of another game.{fits} Under these rules, {fault}")
        error = error.reworded(Message(words, fits=_fits(presets), fault=error.message))
        error.presets = tuple(presets)
    return error


def _fits(presets: list[str]) -> str:
    words = to_say("Its boxes are those of the rules {presets}.")
    names = (p if Language.now() is ENGLISH else Rules.load(p).local_title for p in presets)
    return " " + said(words, presets=listed(names, "or")) if presets else ""


def _better_presets(
    layout: Labelled, labels: Labels, rules: Rules, by_name: bool = False
) -> list[str]:
    """List the presets that have just this sheet's boxes, if these rules don't.

    `by_name`, one that a line is named after counts even if they do, as Kniffel does for Yahtzee.
    """
    texts = {text[:400] for text in layout.grid.columns[layout.labels].cells}
    named = [text for text in texts if labels.whole_name(text) is not None or names_some_box(text)]
    presets, fitting = rule_files.preset_names(), {}
    if set(map(labels.whole_name, named)) == set(range(len(rules.boxes))):
        others = set(map(fold, named)) - {fold(box.label) for box in rules.boxes}
        presets = [name for name in presets if by_name and name in others]
    for preset in presets if len(named) >= 10 else ():
        boxes = boxes_of(settings := rule_files.read(rule_files.find(preset)))
        if set(map(BoxNames(boxes).exactly, named)) == set(range(len(boxes))):
            fitting[preset] = ("columns" in settings) == bool(rules.columns[1:])
    return [name for name, is_alike in fitting.items() if is_alike] or list(fitting)
