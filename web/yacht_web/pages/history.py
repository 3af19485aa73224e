"""The saved games, and who is the best."""

from starlette.responses import Response

from yacht_solver import History, PlayerHistory
from yacht_web.archive import packed_games
from yacht_web.pages.rendering import page
from yacht_web.routes import Fields, Routes
from yacht_web.site import Notes, Site, rules_text

routes = Routes()

_GAMES_AT_A_TIME = 20


@routes.add("GET", "/history")
def history(site: Site, fields: Fields) -> Response:
    notes = Notes(site.solves)
    found = History.load(solvers=site.solvers, reporter=notes)
    shown = fields.number("games") or _GAMES_AT_A_TIME

    def rules_of(player: PlayerHistory) -> str:
        """House rules are known only from a game that was played under them."""
        played = next(game for game in found.games if game.fingerprint == player.fingerprint)
        return rules_text(site.games.open(played.id).game.rules)

    return page(
        "history",
        rules=site.rules(fields.get("rules")),
        history=found,
        games=found.games[:shown],
        more=shown + _GAMES_AT_A_TIME if shown < len(found.games) else None,
        notes=notes.lines,
        rules_of=rules_of,
        deleted=fields.get("deleted"),
    )


@routes.add("GET", "/history/records")
def download_all(site: Site) -> Response:
    headers = {"content-disposition": "attachment; filename*=UTF-8''yacht-games.zip"}
    return Response(packed_games(), headers=headers, media_type="application/zip")
