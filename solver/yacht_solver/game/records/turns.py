"""Reading one turn of a record: `11666 keep 666 > 36666 sixes 24`."""

from __future__ import annotations

import json
import re
from typing import TYPE_CHECKING

from msgspec import structs

from yacht_solver.errors import InputError, Name, quoted
from yacht_solver.game.mid_turn import after_unseen_roll
from yacht_solver.game.move import Move
from yacht_solver.game.records.writer import ANNOUNCE, HINT, KEYWORDS, UNSEEN
from yacht_solver.rules.dice import faces_in, spaced
from yacht_solver.rules.names import fold
from yacht_solver.rules.parts import AT
from yacht_solver.rules.rules import Rules

if TYPE_CHECKING:
    from yacht_solver.game.game import Game

QUOTED = r'"(?:[^"\\]|\\.)*+"'

_MAX_TURN, _MORE_FOR_A_SPARE_ROLL = 2000, 40  # Characters.
_KEEP = re.compile(r"(?:keep|hold)(?![a-z_])(.*)", re.IGNORECASE)
_UNSEEN_ROLL = re.compile(r"\.{3}(?: announce (?P<announced>\S+))? keep (?P<kept>none|[1-6]{1,5})")
_SPARE_LEFT = re.compile(r"\bspare ?(\d{1,9})$", re.IGNORECASE)
_ENTRY = re.compile(
    r"(?P<box>.*?)(?:[\s=:]+(?P<points>\d{1,9}))?"
    r"(?:\s+(?:bonus\s*\+?|\+\s*)(?P<bonus>\d{1,9}))?"
    r"(?:(?<=\d)\s+spare\s*(?P<spare>\d{1,9}))?",
    re.IGNORECASE,
)


def unquoted(text: str) -> str:
    if not re.fullmatch(QUOTED, text):
        return text
    try:
        return str(json.loads(text))
    except ValueError:
        raise InputError(
            "Can't read {text}. In quotes, write \\ as \\\\.", text=quoted(text)
        ) from None


def without_quotes(rules: Rules, text: str) -> str:
    """Make each quoted box one word, marked so that it can't be read as dice or as "keep"."""

    def marked(name: str) -> str:
        parts = name.split(AT) if rules.columns[1:] else [name]
        return AT.join(f"_{fold(part)}_" for part in parts)

    return re.sub(QUOTED, lambda box: marked(unquoted(box[0])), text)


def read_turn(game: Game, text: str) -> Game:
    limit = _MAX_TURN + _MORE_FOR_A_SPARE_ROLL * (game.card().spare or 0)
    if len(text) > limit:
        raise InputError(
            "This turn is over {limit} characters long. Put one turn on a line.", limit=limit
        )
    text = without_quotes(game.rules, text).partition("#")[0]
    *steps, last = (" ".join(step.split()) for step in re.split("-?>|→", text))
    if steps in ([UNSEEN], ["…"]):
        left = _SPARE_LEFT.search(last) if game.rules.spare_rolls else None
        spare = int(left[1]) if left else None
        game, rest = _roll(game, last, final=True, spare=spare)
        return game if not rest or (left and rest == left[0]) else _entry(game, rest)
    if not steps and _has_no_dice(game, last):
        return _entry(game, last)
    if _UNSEEN_ROLL.fullmatch(last):
        steps, last = [*steps, last], ""
    for step in steps:
        if (unseen := _UNSEEN_ROLL.fullmatch(step)) and len(game.rolls) == game.so_far.unseen:
            game = after_unseen_roll(game, faces_in(unseen["kept"]), unseen["announced"])
            continue
        game, rest = _roll(game, step)
        if not (keep := _KEEP.fullmatch(rest)):
            raise InputError(
                "{step} needs a keep before '>', like 'keep 66' or 'keep none'.", step=quoted(step)
            )
        game = game.keep(keep[1].strip())
    if steps and not last:
        return game
    game, rest = _roll(game, last)
    if (keep := _KEEP.fullmatch(rest)) and not _is_spelled_out(game, rest):
        return game.keep(keep[1].strip())
    return _entry(game, rest) if rest else game


