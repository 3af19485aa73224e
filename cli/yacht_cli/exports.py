"""The formats of `yacht export`. Each writer returns its number of rows."""

import re
from functools import cache
from typing import Any, BinaryIO

import numpy as np

from yacht_cli.terminal import TerminalReporter
from yacht_solver import Solver
from yacht_solver.figures import shown
from yacht_solver.game.move_words import move_text
from yacht_solver.rules.dice import spaced
from yacht_solver.scorekeeping.spreadsheet import as_csv

_ROWS_AT_ONCE = 50_000
_UPPER, _ARMED, _VALUE = "upper_total_capped", "yahtzee_box_holds_points", "expected_points_to_come"
_SPARE = "spare_rolls"


def values_npz(solver: Solver, out: BinaryIO) -> int:
    columns = solver.value_table()
    arrays: dict[str, Any] = {
        "rules": np.array(solver.rules.name),
        "boxes": np.array([box.name for box in solver.rules.boxes]),
        "filled_boxes_mask": columns["filled"],
        _UPPER: columns["upper"],
        _ARMED: columns["armed"],
        _VALUE: columns["points_to_come"],
    }
    arrays |= {_SPARE: columns["spare"]} if "spare" in columns else {}
    np.savez(out, **arrays)
    return len(columns["filled"])


def values_csv(solver: Solver, out: BinaryIO) -> int:
    boxes, columns, reporter = solver.rules.boxes, solver.value_table(), TerminalReporter()
    last = [_UPPER, _ARMED, _VALUE, *[_SPARE] * ("spare" in columns)]
    out.write(as_csv([[*(f"{box.name}_filled" for box in boxes), *last]]))
    count = len(columns["filled"])
    for start in range(0, count, _ROWS_AT_ONCE):
        reporter.progress("Writing", start / count)
        flags = cache(lambda mask: ",".join(f"{mask:0{len(boxes)}b}"[::-1]))
        rows = zip(
            *(c[start : start + _ROWS_AT_ONCE].tolist() for c in columns.values()), strict=True
        )
        lines = [
            f"{flags(mask)},{upper},{armed:d},{','.join(map(str, rest))}\r\n"
            for mask, upper, armed, *rest in rows
        ]
        out.write("".join(lines).encode())
    reporter.progress("Writing", 1)
    return count


def book_csv(solver: Solver, out: BinaryIO) -> int:
    book = solver.opening_book()
    head, mark = ([], []) if all(each.exact for each in book) else (["exact"], ["false"])
    rows: list[list[object]] = [
        ["roll", "dice", "action", "keep", "box", "points", "expected_final_score", *head]
    ]
    for advice in book:
        best = advice.best
        move = [spaced(best.dice), best.box or "", "" if best.points is None else best.points]
        rows.append([advice.roll, spaced(advice.dice), best.action, *move, best.value, *mark])
    out.write(as_csv(rows))
    return len(rows) - 1


def book_markdown(solver: Solver, out: BinaryIO) -> int:
    rules, book = solver.rules, solver.opening_book()
    lines = [f"# Opening book: {_markdown(rules.title)}"]
    if not all(each.exact for each in book):
        lines += ["", "These moves and scores are estimates, by a learned value."]
    for roll in range(1, book[-1].roll + 1):
        lines += [
            "",
            f"## Roll {roll}",
            "",
            "| dice | best move | final score |",
            "| --- | --- | --: |",
        ]
        lines += [
            f"| {spaced(a.dice)} | {_markdown(move_text(rules, a.best))} | {a.best.value:.2f} |"
            for a in book
            if a.roll == roll
        ]
    out.write("\n".join([*lines, ""]).encode())
    return len(book)


def _markdown(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|&~#$])", r"\\\1", shown(text))
