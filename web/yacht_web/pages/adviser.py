"""The adviser: tap in the dice and the card, and see the best move."""

from starlette.responses import Response

from yacht_solver import Advice, Game, InputError, Scorecard, Solver
from yacht_web.pages.board import EXPLAINED, Board
from yacht_web.pages.card import Column
from yacht_web.pages.rendering import game_address, go_to, labelled, page
from yacht_web.pages.rival import Rival, arming_box
from yacht_web.pages.solo import YOU, step_of
from yacht_web.pages.spot import MAX_RIVALS, Spot
from yacht_web.pages.taps import move_in
from yacht_web.routes import MAX_UPLOAD, Fields, Routes
from yacht_web.site import Site

routes = Routes()


@routes.add("GET", "/")
def adviser(site: Site, fields: Fields) -> Response:
    return _adviser(site, Spot.read(site, fields))


@routes.add("POST", "/", max_body=MAX_UPLOAD)
def tap(site: Site, fields: Fields) -> Response:
    """The fields are the address's and then the tap's. The page says what its address is."""
    spot = Spot.read(site, fields)
    taken_back = _undo_text(spot) if fields.get("action") == "undo" else None
    with labelled(spot.rules):
        return _adviser(site, _changed(spot, fields), taken_back)


@routes.add("GET", "/adviser")
def change(site: Site, fields: Fields) -> Response:
    """As `tap`, but it leads to the new address."""
    spot = _changed(Spot.read(site, fields), fields)
    spot.played()  # A move that can't be made is refused here.
    return go_to(spot.address)


@routes.add("POST", "/adviser/save", saves=True, max_body=MAX_UPLOAD)
def save(site: Site, fields: Fields) -> Response:
    game = Spot.read(site, fields).played()[-1].game
    while game.rolls and not game.is_over:  # The turn under way may have stand-in rolls.
        game = game.undo()
    saved = site.games.take_in(game.rename(YOU, fields.get("player", "").strip() or YOU))
    return go_to(game_address(saved.id, "/review" if game.is_over else ""))


def _changed(spot: Spot, fields: Fields) -> Spot:
    do = fields.get("do", "")
    if fields.get("action") == "undo":
        spot.steps = spot.steps[:-1]
    elif move := move_in(fields):
        spot.steps = [*spot.steps, step_of(move)]
    elif "at" in fields:
        spot.steps = [*spot.steps, f"at:{fields.number('at')}"]
    elif do == "clear-card":
        _clear(spot)
    elif do == "set-rivals":
        spot.rivals = [_rival_in(fields, number) for number in range(len(spot.rivals))]
    elif do == "add-rival" and len(spot.rivals) < MAX_RIVALS:
        spot.rivals, spot.seat = [*spot.rivals, _new_rival(spot)], None
    elif do == "drop-rival" and len(spot.rivals) > 1:
        spot.rivals, spot.seat = spot.rivals[:-1], None
    return spot


def _clear(spot: Spot) -> None:
    """One game is kept for Undo, so that the address does not grow for ever."""
    if "new" in spot.steps:
        spot.card, spot.dice, spot.roll = Scorecard(spot.rules), "", 1
        spot.steps = spot.steps[spot.steps.index("new") + 1 :]
    spot.steps = [*spot.steps, "new"]
    spot.rivals = [Rival.of(Scorecard(spot.rules)) for _ in spot.rivals]


def _new_rival(spot: Spot) -> Rival:
    return Rival.like(spot.played()[-1].game.card())


def _rival_in(fields: Fields, number: int) -> Rival:
    figures = [fields.number(f"{name}{number}") for name in Rival._fields[:-1]]
    return Rival._make([*figures, tuple(fields.getlist(f"open{number}"))])


def _undo_text(spot: Spot) -> str | None:
    *_, before, now = [None, *spot.played()]
    return before.step_text(spot.steps[-1], now) if before and now else None


def _adviser(site: Site, spot: Spot, taken_back: str | None = None) -> Response:
    if spot.goal == "win" and not spot.rivals:
        spot.rivals = [_new_rival(spot)]
    played = spot.played()
    solo, game = played[-1], played[-1].game
    board, worth, chance = Board.of(game), None, None

    def answer() -> Advice | None:
        nonlocal worth, chance
        solver = site.solver(spot.rules)
        worth = solver.value(game.card())
        if spot.goal == "target" and spot.target is None:
            spot.target = (int(worth) // 10 + 1) * 10
        if spot.goal != "expected":
            Solver.check_reach(game.card())
        if game.dice:
            return _advice(solver, spot, game)
        chance = _chance(solver, spot, game.card())
        return None

    board.ask(answer)
    # The card can be filled in while dice are on the felt, so their offers stand beside it.
    own, offers = Column.to_write(game, YOU), Column.to_read("This roll", game.card(), True)
    own.is_next = own.has_offers = offers.has_totals = False
    return page(
        "adviser",
        spot=spot,
        rules=spot.rules,
        game=game,
        roll=solo.roll,
        board=board,
        columns=[own, offers],
        worth=worth,
        chance=chance,
        undo=played[-2].step_text(spot.steps[-1], solo) if spot.steps else None,
        taken_back=taken_back,
        arming_box=arming_box(spot.rules),
        may_add_rival=len(spot.rivals) < MAX_RIVALS,
    )


def _advice(solver: Solver, spot: Spot, game: Game) -> Advice:
    at, is_for_win = game.position, spot.goal == "win"
    return solver.advise(
        at.dice,
        at.roll,
        card=at.card,
        goal=f"target:{spot.target}" if spot.goal == "target" else spot.goal,
        opponents=_rivals_cards(spot) if is_for_win else None,
        seat=spot.seat if is_for_win else None,
        explain=EXPLAINED,
    )


def _chance(solver: Solver, spot: Spot, card: Scorecard) -> float | None:
    """Between turns. The rivals' cards may be a turn behind then, so they are only checked."""
    if spot.goal == "win":
        _rivals_cards(spot)
    if spot.goal != "target" or spot.target is None or card.is_full:
        return None
    return solver.chance(card, spot.target)


def _rivals_cards(spot: Spot) -> list[Scorecard]:
    cards = []
    for number, rival in enumerate(spot.rivals, 1):
        try:
            with labelled(spot.rules):
                cards.append(rival.card(spot.rules))
        except InputError as error:
            raise InputError(f"Rival {number}: {error}") from None
    return cards
