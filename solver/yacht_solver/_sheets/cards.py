"""From a sheet's columns to cards. Every number is used, checked, or named in a remark."""

import re

from yacht_solver._errors import InputError, listed, located, quoted
from yacht_solver._play.entries import checked_points
from yacht_solver._play.scorecard import Scorecard
from yacht_solver._play.seating import MAX_PLAYERS
from yacht_solver._rules.names import fold, names_some_box
from yacht_solver._rules.rules import Rules, model_of
from yacht_solver._sheets.cells import is_number, score_in, ticks_in, truth_of
from yacht_solver._sheets.labels import SUMS, Kind, Meaning, how_to_name
from yacht_solver._sheets.lines import Frame
from yacht_solver._sheets.remarks import Remarks

_TICKED = -(10**9)  # In place of a bonus's points: it is won, at whichever tier.


class CardReader:
    """`names` has each player's name, by column."""

    def __init__(self, frame: Frame, names: dict[int, str], rules: Rules, remarks: Remarks) -> None:
        self._frame, self._names, self._remarks = frame, names, remarks
        self._rules, self._model = rules, model_of(rules)
        self._unused_rows: set[int] = set()

    def cards(self) -> list[tuple[str, Scorecard]]:
        self._refuse_scores_in_labels()
        cards = [(name, self._card(column, name)) for column, name in self._names.items()]
        self._name_the_unused()
        return cards

    def _card(self, column: int, name: str) -> Scorecard:
        frame = self._frame
        entries: dict[str, int] = {}
        bonuses: list[str] = []
        sums: list[tuple[int, int]] = []
        for row, cell in enumerate(frame.grid.columns[column].cells):
            is_the_name_again = cell == name and not is_number(cell)
            if not cell or row == frame.header or is_the_name_again:
                continue
            with located(self._place(row, name)):
                if row in frame.boxes:
                    self._enter(entries, row, cell)
                elif self._is_title(row):
                    self._pass_over(row, cell)
                elif self._is_yahtzee_bonus(row, cell):
                    self._bonus_points(cell)
                    bonuses.append(cell)
                elif (written := self._sum_in(row, cell)) is not None:
                    sums.append((row, written))
                else:
                    self._check_is_no_box(row, cell)
                    self._pass_over(row, cell)

        with located(quoted(name)):
            card = Scorecard(self._rules, {**entries, "yahtzee_bonus": self._bonus(bonuses)})
        for row, written in sums:
            if written == _TICKED:
                written = card.upper_bonus or self._model.bonus.first.points
            if written and written not in (fair := _fair_sums(card, frame.meanings[row])):
                self._remarks.warn(
                    f"{self._place(row, name)}: {quoted(frame.labels[row])} says {written}, "
                    f"but the boxes make {fair[0]}."
                )
        return card

    def _sum_in(self, row: int, cell: str) -> int | None:
        meaning, written = self._frame.meanings[row], score_in(cell)
        if meaning is Kind.BONUS and truth_of(cell):
            return _TICKED
        is_a_place = meaning is Kind.RESULT and (written or 0) <= MAX_PLAYERS
        return written if meaning in SUMS and not is_a_place else None

    def _refuse_scores_in_labels(self) -> None:
        """As in "Fours 12" with its separator missing. "Full House 25" is just a hint."""
        for row, number in self._frame.boxes.items():
            label, box = self._frame.labels[row], self._rules.boxes[number]
            score = score_in(re.split("[ :=;,|]", label)[-1])
            could_be_a_score = score in self._model.amounts[number] and not label.isdigit()
            is_hint = score in (box.face, self._model.amounts[number][-1])
            if could_be_a_score and not is_hint and not any(self._frame.cells_of(row)):
                raise InputError(
                    f"{self._frame.grid.rows[row].place}: {quoted(label)} seems to have its score "
                    "in the label. Put the score in a cell of its own."
                )

    def _place(self, row: int, name: str) -> str:
        return f"{self._frame.grid.rows[row].place}, {quoted(name)}"

    def _is_title(self, row: int) -> bool:
        frame = self._frame
        is_above = frame.header is not None and row < min(frame.header, *frame.boxes)
        return is_above and frame.meanings[row] not in (Kind.YAHTZEE_BONUS, *SUMS)

    def _enter(self, entries: dict[str, int], row: int, cell: str) -> None:
        number = self._frame.boxes[row]
        box = self._rules.boxes[number].name
        if box in entries:
            raise InputError(
                f"{quoted(self._frame.labels[row])} gives {box} a second time. Keep one."
            )
        if (score := score_in(cell)) is None:
            raise InputError(
                f"{quoted(cell)} is not a score for {box}. "
                "Write a whole number, x for a scratch, or nothing if it is open."
            )
        entries[box] = checked_points(self._model, number, score)

    def _is_yahtzee_bonus(self, row: int, cell: str) -> bool:
        """A row called just "Bonus" is the Yahtzee bonus if its points can be nothing else."""
        law, points = self._model.law, score_in(cell)
        if fold(self._frame.labels[row]) == "bonus" and points and law.extra_bonus:
            is_upper = any(points == tier.points for tier in self._model.bonus.tiers)
            return points % law.extra_bonus == 0 and not is_upper
        return self._frame.meanings[row] is Kind.YAHTZEE_BONUS

    def _bonus_points(self, cell: str) -> int:
        if ticks := ticks_in(cell):
            return ticks * max(self._model.law.extra_bonus, 1)
        if truth_of(cell) is False:
            return 0
        if set(cell) <= set("xX×/✗✘ "):
            raise InputError(
                f"{quoted(cell)} as a Yahtzee bonus is ambiguous: it could be a tick or a scratch. "
                "Write the points, or 0."
            )
        if (points := score_in(cell)) is None:
            raise InputError(
                f"{quoted(cell)} is not a score for the bonus. Write its points, or 0."
            )
        return points

    def _bonus(self, cells: list[str]) -> int:
        """Printed cards have a row of ticks, and a row for the points that those ticks make."""
        ticked = sum(self._bonus_points(cell) for cell in cells if ticks_in(cell))
        written = sum(self._bonus_points(cell) for cell in cells if not ticks_in(cell))
        if ticked and written and ticked != written:
            raise InputError(
                f"The Yahtzee bonus is ticked as {ticked} and written as {written}. Correct one."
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
            place = self._frame.grid.rows[row].place
            self._remarks.warn(f"{quoted(label)} ({place}) names no box, so it is not counted.")

    def _unknown(self, label: str) -> InputError:
        frame, title = self._frame, self._rules.title
        if not label:
            return InputError(f"A line with no label holds scores. Label it with a box of {title}.")
        unknown = [
            label
            for label, meaning, row in zip(
                frame.labels, frame.meanings, frame.grid.rows, strict=True
            )
            if label and meaning is None and any(is_number(row.cells[n]) for n in self._names)
        ]
        absent = [box for n, box in enumerate(self._rules.boxes) if n not in frame.boxes.values()]
        way_out = (
            how_to_name(label, absent[0]) if absent else "Delete that line, or choose other rules."
        )
        return InputError(
            f"{quoted(label)} holds scores but names no box of {title}. "
            f"{self._model.names.remedy(label)} {way_out}",
            labels=dict.fromkeys(unknown),
        )

    def _pass_over(self, row: int, cell: str) -> None:
        if is_number(cell):
            self._unused_rows.add(row)

    def _name_the_unused(self) -> None:
        frame, known = self._frame, self._names.keys() | self._remarks.accounted_for
        lines = [(frame.grid.rows[row], frame.labels[row]) for row in sorted(self._unused_rows)]
        for column in frame.others:
            if column not in known and any(map(is_number, frame.grid.columns[column].cells)):
                lines.append((frame.grid.columns[column], frame.heading(column)))
        places = [f"{line.place} ({quoted(name)})" if name else line.place for line, name in lines]
        if places:
            more = [f"{len(places) - 20} more"] if len(places) > 20 else []
            self._remarks.note(
                f"The numbers in {listed(places[:20] + more)} are not read as scores."
            )


def _fair_sums(card: Scorecard, meaning: Meaning) -> list[int]:
    """What a line of this kind may say, the likeliest first."""
    total, upper, bonus = card.total or 0, card.upper_total, card.upper_bonus
    if meaning is Kind.BONUS:
        return [bonus]
    if meaning is Kind.GRAND_TOTAL:
        return [total]
    lower, extra = total - upper - bonus, card.yahtzee_bonus
    return [total, upper, upper + bonus, lower, lower - extra, bonus, bonus + extra, extra]