def _has_no_dice(game: Game, text: str) -> bool:
    entry = _ENTRY.fullmatch(text)
    named = entry is not None and game.rules.has_box(entry["box"])
    return named or re.match(r"[^\W\d]", text) is not None


def _is_spelled_out(game: Game, text: str) -> bool:
    """Say whether this is a box's very name and its points, which is how they are saved."""
    entry = _ENTRY.fullmatch(text)
    if not entry or entry["points"] is None or entry["box"] in KEYWORDS:
        return False
    was_quoted = re.fullmatch("_.*_", entry["box"]) is not None
    return was_quoted or entry["box"] in game.rules.model.cell_numbers


def _roll(game: Game, text: str, final: bool = False, spare: int | None = None) -> tuple[Game, str]:
    """Roll the dice at the start of `text`, and return the words after them."""
    dice, after = game.rules.split_dice(text)
    rest = after.split()
    hand = game.rules.parse_dice(dice or " ".join(rest[:1]))  # So that an error quotes that word.
    game = game.roll(hand, final=final, spare=spare)
    if rest and rest[0].lower() == HINT:
        game, rest = game.with_hint_seen(), rest[1:]
    may_announce = any(column.announce for column in game.rules.columns)
    if may_announce and rest[1:] and rest[0].lower() == ANNOUNCE and not rest[1].isdecimal():
        ends = (n for n in range(2, len(rest) + 1) if game.rules.has_box(" ".join(rest[1:n])))
        end = next(ends, 2)
        game, rest = game.announce(" ".join(rest[1:end])), rest[end:]
    return game, " ".join(rest)


def _filled(game: Game, box: str, points: int | None = None) -> Game:
    """With a first roll in an announced column, the announcement goes without saying."""
    if not game.rules.model.is_plain and Move("announce", box=box) in game.legal_actions():
        game = game.announce(box)
    return game.fill(box, points)


def _entry(game: Game, text: str) -> Game:
    entry = _ENTRY.fullmatch(text)
    assert entry, "The pattern matches any line."
    if game.dice and not _is_spelled_out(game, text) and game.rules.has_box(text):
        return _filled(game, game.position.cell_named(text))  # Its name may end in a number.
    points, bonus, spare = (
        None if entry[part] is None else int(entry[part]) for part in ("points", "bonus", "spare")
    )
    box = (
        game.position.cell_named(entry["box"]) if game.dice else game.rules.cell(entry["box"]).name
    )
    if game.dice:
        after = _filled(game, box, points)
        if spare not in (None, after.turns[-1].spare):
            raise InputError(
                "This turn leaves {spare} spare rolls, not {written}. "
                "Check that every roll is noted.",
                spare=after.turns[-1].spare,
                written=spare,
            )
        if points not in (None, after.turns[-1].points):
            raise InputError(
                "{dice} pays {points} in {box}, not {written}. "
                "Correct the dice or the points, and leave any bonus out of the points.",
                dice=spaced(game.dice),
                points=after.turns[-1].points,
                box=Name(box),
                written=points,
            )
    elif points is None:
        raise InputError(
            "{text} has neither dice nor points. Add one or the other.", text=quoted(text)
        )
    else:
        after = _written(game, box, points, bonus or 0, spare)
    if bonus not in (None, after.turns[-1].bonus):
        raise InputError(
            "This turn earns a bonus of {bonus}, not {written}. Leave the bonus out.",
            bonus=after.turns[-1].bonus,
            written=bonus,
        )
    return after


def _written(game: Game, box: str, points: int, bonus: int, spare: int | None) -> Game:
    if spare and game.rules.spare_rolls and game.card().spare == 0 and not game.most_spare_left():
        # Version 0.2.0 let a spent roll come back, and the rest of such a game may rest on it.
        turn = _written(game, box, points, bonus, 0).turns[-1]
        return game.with_turn(structs.replace(turn, spare=spare))
    after = game.write(box, points, spare=spare)
    extra_bonus = game.rules.model.params.extra_bonus
    if extra_bonus and bonus == after.turns[-1].bonus + extra_bonus:
        return game.write(box, points, extra_yahtzee=True, spare=spare)
    return after
