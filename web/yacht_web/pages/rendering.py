"""Templates, and the addresses that they link to."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote, urlencode

from jinja2 import Environment, FileSystemBytecodeCache, PackageLoader, StrictUndefined
from markupsafe import Markup
from starlette.responses import HTMLResponse, RedirectResponse, Response

from yacht_solver import InputError, Rules, phrases
from yacht_web import assets
from yacht_web.pages.board import EXPLAINED
from yacht_web.site import rules_text


def page(template: str, *, status: int = 200, **shown: object) -> Response:
    return HTMLResponse(rendered(f"{template}.html", **shown), status)


def rendered(template: str, **shown: object) -> str:
    return _templates.get_template(template).render(shown)


def go_to(place: str) -> Response:
    return RedirectResponse(place, 303)


def address(path: str, **fields: object) -> str:
    """Blank fields are left out, and a list repeats its field."""
    given = {name: value for name, value in fields.items() if value not in (None, "", [])}
    return f"{path}?{urlencode(given, doseq=True, safe=',:')}" if given else path


def game_address(game_id: str, part: str = "") -> str:
    return f"/games/{quote(game_id, safe='')}{part}"


@contextmanager
def labelled(rules: Rules) -> Iterator[None]:
    """Errors call boxes by the names that are typed. On a page, they go by their labels."""
    try:
        yield
    except InputError as error:
        labels = {box.name: box.label for box in rules.boxes}
        message = re.sub(r"\w+", lambda word: labels.get(word[0], word[0]), str(error))
        raise InputError(message, error.missing) from None


def keep_templates_compiled(folder: Path, *, compile_now: bool = False) -> None:
    _templates.bytecode_cache = FileSystemBytecodeCache(str(folder))
    if compile_now:
        folder.mkdir()
        for name in _templates.list_templates():
            _templates.get_template(name)


def _harmless(value: object) -> object:
    """Escaping keeps a name from being markup; this keeps it from reordering the page."""
    if isinstance(value, str) and not isinstance(value, Markup):
        return "\n".join(map(phrases.shown, value.split("\n")))
    return value


def _color_of(face: int, colors: Sequence[Sequence[int]]) -> int:
    """Where the dice have colours, a face that is in none has one of its own."""
    alone = [[each] for each in range(1, 7) if colors and not any(each in c for c in colors)]
    return next((n for n, color in enumerate([*colors, *alone]) if face in color), 0)


_templates = Environment(
    loader=PackageLoader("yacht_web"),
    autoescape=True,
    undefined=StrictUndefined,
    finalize=_harmless,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_templates.globals |= {
    "assets": assets,
    "phrases": phrases,
    "address": address,
    "game_address": game_address,
    "rules_text": rules_text,
    "explained": EXPLAINED,
    "color_of": _color_of,
}
_templates.filters["zip"] = zip
