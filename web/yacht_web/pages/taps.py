"""Taking a tap, and drawing what the next will rest on. The table and the adviser do so alike."""

from collections.abc import Callable
from itertools import islice
from typing import Any, NamedTuple

from yacht_solver import Game, InputError, Move, SavedGame
from yacht_solver.game.game import Step
from yacht_solver.game.move_words import side_effects_of
from yacht_solver.language import said
from yacht_web.conditions import Condition, authors_of
from yacht_web.drafts import step_text
from yacht_web.errors import StatusError
from yacht_web.late_taps import STEPS_SEARCHED, dice_in_words
from yacht_web.moves import move_in
from yacht_web.pages.rendering import game_address, labelled
from yacht_web.pages.views import UNDO_DEPTH, views_of
from yacht_web.routes import Fields
from yacht_web.site import Site

_TAPS_NAMED = 20  # A phone whose answer was lost learns from these that its tap was made.


class News(NamedTuple):
    """What there is to say about a tap, besides what the card shows."""

    taken_back: str | None = None
    side_effects: str = ""


def tapped(
    site: Site,
    game_id: str,
    fields: Fields,
    meaning: Callable[[Game], tuple[Move, Callable[[Game], Game] | None]],
) -> tuple[SavedGame, News]:
    """`meaning` gives the tap's move, and how it is made if `Game.play` doesn't know."""
    before, tap = site.games.open(game_id), fields.get("tap", "")[:64]
    if tap and tap in before.taps:  # It may no longer even have a meaning.
        return before, News()
    condition, version = Condition.read(fields), fields.get("version") or None
    try:
        with labelled(before.game.rules):
            made, change = meaning(before.game)
            saved = site.games.move(game_id, made, version, tap, condition, change)
    except (InputError, StatusError) as error:
        if not (dice := dice_in_words(condition, before.game)):
            raise
        raise StatusError(getattr(error, "status", 400), f"{error} {dice}") from None
    authors = authors_of(saved.game, saved.authors)
    if any(authors.get(cell, (tap,)) != (tap,) for cell in condition.then):
        return saved, News(None, said("Another phone wrote that score too, and it stays."))
    if made.action == "undo" and saved.game != before.game:
        steps = filter(condition.names_step, islice(before.steps(), STEPS_SEARCHED))
        return saved, News(next(map(step_text, steps), said("a correction")))
    is_same_table = saved.game.players == before.game.players
    return saved, News(None, side_effects_of(Step(before.game, made, saved.game)) * is_same_table)


def move_tapped(fields: Fields, game: Game) -> Move:
    """A tap names a player by seat, so that it outlasts a change of name."""
    named = fields.multi_items()
    for seat_field, name_field in (("seat", "player"), ("to_seat", "to")):
        if (seat := fields.number(seat_field)) is not None:
            if seat >= len(game.players):
                raise InputError("That player is no longer in this game. Look again.")
            named.append((name_field, game.players[seat]))
    if (made := move_in(Fields(named))) is None:
        raise InputError("That is no move. Tap the dice or a box.")
    return made


def board_of(game: Game, saved: SavedGame | None, news: News | None) -> dict[str, Any]:
    """Gather what every board's template needs. A snapshot is not `saved`."""
    steps = [(step_text(s), s.before) for s in islice(saved.steps() if saved else (), UNDO_DEPTH)]
    return {
        "game": game,
        "rules": game.rules,
        "api": saved and f"/api{game_address(saved.id)}",
        "version": saved.version if saved else "",
        "taken": saved.taps[-_TAPS_NAMED:] if saved else (),
        "views": views_of(game, steps, authors_of(game, saved.authors if saved else {})),
        "undo": steps[0][0] if steps else None,
        **(news or News())._asdict(),
    }
