"""Reading one turn of a record: `11666 keep 666 > 36666 sixes 24`."""

import json
import re

from msgspec import structs

from yacht_solver._errors import InputError, quoted
from yacht_solver._play.game import AnyGame
from yacht_solver._records.writer import HINT, KEYWORDS, UNSEEN
from yacht_solver._rules.dice import spaced
from yacht_solver._rules.names import fold
from yacht_solver._rules.rules import model_of

QUOTED = r'"(?:[^"\\]|\\.)*+"'

_MAX_TURN, _MORE_FOR_A_SPARE_ROLL = 2000, 40  # Characters.
_KEEP = re.compile(r"(?:keep|hold)(?![a-z_])(.*)", re.IGNORECASE)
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
        raise InputError(f"Can't read {quoted(text)}. In quotes, write \\ as \\\\.") from None


def read_turn(game: AnyGame, text: str) -> AnyGame:
    limit = _MAX_TURN + _MORE_FOR_A_SPARE_ROLL * (game.card().spare or 0)
    if len(text) > limit:
        raise InputError(f"This turn is over {limit} characters long. Put one turn on a line.")
    # A quoted box becomes one word, marked so that it can't be read as dice or as "keep".
    text = re.sub(QUOTED, lambda box: f"_{fold(unquoted(box[0]))}_", text).partition("#")[0]
    *steps, last = (" ".join(step.split()) for step in re.split("-?>|→", text))
    if steps in ([UNSEEN], ["…"]):
        left = _SPARE_LEFT.search(last) if game.rules.spare_rolls else None
        spare = int(left[1]) if left else None
        game, rest = _roll(game, last, final=True, spare=spare)
        return game if not rest or (left and rest == left[0]) else _entry(game, rest)
    if not steps and _has_no_dice(game, last):
        return _entry(game, last)
    for step in steps:
        game, rest = _roll(game, step)
        if not (keep := _KEEP.fullmatch(rest)):
            raise InputError(
                f"{quoted(step)} needs a keep before '>', like 'keep 66' or 'keep none'."
            )
        game = game.keep(keep[1].strip())
    if steps and not last:
        return game
    game, rest = _roll(game, last)
    if (keep := _KEEP.fullmatch(rest)) and not _is_spelled_out(game, rest):
        return game.keep(keep[1].strip())
    return _entry(game, rest) if rest else game


def _has_no_dice(game: AnyGame, text: str) -> bool:
    entry = _ENTRY.fullmatch(text)
    named = entry is not None and model_of(game.rules).names.exactly(entry["box"]) is not None
    return named or re.match(r"[^\W\d]", text) is not None


def _is_spelled_out(game: AnyGame, text: str) -> bool:
    """Whether this is a box's very name and its points, which is how they are saved."""
    entry = _ENTRY.fullmatch(text)
    if not entry or entry["points"] is None or entry["box"] in KEYWORDS:
        return False
    was_quoted = re.fullmatch("_.*_", entry["box"]) is not None
    return was_quoted or entry["box"] in model_of(game.rules).names


def _roll(
    game: AnyGame, text: str, final: bool = False, spare: int | None = None
) -> tuple[AnyGame, str]:
    """Roll the dice at the start of `text`, and return the words after them."""
    words, taken, dice = text.split(), 0, 0
    while taken < len(words) and not (
        dice >= game.rules.dice and any(map(str.isalnum, words[taken]))
    ):
        if taken and any(map(str.isalpha, words[taken])):
            break
        dice += len(re.findall(r"[\d⚀-⚅]", words[taken]))
        taken += 1
    hand = game.rules.parse_dice(" ".join(words[:taken]))
    game, rest = game.roll(hand, final=final, spare=spare), words[taken:]
    if rest and rest[0].lower() == HINT:
        return game.with_hint_seen(), " ".join(rest[1:])
    return game, " ".join(rest)


def _entry(game: AnyGame, text: str) -> AnyGame:
    entry = _ENTRY.fullmatch(text)
    assert entry, "The pattern matches any line."
    if game.dice and not _is_spelled_out(game, text) and game.rules.has_box(text):
        return game.fill(text)  # Its name ends in a number, like "Les 1".
    box = game.rules.box(entry["box"]).name
    points, bonus = (entry[part] and int(entry[part]) for part in ("points", "bonus"))
    spare = None if entry["spare"] is None else int(entry["spare"])
    if game.dice:
        after = game.fill(box)
        if spare not in (None, after.turns[-1].spare):
            raise InputError(
                f"This turn leaves {after.turns[-1].spare} spare rolls, not {spare}. "
                "Check that every roll is noted."
            )
        if points not in (None, after.turns[-1].points):
            raise InputError(
                f"{spaced(game.dice)} pays {after.turns[-1].points} in {box}, not {points}. "
                "Correct the dice or the points, and leave any bonus out of the points."
            )
    elif points is None:
        raise InputError(f"{quoted(text)} has neither dice nor points. Add one or the other.")
    else:
        after = _written(game, box, int(points), int(bonus or 0), spare)
    if bonus not in (None, after.turns[-1].bonus):
        raise InputError(
            f"This turn earns a bonus of {after.turns[-1].bonus}, not {bonus}. Leave the bonus out."
        )
    return after


def _written(game: AnyGame, box: str, points: int, bonus: int, spare: int | None) -> AnyGame:
    if spare and game.rules.spare_rolls and game.card().spare == 0 and not game.most_spare_left():
        # Version 0.2.0 let a spent roll come back, and the rest of such a game may rest on it.
        turn = _written(game, box, points, bonus, 0).turns[-1]
        return game.with_turn(structs.replace(turn, spare=spare))
    after = game.write(box, points, spare=spare)
    extra_bonus = model_of(game.rules).law.extra_bonus
    if extra_bonus and bonus == after.turns[-1].bonus + extra_bonus:
        return game.write(box, points, extra_yahtzee=True, spare=spare)
    return after
