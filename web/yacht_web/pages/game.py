"""The table: one game, on every phone."""

from collections.abc import Iterator
from itertools import islice
from urllib.parse import quote

from starlette.responses import Response

from yacht_solver import Advice, Evening, Game, GameEntry, InputError, SavedGame, Strategy, phrases
from yacht_solver.language import said
from yacht_web import moves
from yacht_web.api_types import undo_text
from yacht_web.conditions import Condition, authors_of
from yacht_web.errors import StatusError
from yacht_web.late_taps import dice_in_words
from yacht_web.pages.adviser_state import AdviserState
from yacht_web.pages.board import EXPLAINED, Board
from yacht_web.pages.card import CardView
from yacht_web.pages.new_game import goal_in
from yacht_web.pages.rendering import game_address, go_to, labelled, page
from yacht_web.pages.taps import move_in
from yacht_web.pages.views import UNDO_DEPTH, views_of
from yacht_web.routes import Fields, Routes
from yacht_web.site import Site

_TAPS_NAMED = 20  # A phone whose answer was lost learns from these that its tap was made.

routes = Routes()


@routes.add("GET", "/games/{game_id}")
def game_page(site: Site, game_id: str) -> Response:
    return _page(site, site.games.open(game_id))


@routes.add("POST", "/games/{game_id}", saves=True)
def move(site: Site, game_id: str, fields: Fields) -> Response:
    """A `tap` can safely be sent again, so its answer is the page itself."""
    before, tap = site.games.open(game_id), fields.get("tap", "")[:64]
    condition = Condition.read(fields)
    try:
        with labelled(before.game.rules):
            made = _move_in(fields, before.game)
            saved = site.games.move(game_id, made, tap, condition)
    except (InputError, StatusError) as error:
        if not (dice := dice_in_words(condition, before.game)):
            raise
        raise StatusError(getattr(error, "status", 400), f"{error} {dice}") from None
    if not tap:
        return go_to(game_address(saved.id))
    is_undone = isinstance(made, moves.Undo) and saved.game != before.game
    taken_back = None
    if is_undone:
        was_last = before.undone is not None and before.undone.turns == saved.game.turns
        taken_back = undo_text(before) if was_last else phrases.step_text(saved.game, before.game)
    side_effects = "" if is_undone else phrases.side_effects(before.game, saved.game)
    authors = authors_of(saved)
    if any(authors.get(cell, (tap,)) != (tap,) for cell in condition.then):
        taken_back, side_effects = None, said("Another phone wrote that score too, and it stays.")
    return site.solves.run(lambda: _page(site, saved, taken_back, side_effects))


@routes.add("GET", "/games/{game_id}/record")
def download(site: Site, game_id: str) -> Response:
    name = quote(f"yacht-{game_id}.txt", safe="")
    headers = {"content-disposition": f"attachment; filename*=UTF-8''{name}"}
    return Response(site.games.open(game_id).stored, headers=headers, media_type="text/plain")


def _move_in(fields: Fields, game: Game) -> moves.Move:
    """A tap names a player by seat, so that it outlasts a change of name."""
    named = fields.multi_items()
    for seat_field, name_field in (("seat", "player"), ("to_seat", "to")):
        if (seat := fields.number(seat_field)) is not None and seat < len(game.players):
            named.append((name_field, game.players[seat]))
    if (made := move_in(Fields(named))) is None:
        raise InputError("That is no move. Tap the dice or a box.")
    if isinstance(made, moves.Advise):
        made.goal = goal_in(fields, game.rules, list(game.players))
    return made


def _page(
    site: Site, saved: SavedGame, taken_back: str | None = None, side_effects: str = ""
) -> Response:
    game, steps = saved.game, list(islice(_steps(saved), UNDO_DEPTH))
    board, mistake, sitting = Board.of(game), None, site.games.sitting

    def hints() -> Advice | None:
        nonlocal mistake
        mistake = None if taken_back else sitting.revealed(game)
        return sitting.advice(game, EXPLAINED) if board.position and game.shows_hint else None

    if game.hints != "never":
        with site.solves.not_waiting_for_the_bonus():
            board.ask(hints)
    return page(
        "game",
        game_id=saved.id,
        version=saved.version,
        views=views_of(game, steps, authors_of(saved)),
        taken=saved.taps[-_TAPS_NAMED:],
        game=game,
        rules=game.rules,
        board=board,
        columns=[CardView.to_write(game, player) for player in game.players],
        undo=steps[0][0] if steps else None,
        side_effects=side_effects,
        taken_back=taken_back,
        mistake=mistake,
        evening=Evening.up_to(saved),
        outcome=_outcome(saved) if game.is_over else None,
        in_adviser=_adviser_state(game).address if board.advice else None,
    )


def _steps(saved: SavedGame) -> Iterator[tuple[str, Game]]:
    after = saved.game
    for before in saved.undone_again():
        yield phrases.step_text(before, after), before
        after = before


def _outcome(saved: SavedGame) -> str:
    game = saved.game
    if len(game.players) > 1:
        return phrases.outcome(game)
    if GameEntry.at_once()[1]:  # The personal best is not worth a wait.
        return said(
            "{player} scored {score}.", player=phrases.shown(game.player), score=game.card().total
        )
    return phrases.outcome(game, SavedGame.personal_best(game.rules, game.player, besides=saved.id))


def _adviser_state(game: Game) -> AdviserState:
    goal, seat = Strategy.parse(game.goal or "expected"), game.seat
    return AdviserState.of(game.player, game.cards, seat, game.position, goal)
