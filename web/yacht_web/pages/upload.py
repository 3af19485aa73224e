"""Uploading a score sheet or a record. It is shown as it was read before anything is saved."""

import base64
import secrets

from starlette.responses import Response

from yacht_solver import Game, InputError, Move, Rules, Sheet
from yacht_solver.figures import shown
from yacht_solver.language import said
from yacht_solver.scorekeeping import backup
from yacht_solver.scorekeeping.backup import GameFile
from yacht_solver.scorekeeping.intake import Intake
from yacht_web.pages.board import Board
from yacht_web.pages.card import cards_to_read
from yacht_web.pages.history import history_after
from yacht_web.pages.rendering import game_address, go_to, labelled, page
from yacht_web.pages.snapshots import snapshot_of
from yacht_web.routes import MAX_UPLOAD, Fields, Routes, number_in
from yacht_web.site import Notes, Site

routes = Routes()


_GAMES_AT_A_TIME = 100


@routes.add("POST", "/upload", saves=True, max_body=backup.MAX_BYTES)
def upload(site: Site, fields: Fields, file: bytes) -> Response:
    if not backup.is_backup(file):
        return _as_read(site, file, site.rules(fields.get("rules")), {}, fields.get("name", ""))
    name = secrets.token_hex(8)
    site.intakes = dict([*site.intakes.items(), (name, Intake(backup.unpack(file)))][-3:])
    return restore_more(site, name)


@routes.add("POST", "/upload/more/{name}", saves=True)
def restore_more(site: Site, name: str) -> Response:
    """A backup is restored a part at a time, so that it shows progress and holds up no tap."""
    if (intake := site.intakes.get(name)) is None:
        raise InputError("The restore was cut short. Choose the zip again, and it will go on.")
    added = intake.take(_GAMES_AT_A_TIME)
    if intake.progress < 1:
        task, then = said("Restoring the games"), f"/upload/more/{name}"
        return page(
            site, "waiting", status=202, task=task, progress=intake.progress, goes_on_at=then
        )
    site.intakes.pop(name, None)
    return go_to(history_after(added))


@routes.add("POST", "/upload/labels", max_body=2 * MAX_UPLOAD)
def name_labels(site: Site, fields: Fields) -> Response:
    """The file comes again, with a box for each of its unknown labels."""
    try:
        file = base64.urlsafe_b64decode(fields.get("file", ""))
    except ValueError:
        raise InputError("The file did not arrive whole. Choose it again.") from None
    labels = dict(zip(fields.getlist("label"), fields.getlist("box"), strict=False))
    if unnamed := [label for label, box in labels.items() if box == "?"]:
        raise InputError(
            "'{label}' has no box yet. Choose one, or leave it out.", label=shown(unnamed[0])
        )
    return _as_read(site, file, site.rules(fields.get("rules")), labels, "")


def _as_read(site: Site, file: bytes, rules: Rules, labels: dict[str, str], name: str) -> Response:
    notes = Notes(site.solves)
    if site.solves.is_on_a_phone and file.startswith((b"PK", b"\xd0\xcf")):
        raise InputError("This app can't read workbooks. Save the sheet as CSV, and choose that.")
    try:
        with labelled(rules):
            sheet = Sheet.from_bytes(file, default_rules=rules, reporter=notes, labels=labels)
    except InputError as error:
        if not (error.labels or error.presets):
            raise
        return page(
            site,
            "labels",
            rules=rules,
            labels=labels | dict.fromkeys(error.labels),
            presets=list(map(site.rules, error.presets)),
            file=base64.urlsafe_b64encode(file).decode(),
        )
    games = sheet.played
    game = sheet.game if sheet.game in games.values() else [*games.values()][-1]
    others = [each for each in games.values() if each is not game]
    card_views = cards_to_read(zip(game.players, game.cards, strict=True))
    if others:
        card_views = cards_to_read((heading, each.card()) for heading, each in games.items())
    return page(
        site,
        "upload",
        game=game,
        rules=game.rules,
        board=Board(game.rules),
        card_views=card_views,
        notes=notes.lines,
        record=GameFile.of(game, file).record.decode(),
        earlier=[each.to_record() for each in others],
        name=name,
        presets=list(map(site.rules, sheet.presets)),
        file=base64.urlsafe_b64encode(file).decode() if sheet.presets else "",
        in_adviser=snapshot_of(game.in_turn()),
    )


@routes.add("POST", "/upload/save", saves=True, max_body=MAX_UPLOAD)
def save(site: Site, fields: Fields) -> Response:
    game = Game.from_bytes(record := fields.get("record", "").encode())
    if spares := fields.getlist("spare"):
        game = game.with_spares(number_in(each) or 0 for each in spares)
    games = [*(Game.from_bytes(each.encode()) for each in fields.getlist("earlier")), game]
    if date := fields.get("date"):
        games = [each.play(Move("date", date=date)) for each in games]
    saved, added = site.games.take_in(games, record, fields.get("name", ""))
    return go_to(history_after(added) if added.notices else game_address(saved.id))
