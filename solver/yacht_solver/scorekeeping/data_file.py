"""A file of JSON in the data folder, which several processes may change."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Generic, TypeVar

import msgspec

from yacht_solver.files import decode
from yacht_solver.reporter import Reporter
from yacht_tables import atomic_write, locked

Content = TypeVar("Content")


class DataFile(Generic[Content]):
    """`kind` takes only its own format, and with no arguments it is empty."""

    def __init__(self, path: Path, kind: type[Content]) -> None:
        self._path, self._kind = path, kind

    def read(self) -> Content:
        """Read the content, which is empty if the file can't be read."""
        try:
            return self._content() or self._kind()
        except OSError:
            return self._kind()

    @contextmanager
    def changing(self, reporter: Reporter) -> Iterator[Content]:
        """A file that is damaged, or of a later format, is set aside."""
        path = self._path
        with locked(path):
            if (content := self._content()) is None:
                aside = path.rename(path.with_stem(f"{path.stem}-{os.urandom(8).hex()}"))
                reporter.warn(f"This version can't read {path}. It is kept as {aside.name}.")
                content = self._kind()
            yield content
            with atomic_write(path, durable=True) as file:
                file.write(msgspec.json.format(msgspec.json.encode(content)) + b"\n")

    def _content(self) -> Content | None:
        try:
            text = decode(self._path.read_bytes())
            is_ours = msgspec.json.decode(text).keys() >= {*self._kind.__annotations__}
            return msgspec.json.decode(text, type=self._kind) if is_ours else None
        except (FileNotFoundError, NotADirectoryError):
            return self._kind()
        except (ValueError, AttributeError, msgspec.DecodeError):
            return None
