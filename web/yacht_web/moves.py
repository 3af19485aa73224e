"""From what a program or a tap sends to the `Move` that it means."""

from collections.abc import Mapping
from functools import reduce
from operator import or_
from typing import TYPE_CHECKING, Any, get_type_hints

import msgspec

from yacht_solver.errors import InputError
from yacht_solver.game.move import ACTIONS, CHOICES, PRICE_KEYS, Move, stated_move
from yacht_web.routes import Fields

_TYPES = get_type_hints(Move) | {"dice": list[int] | str, "version": str}
_TYPES |= {"box": str, "points": int, "spare": int}  # Where one is needed, it can't be null.


def _request_type(action: str) -> type[msgspec.Struct]:
    """Each action has a type of its own, so that `/openapi.json` says which fields it needs."""
    needs, takes, meaning = ACTIONS[action]
    fields: list[Any] = [(name, _TYPES[name]) for name in needs]
    fields += [(name, _TYPES[name] | None, None) for name in (*takes, "version")]
    if action in CHOICES:  # An option from advice is a move as it stands.
        fields += [(name, Any, None) for name in ("bonus", *PRICE_KEYS)]
    return msgspec.defstruct(
        action.title(),
        fields,
        namespace={"__doc__": meaning},
        tag=action,
        tag_field="action",
        forbid_unknown_fields=True,
    )


_REQUESTS = {action: _request_type(action) for action in ACTIONS}

MoveRequest = Any  # A type checker can't follow the union that this really is.
if not TYPE_CHECKING:
    MoveRequest = reduce(or_, _REQUESTS.values())


def move_asked(request: MoveRequest) -> Move:
    move = stated_move(msgspec.to_builtins(request))
    assert move, "Every request has an action."
    return move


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
    if action not in ACTIONS:
        raise InputError("There is no such move. Load the page again.")
    given = {name: fields[name] for name in _REQUESTS[action].__struct_fields__ if fields.get(name)}
    try:
        return move_asked(msgspec.convert(given, _REQUESTS[action], strict=False))
    except msgspec.ValidationError as error:
        raise InputError(f"{error}. Fill in the whole form.") from None
