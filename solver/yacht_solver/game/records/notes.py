"""The comments that people add to a saved record."""

import re
from collections import defaultdict

from yacht_solver.game.records.turns import QUOTED

_NOTE = re.compile(rf'(?:{QUOTED}|[^"#])*+(#.*)')


def with_notes(record: str, annotated: str, bare: str) -> str:
    """Give `record` the comments of an earlier `annotated` one, which without them is `bare`.

    A comment stays with the turn of its number, or goes to the end if there is none.
    """
    lines = [line.strip() for line in annotated.split("\n") if line.strip()]
    header, turns = _split(bare)
    # Counted from the end, because a header that was typed may have other lines than ours.
    number = len(turns) - sum(not line.startswith("#") for line in lines)
    above, beside = defaultdict[int, list[str]](list), {}
    for line in lines:
        if line.startswith("#"):
            above[max(number, 0)].append(line)
            continue
        if (note := _NOTE.fullmatch(line)) and line not in header:
            if number < 0:
                above[0].append(note[1])
            else:
                beside[number] = note[1]
        number += 1

    header, turns = _split(record)
    merged = [*header, ""]
    for number in range(max(len(turns), *above, *beside, 0) + 1):
        turn = " ".join([*turns[number : number + 1], beside.get(number, "")]).strip()
        merged += filter(None, [*above[number], turn])
    return "\n".join(merged) + "\n"


def notes_in(record: str) -> list[str]:
    lines = (line.strip() for line in record.split("\n"))
    notes = (_NOTE.fullmatch(line) for line in lines if not line.startswith(("|", "rules:")))
    return [note[1] for note in notes if note]


def _split(record: str) -> tuple[list[str], list[str]]:
    header, _, turns = record.partition("\n\n")
    return header.split("\n"), list(filter(None, turns.split("\n")))
