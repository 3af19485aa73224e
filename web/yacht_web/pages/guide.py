"""The guide: as a screen, and as a page that stands alone."""

import re

from markupsafe import Markup
from starlette.responses import Response

from yacht_solver import Guide
from yacht_solver.analysis.guide.guide import GuideLine
from yacht_web import assets
from yacht_web.pages.rendering import page, rendered
from yacht_web.routes import Fields, Routes
from yacht_web.site import Site

routes = Routes()


@routes.add("GET", "/guide")
def guide(site: Site, fields: Fields) -> Response:
    rules, lines = site.rules_in(fields), fields.number("lines")
    if not site.offers(rules).has_guide:
        others = [each for each in site.presets if site.offers(each).has_guide]
        return page(site, "no_guide", rules=rules, others=others)
    found = site.solver(rules).guide(40 if lines is None else lines)
    lengths = () if site.solves.is_on_a_phone else (10, 20, 40)  # A phone can't search for one.
    shown = {"guide": found, "lines": lines or 40, "lengths": lengths, "example": _example}
    return page(site, "guide", status=200, rules=rules, **shown)


@routes.add("GET", "/guide/page")
def download(site: Site, fields: Fields) -> Response:
    found = site.solver(site.rules(fields.get("rules"))).guide(fields.number("lines") or 40)
    headers = {"content-disposition": "attachment; filename*=UTF-8''yacht-guide.html"}
    return Response(guide_page(found), headers=headers, media_type="text/html")


def guide_page(guide: Guide, form: str = "html") -> str:
    """Write the guide as the text of a file, in "html" or "md"."""
    if form == "md":
        return rendered("guide.md", guide=guide, plain=_not_markdown)
    style = Markup((assets.FOLDER / "guide.css").read_text(encoding="utf-8"))
    return rendered(
        "guide_alone.html", guide=guide, rules=guide.rules, example=_example, style=style
    )


def _example(line: GuideLine) -> list[tuple[int, bool]]:
    """List each die of a line's example, and whether it stays."""
    dice = line.example or ()
    kept = dice if line.keep is None else line.keep
    return [(die, dice[:place].count(die) < kept.count(die)) for place, die in enumerate(dice)]


def _not_markdown(text: str) -> str:
    """Users name the boxes, and a name must not become Markdown."""
    return re.sub(r"[\\`*_\[\]|~#!]", r"\\\g<0>", text)
