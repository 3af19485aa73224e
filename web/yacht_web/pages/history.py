"""The saved games, and who is the best."""

from starlette.responses import Response

from yacht_solver import History
from yacht_web.pages.rendering import page
from yacht_web.routes import Fields, Routes
from yacht_web.site import Notes, Site

routes = Routes()

_GAMES_AT_A_TIME = 20


@routes.add("GET", "/history")
def history(site: Site, fields: Fields) -> Response:
    notes = Notes(site.solves)
    found = History.load(solvers=site.solvers, reporter=notes)
    shown = fields.number("games") or _GAMES_AT_A_TIME
    return page(
        "history",
        rules=site.rules(fields.get("rules")),
        history=found,
        games=found.games[:shown],
        more=shown + _GAMES_AT_A_TIME if shown < len(found.games) else None,
        notes=notes.lines,
    )
