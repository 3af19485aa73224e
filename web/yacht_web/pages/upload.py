"""Uploading a score sheet or a record. It is shown as it was read before anything is saved."""

from starlette.responses import Response

from yacht_solver import Game, Goal
from yacht_web.pages.board import Board
from yacht_web.pages.card import Column
from yacht_web.pages.rendering import game_address, go_to, page
from yacht_web.pages.spot import Spot
from yacht_web.routes import MAX_UPLOAD, Fields, Routes, number_in
from yacht_web.site import Notes, Site

routes = Routes()


@routes.add("POST", "/upload", max_body=MAX_UPLOAD)
def upload(site: Site, fields: Fields, file: bytes) -> Response:
    notes = Notes(site.solves)
    game = Game.from_bytes(file, default_rules=site.rules(fields.get("rules")), reporter=notes)
    seat = game.players.index(game.player)
    return page(
        "upload",
        game=game,
        rules=game.rules,
        board=Board(game.rules),
        columns=[Column.to_read(name, game.card(name)) for name in game.players],
        notes=notes.lines,
        in_adviser=Spot.of(game.player, game.cards, seat, None, Goal.parse("expected")).address,
    )


@routes.add("POST", "/upload/save", saves=True, max_body=MAX_UPLOAD)
def save(site: Site, fields: Fields) -> Response:
    game = Game.from_bytes(fields.get("record", "").encode())
    if spares := fields.getlist("spare"):
        game = game.with_spares(number_in(each) or 0 for each in spares)
    return go_to(game_address(site.games.take_in(game).id))
