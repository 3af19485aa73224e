"""The table: one game, on every phone."""

from itertools import islice
from urllib.parse import quote

from msgspec import structs
from starlette.responses import Response

from yacht_solver import Advice, Evening, Game, InputError, Move, SavedGame, phrases
from yacht_solver.game.game import Step
from yacht_solver.game.move_words import side_effects_of, step_text
from yacht_solver.game.strategy import Strategy
from yacht_solver.language import said
from yacht_solver.scorekeeping.bests import personal_best
from yacht_solver.scorekeeping.listing import GameEntry
from yacht_web.conditions import Condition, authors_of
from yacht_web.errors import StatusError
from yacht_web.late_taps import STEPS_SEARCHED, dice_in_words
from yacht_web.moves import move_in
from yacht_web.pages.adviser_state import AdviserState
from yacht_web.pages.board import EXPLAINED, Board
from yacht_web.pages.card import CardView
from yacht_web.pages.new_game import goal_in
from yacht_web.pages.rendering import game_address, go_to, labelled, page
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
            saved = site.games.move(game_id, made, fields.get("version") or None, tap, condition)
    except (InputError, StatusError) as error:
        if not (dice := dice_in_words(condition, before.game)):
            raise
        raise StatusError(getattr(error, "status", 400), f"{error} {dice}") from None
    if not tap:
        return go_to(game_address(saved.id))
    taken_back, side_effects = None, ""
    if made.action == "undo" and saved.game != before.game:
        steps = filter(condition.names_step, islice(before.steps(), STEPS_SEARCHED))
        taken_back = next(map(step_text, steps), said("a correction"))
    elif saved.game.players == before.game.players:
        side_effects = side_effects_of(Step(before.game, made, saved.game))
    authors = authors_of(saved)
    if any(authors.get(cell, (tap,)) != (tap,) for cell in condition.then):
        taken_back, side_effects = None, said("Another phone wrote that score too, and it stays.")
    return site.solves.run(lambda: _page(site, saved, taken_back, side_effects))


@routes.add("GET", "/games/{game_id}/record")
def download(site: Site, game_id: str) -> Response:
    name = quote(f"yacht-{game_id}.txt", safe="")
    headers = {"content-disposition": f"attachment; filename*=UTF-8''{name}"}
    return Response(site.games.open(game_id).stored, headers=headers, media_type="text/plain")


def _move_in(fields: Fields, game: Game) -> Move:
    """A tap names a player by seat, so that it outlasts a change of name."""
    named = fields.multi_items()
    for seat_field, name_field in (("seat", "player"), ("to_seat", "to")):
        if (seat := fields.number(seat_field)) is not None and seat < len(game.players):
            named.append((name_field, game.players[seat]))
    if (made := move_in(Fields(named))) is None:
        raise InputError("That is no move. Tap the dice or a box.")
    if made.action == "advise":
        return structs.replace(made, goal=goal_in(fields, game.rules, list(game.players)) or "")
    return made


def _page(
    site: Site, saved: SavedGame, taken_back: str | None = None, side_effects: str = ""
) -> Response:
    game = saved.game
    steps = [(step_text(step), step.before) for step in islice(saved.steps(), UNDO_DEPTH)]
    board, mistake, sitting = Board.of(game), None, site.games.sitting

    def hints() -> Advice | None:
        nonlocal mistake
        mistake = None if taken_back else sitting.revealed(game)
        return sitting.advice(game, EXPLAINED) if board.position and game.shows_hint else None

    if game.settings.hints != "never":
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
        card_views=[CardView.to_write(game, player) for player in game.players],
        undo=steps[0][0] if steps else None,
        side_effects=side_effects,
        taken_back=taken_back,
        mistake=mistake,
        evening=Evening.up_to(saved),
        outcome=_outcome(saved) if game.is_over else None,
        in_adviser=_adviser_state(game).address if board.advice else None,
    )


def _outcome(saved: SavedGame) -> str:
    game = saved.game
    if len(game.players) > 1:
        return phrases.outcome(game)
    if GameEntry.at_once()[1]:  # The personal best is not worth a wait.
        return said(
            "{player} scored {score}.", player=phrases.shown(game.player), score=game.card().total
        )
    return phrases.outcome(game, personal_best(game.rules, game.player, besides=saved.id))


def _adviser_state(game: Game) -> AdviserState:
    goal, seat = Strategy.parse(game.settings.goal or "expected"), game.seat
    return AdviserState.of(game.player, game.cards, seat, game.position, goal)
