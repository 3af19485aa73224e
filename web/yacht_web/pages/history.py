"""The saved games, and who is the best."""

from functools import partial
from typing import Any

from starlette.responses import Response

from yacht_solver import History, phrases
from yacht_solver.scorekeeping import backup
from yacht_solver.scorekeeping.history import PlayerHistory
from yacht_solver.scorekeeping.intake import Added
from yacht_solver.scorekeeping.listing import GameEntry
from yacht_web.pages.graph import chart_of
from yacht_web.pages.rendering import address, page
from yacht_web.routes import Fields, Routes
from yacht_web.site import Notes, Site, rules_text

routes = Routes()

_GAMES_AT_A_TIME = 20
_OUTCOMES = ("added", "updated", "unchanged")
_NAMED = 5  # Games that were skipped, or that have a notice.


@routes.add("GET", "/history")
def history(site: Site, fields: Fields) -> Response:
    """It is drawn from what is known, and then fetches itself again, `reviewed`."""
    notes, is_reviewed, league = Notes(site.solves), "reviewed" in fields, _league_in(fields)
    found = History.load(solvers=site.solvers, reporter=notes, at_once=not is_reviewed, **league)
    shown = fields.number("games") or _GAMES_AT_A_TIME
    outcomes = [fields.number(name) or 0 for name in _OUTCOMES]

    def rules_of(player: PlayerHistory) -> str:
        """House rules are known only from a game that was played under them."""
        played = next(game for game in found.games if game.fingerprint == player.fingerprint)
        return rules_text(site.games.open(played.id).game.rules)

    awaits_reviews = found.unreviewed and not (found.unread or is_reviewed)
    return page(
        site,
        "history",
        rules=site.rules_in(fields),
        history=found,
        league=league,
        has_dates=fields.get("period") == "dates" or "since" in league or "until" in league,
        chart_of=partial(chart_of, found),
        games=found.games[:shown],
        more=shown + _GAMES_AT_A_TIME if shown < len(found.games) else None,
        notes=notes.lines,
        upload_limit=backup.MAX_BYTES,
        notices=fields.getlist("notice"),
        rules_of=rules_of,
        deleted=fields.get("deleted"),
        reviewed=address("/history", reviewed=1, **league) if awaits_reviews else None,
        restored=phrases.added_text(*outcomes) if "added" in fields else None,
        skipped=fields.getlist("skipped"),
    )


def history_after(added: Added) -> str:
    """Make the address of History, saying what became of the games of a file."""

    def first_few(lines: list[str]) -> list[str]:
        more = len(lines) - _NAMED
        rest = phrases.plural("{count:,} more game, too.", "{count:,} more games, too.", more)
        return [*lines[:_NAMED], rest] if more > 0 else lines

    counts = {name: len(getattr(added, name)) for name in _OUTCOMES}
    skipped, notices = first_few(added.skipped), first_few(added.notices)
    return address("/history", **counts, skipped=skipped, notice=notices)


@routes.add("GET", "/history/records")
def download_all(site: Site) -> Response:
    headers = {"content-disposition": "attachment; filename*=UTF-8''yacht-games.zip"}
    return Response(backup.pack(), headers=headers, media_type="application/zip")


@routes.add("GET", "/history/csv")
def download_csv(site: Site, fields: Fields) -> Response:
    GameEntry.all(Notes(site.solves))  # It needs every game read, and none reviewed.
    found = History.load(reporter=Notes(site.solves), at_once=True, **_league_in(fields))
    headers = {"content-disposition": "attachment; filename*=UTF-8''yacht-games.csv"}
    return Response(found.to_csv(), headers=headers, media_type="text/csv")


def _league_in(fields: Fields) -> dict[str, Any]:
    """Dates that are left in the form don't count once a period is chosen."""
    has_period = fields.get("period", "dates") != "dates"
    keys = ["rank", "period"] if has_period else ["rank", "since", "until"]
    return {key: fields[key] for key in keys if fields.get(key)}
