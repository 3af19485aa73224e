"""The table: one game, on every phone."""

from urllib.parse import quote

import msgspec
from starlette.responses import Response

from yacht_solver import Game, Goal, InputError, SavedGame, phrases
from yacht_web import moves
from yacht_web.pages.board import EXPLAINED, Board, Column, choice_in
from yacht_web.pages.new_game import goal_in
from yacht_web.pages.rendering import game_address, go_to, page
from yacht_web.pages.spot import Spot
from yacht_web.routes import Fields, Routes
from yacht_web.site import Site

routes = Routes()


@routes.add("GET", "/games/{game_id}")
def table(site: Site, game_id: str) -> Response:
    saved = site.games.open(game_id)
    game = saved.game
    board = Board(game.rules, kept=game.keeps[-1] if game.keeps else ())
    if game.dice and not game.needs_nobody:
        board.position = game.position
        if game.hints in (None, "always") or len(game.rolls) in game.hinted:
            board.advice = site.games.advice(game, EXPLAINED)
    return page(
        "table",
        game_id=game_id,
        version=saved.version,
        game=game,
        rules=game.rules,
        board=board,
        columns=_columns(site, game),
        mistake=None if game.hints == "ask" else site.games.last_mistake(game),
        outcome=_outcome(saved) if game.is_over else None,
        in_adviser=_spot(game).address if board.advice else None,
    )


@routes.add("POST", "/games/{game_id}", saves=True)
def move(site: Site, game_id: str, fields: Fields) -> Response:
    return go_to(game_address(site.games.move(game_id, _move_in(site, game_id, fields)).id))


@routes.add("GET", "/games/{game_id}/record")
def download(site: Site, game_id: str) -> Response:
    name = quote(f"yacht-{game_id}.txt", safe="")
    headers = {"content-disposition": f"attachment; filename*=UTF-8''{name}"}
    return Response(site.games.open(game_id).stored, headers=headers, media_type="text/plain")


def _move_in(site: Site, game_id: str, fields: Fields) -> moves.Move:
    version, action = fields.get("version"), fields.get("action")
    if action is None:
        choice = choice_in(fields)
        if isinstance(choice, str):
            return moves.Score(choice, version=version)
        if choice is not None:
            return moves.Keep(list(choice), version=version)
        return moves.Roll(fields.get("rolled", ""), "final" in fields, version=version)
    if action == "advise":
        game = site.games.open(game_id).game
        goal = goal_in(fields, game.rules, list(game.players))
        return moves.Advise(fields.get("hints", ""), goal, version=version)
    of_the_board = ("hold", "final")
    given = {name: text for name, text in fields.items() if text and name not in of_the_board}
    try:
        made: moves.Move = msgspec.convert(given, moves.Move, strict=False)
    except msgspec.ValidationError as error:
        raise InputError(f"{error}. Fill in the whole form.") from None
    return made


def _columns(site: Site, game: Game) -> list[Column]:
    is_for_win = "win" in (game.goal, *game.computers.values()) and not game.is_over
    unknown = [None] * len(game.players)
    chances = site.solver(game.rules).win_chances(game.cards) if is_for_win else unknown
    return [
        Column.of(name, card, name == game.player and not game.is_over, chances[seat])
        for seat, (name, card) in enumerate(zip(game.players, game.cards, strict=True))
    ]


def _outcome(saved: SavedGame) -> str:
    game = saved.game
    if len(game.players) > 1:
        return phrases.outcome(game)
    return phrases.outcome(game, SavedGame.personal_best(game.rules, game.player, besides=saved.id))


def _spot(game: Game) -> Spot:
    goal, seat = Goal.parse(game.goal or "expected"), game.players.index(game.player)
    return Spot.of(game.position, goal, game.cards, seat)
