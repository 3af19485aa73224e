"""From a sheet's columns to cards. Every mark is used, checked, or named in a remark."""

import re
from typing import NamedTuple

from yacht_solver.errors import InputError, Name, listed, located, quoted
from yacht_solver.game.column_card import ColumnCard
from yacht_solver.game.given_cards import CROSSES, bonus_key
from yacht_solver.game.scorecard import Scorecard
from yacht_solver.game.seating import MAX_PLAYERS
from yacht_solver.game.sheets.cells import is_number, score_in, ticks_in, truth_of
from yacht_solver.game.sheets.labels import SUMS, Kind, Meaning, how_to_name
from yacht_solver.game.sheets.lines import Frame
from yacht_solver.game.sheets.marks import check_zeros, name_the_rest
from yacht_solver.game.sheets.remarks import Remarks
from yacht_solver.game.sheets.spread import Spread
from yacht_solver.rules.model import ColumnModel
from yacht_solver.rules.names import fold, names_some_box
from yacht_solver.rules.rules import Rules

_MOST_NAMED = 30  # Labels.
_DELETE_IT = "Delete that line, or choose other rules."
_TICKED = -(10**9)  # In place of a bonus's points: it is won, at whichever tier.


class _Read(NamedTuple):
    """One column of the sheet."""

    entries: dict[str, int]
    yahtzee_bonus: int
    sums: list[tuple[int, int]]  # Each with its row.


