"""A route, and what its handler is given."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

from starlette.datastructures import QueryParams

from yacht_solver import InputError
from yacht_solver.figures import shown

Handler = TypeVar("Handler", bound=Callable[..., Any])

MAX_BODY = 100_000
MAX_UPLOAD = 2_000_000


class Route(NamedTuple):
    method: str
    path: str
    handler: Callable[..., Any]
    saves: bool  # Only a handler that saves nothing can be run again in the background.
    max_body: int


class Routes(list[Route]):
    def add(
        self, method: str, path: str, *, saves: bool = False, max_body: int = MAX_BODY
    ) -> Callable[[Handler], Handler]:
        def register(handler: Handler) -> Handler:
            self.append(Route(method, path, handler, saves, max_body))
            return handler

        return register


class Fields(QueryParams):
    """The fields of an address or a form."""

    def number(self, name: str) -> int | None:
        return number_in(self.get(name, ""))


def number_in(text: str) -> int | None:
    """Read a whole number, or None for a blank."""
    if not text.strip():
        return None
    if not (text.strip().isdecimal() and len(text) < 20):
        raise InputError("'{text}' is not a whole number. Use only digits.", text=shown(text[:40]))
    return int(text)
