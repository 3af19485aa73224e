"""The built-in ways to play."""

import re
from typing import Literal, Self

from msgspec import Struct

from yacht_solver._errors import InputError, quoted


class Strategy(Struct, frozen=True):
    kind: Literal["expected", "greedy", "win", "target"]
    target: int | None = None

    @classmethod
    def parse(cls, text: str) -> Self:
        word = str(text).strip().lower()
        if found := re.fullmatch("target *[:=] *([0-9]{1,6})", word):
            return cls("target", int(found[1]))
        if word in ("expected", "optimal"):
            return cls("expected")
        if word in ("greedy", "win"):
            return cls("greedy" if word == "greedy" else "win")
        raise InputError(
            f"{quoted(text)} is not a strategy. "
            "Choose expected (or optimal), greedy, win, or a target like target:300."
        )

    def __str__(self) -> str:
        return f"target:{self.target}" if self.kind == "target" else self.kind