class CardReader:
    def __init__(self, frame: Frame, spreads: list[Spread], rules: Rules, remarks: Remarks) -> None:
        self._frame, self._spreads, self._remarks = frame, spreads, remarks
        self._rules, self._model = rules, rules.model
        self._columns = {column for spread in spreads for column in spread.columns}
        self._unused_rows: set[int] = set()

    def cards(self) -> list[tuple[str, Scorecard]]:
        self._refuse_scores_in_labels()
        cards = [(spread.player, self._card(spread)) for spread in self._spreads]
        name_the_rest(self._frame, self._unused_rows, self._columns, self._remarks)
        return cards

    def _card(self, spread: Spread) -> Scorecard:
        frame, entries, found = self._frame, dict[str, int](), []
        for column, number in spread.columns.items():
            check_zeros(frame, column, self._model, self._remarks)
            own = self._model.columns[number]
            name = f"{spread.player} @ {own.label}" if own.suffix else spread.player
            found.append((number, name, read := self._read(column, name, own)))
            entries |= {box + own.suffix: points for box, points in read.entries.items()}
            entries[bonus_key(self._model, number)] = read.yahtzee_bonus
        with located(quoted(spread.player)):
            card = Scorecard(self._rules, entries)
        for number, name, read in found:
            for row, written in read.sums:
                if written == _TICKED:
                    written = card.columns[number].upper_bonus or self._model.bonus.first.points
                fair = _fair_sums(card, card.columns[number], frame.meanings[row])
                if written and written not in fair:
                    self._remarks.warning(
                        "{place}: {label} says {written}, but the boxes make {sum}.",
                        place=self._place(row, name),
                        label=quoted(frame.labels[row]),
                        written=written,
                        sum=fair[0],
                    )
        return card

    def _read(self, column: int, name: str, own: ColumnModel) -> _Read:
        frame = self._frame
        entries: dict[str, int] = {}
        bonuses: list[str] = []
        sums: list[tuple[int, int]] = []
        within_boxes = 0
        for row, cell in enumerate(frame.grid.columns[column].cells):
            is_the_name_again = cell == name and not is_number(cell)
            if not cell or row in (frame.header, frame.column_row) or is_the_name_again:
                continue
            with located(self._place(row, name)):
                if row in frame.boxes:
                    within_boxes += self._enter(entries, row, cell, own)
                elif self._is_title(row):
                    self._unused_rows.update([row] if is_number(cell) else [])
                elif self._is_yahtzee_bonus(row, cell):
                    self._bonus_points(cell)
                    bonuses.append(cell)
                elif (written := self._sum_in(row, cell)) is not None:
                    sums.append((row, written))
                else:
                    self._check_is_no_box(row, cell)
                    self._unused_rows.add(row)

        with located(quoted(name)):
            bonus = self._bonus(bonuses)
            if bonus and within_boxes not in (0, bonus):
                raise InputError(
                    "The boxes hold {within} of Yahtzee bonus, and its own line {bonus}. "
                    "Give all of it in one place.",
                    within=within_boxes,
                    bonus=bonus,
                )
        return _Read(entries, bonus or within_boxes, sums)

    def _sum_in(self, row: int, cell: str) -> int | None:
        meaning, written = self._frame.meanings[row], score_in(cell)
        if meaning is Kind.BONUS and truth_of(cell):
            return _TICKED
        is_a_place = meaning is Kind.RESULT and (written or 0) <= MAX_PLAYERS
        return written if meaning in SUMS and not is_a_place else None

    def _refuse_scores_in_labels(self) -> None:
        """Refuse a line like "Fours 12" that lacks its separator. "Full House 25" is a hint."""
        for row, number in self._frame.boxes.items():
            label, box = self._frame.labels[row], self._rules.boxes[number]
            score = score_in(re.split("[ :=;,|]", label)[-1])
            could_be_a_score = score in self._model.amounts[number] and not label.isdigit()
            is_hint = score in (box.face, self._model.amounts[number][-1])
            if could_be_a_score and not is_hint and not any(self._frame.cells_of(row)):
                raise InputError(
                    "{place}: {label} seems to have its score in the label. "
                    "Put the score in a cell of its own.",
                    place=self._frame.grid.rows[row].place,
                    label=quoted(label),
                )

    def _place(self, row: int, name: str) -> str:
        return f"{self._frame.grid.rows[row].place}, {quoted(name)}"

    def _is_title(self, row: int) -> bool:
        frame = self._frame
        is_above = frame.header is not None and row < min(frame.header, *frame.boxes)
        return is_above and frame.meanings[row] not in (Kind.YAHTZEE_BONUS, *SUMS)

    def _enter(self, entries: dict[str, int], row: int, cell: str, own: ColumnModel) -> int:
        """Enter a cell's score, and return any Yahtzee bonus that was added into it."""
        number = self._frame.boxes[row]
        box = self._rules.boxes[number].name
        if box in entries:
            raise InputError(
                "{label} gives {box} a second time. Keep one.",
                label=quoted(self._frame.labels[row]),
                box=Name(box),
            )
        if (score := _sum_written(cell)) is None:
            raise InputError(
                "{cell} is not a score for {box}. "
                "Write a whole number, x for a scratch, or nothing if it is open.",
                cell=quoted(cell),
                box=Name(box),
            )
        if bonus := self._bonus_within(number, score):
            self._remarks.notice(
                "{cell} ({place}) is read as {points}, with a Yahtzee bonus of {bonus}.",
                cell=quoted(cell),
                place=self._frame.grid.rows[row].place,
                points=score - bonus,
                bonus=bonus,
            )
        entries[box] = ColumnCard.empty(self._model, own).checked_points(number, score - bonus)
        return bonus

    def _bonus_within(self, box: int, score: int) -> int:
        """Find the Yahtzee bonus within a score. Only the Yahtzee box may hold more than one."""
        model, amounts = self._model, self._model.amounts[box]
        if score in amounts or not (each := model.params.extra_bonus):
            return 0
        if box == model.yahtzee_box:
            return max(score - amounts[-1], 0) if (score - amounts[-1]) % each == 0 else 0
        alike_pay = model.scoring.points[0, model.scoring.alike_hands, box].tolist()
        as_a_joker = amounts[1:] if len(amounts) == 2 and model.params.joker else []
        return each if score > each and score - each in (*alike_pay, *as_a_joker) else 0

    def _is_yahtzee_bonus(self, row: int, cell: str) -> bool:
        """A row called just "Bonus" is the Yahtzee bonus if its points can be nothing else."""
        params, points = self._model.params, score_in(cell)
        if fold(self._frame.labels[row]) == "bonus" and points and params.extra_bonus:
            is_upper = any(points == tier.points for tier in self._model.bonus.tiers)
            return points % params.extra_bonus == 0 and not is_upper
        return self._frame.meanings[row] is Kind.YAHTZEE_BONUS

    def _bonus_points(self, cell: str) -> int:
        if ticks := ticks_in(cell):
            return ticks * max(self._model.params.extra_bonus, 1)
        if truth_of(cell) is False:
            return 0
        if set(cell) <= set(f"xX/ {CROSSES}"):
            raise InputError(
                "{cell} as a Yahtzee bonus is ambiguous: it could be a tick or a scratch. "
                "Write the points, or 0.",
                cell=quoted(cell),
            )
        if (points := score_in(cell)) is None:
            raise InputError(
                "{cell} is not a score for the bonus. Write its points, or 0.", cell=quoted(cell)
            )
        return points

    def _bonus(self, cells: list[str]) -> int:
        """Printed cards have a row of ticks, and a row for the points that those ticks make."""
        ticked = sum(self._bonus_points(cell) for cell in cells if ticks_in(cell))
        written = sum(self._bonus_points(cell) for cell in cells if not ticks_in(cell))
        if ticked and written and ticked != written:
            raise InputError(
                "The Yahtzee bonus is ticked as {ticked} and written as {written}. Correct one.",
                ticked=ticked,
                written=written,
            )
        return ticked or written

    def _check_is_no_box(self, row: int, cell: str) -> None:
        label = self._frame.labels[row]
        if self._frame.meanings[row] is not None or not is_number(cell):
            return
        has_every_box = len(set(self._frame.boxes.values())) == len(self._rules.boxes)
        if not (label and has_every_box) or names_some_box(label):
            raise self._unknown(label)
        if row not in self._unused_rows:
            self._remarks.warning(
                "{label} ({place}) names no box, so it is not counted.",
                label=quoted(label),
                place=self._frame.grid.rows[row].place,
            )

    def _unknown(self, label: str) -> InputError:
        frame, title = self._frame, self._rules.title
        if not label:
            return InputError(
                "A line with no label holds scores. Label it with a box of {title}.", title=title
            )
        unknown = [
            label
            for label, meaning, row in zip(
                frame.labels, frame.meanings, frame.grid.rows, strict=True
            )
            if label and meaning is None and any(is_number(row.cells[n]) for n in self._columns)
        ]
        absent = [box for n, box in enumerate(self._rules.boxes) if n not in frame.boxes.values()]
        near = self._model.names.near(label)
        meant = absent[:1] if near is None else [self._rules.boxes[near]]
        way_out = how_to_name(label, *meant) if meant else _DELETE_IT
        if others := [each for each in dict.fromkeys(unknown) if each != label]:
            way_out += f" The same goes for {listed(map(quoted, others[:_MOST_NAMED]))}."
        return InputError(
            "{label} holds scores but names no box of {title}. {remedy} {way_out}",
            label=quoted(label),
            title=title,
            remedy=self._model.names.remedy(label),
            way_out=way_out,
            labels=dict.fromkeys(unknown),
        )


def _sum_written(cell: str) -> int | None:
    """Read a score, or one with its bonus, like "50+100"."""
    if found := re.fullmatch(r"(\d{1,5}) ?\+ ?([1-9]\d{0,2}00?)", cell):
        return int(found[1]) + int(found[2])
    return score_in(cell)


def _fair_sums(card: Scorecard, part: ColumnCard, meaning: Meaning) -> list[int]:
    """List what a line of this kind may say in one column, the likeliest first."""
    times, upper, bonus = part.column.times, part.upper_total, part.upper_bonus
    total = (part.total or 0) // times
    lower, extra, middle = total - upper - bonus, part.yahtzee_bonus, part.difference or 0
    sums = [total, upper, upper + bonus, lower, lower - extra, bonus, bonus + extra, extra]
    sums += [middle, lower - middle]
    if meaning is Kind.BONUS:
        return [bonus, bonus * times]
    if meaning is Kind.GRAND_TOTAL:
        sums = [total]
    return [*(each * times for each in sums), *sums, card.total or 0]
