"""Drafts: the adviser's games, which are kept in `drafts/` and are not in History yet.

`ID.txt` is a record. Once the draft is saved as a game, `ID.saved` holds just that game's id.
"""

import re
from contextlib import suppress
from pathlib import Path
from typing import Self

from yacht_solver.errors import InputError
from yacht_solver.game.game import Game
from yacht_solver.reporter import Reporter
from yacht_solver.scorekeeping.saved import ChangedError, SavedGame
from yacht_solver.scorekeeping.store import data_folder
from yacht_tables import atomic_write


def is_draft_id(game_id: str) -> bool:
    return re.fullmatch("draft~[a-z0-9]{1,40}", game_id) is not None


def draft_path(draft_id: str) -> Path:
    if not is_draft_id(draft_id):
        raise InputError("This address names no card. Check that it is whole.")
    return data_folder().resolve() / "drafts" / f"{draft_id}.txt"


def saved_as(draft_id: str) -> str | None:
    """Find the id of the game that a draft has become."""
    with suppress(FileNotFoundError, NotADirectoryError):
        return draft_path(draft_id).with_suffix(".saved").read_text(encoding="utf-8")
    return None


class Draft(SavedGame):
    @classmethod
    def open(cls, game_id: str, *, reporter: Reporter | None = None) -> Self:
        return cls._at(draft_path(game_id), reporter)

    @classmethod
    def begin(cls, draft_id: str, game: Game) -> Self:
        draft_path(draft_id).parent.mkdir(parents=True, exist_ok=True)
        return cls(game, draft_path(draft_id))

    @property
    def id(self) -> str:
        return self.path.stem

    def become(self, game_id: str) -> None:
        """Leave only the way to the saved game, so that no old tab can save the draft again."""
        with atomic_write(self.path.with_suffix(".saved")) as file:
            file.write(game_id.encode())
        self.discard()

    def _note_best(self, before: Game | None, after: Game | None) -> None:
        """It counts for nothing until it is saved as a game."""

    def _go_on_elsewhere(self) -> None:
        raise ChangedError(self.path)
