"""The language that words are made in. It is English, unless a front end asks for another.

A message's id is its English, with `{places}` for its arguments. "Adding to the app" in
docs/contributing.md says how messages reach the catalogues.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, cached_property
from gettext import GNUTranslations, NullTranslations
from pathlib import Path
from string import Formatter
from typing import Any

import msgspec

CATALOGUES = Path(__file__).parent / "languages"


class Language(Formatter):
    """A language that the app and the guide speak. `game` is the preset that goes with it.

    >>> german = Language.of("de-AT")
    >>> german.name, german.game
    ('Deutsch', 'kniffel')
    >>> with german.spoken():
    ...     Rules.load("yahtzee").box("ss").local_label, phrases.percent(0.125, 1)
    ('Kleine Straße', '12,5\\xa0%')
    """

    __module__ = "yacht_solver"

    def __init__(self, code: str) -> None:
        self.code = code

    @staticmethod
    def all() -> tuple[Language, ...]:
        return _languages_in(CATALOGUES)

    @staticmethod
    def of(*tags: str) -> Language | None:
        """Find the first language that we have among tags like "de" or "sv-FI"."""
        known = {each.code: each for each in Language.all()}
        codes = (tag.strip().lower().replace("_", "-").partition("-")[0] for tag in tags)
        return next((known[code] for code in codes if code in known), None)

    @staticmethod
    def now() -> Language:
        return _spoken.get()

    @contextmanager
    def spoken(self) -> Iterator[None]:
        """Phrases and errors are in this language meanwhile, in this thread or task alone."""
        token = _spoken.set(self)
        try:
            yield
        finally:
            _spoken.reset(token)

    @cached_property
    def catalogue(self) -> NullTranslations:
        if self is ENGLISH:
            return NullTranslations()
        with (CATALOGUES / f"{self.code}.mo").open("rb") as file:
            return GNUTranslations(file)

    @property
    def name(self) -> str:
        return self.catalogue.pgettext("this language's name", "English")

    @property
    def game(self) -> str:
        return self.catalogue.pgettext("the preset that its speakers play", "yahtzee")

    def messages_in(self, context: str) -> dict[str, str]:
        """Return the translations in one context, keyed by their English."""
        prefix = f"{context}\x04"
        return {
            key.removeprefix(prefix): text
            for key, text in getattr(self.catalogue, "_catalog", {}).items()
            if isinstance(key, str) and key.startswith(prefix)
        }

    def filled(self, text: str, arguments: Mapping[str, object]) -> str:
        if not arguments:  # Then it is no template, and may hold a user's braces.
            return text
        return text.format_map(arguments) if self is ENGLISH else self.vformat(text, (), arguments)

    def format_field(self, value: Any, format_spec: str) -> str:
        text = format(value, format_spec)
        return text.translate(self._marks) if isinstance(value, int | float) else text

    @cached_property
    def _marks(self) -> dict[int, str]:
        example = self.catalogue.pgettext("how a number is written", "1,000.5")
        thousands, decimal = example.removeprefix("1").removesuffix("5").split("000")
        return {ord(","): thousands, ord("."): decimal}

    def __repr__(self) -> str:
        return f"<Language {self.code}>"


ENGLISH = Language("en")

_spoken = ContextVar("language", default=ENGLISH)


@cache
def _languages_in(folder: Path) -> tuple[Language, ...]:
    return ENGLISH, *(Language(path.stem) for path in sorted(folder.glob("*.mo")))


def said(english: str, /, **arguments: object) -> str:
    language = _spoken.get()
    return language.filled(language.catalogue.gettext(english), arguments)


def plural(one: str, several: str, count: int, /, **arguments: object) -> str:
    language = _spoken.get()
    text = language.catalogue.ngettext(one, several, count)
    return language.filled(text, {"count": count, **arguments})


def to_say(english: str) -> str:
    """Mark a constant for the catalogues. It is `said` when it is shown."""
    return english


def figure(value: float, form: str) -> str:
    return _spoken.get().format_field(value, form)


def local_name(kind: str, name: str, label: str) -> str:
    """A preset's label for a box or a column is translated. Any other stays as it is."""
    return _spoken.get().catalogue.pgettext(f"{kind} {name}", label)


def local_names(kind: str, name: str, label: str) -> set[str]:
    """List a label's translations.

    They have a small file of their own, since every sheet needs them.
    """
    return {label, *_names_in(CATALOGUES).get(f"{kind} {name}", {}).get(label, ())}


@cache
def _names_in(folder: Path) -> dict[str, dict[str, list[str]]]:
    return msgspec.json.decode((folder / "names.json").read_bytes(), type=dict)


def local_title(title: str) -> str:
    """A preset's title or description is translated. Any other stays as it is."""
    return _spoken.get().catalogue.pgettext("game", title)


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]
