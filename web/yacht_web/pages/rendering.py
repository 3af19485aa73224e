"""Templates, and the addresses that they link to."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from urllib.parse import quote, urlencode

from jinja2 import Environment, FileSystemBytecodeCache, PackageLoader, StrictUndefined
from jinja2.utils import htmlsafe_json_dumps
from markupsafe import Markup
from starlette.responses import HTMLResponse, RedirectResponse, Response

from yacht_solver import InputError, Language, Rules, phrases
from yacht_solver.language import said
from yacht_web import assets, languages
from yacht_web.pages.board import EXPLAINED
from yacht_web.pages.card import short_names
from yacht_web.pages.rivals import arming_box
from yacht_web.site import Site, rules_text


def page(site: Site, template: str, *, status: int = 200, **shown: object) -> Response:
    """A page that has `rules` is told what they can do here."""
    if isinstance(rules := shown.get("rules"), Rules):
        shown["offers"] = site.offers(rules)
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
def labelled(rules: Rules, keys: Mapping[str, str] = {}) -> Iterator[None]:
    """Errors call boxes and `keys` by the names that are typed. On a page, they go by labels."""
    try:
        yield
    except InputError as error:
        labels = {box.name: box.local_label for box in (*rules.boxes, *rules.cells)}
        labels |= {"yahtzee_bonus": said("The Yahtzee bonus"), **keys}
        raise error.reworded(error.message.with_labels(labels)) from None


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
    extensions=["jinja2.ext.i18n"],
)
_templates.install_gettext_callables(  # type: ignore[attr-defined]
    languages.gettext, languages.ngettext, newstyle=False, pgettext=languages.pgettext
)
_templates.globals |= {
    "assets": assets,
    "phrases": phrases,
    "Language": Language,
    "script_words": lru_cache(
        lambda language: htmlsafe_json_dumps(language.messages_in("script"), ensure_ascii=False)
    ),
    "bold": lambda text: Markup("<b>{}</b>").format(_harmless(text)),
    "address": address,
    "game_address": game_address,
    "rules_text": rules_text,
    "explained": EXPLAINED,
    "color_of": _color_of,
    "short_names": short_names,
    "arming_box": arming_box,
}
_templates.filters |= {"zip": zip, "figure": phrases.figure, "day": phrases.day_text}
