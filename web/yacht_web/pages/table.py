"""The table: one game, on every phone."""

from urllib.parse import quote

from starlette.responses import Response

from yacht_solver import Advice, Game, Goal, InputError, SavedGame, phrases
from yacht_web import moves
from yacht_web.api_types import undo_text
from yacht_web.pages.board import EXPLAINED, Board
from yacht_web.pages.card import Column
from yacht_web.pages.new_game import goal_in
from yacht_web.pages.rendering import game_address, go_to, labelled, page
from yacht_web.pages.spot import Spot
from yacht_web.pages.taps import move_in
from yacht_web.routes import Fields, Routes
from yacht_web.sight import sight_of, turn_seen
from yacht_web.site import Site

routes = Routes()


@routes.add("GET", "/games/{game_id}")
def table(site: Site, game_id: str) -> Response:
    return _table(site, site.games.open(game_id))


@routes.add("POST", "/games/{game_id}", saves=True)
def move(site: Site, game_id: str, fields: Fields) -> Response:
    """A `tap` can safely be sent again, so its answer is the page itself."""
    before, tap = site.games.open(game_id), fields.get("tap", "")[:64]
    with labelled(before.game.rules):
        made = _move_in(fields, before.game)
        saved = site.games.move(game_id, made, tap, fields.get("seen"))
    if not tap:
        return go_to(game_address(saved.id))
    is_undone = isinstance(made, moves.Undo) and saved.game != before.game
    taken_back = undo_text(before) if is_undone else None
    return site.solves.run(lambda: _table(site, saved, taken_back))


@routes.add("GET", "/games/{game_id}/record")
def download(site: Site, game_id: str) -> Response:
    name = quote(f"yacht-{game_id}.txt", safe="")
    headers = {"content-disposition": f"attachment; filename*=UTF-8''{name}"}
    return Response(site.games.open(game_id).stored, headers=headers, media_type="text/plain")


def _move_in(fields: Fields, game: Game) -> moves.Move:
    if (made := move_in(fields)) is None:
        raise InputError("That is no move. Tap the dice or a box.")
    if isinstance(made, moves.Advise):
        made.goal = goal_in(fields, game.rules, list(game.players))
    return made


def _table(site: Site, saved: SavedGame, taken_back: str | None = None) -> Response:
    game, undone = saved.game, saved.undone
    board, mistake = Board.of(game), None

    def hints() -> Advice | None:
        nonlocal mistake
        mistake = None if taken_back else site.games.last_mistake(game)
        return site.games.advice(game, EXPLAINED) if board.position and game.shows_hint else None

    if game.hints != "never":
        board.ask(hints)
    return page(
        "table",
        game_id=saved.id,
        version=saved.version,
        sight=sight_of(game),
        turn=turn_seen(game),
        game=game,
        rules=game.rules,
        board=board,
        columns=[Column.to_write(game, player) for player in game.players],
        undo=undone and phrases.step_text(undone, game),
        undoes_roll=bool(game.dice and undone and not undone.dice and undone.turns == game.turns),
        taken_back=taken_back,
        mistake=mistake,
        outcome=_outcome(saved) if game.is_over else None,
        in_adviser=_spot(game).address if board.advice else None,
    )


def _outcome(saved: SavedGame) -> str:
    game = saved.game
    if len(game.players) > 1:
        return phrases.outcome(game)
    return phrases.outcome(game, SavedGame.personal_best(game.rules, game.player, besides=saved.id))


def _spot(game: Game) -> Spot:
    goal, seat = Goal.parse(game.goal or "expected"), game.players.index(game.player)
    return Spot.of(game.player, game.cards, seat, game.position, goal)
