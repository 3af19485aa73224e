"""From the fields that a tap sends to the move that it means."""

from collections.abc import Mapping
from typing import get_args

import msgspec

from yacht_solver import InputError
from yacht_web.moves import Move
from yacht_web.routes import Fields

KINDS: dict[str, type[Move]] = {kind.__struct_config__.tag: kind for kind in get_args(Move)}


def move_in(fields: Fields) -> Move | None:
    """The three moves of a turn need no `action`: the dice `rolled`, a `keep`, or a `box`."""
    if action := fields.get("action"):
        return move_of(action, fields)
    if "box" in fields:
        return move_of("score", fields)
    if "keep" in fields:
        return move_of("keep", {**fields, "dice": fields["keep"] or "none"})
    if "rolled" in fields:
        return move_of("roll", {**fields, "dice": fields["rolled"]})
    return None


def move_of(action: str, fields: Mapping[str, str]) -> Move:
    """Blank fields are left out, and so are those that this move has no use for."""
    if action not in KINDS:
        raise InputError("There is no such move. Load the page again.")
    given = {name: fields[name] for name in KINDS[action].__struct_fields__ if fields.get(name)}
    try:
        return msgspec.convert(given, KINDS[action], strict=False)
    except msgspec.ValidationError as error:
        raise InputError(f"{error}. Fill in the whole form.") from None
