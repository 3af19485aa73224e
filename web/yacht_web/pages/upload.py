"""Uploading a score sheet or a record. It is shown as it was read before anything is saved."""

import base64

from starlette.responses import Response

from yacht_solver import Game, Goal, InputError, Rules
from yacht_solver.phrases import shown
from yacht_web.archive import games_in
from yacht_web.pages.board import Board
from yacht_web.pages.card import Column
from yacht_web.pages.rendering import game_address, go_to, page
from yacht_web.pages.spot import Spot
from yacht_web.routes import MAX_UPLOAD, Fields, Routes, number_in
from yacht_web.site import Notes, Site

routes = Routes()


@routes.add("POST", "/upload", max_body=MAX_UPLOAD)
def upload(site: Site, fields: Fields, file: bytes) -> Response:
    if games := games_in(file):  # Taking a game in twice does no harm.
        for name, game in games:
            site.games.take_in(game, name)
        return go_to("/history")
    return _as_read(site, file, site.rules(fields.get("rules")), {})


@routes.add("POST", "/upload/labels", max_body=2 * MAX_UPLOAD)
def name_labels(site: Site, fields: Fields) -> Response:
    """The file comes again, with a box for each of its unknown labels."""
    try:
        file = base64.urlsafe_b64decode(fields.get("file", ""))
    except ValueError:
        raise InputError("The file did not arrive whole. Choose it again.") from None
    labels = dict(zip(fields.getlist("label"), fields.getlist("box"), strict=False))
    if unnamed := [label for label, box in labels.items() if box == "?"]:
        raise InputError(f"'{shown(unnamed[0])}' has no box yet. Choose one, or leave it out.")
    return _as_read(site, file, site.rules(fields.get("rules")), labels)


def _as_read(site: Site, file: bytes, rules: Rules, labels: dict[str, str]) -> Response:
    notes = Notes(site.solves)
    try:
        game = Game.from_bytes(file, default_rules=rules, reporter=notes, labels=labels)
    except InputError as error:
        if not error.labels:
            raise
        asked = labels | dict.fromkeys(error.labels)
        return page(
            "labels", rules=rules, labels=asked, file=base64.urlsafe_b64encode(file).decode()
        )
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
