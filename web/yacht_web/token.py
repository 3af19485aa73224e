"""The token that lets phones in. It is kept, so that a restart locks nobody out."""

import os
import secrets
from contextlib import suppress
from typing import Annotated, Literal

import msgspec

from yacht_solver import Reporter
from yacht_solver.scorekeeping.store import data_folder


class _Stored(msgspec.Struct):
    format: Literal[1]
    token: Annotated[str, msgspec.Meta(pattern=r"^[\w-]{22,}$")]


def lasting_token(renew: bool, reporter: Reporter) -> str:
    path = data_folder() / "token.json"
    if not renew:
        with suppress(OSError, UnicodeError, msgspec.DecodeError):
            token = msgspec.json.decode(path.read_bytes(), type=_Stored).token
            path.chmod(0o600)
            return token
    token = secrets.token_urlsafe(16)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.unlink(missing_ok=True)
        with open(path, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(msgspec.json.encode(_Stored(1, token)))
    except OSError as error:
        reporter.warn(f"Can't keep the token ({error}). After a restart, scan the code again.")
    return token
