"""Which language a request is answered in, and how a page's words are made."""

from functools import lru_cache

from markupsafe import Markup, escape
from starlette.requests import Request

from yacht_solver import Language
from yacht_solver.figures import shown

ENGLISH = Language.all()[0]

_COOKIE, _COOKIE_SECONDS = "yacht-language", 400 * 24 * 3600  # No browser keeps one longer.


def language_for(request: Request) -> Language:
    """Pick the language that is asked for, or was before, or else the browser's."""
    chosen = (request.query_params.get("lang", ""), request.cookies.get(_COOKIE, ""))
    return (
        Language.of(*chosen, *_by_preference(request.headers.get("accept-language", ""))) or ENGLISH
    )


def cookie_for(request: Request) -> str | None:
    """Make the header that remembers a choice, if one is made."""
    if (chosen := Language.of(request.query_params.get("lang", ""))) is None:
        return None
    return f"{_COOKIE}={chosen.code}; Max-Age={_COOKIE_SECONDS}; Path=/; SameSite=lax"


def _by_preference(accepted: str) -> list[str]:
    """Sort a header like "de-AT,de;q=0.9,en;q=0.5". Weights compare as text, being 1 or 0.x."""
    parts = (each.replace(" ", "").partition(";q=") for each in accepted.split(","))
    weights = {tag: weight.rstrip("0.") if weight else "1" for tag, _, weight in parts}
    return sorted(filter(weights.get, weights), key=weights.__getitem__, reverse=True)


def gettext(english: str, /, **arguments: object) -> Markup:
    return _in_a_page(Language.now().catalogue.gettext(english), arguments)


def pgettext(context: str, english: str, /, **arguments: object) -> Markup:
    return _in_a_page(Language.now().catalogue.pgettext(context, english), arguments)


def ngettext(one: str, several: str, count: int, /, **arguments: object) -> Markup:
    text = Language.now().catalogue.ngettext(one, several, count)
    return _in_a_page(text, {"count": count, **arguments})


def _in_a_page(text: str, arguments: dict[str, object]) -> Markup:
    """A catalogue holds no markup. An argument may, unless it is a user's text."""
    safe = {
        key: each if isinstance(each, int | float | Markup) else escape(shown(str(each)))
        for key, each in arguments.items()
    }
    return Markup(Language.now().filled(_escaped(text), safe))


@lru_cache(4096)
def _escaped(text: str) -> str:
    return str(escape(text)).replace("&#39;", "'")  # No attribute is in single quotes.
