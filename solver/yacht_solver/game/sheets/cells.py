"""What a cell of scores holds."""

import re
from functools import cache, lru_cache

from yacht_solver.game.given_cards import MINUS_SIGNS, SCRATCHED
from yacht_solver.rules import words
from yacht_solver.rules.names import fold, spellings_in

_TICKS = set("✓✔√✅☑🗸")
# As spreadsheets write whole numbers: '12, ="12", +12, 12.0, 12,00 and 12. are all 12.
_WHOLE = re.compile(r"""(?:'|="|\+)?(\d{1,7})(?:[.,]0{1,2}|[.,]0{4,}|\.)?"?""")
_EXPONENT = re.compile(r"\d(\.\d+)?E\+0\d")
_NUMBER = re.compile(r"[-−]?\d+([.,]\d+)?")


@lru_cache(1024)
def score_in(cell: str) -> int | None:
    """Read the whole number in a cell, with 0 for a scratch."""
    if cell in SCRATCHED or is_minus_zero(cell):
        return 0
    if _EXPONENT.fullmatch(cell) and float(cell).is_integer():
        return int(float(cell))
    number = _WHOLE.fullmatch(cell)
    return int(number[1]) if number else None


@lru_cache(1024)
def is_number(cell: str) -> bool:
    """Say whether a cell holds a number. A scratch counts as one."""
    return score_in(cell) is not None or _NUMBER.fullmatch(cell) is not None


def is_minus_zero(cell: str) -> bool:
    return cell[1:] == "0" and cell[0] in MINUS_SIGNS


def says_open(cell: str) -> bool:
    return len(cell) < 20 and fold(cell) in _open_words()


@cache
def _open_words() -> frozenset[str]:
    return frozenset(map(fold, spellings_in(words.OPEN)))


def truth_of(cell: str) -> bool | None:
    """Read what a check box holds, if the cell is one."""
    return _truths().get(fold(cell[:20]))


@cache
def _truths() -> dict[str, bool]:
    both = {True: words.TRUE, False: words.FALSE}
    return {fold(word): truth for truth, lines in both.items() for word in spellings_in(lines)}


def ticks_in(cell: str) -> int:
    marks = cell.replace(" ", "")
    return len(marks) if set(marks) <= _TICKS else int(bool(truth_of(cell)))
