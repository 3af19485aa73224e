"""The guide: as a screen, and as a page that stands alone."""

import re

from markupsafe import Markup
from starlette.responses import Response

from yacht_solver import Guide, GuideLine
from yacht_web import assets
from yacht_web.pages.rendering import page, rendered
from yacht_web.routes import Fields, Routes
from yacht_web.site import Site

routes = Routes()


@routes.add("GET", "/guide")
def guide(site: Site, fields: Fields) -> Response:
    rules, lines = site.rules(fields.get("rules")), fields.number("lines")
    found = site.solver(rules).guide(40 if lines is None else lines)
    return page("guide", rules=rules, guide=found, lines=lines or 40, example=_example)


def guide_page(guide: Guide, form: str = "html") -> str:
    """The text of a file, in "html" or "md"."""
    if form == "md":
        return rendered("guide.md", guide=guide, plain=_plain)
    style = Markup((assets.FOLDER / "guide.css").read_text(encoding="utf-8"))
    return rendered(
        "guide_alone.html", guide=guide, rules=guide.rules, example=_example, style=style
    )


def _example(line: GuideLine) -> list[tuple[int, bool]]:
    """Each die, and whether it stays."""
    dice = line.example or ()
    kept = dice if line.keep is None else line.keep
    return [(die, dice[:place].count(die) < kept.count(die)) for place, die in enumerate(dice)]


def _plain(text: str) -> str:
    """Users name the boxes, and a name must not become Markdown."""
    return re.sub(r"[\\`*_\[\]|~#!]", r"\\\g<0>", text)
