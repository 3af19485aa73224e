"""The table: one game, on every phone."""

from contextlib import suppress
from itertools import islice
from urllib.parse import quote

from msgspec import structs
from starlette.responses import Response

from yacht_solver import Advice, Evening, Game, InputError, Move, SavedGame, Sitting, phrases
from yacht_solver.game.seating import MAX_PLAYERS
from yacht_solver.language import said
from yacht_solver.scorekeeping.bests import personal_best
from yacht_solver.scorekeeping.overview import Overview
from yacht_web.pages.board import EXPLAINED, Board
from yacht_web.pages.card import CardView
from yacht_web.pages.new_game import goal_in
from yacht_web.pages.rendering import game_address, go_to, page
from yacht_web.pages.snapshots import snapshot_of
from yacht_web.pages.taps import News, board_of, move_tapped, tapped
from yacht_web.pages.views import UNDO_DEPTH
from yacht_web.routes import Fields, Routes
from yacht_web.site import Site

routes = Routes()


@routes.add("GET", "/games/{game_id}")
def game_page(site: Site, game_id: str) -> Response:
    return _page(site, site.games.open(game_id))


@routes.add("POST", "/games/{game_id}", saves=True)
def move(site: Site, game_id: str, fields: Fields) -> Response:
    """A `tap` can safely be sent again, so its answer is the page itself."""
    saved, news = tapped(site, game_id, fields, lambda game: (_move_in(fields, game), None))
    if not fields.get("tap"):
        return go_to(game_address(saved.id))
    return site.solves.run(lambda: _page(site, saved, news))


@routes.add("POST", "/games/{game_id}/earlier-names", saves=True)
def rename_in_evening(site: Site, game_id: str) -> Response:
    """Make the game's last change of name in the evening's earlier games too."""
    saved = site.games.open(game_id)
    if (evening := Evening.up_to(saved)) and (renaming := _renaming(saved, evening)):
        for earlier in evening.games:
            with suppress(InputError):  # They were not in that one.
                site.games.move(earlier, renaming, None)
    return go_to(game_address(game_id))


@routes.add("GET", "/games/{game_id}/record")
def download(site: Site, game_id: str) -> Response:
    name = quote(f"yacht-{game_id}.txt", safe="")
    headers = {"content-disposition": f"attachment; filename*=UTF-8''{name}"}
    return Response(site.games.open(game_id).stored, headers=headers, media_type="text/plain")


def _move_in(fields: Fields, game: Game) -> Move:
    made = move_tapped(fields, game)
    if made.action == "advise":
        return structs.replace(made, goal=goal_in(fields, game.rules, list(game.players)) or "")
    return made


def _page(site: Site, saved: SavedGame, news: News | None = None) -> Response:
    game = saved.game
    board, mistake = Board.of(game), None

    def hints(sitting: Sitting) -> Advice | None:
        nonlocal mistake
        mistake = None if news and news.taken_back else sitting.revealed(game)
        return sitting.advice(game, EXPLAINED) if board.position and game.shows_hint else None

    if game.settings.hints != "never":
        with site.solves.not_waiting_for_the_bonus():
            board.ask(site.games.sitting, game, hints)
    evening = Evening.up_to(saved)
    return page(
        site,
        "game",
        **board_of(game, saved, news),
        game_id=saved.id,
        board=board,
        card_views=[CardView.to_write(game, player) for player in game.players],
        mistake=mistake,
        evening=evening,
        renaming=evening and _renaming(saved, evening),
        outcome=_outcome(saved) if game.is_over else None,
        next_game=site.games.next_after(saved.id) if game.is_over else None,
        may_join=len(game.players) < MAX_PLAYERS,
        in_adviser=snapshot_of(game) if board.advice else None,
    )


def _renaming(saved: SavedGame, evening: Evening) -> Move | None:
    """Find a recent change of a name that the evening's totals still have.

    It may be a new player in that seat, so only the players can say if the totals should follow.
    """
    renamings = (s.move for s in islice(saved.steps(), UNDO_DEPTH) if s.move.action == "rename")
    away = evening.points.keys() - set(saved.game.players)
    return next((each for each in renamings if each.player in away), None)


def _outcome(saved: SavedGame) -> str:
    game = saved.game
    if len(game.players) > 1:
        return phrases.outcome(game)
    if Overview.now().unread:  # The personal best is not worth a wait.
        return said(
            "{player} scored {score}.", player=phrases.shown(game.player), score=game.card().total
        )
    return phrases.outcome(game, personal_best(game.rules, game.player, besides=saved.id))
