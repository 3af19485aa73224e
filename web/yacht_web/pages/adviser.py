"""The adviser: tap in the dice and the card, and see the best move."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from starlette.responses import Response

from yacht_solver import Advice, Game, InputError, Language, Option, Scorecard, Solver
from yacht_solver.chances.odds import Standings
from yacht_solver.errors import whole_number
from yacht_solver.language import said
from yacht_solver.rules.parts import MAX_SCORE
from yacht_web.conditions import Condition
from yacht_web.moves import move_in
from yacht_web.pages.adviser_state import MAX_RIVALS, AdviserState
from yacht_web.pages.board import EXPLAINED, Board
from yacht_web.pages.card import CardView
from yacht_web.pages.history import history_after
from yacht_web.pages.rendering import game_address, go_to, labelled, page
from yacht_web.pages.rival import Rival, takes_rivals
from yacht_web.pages.solo import TAKEN_UP, YOU, Solo, step_of
from yacht_web.pages.views import UNDO_DEPTH, views_of
from yacht_web.routes import MAX_UPLOAD, Fields, Routes
from yacht_web.site import Site

routes = Routes()


@routes.add("GET", "/")
def adviser(site: Site, fields: Fields) -> Response:
    return _adviser(site, AdviserState.read(site, fields))


@routes.add("POST", "/", max_body=MAX_UPLOAD)
def tap(site: Site, fields: Fields) -> Response:
    """The fields are the address's and then the tap's. The page says what its address is.

    A tap that `takes_up` this position in place of the player's card is one step with doing so.
    Undo is given that card's fields as `earlier`.
    """
    state, taken_back = AdviserState.read(site, fields), None
    if is_undo := fields.get("action") == "undo":
        taken_back = next((words for words, _ in _steps(state, state.played())), None)
        if TAKEN_UP in state.steps[-2:] and "earlier" in fields:
            return _adviser(site, AdviserState.read(site, Fields(fields["earlier"])), taken_back)
    elif "was" in fields:
        Condition.read(fields).check(state.played()[-1].game)
    if "takes_up" in fields:
        state.steps = [step for step in state.steps if step != TAKEN_UP]
    steps = state.steps
    with labelled(state.rules):
        state = _changed(state, fields)
        if fields.get("takes_up") == "in-place":
            is_a_step = not is_undo and state.steps != steps
            state.steps.insert(len(state.steps) - is_a_step, TAKEN_UP)
        return _adviser(site, state, taken_back)


@routes.add("POST", "/adviser/save", saves=True, max_body=MAX_UPLOAD)
def save(site: Site, fields: Fields) -> Response:
    game = AdviserState.read(site, fields).played()[-1].game
    while game.rolls and not game.is_over:  # The turn under way may have stand-in rolls.
        game = game.undo()
    named = game.with_names([fields.get("player", "").strip() or said("You")])
    saved, added = site.games.take_in([named.with_settings(hints="always")])
    if added.notices:
        return go_to(history_after(added))
    return go_to(game_address(saved.id, "/review" if game.is_over else ""))


def _changed(state: AdviserState, fields: Fields) -> AdviserState:
    do = fields.get("do", "")
    if fields.get("action") == "undo":
        state.steps = state.steps[: -2 if state.steps[-2:-1] == [TAKEN_UP] else -1]
    elif move := move_in(Fields([*fields.multi_items(), ("player", YOU), ("to", YOU)])):
        if move.action == "score" and state.goal == "win" and state.seat is None:
            own = len(state.played()[-1].game.card().open_boxes)  # It shows only during a turn.
            state.seat = sum(len(rival.open) < own for rival in state.rivals)
        state.steps = [*state.steps, step_of(move)]
    elif name := next((each for each in ("at", "extra") if each in fields), None):
        state.steps = [*state.steps, f"{name}:{fields.number(name)}"]
    elif do == "clear-card":
        _clear(state)
    elif do == "set-rivals":
        state.rivals = [_rival_in(fields, number) for number in range(len(state.rivals))]
    elif do == "add-rival" and len(state.rivals) < MAX_RIVALS:
        state.rivals, state.seat = [*state.rivals, _new_rival(state)], None
    elif do == "drop-rival" and len(state.rivals) > 1:
        state.rivals, state.seat = state.rivals[:-1], None
    return state


def _clear(state: AdviserState) -> None:
    """One game is kept for Undo, so that the address does not grow for ever."""
    if "new" in state.steps:
        state.card, state.dice, state.roll = Scorecard(state.rules), "", 1
        state.announced, state.is_whole = "", False
        state.steps = state.steps[state.steps.index("new") + 1 :]
    state.steps = [*state.steps, "new"]
    state.rivals = [Rival.of(Scorecard(state.rules)) for _ in state.rivals]


def _new_rival(state: AdviserState) -> Rival:
    return Rival.like(state.played()[-1].game.card())


def _rival_in(fields: Fields, number: int) -> Rival:
    figures = [fields.number(f"{name}{number}") for name in Rival._fields[:-1]]
    return Rival._make([*figures, tuple(fields.getlist(f"open{number}"))])


def _steps(state: AdviserState, played: list[Solo]) -> Iterator[tuple[str, Game | None]]:
    """Name the steps from the latest back, each with the game before it if that is known."""
    for place in reversed(range(len(state.steps))):
        if TAKEN_UP in state.steps[max(place - 1, 0) : place + 1]:
            yield said("leaving your own card"), None
            return
        yield played[place].step_text(state.steps[place], played[place + 1]), played[place].game


def _adviser(site: Site, state: AdviserState, taken_back: str | None = None) -> Response:
    if state.goal == "win" and not state.rivals:
        state.rivals = [_new_rival(state)]
    played = state.played()
    solo, game = played[-1], played[-1].game
    board, worth, chance = Board.of(game), None, None

    def answer() -> Advice | None:
        nonlocal worth, chance
        solver = site.solver(state.rules)
        worth = solver.value(game.card())
        if state.goal == "target" and state.target is None:
            state.target = (int(worth) // 10 + 1) * 10
        if game.dice:
            return _advice(solver, state, game)
        chance = _chance(solver, state, game.card())
        return None

    with site.solves.not_waiting_for_the_bonus():
        board.ask(answer)
    # The card can be filled in while dice are in the tray, so their offers stand beside it.
    own = CardView.to_write(game, YOU)
    offers = CardView.to_read(said("This roll"), game.card(), True)
    own.extras, steps = solo.extras, list(islice(_steps(state, played), UNDO_DEPTH))
    own.name = said("You")
    own.is_next = own.has_offers = offers.has_totals = False
    return page(
        "adviser",
        state=state,
        rules=state.rules,
        game=game,
        roll=solo.roll,
        board=board,
        card_views=[own, offers],
        worth=worth,
        chance=chance,
        undo=steps[0][0] if steps else None,
        views=views_of(game, steps),
        played_there=_played_there(state, board),
        behind=_behind(state, game.card()),
        taken_back=taken_back,
        takes_rivals=takes_rivals(state.rules),
        may_add_rival=len(state.rivals) < MAX_RIVALS,
        local_game=site.rules(Language.now().game),
    )


def _played_there(state: AdviserState, board: Board) -> Option | None:
    if state.steps or not (state.played_there and board.advice and board.position):
        return None
    with suppress(InputError):
        return board.advice.find(board.position.action(state.played_there).choice)
    return None


def _behind(state: AdviserState, card: Scorecard) -> list[int]:
    """List the rivals, from 1, who must have had a turn since their cards were entered."""
    if state.goal != "win" or not any(step.startswith("score:") for step in state.steps):
        return []
    first_to_lead = len(state.rivals) - (state.seat or 0)  # Those who began play last from here.
    return [
        place + 1
        for place, rival in enumerate(state.rivals)
        if len(rival.open) > max(len(card.open_boxes) - (place >= first_to_lead), 0)
    ]


def _advice(solver: Solver, state: AdviserState, game: Game) -> Advice:
    at, is_for_win = game.position, state.goal == "win"
    if behind := _behind(state, at.card):
        raise InputError(
            "Rival {number} has had a turn since. "
            "Type their new total, and untick the box that they filled.",
            number=behind[0],
        )
    return solver.advise(
        at.dice,
        at.roll,
        card=at.card,
        goal=f"target:{state.target}" if state.goal == "target" else state.goal,
        opponents=_rivals_cards(state) if is_for_win else None,
        seat=state.seat if is_for_win else None,
        explain=EXPLAINED,
        announced=at.announced,
        whole=at.is_whole,
    )


def _chance(solver: Solver, state: AdviserState, card: Scorecard) -> Standings | None:
    """Find the chance between turns. Rivals may be a turn behind, so they are only checked."""
    if state.goal == "win":
        _rivals_cards(state)
    if state.goal != "target" or state.target is None or card.is_full:
        return None
    return solver.cache.odds.of_target(card, whole_number(state.target, "The target", 0, MAX_SCORE))


def _rivals_cards(state: AdviserState) -> list[Scorecard]:
    cards = []
    for number, rival in enumerate(state.rivals, 1):
        try:
            with labelled(state.rules):
                cards.append(rival.card(state.rules))
        except InputError as error:
            raise InputError(
                "Rival {number}: {fault}", number=number, fault=error.message
            ) from None
    return cards
